"""One thread as the checkpointer holds it: reading it, running it on, and copying its start."""

import json
import re
import shlex
from collections.abc import Iterable
from copy import deepcopy
from typing import Any, Protocol, cast

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import ToolMessage
from langchain_core.runnables import RunnableConfig
from langgraph.types import Command
from langsmith import tracing_context

from graph_agent.errors import AgentError, NoSuchThread, UsageError
from graph_agent.nodes.plumbing import Graph
from graph_agent.state import FORMAT_VERSION, Decision, ExecuteStep, Facts, Pending, State, StepRecord, messages_added
from graph_agent.threads.marks import ThreadMarks, undone
from graph_agent.threads.store import Store, ThreadStatus
from graph_agent.turn import Turn, decisions_in
from graph_agent.views.timeline import Run

MAX_NAME_LENGTH = 200


class Observer(Protocol):
    """Follows a run as it happens."""

    def on_start(self, thread: str, model: str) -> None: ...
    def on_text(self, piece: str) -> None: ...
    def on_step(self, step: StepRecord) -> None: ...


class _Tokens(BaseCallbackHandler):
    def __init__(self, observer: Observer) -> None:
        self.observer = observer

    def on_llm_new_token(self, token: Any, **kwargs: Any) -> None:
        if isinstance(token, str):
            self.observer.on_text(token)
        thought = kwargs.get("chunk") and kwargs["chunk"].message.additional_kwargs.get("reasoning_content")
        if thought and (on_thought := getattr(self.observer, "on_thought", None)):  # an observer need not have it
            on_thought(thought)


def _pending(interrupts: Iterable[Any]) -> list[Pending]:
    return [
        Pending(id=request["id"], tool=request["name"], args=request["args"], description=request["description"])
        for interrupt in interrupts
        for request in interrupt.value["action_requests"]
    ]


class SavedThread:
    def __init__(self, name: str, store: Store) -> None:
        if not name.strip() or not name.isprintable() or len(name) > MAX_NAME_LENGTH:
            raise UsageError(f"A thread's name is 1 to {MAX_NAME_LENGTH} printable characters.")
        self.name, self.store = name, store
        self.config: RunnableConfig = {"configurable": {"thread_id": name}}
        self.state: State = {}
        self.pending: list[Pending] = []
        self.decided: list[Decision] = []

    def exists(self) -> bool:
        return bool(self.store.sql("SELECT 1 FROM agent_threads WHERE thread = ?", self.name))

    def must_exist(self) -> None:
        if not self.exists():
            raise NoSuchThread(f"There is no thread {self.name!r}. `graph-agent threads` lists them.")

    def load(self, graph: Graph) -> None:
        with self.store.explaining_errors():
            try:
                snapshot = graph.get_state(self.config)
            except (ValueError, LookupError, TypeError, NotImplementedError) as error:
                raise AgentError(
                    f"The thread {self.name!r} in {self.store.where} is damaged ({error}). Delete it."
                ) from None
        self.state = cast("State", snapshot.values)
        if self.state.get("format_version", FORMAT_VERSION) > FORMAT_VERSION:
            raise AgentError(f"The thread {self.name!r} was saved by a newer graph-agent. Upgrade to open it.")
        if tagged := re.fullmatch(r"<(\w+)>", self.state.get("settings", {}).get("model", "")):  # format 1's object
            self.state["settings"] |= {"model": tagged[1], "model_object": True}
        # An interrupt outlives its answer when a crash comes before the next checkpoint.
        waits = any(
            step["outcome"] in ("needs a yes", "may have run", "file changed") for step in Turn(self.state).steps[-1:]
        )
        self.pending = _pending(snapshot.interrupts) if waits else []
        self.decided = [d for interrupt in snapshot.interrupts if waits for d in interrupt.value.get("decided", [])]

    @property
    def status(self) -> ThreadStatus:
        if self.pending:
            return "waiting"
        turn = Turn(self.state)
        return "unfinished" if not turn.finished else "answered" if turn.steps[-1]["outcome"] == "answer" else "stopped"

    def run_record(self) -> Run:
        return Run(self.name, self.state, self.pending, self.decided, undone(self.store, self.name))

    def refuse_new_question_if_waiting(self) -> None:
        if calls := [call for call in Turn(self.state).open_calls if call["guarded"]]:
            waiting = "; ".join(f"{call['tool']}({json.dumps(call['args'])[:200]})" for call in calls)
            how = " --approve (or --reject)" if self.pending else ""
            raise UsageError(
                f"The thread {self.name!r} waits on {waiting}. "
                f"Settle that first: graph-agent resume {shlex.quote(self.name)}{how}"
            )

    def write(self, graph: Graph, update: State, as_node: str) -> None:
        """One checkpoint, so that a crash leaves all of the update or none of it."""
        self.store.note(self.name, "unfinished", Turn(update).question)
        with self.store.explaining_errors(), tracing_context(enabled=False):
            graph.update_state(self.config, update, as_node=as_node)

    def run(
        self,
        graph: Graph,
        decisions: list[dict[str, Any]] | None = None,
        *,
        one_node: bool = False,
        observer: Observer | None = None,
    ) -> None:
        config: RunnableConfig = {
            "configurable": {"thread_id": self.name, "marks": ThreadMarks(self.store, self.name)},
            "callbacks": [_Tokens(observer)] if observer else [],
        }
        command: Command[Any] | None = Command(resume={"decisions": decisions}) if decisions else None
        self.pending, reported = [], None
        if decisions:
            self.store.note(self.name, "unfinished", Turn(self.state).question)
        # LANGSMITH_TRACING, set for some other project, would upload the conversation.
        with self.store.explaining_errors(), tracing_context(enabled=False):
            for values in graph.stream(
                command, config, stream_mode="values", durability="sync", interrupt_after="*" if one_node else None
            ):
                self.pending = _pending(values.get("__interrupt__", ()))
                reported = len(self.state.get("steps", [])) if reported is None else reported
                self.state = cast("State", values) if "messages" in values else self.state
                for step in self.state.get("steps", [])[reported:] if observer else ():
                    cast("Observer", observer).on_step(step)
                reported = len(self.state.get("steps", []))
        self.store.note(self.name, self.status, Turn(self.state).question)

    def go_on_after_the_limit(self, graph: Graph) -> None:
        step = ExecuteStep(node="execute", outcome="results", seen=len(self.state["messages"]), results=[])
        self.store.note(self.name, "unfinished", Turn(self.state).question)
        with self.store.explaining_errors(), tracing_context(enabled=False):
            graph.update_state(self.config, {"steps": [step]}, as_node="execute")

    def first_steps(self, count: int, output: str | None) -> State:
        """The state after `count` steps, with every yes taken back, and the last tool result replaced by `output`."""
        steps = self.state.get("steps", [])
        if not 1 <= count <= len(steps):
            raise UsageError(f"The thread {self.name!r} has steps 1 to {len(steps)}. `graph-agent show` lists them.")
        kept = deepcopy(steps[:count])
        messages = self.state["messages"][: steps[count - 1]["seen"] + messages_added(steps[count - 1])]
        if output is not None:
            if (last := kept[-1])["node"] != "execute" or not last["results"]:
                raise UsageError(f"Step {count} has no tool result to replace. Pick an execute step.")
            last["results"][-1].update({"output": output, "status": "ok", "replaced": True})
            for fact in Facts.__annotations__.keys() - {"sources"}:  # they were of the old result
                cast("dict[str, Any]", last["results"][-1]).pop(fact, None)
            call_id = last["results"][-1]["id"]
            messages = [
                m.model_copy(update={"content": output, "status": "success"})
                if isinstance(m, ToolMessage) and m.tool_call_id == call_id
                else m
                for m in messages
            ]
        for decision in decisions_in(kept):
            decision["always"] = False
        if any(call["guarded"] for call in Turn({"messages": messages, "steps": kept}).open_calls):
            while kept[-1]["node"] != "model":  # back to the reply, so that its calls are checked and asked again
                kept.pop()
        return {**self.state, "messages": messages, "steps": kept}
