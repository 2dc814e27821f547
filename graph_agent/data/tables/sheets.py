"""A CSV file or a workbook's sheet as rows of text."""

import csv
import datetime
import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from graph_agent.data.documents.text import refuse_if_larger
from graph_agent.data.secrets import hidden_cell, is_secret_name
from graph_agent.data.tables.columns import is_value
from graph_agent.files import decode

TABLE_ENDINGS = (".csv", ".tsv", ".xlsx")
MAX_CSV_BYTES = 300_000_000
MAX_WORKBOOK_BYTES = 50_000_000
MAX_CELLS = 20_000_000
START_BYTES = 300_000
HEADER_WITHIN = 40  # rows
DELIMITERS = "\t;|,"  # in a tie the comma loses, as it may be a decimal one

Row = list[str]


class Sheet(NamedTuple):
    rows: Callable[[], Iterator[Row]]
    delimiter: str = ""  # none in a workbook
    doubts: tuple[str, ...] = ()
    is_whole: bool = True


def _delimiter(start: str) -> str:
    """The one that cuts the most lines into the same number of cells. csv.Sniffer is misled by a title."""

    def agreement(delimiter: str) -> int:
        rows = islice(csv.reader(io.StringIO(start, newline=""), delimiter=delimiter), 200)
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    best = max(DELIMITERS, key=agreement)
    return best if agreement(best) else "\t"


def _without_secrets(rows: Iterator[Row]) -> Iterator[Row]:
    """Hides the cells under a heading such as Password."""
    secret: dict[int, str] = {}
    for row in islice(rows, HEADER_WITHIN):
        yield [hidden_cell(secret[at], cell) if at in secret else cell for at, cell in enumerate(row)]
        if not secret and not any(map(is_value, row)):
            secret |= {at: cell for at, cell in enumerate(row) if len(cell) < 40 and is_secret_name(cell)}
    if not secret:
        yield from rows
    for row in rows:
        yield [hidden_cell(secret[at], cell) if at in secret else cell for at, cell in enumerate(row)]


def read_csv(file: Path, *, only_the_start: bool = False) -> Sheet:
    refuse_if_larger(file, MAX_CSV_BYTES)
    with file.open("rb") as stream:
        content = stream.read(START_BYTES if only_the_start else -1)
        is_whole = not stream.read(1)
    if not is_whole:
        end = content.rfind(b"\n") + 1
        content = content[: end + content.startswith(b"\xff\xfe")]  # a line end of UTF-16 has two bytes
    text = decode(content).text
    delimiter, encoded = _delimiter(text[:50_000]), text.encode()

    def rows() -> Iterator[Row]:
        lines = io.TextIOWrapper(io.BytesIO(encoded), "utf-8", newline="")
        try:
            yield from (reader := csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            raise ValueError(f"has a quote that is never closed, before line {reader.line_num}") from None

    return Sheet(lambda: _without_secrets(rows()), delimiter, is_whole=is_whole)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return cell.isoformat(" ") if isinstance(cell, datetime.datetime) else str(cell)


def workbook(file: Path) -> dict[str, list[Row]]:
    """The sheets in use. A label in merged cells holds for each of their rows; a number counts once."""
    from python_calamine import CalamineError, CalamineWorkbook

    refuse_if_larger(file, MAX_WORKBOOK_BYTES)
    sheets = {}
    try:
        with CalamineWorkbook.from_path(file) as book:
            for sheet in map(book.get_sheet_by_name, book.sheet_names):
                if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > MAX_CELLS:
                    raise ValueError(f"has a sheet of more than {MAX_CELLS:,} cells, the limit")
                cells = sheet.to_python(skip_empty_area=False)
                for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
                    if top < len(cells) and left < len(cells[top]) and not isinstance(cells[top][left], float):
                        for row in cells[top + 1 : bottom + 1]:
                            row[left] = cells[top][left]
                if any(any(cell != "" for cell in row) for row in cells):
                    sheets[sheet.name] = [*_without_secrets(list(map(_text, row)) for row in cells)]
    except CalamineError as error:
        raise ValueError(f"cannot be read; it may be damaged or need a password ({error})") from None
    return sheets


def _formula_doubts(file: Path) -> Iterator[str]:
    """calamine gives only the value that was saved with a formula."""
    with zipfile.ZipFile(file) as archive:
        parts = [archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/sheet")]
    formula = re.compile(rb"(?:</f>|<f [^>]*/>)(?:<v>([^<]*)</v>)?")
    values = [value for part in parts for value in formula.findall(part)]
    if values and set(values) <= {b"", b"0"}:
        yield "its formulas were never calculated, so they read as empty or 0. Open it in a spreadsheet and save it"
    if any(b' t="e"' in part for part in parts):
        yield "some of its formulas give an error, and read as empty"


def read_sheet(file: Path, name: str | None, *, only_the_start: bool = False) -> Sheet:
    if name is None:
        return read_csv(file, only_the_start=only_the_start)
    rows = workbook(file).get(name, [])
    return Sheet(lambda: iter(rows), doubts=tuple(_formula_doubts(file)))
