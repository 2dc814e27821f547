"""A question that takes a total from a table, and a rate or a limit from a note. The model often stops at one."""

from graph_agent import prompts
from graph_agent.checks.doubts import shape_of_query
from graph_agent.checks.verdicts import Note, SendBack
from graph_agent.state import Result, term_in
from graph_agent.turn import Turn

NO_TOTAL = "No query is behind this answer, which needs a total from your table."
ONLY_THE_TOTAL = "This is only a total, and does not use the figure in your notes."


def is_a_bare_total(query: Result) -> bool:
    """A stronger model may work the note's figure into its query."""
    shape = shape_of_query(query) if "reading" in query else None
    return bool(shape and not shape.constants)


def unqueried_term(turn: Turn, text: str) -> SendBack | None:
    if (term := term_in(turn.passages)) and not turn.queries:
        return SendBack(prompts.first_the_total(term), "the table was not queried", otherwise=Note(NO_TOTAL))
    return None


def unused_term(turn: Turn, text: str) -> SendBack | None:
    term, has_working = term_in(turn.passages), any("equation" in result for result in turn.own_results)
    if term and turn.last_query and is_a_bare_total(turn.last_query) and not has_working:
        return SendBack(prompts.now_the_term(term), "your notes were not used", otherwise=Note(ONLY_THE_TOTAL))
    return None
