"""`tools` and `call`."""

from argparse import Namespace
from contextlib import ExitStack

from graph_agent import prompts
from graph_agent.cli.arguments import json_object
from graph_agent.cli.common import print_json, settings_of
from graph_agent.nodes.calls import check_call
from graph_agent.tools.menu import open_toolbox
from graph_agent.tools.running import Outcome, run_tool
from graph_agent.views.escaping import visible


def tools_command(options: Namespace) -> int:
    with ExitStack() as stack:
        toolbox = open_toolbox(settings_of(options), None, stack)
    menu = [
        entry["function"] | {"needs_approval": entry["function"]["name"] in toolbox.guarded}
        for entry in toolbox.definitions
    ]
    if options.json:
        print_json(menu)
        return 0
    for tool in menu:
        guard = "  [needs approval]" if tool["needs_approval"] else ""
        print(visible(f"{prompts.signature(tool['name'], tool['parameters'])}{guard}\n    {tool['description']}"))
    return 0


def call_command(options: Namespace) -> int:
    """No approval is asked: the person typed this very call."""
    name, arguments = [*options.words, "{}"][:2]
    json_object(arguments)
    with ExitStack() as stack:
        toolbox = open_toolbox(settings_of(options), None, stack)
        call = check_call({"name": name, "arguments": arguments}, toolbox)
        if call["refusal"]:
            status, output = Outcome("invalid", call["refusal"]["text"])
        else:
            status, output = run_tool(toolbox.tools[call["tool"]], call["args"], guarded=call["guarded"])
    if options.json:
        print_json({"tool": call["tool"], "args": call["args"], "output": output, "status": status})
    else:
        print(visible(output))
    return 0 if status == "ok" else 1
