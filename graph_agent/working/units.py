"""The amounts and rates that a question gives, so that working can be held to their units."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from graph_agent.tools.builtin.unit_names import Unit, find_unit

NUMBER = r"\d[\d,]*(?:\.\d+)?"
NAME = r"(?:(?:square|sq|cubic|US|UK|imperial) )?[A-Za-z]+[²³23]?"
GIVEN = re.compile(
    rf"(?<![\w.,:])(?P<number>{NUMBER})(?:[ -]?(?P<unit>{NAME}))??"
    rf"(?:(?: per | an? |/)(?:(?P<count>\d+) ?)?(?P<per>{NAME})|(?<=[A-Za-z²³])|(?<=m[23]))(?!\w)"
)


class Given(NamedTuple):
    number: str
    name: str  # of its unit, or empty for money and things
    unit: Unit | None
    per_name: str = ""
    per: Unit | None = None
    per_count: str = ""  # the 100 of 7.2 litres per 100 km


class Pairing(NamedTuple):
    """An amount, and a rate for each unit of that kind."""

    amount: Given
    rate: Given

    @property
    def conversion(self) -> str:
        if self.amount.unit == self.rate.per or not self.amount.unit or not self.rate.per:
            return ""
        is_the_same = self.amount.unit.definition == self.rate.per.definition
        return "" if is_the_same else f"convert({self.amount.number}, '{self.amount.name}', '{self.rate.per_name}')"


def unit_named(name: str | None) -> Unit | None:
    with suppress(ValueError):
        return find_unit(name) if name and name not in ("in", "a") else None
    return None


def given_in(question: str) -> Iterator[Given]:
    for found in GIVEN.finditer(" ".join(question[-1000:].split())):
        name, per = found["unit"] or "", found["per"] or ""
        yield Given(
            found["number"].replace(",", ""), name, unit_named(name), per, unit_named(per), found["count"] or ""
        )


def pairings(question: str) -> list[Pairing]:
    """Only where one amount, and no other, is of a rate's kind. Time is left out: a month or a day has many lengths."""
    given, found = list(given_in(question)), []
    for rate in (each for each in given if each.per and each.per.kind != "time"):
        amounts = [
            each for each in given if each.unit and rate.per and each.unit.kind == rate.per.kind and not each.per
        ]
        if len(amounts) == 1:
            found.append(Pairing(amounts[0], rate))
    return found
