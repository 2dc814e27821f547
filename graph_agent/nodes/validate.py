"""The `validate` node: judges the model's reply. It calls neither a model nor a tool."""

import re

from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableConfig

from graph_agent import prompts
from graph_agent.nodes.answers import AnswerCheck
from graph_agent.nodes.calls import apply_edits, judge_calls
from graph_agent.parsing.text_calls import find_calls
from graph_agent.state import Call, ModelStep, RawCall, Repair, Retry, State, ValidateStep
from graph_agent.tools.toolbox import Toolbox
from graph_agent.turn import Turn

MAX_CALLS = 100  # in one reply; more is a model that is stuck
CUT_OFF = "The answer was cut off at the reply limit. A larger --context raises it."
NOT_AN_ANSWER = "The model described a call without making it, so this may not be an answer."
MADE_TO_ANSWER = "The model was still calling tools at the limit and was made to answer."


class Validate:
    def __init__(self, toolbox: Toolbox, max_iterations: int) -> None:
        self.toolbox, self.max_iterations = toolbox, max_iterations

    def __call__(self, state: State, config: RunnableConfig) -> State:
        turn = Turn(state)
        check = AnswerCheck(turn, self.toolbox, calls_left=self.max_iterations - turn.iterations)
        reply = turn.replies[-1]
        if turn.steps[-1]["node"] == "human_approval":
            return _pass_on(apply_edits(turn, self.toolbox), check)
        if reply["ending"] != "complete":
            return self._judge_incomplete(reply, check)
        if _says_no_tool_fits(reply, self.toolbox):
            draft = check.draft()
            return _accept(draft, check) if draft else _send_back(check.ask_for_answer("no_tool_fits"), check)
        if len(raw_calls := reply["calls"] or self._written_calls(reply)) > MAX_CALLS:
            return _send_back(check.ask_for_call("malformed"), check)
        if raw_calls:
            return self._judge_calls(raw_calls, reply, check)
        return self._judge_answer(reply["text"], check)

    def _written_calls(self, reply: ModelStep) -> list[RawCall]:
        return find_calls(reply["text"] or reply["thinking"], self.toolbox.schemas)

    def _judge_calls(self, raw_calls: list[RawCall], reply: ModelStep, check: AnswerCheck) -> State:
        calls = judge_calls(raw_calls, check.turn, self.toolbox)
        if not reply["calls"] and reply["offer"] != "call":  # under a schema, text is how a call comes
            for call, raw in zip(calls, raw_calls, strict=True):
                call["repairs"].insert(0, Repair(kind="text_call", before=raw["arguments"], after=call["tool"]))
        return _pass_on(calls, check)

    def _judge_incomplete(self, reply: ModelStep, check: AnswerCheck) -> State:
        text = reply["text"]
        if reply["ending"] == "malformed":
            return _send_back(check.ask_for_call("malformed"), check)
        if reply["ending"] == "stopped_early":
            return _send_back(check.refusal(text) or check.untraced(text) or check.ask_for_call("untraced"), check)
        is_prose = text and not reply["calls"] and not re.search(r'"name"|<tool_call>|<function=', text)
        if is_prose and ("cut_off" in check.turn.faults or not check.calls_left):
            return _accept(text, check, CUT_OFF)
        return _send_back(Retry(fault="cut_off", offer="tools", nudge=prompts.BE_SHORTER), check)

    def _judge_answer(self, text: str, check: AnswerCheck) -> State:
        retry, draft = check.non_answer(text), check.draft()
        if draft and not check.has_numbers_to_work_on and (retry or not re.search(r"\d", text)):
            return _accept(draft, check)  # the model backed away from what it knew
        if retry and retry["fault"] == "announced" and check.turn.replies[-1]["offer"] == "answer":
            return _accept(text, check, NOT_AN_ANSWER)
        retry = retry or check.untraced(text)
        return _send_back(retry, check) if retry else _accept(text, check)


def _says_no_tool_fits(reply: ModelStep, toolbox: Toolbox) -> bool:
    names = [call["name"] for call in reply["calls"]] or re.findall(r'\A\{\s*"name"\s*:\s*"(\w+)"', reply["text"])
    return names == [prompts.NO_TOOL] and prompts.NO_TOOL not in toolbox.tools


def _pass_on(calls: list[Call], check: AnswerCheck) -> State:
    waits = any(check.turn.needs_decision(call) for call in calls)
    step = ValidateStep(
        node="validate", outcome="needs a yes" if waits else "calls", seen=len(check.turn.messages), calls=calls
    )
    if retry := check.after_calls(calls):
        step["retry"] = retry
    return {"steps": [step]}


def _send_back(retry: Retry, check: AnswerCheck) -> State:
    step = ValidateStep(node="validate", outcome="sent back", seen=len(check.turn.messages), retry=retry)
    if check.calls_left > 0:
        return {"steps": [step]}
    step["outcome"] = "limit"
    return {"steps": [step], "messages": [AIMessage(prompts.STOPPED)]}


def _accept(text: str, check: AnswerCheck, *notes: str) -> State:
    sources = check.sources(text)
    if check.unused:
        notes += (f"No calculation used the question's {', '.join(check.unused)}.",)
    if units := check.converted_from_memory:
        notes += (f"The model converted between {' and '.join(units)} from memory.",)
    if "runaway" in check.turn.faults:
        notes += (MADE_TO_ANSWER,)
    step = ValidateStep(
        node="validate", outcome="answer", seen=len(check.turn.messages), answer=text, sources=sources, notes=[*notes]
    )
    return {"steps": [step], "messages": [AIMessage(text, id=check.turn.replies[-1]["reply_id"])]}
