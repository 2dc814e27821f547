"""The `validate` node: judges the model's reply. It calls no model, and has no effect.

The allowlist, the schema, a rejection and approval are applied here. Everything else is a check in `checks`.
"""

import json
import re
from collections.abc import Sequence
from typing import cast

from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableConfig

from graph_agent import prompts
from graph_agent.checks.verdicts import (
    AnswerCheck,
    CallCheck,
    Check,
    Cut,
    GoOn,
    Mark,
    Note,
    Recall,
    Run,
    Say,
    SendBack,
    SolveAgain,
    TryAgain,
    name_of,
    would_drop_the_rest,
)
from graph_agent.checks.working import MAX_LINES
from graph_agent.parsing.text_calls import calls_in_a_name, find_calls, has_call_markup
from graph_agent.state import (
    Call,
    Offer,
    Opinion,
    Preview,
    RawCall,
    Refusal,
    Repair,
    Retry,
    State,
    ValidateStep,
    Verdict,
)
from graph_agent.tools.base import preview_of
from graph_agent.turn import Setup, Turn
from graph_agent.working.rounding import rounded_for_reading

MAX_CALLS = 100  # in one reply; more is a model that is stuck
CUT_OFF = "The answer was cut off at the reply limit. A larger --context raises it."
UNFINISHED = "The model did not finish its working."


class Validate:
    def __init__(self, setup: Setup, checks: Sequence[Check]) -> None:
        self.setup, self.checks = setup, checks
        self.call_checks = [cast("CallCheck", check) for check in checks if hasattr(check, "on_calls")]
        self.answer_checks = [cast("AnswerCheck", check) for check in checks if not hasattr(check, "on_calls")]

    def __call__(self, state: State, config: RunnableConfig) -> State:
        turn = Turn(state, self.setup)
        reply = turn.replies[-1]
        if turn.steps[-1]["node"] == "human_approval":
            return _pass_on(turn, _with_edits(turn))
        if reply["ending"] == "length":
            is_prose = turn.text and not reply["calls"] and not has_call_markup(turn.text)
            if is_prose and (not turn.may_send_back("cut_off") or would_drop_the_rest(self.checks, turn, turn.text)):
                return self._judge_answer(turn, CUT_OFF)
            return _send_back(turn, "cut_off", SendBack(prompts.BE_SHORTER, "the reply was cut off at the token limit"))
        calls = _calls_of(turn)
        if reply["ending"] == "malformed" or len(calls) > MAX_CALLS:
            nudge = prompts.call_or_answer(turn.tools)
            return _send_back(turn, "malformed", SendBack(nudge, "the reply could not be parsed", offer="call"))
        return self._judge_calls(turn, calls) if calls else self._judge_answer(turn)

    def _judge_calls(self, turn: Turn, calls: list[Call]) -> State:
        may_retry, rejected = False, [result for result in turn.results if turn.was_rejected(result)]
        for call in calls:
            if not call["refusal"] and any(turn.is_same(call, result) for result in rejected):
                call["refusal"] = Refusal(kind="rejected", text=prompts.REJECTED_BEFORE)
            for check in self.call_checks:
                if not call["refusal"] and (verdict := check(turn, call)):
                    call["refusal"] = Refusal(kind=name_of(check), text=verdict.text)
                    may_retry |= verdict.may_retry
            if not call["refusal"]:
                turn.attempts.append(call)
        return _pass_on(turn, calls, may_retry=may_retry)

    def _judge_answer(self, turn: Turn, *notes: str) -> State:
        step = _step(turn, "answer")
        step.update({"answer": turn.text, "sources": [], "notes": [*notes], "checks": []})
        for check in self.answer_checks:
            turn.draft = Opinion(answer=step["answer"], sources=step["sources"], notes=[*step["notes"]])
            name, verdict = name_of(check), check(turn, step["answer"])
            if isinstance(verdict, Run):
                return _pass_on(turn, verdict.calls, name)
            if isinstance(verdict, SendBack):
                if verdict.always or turn.may_send_back(name):
                    return _send_back(turn, name, verdict)
                verdict = verdict.otherwise
            if isinstance(verdict, TryAgain):
                retry = Retry(fault=name, offer="tools", nudge="", reason=verdict.reason, view=turn.view + 1)
                return {"steps": [_step(turn, "sent back") | {"retry": retry}]}
            if isinstance(verdict, SolveAgain):
                retry = Retry(fault=name, offer="tools", nudge="", reason=verdict.reason, kept=verdict.opening)
                retry["opinion"] = turn.draft
                return {"steps": [_step(turn, "go on") | {"retry": retry, "checks": step["checks"]}]}
            if isinstance(verdict, GoOn):
                if _is_progress(turn, verdict.kept):
                    retry = Retry(fault=name, offer="tools", nudge="", reason=verdict.reason, kept=verdict.kept)
                    return {"steps": [_step(turn, "go on") | {"retry": retry}]}
                verdict = Cut(verdict.kept.strip(), UNFINISHED)
            _record(step, name, verdict)
            if isinstance(verdict, Say) and verdict.is_final:
                break
        step["answer"], step["sources"] = rounded_for_reading(turn, step["answer"], step["sources"])
        return {"steps": [step], "messages": [AIMessage(step["answer"], id=turn.replies[-1]["reply_id"])]}


def _step(turn: Turn, outcome: Verdict) -> ValidateStep:
    return ValidateStep(node="validate", outcome=outcome, seen=len(turn.messages))


def _record(step: ValidateStep, name: str, verdict: Note | Mark | Cut | Say | Recall | None) -> None:
    match verdict:
        case Note(text):
            step["notes"].append(text)
        case Say(answer, _, doubt):
            step["answer"] = answer
            step["notes"] += [doubt] if doubt else []
        case Cut(kept, note):
            step["answer"] = kept
            step["notes"].append(note)
        case Recall(opinion, doubt):
            step.update({"answer": opinion["answer"], "sources": opinion["sources"], "notes": [*opinion["notes"]]})
            step["notes"] += [doubt] if doubt else []
        case Mark(sources, notes):
            step["sources"] = sources
            step["notes"] += notes
    if verdict:
        step["checks"].append(name)


def _is_progress(turn: Turn, kept: str) -> bool:
    before = [verdict["retry"].get("kept") for verdict in turn.verdicts if verdict["outcome"] == "go on"]
    return kept not in before and len(before) < MAX_LINES


def _calls_of(turn: Turn) -> list[Call]:
    reply, toolbox = turn.replies[-1], turn.setup.toolbox
    if reply["calls"]:
        return [toolbox.check(raw) for call in reply["calls"] for raw in calls_in_a_name(call, turn.schemas)]
    written: list[RawCall] = find_calls(reply["text"] or reply["thinking"], turn.schemas)[: MAX_CALLS + 1]
    if (
        reply["offer"] == "call"
        and not written
        and (bare := re.fullmatch(r'\{\s*"name":\s*"(\w+)"\s*\}', reply["text"]))
    ):
        written = [RawCall(name=bare[1], arguments="{}")]  # a call was asked for, so this is no record of data
    calls = [toolbox.check(raw) for raw in written]
    for call, raw in zip(calls, written, strict=True):
        if not reply.get("as_json"):  # under a schema, text is how a call comes
            call["repairs"].insert(0, Repair(kind="text_call", before=raw["arguments"], after=call["tool"]))
    return calls


def _with_edits(turn: Turn) -> list[Call]:
    """The waiting calls, with those that a person edited checked afresh."""
    calls = []
    for call in turn.calls:
        if (decisions := turn.decisions_on(call)) and (edit := decisions[-1])["type"] == "edit":
            edited = turn.setup.toolbox.check({"name": edit["tool"], "arguments": json.dumps(edit["args"])})
            call = call | edited | {"id": call["id"], "guarded": True}
        calls.append(call)
    return calls


def _previews(turn: Turn, calls: list[Call]) -> dict[str, Preview]:
    """Of each guarded call, on the outcome of those before it. A first that cannot work is refused instead."""
    previews, earlier = dict[str, Preview](), list[Call]()
    for call in (call for call in calls if call["guarded"] and not call["refusal"] and not turn.was_rejected(call)):
        shown = turn.previews_of(call)[-1:]
        if shown and not turn.was_edited(call):  # its yes was to that preview, whatever became of the others
            preview = shown[0]
        else:
            preview = preview_of(turn.tools[call["tool"]], call, earlier)
        if shown:  # an edit was made to the file as it was shown
            preview["files"] = {path: shown[0]["files"].get(path, now) for path, now in preview["files"].items()}
        if "failure" in preview and not earlier:  # a later one may rest on what a tool with no preview does
            call["refusal"] = Refusal(kind="would_fail", text=prompts.tool_failed(preview["failure"]))
        else:
            previews[call["id"]] = preview
            earlier.append(call)
    return previews


def _pass_on(turn: Turn, calls: list[Call], *checks: str, may_retry: bool = False) -> State:
    step = _step(turn, "calls")
    step["calls"] = calls
    if checks:
        step["checks"] = [*checks]
    if previews := _previews(turn, calls):
        step["previews"] = previews
    if any(map(turn.needs_decision, calls)):
        step["outcome"] = "needs a yes"
    # After these results: a well-formed call if one was not, or an answer if every one was refused for what it is.
    kinds = {call["refusal"]["kind"] if call["refusal"] else "" for call in calls}
    if may_retry or kinds & {"bad_arguments", "unknown_tool", "would_fail"}:
        if turn.may_send_back("invalid_call"):
            step["retry"] = Retry(fault="invalid_call", offer="call", nudge="", reason="a call was not valid")
    elif "" not in kinds and not any("written" in call for call in calls):
        step["retry"] = Retry(fault=min(kinds), offer="answer", nudge=prompts.ANSWER_NOW, reason="no call was run")
    return {"steps": [step]}


def _send_back(turn: Turn, fault: str, verdict: SendBack) -> State:
    offer: Offer = verdict.offer if turn.may_send_back(fault) else "tools"  # the schema may be what fails
    retry = Retry(
        fault=fault, offer=offer, nudge=verdict.nudge, reason=verdict.reason or verdict.nudge, kept=verdict.kept
    )
    if turn.calls_left > 0:
        return {"steps": [_step(turn, "sent back") | {"retry": retry}]}
    return {"steps": [_step(turn, "limit") | {"retry": retry}], "messages": [AIMessage(prompts.STOPPED)]}
