"""Every option once. A flag beats the environment, which beats config.toml, which beats the default.

Only the standard library is imported at the top, so that --help is instant.
"""

import difflib
import os
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from graph_agent.errors import UsageError

if TYPE_CHECKING:
    from graph_agent.state import Settings

DEFAULT_MODEL = "qwen3:8b"
DEFAULT_CONTEXT = 8192
DEFAULT_MAX_ITERATIONS = 5
DEFAULT_ATTEMPTS = 3
MIN_CONTEXT = 1024
PLACES = ("workspace", "sqlite", "mcp")
PATHS = (*PLACES, "tools_from")


class Option(NamedTuple):
    name: str
    kind: type
    metavar: str
    help: str
    default: object = None
    variable: str = ""

    @property
    def key(self) -> str:
        return self.name.replace("_", "-")


MODEL_OPTIONS = [
    Option("model", str, "NAME", "an Ollama model, or openai:NAME", DEFAULT_MODEL, "AGENT_MODEL"),
    Option("embedded", bool, "", "install and run a private Ollama, downloading what it needs"),
    Option("keep_warm", float, "MINUTES", "how long the private Ollama stays idle", 10, "AGENT_KEEP_WARM"),
    Option("system", str, "TEXT", "your own instructions, added to ours"),
    Option("think", bool, "", "let a thinking model think"),
    Option("max_iterations", int, "N", "model calls for one question", DEFAULT_MAX_ITERATIONS),
    Option(
        "attempts",
        int,
        "N",
        f"sources to try for a question, or solutions to compare; {DEFAULT_ATTEMPTS} at most unless given",
    ),
    Option("embedding_model", str, "NAME", "for search by meaning, or none; without it, one that Ollama has"),
    Option("context", int, "TOKENS", "context size; a reply may fill an eighth", DEFAULT_CONTEXT),
]
TOOL_OPTIONS = [
    Option("tools", list, "A,B", "offer only these"),
    Option("ask_before", list, "A,B|all", "these need a yes too"),
    Option("workspace", str, "PATH", "a folder or one file to ask about, and to change after a yes"),
    Option("sqlite", str, "FILE", "a database to query, and to change after a yes"),
    Option("tools_from", list, "FILE.py", "your own functions and LangChain tools"),
    Option("mcp", str, "FILE.json", "the tools of the servers in an mcpServers file"),
    Option("trust", list, "A,B", "MCP servers or tools that need no yes"),
]
OPTIONS = {option.name: option for option in MODEL_OPTIONS + TOOL_OPTIONS}
KINDS = {
    str: "text in quotes",
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    list: "a list of texts",
}


def split_names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _checked(option: Option, value: Any, file: Path) -> Any:
    if option.kind is list and isinstance(value, str):
        value = [value] if option.name in PATHS else split_names(value)
    fits = type(value) is option.kind or (option.kind is float and type(value) is int)
    if not fits or (option.kind is list and not all(isinstance(item, str) for item in value)):
        raise UsageError(f"{file}: {option.key} must be {KINDS[option.kind]}.")
    if option.name not in PATHS:
        return value
    paths = [str(file.parent / Path(path).expanduser()) for path in (value if option.kind is list else [value])]
    return paths if option.kind is list else paths[0]


def config_file() -> Path:
    from graph_agent.files import agent_home

    return agent_home() / "config.toml"


def from_the_file() -> dict[str, Any]:
    from graph_agent.files import read_text

    if not (file := config_file()).exists():
        return {}
    try:
        written = tomllib.loads(read_text(file))
    except tomllib.TOMLDecodeError as error:
        advice = "Write key = \"text\", with a Windows path in 'single quotes'"
        raise UsageError(f"{file} is not valid TOML: {error}. {advice}.") from None
    values = {}
    for key, value in written.items():
        if not (option := OPTIONS.get(key.replace("-", "_"))):
            nearest = difflib.get_close_matches(key.lower(), [option.key for option in OPTIONS.values()], 1, 0)[0]
            raise UsageError(f"{file}: there is no setting {key!r}. The nearest is {nearest!r}.")
        values[option.name] = _checked(option, value, file)
    return values


def from_the_environment() -> dict[str, Any]:
    values = {}
    for option in (option for option in OPTIONS.values() if option.variable and os.environ.get(option.variable)):
        try:
            values[option.name] = option.kind(os.environ[option.variable])
        except ValueError:
            raise UsageError(f"{option.variable} must be {KINDS[option.kind]}.") from None
    return values


def in_force(flags: dict[str, Any]) -> dict[str, tuple[Any, str]]:
    """For a new thread: each option that has a value, and where that was set."""
    layers = {
        "default": {name: option.default for name, option in OPTIONS.items()},
        "config.toml": from_the_file(),
        "environment": from_the_environment(),
        "flag": flags,
    }
    return {
        name: (value, where) for where, layer in layers.items() for name, value in layer.items() if value is not None
    }


def _absolute(path: str | Path) -> str:
    return str(Path(path).expanduser().resolve())


def settings_from(**options: Any) -> "Settings":
    """Only the options that were given, in a form that means the same from any folder."""
    given = {
        name: value for name, value in options.items() if value is not None and (value is not False or name == "think")
    }
    for name in given.keys() & PLACES:
        given[name] = _absolute(given[name])
    for name in given.keys() & {"tools", "ask_before", "trust", "tools_from"}:
        items = [given[name]] if isinstance(given[name], str | Path) else given[name]
        given[name] = [_absolute(item) if name == "tools_from" else item for item in items]
    for name in ("max_iterations", "attempts"):
        if given.get(name, 1) < 1:
            raise UsageError(f"--{OPTIONS[name].key} must be 1 or more.")
    if given.get("context", MIN_CONTEXT) < MIN_CONTEXT:
        raise UsageError(f"--context must be {MIN_CONTEXT} tokens or more.")
    return cast("Settings", given)


def with_defaults(given: "Settings", defaults: "Settings") -> "Settings":
    """A guard among the defaults stays beside those that are given."""
    guards = sorted({*defaults.get("ask_before", []), *given.get("ask_before", [])})
    return defaults | given | cast("Settings", {"ask_before": guards} if guards else {})


def for_next_question(stored: "Settings", given: "Settings") -> "Settings":
    """What is given wins, except that a guard is never lifted and a place never moves under an old "always"."""
    for place in PLACES:
        if place in stored and place in given and stored.get(place) != given.get(place):
            raise UsageError(f"This thread's --{place} is {stored.get(place)}. Start a new thread to use another.")
    merged = stored | given
    if "model" in given and given["model"] != stored.get("model"):
        merged["model_object"] = given.get("model_object", False)
        merged["embedded"] = given.get("embedded", False)
    if guards := {*stored.get("ask_before", []), *given.get("ask_before", [])}:
        merged["ask_before"] = sorted(guards)
    return merged
