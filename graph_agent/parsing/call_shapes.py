"""The shapes of a call written as text: JSON, XML and Python. Each reader takes one candidate and may find none."""

import ast
import json
import re
from collections.abc import Collection
from typing import Any

from graph_agent.parsing.arguments import match_tool_name
from graph_agent.parsing.literals import MAX_FORGIVEN_LENGTH, UNREADABLE, parse_python, plain_data
from graph_agent.state import RawCall

NAME_KEYS = ("name", "tool", "tool_name", "function", "function_name", "action")
ARGUMENT_KEYS = ("arguments", "parameters", "args", "params", "input", "tool_input", "action_input")
XML_PARAMETER = re.compile(
    r'<param(?:eter)?(?:=| name=)"?([\w-]{1,80})"?>|<arg_key>(\w{1,80})</arg_key>\s{0,8}<arg_value>|<(\w{1,80})>'
)


def _raw(name: str, arguments: Any) -> RawCall:
    return {"name": name, "arguments": json.dumps(arguments)}


def json_calls(data: Any, tools: Collection[str]) -> list[RawCall]:
    if not isinstance(data, dict):
        return []
    for wrapper in ("tool_calls", "tool_call", "function_call", "function"):
        if isinstance(inner := data.get(wrapper), dict | list):
            items = inner if isinstance(inner, list) else [inner]
            return [call for item in items for call in json_calls(item, tools)]
    name_key = next((key for key in NAME_KEYS if isinstance(data.get(key), str)), None)
    if not name_key or "description" in data:  # a tool's definition is no call
        return []
    name, rest = data[name_key], {key: value for key, value in data.items() if key not in (name_key, "type", "id")}
    known = match_tool_name(name, tools)
    if argument_key := next((key for key in ARGUMENT_KEYS if key in rest), None):
        is_call = known or (len(rest) == 1 and argument_key in ARGUMENT_KEYS[:2])
        return [_raw(name, rest[argument_key])] if is_call else []
    return [_raw(name, rest)] if known and (not rest or name_key != "name") else []


def _xml_arguments(body: str) -> dict[str, str] | str:
    """The parameters' tags, or the bare text where there are none, which may be JSON."""
    arguments, position = {}, 0
    while not body.lstrip().startswith("{") and (opening := XML_PARAMETER.search(body, position)):
        tag = "arg_value" if opening[2] else re.split(r"[= >]", opening[0][1:])[0]
        if (position := body.find(f"</{tag}>", opening.end())) < 0:
            break
        # One newline on each side belongs to the markup; any more belong to the value.
        value = body[opening.end() : position].removeprefix("\n").removesuffix("\n")
        arguments[opening[1] or opening[2] or opening[3]] = value
    return arguments or body.strip()


def xml_call(name: str, body: str) -> RawCall:
    wrapped = re.fullmatch(r"<(arguments|parameters)>(.*)</\1>", body.strip(), re.DOTALL)
    return _raw(name, _xml_arguments((wrapped[2] if wrapped else body).lstrip()))


def python_calls(source: str, schemas: dict[str, Any]) -> list[RawCall]:
    """Only literals are read as arguments. Nothing is evaluated."""
    try:
        node = parse_python(source) if len(source) <= MAX_FORGIVEN_LENGTH else None
        if not isinstance(node, ast.Call) or not (tool := match_tool_name(ast.unparse(node.func), schemas)):
            return []
        named = [*zip(list(schemas[tool].get("properties", {}))[: len(node.args)], node.args, strict=True)]
        named += [(str(keyword.arg), keyword.value) for keyword in node.keywords]
        return [_raw(ast.unparse(node.func), {key: plain_data(ast.literal_eval(value)) for key, value in named})]
    except UNREADABLE:
        return []
