"""A table made of dated lines: in the columns of a printed statement, or each with its figure, as a note lists them."""

import re
from collections import Counter

from graph_agent.data.tables.columns import CURRENCY, DATE_HEADING, is_value
from graph_agent.data.tables.dated_lines import Dated
from graph_agent.data.tables.money import AMOUNT_HEADING
from graph_agent.data.tables.sheets import Row
from graph_agent.data.tables.table import speaks_of_a_total

MOST = 0.8
MAX_UNITS = 3
ROWS_A_DITTO = 10  # with fewer rows to each undated one, leaving the date out is the statement's habit
NUMBER = r"\d+(?:[.,]\d+)*"
MONEY = re.compile(rf"(?<![\w.,])-?(?:{CURRENCY} ?{NUMBER}|{NUMBER} ?{CURRENCY}|{NUMBER}[.,]\d\d)(?![.,]?\w)(?: CR\b)?")
QUANTITY = rf"(?<![\w.,:/£$€]){NUMBER}"
MEASURED = re.compile(rf"{QUANTITY} ?(?!(?:am|pm|st|nd|rd|th|and|to|at|in|of|for)\b)([a-z]+)\b")
A_CARD = re.compile(r"(?i)\b(credit (card|limit|line)|minimum payment)\b")
A_CREDIT = re.compile(r"[-−()]|CR")
CELL = re.compile(r"\S+(?: \S+)*")

Header = list[re.Match[str]]


def _header_in(line: str) -> Header:
    cells = list(CELL.finditer(line))
    is_one = cells[1:] and DATE_HEADING.search(cells[0][0].lower()) and not re.search(r"\d\d", line)
    return cells if is_one else []


def _under(header: Header, line: str, start: int) -> Row:
    """The cells after the date. Words begin where their heading does, and a number may end there."""
    if not any(map(is_value, CELL.findall(line, start))):  # a long description runs into its amount
        line = re.sub(rf" (?={MONEY.pattern}\s*$)", "  ", line)
    row = [""] * len(header[1:])
    for cell in CELL.finditer(line, start):
        gaps = [min(abs(cell.start() - each.start()), abs(cell.end() - each.end())) for each in header[1:]]
        at = gaps.index(min(gaps)) if cell.start() else 0  # the text of a PDF has no indents
        row[at] = f"{row[at]} {cell[0]}".strip()
    return row


def _left_out(lines: list[str], taken: dict[int, Row], figure: re.Pattern[str]) -> list[str]:
    among = (lines[at] for at in range(min(taken), max(taken)) if at not in taken)
    lost = [" ".join(line.split()) for line in among if figure.search(line) and not speaks_of_a_total(line)]
    return [f"{len(lost)} line(s) with a figure and no date are left out, such as {lost[0][:60]!r}"] if lost else []


def _as_a_card(table: list[Row]) -> list[Row]:
    """What was bought has no sign there. Where most amounts have one, it is a bank's statement that names a card."""
    (*header, _), *rows = table
    credits = [bool(A_CREDIT.search(row[-1])) for row in rows]
    if 2 * sum(credits) > len(rows):
        return table
    sides = (
        ["", A_CREDIT.sub("", row[-1])] if is_in else [row[-1], ""] for row, is_in in zip(rows, credits, strict=True)
    )
    return [[*header, "Money out", "Money in"], *([*row[:-1], *side] for row, side in zip(rows, sides, strict=True))]


def in_columns(lines: list[str], dated: dict[int, Dated]) -> tuple[list[Row], list[str]]:
    """With the doubts. Each page may have the header again. A bank writes a day once, for the amounts below it."""
    header, day, rows = Header(), "", dict[int, Row]()
    for at, line in enumerate(lines):
        cells = _header_in(line)
        if cells and (not rows or [cell[0] for cell in cells] == [cell[0] for cell in header]):
            header = cells
        elif header and at in dated:
            day = dated[at].day
            rows[at] = [day, *_under(header, line, dated[at].end)]
        elif speaks_of_a_total(line) or line.startswith("\f"):
            day = ""
        elif day and any(map(MONEY.fullmatch, CELL.findall(line)[1:])):
            rows[at] = [day, *_under(header, line, 0)]
    if not rows or sum(any(map(is_value, row[1:])) for row in rows.values()) < MOST * len(dated):
        return [], []
    doubts, dittos = _left_out(lines, rows, MONEY), [row for at, row in rows.items() if at not in dated]
    if 0 < ROWS_A_DITTO * len(dittos) < len(rows):
        doubts.append(f"{len(dittos)} line(s) with no date count for the day above, such as {dittos[0][1][:60]!r}")
    table = [[cell[0] for cell in header], *rows.values()]
    is_a_card = any(A_CARD.search(line) for at, line in enumerate(lines) if at not in rows)
    return _as_a_card(table) if is_a_card and AMOUNT_HEADING.search(table[0][-1].lower()) else table, doubts


def _figures(texts: list[str]) -> dict[str, re.Pattern[str]]:
    """Those that nearly every line has once, by name: a number with its unit, as in 5 km, and money."""
    units = Counter(unit for text in texts for unit in dict.fromkeys(MEASURED.findall(text)))
    figures = {}
    for name in [*(unit for unit, _ in units.most_common(MAX_UNITS)), "amount"]:
        form = MONEY if name == "amount" else re.compile(rf"{QUANTITY} ?{name}\b")
        if sum(len(form.findall(text)) == 1 for text in texts) >= MOST * len(texts):
            figures[name], texts = form, [form.sub(" ", text) for text in texts]
    return figures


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
    return [["date", "description", *figures], *rows.values()], _left_out(lines, rows, [*figures.values()][-1])
