"""Every command and option. Standard library only, so that --help and a usage error are instant."""

import argparse
import json
from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn

from graph_agent.config import MODEL_OPTIONS, PATHS, TOOL_OPTIONS, Option, split_names
from graph_agent.errors import UsageError


class Command(NamedTuple):
    module: str
    operands: str  # [OPTIONAL] in brackets
    summary: str


COMMANDS = {
    "ask": Command("asking", "[QUESTION...]", "answer one question; the word ask may be left out"),
    "chat": Command("chat", "", "a conversation, with approvals inline"),
    "resume": Command("asking", "THREAD", "decide what waits, or go on after a crash or the limit"),
    "threads": Command("threads", "[WORDS...]", "the saved conversations, or those that mention WORDS"),
    "show": Command("threads", "THREAD", "every step of one"),
    "rewind": Command("threads", "THREAD STEP", "copy one up to a step, as a new thread"),
    "undo": Command("threads", "THREAD", "take back its latest change to a file or a database"),
    "delete": Command("threads", "THREAD", "erase one"),
    "tables": Command("data", "", "what was read from each file, and how"),
    "export": Command("data", "THREAD", "its latest result, whole, to the file after -o"),
    "draw": Command("threads", "", "the graph, or with --thread a run on it"),
    "tools": Command("tools", "", "the tools on the menu"),
    "call": Command("tools", "TOOL [JSON]", "one call, checked as a model's would be"),
    "doctor": Command("doctor", "", "what is wrong with the set-up"),
    "eval": Command("evaluate", "[TASKS]", "score a model on a task file"),
}
# Options that mean something to some commands only. Elsewhere they are refused: `ask --approve` approves nothing.
ONLY_FOR = {
    **dict.fromkeys(["approve", "reject", "reason", "edit", "call"], ("resume",)),
    **dict.fromkeys(["limit", "fresh"], ("eval",)),
    **dict.fromkeys(["rows", "overwrite"], ("ask", "export")),
    **dict.fromkeys(["remember", "forget"], ("ask", "chat", "tables")),
    "output": ("ask", "export", "draw", "eval"),
}
ENVIRONMENT = "AGENT_MODEL, OLLAMA_HOST, OPENAI_BASE_URL, OPENAI_API_KEY, AGENT_HOME, AGENT_DATABASE_URL,\n"
ENVIRONMENT += "  AGENT_TIMEOUT, AGENT_KEEP_WARM"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. See `graph-agent --help`.")


def _reading_of(option: Option) -> dict[str, Any]:
    if option.kind is bool:
        return {"action": argparse.BooleanOptionalAction}
    if option.kind is not list:
        return {"metavar": option.metavar, "type": option.kind}
    return {"metavar": option.metavar} | (
        {"action": "append"} if option.name in PATHS else {"action": "extend", "type": split_names}
    )


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *args: Any, **kwargs: Any) -> NoReturn:
        from importlib.metadata import version

        print(f"graph-agent {version('graph-agent')}")
        parser.exit()


def json_object(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise UsageError(f"""{text[:80]!r} is not a JSON object. Write the arguments like '{{"name": "value"}}'.""")
    return value


def build_parser() -> argparse.ArgumentParser:
    commands = "\n".join(f"  {f'{name} {command.operands}':<22}{command.summary}" for name, command in COMMANDS.items())
    parser = _Parser(
        prog="graph-agent",
        usage="graph-agent [COMMAND] [OPTIONS] ...",
        description=f"A tool-using assistant for local models.\n\ncommands:\n{commands}",
        epilog=f"defaults: config.toml in AGENT_HOME, under these names\nenvironment: {ENVIRONMENT}\n"
        "exit status: 0 answered, 1 failed, 2 wrong usage, 3 waits for approval, 4 hit the limit",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("words", nargs="*", help=argparse.SUPPRESS)
    add = parser.add_argument
    add("--version", action=_Version, nargs=0, help="show the version and exit")
    add("--json", action="store_true", help="print JSON")
    add("-t", "--thread", metavar="NAME", help="the thread to begin, continue or draw")
    add("-c", "--continue", dest="latest", action="store_true", help="the latest thread")

    for title, options in (("model", MODEL_OPTIONS), ("tools", TOOL_OPTIONS)):
        group = parser.add_argument_group(title)
        for option in options:
            flags = ["-m"] * (option.name == "model") + [f"--{option.key}"]
            described = option.help + (f" (default {option.default})" if option.default else "")
            group.add_argument(*flags, help=described, **_reading_of(option))

    add = parser.add_argument_group("resume").add_argument
    add("--approve", action="store_true", help="run what waits")
    add("--reject", action="store_true", help="do not run it")
    add("--reason", metavar="TEXT", help="why not, for the model to read")
    add("--edit", type=json_object, metavar="JSON", help="run it with these arguments instead")
    add("--call", metavar="ID", help="decide only this call")

    add = parser.add_argument_group("your data").add_argument
    add("--remember", action="append", metavar="TEXT", help="keep what the data means, for this folder or database")
    add("--forget", metavar="N", help="drop one of those; tables lists them")
    add("--rows", action="store_true", help="with -o: the rows behind the result")
    add("--overwrite", action="store_true", help="with -o: replace a file that exists")

    add = parser.add_argument_group("output, draw and eval").add_argument
    formats = "a result: .csv, .xlsx, .svg or .png; draw: .svg, .png, .mmd, .dot or .html; eval: a folder"
    add("-o", "--output", metavar="PATH", help=formats)
    add("--limit", type=int, metavar="N", help="eval: only the first N tasks")
    add("--fresh", action="store_true", help="eval: start over instead of resuming")
    return parser


def _is_a_question(options: argparse.Namespace) -> bool:
    """A newer command takes a line only when the rest of the line fits it."""
    is_more_than_a_thread = bool(options.words[1:]) or "".join(options.words).endswith("?")
    if options.command == "export":
        return is_more_than_a_thread or (bool(options.words) and not options.output)
    return (options.command == "undo" and is_more_than_a_thread) or (
        options.command == "tables" and bool(options.words)
    )


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """The options, with `command` and its `words`."""
    split = argv.index("--") if "--" in argv else len(argv)
    options = build_parser().parse_intermixed_args(argv[:split])
    options.command = options.words.pop(0) if options.words and options.words[0] in COMMANDS else "ask"
    options.words += argv[split + 1 :]
    if _is_a_question(options):
        options.command, options.words = "ask", [options.command, *options.words]
    if options.command == "export" and not options.output:
        raise UsageError(f"Usage: graph-agent export THREAD -o FILE\n{question_hint('export')}")
    if (options.rows or options.overwrite) and not options.output:
        raise UsageError("--rows and --overwrite go with -o FILE.")

    operands = COMMANDS[options.command].operands.split()
    required = sum(not operand.startswith("[") for operand in operands)
    if not COMMANDS[options.command].operands.endswith("...]") and not required <= len(options.words) <= len(operands):
        usage = " ".join(["graph-agent", options.command, *operands])
        raise UsageError(f"Usage: {usage}\n{question_hint(options.command)}")
    for name, commands in ONLY_FOR.items():
        if (value := getattr(options, name)) is not None and value is not False and options.command not in commands:
            raise UsageError(f"--{name} goes with {' or '.join(commands)}, not with {options.command}.")
    if options.thread is not None and options.latest:
        raise UsageError("Give --thread or --continue, not both.")
    return options


def question_hint(command: str) -> str:
    return f'To ask a question that starts with "{command}", put it in quotes or write `graph-agent ask {command} ...`.'
