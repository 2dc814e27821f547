"""The graph for a LangGraph server, which brings its own checkpointer. `langgraph.json` points here."""

import asyncio
import os
from functools import cache

from graph_agent.graph import build_graph
from graph_agent.nodes.plumbing import Graph


@cache
def _built() -> Graph:
    return build_graph(ask_before=os.environ.get("AGENT_ASK_BEFORE", "").replace(",", " ").split())


async def graph() -> Graph:
    return await asyncio.to_thread(_built)  # the server refuses file access on its event loop
