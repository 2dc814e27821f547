"""The odds that the server gives with each token tell how near the model came to writing another query."""

from graph_agent.checks.opinions import has_a_warning
from graph_agent.checks.verdicts import Note
from graph_agent.state import Fork
from graph_agent.turn import Turn

UNSURE = 2.2  # the odds of all the rival tokens together, each against the one that was written
HESITATED = "The model was unsure how to write this query, so check that its reading is what you asked."


def _squeezed(sql: str) -> str:
    return "".join(sql.lower().split())


def _is_kept(text: str, fork: Fork, run: str) -> bool:
    """A choice that code has since replaced is no cause for doubt."""
    return _squeezed(text[fork["at"] :].partition("```")[0])[:8].rstrip(";") in run


def unsure_query(turn: Turn, text: str) -> Note | None:
    """Even a rival alias counts: a model that cannot name its figure seldom knows what it is after.

    One warning is enough, so it is silent after another.
    """
    written = turn.last_query.get("written") if turn.last_query else None
    reply = next((reply for reply in reversed(turn.replies) if written and reply["text"].startswith(written)), None)
    if not reply or has_a_warning(turn.draft) or any(result.get("notes") for result in turn.queries):
        return None
    run = _squeezed(turn.last_query["args"]["sql"]) if turn.last_query else ""
    rivals = (fork["odds"] for fork in reply.get("forks", []) if _is_kept(reply["text"], fork, run))
    return Note(HESITATED) if sum(rivals) >= UNSURE else None
