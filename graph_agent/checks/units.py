"""Carrying the units, as a physics teacher would: an amount meets its rate in the rate's unit, and multiplies it."""

import re

from graph_agent import prompts
from graph_agent.checks.verdicts import GoOn, Note, watching
from graph_agent.checks.working import Line, read_working, settled
from graph_agent.turn import Turn
from graph_agent.working.known import is_a_factor
from graph_agent.working.numbers import find_figures
from graph_agent.working.units import Pairing, pairings


def _number(text: str) -> str:
    return rf"(?<![\d.]){re.escape(text)}(?!\.?\d)"


def _misuse(turn: Turn, pairing: Pairing, line: Line, converted: str) -> str:
    """What is wrong with how this line puts the two together, if it does."""
    expression, rate = line.equation.expression.replace(",", ""), _number(pairing.rate.number)
    has_a_factor = "convert" in expression or any(is_a_factor(turn, figure) for figure in find_figures(expression))
    if pairing.conversion and re.search(_number(pairing.amount.number), expression) and not has_a_factor:
        is_with_the_rate = re.search(rate, expression) or re.search(
            rf"/ ?{_number(pairing.rate.per_count or '-')}", expression
        )
        if is_with_the_rate:
            return f"{pairing.amount.name} and {pairing.rate.per_name} were taken for one unit"
    amount = f"{_number(pairing.amount.number)}|{re.escape(converted[:5])}[\\d.]*"
    is_divided = re.match(rf"\(?(?:{amount})\)?(?: \w+)? ?[/÷] ?{rate}", expression)
    if is_divided and len(re.findall(rate, turn.question)) == 1:  # or it may be another number
        return f"{pairing.amount.name} were divided by a rate per {pairing.rate.per_name}"
    return ""


def _fault(turn: Turn, text: str) -> GoOn | None:
    toolbox = turn.setup.toolbox
    for pairing in pairings(turn.question):
        call = toolbox.call_for(pairing.conversion) if pairing.conversion else None
        facts = toolbox.foresee(call).facts if call else None
        converted = facts["data"]["value"] if facts else pairing.amount.number
        for line in read_working(turn, text).lines if facts or not pairing.conversion else ():
            if reason := _misuse(turn, pairing, line, converted):
                kept = text[: text.rfind("\n", 0, line.equation.start) + 1]
                if pairing.conversion and converted[:5] not in kept:
                    kept += prompts.in_the_unit(pairing.rate.per_name, pairing.conversion, converted)
                product = f"{converted} * {pairing.rate.number}" + (
                    f" / {pairing.rate.per_count}" if pairing.rate.per_count else ""
                )
                worked = toolbox.call_for(product)
                value = toolbox.foresee(worked).output if worked else ""
                return GoOn(kept + prompts.at_the_rate(pairing.rate.name, product, value), reason)
    return None


@watching(lambda turn, text: _fault(turn, settled(text)) is not None)
def carried_units(turn: Turn, text: str) -> GoOn | Note | None:
    """The line is taken back, and the model goes on from the one product whose units fit."""
    fault = _fault(turn, text)
    if fault and sum(verdict.get("retry", {}).get("fault") == "carried_units" for verdict in turn.verdicts) > 1:
        return Note(f"The units do not fit: {fault.reason}.")
    return fault
