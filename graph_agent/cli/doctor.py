"""`doctor`: checks on the set-up, each made the way a question would make it."""

import json
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, suppress
from typing import NamedTuple

from graph_agent.agent.resources import Resources, with_model
from graph_agent.cli.common import print_json
from graph_agent.cli.session import flags_of, settings_of
from graph_agent.config import OPTIONS, config_file, in_force
from graph_agent.errors import AgentError, AskAgain, MalformedReply
from graph_agent.models import OPENAI_PREFIX, embedded, server
from graph_agent.models.abilities import Adaptive
from graph_agent.models.advice import unreachable
from graph_agent.models.embeddings import SUGGESTED
from graph_agent.state import Settings
from graph_agent.threads import default_location, open_store
from graph_agent.views.escaping import visible


class Check(NamedTuple):
    name: str
    ok: bool
    detail: str


def _check(name: str, probe: Callable[[], str]) -> Check:
    try:
        return Check(name, True, probe())
    except AgentError as error:
        return Check(name, False, str(error))


def _store() -> str:
    with closing(open_store(default_location())) as store:
        store.sql("DELETE FROM agent_marks WHERE thread = ''")  # a write, which a read-only store refuses
        return f"{len(store.threads())} thread(s) in {store.where}"


def _embedded() -> str:
    if not embedded.folder().exists():
        return "not set up; --embedded does that"
    state = "" if embedded.is_set_up() else ", unfinished (--embedded goes on)"
    return f"{embedded.size_on_disk() / 1e9:.1f} GB in {embedded.folder()}{state}. To remove it, delete that folder."


def _server(settings: Settings) -> str:
    if settings["embedded"] or settings["model"].startswith(OPENAI_PREFIX):
        return "the embedded Ollama" if settings["embedded"] else "the one at OPENAI_BASE_URL"
    url = server.ollama_url()
    if not (version := server.version(url)):
        raise unreachable(url)
    return f"Ollama {version} at {server.without_login(url)}"


def _model(resources: Resources, settings: Settings) -> str:
    """A real request finds a missing model, low memory and a broken stream."""
    model, started = resources.chat_model(settings), time.perf_counter()
    assert isinstance(model, Adaptive)
    tools = resources.toolbox({"tools": ["calculator"]}).definitions
    with suppress(MalformedReply, AskAgain):
        list((model.bind_tools(tools) if model.abilities().native_tools else model).stream("What is 2 + 3?"))
    how = "takes tools" if model.abilities().native_tools else "gets its tools in the prompt"
    if fault := model.known.get("fault_with_tools"):
        how += f" ({fault})"
    how += ", goes on within a corrected reply" if model.continues() else ", is asked anew after a corrected line"
    return f"{settings['model']} {how}, and replied in {time.perf_counter() - started:.1f} s"


def _search(resources: Resources, settings: Settings) -> str:
    if not (embed := resources.embedder(settings)) or not embed.name:
        pull = "" if settings["model"].startswith(OPENAI_PREFIX) else f"run `ollama pull {SUGGESTED}` (46 MB), or "
        return (
            "by words alone, so a question about your doctor misses a note about your GP. For search by meaning, "
            f"{pull}name a model with --embedding-model."
        )
    try:
        embed(["A test."])
    except ConnectionError as error:
        raise AgentError(f"By words alone, since {error}. Pull it, or name another with --embedding-model.") from None
    return f"by words, and by meaning with {embed.name}"


def _settings(options: Namespace) -> str:
    values = in_force(flags_of(options))
    if values["model"][1] == "default":
        values["model"] = with_model(settings_of(options))["model"], "default"
    lines = [
        f"{OPTIONS[name].key} = {json.dumps(value, ensure_ascii=False)} ({where})"
        for name, (value, where) in values.items()
    ]
    return f"\n{'':16}".join([f"{config_file()}{'' if config_file().exists() else ' (not there)'}", *lines])


def checks(options: Namespace) -> Iterator[Check]:
    yield (readable := _check("settings", lambda: _settings(options)))
    if not readable.ok:
        return
    with ExitStack() as stack:
        given = settings_of(options)
        resources = Resources(None, None, stack, may_download=given.get("embedded", False))
        settings = with_model(given)
        yield (reachable := _check("server", lambda: _server(settings)))
        if reachable.ok:
            yield _check("model", lambda: _model(resources, settings))
        yield _check("tools", lambda: ", ".join(resources.toolbox(settings).tools))
        yield _check("threads", _store)
        yield _check("embedded", _embedded)
        if reachable.ok:
            yield _check("search", lambda: _search(resources, settings))


def doctor_command(options: Namespace) -> int:
    done = []
    for check in checks(options):
        done.append(check)
        if not options.json:
            print(f"{'ok' if check.ok else 'FAIL':<6}{check.name:<10}{visible(check.detail)}", flush=True)
    if options.json:
        print_json([check._asdict() for check in [*done[1:], done[0]]])  # a script may count on the server being first
    return 0 if all(check.ok for check in done) else 1
