"""Checked working: the model finds the method, and each of its equations is run as a call."""

import json
import re
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from graph_agent import prompts
from graph_agent.checks.verdicts import GoOn, Note, Run, SendBack, watching
from graph_agent.state import Call
from graph_agent.turn import Turn
from graph_agent.working.equations import Equation, find_equations
from graph_agent.working.evidence import Evidence, as_text, evidence_in, is_conventional, states, unexplained
from graph_agent.working.numbers import find_figures
from graph_agent.working.questions import sets_a_sum

MAX_LINES = 40
NEAR = Decimal("0.15")  # a number this close to a conversion factor is meant as that factor
PRECISE = Decimal("0.000005")  # and one this close changes no digit that an answer would show


class Line(NamedTuple):
    equation: Equation
    call: Call
    output: str  # the call's result, or what it will be
    runs: bool
    was_run: bool
    holds: bool

    @property
    def evidence(self) -> Evidence:
        return Evidence("tool", self.output, computed=True)


class Factor(NamedTuple):
    written: str
    true: Line  # the converter's own conversion
    agrees: bool


class Working(NamedTuple):
    lines: list[Line]  # up to the fault
    fault: GoOn | SendBack | None = None


def is_a_sum(turn: Turn, text: str, *, on_its_own: bool = False) -> bool:
    """`on_its_own` leaves out a sum that builds on an earlier turn's result."""
    previous = None if on_its_own else next(turn.earlier_turns(), None)
    follows_a_sum = bool(previous and any(turn.traits(result).get("computes") for result in previous.results))
    mixes_units = bool(turn.setup.toolbox.conversions(turn.question[-1000:]))
    if on_its_own and re.search(r"\b(that|it|this|those)\W*(by|in|to|times|plus|minus|$)", turn.question[-200:]):
        return False
    return sets_a_sum(turn.question, text, mixes_units=mixes_units, follows_a_sum=follows_a_sum)


def _line(turn: Turn, equation: Equation) -> Line | None:
    toolbox = turn.setup.toolbox
    if not (call := toolbox.call_for(equation.expression)):
        return None
    runs, output = toolbox.foresee(call)
    same = [r for r in turn.results if r.get("equation") == equation.expression or turn.is_same(call, r)]
    made = same or [r for r in turn.results if r["output"] == output and "equation" not in r and runs]
    if made:
        was_edited = bool(same) and not turn.is_same(call, made[-1])
        runs, output = made[-1]["status"] == "ok" and not was_edited, made[-1]["output"]
    claim, between = equation.claim, filter(None, map(toolbox.call_for, equation.between))
    outputs = [output, *(toolbox.foresee(step)[1] for step in between)]
    holds = runs and claim is not None and all(states(claim, each, equation.expression) for each in outputs)
    return Line(equation, call, output, runs, bool(made), holds)


def _values(text: str) -> set[Decimal]:
    return {abs(reading.value) for figure in find_figures(text) for reading in figure.readings}


def _carries_rounding(earlier: Line, later: Equation, question: str) -> bool:
    claim = earlier.equation.claim
    if not claim or not earlier.holds or claim.names:
        return False
    true = _values(earlier.output)
    is_exact = _values(claim.text) & (true | {value * 100 for value in true if claim.percent})
    return not is_exact and bool(_values(claim.text) & _values(later.expression) - _values(question))


def _is_near(line: Line, ratio: Decimal) -> bool:
    claimed = _values(line.equation.claim.text if line.equation.claim else "")
    return any(one / ratio < true < one * ratio for one in claimed for true in _values(line.output))


def _with_true_value(text: str, line: Line) -> str:
    """The unit stays if the model's value was near enough to have been in that unit."""
    if line.equation.implied and line.output.startswith(f"{line.equation.expression} ("):
        return f"{text[: line.equation.start]}{line.output}\n"
    unit = re.match(r"( [^\W\d][\w/]*){1,3}(?=\.?(\n|\Z))", text[line.equation.end :])
    is_near = " " not in line.output and _is_near(line, Decimal(2))
    return f"{text[: line.equation.equals].rstrip()} = {line.output}{unit[0] if unit and is_near else ''}\n"


def _factor(turn: Turn, expression: str, known: list[Evidence], context: str) -> Factor | None:
    """A conversion factor from memory. Applied to an amount in the question, it is checked for its direction too."""
    question = turn.question[-1000:]
    strangers = [figure for figure in unexplained(expression, known, question) if figure.readings]
    conversions = turn.setup.toolbox.conversions(f"{question} {context}") if strangers else []
    found = None
    for figure, (unit, template) in product(strangers, conversions):
        line, value = _line(turn, Equation(template.format(1), 0, 0, 0, None)), figure.readings[0].value
        if not line or not line.runs or not (true := Decimal(line.output.split()[0])):
            continue
        given = re.search(rf"(\d[\d,]*(?:\.\d+)?) ?(?:\w+ )?{unit}\b", question)
        applied = given and re.search(rf"(?<![\d.]){re.escape(given[1])}[^\d*/+-]*([*×/÷]) ?{figure.text}", expression)
        if given and applied and min(abs(value / true - 1), abs(value * true - 1)) < NEAR:
            used = 1 / value if applied[1] in "/÷" else value
            whole = _line(turn, Equation(template.format(given[1].replace(",", "")), 0, 0, 0, None))
            if whole and abs(used / true - 1) >= PRECISE:
                return Factor(figure.text, whole, agrees=False)
        if not found and abs(value / true - 1) < NEAR:
            found = Factor(figure.text, line, agrees=abs(value / true - 1) < PRECISE)
    return found


def _is_meant_as_working(turn: Turn, line: Line) -> bool:
    """5 kg = 12 pounds may be a price, and 1 GB = 1024 MB is the model's choice of meaning."""
    claim = line.equation.claim
    if not line.runs or not is_a_sum(turn, ""):
        return False
    if not claim or not line.equation.expression.startswith("convert"):
        return True
    return line.holds or (_is_near(line, Decimal("1.25")) and not is_conventional(claim, ""))


def read_working(turn: Turn, text: str) -> Working:
    lines: list[Line] = []
    of_lines = {result["id"] for result in turn.results if "equation" in result}
    for equation in find_equations(text):
        if not (line := _line(turn, equation)):
            continue
        is_known = line.holds and any(earlier.output == line.output for earlier in lines)
        if equation.implied and (is_known or not _is_meant_as_working(turn, line)):
            continue
        start = text.rfind("\n", 0, equation.start) + 1
        if len(lines) >= MAX_LINES:
            return Working(lines, GoOn(text[:start], "the working is too long"))
        for index, earlier in enumerate(lines):
            if _carries_rounding(earlier, equation, turn.question):
                return Working(
                    lines[: index + 1], GoOn(_with_true_value(text, earlier), "a rounded value was used again")
                )
        known = [*(earlier.evidence for earlier in lines), *(e for e in evidence_in(turn) if e.call_id not in of_lines)]
        if factor := _factor(turn, equation.expression, known, text[start : equation.end + 20]):
            written, true, agrees = factor
            lines.append(true)
            if not agrees and true.equation.expression not in text:
                kept = f"{text[:start]}{true.equation.expression} = {true.output}\n"
                return Working(lines, GoOn(kept, f"{written} is not the converter's factor"))
        lines.append(line)
        if line.runs and not line.holds:
            if any(earlier.call["args"] == line.call["args"] for earlier in lines[:-1]):
                return Working(lines, GoOn(text[:start], "a line was written again, wrongly"))
            wrote = f"the model wrote {equation.claim.text}" if equation.claim else "the model left it out"
            return Working(
                lines, GoOn(_with_true_value(text, line), f"{equation.expression} is {line.output}; {wrote}")
            )
        if not line.runs and turn.may_send_back("checked_working") and not line.call["guarded"]:
            nudge = prompts.cannot_run(equation.expression, line.output)
            return Working(lines, SendBack(nudge, f"{equation.expression} cannot be run", kept=text[:start]))
    return Working(lines)


def _has_a_fault(turn: Turn, text: str) -> bool:
    """Read up to the last full line or sentence, and not past the start of what may be a call."""
    before_a_call = re.split(r"[{<]|\[[A-Z_]{4}", text)[0]
    settled = before_a_call[: max(before_a_call.rfind("\n"), before_a_call.rfind(". ")) + 1]
    is_new = len(text) - len(settled) < 20
    return is_new and read_working(turn, settled).fault is not None


@watching(_has_a_fault)
def checked_working(turn: Turn, text: str) -> Run | GoOn | SendBack | Note | None:
    """Each equation runs. The reply is cut at the first whose value is missing or wrong, and goes on from there."""
    lines, fault = read_working(turn, text)
    if due := {json.dumps(line.call["args"]): line.call for line in lines if not line.was_run}:
        return Run(list(due.values()))
    unchecked = [line.equation.expression for line in lines if not line.runs]
    return fault or (Note(f"This could not be checked: {'; '.join(unchecked)}") if unchecked else None)


def remembered_factor(turn: Turn, text: str) -> Note | None:
    """A calculation that the answer rests on converted units with a factor that is not the converter's."""
    exact = [item._replace(origin="question") for item in evidence_in(turn)]  # a rounded copy does not count
    for result in turn.results:
        if result["status"] == "ok" and turn.traits(result).get("computes") and result.get("equation", "") in text:
            factor = _factor(turn, as_text(result["args"]), exact, "")
            if factor and not factor.agrees:
                return Note(f"The model converted units with {factor.written} from memory, which is not exact.")
    return None
