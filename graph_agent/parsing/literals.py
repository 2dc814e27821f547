"""Data as models write it: JSON, Python literals, or JSON with a slip in it."""

import ast
import json
import re
import warnings
from typing import Any

# Past this, only well-formed JSON is read: the forgiving parsers are slow on long, broken text.
MAX_FORGIVEN_LENGTH = 20_000
MAX_DEPTH = 30
UNREADABLE = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)


def parse_python(text: str) -> ast.expr:
    with warnings.catch_warnings(action="ignore"):  # Python warns of odd escapes and literals on standard error
        return ast.parse(text.strip(), mode="eval").body


def read_literal(text: str) -> Any:
    """The value that `text` spells exactly, as JSON or as Python. Raises ValueError if there is none."""
    try:
        try:
            return plain_data(json.loads(text, strict=False))
        except ValueError:
            if len(text) > MAX_FORGIVEN_LENGTH:
                raise
            return plain_data(ast.literal_eval(parse_python(text)))
    except UNREADABLE:
        raise ValueError("not a JSON or Python literal") from None


def read_forgivingly(text: str) -> Any:
    """As read_literal, but also mends a stray comma, a bare key or a missing bracket. None if nothing is there."""
    try:
        return read_literal(text)
    except ValueError:
        # Text that breaks off inside a value may have gone on: 41 could be the start of 4100.
        if len(text) > MAX_FORGIVEN_LENGTH or not re.search(r"""[}\]]\s*\Z""", text):
            return None
    import json_repair

    try:
        mended = plain_data(json_repair.loads(text))
    except UNREADABLE:
        return None
    # Mending may move punctuation. If it lost or added anything else, it guessed.
    return mended if _substance(json.dumps(mended, ensure_ascii=False)) == _substance(text) else None


def _substance(text: str) -> str:
    return "".join(text.replace("\\n", "").replace("None", "null").lower().split()).translate(
        dict.fromkeys(map(ord, "{}[],:'\"\\“”"))
    )


def plain_data(value: Any, depth: int = 0) -> Any:
    """`value` as JSON data that the store can hold. Raises ValueError for what has no such form."""
    if depth > MAX_DEPTH:
        raise ValueError("nested too deeply")
    match value:
        case str():
            value.encode()  # raises for half of a surrogate pair
            return value
        case int() if abs(value) >= 2**63:
            return float(str(value))
        case None | int() | float():
            return value
        case list() | tuple():
            return [plain_data(item, depth + 1) for item in value]
        case dict():
            return {plain_data(str(key)): plain_data(item, depth + 1) for key, item in value.items()}
    raise ValueError(f"{type(value).__name__} is not JSON data")
