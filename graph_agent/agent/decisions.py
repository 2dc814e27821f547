"""A person's choice, checked against what waits and put in the form that `human_approval` reads."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from graph_agent.agent.saved_thread import SavedThread
from graph_agent.errors import UsageError
from graph_agent.state import Pending
from graph_agent.tools.toolbox import Toolbox


class Choice(NamedTuple):
    approve: bool = False
    reject: bool = False
    reason: str = ""
    edit: dict[str, Any] | None = None
    always: bool = False
    call: str | None = None
    shown: frozenset[str] | None = None  # the calls that the person saw, where that is known


def _chosen_calls(choice: Choice, saved: SavedThread) -> list[Pending]:
    waiting = [call for call in saved.pending if choice.shown is None or call["id"] in choice.shown]
    if not waiting:
        raise UsageError(f"Nothing waits for that decision in thread {saved.name!r}: it was already decided.")
    ids = ", ".join(call["id"] for call in waiting)
    if not (calls := [call for call in waiting if choice.call in (None, call["id"])]):
        raise UsageError(f"No call {choice.call!r} waits in thread {saved.name!r}. Waiting: {ids}.")
    if choice.edit is not None and len(calls) > 1:
        raise UsageError(f"Several calls wait. Say which to edit with --call: {ids}.")
    return calls


def decisions_for(choice: Choice, saved: SavedThread, toolbox: Callable[[], Toolbox]) -> list[dict[str, Any]]:
    approve, edit = choice.approve or choice.always, choice.edit is not None
    if approve + choice.reject + edit > 1 or (choice.reason and not choice.reject):
        raise UsageError("Give one decision: approve, reject (with or without a reason) or edit.")
    # A yes that is repeated after a crash only goes on. It is no yes to anything that has not been shown.
    if not (choice.reject or edit or (approve and (saved.status != "unfinished" or choice.shown))):
        return []
    calls = _chosen_calls(choice, saved)
    if approve:
        return [{"id": call["id"], "type": "approve", "always": choice.always} for call in calls]
    if choice.reject:
        reason = choice.reason.encode(errors="replace").decode()
        return [{"id": call["id"], "type": "reject", "message": reason} for call in calls]
    # validate checks it too, but would spend the call on a typing slip.
    edited = toolbox().check({"name": calls[0]["tool"], "arguments": json.dumps(choice.edit)})
    if edited["refusal"]:
        raise UsageError(f"The edit is not valid, so the call still waits. {edited['refusal']['text']}")
    return [{"id": calls[0]["id"], "type": "edit", "edited_action": {"name": edited["tool"], "args": edited["args"]}}]
