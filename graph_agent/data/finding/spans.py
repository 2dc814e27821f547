"""The stretches of the calendar that a question names, in English."""

import calendar
import datetime
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from graph_agent.data.finding.period_words import (
    BESIDE,
    COMPARING,
    COUNTS,
    INEXACT,
    NOT_THEN,
    NTH,
    OPEN,
    OPEN_AFTER_IT,
    PERIOD,
    TO,
    YEAR,
    reworded,
)
from graph_agent.data.finding.stance import stance_on
from graph_agent.parsing import times

DAY = datetime.timedelta(1)


class Span(NamedTuple):
    """Both ends count. None leaves one open."""

    first: datetime.date | None
    last: datetime.date | None


class Period(NamedTuple):
    spans: Sequence[Span] = ()  # any of them
    is_denied: bool = False


class _Closed(NamedTuple):
    first: datetime.date
    last: datetime.date


def _months(year: int, first: int, last: int) -> _Closed:
    return _Closed(datetime.date(year, first, 1), datetime.date(year, last, calendar.monthrange(year, last)[1]))


def _count(word: str) -> int:
    return COUNTS.get(word.lower()) or int(word)


def _month_numbers(found: re.Match[str]) -> tuple[int, int] | None:
    """None for "last quarter", which may be the year's or the one just gone."""
    if found["month"]:
        return (times.MONTH_NUMBERS[found["month"].lower()],) * 2
    if found["months"]:
        count = min(_count(found["months"]), 12)
        return (1, count) if found["end"].lower() == "first" else (13 - count, 12)
    size = 3 if found["quarter"] or found["nth_quarter"] else 6
    nth = int(found["quarter"] or found["half"] or NTH[(found["nth_quarter"] or found["nth_half"]).lower()])
    last = 12 if nth < 0 else size * nth
    return None if last > 12 or (nth < 0 and not found["of_year"]) else (last - size + 1, last)


def _part_of(month: _Closed, nth: int, part: str) -> _Closed:
    if part == "half":
        return (
            _Closed(month.first, month.first.replace(day=15))
            if nth == 1
            else month._replace(first=month.first.replace(day=16))
        )
    first = month.last - 6 * DAY if nth < 0 else month.first + 7 * (nth - 1) * DAY
    return _Closed(first, first + 6 * DAY)


def _week(day: datetime.date, wording: str) -> _Closed:
    """The week of a day runs from the Monday before it, unless that day is a Sunday."""
    if wording.endswith(("ending", "ended", "/e")):
        return _Closed(day - 6 * DAY, day)
    first = day - day.weekday() % 6 * DAY if wording.endswith("of") else day
    return _Closed(first, first + 6 * DAY)


class Calendar:
    """`months` are those that a table has, as 2026-03. A month with no year is the latest such month among them."""

    def __init__(self, months: Sequence[str], today: datetime.date) -> None:
        self.months, self.today = months, today

    def _year_for(self, month: int) -> int:
        having = [each for each in self.months if int(each[5:]) == month]
        return int(max(having or self.months, default=str(self.today))[:4])

    def _relative(self, found: re.Match[str]) -> _Closed | None:
        """None where the table has nothing then: an old export's owner means its year by "this year"."""
        if found["back"]:
            days = _count(found["back"]) * (7 if found["back_unit"].lower() == "week" else 1)
            return _Closed(self.today - (days - 1) * DAY, self.today)
        is_last = found["relative"].lower() == "last"
        if found["unit"].lower() == "month":
            day = self.today.replace(day=1) - DAY if is_last else self.today
            return _months(day.year, day.month, day.month)
        year = self.today.year - is_last
        return _months(year, 1, 12) if any(month.startswith(str(year)) for month in self.months) else None

    def _days(self, found: re.Match[str], year: int | None) -> _Closed | None:
        if len(days := times.date_readings(found["date"])) != 1:
            return None
        if not 1900 <= (day := days.pop()).year < 2100:
            return None
        if not re.search(r"\d{4}", found["date"]):
            year = year or self._year_for(day.month)
            if day.day == year % 100 and found["date"][0].isalpha():  # March 26 may be of 2026
                return None
            day = datetime.date(year, day.month, 1) + (day.day - 1) * DAY
        return _week(day, found["week"].lower()) if found["week"] else _Closed(day, day)

    def _closed(self, found: re.Match[str], year: int | None) -> _Closed | None:
        """`year` is for one that names none."""
        if found["year"]:
            is_near = any(abs(int(month[:4]) - int(found["year"])) < 10 for month in self.months)
            return _months(int(found["year"]), 1, 12) if is_near else None
        if found["yesterday"]:
            return _Closed(self.today - DAY, self.today - DAY)
        if found["relative"] or found["back"]:
            return self._relative(found)
        if found["date"]:
            return self._days(found, year)
        if not (numbers := _month_numbers(found)):
            return None
        if found["in_year"] or found["which_year"]:
            year = int(found["in_year"] or self.today.year - (found["which_year"].lower() == "last"))
        whole = _months(year or self._year_for(sum(numbers) // 2), *numbers)
        return _part_of(whole, NTH[found["which"].lower()], found["part"].lower()) if found["part"] else whole

    def _range(self, start: re.Match[str], end: re.Match[str], year: int | None) -> Period:
        """November to February 2026 begins in 2025."""
        last = self._closed(end, year)
        first = self._closed(start, last.last.year) if last else None
        if first and last and first.first > last.last:
            first = self._closed(start, last.last.year - 1)
            if first and first.first > last.last:  # the start has its own year
                last = self._closed(end, first.first.year + 1)
        return Period([Span(first.first, last.last)]) if first and last and first.first <= last.last else Period()

    def period_in(self, question: str) -> Period:
        """Empty unless all that it says of the calendar fits together."""
        question = reworded(question)
        found = list(PERIOD.finditer(question))
        years = set(re.findall(YEAR, " ".join(each[0] for each in found)))
        year = int(years.pop()) if len(years) == 1 else None
        if year:  # it belongs to the months that are named, and settles which year "last year" is
            found = [each for each in found if (each["unit"] or "").lower() != "year"]
            found = [each for each in found if not each["year"]] or found
        if not found or INEXACT.search(PERIOD.sub(lambda each: each[0] if each["month"] else "then", question)):
            return Period()
        before, between = question[: found[0].start()], [question[a.end() : b.start()] for a, b in pairwise(found)]
        is_denied = bool(NOT_THEN.search(before)) or stance_on(question, *found[0].span()) == "left out"
        are_ends = len(found) == 2 and bool(TO.fullmatch(between[0]) or re.search(r"(?i)\bbetween (the )?$", before))
        if are_ends and not COMPARING.search(before):
            return self._range(found[0], found[1], year)._replace(is_denied=is_denied)
        spans = [span for each in found if (span := self._closed(each, year))]
        if len(spans) < len(found) or not (are_ends or all(map(BESIDE.fullmatch, between))):
            return Period()
        after = question[found[0].end() :]
        opening = None if are_ends else OPEN.search(before) or OPEN_AFTER_IT.match(after)
        if is_denied or not opening:
            return Period([Span(*span) for span in spans], is_denied)
        said = {name: word.lower() for name, word in opening.groupdict().items() if word}
        goes_on = re.match(r"(?i) (on|onwards?|to (now|date|today))\b", after)
        is_unclear = spans[1:] or ("from" in said and "edge" not in said and not goes_on)
        return Period() if is_unclear else Period([_opened(spans[0], said)])


def _opened(span: _Closed, said: dict[str, str]) -> Span:
    """`said` has the groups of OPEN that were found."""
    is_after_it = said["edge"] == "end" if "edge" in said else "after" in said or "until" in said
    cut = span.last + DAY if is_after_it else span.first
    return Span(cut, None) if "since" in said or "after" in said else Span(None, cut - DAY)
