"""What one would write without graph-agent, on the same tools, system prompt and limits."""

import time
from collections.abc import Callable, Iterator

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage

from graph_agent.evaluation.scoring import Attempt
from graph_agent.prompts import SYSTEM
from graph_agent.state import DEFAULT_MAX_ITERATIONS
from graph_agent.tools.builtin import default_tools

Baseline = Callable[[BaseChatModel, str], Iterator[BaseMessage]]


def plain_loop(model: BaseChatModel, question: str) -> Iterator[BaseMessage]:
    tools = {tool.name: tool for tool in default_tools()}
    messages = [SystemMessage(SYSTEM), HumanMessage(question)]
    for _ in range(DEFAULT_MAX_ITERATIONS):
        reply = model.bind_tools(list(tools.values())).invoke(messages)
        messages.append(reply)
        yield reply
        if not reply.tool_calls:
            return
        for call in reply.tool_calls:
            try:
                result = tools[call["name"]].invoke(call)
            except Exception as error:
                result = ToolMessage(f"Error: {error}", name=call["name"], tool_call_id=call["id"], status="error")
            messages.append(result)
            yield result


def stock_create_agent(model: BaseChatModel, question: str) -> Iterator[BaseMessage]:
    agent = create_agent(model, default_tools(), system_prompt=SYSTEM)
    limit = {"recursion_limit": 2 * DEFAULT_MAX_ITERATIONS}
    for update in agent.stream({"messages": [HumanMessage(question)]}, limit):
        for values in update.values():
            yield from values["messages"]


def attempt(baseline: Baseline, model: BaseChatModel, question: str) -> Attempt:
    messages, notes, started = [], [], time.perf_counter()
    try:
        for message in baseline(model, question):
            messages.append(message)
    except Exception as error:  # the user would see a traceback: wrong, but not unmarked
        notes.append(repr(error))
    replies = [message for message in messages if isinstance(message, AIMessage)]
    args = {call["id"]: call["args"] for reply in replies for call in reply.tool_calls}
    finished = not notes and isinstance(messages[-1], AIMessage)
    return Attempt(
        answer=messages[-1].text if finished else "",
        finished=finished,
        trace=[
            {
                "tool": message.name,
                "args": args[message.tool_call_id],
                "output": message.text,
                "status": "ok" if message.status == "success" else "failed",
            }
            for message in messages
            if isinstance(message, ToolMessage)
        ],
        unverified=[],
        notes=notes,
        model_calls=len(replies),
        input_tokens=sum((reply.usage_metadata or {}).get("input_tokens", 0) for reply in replies),
        output_tokens=sum((reply.usage_metadata or {}).get("output_tokens", 0) for reply in replies),
        seconds=time.perf_counter() - started,
    )
