"""What a competent user would write without graph-agent. Each has a prompt of its own, and our model settings."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from langchain.agents import create_agent
from langchain.agents.middleware import wrap_tool_call
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.tools import BaseTool

from graph_agent.evaluation.scoring import Attempt
from graph_agent.evaluation.tasks import Task

MODEL_CALLS = 8
THINK = "You are a helpful assistant. Think step by step, and end your reply with the final answer."
USE_TOOLS = (
    "You are a helpful assistant with tools. Use them for arithmetic, unit conversions, dates, facts about this "
    "machine and anything in the user's files or database, one step at a time. If a tool gives an error, correct the "
    "call. Answer general questions directly."
)

Baseline = Callable[[BaseChatModel, list[BaseTool], list[BaseMessage]], Iterator[BaseMessage]]


def model_alone(model: BaseChatModel, tools: list[BaseTool], said: list[BaseMessage]) -> Iterator[BaseMessage]:
    yield model.invoke([SystemMessage(THINK), *said])


@wrap_tool_call
def hand_errors_back(request, handler):
    try:
        return handler(request)
    except Exception as error:
        call = request.tool_call
        return ToolMessage(f"Error: {error}", name=call["name"], tool_call_id=call["id"], status="error")


def stock_create_agent(model: BaseChatModel, tools: list[BaseTool], said: list[BaseMessage]) -> Iterator[BaseMessage]:
    looking = next((found for tool in tools if (found := (tool.metadata or {}).get("look_up"))), None)
    prompt = "\n\n".join([USE_TOOLS, *(table.described() for table in (looking.tables() if looking else []))])
    agent = create_agent(model, tools, system_prompt=prompt, middleware=[hand_errors_back])
    for update in agent.stream({"messages": said}, {"recursion_limit": 2 * MODEL_CALLS}):
        for values in update.values():
            yield from values["messages"]


BASELINES: dict[str, Baseline] = {"model alone": model_alone, "create_agent": stock_create_agent}


def attempt(baseline: Baseline, model: BaseChatModel, tools: list[BaseTool], task: Task) -> Attempt:
    said: list[BaseMessage] = []
    for question in task.before:
        said.append(HumanMessage(question))
        with suppress(Exception):
            said += [*baseline(model, tools, [*said])]
    messages, notes, started = [], [], time.perf_counter()
    try:
        for message in baseline(model, tools, [*said, HumanMessage(task.question)]):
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
