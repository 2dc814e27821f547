"""Calls that a model wrote as text.

The text is cut into spans that look like calls, in one pass. Whether they are meant, or only quoted, is then judged
from the prose around them: a meant call ends the reply, and nothing before it says that it is an example or a recap.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from graph_agent.parsing.arguments import match_tool_name
from graph_agent.parsing.call_shapes import NAME_KEYS, json_calls, python_calls, xml_call
from graph_agent.parsing.literals import read_forgivingly
from graph_agent.state import RawCall

NAME_KEY = re.compile(rf"""({"|".join(NAME_KEYS)})["']?\s*+:\s*+["']""")

TAG = r"</?(?:tool_calls?|function_calls?|tools)>|<\|[a-z_]{1,20}\|>|\[/?(?:TOOL_CALLS|TOOL_REQUEST|END_TOOL_REQUEST)\]"
MARKUP = re.compile(rf"{TAG}|```[a-z_]{{0,12}}|\bfunctools\b|\bprint\(|[\[\],;]")
START = re.compile(
    r"""(?P<json>\{)
    | <(?P<element>function|invoke|tool)(?:=|\ name=)"?(?P<attribute>[\w.-]{1,80})"?>
    | <tool_call>\s{0,8}(?:<(?:tool_)?name>)?(?P<first>\w{1,80})(?:</(?:tool_)?name>|(?=\s{0,8}<arg_key>))
    | (?:\[TOOL_CALLS\]\ ?|<tool_call>\s{0,4}|^Action:\ ?)(?P<prefix>\w[\w.]{0,80})
      (?:\[ARGS\]|\s{1,4}Action\ Input:)?\s{0,4}(?=\{)
    | <(?P<tag>\w{1,80})>
    | (?<![\w.`])(?P<python>[A-Za-z_][\w.]{0,80})(?=\()""",
    re.VERBOSE | re.MULTILINE,
)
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


def split_thinking(text: str) -> tuple[str, str]:
    """The reasoning that a server left in the reply, and the reply without it."""
    thinking, closed, rest = text.partition("</think>")
    opened = text.lstrip().startswith("<think>")
    if opened or (closed and "<think>" not in thinking and rest.startswith("\n")):
        return thinking.replace("<think>", "", 1), rest
    return "", text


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


def _read(text: str, start: re.Match[str], schemas: dict[str, Any]) -> Span:
    if name := start["attribute"] or start["first"] or start["tag"]:
        closing = f"</{start['element'] or start['tag'] or 'tool_call'}>"
        if (end := text.find(closing, start.end())) < 0:
            return Span(start.start(), len(text), [])
        return Span(start.start(), end + len(closing), [xml_call(name, text[start.end() : end])])
    opening = start.start() if start["json"] else start.end()
    end = _closing(text, opening)
    if start["json"]:
        might_be_a_call = NAME_KEY.search(text, opening, end)
        return Span(opening, end, json_calls(read_forgivingly(text[opening:end]), schemas) if might_be_a_call else [])
    if start["prefix"]:
        return Span(start.start(), end, [{"name": start["prefix"], "arguments": text[opening:end]}])
    # In a sentence, get_system_load() is a tool's name. It is a call on a line of its own, or after a colon.
    lead = text[max(0, start.start() - 200) : start.start()].rpartition("\n")[2].strip()
    stands_alone = not _prose(lead) or lead.endswith((":", "[", ">")) or bool(CALL_LIST.match(lead))
    return Span(start.start(), end, python_calls(text[start.start() : end], schemas) if stands_alone else [])


def _spans(text: str, schemas: dict[str, Any]) -> Iterator[Span]:
    position = 0
    while start := START.search(text, position):
        position = start.end()
        if (name := start["python"] or start["tag"]) and not match_tool_name(name, schemas):
            continue
        span = _read(text, start, schemas)
        position = max(position, span.end)
        if span.calls:
            yield span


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
    spans = list(_spans(text, schemas))
    return [call for span in spans for call in span.calls] if spans and _is_meant(text, spans) else []
