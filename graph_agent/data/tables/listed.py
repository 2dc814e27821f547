"""The table of a list in a note: dated lines, each with its figures among its words."""

import re
from collections import Counter
from collections.abc import Iterator

from graph_agent.data.tables.dated_lines import MONEY, MOST, NUMBER, Dated, left_out, title_in, with_sections
from graph_agent.data.tables.sheets import Row

MAX_UNITS = 3
QUANTITY = rf"(?<![\w.,:/£$€]){NUMBER}"
MEASURED = re.compile(rf"{QUANTITY} ?(?!(?:am|pm|st|nd|rd|th|and|to|at|in|of|for)\b)([a-z]+)\b")


def _figures(texts: list[str]) -> dict[str, re.Pattern[str]]:
    """Those that nearly every line has once, by name: a number with its unit, as in 5 km, and money."""
    units = Counter(unit for text in texts for unit in dict.fromkeys(MEASURED.findall(text)))
    figures = {}
    for name in [*(unit for unit, _ in units.most_common(MAX_UNITS)), "amount"]:
        form = MONEY if name == "amount" else re.compile(rf"{QUANTITY} ?{name}\b")
        if sum(len(form.findall(text)) == 1 for text in texts) >= MOST * len(texts):
            figures[name], texts = form, [form.sub(" ", text) for text in texts]
    return figures


def _sections(lines: list[str], dated: dict[int, Dated]) -> Iterator[str]:
    """For each dated line, the heading above it. That stands apart, or is marked as one."""
    section = ""
    for at, (above, line) in enumerate(zip(["", *lines], lines, strict=False)):
        if at in dated:
            yield section
        elif not above.strip() or line.startswith("#") or line.rstrip().endswith(":"):
            section = title_in(line) or section


def as_a_list(lines: list[str], dated: dict[int, Dated]) -> tuple[list[Row], list[str]]:
    """With the doubts. Two amounts in one line are no number, and so are warned of."""
    texts = {at: lines[at][each.end :] for at, each in dated.items()}
    if not texts or not (figures := _figures([*texts.values()])):
        return [], []
    rows = {}
    for at, text in texts.items():
        cells = []
        for name, form in figures.items():
            cells.append(" and ".join(found.removesuffix(name).strip() for found in form.findall(text)))
            text = form.sub(" ", text)
        rows[at] = [dated[at].day, " ".join(text.split()).replace(" ,", ",").strip(" *_:,;.–—=-"), *cells]
    table = with_sections([["date", "description", *figures], *rows.values()], [*_sections(lines, dated)])
    return table, left_out(lines, rows, [*figures.values()][-1])
