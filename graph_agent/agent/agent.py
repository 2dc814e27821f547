"""Agent: what the command line and the notebooks call."""

import atexit
import shutil
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from langchain_core.language_models import BaseChatModel
from langchain_core.tools import BaseTool

from graph_agent.agent.decisions import Choice
from graph_agent.agent.resources import Resources, model_settings, with_model
from graph_agent.agent.result import AgentResult
from graph_agent.agent.runner import Runner
from graph_agent.agent.saved_thread import Observer, SavedThread
from graph_agent.agent.stepping import Step, Stepper
from graph_agent.checks import Check
from graph_agent.config import settings_from
from graph_agent.errors import UsageError
from graph_agent.files import piped_folder
from graph_agent.nodes.plumbing import Graph
from graph_agent.threads import ThreadInfo, open_store
from graph_agent.threads.marks import undo
from graph_agent.tools.toolbox import as_tool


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
        checks: Iterable[Check] | None = None,
        system: str | None = None,
        think: bool | None = None,
        attempts: int | None = None,
        embedding_model: str | None = None,
    ) -> None:
        if isinstance(tools, str | BaseTool) or not isinstance(tools, Iterable | None):
            raise UsageError("tools must be a list. Put brackets around a single one.")
        listed = None if tools is None else list(tools)
        own = None if listed is None else [as_tool(tool) for tool in listed if not isinstance(tool, str)]
        names = [tool for tool in listed or [] if isinstance(tool, str)]
        given = model_settings(model) | settings_from(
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
            system=system,
            think=think,
            attempts=attempts,
            embedding_model=embedding_model,
        )
        self._store = open_store(store)
        self._stack = ExitStack()
        self._stack.callback(self._store.close)
        self._resources = Resources(
            own,
            self._store.checkpointer,
            self._stack,
            may_download=embedded,
            checks=None if checks is None else tuple(checks),
        )
        self._runner = Runner(self._store, self._resources, given, model)
        atexit.register(self._stack.close)

    def ask(self, question: str, thread: str | None = None, *, observer: Observer | None = None) -> AgentResult:
        """One turn, on a new thread or after the earlier turns of `thread`."""
        with self._runner.open(thread, existing=False) as saved:
            self._runner.begin(saved, question)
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
        """Decide what waits (all of it, or the one `call`), or with no decision go on after a crash or the limit."""
        with self._runner.open(thread) as saved:
            return self._finish(saved, Choice(approve, reject, reason, edit, always, call), observer)

    def steps(self, question: str | None = None, thread: str | None = None) -> Stepper:
        """One node for each `next()`. Without a question, goes on from where `thread` stands."""
        if question is None and thread is None:
            raise UsageError("steps() needs a question, or a thread to go on with.")
        with self._runner.open(thread, existing=question is None) as saved:
            if question is not None:
                self._runner.begin(saved, question)
            return Stepper(self._runner, saved.name)

    def history(self, thread: str) -> list[Step]:
        """Every step of a thread, and last the approval that it waits for, if it does."""
        return Step.all_of(self._runner, self._runner.read(thread))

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
        return self._runner.rewind(thread, step, output, model, into)

    def undo(self, thread: str) -> str:
        """Take back the thread's latest change, unless the file or database has changed since. Says what was done."""
        with self._runner.open(thread):
            return undo(self._store, thread)

    def export(self, thread: str, path: str | Path, *, rows: bool = False, overwrite: bool = False) -> str:
        """Write the latest result, or the `rows` behind it, as .csv or .xlsx; or its chart as .svg or .png."""
        from graph_agent.agent.exporting import export

        return export(self._runner.read(thread).state, Path(path).expanduser(), rows=rows, overwrite=overwrite)

    def delete(self, thread: str) -> None:
        SavedThread(thread, self._store).must_exist()
        with self._store.lock(thread), self._store.explaining_errors():
            self._store.delete(thread)
        shutil.rmtree(piped_folder(thread), ignore_errors=True)

    def draw(self, path: str | Path | None = None, thread: str | None = None) -> str:
        """The graph, or a thread's run on it, as text for a terminal; also saved to `path` in its suffix's format."""
        from graph_agent.views import drawing

        run = self._runner.read(thread).run_record() if thread else None
        return drawing.draw(self._resources.reader, run, Path(path) if path else None)

    @property
    def graph(self) -> Graph:
        """The compiled LangGraph graph that new threads run on."""
        return self._resources.graph(with_model(self._runner.given), self._runner.model)

    def close(self) -> None:
        atexit.unregister(self._stack.close)
        self._stack.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        return self._resources.reader._repr_mimebundle_()

    def _finish(self, saved: SavedThread, choice: Choice, observer: Observer | None) -> AgentResult:
        self._runner.run(saved, choice, observer, one_node=False)
        return AgentResult.of(saved.name, saved.state, saved.pending)


def ask_in(agent: Agent, question: str, places: dict[str, Path], thread: str | None = None) -> AgentResult:
    """With another workspace or database than the agent's own."""
    with agent._runner.open(thread, existing=False) as saved:
        agent._runner.begin(saved, question, settings_from(**places))
        return agent._finish(saved, Choice(), None)
