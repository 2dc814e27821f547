"""The lines of a text that begin with a date, and what the lines between them say: their year and their section."""

import datetime
import re
from collections.abc import Collection
from itertools import accumulate, pairwise
from typing import NamedTuple

from graph_agent.data.tables.columns import CURRENCY, DAY, is_value
from graph_agent.data.tables.sheets import Row
from graph_agent.data.tables.table import speaks_of_a_total
from graph_agent.parsing.times import MONTH_LABEL, MONTH_NUMBERS

MOST = 0.8
NUMBER = r"\d+(?:[.,]\d+)*"
MONEY = re.compile(rf"(?<![\w.,])-?(?:{CURRENCY} ?{NUMBER}|{NUMBER} ?{CURRENCY}|{NUMBER}[.,]\d\d)(?![.,]?\w)(?: CR\b)?")
A_TITLE = re.compile(r"[\s#*]*([^\W\d](?:[^\W\d]|[ &/',-]){1,40}?)(?: \(?(?i:continued)\)?)?[\s:*]*")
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
    if len(full) >= MOST * len(short):  # "3 Mar 12 bales" has no year either
        return full, []
    titles = "\n".join([name, *lines[: min(short)], *(line for line in lines if line.startswith("#"))])
    named = [(int(year), MONTH_NUMBERS.get(month.lower(), 12)) for month, year in A_YEAR.findall(titles)]
    near = [each for each in named if each[0] <= saved.year + 1]  # and not when a card expires
    days = _with_years([each.day for each in short.values()], *max(near, default=(saved.year, saved.month)))
    doubts = [] if near else [f"its dates have no year, so the last was taken as {days[-1]}. Put the year in its title"]
    return {at: Dated(day, each.end) for (at, each), day in zip(short.items(), days, strict=True)}, doubts


def left_out(lines: list[str], taken: Collection[int], figure: re.Pattern[str]) -> list[str]:
    """The doubt, if a line among those has a figure too."""
    among = (lines[at] for at in range(min(taken), max(taken)) if at not in taken)
    lost = [" ".join(line.split()) for line in among if figure.search(line) and not speaks_of_a_total(line)]
    return [f"{len(lost)} line(s) with a figure and no date are left out, such as {lost[0][:60]!r}"] if lost else []


def title_in(line: str) -> str:
    """A month's name is none, since the dates say that."""
    title = A_TITLE.fullmatch(line)
    return title[1] if title and title[1].lower() not in MONTH_NUMBERS else ""


def with_sections(table: list[Row], sections: list[str], name: str = "section") -> list[Row]:
    """Deposits and withdrawals may differ in nothing else."""
    if len(set(sections) - {""}) < 2:
        return table
    return [[*row, section] for row, section in zip(table, [name, *sections], strict=True)]
