"""The figures in a text: numbers, dates, clock times and lengths of time, each with every way to read it."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from graph_agent.parsing import times

SCALES = {"k": 3, "thousand": 3, "万": 4, "M": 6, "million": 6, "mio": 6, "亿": 8, "B": 9, "bn": 9, "billion": 9}
SCALED = re.compile(rf"\d ?({'|'.join(SCALES)})\b")
FIGURE = re.compile(
    rf"(?i:(?P<date>{times.DATE})|(?P<clock>{times.CLOCK})|(?P<length>{times.COMPOUND_LENGTH})"
    rf"|(?P<weekday>{times.WEEKDAY}))"
    r"|(?P<minus>(?<![A-Za-z\d)%.,-])[-−])?[$€£]?(?<![A-Za-z_\d])"
    r"(?P<digits>(?:\d{1,3}(?:[ \u00a0\u202f]\d{3}(?!\d)){1,9}|\d{1,120})(?:(?:[.,]|\{,\})\d{1,120}){0,40}"
    r"|(?<![\w.])\.\d{1,120})"
    r"(?:(?:[eE]| ?(?:[x×*]|\\times) ?10\^\{?)(?P<exponent>[-+]?\d{1,3})(?!\d)\}?)?"
    r"(?:(?P<percent> ?\\?%| percent\b)|(?P<scale>(?:k|M|B|bn)\b|[万亿]| (?i:thousand|million|Mio|billion)\b))?"
)
# Each way to write a number: its shape, its thousands separator and its decimal mark. 1,234 fits two.
NOTATIONS = [
    (r"\d*\.?\d+|[1-9]\d{0,2}(,\d{3})+(\.\d+)?|[1-9]\d?(,\d\d)+,\d{3}(\.\d+)?", ",", "."),
    (r"\d+,(?!\d\d0$)\d+|[1-9]\d{0,2}(\.\d{3})+(,\d+)?", ".", ","),
]
ENGLISH_WORDS = frozenset({"the", "you", "your", "it", "and", "what", "that", "with", "answer", "spent"})
COMMA_WORDS = frozenset(
    "eur euro euros kr zł das der sind ist und für bei sie le les est et sont vous el los es son por het een zijn "  # noqa: SIM905
    "il è sono são är er".split()
)


class Reading(NamedTuple):
    value: Decimal
    step: Decimal  # one unit of the last digit written


class Figure(NamedTuple):
    text: str
    start: int
    end: int
    readings: tuple[Reading, ...] = ()
    names: frozenset[str] = frozenset()  # of a date, a weekday or a time of day, which must match exactly
    percent: bool = False


def _length(minutes: Fraction, step: Fraction, *minutes_in_a_unit: Fraction | int) -> tuple[Reading, ...]:
    sizes = ((minutes / unit, step / unit) for unit in minutes_in_a_unit)
    return tuple(Reading(*(Decimal(part.numerator) / part.denominator for part in size)) for size in sizes)


def _time(match: re.Match[str]) -> Figure:
    text, second = match[0], Fraction(1, 60)
    figure = Figure(text, match.start(), match.end())
    if match["date"]:
        form = "%Y-%m-%d" if re.search(r"\d{4}", text) else "%m-%d"
        return figure._replace(names=frozenset(day.strftime(form) for day in times.date_readings(text)))
    if match["weekday"]:
        return figure._replace(names=frozenset([text.lower()]))
    if match["length"]:
        minutes, months, step = times.read_length(text)
        units = (1440, 10080) if step >= 1440 else (1, 60, second)
        return figure._replace(readings=() if months else _length(minutes, step, *units))
    minutes = times.read_clock(text)
    figure = figure._replace(names=frozenset([f"minute {minutes}"]))
    if "m" in text.lower():
        return figure
    # 5:34 is also a length of time: hours and minutes, or minutes and seconds.
    return figure._replace(readings=_length(minutes, second if text.count(":") > 1 else Fraction(1), 1, 60, second))


def _numbers(match: re.Match[str], marks: str) -> Iterator[Figure]:
    digits = re.sub(r"[\s{}]", "", match["digits"])
    scale = (match["scale"] or "").strip()
    exponent = int(match["exponent"] or 0) + SCALES.get(scale, SCALES.get(scale.lower(), 0))
    by_mark = {
        mark: Decimal(f"{'-' if match['minus'] else ''}{digits.replace(separator, '').replace(mark, '.')}e{exponent}")
        for shape, separator, mark in NOTATIONS
        if re.fullmatch(shape, digits)
    }
    values = [value for mark, value in by_mark.items() if mark in marks or len(by_mark) == 1]
    if not values and "," in digits and not re.match(r"\d{1,3},\d{3},\d{3},", digits):  # a list, not a garbled number
        for part in re.finditer(r"\d+(\.\d+)?", match["digits"]):
            at = match.start("digits")
            yield Figure(part[0], at + part.start(), at + part.end(), (reading(Decimal(part[0])),))
        return
    start = match.start() if match["minus"] else match.start("digits")
    end = match.start("percent") if match["percent"] else match.end()
    readings = tuple(map(reading, values))
    names = frozenset(() if values else [digits])  # a version or an address
    yield Figure(match.string[start:end], start, end, readings, names, percent=bool(match["percent"]))


def reading(value: Decimal) -> Reading:
    return Reading(value, Decimal(1).scaleb(int(value.as_tuple().exponent)))


@lru_cache(maxsize=256)
def decimal_marks(text: str) -> str:
    """How to read 1,234 in this text: by its other numbers, or else its language. Both ways, if nothing tells."""
    numbers = [match["digits"] for match in FIGURE.finditer(text) if match["digits"]]
    fits = [[mark for shape, _, mark in NOTATIONS if re.fullmatch(shape, n)] for n in numbers if not n.isdigit()]
    if sure := {marks[0] for marks in fits if len(marks) == 1}:
        return "".join(sorted(sure))
    words = set(re.findall(r"[^\W\d]+", text.lower()))
    if words & ENGLISH_WORDS:
        return "."
    return ".," if "€" in text or words & COMMA_WORDS else "."


def find_figures(text: str, marks: str | None = None) -> Iterator[Figure]:
    """`marks` are those of the whole, where `text` is a part."""
    for match in FIGURE.finditer(text):
        yield from _numbers(match, marks or decimal_marks(text)) if match["digits"] else [_time(match)]


def is_copy(written: Reading, value: Decimal) -> bool:
    """Whether `written` is `value` rounded, or cut off after three digits or more."""
    number, step = written
    if number == value or not number or (number < 0) != (value < 0):
        return number == value
    if step == 1 and value != value.to_integral_value():  # 15,780 for 15780.84, but not for 15,784
        step = max(step, Decimal(1).scaleb(min(int(number.normalize().as_tuple().exponent), number.adjusted() - 2)))
    gap = abs(value) - abs(number)
    return abs(gap) <= step / 2 or (0 < gap < step and abs(number) >= 100 * step)


def fraction_at(text: str, at: int) -> Figure | None:
    """5/6 or 2 1/2 as one figure, placed from 0, where no other operator follows."""
    found = re.compile(r"(?:(\d{1,9}) )?(\d{1,9})/([1-9]\d{0,8})(?![\d/]|\.\d| ?[-+*×x] ?[\d$(])").match(text, at)
    if not found:
        return None
    value = int(found[1] or 0) + Decimal(found[2]) / Decimal(found[3])
    return Figure(found[0], 0, len(found[0]), (Reading(value, Decimal("1e-9")),))
