"""A question's dates, times and measures in a form that can be worked with, as far as its own words settle them."""

import datetime
import re
from collections.abc import Iterator

from graph_agent.parsing import times

DIAL = re.compile(rf"(?i)(?<![\d:.])(\d{{1,3}}):([0-5]\d)(?![\d:]|{times.HALF_DAY})")
COUNTS_SECONDS = re.compile(
    r"(?i)\b(secs?|seconds|m(m|ins?)?:s(s|ecs?)|mm:ss|pace|laps?|splits|tracks|songs?)\b"
    r"|:\d\d ?(min)?(/| per | an? )(km|mi)"
)
TIME_OF_DAY = re.compile(
    r"(?i)\b(at|by|from|to|until|left|leaves?|start\w*) (\d\d?:\d\d)(?! ?(min)?(/| per | an? |pace))"
)
UNTIL = re.compile(r"(?i)\b(to|until|till|through|thru|out|bis|au|et|hasta)\b|^ ?[-–] ?$")
DOTTED_CLOCK = re.compile(rf"(?i)\b(1?\d)\.([0-5]\d)({times.HALF_DAY})")
# A measure in two parts: its shape, how many of the second make the first, and the second's name.
IN_PARTS = [
    (r"""\b(\d) ?(?:['’] ?|(?:ft|foot|feet) )(1[01]|\d)(?: ?(?:"|”|in(?:ch|ches)?\b))?""", 12, "inches"),
    (r"\b(\d\d?) ?(?:st|stone) (1[0-3]|\d)(?: ?(?:lb|pound)s?\b)?", 14, "lb"),
    (r"\b(\d\d?) ?(?:lb|pound)s? (1[0-5]|\d) ?(?:oz|ounces?)\b", 16, "oz"),
]
LONG_BEFORE = datetime.timedelta(270)


def with_seconds(expression: str, question: str) -> str:
    """5:23 is hours and minutes, unless the question is about seconds and does not give it as a time of day."""
    if not COUNTS_SECONDS.search(question) or not DIAL.search(question):
        return expression
    clocks = {found[2] for found in TIME_OF_DAY.finditer(question)}
    return DIAL.sub(lambda dial: dial[0] if dial[0] in clocks else f"{int(dial[1])} min {int(dial[2])} s", expression)


def _day_first(dates: list[str]) -> bool | None:
    """The order of day and month, where one of the dates in figures has only one."""
    parts = (re.match(r"(\d\d?)([./])(\d\d?)", date) for date in dates)
    orders = {p[2] == "." or int(p[1]) > 12 for p in parts if p and (p[2] == "." or max(int(p[1]), int(p[3])) > 12)}
    return orders.pop() if len(orders) == 1 else None


def _one_reading(written: str, day_first: bool | None) -> datetime.date | None:
    days = times.date_readings(written)
    if len(days) > 1 and day_first is not None and (first := re.match(r"\d\d?(?=[./])", written)):
        days = {day for day in days if (day.day if day_first else day.month) == int(first[0])}
    return days.pop() if len(days) == 1 else None


def _dates(question: str) -> Iterator[tuple[str, str]]:
    """Each as written, and in full. One with no year takes that of the date beside it, or else this year."""
    found = list(re.finditer(times.DATE, question, re.IGNORECASE))
    day_first = _day_first([date[0] for date in found])
    read = [(date, day) for date in found if (day := _one_reading(date[0], day_first))]
    years = [day.year for date, day in read if re.search(r"\d{4}", date[0])]
    year, before, end = years[0] if years else datetime.date.today().year, None, 0
    for date, day in read:
        if not re.search(r"\d{4}", date[0]):
            if (day.month, day.day) == (2, 29):
                return
            day = day.replace(year=year)
            comes_after = UNTIL.search(question[end : date.start()]) or (before and before - day > LONG_BEFORE)
            if before and day < before and comes_after and year < datetime.MAXYEAR:
                day = day.replace(year=year + 1)
        yield date[0], str(day)
        year, before, end = day.year, day, date.end()


def _measures(question: str) -> Iterator[tuple[str, str]]:
    for shape, size, unit in IN_PARTS:
        for found in re.finditer(rf"{shape}(?![\d/]|\.\d| ?(ft|f[eo]+t|['’]))", question):
            yield found[0], f"({found[1]} * {size} + {found[2]}) {unit}"


def respellings(question: str) -> dict[str, str]:
    """Left to itself, a small model subtracts the days of two months, or takes 8:47 for 8.47."""
    clocks = [(found[0], f"{found[1]}:{found[2]} {found[3].strip()}") for found in DOTTED_CLOCK.finditer(question)]
    lengths = [(dial[0], with_seconds(dial[0], question)) for dial in DIAL.finditer(question)]
    pairs = [*_dates(question), *clocks, *lengths, *_measures(question)]
    return {written: plain for written, plain in pairs if plain != written}
