"""The half of `validate` that judges a reply with no call: accept it, or send it back and say how."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from graph_agent import prompts
from graph_agent.nodes.retries import CONVERTER, Retries
from graph_agent.parsing import non_answers
from graph_agent.parsing.numbers import Evidence, Ledger, miscopied_from, stated_numbers, unverified
from graph_agent.state import Retry, Source, StepRecord, question_index
from graph_agent.tools.base import is_read_only
from graph_agent.tools.toolbox import Toolbox
from graph_agent.turn import Turn, decisions_in

WATCHED_CHARACTERS = 2000
LOOKAHEAD = 16  # "8.3" may yet become "8.3 million" or "8.3 degrees below zero"


def _evidence(messages: Sequence[BaseMessage], steps: Sequence[StepRecord]) -> Iterator[Evidence]:
    """In rising order of credit. An error comes first, since it may only repeat what the model made up."""
    results = [message for message in messages if isinstance(message, ToolMessage)]
    edited = {decision["call_id"] for decision in decisions_in(steps) if decision["type"] == "edit"}
    yield from (Evidence("tool", m.text, m.tool_call_id) for m in results if m.status == "error")
    for message in messages:
        if isinstance(message, AIMessage):
            for call in message.tool_calls:
                values = json.dumps([*call["args"].values()], ensure_ascii=False)
                yield Evidence("question" if call["id"] in edited else "arguments", values, call["id"])
    yield from (Evidence("question", m.text) for m in messages if not isinstance(m, AIMessage | ToolMessage))
    yield from (Evidence("tool", m.text, m.tool_call_id) for m in results if m.status != "error")


class AnswerCheck(Retries):
    @cached_property
    def _this_turn(self) -> Ledger:
        return Ledger(_evidence(self.turn.messages[max(0, question_index(self.turn.messages)) :], self.turn.steps))

    @cached_property
    def _all_turns(self) -> Ledger:
        return Ledger(_evidence(self.turn.messages, self.turn.state["steps"]))

    def sources(self, text: str) -> list[Source]:
        """Earlier turns are read only when this one does not account for every number."""
        sources = self._this_turn.trace(text) if re.search(r"\d", text) else []
        return self._all_turns.trace(text) if unverified(sources) else sources

    def non_answer(self, text: str) -> Retry | None:
        if non_answers.is_empty(text):  # also what Ollama makes of a call to a tool that it does not know
            if self.outputs:
                return self.after_stall("empty")
            return self.ask_for_call("empty", prompts.make_a_call(self.toolbox.tools))
        about_tools = non_answers.asks_about_tools(self.turn.question)
        if not about_tools and (name := non_answers.invented_tool(text, self.toolbox.tools)):
            return self.after_invention(name)
        if (not about_tools and self._delegates(text)) or non_answers.announces_call(text):
            return self.ask_for_call("announced")
        return self.refusal(text)

    def _delegates(self, text: str) -> bool:
        if not self.outputs:
            return non_answers.talks_about_a_call(text, self.toolbox.tools)
        # Beside a result, talk of a call is a recap, unless it leaves the next look-up to the user.
        unused = {name for name, tool in self.toolbox.tools.items() if is_read_only(tool)}
        unused -= {result["tool"] for result in self.turn.results}
        has_room = self.calls_left >= 2 and not self.tools_ruled_out
        return has_room and bool(non_answers.tool_left_to_the_user(text, unused))

    def refusal(self, text: str) -> Retry | None:
        # After a call that failed or was rejected, "I cannot" is the truth.
        if self.tools_ruled_out or self.turn.results or "refused" in self.turn.faults or not self.calls_left:
            return None
        return self.after_refusal() if non_answers.refuses(text) else None

    def untraced(self, text: str) -> Retry | None:
        """Sends a reply back once for each result: a guess at the first step, then a guess at the next."""
        if self.tools_ruled_out or not self.calls_left or "untraced" in self.turn.faults_since_a_result:
            return None
        sources = self.sources(text)
        # The model may supply a number, but not in the place of a conversion that it asked for and then ignored.
        quoted = {source["call_id"] for source in sources if source["origin"] == "tool"}
        replaced = self.ignored and not any(r["id"] in quoted for r in self.ran if r["tool"] == CONVERTER)
        guesses = unverified(sources) if replaced else [s["number"] for s in sources if s["origin"] == "nowhere"]
        for guess in guesses:
            if original := miscopied_from(guess, self.outputs):
                return Retry(fault="untraced", offer="tools", nudge=prompts.quote_exactly(guess, original))
        if not guesses:
            return None
        if self.calls_left < 2:  # no room for a call and then an answer
            return self.ask_for_answer("untraced") if self.outputs else None
        return self.ask_for_call("untraced")

    def draft(self) -> str | None:
        """A whole answer that was sent back only for its numbers, if no tool has given a result since."""
        draft = None
        for before, step in pairwise(self.turn.steps):
            if step["node"] == "execute" and any(result["status"] == "ok" for result in step["results"]):
                draft = None
            elif step["node"] == "validate" and "retry" in step and step["retry"]["fault"] == "untraced":
                draft = before["text"] if before["node"] == "model" and before["ending"] == "complete" else draft
        return draft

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
