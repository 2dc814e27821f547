"""The question's units, carried through the working, to see whether a factor is left over at its end.

A number that the question does not give may be that very factor, so nothing is known of a value that has one in it.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import permutations
from typing import NamedTuple

from graph_agent.parsing.literals import parse_python
from graph_agent.tools.builtin.notation import PERCENT, Source, to_python
from graph_agent.tools.builtin.unit_names import TABLE, Unit
from graph_agent.working.numbers import Figure, find_figures
from graph_agent.working.units import NAME, given_in, unit_named

KINDS = {name: kind for kind in ("length", "mass", "volume", "time", "data") for name in TABLE[kind]}
# Carried as plain numbers. 12 minutes a day is no ratio of two times.
COUNTS = {"day", "week", "month", "year", "kilocalorie", "kilojoule"}
SPOKEN_RATIO = re.compile(rf"(?=\b({NAME})(?: per | an? | ?/ ?| (?:to|for|in) (?:the|each|every|an?|one|1) )({NAME}))")

HUNDRED = "hundred"  # of a rate per 100 g or per 100 km, which is left over if nothing divides by 100

Powers = dict[str, int]


class Clash(NamedTuple):
    """Two units of one kind. The first is to be converted."""

    unit: str
    other: str


class Carried(NamedTuple):
    powers: Powers
    clash: Clash | None = None  # one that no later step can cancel, as in a sum of hours and minutes


def _product(left: Powers, right: Powers, sign: int) -> Powers:
    powers = Counter(left)
    powers.update({unit: sign * power for unit, power in right.items()})
    return {unit: power for unit, power in powers.items() if power}


def _powers(unit: Unit | None, question: str) -> Powers | None:
    powers: Powers = {}
    for at, part in enumerate(unit.definition.split(" / ") if unit else ()):
        name, _, power = part.partition(" ** ")
        if name == "gallon" and re.search(r"(?i)\b(uk|imperial)\b|£", question) and "US" not in question:
            name = "imperial_gallon"
        if "*" in name or (name not in KINDS and name not in COUNTS):
            return None
        if name not in COUNTS:
            powers[name] = int(power or 1) * (-1 if at else 1)
    return powers


def _of_the_question(question: str) -> Iterator[tuple[Decimal, Powers | None]]:
    given = list(given_in(question))
    for each in given:
        may_be_money = each.name.lower().startswith("pound")
        own, per = None if may_be_money else _powers(each.unit, question), _powers(each.per, question)
        if own is None or per is None or each.per_count not in ("", "100"):
            yield Decimal(each.number), None
        else:
            yield Decimal(each.number), _product(own, per, -1) | ({HUNDRED: 1} if each.per_count else {})
        if each.per_count:
            yield Decimal(each.per_count), {HUNDRED: 1} if each.per_count == "100" else None
    with_units = {Decimal(number) for each in given for number in (each.number, each.per_count) if number}
    bare = {reading.value for figure in find_figures(question) if not figure.names for reading in figure.readings[:1]}
    yield from ((value, {}) for value in bare - with_units)


class Carrier:
    def __init__(self, question: str, said: str, factors: Sequence[Decimal]) -> None:
        """`said` may name a ratio as the answer's unit, and `factors` are those between the question's units."""
        self.question, self.known = question, dict[Decimal, Carried | None]()
        for value, powers in _of_the_question(question):
            self._learn(value, None if powers is None or value in (60, *factors) else Carried(powers))
        self.known.setdefault(Decimal(1), Carried({}))
        self.known.setdefault(Decimal(2), Carried({}))
        pairs = (map(unit_named, pair) for pair in SPOKEN_RATIO.findall(f"{question}\n{said}"))
        self.ratios = [{*(_powers(one, question) or ()), *(_powers(other, question) or ())} for one, other in pairs]

    def _learn(self, value: Decimal, carried: Carried | None) -> None:
        """A number that stands for two things decides nothing."""
        self.known[value] = carried if self.known.get(value, carried) == carried else None

    def powers_of(self, figure: Figure) -> Powers:
        known = self.known.get(figure.readings[0].value) if figure.readings else None
        return known.powers if known else {}

    def clash_in(self, carried: Carried) -> Clash | None:
        powers = {unit: power for unit, power in carried.powers.items() if unit != HUNDRED}
        for unit, other in permutations(sorted(powers, key=lambda unit: (abs(powers[unit]), -powers[unit])), 2):
            is_a_ratio = powers[unit] * powers[other] < 0 and {unit, other} not in self.ratios
            is_an_area = KINDS[unit] == "length" and powers[unit] * powers[other] > 0
            if KINDS[unit] == KINDS[other] and (is_a_ratio or is_an_area):
                return carried.clash or Clash(unit, other)
        has_met_an_amount = carried.powers.get(HUNDRED, 0) > 0 and min(powers.values(), default=0) >= 0
        return carried.clash or (Clash(HUNDRED, "") if has_met_an_amount else None)

    def _sum(self, left: Carried, right: Carried) -> Carried | None:
        if left.powers == right.powers:
            return Carried(left.powers, left.clash or right.clash)
        are_amounts = [*left.powers.values()] == [1] == [*right.powers.values()]
        between = self.clash_in(Carried(_product(right.powers, left.powers, -1))) if are_amounts else None
        clash = self.clash_in(left) or self.clash_in(right) or between
        return Carried(left.powers, clash) if clash else None

    def _of(self, node: ast.expr, source: Source) -> Carried | None:
        match node:
            case ast.Constant(value=int() | float() as value):
                return self.known.get(Decimal(str(value)))
            case ast.Call(func=ast.Name(id=name)) if name == PERCENT:
                return Carried({})
            case ast.Call(func=ast.Name(id="ceil" | "floor" | "round"), args=[first, *_]):
                return self._of(first, source)
            case ast.Call(func=ast.Name(id="convert"), args=[first, ast.Constant(value=int(nth))]):
                before = self._of(first, source)
                if before and (clash := self.clash_in(before)):
                    return Carried(before.powers, clash)
                powers = _powers(unit_named(source.units[nth][1]), self.question)
                is_a_factor = isinstance(first, ast.Constant) and first.value == 1
                return None if powers is None or is_a_factor else Carried(powers)
            case ast.BinOp(op=op) if (left := self._of(node.left, source)) and (right := self._of(node.right, source)):
                if isinstance(op, ast.Add | ast.Sub):
                    return self._sum(left, right)
                if isinstance(op, ast.Mult | ast.Div):
                    sign = 1 if isinstance(op, ast.Mult) else -1
                    return Carried(_product(left.powers, right.powers, sign), left.clash or right.clash)
        return None

    def of(self, expression: str) -> Carried | None:
        with suppress(ValueError, SyntaxError):  # such as 0,21, which only the calculator's own reader takes
            source = to_python(expression)
            return self._of(parse_python(source.text), source)
        return None

    def take(self, expression: str, values: Sequence[Decimal], *, gives_minutes: bool = False) -> Carried | None:
        """One more line, with its value as it came out and as it was written."""
        carried = Carried({"minute": 1}) if gives_minutes else self.of(expression)
        for value in {*values}:
            self._learn(value, carried)
        return carried


def unit_in_words(powers: Powers) -> str:
    """Only a plain one."""
    names = {1: "", 2: "square ", 3: "cubic "}
    if len(powers) != 1 or HUNDRED in powers or (power := next(iter(powers.values()))) not in names:
        return ""
    unit = next(iter(powers)).replace("_", " ")
    return names[power] + {"foot": "feet", "inch": "inches"}.get(unit, f"{unit}s")
