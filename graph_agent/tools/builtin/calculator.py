"""The calculator tool."""

import re
from typing import Annotated, Any

from graph_agent.parsing.times import DATE
from graph_agent.tools.base import Found, read_only_tool
from graph_agent.tools.builtin.arithmetic import work_out
from graph_agent.tools.builtin.notation import with_decimal_points

LIKE_A_DATE = rf"{DATE}|(?<![\d.])(\d{{4}}([-/])(0?[1-9]|1[0-2])\2[0-3]?\d|[0-3]?\d-[0-3]?\d-(19|20)\d\d)(?![\d.])"


def _calculate(expression: Annotated[str, "Such as (12.5 + 3) * 4^2"]) -> Found:
    """Do arithmetic: + - * / ^, percentages, sqrt()."""
    if re.search(LIKE_A_DATE, expression[:1000], re.IGNORECASE):
        raise ValueError("that looks like a date. Use date_calculator for dates, or put spaces around the operators.")
    return work_out(expression)


def _reads(expression: str) -> dict[str, Any]:
    return {"expression": with_decimal_points(expression)}


calculator = read_only_tool(_calculate, "calculator", computes=True, reads_equation=_reads)
