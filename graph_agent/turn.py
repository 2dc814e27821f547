"""What the steps of the current turn add up to."""

from collections.abc import Iterable, Iterator

from graph_agent.state import (
    Call,
    Decision,
    Fault,
    ModelStep,
    Result,
    Retry,
    State,
    StepRecord,
    question_index,
    turn_steps,
)


def decisions_in(steps: Iterable[StepRecord]) -> Iterator[Decision]:
    return (decision for step in steps if step["node"] == "human_approval" for decision in step["decisions"])


class Turn:
    """A reading of the state from the latest question on."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.messages = state.get("messages", [])
        self.steps = turn_steps(state)
        self.replies: list[ModelStep] = [step for step in self.steps if step["node"] == "model"]
        self.verdicts = [step for step in self.steps if step["node"] == "validate"]
        self.results: list[Result] = [r for step in self.steps if step["node"] == "execute" for r in step["results"]]

    @property
    def question(self) -> str:
        return self.messages[question_index(self.messages)].text if self.messages else ""

    @property
    def iterations(self) -> int:
        return len(self.replies)

    @property
    def finished(self) -> bool:
        return bool(self.steps) and self.steps[-1]["outcome"] in ("answer", "limit")

    @property
    def retry(self) -> Retry | None:
        return self.verdicts[-1].get("retry") if self.verdicts else None

    @property
    def faults(self) -> list[Fault]:
        return [verdict["retry"]["fault"] for verdict in self.verdicts if "retry" in verdict]

    @property
    def faults_since_a_result(self) -> list[Fault]:
        faults: list[Fault] = []
        for step in self.steps:
            if step["node"] == "validate" and "retry" in step:
                faults.append(step["retry"]["fault"])
            elif step["node"] == "execute" and any(result["status"] == "ok" for result in step["results"]):
                faults.clear()
        return faults

    @property
    def calls(self) -> list[Call]:
        """Those of the latest reply that validate has judged."""
        return self.verdicts[-1].get("calls", []) if self.verdicts else []

    @property
    def open_calls(self) -> list[Call]:
        answered = {result["id"] for result in self.results}
        return [call for call in self.calls if call["id"] not in answered]

    def decisions_on(self, call: Call | Result) -> list[Decision]:
        return [decision for decision in decisions_in(self.steps) if decision["call_id"] == call["id"]]

    def was_rejected(self, call: Call | Result) -> bool:
        return any(decision["type"] == "reject" for decision in self.decisions_on(call))

    def was_cut_short(self, call: Call) -> bool:
        return any(call["id"] in step.get("uncertain", []) for step in self.steps if step["node"] == "execute")

    def may_have_run(self, call: Call) -> bool:
        """A crash cut this call short, or the same call timed out."""
        same = (r for r in self.results if (r["tool"], r["args"]) == (call["tool"], call["args"]))
        return self.was_cut_short(call) or any(result["status"] == "unknown" for result in same)

    def needs_decision(self, call: Call) -> bool:
        if not call["guarded"] or call["refusal"]:
            return False
        for step in reversed(self.steps):  # a yes is used up by the attempt that a crash cut short
            if step["node"] == "execute" and call["id"] in step.get("uncertain", []):
                return True
            if step["node"] == "human_approval" and any(d["call_id"] == call["id"] for d in step["decisions"]):
                return False
        return self.may_have_run(call) or call["tool"] not in self._always_allowed()

    def _always_allowed(self) -> set[str]:
        return {decision["tool"] for decision in decisions_in(self.state["steps"]) if decision.get("always")}
