"""A run, one node at a time."""

from dataclasses import dataclass, field
from typing import Any, Self

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AnyMessage

from graph_agent.agent.decisions import Choice
from graph_agent.agent.result import AgentResult
from graph_agent.agent.runner import Runner
from graph_agent.agent.saved_thread import SavedThread
from graph_agent.errors import UsageError
from graph_agent.state import Pending, State, StepRecord, messages_added
from graph_agent.views.diagram import Diagram, diagram_of
from graph_agent.views.timeline import Entry, timeline


@dataclass(frozen=True, repr=False)
class Step:
    thread: str
    number: int
    node: str
    why: str
    """The label of the edge that it leaves by, or "waiting"."""
    next: str | None
    record: StepRecord | None
    """What the node appended to the state's steps. None while it waits."""
    messages: list[AnyMessage]
    """What it appended to the conversation."""
    pending: list[Pending]
    _entry: Entry = field(compare=False)
    _diagram: Diagram = field(compare=False)
    _state: State = field(compare=False)
    _runner: Runner = field(compare=False)

    @classmethod
    def all_of(cls, runner: Runner, saved: SavedThread) -> list[Self]:
        diagram = diagram_of(runner.resources.reader)
        records: list[StepRecord | None] = [*saved.state.get("steps", []), None]
        return [
            cls(
                thread=saved.name,
                number=entry.number,
                node=entry.node,
                why=entry.outcome,
                next=edge.target if (edge := diagram.edge_after(entry)) else None,
                record=record,
                messages=saved.state["messages"][record["seen"] : record["seen"] + messages_added(record)]
                if record
                else [],
                pending=[] if record else saved.pending,
                _entry=entry,
                _diagram=diagram,
                _state=saved.state,
                _runner=runner,
            )
            for entry, record in zip(timeline(saved.run_record()), records, strict=False)
            if entry.outcome != "unfinished"
        ]

    @property
    def result(self) -> AgentResult | None:
        """Of the turn, if this step ends it."""
        if not self.record or self.next != "END":
            return None
        messages = self._state["messages"][: self.record["seen"] + len(self.messages)]
        return AgentResult.of(self.thread, {"messages": messages, "steps": self._state["steps"][: self.number]}, [])

    def approve(self, call: str | None = None) -> "Step":
        """Records the yes. The call itself runs at the following `next()`."""
        return self._decide(Choice(approve=True, call=call))

    def reject(self, reason: str = "", call: str | None = None) -> "Step":
        return self._decide(Choice(reject=True, reason=reason, call=call))

    def edit(self, args: dict[str, Any], call: str | None = None) -> "Step":
        return self._decide(Choice(edit=args, call=call))

    def rewind(self, *, output: str | None = None, model: str | BaseChatModel | None = None) -> "Stepper":
        """Go on from here in a new thread, with another tool result or another model if given."""
        number = self.number - bool(self.pending)
        return Stepper(self._runner, self._runner.rewind(self.thread, number, output, model))

    def _decide(self, choice: Choice) -> "Step":
        shown = frozenset(pending["id"] for pending in self.pending)
        if not shown or not (step := _advance(self._runner, self.thread, choice._replace(shown=shown))):
            raise UsageError(f"Step {self.number} does not wait for a decision.")
        return step

    def to_dict(self) -> dict[str, Any]:
        where = {"step": self.number, "node": self.node, "next": self.next, "question": self._entry.question}
        return {**where, **(self.record or {"outcome": self.why, "pending": self.pending})}

    def __str__(self) -> str:
        return str(self._entry)

    def __repr__(self) -> str:
        return f"{self.number}. {self.node} -> {self.next or 'you'} ({self.why}): {self._entry.summary}"

    def _repr_html_(self) -> str:
        from graph_agent.views import notebook

        added = [f"messages +1 ({message.type})" for message in self.messages]
        return notebook.step_html(self._diagram, self._entry, ["steps +1", *added] if self.record else ["unchanged"])


def _advance(runner: Runner, thread: str, choice: Choice) -> Step | None:
    with runner.open(thread) as saved:
        if not runner.run(saved, choice, None, one_node=True) and not saved.pending:
            return None
        return Step.all_of(runner, saved)[-1]


class Stepper:
    """An iterator of steps. It ends at an approval that nobody has decided, and goes on once somebody has."""

    def __init__(self, runner: Runner, thread: str) -> None:
        self._runner, self.thread = runner, thread
        self._waiting: Step | None = None

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Step:
        step = _advance(self._runner, self.thread, Choice())
        if step is None:
            raise StopIteration("The turn is over.")
        if step == self._waiting:
            raise StopIteration("A call waits: use approve(), reject() or edit() on the last step.")
        self._waiting = step if step.pending else None
        return step
