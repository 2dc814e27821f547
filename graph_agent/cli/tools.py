"""`tools` and `call`."""

import textwrap
from argparse import Namespace
from contextlib import ExitStack

from graph_agent import prompts
from graph_agent.cli.arguments import json_object
from graph_agent.cli.common import print_json
from graph_agent.cli.session import settings_of
from graph_agent.tools.base import traits
from graph_agent.tools.menu import open_toolbox
from graph_agent.tools.running import Outcome, run_tool
from graph_agent.tools.toolbox import Toolbox
from graph_agent.views.escaping import visible


def print_menu(toolbox: Toolbox) -> None:
    for name, tool in toolbox.tools.items():
        guard = "  [needs approval]" if name in toolbox.guarded else ""
        about = "\n".join(filter(None, [tool.description, traits(tool).get("briefing")]))
        print(visible(f"{prompts.signature(name, toolbox.schemas[name])}{guard}\n{textwrap.indent(about, '    ')}"))


def tools_command(options: Namespace) -> int:
    with ExitStack() as stack:
        toolbox = open_toolbox(settings_of(options), None, stack)
    if options.json:
        functions = [entry["function"] for entry in toolbox.definitions]
        print_json([function | {"needs_approval": function["name"] in toolbox.guarded} for function in functions])
    else:
        print_menu(toolbox)
    return 0


def call_command(options: Namespace) -> int:
    """No approval is asked: the person typed this very call."""
    name, arguments = [*options.words, "{}"][:2]
    json_object(arguments)
    with ExitStack() as stack:
        toolbox = open_toolbox(settings_of(options), None, stack)
        call = toolbox.check({"name": name, "arguments": arguments})
        if call["refusal"]:
            status, output, *_ = Outcome("invalid", call["refusal"]["text"])
        else:
            status, output, *_ = run_tool(toolbox.tools[call["tool"]], call["args"], guarded=call["guarded"])
    if options.json:
        print_json({"tool": call["tool"], "args": call["args"], "output": output, "status": status})
    else:
        print(visible(output))
    return 0 if status == "ok" else 1
