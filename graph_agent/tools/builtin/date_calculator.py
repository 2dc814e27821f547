"""Calendar arithmetic."""

import re
from typing import Annotated, Any

from graph_agent.parsing.times import CLOCK, DATE, NAMED_CLOCK, read_date
from graph_agent.tools.base import Found, quantity, read_only_tool
from graph_agent.tools.builtin.arithmetic import work_out
from graph_agent.tools.builtin.moments import describe_date

OPERATION = re.compile(r"\w\(| [-+*/] | to |[-+*/] ?\d+ ?[a-z]|^\d\d?:\d\d", re.IGNORECASE)  # more than a date


def _calculate(
    date: Annotated[str, "YYYY-MM-DD or today"] = "today",
    days: int = 0,
    weeks: int = 0,
    months: int = 0,
    end_date: str = "",
) -> Found:
    """Get a date and its weekday. Add days, weeks or months (negative to go back), or count the days to end_date."""
    from dateutil.relativedelta import relativedelta

    if not (days or weeks or months or end_date) and OPERATION.search(date):
        return work_out(date)
    start = read_date(date)
    if end_date:
        if days or weeks or months:
            raise ValueError("give either end_date, to count days, or days, weeks and months, to add them.")
        end = read_date(end_date)
        # With the weekdays, since a small model fills in end_date even when it only wants a weekday.
        text = f"{(end - start).days} days from {start} ({start:%A}) to {end} ({end:%A})"
        return quantity(text, str((end - start).days), "days", also=[str(start), str(end)])
    try:
        return describe_date(start + relativedelta(days=days, weeks=weeks, months=months))
    except (ValueError, OverflowError):
        raise ValueError("the result is outside the years 1 to 9999.") from None


def _reads(expression: str) -> dict[str, Any] | None:
    has_a_time = re.search(rf"{DATE}|{CLOCK}|{NAMED_CLOCK}|\btoday\b", expression, re.IGNORECASE)
    return {"date": expression} if has_a_time else None


date_calculator = read_only_tool(_calculate, "date_calculator", computes=True, reads_equation=_reads)
