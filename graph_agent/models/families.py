"""What a family of models needs that its server does not say. The first row that matches the name counts."""

import re
from typing import Any, NamedTuple

QWEN = {"temperature": 0.6, "top_p": 0.95, "top_k": 20}


class Family(NamedTuple):
    names: str
    always_thinks: bool = False
    effort: tuple[str, str] | None = None  # its words for the least thinking, and for --think
    native_tools: bool = True  # False where Ollama's template drops the tools, or how to call them
    sampling: dict[str, Any] | None = None  # what its maker advises for thinking; else the model's own defaults
    plain: dict[str, Any] | None = None  # beside temperature 0


FAMILIES = [
    Family(r"qwen3\.[5-9]", sampling=QWEN | {"presence_penalty": 0}, plain={"presence_penalty": 0}),
    Family(r"qwen3.*(instruct|coder)|qwen3[:-](4b|30b|235b)(-a\d+b)?-(q\d|fp16)", sampling=QWEN),
    Family(r"qwen3.*thinking|qwen3:(4b|30b|235b)|qwq", always_thinks=True, sampling=QWEN),
    Family(r"qwen3", sampling=QWEN),
    Family(r"gpt-oss", always_thinks=True, effort=("low", "medium"), sampling={"temperature": 1.0, "top_p": 1.0}),
    Family(r"deepseek-r1", always_thinks=True, sampling={"temperature": 0.6, "top_p": 0.95}),
    Family(r"magistral", always_thinks=True, sampling={"temperature": 0.7, "top_p": 0.95}),
    Family(r"reasoning|thinking", always_thinks=True),
    Family(r"smollm3", sampling={"temperature": 0.6, "top_p": 0.95}),
    Family(r"granite-?3|llama-?3\.[123]|^mistral(:|$|-nemo|-small(:|$))|mixtral", native_tools=False),
]


def family_of(model: str) -> Family:
    name = model.lower().rpartition("/")[2]
    return next((family for family in FAMILIES if re.search(family.names, name)), Family(""))
