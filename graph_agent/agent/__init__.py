"""Agent: the graph with saved threads, decisions and stepping around it."""

from graph_agent.agent.agent import Agent

__all__ = ["Agent"]
