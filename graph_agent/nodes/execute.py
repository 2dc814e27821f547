"""The `execute` node: runs the cleared calls, in order, and gives every call exactly one result.

Before the model's first reply, it looks the question up in what the user has opened.
"""

import asyncio
import time
from functools import partial
from itertools import islice
from typing import Protocol, cast

from langchain_core.messages import AIMessage, AnyMessage, ToolMessage
from langchain_core.runnables import RunnableConfig

from graph_agent import prompts
from graph_agent.state import Call, ExecuteStep, Passage, Preview, Result, State
from graph_agent.tools.base import Approval, Asked, files_at_stake, preview_of, still_covers
from graph_agent.tools.running import Outcome, run_tool
from graph_agent.turn import Setup, Turn
from graph_agent.working.questions import asks_about_own_things, asks_for_advice

LOOKED_UP_CHARACTERS = 500


class Marks(Protocol):
    """Durable notes on guarded calls, kept outside the state because a crash loses the step that wrote them."""

    def start(self, key: str, files: list[str]) -> None: ...
    def expect(self, key: str, digest: str) -> None: ...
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


def _asked(turn: Turn) -> Asked:
    question = turn.question.rpartition("</input>")[2][-LOOKED_UP_CHARACTERS:]
    earlier = list(islice(turn.earlier_turns(), 2))
    answer = earlier[0].verdicts[-1].get("answer", "") if earlier and earlier[0].verdicts else ""
    before = " ".join(each.question[-LOOKED_UP_CHARACTERS:] for each in reversed(earlier))
    sources = earlier[0].sources_of(answer) if earlier else []
    queries = [result["args"]["sql"] for each in earlier[:1] for result in each.queries if result["status"] == "ok"]
    is_personal, is_advice = asks_about_own_things(question) or "</input>" in turn.question, asks_for_advice(question)
    return Asked(
        question, before, sources, is_personal, is_advice, "".join(queries[-1:]), answer[:LOOKED_UP_CHARACTERS]
    )


def _look_up(turn: Turn) -> list[Passage]:
    passages = []
    for look_up in dict.fromkeys(turn.setup.toolbox.look_ups.values()):
        try:
            passages += look_up(_asked(turn))
        except Exception as error:  # the turn can go on without it
            passages.append(Passage(text=prompts.tool_failed(str(error)), sources=[]))
    return passages


def _to_ask_again(turn: Turn, marks: Marks | None) -> tuple[list[str], dict[str, Preview]]:
    """The calls that a crash cut short, and a new preview of those and of any that would now do more than was shown."""
    cut_short, previews, earlier = [], {}, list[Call]()
    for call in (call for call in turn.calls if call["guarded"] and not _refused(turn, call)):
        key, decisions = _mark_key(turn, call), turn.decisions_on(call)
        if marks and marks.outcome(key):
            continue
        was_started = bool(marks and marks.started(key))
        if was_started or (decisions and turn.previews_of(call)):
            now = preview_of(turn.tools.get(call["tool"]), call, earlier)
            if was_started:
                cut_short.append(call["id"])
            if was_started or not still_covers(turn.previews_of(call)[-1], now, was_edited=turn.was_edited(call)):
                previews[call["id"]] = now
        earlier.append(call)
    return cut_short, previews


def _result(call: Call, outcome: Outcome, seconds: float) -> Result:
    result = Result(
        id=call["id"],
        tool=call["tool"],
        args=call["args"],
        output=outcome.output,
        status=outcome.status,
        repairs=call["repairs"],
        seconds=round(seconds, 3),
    )
    if call["refusal"]:
        result["check"] = call["refusal"]["kind"]
    origin = {key: value for key, value in call.items() if key in ("equation", "instead_of", "written", "term")}
    return cast("Result", {**result, **origin, **(outcome.facts or {})})


class Execute:
    def __init__(self, setup: Setup) -> None:
        self.setup, self.toolbox = setup, setup.toolbox

    async def run_async(self, state: State, config: RunnableConfig) -> State:
        return await asyncio.to_thread(self._execute, state, config, asyncio.get_running_loop())

    def __call__(self, state: State, config: RunnableConfig) -> State:
        return self._execute(state, config, None)

    def _execute(self, state: State, config: RunnableConfig, loop: asyncio.AbstractEventLoop | None) -> State:
        turn = Turn(state, self.setup)
        step = ExecuteStep(node="execute", outcome="results", seen=len(turn.messages), results=[])
        if not turn.replies:
            started = time.perf_counter()
            step.update({"passages": _look_up(turn), "seconds": round(time.perf_counter() - started, 3)})
            return {"steps": [step]}

        marks: Marks | None = config.get("configurable", {}).get("marks")
        cut_short, previews = _to_ask_again(turn, marks)
        if previews:
            step["outcome"] = "may have run" if cut_short else "file changed"
            step.update({"uncertain": cut_short, "previews": previews})
            return {"steps": [step]}

        for call in turn.calls:
            started = time.perf_counter()
            outcome = _refused(turn, call) or self._run(turn, call, marks, loop)
            step["results"].append(_result(call, outcome, time.perf_counter() - started))
        if any("equation" in call for call in turn.calls):
            step["outcome"] = "working"
            return {"steps": [step]}
        messages = _messages(turn, step["results"])
        if turn.calls_left <= 0:
            step["outcome"] = "limit"
            messages.append(AIMessage(prompts.STOPPED))
        return {"steps": [step], "messages": messages}

    def _run(self, turn: Turn, call: Call, marks: Marks | None, loop: asyncio.AbstractEventLoop | None) -> Outcome:
        if not (tool := self.toolbox.tools.get(call["tool"])):  # it was on the menu when the call was checked
            return Outcome("invalid", prompts.unknown_tool(call["tool"], self.toolbox.tools))
        key, approval = _mark_key(turn, call), Approval(next(reversed(turn.previews_of(call)), None))
        if not (marks and call["guarded"]):
            return run_tool(tool, call["args"], guarded=call["guarded"], approval=approval, loop=loop)
        if not (outcome := marks.outcome(key)):
            marks.start(key, [*files_at_stake(tool, call["args"])])
            approval = approval._replace(before_writing=partial(marks.expect, key))
            outcome = run_tool(tool, call["args"], guarded=True, approval=approval, loop=loop)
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
                artifact=None if turn.traits(result).get("typed") else result.get("data"),
                status="success" if result["status"] == "ok" else "error",
            )
            for result in results
        ),
    ]
