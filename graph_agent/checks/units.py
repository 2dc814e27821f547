"""Carrying the units, as a physics teacher would: an amount multiplies its rate, and no factor is left over."""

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


def _at_its_rate(turn: Turn, text: str) -> GoOn | None:
    toolbox = turn.setup.toolbox
    for pairing in pairings(turn.question):
        rate, conversion = pairing.rate, pairing.conversion
        found = toolbox.foresee_sum(conversion) if conversion else None
        amount = found.value if found else pairing.amount.number
        for line in read_working(turn, text).lines if found or not conversion else ():
            if reason := _misuse(turn, pairing, line, amount):
                kept = line.before(text)
                if conversion and amount[:5] not in kept:
                    kept += prompts.in_the_unit(rate.per_name, conversion, amount)
                step = f"{amount} * {rate.number}" + (f" / {rate.per_count}" if rate.per_count else "")
                worked = toolbox.foresee_sum(step)
                return GoOn(kept + prompts.at_the_rate(rate.name, step, worked.text if worked else ""), reason)
    return None


def _converted(turn: Turn, carrier: Carrier, expression: str, clash: Clash) -> str:
    """The line again, after one that converts a number of it. Empty if none of its numbers has that unit alone."""
    toolbox = turn.setup.toolbox
    for figure, (unit, other) in product(reversed([*find_figures(expression)]), (clash, clash[::-1])):
        powers = carrier.powers_of(figure)
        if [*powers] != [unit] or powers[unit] < 0:
            continue
        source, target = (unit_in_words({each: powers[unit]}) for each in (unit, other))
        if not (found := toolbox.foresee_sum(conversion := f"convert({figure.text}, '{source}', '{target}')")):
            continue
        value = found.value.removesuffix(".0")
        carrier.take(conversion, [Decimal(value)])
        again = re.sub(rf"{_number(figure.text)}( ?(?!x|times)[A-Za-z]+[²³]?)?", value, expression)
        if (worked := toolbox.foresee_sum(again)) and (carried := carrier.of(again)) and not carrier.clash_in(carried):
            result = f"{worked.text} {unit_in_words(carried.powers)}".strip()
            return prompts.in_the_unit(target, conversion, value) + prompts.next_step(again, result)
    return ""


def _per_hundred(turn: Turn, carrier: Carrier, expression: str) -> str:
    for figure in find_figures(expression):
        divided = re.sub(_number(figure.text), f"{figure.text} / 100", expression)
        if HUNDRED in carrier.powers_of(figure) and (worked := turn.setup.toolbox.foresee_sum(divided)):
            return prompts.at_the_rate("", divided, worked.text)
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
    if turn.passages:
        return None
    lines, fault = read_working(turn, text)
    if fault or not lines or not all(line.holds for line in lines):
        return None
    factors = [f.readings[0].value for f in find_figures(turn.question[-1000:]) if is_a_factor(turn, f)]
    carrier = Carrier(turn.question[-1000:], text[lines[-1].equation.end :], factors)
    clashes = [_carry(carrier, line) for line in lines]
    if not (clash := clashes[-1]):
        return None
    first = next(line for line, each in zip(lines, clashes, strict=True) if each and {*each} == {*clash})
    if clash.unit == HUNDRED:
        mended = _per_hundred(turn, carrier, first.equation.expression)
        reason = "a rate per 100 was taken for a rate per 1"
    else:
        mended = _converted(turn, carrier, first.equation.expression, clash)
        reason = f"{unit_in_words({clash.unit: 1})} and {unit_in_words({clash.other: 1})} were taken for one unit"
    return GoOn(first.before(text) + mended, reason) if mended else Note(f"The units do not fit: {reason}.")


@watching(lambda turn, text: _at_its_rate(turn, settled(text)) is not None)
def carried_units(turn: Turn, text: str) -> GoOn | Note | None:
    """The line is taken back, and the model goes on from one whose units fit."""
    fault = _at_its_rate(turn, text) or _left_over(turn, text)
    is_tired = sum(verdict.get("retry", {}).get("fault") == "carried_units" for verdict in turn.verdicts) > 1
    return Note(f"The units do not fit: {fault.reason}.") if isinstance(fault, GoOn) and is_tired else fault
