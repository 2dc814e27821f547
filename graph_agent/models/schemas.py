"""Tool schemas, rewritten so that they survive Ollama's server."""

import json
from typing import Any

# The server keeps these keys of a parameter and silently drops the rest.
KEPT = {"type", "description", "enum", "items", "properties", "required", "anyOf"}
ANY_TYPE = ["string", "number", "boolean", "array", "object"]
NOT_WORTH_SAYING = {"title", "additionalProperties", "$schema", "$defs"}


def _parameter(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return {}
    options = [option for option in schema.get("anyOf") or schema.get("oneOf") or [] if option != {"type": "null"}]
    rest = {key: value for key, value in schema.items() if key not in ("anyOf", "oneOf")}
    if len(options) == 1:  # an optional one: many chat templates print only `type`
        return _parameter(options[0] | rest)
    if "const" in rest:
        rest["enum"] = [rest.pop("const")]
    kept = {key: value for key, value in rest.items() if key in KEPT}
    if options:
        kept["anyOf"] = [_parameter(option) for option in options]
    if "properties" in kept:
        kept["properties"] = {name: _parameter(value) for name, value in kept["properties"].items()}
    if isinstance(items := kept.get("items"), list):  # a tuple, in older drafts
        kept["items"] = {"anyOf": [_parameter(item) for item in items]}
    elif "items" in kept:
        kept["items"] = _parameter(items)
    said = [
        f"{key}: {json.dumps(value)}"
        for key, value in rest.items()
        if key not in KEPT | NOT_WORTH_SAYING and (key != "default" or value)
    ]
    if said:
        kept["description"] = f"{kept.get('description', '')} ({', '.join(said)})".strip()
    return kept


def for_ollama(tool: dict[str, Any]) -> dict[str, Any]:
    """Defaults, bounds and patterns move into each parameter's description."""
    return tool | {"function": tool["function"] | {"parameters": _parameter(tool["function"].get("parameters"))}}


def _plain(schema: Any) -> dict[str, Any]:
    """Only what every server's grammar takes. validate holds a call to the rest."""
    schema = _parameter(schema)
    if "anyOf" in schema:
        return {"anyOf": [_plain(option) for option in schema["anyOf"]]}
    if "enum" in schema:
        return {"enum": schema["enum"]}
    plain = {"type": schema.get("type") or ("object" if "properties" in schema else ANY_TYPE)}
    if schema.get("items"):
        plain["items"] = _plain(schema["items"])
    if schema.get("properties"):
        plain |= _object({name: _plain(value) for name, value in schema["properties"].items()})
        plain["required"] = [name for name in schema.get("required", []) if name in schema["properties"]]
    return plain


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": [*properties], "additionalProperties": False}


def reply_schema(tools: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """Fitted by a well-formed call or an answer. Ollama sorts the keys, and "arguments" would come before "name"."""
    calls = [
        _object({"name": {"const": name}, "parameters": _plain(schema) if schema.get("properties") else _object({})})
        for name, schema in tools.items()
    ]
    return {"anyOf": [*calls, _object({"answer": {"type": "string"}})]}
