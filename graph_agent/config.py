"""How the options of a run combine with those that its thread began with."""

from pathlib import Path
from typing import Any, cast

from graph_agent.errors import UsageError
from graph_agent.state import Settings

PLACES = ("workspace", "sqlite", "mcp")
MIN_CONTEXT = 1024


def _absolute(path: str | Path) -> str:
    return str(Path(path).expanduser().resolve())


def settings_from(**options: Any) -> Settings:
    """Only the options that were given, in a form that means the same from any folder."""
    given = {name: value for name, value in options.items() if value is not None and value is not False}
    for name in given.keys() & PLACES:
        given[name] = _absolute(given[name])
    for name in given.keys() & {"tools", "ask_before", "trust", "tools_from"}:
        items = [given[name]] if isinstance(given[name], str | Path) else given[name]
        given[name] = [_absolute(item) if name == "tools_from" else item for item in items]
    if given.get("max_iterations", 1) < 1:
        raise UsageError("--max-iterations must be 1 or more.")
    if given.get("context", MIN_CONTEXT) < MIN_CONTEXT:
        raise UsageError(f"--context must be {MIN_CONTEXT} tokens or more.")
    return cast("Settings", given)


def for_next_question(stored: Settings, given: Settings) -> Settings:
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
