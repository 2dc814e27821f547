"""What could have produced a figure, and whether it did."""

import datetime
import json
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Any, NamedTuple

from graph_agent.parsing.times import DATE
from graph_agent.state import SHOWN_ROWS, Facts, Origin
from graph_agent.working.numbers import SCALED, Figure, Reading, find_figures, is_copy
from graph_agent.working.questions import spelled_numbers

# What a method needs and a question never states: counts, calendars, the metric system, bytes, degrees, pi.
CONVENTIONS = (
    "0 1 2 3 4 5 6 7 8 9 10 12 14 16 24 28 30 31 32 52 60 100 180 360 365 365.25 1000 1024 1440 3600 86400 1000000 "
    "1000000000 0.5 0.25 0.75 1.5 0.1 0.01 0.001 1.8 273.15 3.14 3.1416 3.14159"
)
METRIC = r"[km]?[gmlLW]|k?Wh|[MGT]B|(kilo|milli)?(gram|met(re|er)|lit(re|er)|watt)s?"
MIXED_NUMBER = re.compile(r"\b(\d{1,9})(?: (\d)/([1-9]\d?)\b| and a half| ?½)")
IN_CENTS = re.compile(r"(?<![\w.,])(\d{1,3}(?:\.\d{1,4})?)(?:p|¢| ?(?:cents?|pence))(?![\w]|\.m)")
NAMED_DAYS = {
    "christmas eve": "12-24",
    "christmas(?! eve)": "12-25",
    "new year.?s eve": "12-31",
    "new year(?!.?s eve)": "01-01",
    "valentine": "02-14",
    "halloween": "10-31",
}
CROWD = 5  # with this many values within ten steps of it, any guess would be found


class Held(NamedTuple):
    values: list[Decimal]  # sorted
    names: frozenset[str] = frozenset()


@lru_cache(maxsize=4096)
def held_in(text: str) -> Held:
    """Every value that a person's text could be read to hold."""
    values = {*map(Decimal, [*spelled_numbers(text), *re.findall(r"(?<=[A-Za-z])\d{1,30}", text)])}
    names: set[str] = set()
    for figure in find_figures(text):
        values |= {reading.value for reading in figure.readings}
        values |= {reading.value / 100 for reading in figure.readings if figure.percent}
        names |= figure.names | {name[5:] for name in figure.names if re.fullmatch(r"\d{4}-\d\d-\d\d", name)}
        names |= {f"any year-{name}" for name in figure.names if re.fullmatch(r"\d\d-\d\d", name)}
        if figure.names or re.search(r"[^\W\d] ?\d", figure.text):  # a date has parts, and so has 5 h 37 min
            values |= set(map(Decimal, re.findall(r"\d+", figure.text)))
    names |= {f"any year-{day}" for name, day in NAMED_DAYS.items() if re.search(name, text, re.IGNORECASE)}
    values |= {Decimal(cents) / 100 for cents in IN_CENTS.findall(text)}
    for whole, part, of in MIXED_NUMBER.findall(text):
        values.add(int(whole) + (Decimal(part) / int(of) if part else Decimal("0.5")))
    for line in re.findall(r"^.*\S,\S.*,.*$|^.*[^\d\s],\d.*$", text, re.MULTILINE):  # in a CSV, 100,200 is two cells
        values |= {Decimal(cell) for cell in line.split(",") if re.fullmatch(r"-?\d+(\.\d+)?", cell)}
    return Held(sorted(values), frozenset(names))


def _held_exactly(value: str, unit: str = "") -> Held:
    if re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        return held_in(f"{value} {datetime.date.fromisoformat(value):%A}")
    if ":" in value:
        return held_in(value)
    number = Decimal(value)
    return Held([number, number / 60, number * 60] if unit == "minutes" else [number])


def _held_by_cell(cell: object) -> Held:
    if isinstance(cell, str):
        return held_in(cell)
    return Held([] if cell is None else [Decimal(str(cell))])


@dataclass(frozen=True)
class Evidence:
    origin: Origin
    text: str
    call_id: str | None = None
    arguments: str = ""  # a result does not vouch for what was put into it
    computed: bool = False
    facts: Facts | None = None  # of one of our own tools. Its text is then not read
    passage: int | None = None  # its place among those that were looked up

    @cached_property
    def rows(self) -> Sequence[Sequence[Any]]:
        return list(self.facts["data"].get("rows", [])[:SHOWN_ROWS]) if self.facts and "data" in self.facts else []

    @cached_property
    def lines(self) -> list[str]:
        return re.split(r"\n|(?<=\}),", "\n".join(" ".join(map(str, row)) for row in self.rows) or self.text)

    @cached_property
    def held(self) -> Held:
        if not self.facts or "data" not in self.facts:
            return held_in(self.text)
        parts = [_held_by_cell(cell) for row in self.rows for cell in row]
        parts += map(_held_exactly, self.facts.get("also", []))
        if "value" in self.facts["data"]:
            parts.append(_held_exactly(**self.facts["data"]))
        values = {value for part in parts for value in part.values if value.is_finite()}
        return Held(sorted(values), frozenset(name for part in parts for name in part.names))

    def line_of(self, figure: Figure) -> list[int] | None:
        lines = enumerate(self.text.split("\n")) if self.passage is not None else ()
        having = (at for at, line in lines if at and vouches(Evidence("file", line), figure, either_sign=True))
        return next(([self.passage or 0, at] for at in having), None)

    def cell_of(self, figure: Figure) -> list[int] | None:
        for row, cells in enumerate(self.rows):
            for column, cell in enumerate(cells):
                alone = Evidence("tool", "", facts={"data": {"rows": [[cell]]}})
                if vouches(alone, figure, either_sign=True):
                    return [row, column]
        return None


def as_text(args: dict[str, Any]) -> str:
    return json.dumps([*args.values()], ensure_ascii=False).replace("\\n", " ")


def _copied(reading: Reading, evidence: Evidence) -> Decimal | None:
    values = evidence.held.values
    at = bisect_left(values, reading.value)
    may_be_rounded = evidence.origin not in ("question", "reason", "arguments")
    for value in sorted(values[max(0, at - 1) : at + 2], key=lambda value: abs(value - reading.value)):
        if value == reading.value or (may_be_rounded and is_copy(reading, value)):
            return value
    return None


def _is_coincidence(reading: Reading, figure: Figure, evidence: Evidence, said: str) -> bool:
    """In a column of row numbers every count is found. It is meant only if something else of its line is said too."""
    values, (value, step) = evidence.held.values, reading
    near = values[bisect_left(values, value - 10 * step) : bisect_left(values, value + 10 * step)]
    if len(near) < CROWD or len(evidence.lines) < CROWD or len(set(near) & set(held_in(said).values)) > 2:
        return False
    if str(value) in (evidence.facts or {}).get("also", []):
        return False
    whole = "\n".join(evidence.lines).lower()
    for line in (line for line in evidence.lines if re.search(rf"(?<![\d.]){re.escape(figure.text)}(?!\d)", line)):
        for word in set(re.findall(r"[\w.]*\w", line.lower())) & set(re.findall(r"[\w.]*\w", said.lower())):
            is_rare = len(re.findall(rf"(?<![\w.]){re.escape(word)}(?!\w)", whole)) <= 3
            if word != figure.text and len(word) > 2 and is_rare:
                return False
    return True


def _readings(figure: Figure, evidence: Evidence, *, either_sign: bool) -> Iterator[Reading]:
    divides = "/" in evidence.arguments or bool(re.search(r"- ?1\b(?!\.)", evidence.arguments))
    is_a_share = evidence.computed and "/" in evidence.arguments and not re.search("100|%", evidence.arguments)
    for value, step in figure.readings:
        for signed in (value, -value) if either_sign else (value,):
            if not (figure.percent and is_a_share and abs(value) < 2):  # 30/120 is not 0.25%
                yield Reading(signed, step)
            if figure.percent and (abs(value) <= 100 or divides or not evidence.computed):  # nor is 55 * 0.1 550%
                yield Reading(signed.scaleb(-2), step.scaleb(-2))


def states(claim: Figure, result: Evidence) -> bool:
    """Whether `claim` is the value of a calculation, rounded or not."""
    readings = _readings(claim, result, either_sign=False)
    is_copied = any(is_copy(reading, value) for reading in readings for value in result.held.values)
    is_a_moment = bool(result.held.names) and not claim.names and not re.search("[a-z]", claim.text)
    return bool(claim.names & result.held.names) or (is_copied and not is_a_moment)


def vouches(evidence: Evidence, figure: Figure, said: str = "", *, either_sign: bool = False) -> bool:
    """`said` is the question and the answer together."""
    if {*figure.names, *(f"any year{name[4:]}" for name in figure.names)} & evidence.held.names:
        return True
    for reading in _readings(figure, evidence, either_sign=either_sign):
        if (value := _copied(reading, evidence)) is not None:
            is_echo = value in held_in(evidence.arguments).values and abs(value) > 12
            if not is_echo and not _is_coincidence(reading, figure, evidence, said):
                return True
    return False


def has_without_its_scale(evidence: Evidence, figure: Figure) -> bool:
    """In working, 100.1 may stand for 100.1 million."""
    scaled = (each for each in find_figures(evidence.text) if SCALED.search(each.text))
    return figure.text in evidence.text and any(
        re.match(rf"{re.escape(figure.text)} ?[^\W\d]", each.text) for each in scaled
    )


def _given_in(units: str, question: str) -> list[Decimal]:
    amounts = (f for f in find_figures(question) if re.match(rf"[ -]?({units})\b", question[f.end : f.end + 20]))
    return [reading.value for figure in amounts for reading in figure.readings[:1]]


def is_conventional(figure: Figure, question: str) -> bool:
    """Whether a method may bring this number in: 60 minutes, 0.65 for 35% off, 0.45 for 450 g, or 7 for 47 less 40."""
    if re.fullmatch(r"\d+\.\d\d", figure.text) and re.search(rf"\b{figure.text.replace('.', ':')}(?<!00)\b", question):
        return False  # 8:47 is not 8.47
    given = held_in(question).values
    shares = [number.readings[0].value for number in find_figures(question) if number.percent and number.readings]
    forms = {form for p in shares for form in (1 + p / 100, 1 - p / 100, 100 + p, 100 - p)}
    minutes = _given_in(r"min(ute)?s?|sec(ond)?s?", question)
    hundredths = [value / 100 for value in given if value not in minutes]  # 12 minutes are not 0.12 hours
    forms |= {*hundredths, *(value / 60 for value in minutes), *map(Decimal, CONVENTIONS.split())}
    forms |= {value.scaleb(places) for value in _given_in(METRIC, question) for places in (3, -3)}
    terms = given + hundredths if len(given) <= 12 else []
    forms |= {abs(one + sign * other) for one, other in combinations(terms, 2) for sign in (1, -1)}
    places = re.findall(r"\b(\d+)(?:st|nd|rd|th)\b(?! of)", re.sub(DATE, "", question, flags=re.IGNORECASE))
    forms |= {Decimal(place) - 1 for place in places}  # the gaps up to there
    parts = re.findall(r"(\d+) [a-z]", figure.text)  # of 3 hours 20 minutes
    is_put_together = len(parts) > 1 and set(map(Decimal, parts)) <= set(given)
    firsts = (datetime.date.fromisoformat(name) for name in figure.names if re.fullmatch(r"\d{4}-\d\d-01", name))
    stands_for_its_month = any(f"{day:%B}".lower() in question.lower() and day.year in given for day in firsts)
    return is_put_together or stands_for_its_month or any(abs(reading.value) in forms for reading in figure.readings)


def unexplained(expression: str, known: Iterable[Evidence], question: str) -> list[Figure]:
    """The numbers that the model brought into `expression` from its own head."""

    def is_known(figure: Figure) -> bool:
        return any(vouches(item, figure, either_sign=True) or has_without_its_scale(item, figure) for item in known)

    return [f for f in find_figures(expression) if not is_known(f) and not is_conventional(f, question)]
