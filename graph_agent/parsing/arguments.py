"""Arguments with one reading are repaired to fit the schema; for the rest, the problem is named."""

import json
import math
import re
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from typing import Any

from langchain_core.tools import BaseTool
from pydantic import BaseModel, ValidationError

from graph_agent import prompts
from graph_agent.parsing.literals import read_forgivingly, read_literal
from graph_agent.state import Repair

Schema = dict[str, Any]

WRAPPERS = ("arguments", "parameters", "args", "kwargs", "input", "properties")
SCHEMA_WORDS = {"type", "properties", "required", "description", "title", "additionalProperties"}
PLAIN_NUMBER = re.compile(r"[-+]?(\d{1,30}(\.\d*)?|\.\d+|[1-9]\d{0,2}((,\d{3}){2,9}|,\d{3}(?=\.))(\.\d+)?)(e[-+]?\d+)?")


@lru_cache(maxsize=1024)  # each word of a reply is compared with each tool's name
def _squeezed(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()


def _only_match(written: str, names: Collection[str]) -> str | None:
    matches = [written] if written in names else [name for name in names if _squeezed(name) == _squeezed(written)]
    return matches[0] if len(matches) == 1 else None


def match_tool_name(written: str, names: Collection[str]) -> str | None:
    """The one tool that `written` names, whatever its namespace, letter case or separators."""
    bare = re.split(r"[.:/]", written.partition("<|")[0].removesuffix("()"))[-1]
    return _only_match(written, names) or _only_match(bare, names)


def _options(schema: Schema) -> list[Schema]:
    return [option for option in schema.get("anyOf") or schema.get("oneOf") or [schema] if isinstance(option, dict)]


def _types(schema: Schema) -> set[str]:
    kinds = [option.get("type", "any") for option in _options(schema)]
    return {name for kind in kinds for name in (kind if isinstance(kind, list) else [kind])}


def _from_string(value: str, schema: Schema) -> Any:
    types, text = _types(schema), value.strip()
    if choices := [
        choice for option in _options(schema) for choice in option.get("enum", []) if isinstance(choice, str)
    ]:
        return _only_match(value, choices) or value
    if types & {"string", "any"}:
        return value
    if types & {"number", "integer"} and PLAIN_NUMBER.fullmatch(text.lower()):  # "1,200" could be 1.2, so it is not one
        digits = text.replace(",", "")
        return int(digits) if re.fullmatch(r"[-+]?\d{1,18}", digits) else float(digits)
    if "boolean" in types and text.lower() in ("true", "false"):
        return text.lower() == "true"
    if types & {"array", "object"}:
        with suppress(ValueError):
            return read_literal(text)
    return value


def _from_schema_shape(shape: dict[str, Any], schema: Schema) -> Any:
    """The value that a model put inside a copy of the parameter's schema."""
    if shape.keys() - SCHEMA_WORDS == {"value"}:
        return shape["value"]
    described = shape.get("description")
    if (
        shape.keys() <= {"type", "description"}
        and isinstance(described, str)
        and described != schema.get("description")
    ):
        return shape if re.search(r"[A-Za-z]+ [A-Za-z]+", described) else described  # a phrase does describe
    return shape


def _repair_value(value: Any, schema: Any) -> Any:
    if not isinstance(schema, dict):
        return value
    types = _types(schema)
    if isinstance(value, dict) and not types & {"object", "any"}:
        value = _from_schema_shape(value, schema)
    if isinstance(value, str):
        value = _from_string(value, schema)
    if isinstance(value, float) and "integer" in types and value.is_integer() and abs(value) < 2**53:
        return int(value)
    shapes = [option for option in _options(schema) if option.get("type") != "null"]
    if isinstance(value, list) and len(shapes) == 1:
        return [_repair_value(item, shapes[0].get("items")) for item in value]
    if isinstance(value, dict) and len(shapes) == 1:
        return {key: _repair_value(item, shapes[0].get("properties", {}).get(key)) for key, item in value.items()}
    return value


def _unwrapped(value: Any, schema: Schema) -> Any:
    parameters = schema.get("properties", {})
    for _ in range(4):  # decoded or unwrapped, a layer at a time
        if value in (None, "", []):
            return {}
        if isinstance(value, str) and (decoded := read_forgivingly(value)) not in (None, ""):
            value = decoded
        elif isinstance(value, list) and len(value) == 1:
            value = value[0]
        elif isinstance(value, dict) and not value.keys() & parameters.keys():
            wrapper = next((key for key in WRAPPERS if key in value), None)
            if not parameters and value.keys() <= SCHEMA_WORDS:
                return {}
            if wrapper and value.keys() - {wrapper} <= {"name", *SCHEMA_WORDS}:
                value = value[wrapper]
    return value


def repair_arguments(written: str, schema: Schema) -> tuple[Any, list[Repair]]:
    """The arguments that the JSON text `written` means. A value for a string parameter is never altered."""
    try:
        original = read_literal(written or "{}")
    except ValueError:
        original = written
    args, repairs = _unwrapped(original, schema), []
    if not isinstance(args, dict):
        return args, []
    parameters, repaired = schema.get("properties", {}), {}
    for key, value in args.items():
        match = _only_match(key, parameters)
        name = match if match and match not in args and match not in repaired else key
        parameter = parameters.get(name)
        if isinstance(parameter, dict) and name not in schema.get("required", []):
            accepted = _types(parameter)
            if (value is None and "null" not in accepted) or (value == "" and not accepted & {"string", "any"}):
                continue
        repaired[name] = _repair_value(value, parameter)
        if repr(repaired[name]) != repr(value):
            repairs.append(Repair(kind="argument_type", before=f"{name}={value!r}", after=f"{name}={repaired[name]!r}"))
    if args != original or repaired.keys() != args.keys():
        repairs.insert(0, Repair(kind="arguments", before=written, after=json.dumps(repaired)))
    return repaired, repairs


def validator_of(schema: Schema) -> Any:
    """By the draft that the schema names, or else by the latest that it is valid in."""
    import jsonschema  # slow to import, and only tools with a bare JSON schema (MCP's) need it
    from referencing import Registry

    guesses = (jsonschema.Draft202012Validator, jsonschema.Draft7Validator, jsonschema.Draft4Validator)
    for draft in (jsonschema.validators.validator_for(schema, guesses[0]), *guesses[1:]):
        with suppress(jsonschema.SchemaError):
            draft.check_schema(schema)
            return draft(schema, registry=Registry())  # an empty registry keeps a $ref from being fetched
    raise ValueError("its schema is not valid in any draft")


def _type_problem(args: dict[str, Any], tool: BaseTool, schema: Schema) -> tuple[str, str] | None:
    model = tool.args_schema if tool.args_schema else tool.get_input_schema()
    if isinstance(model, type) and issubclass(model, BaseModel):
        try:
            model.model_validate_json(json.dumps(args), strict=True)
        except ValidationError as error:
            for problem in error.errors():
                if problem["type"] != "missing" or len(problem["loc"]) > 1:  # LangChain injects the others
                    return ".".join(map(str, problem["loc"])), problem["msg"].removeprefix("Value error, ")
        return None
    from jsonschema.exceptions import best_match

    validator = validator_of(model if isinstance(model, dict) else schema)
    found = best_match(validator.iter_errors(args))
    return (".".join(map(str, found.absolute_path)), found.message) if found else None


def find_problem(args: Any, tool: BaseTool, schema: Schema) -> str | None:
    """What to tell the model if `args` do not fit the tool."""
    if not isinstance(args, dict):
        return prompts.bad_arguments(tool.name, schema, missing=[], extra=[])
    missing = [name for name in schema.get("required", []) if name not in args]
    has_others = any(map(schema.get, ("additionalProperties", "patternProperties", "allOf", "anyOf", "oneOf")))
    extra = [] if has_others else [key for key in args if key not in schema.get("properties", {})]
    if missing or extra:
        return prompts.bad_arguments(tool.name, schema, missing, extra)
    infinite = [(key, "Input should be finite") for key, v in args.items() if type(v) is float and not math.isfinite(v)]
    try:
        problem = infinite[0] if infinite else _type_problem(args, tool, schema)
    except Exception as error:  # the validators are the tool author's code
        problem = "", f"{type(error).__name__}: {error}"
    return prompts.bad_value(tool.name, schema, *problem) if problem else None
