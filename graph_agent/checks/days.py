"""Counting days as the question says to. It must say so in English."""

import re
from collections.abc import Callable

from graph_agent import prompts
from graph_agent.checks.verdicts import GoOn
from graph_agent.checks.working import Line, read_working
from graph_agent.parsing.times import DATE
from graph_agent.turn import Turn

WORKING_DAYS = re.compile(r"\b(\d+) (?:(?:working|business|work) ?days?|weekdays?)\b", re.IGNORECASE)
BOTH_ENDS = re.compile(
    r"\binclusive\b(?! of)|\bup to and including\b|\b(including|counting|count) both\b"
    r"|\bboth (of )?(\w+ )?(days|dates|ends) (are )?(included|counted|charged|count)\b",
    re.IGNORECASE,
)
TWO_DATES = re.compile(rf"(?:\w*\()?({DATE})(?: -| to|,) ({DATE})\)?", re.IGNORECASE)


def _instead(
    turn: Turn, text: str, line: Line, expression: str, say: Callable[[str, str], str], why: str
) -> GoOn | None:
    call = turn.setup.toolbox.call_for(expression)
    outcome = turn.setup.toolbox.foresee(call) if call else None
    return (
        GoOn(line.before(text) + say(expression, outcome.output), why) if outcome and outcome.status == "ok" else None
    )


def counted_days(turn: Turn, text: str) -> GoOn | None:
    """Working days were added as plain days, or the last day was to count and nothing adds it."""
    lines, fault = read_working(turn, text)
    has_run = any(verdict.get("retry", {}).get("fault") == "counted_days" for verdict in turn.verdicts)
    if fault or turn.passages or (has_run and not turn.opinions):
        return None
    counts, said = WORKING_DAYS.findall(turn.question), " ".join(line.equation.expression for line in lines)
    for line in lines:
        expression = line.equation.expression
        moved = re.fullmatch(rf"(?i)({DATE} [-+] )(?P<count>\d+)( days?)?", expression)
        if moved and moved["count"] in counts and len(lines) == 1:
            again = f"{moved[1]}{moved['count']} working days"
            return _instead(turn, text, line, again, prompts.in_working_days, "weekends were counted")
        is_a_gap = TWO_DATES.fullmatch(expression) and not re.match("work|age|month", expression)
        if is_a_gap and BOTH_ENDS.search(turn.question) and not re.search(r"\+ ?1\b(?!\.\d)|\b1 ?\+", said):
            return _instead(turn, text, line, f"{expression} + 1", prompts.with_both_ends, "one end was left out")
    return None
