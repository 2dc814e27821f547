"""A model's Markdown for a terminal. Nothing in it becomes a link, a picture or a control character."""

import re

from markdown_it import MarkdownIt
from rich.console import Console
from rich.markdown import Markdown
from rich.text import Text

TIMES = "\ue000"  # stands in for the * of 2*3*4 while the rest is read as emphasis


def rendered(source: str, console: Console) -> Text:
    protected = re.sub(r"(?<=[\d)%])\*{1,2}(?=[\d(])", lambda stars: TIMES * len(stars[0]), source)
    parser = (
        MarkdownIt("commonmark", {"html": False}).enable("table").disable(["entity", "image", "escape", "reference"])
    )
    markdown = Markdown("", hyperlinks=False, code_theme="ansi_dark")
    markdown.parsed = parser.parse(protected)
    for token in (child for block in markdown.parsed for child in block.children or []):
        if token.type == "softbreak":  # one equation a line stays so
            token.type = "hardbreak"
    lines = [
        Text.assemble(*((segment.text.replace(TIMES, "*"), segment.style or "") for segment in line))
        for line in console.render_lines(markdown, pad=False)
    ]
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)
