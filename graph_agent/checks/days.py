"""Counting days as the question says to. It must say so in English."""

import re

from graph_agent import prompts
from graph_agent.checks.verdicts import GoOn
from graph_agent.checks.working import read_working
from graph_agent.parsing.times import DATE
from graph_agent.turn import Turn

WORKING_DAYS = re.compile(r"\b(\d+) (?:(?:working|business|work) ?days?|weekdays?)\b", re.IGNORECASE)
BOTH_ENDS = re.compile(
    r"\binclusive\b(?! of)|\bup to and including\b|\b(including|counting|count) both\b"
    r"|\bboth (of )?(\w+ )?(days|dates|ends) (are )?(included|counted|charged|count)\b",
    re.IGNORECASE,
)
TWO_DATES = re.compile(rf"(?:(?:sum|(?:days_)?between)?\()?{DATE}(?: -| to|,) {DATE}\)?", re.IGNORECASE)
DATE_AND_DAYS = re.compile(rf"({DATE} [-+] (?P<count>\d+))( days?)?", re.IGNORECASE)
ADDS_ONE = re.compile(r"\+ ?1\b(?!\.\d)|\b1 ?\+")


def counted_days(turn: Turn, text: str) -> GoOn | None:
    """Working days were added as plain days, or the last day was to count and nothing adds it."""
    lines, fault = read_working(turn, text)
    if fault or turn.passages:
        return None
    toolbox, said = turn.setup.toolbox, " ".join(line.equation.expression for line in lines)
    for line in lines:
        expression = line.equation.expression
        moved = DATE_AND_DAYS.fullmatch(expression)
        is_of_working_days = moved and moved["count"] in WORKING_DAYS.findall(turn.question) and len(lines) == 1
        if moved and is_of_working_days and (found := toolbox.foresee_sum(again := f"{moved[1]} working days")):
            return GoOn(line.before(text) + prompts.in_working_days(again, found.text), "weekends were counted")
        lacks_an_end = BOTH_ENDS.search(turn.question) and not ADDS_ONE.search(said)
        if lacks_an_end and TWO_DATES.fullmatch(expression) and (found := toolbox.foresee_sum(f"{expression} + 1")):
            mended = prompts.with_both_ends(f"{expression} + 1", found.text)
            return GoOn(line.before(text) + mended, "one end was left out")
    return None
