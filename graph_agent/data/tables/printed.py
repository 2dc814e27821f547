"""The table of a printed statement: dated lines in columns, under a header that each page or section may repeat."""

import re
from dataclasses import dataclass

from graph_agent.data.tables.columns import DATE_HEADING, is_value
from graph_agent.data.tables.dated_lines import MONEY, MOST, Dated, left_out, title_in, with_sections
from graph_agent.data.tables.money import AMOUNT_HEADING
from graph_agent.data.tables.sheets import Row
from graph_agent.data.tables.table import speaks_of_a_total

ROWS_A_DITTO = 10  # with fewer rows to each undated one, leaving the date out is the statement's habit
A_CARD = re.compile(r"(?i)\b(credit (limit|line)|minimum payment)\b")
A_CREDIT = re.compile(r"[-−()]|CR")
OF_CREDITS = re.compile(r"(?i)\b(payments|credits)\b")
CELL = re.compile(r"\S+(?: \S+)*")

Header = list[re.Match[str]]


@dataclass
class Entry:
    day: str
    cells: Row
    section: str

    @property
    def has_a_figure(self) -> bool:
        return any(map(MONEY.fullmatch, self.cells)) or is_value(self.cells[-1])

    def add(self, cells: Row) -> None:
        self.cells = [f"{own} {more}".strip() for own, more in zip(self.cells, cells, strict=True)]


def _header_in(line: str) -> Header:
    cells = list(CELL.finditer(line))
    is_one = cells[1:] and DATE_HEADING.search(cells[0][0].lower()) and not re.search(r"\d\d", line)
    return cells if is_one else []


def _names(header: Header) -> Row:
    return [cell[0] for cell in header]


def _under(header: Header, line: str, start: int = 0) -> Row:
    """The cells after the date. Words begin where their heading does, and a number may end there."""
    if not any(map(is_value, CELL.findall(line, start))):  # a long description runs into its amount
        line = re.sub(rf" (?={MONEY.pattern}\s*$)", "  ", line)
    row = [""] * len(header[1:])
    described_at = next((at for at, each in enumerate(header[1:]) if not DATE_HEADING.search(each[0].lower())), 0)
    for cell in CELL.finditer(line, start):
        gaps = [min(abs(cell.start() - each.start()), abs(cell.end() - each.end())) for each in header[1:]]
        at = gaps.index(min(gaps)) if cell.start() else described_at  # the text of a PDF has no indents
        row[at] = f"{row[at]} {cell[0]}".strip()
    return row


class Statement:
    """Takes a line at a time. A bank writes a day only once, and may give an entry several lines."""

    def __init__(self) -> None:
        self.header, self.section, self.entries = Header(), "", dict[int, Entry]()
        self.taken = set[int]()
        self._last: Entry | None = None  # while its run of lines goes on
        self._words: list[str] = []  # the lines since then
        self._has_figures_last = False

    def _open(self, at: int, day: str, cells: Row) -> None:
        self._last = self.entries[at] = Entry(day, cells, self.section)

    def _take_words(self) -> None:
        if self._last and self._words:
            self._last.add(_under(self.header, " ".join(self._words)))
        self._words = []

    def _take_an_amount(self, at: int, line: str, last: Entry) -> None:
        """One with no date. Where amounts stand on an entry's last line, the words above it are its own."""
        if not last.has_a_figure:
            self._has_figures_last = True
        elif self._has_figures_last:
            self._open(at, last.day, [""] * len(last.cells))
        else:
            self._take_words()
            self._open(at, last.day, [""] * len(last.cells))
        self._take_words()
        (self._last or last).add(_under(self.header, line))

    def take(self, at: int, line: str, above: str, dated: Dated | None) -> None:
        header, cells = _header_in(line), CELL.findall(line)
        if header and (not self.entries or _names(header) == _names(self.header)):
            is_continued = line.startswith("\f") or above.startswith("\f")  # under the bank's name
            self.header, self._last, self._words = header, None, []
            self.section = self.section if is_continued else title_in(above) or self.section
        elif self.header and dated:
            self._take_words()
            self._open(at, dated.day, _under(self.header, line, dated.end))
            self.taken.add(at)
        elif speaks_of_a_total(line) or line.startswith("\f"):
            self._last, self._words = None, []
        elif self._last and any(map(MONEY.fullmatch, cells[1:])):
            self._take_an_amount(at, line, self._last)
            self.taken.add(at)
        elif self._last and len(cells) == 1:
            self._words += cells


def _by_direction(entries: list[Entry]) -> list[Row] | None:
    """On a card's statement, what was bought has no sign. Where most amounts have one, it is a bank account's."""
    credits = [A_CREDIT.search(each.cells[-1]) or OF_CREDITS.search(each.section) for each in entries]
    if 2 * sum(map(bool, credits)) > len(entries):
        return None
    amounts = (A_CREDIT.sub("", each.cells[-1]) for each in entries)
    sides = (["", amount] if is_in else [amount, ""] for amount, is_in in zip(amounts, credits, strict=True))
    return [[each.day, *each.cells[:-1], *side] for each, side in zip(entries, sides, strict=True)]


def in_columns(lines: list[str], dated: dict[int, Dated]) -> tuple[list[Row], list[str]]:
    """With the doubts."""
    statement = Statement()
    for at, (above, line) in enumerate(zip(["", *lines], lines, strict=False)):
        statement.take(at, line, above, dated.get(at))
    entries, names = [*statement.entries.values()], _names(statement.header)
    if not entries or sum(any(map(is_value, each.cells)) for each in entries) < MOST * len(dated):
        return [], []
    doubts = left_out(lines, statement.taken, MONEY)
    dittos = [" ".join(lines[at].split()) for at in statement.entries if at not in dated]
    if 0 < ROWS_A_DITTO * len(dittos) < len(entries):
        doubts.append(f"{len(dittos)} line(s) with no date count for the day above, such as {dittos[0][:60]!r}")
    is_a_card = any(A_CARD.search(line) for at, line in enumerate(lines) if at not in statement.taken)
    if is_a_card and AMOUNT_HEADING.search(names[-1].lower()) and (rows := _by_direction(entries)):
        return [[*names[:-1], "Money out", "Money in"], *rows], doubts
    rows = [names, *([each.day, *each.cells] for each in entries)]
    return with_sections(rows, [each.section for each in entries]), doubts
