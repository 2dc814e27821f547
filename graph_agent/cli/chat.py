"""`chat`."""

import shlex
import sys
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from uuid import uuid4

from graph_agent.agent.agent import Agent
from graph_agent.cli.asking import EXIT_STATUS, converse
from graph_agent.cli.common import can_ask_the_user, offer_embedded, open_agent, thread_of
from graph_agent.cli.threads import print_steps
from graph_agent.errors import AgentError
from graph_agent.views.escaping import visible

HELP = """\
/help    this list
/show    the steps of this conversation
/resume  go back to what waits, or on after an error
/new     begin another conversation
/exit    leave (so does Ctrl-D); Ctrl-C stops a reply"""


def _lines(agent: Agent) -> Iterator[str]:
    if not can_ask_the_user():
        yield from iter(sys.stdin.readline, "")
        return
    from prompt_toolkit import PromptSession
    from prompt_toolkit.history import InMemoryHistory

    # History comes from the threads, not from a file of its own that `delete` would leave behind.
    earlier = [info["question"] for info in reversed(agent.threads())]
    session: PromptSession[str] = PromptSession(history=InMemoryHistory(earlier))
    while True:
        try:
            yield session.prompt("> ")
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def chat_command(options: Namespace) -> int:
    offer_embedded(options)
    with open_agent(options) as agent:
        thread, status = thread_of(options, agent) or uuid4().hex[:8], 0
        print(f"Thread {visible(thread)}. /help lists the commands.", file=sys.stderr)
        for line in filter(None, map(str.strip, _lines(agent))):
            try:
                if line in ("/exit", "/quit"):
                    break
                if line == "/new":
                    thread = uuid4().hex[:8]
                    print(f"Thread {thread}.", file=sys.stderr)
                elif line == "/show":
                    print_steps(agent, thread)
                elif line != "/resume" and line.startswith("/") and line[1:].isalpha():
                    print(HELP)
                else:
                    begin = partial(agent.resume, thread) if line == "/resume" else partial(agent.ask, line, thread)
                    status = EXIT_STATUS[converse(agent, options, begin).stop_reason]
            except KeyboardInterrupt:
                print("Stopped. /resume goes on.", file=sys.stderr)
            except AgentError as error:
                print(visible(str(error)), file=sys.stderr)
                status = 1
        if any(info["thread"] == thread for info in agent.threads()):
            print(f"To go on: graph-agent chat -t {shlex.quote(thread)}", file=sys.stderr)
        return 0 if can_ask_the_user() else status
