"""The half of `validate` that judges a reply with no call: accept it, or send it back and say how."""

import json
import re
from collections.abc import Iterator
from functools import cached_property

from langchain_core.messages import AIMessage, ToolMessage

from graph_agent import prompts
from graph_agent.repair import non_answers
from graph_agent.repair.numbers import Evidence, Ledger, given_values, miscopied_from, stated_numbers
from graph_agent.state import Fault, Retry
from graph_agent.tools.toolbox import Toolbox
from graph_agent.turn import Turn

WATCHED_CHARACTERS = 2000
LOOKAHEAD = 16  # "8.3" may yet become "8.3 million" or "8.3 degrees below zero"


def _evidence(turn: Turn) -> Iterator[Evidence]:
    """In rising order of credit. An error comes first, since it may only repeat what the model made up."""
    results = [message for message in turn.messages if isinstance(message, ToolMessage)]
    yield from (Evidence("tool", m.text, m.tool_call_id) for m in results if m.status == "error")
    for message in turn.messages:
        if isinstance(message, AIMessage):
            for call in message.tool_calls:
                yield Evidence("arguments", json.dumps([*call["args"].values()], ensure_ascii=False), call["id"])
    yield from (Evidence("question", m.text) for m in turn.messages if not isinstance(m, AIMessage | ToolMessage))
    yield from (Evidence("tool", m.text, m.tool_call_id) for m in results if m.status != "error")


class AnswerCheck:
    def __init__(self, turn: Turn, toolbox: Toolbox, calls_left: int) -> None:
        self.turn, self.toolbox, self.calls_left = turn, toolbox, calls_left
        self.outputs = [result["output"] for result in turn.results if result["status"] == "ok"]
        self.tools_ruled_out = not toolbox.tools or "no_tool_fits" in turn.faults

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(_evidence(self.turn))

    @cached_property
    def has_numbers_to_work_on(self) -> bool:
        """Without any, an untraced number is more likely knowledge than a guess."""
        return bool(self.outputs or given_values(self.turn.question))

    def ask_for_call(self, fault: Fault, nudge: str = prompts.MAKE_A_CALL) -> Retry:
        if self.tools_ruled_out or fault in self.turn.faults_since_a_result:
            return self.ask_for_answer(fault)
        return Retry(fault=fault, offer="call", nudge=nudge)

    def ask_for_answer(self, fault: Fault) -> Retry:
        nudge = prompts.answer_now(self.turn.question) if self.turn.results else ""
        return Retry(fault=fault, offer="answer", nudge=nudge)

    def non_answer(self, text: str) -> Retry | None:
        if non_answers.is_empty(text):  # also what Ollama makes of a call to a tool that it does not know
            if self.outputs:
                return self.ask_for_answer("empty")
            return self.ask_for_call("empty", prompts.make_a_call(self.toolbox.tools))
        about_tools = non_answers.asks_about_tools(self.turn.question)
        if not about_tools and (name := non_answers.invented_tool(text, self.toolbox.tools)):
            return self.invented(name)
        if non_answers.announces_call(text) or (
            not about_tools and non_answers.talks_about_a_call(text, self.toolbox.tools)
        ):
            return self.ask_for_call("announced")
        return self.refusal(text)

    def invented(self, name: str) -> Retry:
        """A made-up tool may stand for a real one (multiply, check_mysql), or show that none fits."""
        real_words = set(re.findall(r"[a-z]{4,}", " ".join(self.toolbox.tools).lower()))
        if self.has_numbers_to_work_on or real_words & set(re.findall(r"[a-z]+", name.lower())):
            return self.ask_for_call("invented_tool")
        return self.ask_for_answer("no_tool_fits")

    def refusal(self, text: str) -> Retry | None:
        # After a call that failed or was rejected, "I cannot" is the truth.
        if self.tools_ruled_out or self.turn.results or "refused" in self.turn.faults or not self.calls_left:
            return None
        return self.ask_for_call("refused") if non_answers.refuses(text) else None

    def untraced(self, text: str) -> Retry | None:
        """Sends a reply back once for each result: a guess at the first step, then a guess at the next."""
        if self.tools_ruled_out or not self.calls_left or "untraced" in self.turn.faults_since_a_result:
            return None
        if not re.search(r"\d", text):
            return None
        guesses = [source["number"] for source in self.ledger.trace(text) if source["origin"] == "nowhere"]
        for guess in guesses:
            if original := miscopied_from(guess, self.outputs):
                return Retry(fault="untraced", offer="tools", nudge=prompts.quote_exactly(guess, original))
        if not guesses:
            return None
        if self.calls_left < 2:  # no room for a call and then an answer
            return self.ask_for_answer("untraced") if self.outputs else None
        return self.ask_for_call("untraced", prompts.NEXT_CALL if self.outputs else prompts.MAKE_A_CALL)

    def knowledge_draft(self) -> str | None:
        """A whole answer that was sent back only for its numbers, if no tool has since improved on it."""
        replies = [step for step in self.turn.steps if step["node"] in ("model", "validate")]
        for reply, verdict in zip(replies, replies[1:], strict=False):
            if reply["node"] == "model" and verdict["node"] == "validate" and reply["ending"] == "complete":
                if "retry" in verdict and verdict["retry"]["fault"] == "untraced" and not self.outputs:
                    return reply["text"]
        return None

    def unfinished(self, text: str) -> Retry | None:
        """The retry that a reply which begins with `text` is sure to get, however it goes on."""
        if "<think>" in text or self.calls_left < 2:
            return None
        if retry := self.refusal(text):
            return retry
        may_become_a_call = re.search(r"[{<]|\w\(", text)
        if may_become_a_call or not self.has_numbers_to_work_on:
            return None
        settled = [number.end for number in stated_numbers(text) if number.end <= len(text) - LOOKAHEAD]
        return self.untraced(text[: settled[-1] + LOOKAHEAD].rstrip("0123456789.,")) if settled else None


class EarlyStop:
    """Lets `model` hang up on a reply that `validate` is sure to send back. On a CPU, writing is the cost."""

    def __init__(self, turn: Turn, toolbox: Toolbox, max_iterations: int) -> None:
        self.check = AnswerCheck(turn, toolbox, max_iterations - turn.iterations - 1)
        self.text = ""

    def after(self, piece: str) -> bool:
        if len(self.text) + len(piece) > WATCHED_CHARACTERS:
            return False
        self.text += piece
        return self.check.unfinished(self.text) is not None
