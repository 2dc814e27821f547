"""How a turn ended."""

from dataclasses import asdict, dataclass, field
from typing import Any, Self, cast

from graph_agent import prompts
from graph_agent.agent.quoting import Quote, quotes_for
from graph_agent.state import Pending, Result, Source, State, StopReason, is_unverified
from graph_agent.turn import Turn
from graph_agent.views.text import call_text, one_line


class Table(dict[str, Any]):
    """A query's `columns` and `rows`, whether they are `complete`, and its `reading` in words."""

    def _repr_html_(self) -> str:
        from graph_agent.views import notebook

        return notebook.table_html(self)


@dataclass(frozen=True)
class AgentResult:
    answer: str
    stop_reason: StopReason
    iterations: int
    thread: str
    unverified: list[str]
    """Numbers in the answer that were worked out or looked up, and that no question or tool gave."""
    trace: list[Result]
    pending: list[Pending]
    notes: list[str]
    """What else the reader should know, such as that old turns did not fit the context."""
    input_tokens: int
    output_tokens: int
    sources: list[str] = field(default_factory=list)
    """The files and tables that its calls read, and those whose passages it draws on."""
    numbers: list[Source] = field(default_factory=list)
    """Where each number that was worked out or looked up came from."""
    thinking: str = ""
    table: Table | None = None
    """The result of the latest query."""
    quotes: list[Quote] = field(default_factory=list)
    """The sentences of documents that the answer rests on."""

    @classmethod
    def of(cls, thread: str, state: State, pending: list[Pending]) -> Self:
        turn = Turn(state)
        verdict = turn.verdicts[-1]
        notes = [note for reply in turn.replies for note in reply["notes"]]
        notes += [note for passage in turn.passages for note in passage.get("notes", [])]
        notes += [note for result in filter(turn.stands, turn.results) for note in result.get("notes", [])]
        notes += verdict.get("notes", [])
        if turn.stopped_in_progress:
            done = [one_line(call_text(r["tool"], r["args"]), 80) for r in turn.results if r["status"] == "ok"]
            notes.append(f"It was not finished. Done so far: {'; '.join(done[-20:])}. Resume the thread to go on.")
        numbers = verdict.get("sources", [])
        return cls(
            answer="" if pending else verdict.get("answer", prompts.STOPPED),
            stop_reason="needs_approval" if pending else "final_answer" if "answer" in verdict else "max_iterations",
            iterations=turn.iterations,
            thread=thread,
            unverified=list(dict.fromkeys(n["number"] for n in numbers if is_unverified(n))),
            trace=[cast("Result", {k: v for k, v in result.items() if k != "stamps"}) for result in turn.results],
            pending=pending,
            notes=list(dict.fromkeys(notes)),
            input_tokens=sum(reply["input_tokens"] for reply in turn.replies),
            output_tokens=sum(reply["output_tokens"] for reply in turn.replies),
            sources=turn.sources_of(verdict["answer"]) if "answer" in verdict else [],
            numbers=numbers,
            thinking="\n\n".join(reply["thinking"] for reply in turn.replies if reply["thinking"]),
            table=Table(query["data"], reading=query["reading"]) if (query := turn.last_query) else None,
            quotes=quotes_for(turn, verdict["answer"]) if "answer" in verdict else [],
        )

    def _repr_html_(self) -> str:
        from graph_agent.views import notebook

        return notebook.result_html(asdict(self))

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
