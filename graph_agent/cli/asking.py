"""`ask` and `resume`."""

import shlex
import sys
import threading
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from uuid import uuid4

from graph_agent import prompts
from graph_agent.agent.agent import Agent
from graph_agent.agent.result import AgentResult
from graph_agent.agent.runner import MAX_QUESTION_CHARACTERS
from graph_agent.cli import data
from graph_agent.cli.approval import decide
from graph_agent.cli.common import (
    can_ask_the_user,
    offer_embedded,
    offer_search_by_meaning,
    open_agent,
    print_json,
    thread_of,
)
from graph_agent.cli.session import given_settings, settings_of
from graph_agent.data.tables.sheets import PIPED_TABLE, looks_like_a_table
from graph_agent.errors import AgentError, UsageError
from graph_agent.files import piped_folder, write_atomically
from graph_agent.views import text
from graph_agent.views.display import Display
from graph_agent.views.escaping import visible

DEFAULT_QUESTION = "What is (11434 + 12341) * 412?"
PATIENCE_SECONDS = 1.0
EXIT_STATUS = {"final_answer": 0, "needs_approval": 3, "max_iterations": 4}


def _piped_input() -> bytes:
    waiting = "Waiting for the end of standard input. If nothing is being piped in, add </dev/null."
    reminder = threading.Timer(PATIENCE_SECONDS, print, [waiting], {"file": sys.stderr, "flush": True})
    reminder.start()
    try:
        return sys.stdin.buffer.read(MAX_QUESTION_CHARACTERS + 1)
    finally:
        reminder.cancel()


def _piped_text() -> str:
    piped = _piped_input() if sys.stdin and not sys.stdin.isatty() else b""
    if b"\0" in piped:
        raise UsageError("The piped input is binary, or text that is not UTF-8.")
    if len(piped) > MAX_QUESTION_CHARACTERS:
        raise UsageError(f"The piped input is too long: the limit is {MAX_QUESTION_CHARACTERS:,} bytes.")
    return piped.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").strip()


def _open_piped_table(options: Namespace, piped: str) -> None:
    """On a new thread with no other data, it can be queried as the table `input`."""
    settings = settings_of(options)
    if options.latest or settings.keys() & {"workspace", "sqlite", "tools"} or not looks_like_a_table(piped):
        return
    with open_agent(options) as agent:
        if options.thread is not None and agent.has(options.thread):
            return
    options.thread = options.thread or uuid4().hex[:8]
    (folder := piped_folder(options.thread)).mkdir(mode=0o700, parents=True, exist_ok=True)
    write_atomically(folder / PIPED_TABLE, piped.encode())
    options.workspace = str(folder / PIPED_TABLE)


def _display(options: Namespace) -> Display:
    if options.json or not sys.stdout.isatty():
        return Display()
    from graph_agent.views.terminal import TerminalDisplay

    return TerminalDisplay()


def converse(agent: Agent, options: Namespace, begin: Callable[..., AgentResult]) -> AgentResult:
    """One turn, shown as it happens, with its approvals asked at the terminal if there is one."""
    display = _display(options)

    def watched(run: Callable[..., AgentResult]) -> AgentResult:
        try:
            with display:
                return run(observer=display)
        except AgentError as error:
            if display.thread and not isinstance(error, UsageError):
                error.add_advice(f"To go on afterwards: graph-agent resume {shlex.quote(display.thread)}")
            raise

    result = watched(begin)
    while result.pending and can_ask_the_user():
        call = result.pending[0]
        if (decision := decide(call, offer_always=options.command == "chat")) is None:
            break
        try:
            result = watched(partial(agent.resume, result.thread, call=call["id"], **decision))
        except UsageError as error:
            if "edit" not in decision:
                raise
            print(visible(str(error)), file=sys.stderr)
    if options.json:
        print_json(result.to_dict())
        if result.pending:
            print(text.resume_advice(result.thread), file=sys.stderr)
    else:
        display.finish(result.to_dict())
        if result.stop_reason == "max_iterations" and any(entry["status"] == "ok" for entry in result.trace[-2:]):
            how = "/resume" if options.command == "chat" else f"graph-agent resume {shlex.quote(result.thread)}"
            print(f"To go on: {how}", file=sys.stderr)
    return result


def ask_command(options: Namespace) -> int:
    data.keep_facts(options)
    if (options.remember or options.forget) and not options.words:
        return 0
    overwrite = bool(options.output) and data.may_overwrite(Path(options.output), is_allowed=options.overwrite)
    typed, piped = " ".join(options.words), _piped_text()
    question = (
        prompts.with_input(typed, piped) if typed and piped else piped or (typed if options.words else DEFAULT_QUESTION)
    )
    if options.thread is None and not options.latest:
        offer_embedded(options)
        offer_search_by_meaning(options)
    if typed and piped:
        _open_piped_table(options, piped)
    with open_agent(options) as agent:
        result = converse(agent, options, partial(agent.ask, question, thread_of(options, agent)))
        if options.output and not result.pending:
            data.export(agent, result.thread, options.output, rows=options.rows, overwrite=overwrite)
        return EXIT_STATUS[result.stop_reason]


def resume_command(options: Namespace) -> int:
    if given_settings(options):
        print("A thread resumes with the model and tools that it began with.", file=sys.stderr)
    with open_agent(options) as agent:
        decision = {name: getattr(options, name) for name in ("approve", "reject", "edit", "call")}
        resume = partial(agent.resume, options.words[0], reason=options.reason or "", **decision)
        return EXIT_STATUS[converse(agent, options, resume).stop_reason]
