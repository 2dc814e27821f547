"""Counting days as the question says to. It must say so in English."""

import re

from graph_agent import prompts
from graph_agent.checks.verdicts import GoOn
from graph_agent.checks.working import read_working
from graph_agent.parsing.times import DATE, WORKING_DAYS
from graph_agent.turn import Turn

SO_MANY_WORKING_DAYS = re.compile(rf"\b(\d+) {WORKING_DAYS}", re.IGNORECASE)
BOTH_ENDS = re.compile(
    r"\binclusive\b(?! of)|\bup to and including\b|\b(including|counting|count) both\b"
    r"|\bboth (of )?(\w+ )?(days|dates|ends) (are )?(included|counted|charged|count)\b",
    re.IGNORECASE,
)
TWO_DATES = re.compile(rf"(?:(?:sum|(?:days_)?between)?\()?{DATE}(?: -| to|,) {DATE}\)?", re.IGNORECASE)
MOVED_DATE = re.compile(rf"(?P<date>{DATE}) (?P<sign>[-+]) (?P<count>\d+)(?P<unit> \w+)?", re.IGNORECASE)
GOING_BACK = re.compile(rf"\b(\d+) (?:day|week|month)s? (?:before|earlier|prior)(?= ?[.?]|$|(?: to)? {DATE})", re.I)
ADDS_ONE = re.compile(r"\+ ?1\b(?!\.\d)|\b1 ?\+")


def _as_asked(question: str, expression: str, all_working: list[str]) -> tuple[str, str] | None:
    """The expression as the question has it, and what was wrong with it."""
    moved = MOVED_DATE.fullmatch(expression) if len(all_working) == 1 else None
    if moved and moved["count"] in SO_MANY_WORKING_DAYS.findall(question) and moved["unit"] in (None, " day", " days"):
        return f"{moved['date']} {moved['sign']} {moved['count']} working days", "only working days count"
    if moved and moved["count"] in GOING_BACK.findall(question) and moved["sign"] == "+":
        return expression.replace("+", "-"), "an earlier date is asked for"
    if BOTH_ENDS.search(question) and TWO_DATES.fullmatch(expression) and not ADDS_ONE.search(" ".join(all_working)):
        return f"{expression} + 1", "both ends count"
    return None


def counted_days(turn: Turn, text: str) -> GoOn | None:
    """Working days were taken for plain days, a date was moved the wrong way, or a last day that counts was lost."""
    question = turn.question[-1000:]
    if turn.passages or not any(cue.search(question) for cue in (SO_MANY_WORKING_DAYS, GOING_BACK, BOTH_ENDS)):
        return None
    lines, fault = read_working(turn, text)
    expressions = [line.equation.expression for line in lines]
    for line in () if fault else lines:
        if asked := _as_asked(question, line.equation.expression, expressions):
            expression, reason = asked
            if found := turn.setup.toolbox.foresee_sum(expression):
                return GoOn(line.before(text) + prompts.because(reason, expression, found.text), reason)
    return None
