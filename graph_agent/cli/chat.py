"""`chat`."""

import re
import shlex
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from uuid import uuid4

from graph_agent import prompts
from graph_agent.agent.exporting import latest_query
from graph_agent.agent.result import AgentResult
from graph_agent.cli import data
from graph_agent.cli.asking import EXIT_STATUS, converse
from graph_agent.cli.common import can_ask_the_user, offer_embedded, offer_search_by_meaning, open_agent, thread_of
from graph_agent.cli.session import Session
from graph_agent.cli.threads import print_steps
from graph_agent.cli.tools import print_menu
from graph_agent.errors import AgentError, UsageError
from graph_agent.views.escaping import visible
from graph_agent.views.text import one_line

COMMANDS = {
    "/help": "this list",
    "/show": "the steps of this conversation",
    "/rows": "the rows behind the latest result",
    "/export": "write that result to the FILE after it; with --rows, the rows behind it",
    "/sql": "edit the latest query and run it, or run the one after it",
    "/tables": "what was read from each file, and how",
    "/use": "begin a conversation on the one FILE after it, or alone, on the folder again",
    "/remember": "keep what the data means, or alone, list that",
    "/forget": "drop the remembered fact with the number after it",
    "/tools": "the tools on the menu",
    "/model": "the model, or with a NAME after it, another from now on",
    "/retry": "ask the last question again, in a copy of this conversation",
    "/undo": "take back the latest change",
    "/resume": "go back to what waits, or on after an error or the limit",
    "/new": "begin another conversation",
    "/exit": "leave (so does Ctrl-D); Ctrl-C stops a reply",
}
COMMAND = re.compile(r"(/[^\W\d]*)[?!.]?(?:\s+(.*))?", re.DOTALL)  # /etc/hosts is none
RECAP_CHARACTERS = 400


def _lines(agent: Session) -> Iterator[str]:
    if not can_ask_the_user():
        yield from iter(sys.stdin.readline, "")
        return
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import WordCompleter
    from prompt_toolkit.history import InMemoryHistory

    # History comes from the threads, not from a file of its own that `delete` would leave behind.
    history = InMemoryHistory([info["question"] for info in reversed(agent.threads())])
    completer = WordCompleter(list(COMMANDS), meta_dict=COMMANDS, sentence=True)
    session: PromptSession[str] = PromptSession(history=history, completer=completer, complete_while_typing=False)
    while True:
        try:
            yield session.prompt("> ")
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def _say(message: str) -> None:
    print(visible(message), file=sys.stderr)


class Chat:
    def __init__(self, agent: Session, options: Namespace) -> None:
        self.agent, self.options, self.status = agent, options, 0
        self.thread = thread_of(options, agent) or uuid4().hex[:8]

    def recap(self) -> None:
        _say(f"Thread {self.thread}. /help lists the commands.")
        if self.agent.has(self.thread):
            turn = self.agent.last_turn(self.thread)
            ending = turn.messages[-1].text if turn.finished else "That turn is not finished. /resume goes on."
            _say(
                f"> {one_line(turn.question[-RECAP_CHARACTERS:])}\n{one_line(ending, RECAP_CHARACTERS)}".replace(
                    "\\n", "\n"
                )
            )

    def converse(self, begin: Callable[..., AgentResult]) -> None:
        self.status = EXIT_STATUS[converse(self.agent, self.options, begin).stop_reason]

    def keep_fact(self, text: str, *, forgets: bool) -> None:
        database = data.database_of(self.agent.settings(self.thread))
        if forgets:
            _say(f"Forgot: {database.memory.forget(text)}")
        elif text:
            database.memory.remember(text.strip('"'))
        data.print_facts(database)

    def run_query(self, sql: str) -> None:
        data.database_of(self.agent.settings(self.thread))
        if not sql:
            sql = latest_query(self.agent.last_turn(self.thread).state if self.agent.has(self.thread) else {})["args"][
                "sql"
            ]
            if not can_ask_the_user():
                print(visible(sql))
                return
            from prompt_toolkit import prompt

            sql = prompt("sql> ", default=sql)
        if not prompts.is_own_query(question := prompts.own_query(sql)):
            raise UsageError("/sql runs one SELECT, so nothing was done.")
        self.converse(partial(self.agent.ask, question, self.thread))

    def obey(self, command: str, rest: str) -> None:
        if command not in COMMANDS or command == "/help":
            print("\n".join(f"{name:<11}{summary}" for name, summary in COMMANDS.items()))
        elif command == "/model":
            if rest:
                self.agent.use_model(rest, self.thread)
            print(visible(f"The model is {self.agent.settings(self.thread)['model']}."))
        elif command in ("/remember", "/forget"):
            self.keep_fact(rest, forgets=command == "/forget")
        elif command == "/use":
            self.agent.use_file(rest.strip("\"'"))
            self.obey("/new", "")
        elif command == "/sql":
            self.run_query(rest)
        elif command == "/export":
            name = re.sub(r"(^|\s)--rows\b", "", rest).strip(" \"'")
            data.export(self.agent, self.thread, name or "nothing", rows="--rows" in rest.split())
        elif rest:
            raise UsageError(f"{command} takes nothing after it, so nothing was done.")
        elif command == "/tools":
            print_menu(self.agent.toolbox(self.thread))
        elif command == "/tables":
            data.print_tables(data.database_of(self.agent.settings(self.thread)))
        elif command == "/new":
            self.thread = uuid4().hex[:8]
            _say(f"Thread {self.thread}.")
        elif not self.agent.has(self.thread):
            raise UsageError("Nothing has been asked in this conversation yet.")
        elif command == "/show":
            print_steps(self.agent, self.thread)
        elif command == "/rows":
            data.print_rows(self.agent.last_turn(self.thread).state)
        elif command == "/undo":
            print(visible(self.agent.undo(self.thread)))
        elif command == "/resume":
            self.converse(partial(self.agent.resume, self.thread))
        else:
            question = self.agent.last_turn(self.thread).question
            self.thread = self.agent.before_the_last_turn(self.thread) or uuid4().hex[:8]
            _say(f"Thread {self.thread}, a copy without the last answer.")
            self.converse(partial(self.agent.ask, question, self.thread))


def chat_command(options: Namespace) -> int:
    data.keep_facts(options)
    offer_embedded(options)
    offer_search_by_meaning(options)
    with open_agent(options) as agent:
        chat = Chat(agent, options)
        chat.recap()
        for line in filter(None, map(str.strip, _lines(agent))):
            try:
                if not (command := COMMAND.fullmatch(line)):
                    chat.converse(partial(agent.ask, line, chat.thread))
                elif command[1].lower() in ("/exit", "/quit"):
                    break
                else:
                    chat.obey(command[1].lower(), command[2] or "")
            except (KeyboardInterrupt, EOFError):
                _say("Stopped. /resume goes on.")
            except AgentError as error:
                _say(str(error))
                chat.status = 1
        if agent.has(chat.thread):
            _say(f"To go on: graph-agent chat -t {shlex.quote(chat.thread)}")
        return 0 if can_ask_the_user() else chat.status
