"""`threads`, `show`, `rewind`, `delete` and `draw`."""

import shlex
import sys
from argparse import Namespace
from datetime import datetime

from graph_agent.agent.agent import Agent
from graph_agent.cli.arguments import question_hint
from graph_agent.cli.common import open_agent, print_json, thread_of
from graph_agent.errors import UsageError
from graph_agent.views.escaping import visible
from graph_agent.views.text import one_line


def threads_command(options: Namespace) -> int:
    with open_agent(options) as agent:
        threads = agent.mentioning(options.words) if options.words else agent.threads()
    if options.json:
        print_json(threads)
        return 0
    if not threads:
        none = f"No thread mentions that.\n{question_hint('threads')}" if options.words else "There are no threads yet."
        print(none, file=sys.stderr)
    width = max((len(info["thread"]) for info in threads), default=0)
    for info in threads:
        updated = datetime.fromisoformat(info["updated"]).astimezone()
        question = one_line(info["question"], 70)
        print(f"{info['thread']:<{width}}  {updated:%Y-%m-%d %H:%M}  {info['status']:<10}  {question}")
    return 0


def print_steps(agent: Agent, thread: str) -> None:
    steps = agent.history(thread)
    for step in steps:
        print(step)
    if not steps or steps[-1].next not in ("END", None):
        info = next(info for info in agent.threads() if info["thread"] == thread)
        print(f"Unfinished: {one_line(info['question'])}\nTo go on: graph-agent resume {shlex.quote(thread)}")


def show_command(options: Namespace) -> int:
    thread = options.words[0]
    with open_agent(options) as agent:
        if options.json:
            print_json({"thread": thread, "steps": [step.to_dict() for step in agent.history(thread)]})
        else:
            print_steps(agent, thread)
    return 0


def rewind_command(options: Namespace) -> int:
    thread, step = options.words
    if not step.isdecimal():
        raise UsageError(f"STEP is a number from `graph-agent show`, not {step!r}.\n{question_hint('rewind')}")
    with open_agent(options) as agent:
        copy = agent.rewind(thread, int(step), model=options.model, into=options.thread)
    if options.json:
        print_json({"thread": copy})
    else:
        print(copy)
    print(
        f"This new thread is {thread} up to step {step}. Files and databases are not restored, and approvals do not "
        f"carry over.\nTo go on: graph-agent resume {shlex.quote(copy)}",
        file=sys.stderr,
    )
    return 0


def undo_command(options: Namespace) -> int:
    with open_agent(options) as agent:
        print(visible(agent.undo(options.words[0])))
    return 0


def delete_command(options: Namespace) -> int:
    with open_agent(options) as agent:
        agent.delete(options.words[0])
    print(f"Deleted {options.words[0]}.", file=sys.stderr)
    return 0


def draw_command(options: Namespace) -> int:
    with open_agent(options) if options.thread is not None or options.latest else Agent() as agent:
        picture = agent.draw(options.output, thread_of(options, agent))
    if options.output:
        print(f"Wrote {options.output}.", file=sys.stderr)
    else:
        print(picture)
    return 0
