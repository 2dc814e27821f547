"""The `execute` node: runs the cleared calls, in order, and gives every call exactly one result."""

import asyncio
import time
from typing import Protocol

from langchain_core.messages import AIMessage, AnyMessage, ToolMessage
from langchain_core.runnables import RunnableConfig

from graph_agent import prompts
from graph_agent.state import Call, ExecuteStep, Result, State
from graph_agent.tools.running import Outcome, run_tool
from graph_agent.tools.toolbox import Toolbox
from graph_agent.turn import Turn


class Marks(Protocol):
    """Durable notes on guarded calls, kept outside the state because a crash loses the step that wrote them."""

    def start(self, key: str) -> None: ...
    def finish(self, key: str, outcome: Outcome) -> None: ...
    def started(self, key: str) -> bool: ...
    def outcome(self, key: str) -> Outcome | None: ...


def _mark_key(turn: Turn, call: Call) -> str:
    return f"{call['id']}/{len(turn.decisions_on(call))}"  # each yes is good for one attempt


def _refused(turn: Turn, call: Call) -> Outcome | None:
    if refusal := call["refusal"]:
        return Outcome("rejected" if refusal["kind"] == "rejected" else "invalid", refusal["text"])
    if turn.was_rejected(call):
        reason = turn.decisions_on(call)[-1].get("reason", "")
        if turn.was_cut_short(call):
            return Outcome("unknown", prompts.not_run_again(reason))
        return Outcome("rejected", prompts.rejected(reason))
    return None


class Execute:
    def __init__(self, toolbox: Toolbox, max_iterations: int) -> None:
        self.toolbox, self.max_iterations = toolbox, max_iterations

    async def run_async(self, state: State, config: RunnableConfig) -> State:
        return await asyncio.to_thread(self._execute, state, config, asyncio.get_running_loop())

    def __call__(self, state: State, config: RunnableConfig) -> State:
        return self._execute(state, config, None)

    def _execute(self, state: State, config: RunnableConfig, loop: asyncio.AbstractEventLoop | None) -> State:
        turn = Turn(state)
        marks: Marks | None = config.get("configurable", {}).get("marks")
        step = ExecuteStep(node="execute", outcome="results", seen=len(turn.messages), results=[])
        keys = {call["id"]: _mark_key(turn, call) for call in turn.calls if call["guarded"]}
        if marks and (uncertain := [id_ for id_, key in keys.items() if marks.started(key) and not marks.outcome(key)]):
            step.update({"outcome": "may have run", "uncertain": uncertain})
            return {"steps": [step]}

        for call in turn.calls:
            started = time.perf_counter()
            status, output = _refused(turn, call) or self._run(call, marks, keys.get(call["id"]), loop)
            step["results"].append(
                Result(
                    id=call["id"],
                    tool=call["tool"],
                    args=call["args"],
                    output=output,
                    status=status,
                    repairs=call["repairs"],
                    seconds=round(time.perf_counter() - started, 3),
                )
            )
        messages = _messages(turn, step["results"])
        if turn.iterations >= self.max_iterations:
            step["outcome"] = "limit"
            messages.append(AIMessage(prompts.STOPPED))
        return {"steps": [step], "messages": messages}

    def _run(self, call: Call, marks: Marks | None, key: str | None, loop: asyncio.AbstractEventLoop | None) -> Outcome:
        if not (tool := self.toolbox.tools.get(call["tool"])):  # it was on the menu when the call was checked
            return Outcome("invalid", prompts.unknown_tool(call["tool"], self.toolbox.tools))
        if not (marks and key):
            return run_tool(tool, call["args"], guarded=call["guarded"], loop=loop)
        if not (outcome := marks.outcome(key)):
            marks.start(key)
            outcome = run_tool(tool, call["args"], guarded=True, loop=loop)
            marks.finish(key, outcome)
        return outcome


def _messages(turn: Turn, results: list[Result]) -> list[AnyMessage]:
    """The calls enter the conversation with their results, as they ran, so it never holds a call without one."""
    calls = [{"id": result["id"], "name": result["tool"], "args": result["args"]} for result in results]
    return [
        AIMessage("", id=turn.replies[-1]["reply_id"], tool_calls=calls),
        *(
            ToolMessage(
                result["output"],
                tool_call_id=result["id"],
                name=result["tool"],
                status="success" if result["status"] == "ok" else "error",
            )
            for result in results
        ),
    ]
