"""Calendar arithmetic."""

import datetime
import re
from typing import Annotated

from graph_agent.tools.base import read_only_tool

RELATIVE_DAYS = {"": 0, "today": 0, "now": 0, "tomorrow": 1, "yesterday": -1}


def _parse(written: str) -> datetime.date:
    from dateutil import parser

    text, today = written.strip().lower(), datetime.date.today()
    if text in RELATIVE_DAYS:
        return today + datetime.timedelta(RELATIVE_DAYS[text])
    # A missing year is this year. A missing month or day, or an unclear order, makes the readings differ.
    year_first = bool(re.match(r"\d{4}", text))
    try:
        one = parser.parse(text, default=datetime.datetime(today.year, 1, 1), ignoretz=True)
        other = parser.parse(text, default=datetime.datetime(today.year, 3, 3), ignoretz=True, dayfirst=not year_first)
    except (ValueError, OverflowError):
        raise ValueError(f"{written!r} is not a date. Write YYYY-MM-DD or today.") from None
    if one != other:
        raise ValueError(f"{written!r} is ambiguous. Write the date as YYYY-MM-DD.")
    return one.date()


def _describe(day: datetime.date) -> str:
    return f"{day.isoformat()} ({day:%A}, {day.day} {day:%B} {day.year})"


@read_only_tool
def date_calculator(
    date: Annotated[str, "YYYY-MM-DD or today"] = "today",
    days: int = 0,
    weeks: int = 0,
    months: int = 0,
    end_date: str = "",
) -> str:
    """Get a date and its weekday. Add days, weeks or months (negative to go back), or count the days to end_date."""
    from dateutil.relativedelta import relativedelta

    start = _parse(date)
    if end_date:
        if days or weeks or months:
            raise ValueError("give either end_date, to count days, or days, weeks and months, to add them.")
        end = _parse(end_date)
        # With the weekdays, since a small model fills in end_date even when it only wants a weekday.
        return f"{(end - start).days} days from {start} ({start:%A}) to {end} ({end:%A})"
    try:
        return _describe(start + relativedelta(days=days, weeks=weeks, months=months))
    except (ValueError, OverflowError):
        raise ValueError("the result is outside the years 1 to 9999.") from None
