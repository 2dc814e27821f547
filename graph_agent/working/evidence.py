"""What could have produced a figure, and whether it did."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple

from graph_agent.state import Origin
from graph_agent.turn import Turn, decisions_in
from graph_agent.working.numbers import Figure, Reading, find_figures, is_copy
from graph_agent.working.questions import spelled_numbers

# What a method needs and a question never states: counts, calendars, the metric system, bytes, degrees, pi.
CONVENTIONS = (
    "0 1 2 3 4 5 6 7 8 9 10 12 14 16 24 28 30 31 32 52 60 100 180 360 365 365.25 1000 1024 1440 3600 86400 1000000 "
    "1000000000 0.5 0.25 0.75 1.5 0.1 0.01 0.001 1.8 273.15 3.14 3.1416 3.14159"
)
CROWD = 5  # with this many values within ten steps of it, any guess would be found


class Evidence(NamedTuple):
    origin: Origin
    text: str
    call_id: str | None = None
    arguments: str = ""  # a result does not vouch for what was put into it
    computed: bool = False


class Held(NamedTuple):
    values: list[Decimal]  # sorted
    names: frozenset[str]


@lru_cache(maxsize=512)
def held_in(text: str) -> Held:
    """Every value that `text` could be read to hold."""
    values = {*map(Decimal, [*spelled_numbers(text), *re.findall(r"(?<=[A-Za-z])\d{1,30}", text)])}
    names: set[str] = set()
    for figure in find_figures(text):
        values |= {reading.value for reading in figure.readings}
        values |= {reading.value / 100 for reading in figure.readings if figure.percent}
        names |= figure.names | {name[5:] for name in figure.names if re.fullmatch(r"\d{4}-\d\d-\d\d", name)}
        names |= {f"any year-{name}" for name in figure.names if re.fullmatch(r"\d\d-\d\d", name)}
        if figure.names or re.search(r"\d[, ]", figure.text):  # a date has parts, and 100,200 may be two cells
            values |= set(map(Decimal, re.findall(r"(?:^-)?\d+(?:\.\d+(?![.\d]))?", figure.text)))
    return Held(sorted(values), frozenset(names))


def as_text(args: dict[str, Any]) -> str:
    return json.dumps([*args.values()], ensure_ascii=False).replace("\\n", " ")


def _copied(reading: Reading, evidence: Evidence) -> Decimal | None:
    values = held_in(evidence.text).values
    at = bisect_left(values, reading.value)
    for value in sorted(values[max(0, at - 1) : at + 2], key=lambda value: abs(value - reading.value)):
        rounded = evidence.origin not in ("question", "arguments") and is_copy(reading, value)
        whole_packs = evidence.computed and "/" in evidence.arguments and reading.step == 1 > abs(value - reading.value)
        if value == reading.value or rounded or whole_packs:
            return value
    return None


def _is_coincidence(reading: Reading, figure: Figure, evidence: Evidence, said: str) -> bool:
    """In a column of row numbers every count is found. It is meant only if something else of its line is said too."""
    values, lines = held_in(evidence.text).values, re.split(r"\n|(?<=\}),", evidence.text)
    near = values[
        bisect_left(values, reading.value - 10 * reading.step) : bisect_left(values, reading.value + 10 * reading.step)
    ]
    if len(near) < CROWD or len(lines) < CROWD or len(set(near) & set(held_in(said).values)) > 2:
        return False
    for line in (line for line in lines if re.search(rf"(?<![\d.]){re.escape(figure.text)}(?!\d)", line)):
        for word in set(re.findall(r"[\w.]*\w", line.lower())) & set(re.findall(r"[\w.]*\w", said.lower())):
            is_rare = len(re.findall(rf"(?<![\w.]){re.escape(word)}(?!\w)", evidence.text.lower())) <= 3
            if word != figure.text and len(word) > 2 and is_rare:
                return False
    return True


def _readings(figure: Figure, evidence: Evidence, *, either_sign: bool) -> Iterator[Reading]:
    is_a_share = evidence.computed and "/" in evidence.arguments and not re.search("100|%", evidence.arguments)
    for value, step in figure.readings:
        if not (figure.percent and is_a_share and abs(value) < 2):  # 30/120 is not 0.25%
            yield Reading(value, step)
        if figure.percent:
            yield Reading(value.scaleb(-2), step.scaleb(-2))
        if either_sign:
            yield from (Reading(-value, step), Reading(-value.scaleb(-2), step.scaleb(-2)))[: 1 + figure.percent]


def states(claim: Figure, output: str, expression: str) -> bool:
    """Whether `claim` is the value that `expression` gave, in any notation, rounded or not."""
    values = [reading.value for figure in find_figures(output) for reading in figure.readings]
    readings = _readings(claim, Evidence("tool", output, arguments=expression, computed=True), either_sign=False)
    return bool(claim.names & held_in(output).names) or any(is_copy(r, value) for r in readings for value in values)


def vouches(evidence: Evidence, figure: Figure, said: str = "", *, either_sign: bool = False) -> bool:
    """`said` is the question and the answer together."""
    if {*figure.names, *(f"any year{name[4:]}" for name in figure.names)} & held_in(evidence.text).names:
        return True
    for reading in _readings(figure, evidence, either_sign=either_sign):
        if (value := _copied(reading, evidence)) is not None:
            is_echo = value in held_in(evidence.arguments).values and abs(value) > 12
            if not is_echo and not _is_coincidence(reading, figure, evidence, said):
                return True
    return False


def _edits(turn: Turn) -> Iterator[Evidence]:
    """The values that a person typed in a decision, without those that they left as the model wrote them."""
    written = {call["id"]: call["args"] for verdict in reversed(turn.verdicts) for call in verdict.get("calls", [])}
    for decision in decisions_in(turn.steps):
        kept = {figure.text for figure in find_figures(as_text(written[decision["call_id"]]))}
        changed = [figure.text for figure in find_figures(as_text(decision.get("args", {}))) if figure.text not in kept]
        yield Evidence("question", "; ".join([*changed, decision.get("reason", "")]), decision["call_id"])


def evidence_in(turn: Turn) -> list[Evidence]:
    """What this turn was told and found, in falling order of credit."""
    results = [
        Evidence(
            "replaced" if result.get("replaced") else "tool",
            result["output"],
            result["id"],
            as_text(result["args"]),
            bool(turn.traits(result).get("computes")),
        )
        for result in reversed(turn.results)
        if result["status"] == "ok" or (result["status"] == "failed" and not turn.traits(result).get("computes"))
    ]
    passages = [Evidence("file", passage["text"], ", ".join(passage["sources"])) for passage in turn.passages]
    return [*results, Evidence("question", f"{turn.question}\n{turn.setup.system}"), *_edits(turn), *passages]


def is_conventional(figure: Figure, question: str) -> bool:
    """Whether a method may bring this number in: 60 minutes, 0.65 for 35% off, or the 7 hours from 40 to 47."""
    given = held_in(question).values
    shares = [number.readings[0].value for number in find_figures(question) if number.percent and number.readings]
    forms = {form for p in shares for form in (1 + p / 100, 1 - p / 100, 100 + p, 100 - p)}
    forms |= {value / 100 for value in given} | set(held_in(CONVENTIONS.replace(" ", "; ")).values)
    terms = given + [value / 100 for value in given] if len(given) <= 12 else []
    forms |= {abs(one + sign * other) for one, other in combinations(terms, 2) for sign in (1, -1)}
    parts = re.findall(r"(\d+) [a-z]", figure.text)  # of 3 hours 20 minutes
    is_put_together = len(parts) > 1 and set(map(Decimal, parts)) <= set(given)
    return is_put_together or any(abs(reading.value) in forms for reading in figure.readings)


def unexplained(expression: str, known: Iterable[Evidence], question: str) -> list[Figure]:
    """The numbers that the model brought into `expression` from its own head."""
    figures = (f for f in find_figures(expression) if not any(vouches(item, f, either_sign=True) for item in known))
    return [figure for figure in figures if not is_conventional(figure, question)]
