"""Agent: what the command line and the notebooks call."""

import atexit
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import HumanMessage
from langchain_core.tools import BaseTool
from langgraph.graph import START

from graph_agent.agent.decisions import Choice, decisions_for
from graph_agent.agent.resources import Resources, model_label, with_model
from graph_agent.agent.result import AgentResult
from graph_agent.agent.saved_thread import Observer, SavedThread
from graph_agent.agent.stepping import Step, Stepper
from graph_agent.config import for_next_question, settings_from
from graph_agent.errors import UsageError
from graph_agent.state import Settings, State
from graph_agent.threads import ThreadInfo, open_store
from graph_agent.tools.toolbox import as_tool
from graph_agent.turn import Turn
from graph_agent.views.diagram import diagram_of
from graph_agent.views.offline import Graph

MAX_QUESTION_CHARACTERS = 2_000_000


class Agent:
    """A synchronous agent. Threads stay in memory unless `store` names a SQLite file or a PostgreSQL URL.

    `tools` takes LangChain tools, typed functions, and names of tools on the menu. The other options are those of
    the command line. Nothing is connected or started before it is needed; `close` ends what was.
    """

    def __init__(
        self,
        model: str | BaseChatModel | None = None,
        tools: Iterable[BaseTool | Callable[..., Any] | str] | None = None,
        *,
        store: str | Path | None = None,
        ask_before: Iterable[str] | None = None,
        max_iterations: int | None = None,
        context: int | None = None,
        workspace: str | Path | None = None,
        sqlite: str | Path | None = None,
        tools_from: str | Path | Iterable[str | Path] | None = None,
        mcp: str | Path | None = None,
        trust: Iterable[str] | None = None,
        embedded: bool = False,
    ) -> None:
        listed = None if tools is None else list(tools)
        own = None if listed is None else [as_tool(tool) for tool in listed if not isinstance(tool, str)]
        names = [tool for tool in listed or [] if isinstance(tool, str)]
        self._given = settings_from(
            model=model_label(model) if model else None,
            tools=[*(tool.name for tool in own or []), *names] if names else None,
            ask_before=ask_before,
            max_iterations=max_iterations,
            context=context,
            workspace=workspace,
            sqlite=sqlite,
            tools_from=tools_from,
            mcp=mcp,
            trust=trust,
            embedded=embedded,
        )
        self._model = model
        self._rewound_models: dict[str, str | BaseChatModel] = {}
        self._store = open_store(store)
        self._stack = ExitStack()
        self._stack.callback(self._store.close)
        self._resources = Resources(own, self._store.checkpointer, self._stack, may_download=embedded)
        atexit.register(self._stack.close)

    def ask(self, question: str, thread: str | None = None, *, observer: Observer | None = None) -> AgentResult:
        """One turn, on a new thread or after the earlier turns of `thread`."""
        with self._open(thread, existing=False) as saved:
            self._begin(saved, question)
            return self._finish(saved, Choice(), observer)

    def resume(
        self,
        thread: str,
        *,
        approve: bool = False,
        reject: bool = False,
        reason: str = "",
        edit: dict[str, Any] | None = None,
        always: bool = False,
        call: str | None = None,
        observer: Observer | None = None,
    ) -> AgentResult:
        """Decide what waits (all of it, or the one `call`), or with no decision go on after a crash."""
        with self._open(thread) as saved:
            return self._finish(saved, Choice(approve, reject, reason, edit, always, call), observer)

    def steps(self, question: str | None = None, thread: str | None = None) -> Stepper:
        """One node for each `next()`. Without a question, goes on from where `thread` stands."""
        if question is None and thread is None:
            raise UsageError("steps() needs a question, or a thread to go on with.")
        with self._open(thread, existing=question is None) as saved:
            if question is not None:
                self._begin(saved, question)
            return Stepper(self, saved.name)

    def history(self, thread: str) -> list[Step]:
        """Every step of a thread, and last the approval that it waits for, if it does."""
        return Step.all_of(self, self._read(thread), diagram_of(self._resources.reader))

    def threads(self) -> list[ThreadInfo]:
        return self._store.threads()

    def rewind(
        self,
        thread: str,
        step: int,
        *,
        output: str | None = None,
        model: str | BaseChatModel | None = None,
        into: str | None = None,
    ) -> str:
        """Copy `thread` up to `step` into a new thread, and return its name. Files and databases are not restored.

        `output` replaces that step's last tool result, and `model` takes over from there.
        """
        state = self._read(thread).first_steps(step, output)
        if model:
            given: Settings = {"model": model_label(model), "embedded": self._given.get("embedded", False)}
            state["settings"] = with_model(for_next_question(state["settings"], given))
        with self._open(into, existing=False) as copy:
            if copy.exists():
                raise UsageError(f"The thread {copy.name!r} exists already. Pick another name.")
            if model := model or self._rewound_models.get(thread):
                self._rewound_models[copy.name] = model
            copy.write(self._resources.reader, state, as_node=state["steps"][-1]["node"])
            copy.state = state
            if len(state["steps"]) < step:  # guarded calls were taken back to the reply, to be asked again
                copy.run(self._graph_for(copy), one_node=True)
            if copy.state["steps"][-1]["outcome"] == "needs a yes":
                copy.run(self._graph_for(copy), one_node=True)
            self._store.note(copy.name, copy.status, Turn(copy.state).question)
            return copy.name

    def delete(self, thread: str) -> None:
        SavedThread(thread, self._store).must_exist()
        with self._store.lock(thread), self._store.explaining_errors():
            self._store.delete(thread)

    def draw(self, path: str | Path | None = None, thread: str | None = None) -> str:
        """The graph, or a thread's run on it, as text for a terminal; also saved to `path` in its suffix's format."""
        from graph_agent.views import drawing

        run = self._read(thread).run_record() if thread else None
        return drawing.draw(self._resources.reader, run, Path(path) if path else None)

    @property
    def graph(self) -> Graph:
        """The compiled LangGraph graph that new threads run on."""
        return self._resources.graph(with_model(self._given), self._model_object(self._model))

    def close(self) -> None:
        atexit.unregister(self._stack.close)
        self._stack.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        return self._resources.reader._repr_mimebundle_()

    def _read(self, thread: str) -> SavedThread:
        saved = SavedThread(thread, self._store)
        saved.must_exist()
        saved.load(self._resources.reader)
        return saved

    @contextmanager
    def _open(self, thread: str | None, *, existing: bool = True) -> Iterator[SavedThread]:
        saved = SavedThread(uuid4().hex[:8] if thread is None else thread, self._store)
        with self._store.lock(saved.name):
            yield self._read(saved.name) if existing or saved.exists() else saved

    def _begin(self, saved: SavedThread, question: str) -> None:
        if not question.strip():
            raise UsageError("The question is empty.")
        if len(question) > MAX_QUESTION_CHARACTERS:
            raise UsageError(f"The question is too long: the limit is {MAX_QUESTION_CHARACTERS:,} characters.")
        saved.refuse_new_question_if_waiting()
        given = self._given.copy()
        if saved.name in self._rewound_models:
            given.pop("model", None)
        saved.state["settings"] = settings = with_model(for_next_question(saved.state.get("settings", {}), given))
        message = HumanMessage(question.encode(errors="replace").decode(), id=uuid4().hex)
        update: State = {"messages": [message], "settings": settings}
        saved.write(self._graph_for(saved), update, as_node=START)
        saved.state["messages"] = [*saved.state.get("messages", []), message]

    def _run(self, saved: SavedThread, choice: Choice, observer: Observer | None, *, one_node: bool) -> bool:
        """False if there was nothing to run."""
        decisions = decisions_for(choice, saved, lambda: self._resources.toolbox(saved.state["settings"]))
        if not decisions and saved.status != "unfinished":
            return False
        graph = self._graph_for(saved)
        if observer:
            observer.on_start(saved.name, saved.state["settings"]["model"])
        saved.run(graph, decisions, one_node=one_node, observer=observer)
        return True

    def _finish(self, saved: SavedThread, choice: Choice, observer: Observer | None) -> AgentResult:
        self._run(saved, choice, observer, one_node=False)
        return AgentResult.of(saved.name, saved.state, saved.pending)

    def _advance(self, thread: str, choice: Choice) -> Step | None:
        with self._open(thread) as saved:
            if not self._run(saved, choice, None, one_node=True) and not saved.pending:
                return None
            return Step.all_of(self, saved, diagram_of(self._resources.reader))[-1]

    @staticmethod
    def _model_object(model: str | BaseChatModel | None) -> BaseChatModel | None:
        return model if isinstance(model, BaseChatModel) else None

    def _graph_for(self, saved: SavedThread) -> Graph:
        if not (settings := saved.state.get("settings")):
            raise UsageError(f"The thread {saved.name!r} was cut off before its question was saved. Ask it again.")
        if settings["model"].startswith("<") and isinstance(self._model, str):
            settings = with_model(settings | {"model": self._model})
        tools = self._resources.toolbox(settings).tools
        if missing := [c["tool"] for c in Turn(saved.state).open_calls if not c["refusal"] and c["tool"] not in tools]:
            raise UsageError(f"This thread is about to call {missing[0]}. Go on with an Agent that has that tool.")
        return self._resources.graph(settings, self._model_object(self._rewound_models.get(saved.name, self._model)))
