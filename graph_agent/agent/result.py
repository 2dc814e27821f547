"""How a turn ended."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from graph_agent import prompts
from graph_agent.parsing.numbers import unverified
from graph_agent.state import Pending, Result, State, StopReason
from graph_agent.turn import Turn


@dataclass(frozen=True)
class AgentResult:
    answer: str
    stop_reason: StopReason
    iterations: int
    thread: str
    unverified: list[str]
    """Numbers in the answer that neither a question nor a tool gave."""
    trace: list[Result]
    pending: list[Pending]
    notes: list[str]
    """What else the reader should know, such as that old turns did not fit the context."""
    input_tokens: int
    output_tokens: int

    @classmethod
    def of(cls, thread: str, state: State, pending: list[Pending]) -> Self:
        turn = Turn(state)
        verdict = turn.verdicts[-1]
        notes = [note for reply in turn.replies for note in reply["notes"]] + verdict.get("notes", [])
        return cls(
            answer="" if pending else verdict.get("answer", prompts.STOPPED),
            stop_reason="needs_approval" if pending else "final_answer" if "answer" in verdict else "max_iterations",
            iterations=turn.iterations,
            thread=thread,
            unverified=unverified(verdict.get("sources", [])),
            trace=turn.results,
            pending=pending,
            notes=list(dict.fromkeys(notes)),
            input_tokens=sum(reply["input_tokens"] for reply in turn.replies),
            output_tokens=sum(reply["output_tokens"] for reply in turn.replies),
        )

    def _repr_html_(self) -> str:
        from graph_agent.views import notebook

        return notebook.result_html(asdict(self))

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
