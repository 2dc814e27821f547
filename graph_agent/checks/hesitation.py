"""The odds that the server gives with each token tell how near the model came to writing another query."""

import re

from graph_agent.checks.opinions import has_a_warning
from graph_agent.checks.verdicts import Note
from graph_agent.state import Fork
from graph_agent.turn import Turn

UNSURE = 1.0  # the odds of the rival queries together, against the one that was written
HESITATED = "The model was unsure how to write this query, so check that its reading is what you asked."
# The model writes keywords in capitals, so a word in lower case is a column.
COLUMN = re.compile(r"[\s(]*[a-z]")
FUNCTION = re.compile(r" ?(SUM|AVG|MIN|MAX|COUNT)")
OPERATOR = re.compile(r"\s*[-+*/]")
CONDITION = re.compile(r"['\s]*(AND|WHERE)\b")


def _squeezed(sql: str) -> str:
    return "".join(sql.lower().split())


def _changes_the_meaning(text: str, fork: Fork) -> bool:
    """It leads to another column, value, function or operator, or to one condition more or fewer."""
    before, written, rival = text[: fork["at"]], text[fork["at"] :], fork["token"]
    is_in_an_alias = re.search(r" AS( \w*)?$", before) and COLUMN.match(written)
    if "SELECT" not in before or before.count("```") > 1 or is_in_an_alias:
        return False
    if rival.endswith("\n") and re.match(r"'? (AND|WHERE)\b", written):
        return True
    if _squeezed(written).startswith(_squeezed(rival)):
        return False
    is_in_a_value = before.count("'") % 2
    both_are = (kind.match(written) and kind.match(rival) for kind in (COLUMN, FUNCTION))
    either_is = (kind.match(written) or kind.match(rival) for kind in (OPERATOR, CONDITION))
    return bool(is_in_a_value) or any(both_are) or any(either_is)


def _is_kept(text: str, fork: Fork, run: str) -> bool:
    """A choice that code has since replaced is no cause for doubt."""
    return _squeezed(text[fork["at"] :].partition("```")[0])[:8].rstrip(";") in run


def unsure_query(turn: Turn, text: str) -> Note | None:
    """One warning is enough, so it is silent after another."""
    written = turn.last_query.get("written") if turn.last_query else None
    reply = next((reply for reply in reversed(turn.replies) if written and reply["text"].startswith(written)), None)
    if not reply or has_a_warning(turn.draft) or any(result.get("notes") for result in turn.queries):
        return None
    run = _squeezed(turn.last_query["args"]["sql"]) if turn.last_query else ""
    kept = (fork for fork in reply.get("forks", []) if _is_kept(reply["text"], fork, run))
    rivals = (fork["odds"] for fork in kept if _changes_the_meaning(reply["text"], fork))
    return Note(HESITATED) if sum(rivals) >= UNSURE else None
