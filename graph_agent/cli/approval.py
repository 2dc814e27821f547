"""Asking a person about one call, at the terminal."""

import json
import sys
from typing import Any

from graph_agent.cli.arguments import json_object
from graph_agent.cli.common import ask_the_user
from graph_agent.errors import UsageError
from graph_agent.state import Pending


def _edit(args: dict[str, Any]) -> dict[str, Any]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.output import create_output

    session: PromptSession[str] = PromptSession(output=create_output(sys.stderr))
    return json_object(session.prompt("Arguments: ", default=json.dumps(args, ensure_ascii=False)))


def decide(call: Pending, *, offer_always: bool) -> dict[str, Any] | None:
    """Keyword arguments for Agent.resume, or None to leave the call waiting."""
    from graph_agent.views.terminal import show_pending

    show_pending(call)
    always = f", [a]lways for {call['tool']} in this conversation" if offer_always else ""
    try:
        while True:
            word, _, rest = ask_the_user(f"Run it? [y]es, [n]o and why, [e]dit{always}: ").partition(" ")
            match word.lower().rstrip(",.:"), rest.strip():
                case "y" | "yes", "":
                    return {"approve": True}
                case "n" | "no", reason:
                    return {"reject": True, "reason": reason}
                case "a" | "always", "" if offer_always:
                    return {"always": True}
                case "e" | "edit", typed:
                    try:
                        return {"edit": json_object(typed) if typed else _edit(call["args"])}
                    except UsageError as error:
                        print(error, file=sys.stderr)
    except (EOFError, KeyboardInterrupt):
        print(file=sys.stderr)
        return None
