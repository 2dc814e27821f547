"""People read the working, so its long fractions are shortened once it has been checked. The trace keeps them whole."""

import re
from decimal import ROUND_HALF_UP, Decimal

from graph_agent.state import Source
from graph_agent.turn import Turn

LONG_FRACTION = re.compile(r"-?[\d,]{1,20}\.\d{5,}")
ASKS_FOR_DIGITS = re.compile(r"decimal|digit|places|exact|precis|significant", re.IGNORECASE)
DIGITS = 4  # at least, and never fewer than two decimals


def _shortened(number: str) -> str:
    value = Decimal(number.replace(",", ""))
    places = max(2, DIGITS - 1 - value.adjusted())
    short = f"{value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP):{',' if ',' in number else ''}f}"
    return short if len(short) < len(number) else number


def rounded_for_reading(turn: Turn, answer: str, sources: list[Source]) -> tuple[str, list[Source]]:
    """Only what was worked out on the way to something. The digits of one plain sum are what was asked for."""
    totals = {r["id"] for r in turn.results if "reading" in r and re.search(r"(?i)(sum|avg)\(|/", r["args"]["sql"])}
    steps = {result["id"] for result in turn.results if "equation" in result}
    worked_out = totals | (steps if len(steps) > 1 else set())
    if ASKS_FOR_DIGITS.search(turn.question):
        return answer, sources
    moved, shift = list[Source](), 0
    for source in sources:
        if "start" in source:
            number, start = source["number"], source["start"] + shift
            is_long = source["origin"] == "tool" and source["call_id"] in worked_out and LONG_FRACTION.fullmatch(number)
            short = _shortened(number) if is_long and answer.startswith(number, start) else number
            answer = answer[:start] + answer[start:].replace(number, short, 1)
            shift += len(short) - len(number)
            source = source | {"number": short, "start": start}
        moved.append(source)
    return answer, moved
