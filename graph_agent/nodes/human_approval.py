"""The `human_approval` node: waits for a person, in the payload of LangChain's human-in-the-loop middleware."""

from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.types import interrupt

from graph_agent.state import ApprovalStep, Call, Decision, State
from graph_agent.tools.base import preview_of
from graph_agent.turn import Setup, Turn

ALLOWED_DECISIONS = ["approve", "edit", "reject"]
MAY_HAVE_RUN = "It is unknown whether this call already ran: it was started before and did not finish. Check first."
FILE_CHANGED = "The data has changed since you were shown this call. This is what it would do now."


def _decision(given: Any, call: Call) -> Decision | None:
    match given:
        case {"type": "approve"}:
            return Decision(type="approve", call_id=call["id"], tool=call["tool"], always=given.get("always") is True)
        case {"type": "reject"}:
            return Decision(type="reject", call_id=call["id"], reason=str(given.get("message") or ""))
        case {"type": "edit", "edited_action": {"args": dict(args)} as action}:
            return Decision(type="edit", call_id=call["id"], tool=str(action.get("name", call["tool"])), args=args)
    return None


def _read_decisions(response: Any, waiting: list[Call]) -> list[Decision]:
    """One for each waiting call, in order, or for just those named by `id`. Anything else decides nothing."""
    given = response.get("decisions") if isinstance(response, dict) else None
    if not isinstance(given, list) or not all(isinstance(item, dict) for item in given):
        return []
    if any("id" in item for item in given):
        named = {str(item.get("id")): item for item in given}
        pairs = [(named[call["id"]], call) for call in waiting if call["id"] in named]
    else:
        pairs = list(zip(given, waiting, strict=True)) if len(given) == len(waiting) else []
    return [decision for item, call in pairs if (decision := _decision(item, call))]


class HumanApproval:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    def __call__(self, state: State, config: RunnableConfig) -> State:
        # LangGraph runs this node again from the top on each resume, so nothing in it may have an effect.
        turn = Turn(state, self.setup)
        waiting = [call for call in turn.calls if turn.needs_decision(call)]
        decisions: list[Decision] = []
        while waiting:
            decisions += _read_decisions(interrupt(self._request(turn, waiting, decisions)), waiting)
            decided = {decision["call_id"] for decision in decisions}
            always = {decision["tool"] for decision in decisions if decision.get("always")}
            waiting = [
                call
                for call in waiting
                if call["id"] not in decided and (call["tool"] not in always or turn.may_have_run(call))
            ]
        edited = any(decision["type"] == "edit" for decision in decisions)
        step = ApprovalStep(
            node="human_approval",
            outcome="edited" if edited else "decided",
            seen=len(turn.messages),
            decisions=decisions,
        )
        return {"steps": [step]}

    def _request(self, turn: Turn, waiting: list[Call], decided: list[Decision]) -> dict[str, Any]:
        return {
            "decided": [*decided],  # they reach the steps only once every call has its decision
            "action_requests": [
                {
                    "id": call["id"],
                    "name": call["tool"],
                    "args": call["args"],
                    "description": self._describe(turn, call),
                }
                for call in waiting
            ],
            "review_configs": [
                {"action_name": call["tool"], "allowed_decisions": ALLOWED_DECISIONS} for call in waiting
            ],
        }

    def _describe(self, turn: Turn, call: Call) -> str:
        previews = turn.previews_of(call) or [preview_of(turn.tools.get(call["tool"]), call)]  # format 1 has none
        warning = MAY_HAVE_RUN if turn.may_have_run(call) else FILE_CHANGED if turn.decisions_on(call) else ""
        return "\n".join(filter(None, [warning, previews[-1]["text"]]))
