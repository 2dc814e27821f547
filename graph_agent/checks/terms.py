"""A question that takes a total from a table, and a rate or a limit from a note. The model often stops at one."""

from graph_agent import prompts
from graph_agent.checks.doubts import FACTORS, shape_of_query
from graph_agent.checks.verdicts import Note, SendBack
from graph_agent.state import Call, Result, Term, term_in
from graph_agent.turn import Turn
from graph_agent.working.evidence import held_in

NO_TOTAL = "No query is behind this answer, which needs a total from your table."
ONLY_THE_TOTAL = "This is only a total, and does not use the figure in your notes."


def term_left_by(query: Call | Result, turn: Turn) -> Term | None:
    """A stronger model may work the note's figure into its query. Minutes over 60 are still a bare total."""
    if not (term := term_in(turn.passages)) or not (shape := shape_of_query(query)):
        return None
    conversions = FACTORS - set(held_in(term["sentence"]).values)
    return term if conversions.issuperset(shape.constants) else None


def unqueried_term(turn: Turn, text: str) -> SendBack | None:
    if (term := term_in(turn.passages)) and not turn.queries:
        return SendBack(prompts.first_the_total(term), "the table was not queried", otherwise=Note(NO_TOTAL))
    return None


def unused_term(turn: Turn, text: str) -> SendBack | None:
    has_working = any("equation" in result for result in turn.own_results)
    if turn.last_query and not has_working and (term := term_left_by(turn.last_query, turn)):
        return SendBack(prompts.now_the_term(term), "your notes were not used", otherwise=Note(ONLY_THE_TOTAL))
    return None
