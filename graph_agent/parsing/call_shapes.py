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
PARAMETER = (
    r'<(?:\w+:)?param(?:eter)?(?:=| name=)"?([\w-]{1,80})"?[^<>]{0,40}>'
    r"|<arg_key>(\w{1,80})</arg_key>\s{0,8}<arg_value>"
)
END_OF_CALL = r"</(?:\w+:)?(?:function|invoke|tool\w*|arguments|parameters)>|<function=|<tool_call>"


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


def tagged_arguments(text: str, position: int, names: Collection[str]) -> tuple[dict[str, str], int]:
    """The parameters from `position` on, and where they end. A tag that is never closed ends at the next one."""
    opening = re.compile(rf"{PARAMETER}|<({'|'.join(map(re.escape, names)) or '(?!)'})>")
    arguments = {}
    while tag := opening.match(text, position):
        closing = f"</{'arg_value' if tag[2] else re.split('[= >]', tag[0][1:])[0]}>"
        following = re.compile(f"{re.escape(closing)}|{opening.pattern}|{END_OF_CALL}").search(text, tag.end())
        end = following.start() if following else len(text)
        if following and following[0] != closing and not opening.match(following[0]):
            closed_at, next_tag = text.find(closing, end), opening.search(text, end)
            end = closed_at if 0 <= closed_at < (next_tag.start() if next_tag else len(text)) else end
        # One newline on each side belongs to the markup; any more belong to the value.
        arguments[tag[1] or tag[2] or tag[3]] = text[tag.end() : end].removeprefix("\n").removesuffix("\n")
        position = end + len(closing) * text.startswith(closing, end)
        while text[position : position + 1].isspace():
            position += 1
    return arguments, position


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
