"""How the next request is put after something went wrong. A turn has few model calls, so each retry is narrow."""

import json
import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property

from graph_agent import prompts
from graph_agent.parsing.non_answers import asks_about_own_things
from graph_agent.parsing.numbers import given_values, unused_numbers
from graph_agent.state import Call, Fault, Result, Retry
from graph_agent.tools.base import is_read_only
from graph_agent.tools.builtin.convert_units import factors_between
from graph_agent.tools.builtin.unit_names import mixed_units
from graph_agent.tools.toolbox import Toolbox
from graph_agent.turn import Turn

CALCULATOR, CONVERTER = "calculator", "convert_units"
QUERY, SEARCH = "query_database", "search_files"
LONGEST_PROBLEM = 1000  # past this, a question's numbers are data to look through, not terms to be used


def _values_in(calls: Sequence[Call | Result]) -> frozenset[Decimal]:
    return given_values(json.dumps([[*call["args"].values()] for call in calls]))


class Retries:
    def __init__(self, turn: Turn, toolbox: Toolbox, calls_left: int) -> None:
        self.turn, self.toolbox, self.calls_left = turn, toolbox, calls_left
        self.ran = [result for result in turn.results if result["status"] == "ok"]
        self.outputs = [result["output"] for result in self.ran]
        self.tools_ruled_out = not toolbox.tools or "no_tool_fits" in turn.faults

    @cached_property
    def has_numbers_to_work_on(self) -> bool:
        """Without any, an untraced number is more likely knowledge than a guess."""
        return bool(self.outputs or given_values(self.turn.question))

    @cached_property
    def unused(self) -> list[str]:
        """The question's numbers that a calculation has so far left out."""
        calculated = any(result["tool"] in (CALCULATOR, CONVERTER) for result in self.ran)
        if not calculated or len(self.turn.question) > LONGEST_PROBLEM:
            return []
        return unused_numbers(self.turn.question, _values_in(self.ran))

    @cached_property
    def ignored(self) -> list[str]:
        """Conversions that no later call took up, although the turn went on to calculate."""
        if not self.ran or self.ran[-1]["tool"] != CALCULATOR:
            return []
        outputs = [result["output"].split()[0] for result in self.ran if result["tool"] == CONVERTER]
        return [output for output in outputs if not given_values(output) & _values_in(self.ran)]

    @cached_property
    def converted_from_memory(self) -> list[str]:
        """The units that the model got between with numbers of its own, none of which is the true factor."""
        if {result["tool"] for result in self.ran} != {CALCULATOR}:
            return []
        supplied = _values_in(self.ran) - given_values(" ".join([self.turn.question, *self.outputs]))
        kinds = mixed_units(self.turn.question[:LONGEST_PROBLEM]) if supplied else []
        return next((names for names in kinds if not supplied & {*map(Decimal, factors_between(names))}), [])

    def ask_for_call(self, fault: Fault, nudge: str = "") -> Retry:
        if self.tools_ruled_out or fault in self.turn.faults_since_a_result:
            return self.ask_for_answer(fault)
        nudge = nudge or (prompts.next_call(self.unused + self.ignored) if self.outputs else prompts.MAKE_A_CALL)
        retry = Retry(fault=fault, offer="call", nudge=nudge)
        # Left on offer, a look-up that the model has already repeated is what it picks once more.
        stuck = {r["tool"] for r in self.turn.results if r["output"] == prompts.REPEATED} - {CALCULATOR, CONVERTER}
        if stuck:
            retry["tools"] = [*(name for name in self.toolbox.tools if name not in stuck), prompts.NO_TOOL]
        return retry

    def ask_for_answer(self, fault: Fault) -> Retry:
        if rejected := [result["tool"] for result in self.turn.results if self.turn.was_rejected(result)]:
            nudge = prompts.say_what_was_rejected(rejected[-1])
        else:
            nudge = prompts.answer_now(self.turn.question, self.outputs) if self.turn.results else ""
        return Retry(fault=fault, offer="answer", nudge=nudge)

    def after_refusal(self) -> Retry:
        """A model that denies having access to the user's notes or data says so again if it is left a way out."""
        tools = self.toolbox.tools
        if not ({QUERY, SEARCH} & tools.keys() and asks_about_own_things(self.turn.question)):
            return self.ask_for_call("refused")
        harmless = [name for name, tool in tools.items() if is_read_only(tool)]
        return Retry(fault="refused", offer="call", nudge=prompts.LOOK_IT_UP, tools=harmless)

    def after_stall(self, fault: Fault) -> Retry:
        """The model has results and went no further: it is done, unless it has left part of the question out."""
        unfinished = self.unused and self.calls_left >= 2
        return self.ask_for_call(fault) if unfinished else self.ask_for_answer(fault)

    def after_invention(self, name: str) -> Retry:
        """A made-up tool may stand for a real one (multiply, check_mysql), or show that none fits."""
        real_words = set(re.findall(r"[a-z]{4,}", " ".join(self.toolbox.tools).lower()))
        if self.has_numbers_to_work_on or real_words & set(re.findall(r"[a-z]+", name.lower())):
            return self.ask_for_call("invented_tool")
        return self.ask_for_answer("no_tool_fits")

    def after_calls(self, calls: list[Call]) -> Retry | None:
        """For the request that follows these calls' results."""
        kinds = {call["refusal"]["kind"] if call["refusal"] else None for call in calls}
        if "bad_arguments" in kinds and "invalid_call" not in self.turn.faults_since_a_result:
            return Retry(fault="invalid_call", offer="call", nudge="")  # the error itself says what to do
        if None in kinds:
            return self.conversion_owed(calls) or self.sum_gone_stale(calls) or self.out_of_calls(calls)
        if "unknown_tool" in kinds:
            return self.after_invention(calls[0]["tool"])
        if "bad_arguments" in kinds:
            return None
        return self.after_stall("repeated_call") if kinds == {"repeated"} else self.ask_for_answer("repeated_call")

    def out_of_calls(self, calls: list[Call]) -> Retry | None:
        """A turn that has gone astray spends its last request on an answer, since one more call would get none."""
        if self.calls_left != 1:
            return None
        only_sums = len(self.ran) >= 3 and all(call["tool"] == CALCULATOR for call in calls)
        fed_back = only_sums and not given_values(self.turn.question) & _values_in(calls)
        if not fed_back and not self.turn.faults:
            return None
        # A recap cannot hold these calls' results, so it would mislead while part of the question is left to them.
        recap = self.outputs if fed_back or not self.unused else []
        return Retry(fault="runaway", offer="answer", nudge=prompts.answer_now(self.turn.question, recap))

    def conversion_owed(self, calls: list[Call]) -> Retry | None:
        """Arithmetic across two units has to convert them."""
        so_far: list[Call | Result] = [*self.turn.results, *calls]
        if any(call["tool"] != CALCULATOR for call in so_far) or "unconverted" in self.turn.faults:
            return None
        supplied = _values_in(so_far) - given_values(self.turn.question)
        has_own_factor = any(value != value.to_integral_value() for value in supplied)
        mixed = mixed_units(self.turn.question[:LONGEST_PROBLEM])
        if not mixed or has_own_factor or CONVERTER not in self.toolbox.tools or self.calls_left < 2:
            return None
        return Retry(fault="unconverted", offer="call", nudge=prompts.convert_first(mixed[0][:2]), tools=[CONVERTER])

    def sum_gone_stale(self, calls: list[Call]) -> Retry | None:
        """The owed conversion is of a number that an earlier sum took as it was."""
        if not self.turn.retry or self.turn.retry["fault"] != "unconverted" or self.calls_left < 2:
            return None
        converted = _values_in([call for call in calls if call["tool"] == CONVERTER])
        if converted and any(converted < _values_in([sum_]) <= given_values(self.turn.question) for sum_ in self.ran):
            return Retry(fault="stale", offer="call", nudge=prompts.CALCULATE_AGAIN, tools=[CALCULATOR])
        return None


def after_failure(turn: Turn) -> Retry | None:
    """A small model that reads an error in its sum or query explains it to the user, unless it can only call again."""
    last = turn.steps[-1] if turn.steps else None
    if not last or last["node"] != "execute" or sum(result["status"] == "failed" for result in turn.results) != 1:
        return None
    failed = any(result["status"] == "failed" and result["tool"] in (CALCULATOR, QUERY) for result in last["results"])
    return Retry(fault="failed_call", offer="call", nudge="") if failed else None
