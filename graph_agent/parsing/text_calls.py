"""Calls that a model wrote as text.

The text is cut into spans that look like calls, in one pass. Whether they are meant, or only quoted, is then judged
from the prose around them: a meant call ends the reply, and nothing before it says that it is an example or a recap.
"""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from graph_agent.parsing import prose
from graph_agent.parsing.arguments import match_tool_name
from graph_agent.parsing.call_shapes import NAME_KEYS, json_calls, python_calls, tagged_arguments
from graph_agent.parsing.literals import read_forgivingly
from graph_agent.state import RawCall

LONGEST_REPLY = 200_000
NAME_KEY = re.compile(rf"""({"|".join(NAME_KEYS)})["']?\s*+:\s*+["']""")

# A special token of any family, or a tag that wraps a call.
TAG = (
    r"<[|｜][^<>\n]{0,40}>|<[^<>\n]{1,40}\|>|</?(?:\w{1,12}:)?(?:\w{1,12}_)?(?:tool|function)(?:s|_\w{1,12})?>"
    r"|\[/?[A-Z_]{0,12}(?:TOOL|CALL|ARGS)[A-Z_]{0,12}\]"
)
MARKUP = re.compile(rf"{TAG}|</\w{{1,20}}>|```[a-z_]{{0,12}}|\bfunctools\b|\bprint\(|[\[\],;]")
START = re.compile(r"(?P<json>\{)|(?<![\w.`])(?P<name>[A-Za-z_][\w.-]{0,80})")
# Markup that leads up to a name, and markup that may stand between the name and its arguments.
BEFORE_A_NAME = re.compile(
    rf"""(?:(?:{TAG}|<(?!/)[\w:]{{1,30}}(?:>|=| \w+=)|^Action:)(?:["\s]|call:|\w{{1,12}}(?=<)|(?:\w+ )?to=)*)+\Z|<\Z""",
    re.MULTILINE,
)
AFTER_A_NAME = re.compile(
    rf"""(?:{TAG}|</\w{{0,20}}name>|<(?:arguments|parameters|args)>|[">\s]|:\d{{1,3}}|```|json|Action Input:){{0,40}}"""
)
DEFINITION = re.compile(
    r'"name": ?"[\w.-]{1,80}",\s{0,20}"(?:description": ?"[^"]{0,500}",\s{0,20}")?(?:arguments|parameters)"'
)
QUOTE_TOKEN = re.compile(r'(<\|"\|>|<escape>)(.*?)\1', re.DOTALL)  # Gemma's
TOKEN = re.compile(r"""[{}\[\]()]|"(?:[^"\\]|\\.)*+"?|(?<!\w)'(?:[^'\\\n]|\\.)*+'?|</?tool_call>|```""", re.DOTALL)
CALL_LIST = re.compile(r"(.*\[|<[^>]+>)?[\w.]+\(.*\)[,;]$")
QUOTING = re.compile(
    r"\b(example|e\.g\.|for instance|sample|illustrat\w+|would|looks? like|format|syntax|template|stub|snippet"
    r"|you (can|could|may|might)|i (\w+ )?(called|ran|used|made|sent|invoked)|(was|were) (called|run|used|made|sent)"
    r"|earlier|previous(ly)?|(not|never|n't) (run|call|send|execute|need)\w*|says?|said|contains?|reads|def|import)\b",
    re.IGNORECASE,
)
INTENT = re.compile(r"\b(let me|let's|i'll|i will|i need to|i am going to|i'm going to|calling)\b", re.IGNORECASE)
WAITING = re.compile(r"\b(one moment|wait|let me|let's|i'll|i will|this will|once)\b", re.IGNORECASE)


class Span(NamedTuple):
    start: int
    end: int
    calls: list[RawCall]


def _closing(text: str, start: int) -> int:
    """Where the bracket at `start` closes, or where the markup around it does if it never closes."""
    depth = 0
    for token in TOKEN.finditer(text, start):
        if token[0] in ("<tool_call>", "</tool_call>", "```"):
            return token.start()
        depth += (token[0] in "{[(") - (token[0] in "}])")
        if depth == 0:
            return token.end()
    return len(text)


def _after_a_name(text: str, name: re.Match[str], tool: str, schemas: dict[str, Any]) -> Span | None:
    """One way for every family: a known name, any markup, and then arguments as JSON, as tags or as Python."""
    lead = text[max(0, name.start() - 200) : name.start()]
    if text.startswith("(", name.end()):
        # In a sentence, get_system_load() is a tool's name. It is a call on a line of its own, or after a colon.
        line, end = lead.rpartition("\n")[2].strip(), _closing(text, name.end())
        stands_alone = not _prose(line) or line.endswith((":", "[", ">")) or bool(CALL_LIST.match(line))
        return Span(name.start(), end, python_calls(text[name.start() : end], schemas) if stands_alone else [])
    markup, gap = BEFORE_A_NAME.search(lead), AFTER_A_NAME.match(text, name.end())
    assert gap
    start = name.start() - (len(markup[0]) if markup else 0)
    if text.startswith("{", gap.end()) and (markup or not lead.rpartition("\n")[2].strip()):
        end = _closing(text, gap.end())
        return Span(start, end, [{"name": name[0], "arguments": text[gap.end() : end]}])
    arguments, end = tagged_arguments(text, gap.end(), schemas[tool].get("properties", {}))
    is_closed = text.startswith("</", end) or "</" in gap[0] or (">" in gap[0] and not text[end:].strip())
    if arguments or (markup and is_closed):
        return Span(start, end, [{"name": name[0], "arguments": json.dumps(arguments)}])
    return None


def _spans(text: str, schemas: dict[str, Any]) -> Iterator[Span]:
    position, tool_named = 0, cache(lambda word: match_tool_name(word, schemas))
    while start := START.search(text, position):
        position, span = start.end(), None
        if start["json"]:
            end = _closing(text, start.start())
            data = read_forgivingly(text[start.start() : end]) if NAME_KEY.search(text, start.start(), end) else None
            span = Span(start.start(), end, json_calls(data, schemas))
        elif tool := tool_named(start["name"]):
            span = _after_a_name(text, start, tool, schemas)
        if span:
            position = max(position, span.end)
            yield from [span] if span.calls else []


def _prose(text: str) -> str:
    return MARKUP.sub(" ", text).strip(" \n\r\t}.)")


def _is_meant(text: str, spans: list[Span]) -> bool:
    before, after = text[: spans[0].start], _prose(text[spans[-1].end :])
    lead_in = re.split(r"(?<=[.!?])\s", _prose(before)[-300:])[-1]
    in_code = before.count("```") % 2 and _prose(before.rpartition("```")[2].partition("\n")[2])
    if in_code or QUOTING.search(lead_in) or f"\n{before}".rstrip(" ").endswith(("\n>", '"', "'")):
        return False
    if not after:
        return True
    # Prose after a call is usually about it. A model that says it is waiting does mean the call.
    marked = re.search(TAG, before[-40:]) or INTENT.search(lead_in) or not lead_in
    return bool(marked and len(after) < 200 and WAITING.search(after) and not QUOTING.search(after))


def find_calls(text: str, schemas: dict[str, Any]) -> list[RawCall]:
    """The calls that `text` means to make. Their names may be unknown; checking them is not done here."""
    text = QUOTE_TOKEN.sub(lambda quoted: json.dumps(quoted[2]), text[:LONGEST_REPLY])
    spans = list(_spans(text, schemas)) if len(text) < LONGEST_REPLY else []
    return [call for span in spans for call in span.calls] if spans and _is_meant(text, spans) else []


def shown_calls(text: str, schemas: dict[str, Any]) -> list[RawCall]:
    """Every call that `text` holds, meant or not."""
    return [call for span in _spans(text[:LONGEST_REPLY], schemas) for call in span.calls]


def calls_in_a_name(call: RawCall, schemas: dict[str, Any]) -> list[RawCall]:
    """A server may leave a call's tagged arguments inside its name."""
    return (shown_calls(call["name"], schemas) if call["arguments"] in ("{}", "null", "") else []) or [call]


def has_call_markup(text: str) -> bool:
    """Outside code, or as the whole of the reply."""
    own_words = prose.without_code(text)
    return bool(re.search(rf"{TAG}|<function=|<arg_key>", own_words) or DEFINITION.search(own_words.strip() or text))
