"""A second opinion on a sum. Its arithmetic is checked, so two solutions that differ have different methods."""

import math
import re

from graph_agent import prompts
from graph_agent.checks.repeats import CUT_SHORT
from graph_agent.checks.verdicts import Recall, SolveAgain
from graph_agent.checks.working import is_a_sum
from graph_agent.state import Opinion, Result, is_unverified
from graph_agent.turn import Turn
from graph_agent.working.evidence import Evidence, vouches
from graph_agent.working.numbers import Figure, find_figures
from graph_agent.working.questions import needs_a_method

IN_THE_HEAD = 0.01  # how far off a small model's own arithmetic tends to be


def _conclusion(answer: str) -> str:
    last = answer.strip().rpartition("\n")[2].rpartition("=")[2]
    return re.sub(r"^\W*Answer:\W*?(?=[-\w$€£])", "", last).strip()


def _found(turn: Turn, answer: str) -> list[Figure]:
    """The figures of its conclusion, without those that only repeat the question."""
    figures, asked = list(find_figures(_conclusion(answer))), Evidence("question", turn.question)
    return [figure for figure in figures if not vouches(asked, figure)] or figures


def _has_a_guess(opinion: Opinion) -> bool:
    return any(map(is_unverified, opinion["sources"]))


def has_a_warning(opinion: Opinion) -> bool:
    return bool(opinion["notes"]) or _has_a_guess(opinion)


def _is_near(turn: Turn, one: str, other: str) -> bool:
    values = [[figure.readings[0].value for figure in _found(turn, each) if figure.readings] for each in (one, other)]
    return len(values[0]) == 1 == len(values[1]) and math.isclose(values[0][0], values[1][0], rel_tol=IN_THE_HEAD)


def _agree(turn: Turn, one: Opinion, other: Opinion) -> bool:
    """Either may be the more rounded, or say more. One that did a step in its head is only about right."""

    def is_within(short: str, full: str) -> bool:
        figures, said = _found(turn, short), Evidence("tool", _conclusion(full))
        return bool(figures) and all(vouches(said, figure, either_sign=True) for figure in figures)

    first, second = one["answer"], other["answer"]
    is_a_slip = _has_a_guess(one) != _has_a_guess(other) and _is_near(turn, first, second)
    return is_a_slip or is_within(first, second) or is_within(second, first)


def _soundest(opinions: list[Opinion]) -> Opinion:
    """The first that has no warning, if any has none."""
    return min(opinions, key=has_a_warning)


def _only_calculated(turn: Turn) -> bool:
    """In working or by its own calls, and with no person's hand in those."""

    def is_the_models(result: Result) -> bool:
        return "computes" in turn.traits(result) and not turn.decisions_on(result) and not result.get("replaced")

    return bool(turn.results) and all(map(is_the_models, turn.results))


def second_opinion(turn: Turn, text: str) -> SolveAgain | Recall | None:
    """An answer that another confirms stands. If none is confirmed, the likeliest stands with a warning."""
    earlier, allowed = turn.opinions, min(turn.setup.attempts, 1 + len(prompts.OPENINGS))
    if not earlier:
        is_a_plain_sum = _only_calculated(turn) and not turn.passages and is_a_sum(turn, text)
        is_worth_it = is_a_plain_sum and needs_a_method(turn.question)
        if is_worth_it and allowed > 1 and _found(turn, text):  # a bare yes or no cannot be compared
            return SolveAgain(prompts.OPENINGS[0], "to see if the method holds")
        return None
    if confirmed := next((each for each in earlier if _agree(turn, each, turn.draft)), None):
        return Recall(_soundest([confirmed, turn.draft]))
    if len(earlier) + 1 < allowed:
        return SolveAgain(prompts.OPENINGS[len(earlier)], "two solutions differ")
    is_the_long_one = len(earlier) == len(prompts.OPENINGS)
    likeliest_first = [turn.draft, *earlier] if is_the_long_one else [*earlier, turn.draft]
    solved = [each for each in likeliest_first if _found(turn, each["answer"]) and CUT_SHORT not in each["notes"]]
    chosen = _soundest(solved or earlier)
    others = " / ".join(_conclusion(each["answer"])[:200] for each in solved if each is not chosen)
    return Recall(chosen, f"The method is in doubt. Solved another way, it came to: {others or 'no answer.'}")
