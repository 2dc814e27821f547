"""A second opinion on a query. Written again after a gloss of the question, a wrong one often gives another result.

The second is no more often right than the first, so it can only put the answer in doubt.
"""

import math
import re
from collections.abc import Iterable
from itertools import product
from typing import Any

from graph_agent import prompts
from graph_agent.checks.doubts import shape_of_query
from graph_agent.checks.opinions import has_a_warning
from graph_agent.checks.queries import BLOCK, call_for_query
from graph_agent.checks.verdicts import GoOn, Recall, Run, SolveAgain, watching, with_the_last_word
from graph_agent.state import Opinion, Result
from graph_agent.turn import Turn
from graph_agent.working.evidence import held_in

LONGEST_GLOSS = 600
LONGEST_REPLY = 1500


def _numbers(cells: Iterable[Any]) -> list[float]:
    return [abs(cell) for cell in cells if isinstance(cell, int | float)]


def _stated_in(text: str) -> list[float]:
    return [abs(float(value)) for value in held_in(text).values]


def _labels(query: Result) -> set[str]:
    return {cell.casefold() for cell in query["data"]["rows"][0] if isinstance(cell, str)}


def _all_it_gives(query: Result) -> list[float]:
    rows = query["data"]["rows"]
    cells = _numbers(cell for row in rows for cell in row)
    return [*cells, sum(_numbers(rows[0])), *_numbers(map(float, query.get("also", [])))]


def _are_among(wanted: list[float], given: list[float], scales: list[float]) -> bool:
    return all(
        any(math.isclose(value * scale, other, abs_tol=0.005) for other, scale in product(given, scales))
        for value in wanted
    )


def _may_be_a_share(query: Result) -> bool:
    shape = shape_of_query(query)
    return bool(shape and shape.operators & {"/", "mean"})


def _agree(first: Result, second: Result, answer: Opinion) -> bool:
    """Either may give more than the other, and the second may do in SQL what the answer went on to work out."""
    top, rival = (_numbers(query["data"]["rows"][0]) for query in (first, second))
    states_a_figure = any(source["call_id"] == first["id"] for source in answer["sources"])
    if not (top and rival and states_a_figure) and (_labels(first) or _labels(second)):
        return bool(_labels(first) & _labels(second)) or not (_labels(first) and _labels(second))
    by_the_first = _all_it_gives(first) + _stated_in(answer["answer"])
    # A share may be a fraction in one query, and a percentage in the other.
    scales = [1.0, 100.0, 0.01] if _may_be_a_share(first) and _may_be_a_share(second) else [1.0]
    return _are_among(top, _all_it_gives(second), scales) or _are_among(rival, by_the_first, scales)


def _only_lists_the_rows(first: Result, second: Result) -> bool:
    """Of which the first gives a breakdown. It is no rival answer."""
    is_grouped, is_too = ("GROUP BY" in query["args"]["sql"].upper() for query in (first, second))
    return is_grouped and not is_too and len(second["data"]["rows"]) > len(first["data"]["rows"]) > 1


def _has_a_value(query: Result) -> bool:
    rows = query["data"]["rows"] if "reading" in query and not query.get("nothing") else []
    return bool(rows) and any(cell is not None for cell in rows[0])


def _is_worth_it(turn: Turn) -> bool:
    """The model's own query gave the answer, which has no warning yet. With no table shown, a query needs a yes."""
    query = turn.last_query
    if turn.setup.attempts < 2 or not query or "written" not in query:
        return False
    is_warned = has_a_warning(turn.draft) or query.get("notes")
    return _has_a_value(query) and not is_warned and any("table" in passage for passage in turn.passages)


def _has_said_enough(turn: Turn, text: str) -> bool:
    if not turn.is_checking_a_query:
        return False
    is_past_the_gloss = "```" not in text and (re.search(r"\n\n[^`]", text) or len(text) > LONGEST_GLOSS)
    return bool(BLOCK.search(text) or is_past_the_gloss or len(text) > LONGEST_REPLY)


@with_the_last_word
@watching(_has_said_enough)
def second_query(turn: Turn, text: str) -> SolveAgain | GoOn | Run | Recall | None:
    """The first answer stands. If the second query gives another value, a warning says what, and how."""
    if not (turn.is_checking_a_query and turn.last_query):
        return SolveAgain(prompts.GLOSS, "to see if another query agrees") if _is_worth_it(turn) else None
    answer = turn.opinions[0]
    if turn.own_results:
        second = turn.own_results[-1]
        is_a_rival = _has_a_value(second) and not _only_lists_the_rows(turn.last_query, second)
        differs = is_a_rival and not _agree(turn.last_query, second, answer)
        return Recall(answer, prompts.another_reading(second) if differs else "")
    if block := BLOCK.search(text):
        call = call_for_query(turn, block)
        return Recall(answer) if call["refusal"] or turn.is_same(call, turn.last_query) else Run([call])
    if "```" in text:
        return Recall(answer)
    gloss = text.partition("\n\n")[0][:LONGEST_GLOSS]
    return GoOn(f"{gloss}\n```sql\n", "the gloss is done, and the query comes next")
