"""Carrying the units, as a physics teacher would: an amount meets its rate in the rate's unit, and multiplies it."""

import re
from decimal import Decimal
from itertools import product

from graph_agent import prompts
from graph_agent.checks.verdicts import GoOn, Note, watching
from graph_agent.checks.working import Line, read_working, settled
from graph_agent.turn import Turn
from graph_agent.working.carrying import HUNDRED, Carrier, Clash, unit_in_words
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
                kept = line.before(text)
                if pairing.conversion and converted[:5] not in kept:
                    kept += prompts.in_the_unit(pairing.rate.per_name, pairing.conversion, converted)
                product = f"{converted} * {pairing.rate.number}" + (
                    f" / {pairing.rate.per_count}" if pairing.rate.per_count else ""
                )
                worked = toolbox.call_for(product)
                value = toolbox.foresee(worked).output if worked else ""
                return GoOn(kept + prompts.at_the_rate(pairing.rate.name, product, value), reason)
    return None


def _converted(turn: Turn, carrier: Carrier, line: Line, clash: Clash) -> str:
    """The line again, after one that converts a number of it. Empty if none of its numbers has that unit alone."""
    toolbox, expression = turn.setup.toolbox, line.equation.expression
    for figure, (unit, other) in product(reversed([*find_figures(expression)]), (clash, clash[::-1])):
        known = carrier.known.get(figure.readings[0].value) if figure.readings else None
        if not known or unit not in known.powers or len(known.powers) > 1 or known.powers[unit] < 0:
            continue
        names = [unit_in_words({each: known.powers[unit]}) for each in (unit, other)]
        call = toolbox.call_for(f"convert({figure.text}, '{names[0]}', '{names[1]}')")
        if call and (facts := toolbox.foresee(call).facts):
            value = facts["data"]["value"].removesuffix(".0")
            again = toolbox.call_for(
                re.sub(rf"{_number(figure.text)}( ?(?!x|times)[A-Za-z]+[²³]?)?", value, expression)
            )
            carrier.take(call["equation"], [Decimal(value)])
            if again and (carried := carrier.of(again["equation"])) and not carrier.clash_in(carried):
                result = f"{toolbox.foresee(again).output} {unit_in_words(carried.powers)}".strip()
                return prompts.in_the_unit(names[1], call["equation"], value) + prompts.next_step(
                    again["equation"], result
                )
    return ""


def _per_hundred(turn: Turn, carrier: Carrier, line: Line) -> str:
    expression = line.equation.expression
    for figure in find_figures(expression):
        known = carrier.known.get(figure.readings[0].value) if figure.readings else None
        divided = re.sub(_number(figure.text), f"{figure.text} / 100", expression)
        if known and HUNDRED in known.powers and (call := turn.setup.toolbox.call_for(divided)):
            return prompts.at_the_rate("", divided, turn.setup.toolbox.foresee(call).output)
    return ""


def _carry(carrier: Carrier, line: Line) -> Clash | None:
    data = line.result.facts.get("data") if line.result.facts else None
    if not data or not re.fullmatch(r"-?[\d.]+", data.get("value", "")):
        return None
    gives_minutes = data["unit"] == "minutes"
    claimed = [] if gives_minutes or not line.equation.claim else [r.value for r in line.equation.claim.readings[:1]]
    carried = carrier.take(line.equation.expression, [Decimal(data["value"]), *claimed], gives_minutes=gives_minutes)
    return carrier.clash_in(carried) if carried else None


def _left_over(turn: Turn, text: str) -> GoOn | Note | None:
    """Judged when the working is whole, since any later line may bring the factor."""
    lines, fault = read_working(turn, text)
    if fault or not lines or turn.passages or not all(line.holds for line in lines):
        return None
    factors = [f.readings[0].value for f in find_figures(turn.question[-1000:]) if is_a_factor(turn, f)]
    carrier = Carrier(turn.question[-1000:], text[lines[-1].equation.end :], factors)
    clashes = [_carry(carrier, line) for line in lines]
    if not (clash := clashes[-1]):
        return None
    first = next(line for line, each in zip(lines, clashes, strict=True) if each and {*each} == {*clash})
    if clash.unit == HUNDRED:
        mended, reason = _per_hundred(turn, carrier, first), "a rate per 100 was taken for a rate per 1"
    else:
        mended = _converted(turn, carrier, first, clash)
        reason = f"{unit_in_words({clash.unit: 1})} and {unit_in_words({clash.other: 1})} were taken for one unit"
    return GoOn(first.before(text) + mended, reason) if mended else Note(f"The units do not fit: {reason}.")


@watching(lambda turn, text: _fault(turn, settled(text)) is not None)
def carried_units(turn: Turn, text: str) -> GoOn | Note | None:
    """The line is taken back, and the model goes on from one whose units fit."""
    fault = _fault(turn, text) or _left_over(turn, text)
    is_tired = sum(verdict.get("retry", {}).get("fault") == "carried_units" for verdict in turn.verdicts) > 1
    return Note(f"The units do not fit: {fault.reason}.") if isinstance(fault, GoOn) and is_tired else fault
