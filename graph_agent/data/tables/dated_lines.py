"""The lines of a text that begin with a date, each with its year."""

import datetime
import re
from itertools import accumulate, pairwise
from typing import NamedTuple

from graph_agent.data.tables.columns import DAY, is_value
from graph_agent.parsing.times import MONTH_LABEL, MONTH_NUMBERS

OPENING = r"[\s*•_-]*(?i:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
NTH = r"\d\d?(?:st|nd|rd|th)?"
WITH_A_YEAR = re.compile(rf"{OPENING}(?P<day>{DAY.pattern})(?![.,:]?\w)")
WITHOUT_A_YEAR = re.compile(rf"(?i){OPENING}(?P<day>{NTH} {MONTH_LABEL}|{MONTH_LABEL} {NTH}|\d\d?/\d\d?)(?![./]?\w)")
A_YEAR = re.compile(rf"(?i)(?:\b({MONTH_LABEL})(?: \d\d?,)?[ _-])?(?<![\d.,£$€])(20\d\d)(?![.,]?\d)")


class Dated(NamedTuple):
    day: str
    end: int  # of the date, in its line


def _months(days: list[str]) -> list[int]:
    pairs = [re.findall(r"\d+|[^\W\d]{3,}", day.lower()) for day in days]
    is_month_first = any(first.isdigit() and second.isdigit() and int(second) > 12 for first, second in pairs)
    named = (next((MONTH_NUMBERS[part] for part in pair if part in MONTH_NUMBERS), 0) for pair in pairs)
    return [month or int(pair[not is_month_first]) for month, pair in zip(named, pairs, strict=True)]


def _with_years(days: list[str], year: int, month: int) -> list[str]:
    """None is after that month. A step from December to January, or back, is one into another year."""
    months = _months(days)
    turns = [*accumulate((round((before - after) / 13) for before, after in pairwise(months)), initial=0)]
    last_turn, last_month = max(zip(turns, months, strict=True))
    first_year = year - (last_month > month) - last_turn
    return [f"{day}{'/' if '/' in day else ' '}{first_year + turn}" for day, turn in zip(days, turns, strict=True)]


def dated_lines(lines: list[str], name: str, saved: datetime.date) -> tuple[dict[int, Dated], list[str]]:
    """By their place, and the doubts. A year that is left out is the latest in the file's name, top or headings."""
    full, short = (
        {at: Dated(found["day"], found.end()) for at, line in enumerate(lines) if (found := form.match(line))}
        for form in (WITH_A_YEAR, WITHOUT_A_YEAR)
    )
    full = {at: each for at, each in full.items() if is_value(each.day)}
    if len(full) >= 0.8 * len(short):  # "3 Mar 12 bales" has no year either
        return full, []
    titles = "\n".join([name, *lines[: min(short)], *(line for line in lines if line.startswith("#"))])
    named = [(int(year), MONTH_NUMBERS.get(month.lower(), 12)) for month, year in A_YEAR.findall(titles)]
    near = [each for each in named if each[0] <= saved.year + 1]  # and not when a card expires
    days = _with_years([each.day for each in short.values()], *max(near, default=(saved.year, saved.month)))
    doubts = [] if near else [f"its dates have no year, so the last was taken as {days[-1]}. Put the year in its title"]
    return {at: Dated(day, each.end) for (at, each), day in zip(short.items(), days, strict=True)}, doubts
