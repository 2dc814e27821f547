"""Tool schemas, rewritten so that they survive Ollama's server."""

import json
from typing import Any

# The server keeps these keys of a parameter and silently drops the rest.
KEPT = {"type", "description", "enum", "items", "properties", "required", "anyOf"}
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
    if "items" in kept:
        kept["items"] = _parameter(kept["items"])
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
