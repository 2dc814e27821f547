"""Opening, running and copying the threads of one Agent. Its steps drive a thread through this too."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import HumanMessage
from langgraph.graph import START

from graph_agent.agent.decisions import Choice, decisions_for
from graph_agent.agent.resources import Resources, model_settings, with_model
from graph_agent.agent.saved_thread import Observer, SavedThread
from graph_agent.config import for_next_question, with_defaults
from graph_agent.errors import UsageError
from graph_agent.nodes.plumbing import Graph
from graph_agent.state import Settings, State
from graph_agent.threads import Store
from graph_agent.turn import Turn

MAX_QUESTION_CHARACTERS = 2_000_000


class Runner:
    def __init__(self, store: Store, resources: Resources, given: Settings, model: str | BaseChatModel | None) -> None:
        self.store, self.resources, self.given, self.model = store, resources, given, model
        self.defaults: Settings = {}  # for new threads only
        self._rewound_models: dict[str, str | BaseChatModel] = {}

    def read(self, thread: str) -> SavedThread:
        saved = SavedThread(thread, self.store)
        saved.must_exist()
        saved.load(self.resources.reader)
        return saved

    @contextmanager
    def open(self, thread: str | None, *, existing: bool = True) -> Iterator[SavedThread]:
        saved = SavedThread(uuid4().hex[:8] if thread is None else thread, self.store)
        with self.store.lock(saved.name):
            yield self.read(saved.name) if existing or saved.exists() else saved

    def begin(self, saved: SavedThread, question: str, more: Settings | None = None) -> None:
        if not question.strip():
            raise UsageError("The question is empty.")
        if len(question) > MAX_QUESTION_CHARACTERS:
            raise UsageError(f"The question is too long: the limit is {MAX_QUESTION_CHARACTERS:,} characters.")
        saved.refuse_new_question_if_waiting()
        given = self.given | (more or {})
        if saved.name in self._rewound_models:
            given.pop("model", None)
            given.pop("model_object", None)
        if "settings" not in saved.state:
            given = with_defaults(given, self.defaults)
        saved.state["settings"] = settings = with_model(for_next_question(saved.state.get("settings", {}), given))
        message = HumanMessage(question.encode(errors="replace").decode(), id=uuid4().hex)
        update: State = {"messages": [message], "settings": settings}
        saved.write(self._graph_for(saved), update, as_node=START)
        saved.state["messages"] = [*saved.state.get("messages", []), message]

    def run(self, saved: SavedThread, choice: Choice, observer: Observer | None, *, one_node: bool) -> bool:
        """False if there was nothing to run."""
        decisions = decisions_for(choice, saved, lambda: self.resources.toolbox(saved.state["settings"]))
        goes_on = not one_node and Turn(saved.state).stopped_in_progress
        if not decisions and not goes_on and saved.status != "unfinished":
            return False
        graph = self._graph_for(saved)
        if goes_on:
            saved.go_on_after_the_limit(graph)
        if observer:
            observer.on_start(saved.name, saved.state["settings"]["model"])
        saved.run(graph, decisions, one_node=one_node, observer=observer)
        return True

    def rewind(
        self, thread: str, step: int, output: str | None, model: str | BaseChatModel | None, into: str | None = None
    ) -> str:
        if not isinstance(output, str | None):
            raise UsageError(f"output must be text, not {type(output).__name__}. Write it in quotes.")
        state = self.read(thread).first_steps(step, output)
        if model:
            given = model_settings(model) | {"embedded": self.given.get("embedded", False)}
            state["settings"] = with_model(for_next_question(state["settings"], given))
        with self.open(into, existing=False) as copy:
            if copy.exists():
                raise UsageError(f"The thread {copy.name!r} exists already. Pick another name.")
            if model := model or self._rewound_models.get(thread):
                self._rewound_models[copy.name] = model
            copy.write(self.resources.reader, state, as_node=state["steps"][-1]["node"])
            copy.state = state
            if len(state["steps"]) < step:  # guarded calls were taken back to the reply, to be asked again
                copy.run(self._graph_for(copy), one_node=True)
            if copy.state["steps"][-1]["outcome"] == "needs a yes":
                copy.run(self._graph_for(copy), one_node=True)
            self.store.note(copy.name, copy.status, Turn(copy.state).question)
            return copy.name

    def _graph_for(self, saved: SavedThread) -> Graph:
        if not (settings := saved.state.get("settings")):
            raise UsageError(f"The thread {saved.name!r} was cut off before its question was saved. Ask it again.")
        if settings.get("model_object") and isinstance(self.model, str):
            settings = with_model(settings | {"model": self.model, "model_object": False})
        tools = self.resources.toolbox(settings).tools
        if missing := [c["tool"] for c in Turn(saved.state).open_calls if not c["refusal"] and c["tool"] not in tools]:
            raise UsageError(f"This thread is about to call {missing[0]}. Go on with an Agent that has that tool.")
        return self.resources.graph(settings, self._rewound_models.get(saved.name, self.model))
