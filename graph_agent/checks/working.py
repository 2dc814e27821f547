"""Checked working: the model finds the method, and each of its equations is run as a call."""

import json
import re
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from graph_agent import prompts
from graph_agent.checks.verdicts import GoOn, Note, Run, SendBack, watching
from graph_agent.state import Call
from graph_agent.turn import Turn
from graph_agent.working.equations import Equation, find_equations
from graph_agent.working.evidence import Evidence, is_conventional, states
from graph_agent.working.known import evidence_of
from graph_agent.working.numbers import find_figures
from graph_agent.working.questions import sets_a_sum
from graph_agent.working.readings import as_an_estimate, in_other_units, is_no_sum, lenient_readings, rival_readings
from graph_agent.working.respelling import with_seconds

MAX_LINES = 40
A_SLIP = Decimal("1.05")  # a value within this ratio of a reading was meant as that
AS_A_PERCENTAGE = re.compile(r",? (or|which is) (about )?[\d.]+ ?%")


class Line(NamedTuple):
    equation: Equation
    call: Call
    result: Evidence  # of the call, or what it will be
    runs: bool
    was_run: bool
    holds: bool
    unrounded: "Line | None" = None  # of an estimate

    @property
    def output(self) -> str:
        return self.result.text

    def before(self, text: str) -> str:
        return text[: text.rfind("\n", 0, self.equation.start) + 1]


class Working(NamedTuple):
    lines: list[Line]  # up to the fault
    fault: GoOn | SendBack | None = None


def is_a_sum(turn: Turn, text: str, *, on_its_own: bool = False) -> bool:
    """`on_its_own` leaves out a sum that builds on an earlier turn's result."""
    if turn.opinions and not on_its_own:  # however long this solution is
        return True
    previous = None if on_its_own else next(turn.earlier_turns(), None)
    follows_a_sum = bool(previous and any(turn.traits(result).get("computes") for result in previous.results))
    mixes_units = bool(turn.setup.toolbox.conversions(turn.question[-1000:]))
    if on_its_own and re.search(r"\b(that|it|this|those)\W*(by|in|to|times|plus|minus|$)", turn.question[-200:]):
        return False
    return sets_a_sum(turn.question, text, mixes_units=mixes_units, follows_a_sum=follows_a_sum)


def _foreseen(turn: Turn, call: Call) -> tuple[bool, Evidence]:
    status, output, facts = turn.setup.toolbox.foresee(call)
    return status == "ok", Evidence("tool", output, arguments=call["equation"], computed=True, facts=facts)


def _line(turn: Turn, equation: Equation) -> Line | None:
    toolbox = turn.setup.toolbox
    if not (call := toolbox.call_for(with_seconds(equation.expression, turn.question[-1000:]))):
        return None
    runs, result = _foreseen(turn, call)
    same = [r for r in turn.results if r.get("equation") == equation.expression or turn.is_same(call, r)]
    made = same or [r for r in turn.results if r["output"] == result.text and "equation" not in r and runs]
    if made:
        was_edited = bool(same) and not turn.is_same(call, made[-1])
        runs = made[-1]["status"] == "ok" and not was_edited
        result = replace(evidence_of(turn, made[-1]), arguments=equation.expression, computed=True)
    claim, between = equation.claim, filter(None, map(toolbox.call_for, equation.between))
    results = [result, *(_foreseen(turn, step)[1] for step in between)]
    holds = runs and claim is not None and all(states(claim, each) for each in results)
    if claim and runs and not holds:
        call["instead_of"] = claim.text
    return Line(equation, call, result, runs, bool(made), holds)


def _as_meant(turn: Turn, equation: Equation, text: str) -> Line | None:
    """Under the reading that makes it right. None where it may be no sum, or has several readings and none is right."""
    if equation.claim and not equation.claim.readings and not equation.claim.names:  # 2 years 3 months
        return None
    plain = _line(turn, equation)
    if not plain or plain.holds or not equation.claim or equation.implied:
        return plain
    estimate = as_an_estimate(equation, text)
    if estimate and (line := _line(turn, equation._replace(expression=estimate, between=()))) and line.holds:
        return line._replace(unrounded=plain._replace(holds=True))
    rivals, converted, slips = list(rival_readings(equation, text)), in_other_units(equation, text), []
    for expression in (*rivals, *lenient_readings(equation, text), *converted):
        line = _line(turn, equation._replace(expression=expression, between=()))
        if line and line.holds:
            return line
        if line and line.runs and expression in converted and _is_near(line, A_SLIP):
            slips.append(line)  # 2 kg / 250 g = 8.1 is to be 8, and not 0.008
    return None if rivals or is_no_sum(equation) else min(slips or [plain], key=lambda line: len(line.output))


def _values(text: str) -> set[Decimal]:
    return {abs(reading.value) for figure in find_figures(text) for reading in figure.readings}


def _carries_rounding(earlier: Line, later: Equation, question: str) -> bool:
    claim = earlier.equation.claim
    if not claim or not earlier.holds or claim.names:
        return False
    true = set(map(abs, earlier.result.held.values))
    is_exact = _values(claim.text) & (true | {value * 100 for value in true if claim.percent})
    return not is_exact and bool(_values(claim.text) & _values(later.expression) - _values(question))


def _is_near(line: Line, ratio: Decimal) -> bool:
    claimed = _values(line.equation.claim.text if line.equation.claim else "")
    return any(one / ratio < true < one * ratio for one in claimed for true in map(abs, line.result.held.values))


def _with_true_value(text: str, line: Line) -> str:
    """The unit stays if the model's value was near enough to have been in that unit."""
    if line.equation.implied and line.output.startswith(f"{line.equation.expression} ("):
        return f"{text[: line.equation.start]}{line.output}\n"
    unit = re.match(r"( [^\W\d][\w/]*){1,3}(?=\.?(\n|\Z))", text[line.equation.end :])
    if AS_A_PERCENTAGE.match(text, line.equation.end) and re.fullmatch(r"0\.\d+", line.output):
        return f"{text[: line.equation.equals].rstrip()} = {line.output}, or {Decimal(line.output):.2%}\n"
    is_near = " " not in line.output and _is_near(line, Decimal(2))
    return f"{text[: line.equation.equals].rstrip()} = {line.output}{unit[0] if unit and is_near else ''}\n"


def _misplaces_the_point(line: Line, earlier: list[Line]) -> bool:
    """In converting a value that it has just worked out."""
    digits = {value.normalize().as_tuple().digits for value in line.result.held.values}
    is_of_a_result = any(_values(each.output) & _values(line.equation.expression) for each in earlier)
    claimed = _values(line.equation.claim.text if line.equation.claim else "")
    return is_of_a_result and any(value.normalize().as_tuple().digits in digits for value in claimed)


def _is_meant_as_working(turn: Turn, line: Line, earlier: list[Line]) -> bool:
    """5 kg = 12 pounds may be a price, and 1 GB = 1024 MB is the model's choice of meaning."""
    claim = line.equation.claim
    if not line.runs or not is_a_sum(turn, ""):
        return False
    if not claim or not line.equation.expression.startswith("convert"):
        return True
    is_a_slip = _is_near(line, Decimal("1.25")) and not is_conventional(claim, "")
    return line.holds or is_a_slip or _misplaces_the_point(line, earlier)


def read_working(turn: Turn, text: str) -> Working:
    lines: list[Line] = []
    for equation in find_equations(text):
        if not (line := _as_meant(turn, equation, text)):
            continue
        is_known = line.holds and any(earlier.output == line.output for earlier in lines)
        if equation.implied and (is_known or not _is_meant_as_working(turn, line, lines)):
            continue
        if len(lines) >= MAX_LINES:
            return Working(lines, GoOn(line.before(text), "the working is too long"))
        for index, earlier in enumerate(each.unrounded or each for each in lines):
            if _carries_rounding(earlier, equation, turn.question):
                return Working(
                    lines[: index + 1], GoOn(_with_true_value(text, earlier), "a rounded value was used again")
                )
        lines.append(line)
        if line.runs and not line.holds:
            if any(earlier.call["args"] == line.call["args"] for earlier in lines[:-1]):
                return Working(lines, GoOn(line.before(text), "a line was written again, wrongly"))
            wrote = f"the model wrote {equation.claim.text}" if equation.claim else "the model left it out"
            return Working(
                lines, GoOn(_with_true_value(text, line), f"{equation.expression} is {line.output}; {wrote}")
            )
        if not line.runs and turn.may_send_back("checked_working") and not line.call["guarded"]:
            nudge = prompts.cannot_run(equation.expression, line.output)
            return Working(lines, SendBack(nudge, f"{equation.expression} cannot be run", kept=line.before(text)))
    return Working(lines)


def settled(text: str) -> str:
    """Up to a line or sentence that has just ended, and not past the start of what may be a call. Else nothing."""
    before_a_call = re.split(r"[{<]|\[[A-Z_]{4}", text)[0]
    whole = before_a_call[: max(before_a_call.rfind("\n"), before_a_call.rfind(". ")) + 1]
    return whole if len(text) - len(whole) < 20 else ""


@watching(lambda turn, text: read_working(turn, settled(text)).fault is not None)
def checked_working(turn: Turn, text: str) -> Run | GoOn | SendBack | Note | None:
    """Each equation runs. The reply is cut at the first whose value is missing or wrong, and goes on from there."""
    lines, fault = read_working(turn, text)
    if due := {json.dumps(line.call["args"]): line.call for line in lines if not line.was_run}:
        return Run(list(due.values()))
    unchecked = [line.equation.expression for line in lines if not line.runs]
    return fault or (Note(f"This could not be checked: {'; '.join(unchecked)}") if unchecked else None)
