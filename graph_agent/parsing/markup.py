"""What a model or its server wraps a reply in: reasoning, special tokens, and our own JSON."""

import json
import re

from pydantic_core import from_json

# How each family opens and closes its reasoning.
THINKING = [
    ("<think>", "</think>"),
    ("[THINK]", "[/THINK]"),
    ("<|channel>thought", "<channel|>"),
    ("<|channel|>analysis<|message|>", "<|end|>"),
]
FRAMING = re.compile(
    r"\A\s*(<\|start\|>assistant)?<\|channel\|>final<\|message\|>"
    r"|(<\|(im_end|end|return|eot_id|endoftext|end_of_text)\|>|<end_of_turn>)\Z"
)


def split_thinking(text: str) -> tuple[str, str]:
    """The reasoning that a server left in the reply, and the reply without it. A template may have opened it."""
    for opening, closing in THINKING:
        thinking, closed, rest = text.partition(closing)
        only_closed = closed and opening not in thinking and rest[:1] in ("", "\n") and "|" not in closing
        if text.lstrip().startswith(opening) or only_closed:
            return thinking.replace(opening, "", 1), FRAMING.sub("", rest)
    return "", FRAMING.sub("", text)


def unwrap_answer(text: str) -> str:
    """The text inside {"answer": "...", as far as it has arrived. Any other reply stays as it is."""
    if not (opening := re.match(r'\s*\{\s*"answer"\s*:\s*(?=")', text)):
        return text
    body = text[opening.end() :].replace("\n", "\\n")
    try:
        return str(json.JSONDecoder(strict=False).raw_decode(text, opening.end())[0])
    except ValueError:
        try:
            return str(from_json(body, allow_partial="trailing-strings"))
        except ValueError:
            return body[1:].removesuffix('"}').replace("\\n", "\n")
