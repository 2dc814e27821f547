"""A CSV file or a workbook's sheet as rows of text."""

import csv
import datetime
import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from graph_agent.data.documents.text import refuse_if_larger
from graph_agent.data.secrets import hidden_cell, is_secret_name
from graph_agent.data.tables.columns import is_value
from graph_agent.files import Text, decode

TABLE_ENDINGS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
PIPED_TABLE = "input.csv"
MAX_CSV_BYTES = 300_000_000
MAX_WORKBOOK_BYTES = 50_000_000
MAX_CELLS = 20_000_000
START_BYTES = 300_000
HEADER_WITHIN = 40  # rows
DELIMITERS = "\t;|,"  # in a tie the comma loses, as it may be a decimal one

Row = list[str]
csv.field_size_limit(max(csv.field_size_limit(), 10_000_000))


class Settled(NamedTuple):
    """What the user has said about how to read a file."""

    order: str = ""  # dmy or mdy
    mark: str = ""
    encoding: str = ""
    names: str = ""  # of its columns, with commas between them


UNSETTLED = Settled()


class Sheet(NamedTuple):
    rows: Callable[[], Iterator[Row]]
    delimiter: str = ""  # none in a workbook
    doubts: tuple[str, ...] = ()
    is_whole: bool = True
    settled: Settled = UNSETTLED
    assumed_encoding: str = ""


def is_a_workbook(file: Path) -> bool:
    """A bank's .xls is often plain text."""
    if file.suffix.lower() != ".xls":
        return file.suffix.lower() in (".xlsx", ".xlsm", ".ods")
    with suppress(OSError), file.open("rb") as stream:
        return stream.read(2) in (b"\xd0\xcf", b"PK")
    return True


def delimiter_of(start: str) -> str:
    """The one that cuts the most lines into the same number of cells. csv.Sniffer is misled by a title."""

    def agreement(delimiter: str) -> int:
        rows = islice(csv.reader(io.StringIO(start, newline=""), delimiter=delimiter), 200)
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    best = max(DELIMITERS, key=agreement)
    return best if agreement(best) else "\t"


def looks_like_a_table(text: str) -> bool:
    rows = list(islice(csv.reader(io.StringIO(text[:50_000], newline=""), delimiter=delimiter_of(text[:50_000])), 50))
    widths = Counter(map(len, rows))
    is_regular = len(rows) > 2 and max(widths.values()) >= 0.8 * len(rows) and widths.most_common(1)[0][0] > 1
    return is_regular and any(is_value(cell.strip()) for row in rows for cell in row)


def _html_rows(text: str) -> list[Row]:
    from bs4 import BeautifulSoup

    rows = (row for row in BeautifulSoup(text, "html.parser").select("tr") if not row.find("tr"))
    return [[cell.get_text(" ", strip=True) for cell in row.select("td, th")] for row in rows]


def without_secret_columns(rows: Iterator[Row]) -> Iterator[Row]:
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


def read_csv(file: Path, settled: Settled = UNSETTLED, *, only_the_start: bool = False) -> Sheet:
    refuse_if_larger(file, MAX_CSV_BYTES)
    with file.open("rb") as stream:
        content = stream.read(START_BYTES if only_the_start else -1)
        is_whole = not stream.read(1)
    if not is_whole:
        end = content.rfind(b"\n") + 1
        content = content[: end + content.startswith(b"\xff\xfe")]  # a line end of UTF-16 has two bytes
    text, encoding, _ = Text(content.decode(settled.encoding, "replace")) if settled.encoding else decode(content)
    if file.suffix.lower() == ".xls" and text.lstrip().startswith("<"):  # or a web page
        table = _html_rows(text)
        return Sheet(lambda: without_secret_columns(iter(table)), "\t", is_whole=is_whole, settled=settled)
    delimiter, encoded = delimiter_of(text[:50_000]), text.encode()

    def rows() -> Iterator[Row]:
        lines = io.TextIOWrapper(io.BytesIO(encoded), "utf-8", newline="")
        try:
            yield from (reader := csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            raise ValueError(f"has a quote that is never closed, before line {reader.line_num}") from None

    assumed = "" if encoding.startswith(("utf", "ascii")) else encoding
    return Sheet(lambda: without_secret_columns(rows()), delimiter, (), is_whole, settled, assumed)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return cell.isoformat(" ") if isinstance(cell, datetime.datetime) else str(cell)


def workbook(file: Path) -> dict[str, list[Row]]:
    """The sheets in use. A label in merged cells holds for each of their rows; a number counts once."""
    from python_calamine import CalamineError, CalamineWorkbook

    refuse_if_larger(file, MAX_WORKBOOK_BYTES)
    sheets = {}
    has_merges = file.suffix.lower() != ".ods"  # calamine refuses to look for them there
    try:
        with CalamineWorkbook.from_path(file) as book:
            for name in book.sheet_names:
                sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
                if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > MAX_CELLS:
                    raise ValueError(f"has a sheet of more than {MAX_CELLS:,} cells, the limit")
                cells = sheet.to_python(skip_empty_area=False)
                for (top, left), (bottom, _) in sheet.merged_cell_ranges if has_merges else []:
                    if top < len(cells) and left < len(cells[top]) and not isinstance(cells[top][left], float):
                        for row in cells[top + 1 : bottom + 1]:
                            row[left] = cells[top][left]
                if any(any(cell != "" for cell in row) for row in cells):
                    sheets[sheet.name] = [*without_secret_columns(list(map(_text, row)) for row in cells)]
    except CalamineError as error:
        raise ValueError(
            f"cannot be read; it may be damaged or need a password ({error}). Save it again as XLSX or CSV"
        ) from None
    return sheets


def _formula_doubts(file: Path) -> Iterator[str]:
    """calamine gives only the value that was saved with a formula."""
    if not zipfile.is_zipfile(file):
        return
    with zipfile.ZipFile(file) as archive:
        parts = [archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/sheet")]
    formula = re.compile(rb"(?:</f>|<f [^>]*/>)(?:<v>([^<]*)</v>)?")
    values = [value for part in parts for value in formula.findall(part)]
    if values and set(values) <= {b"", b"0"}:
        yield "its formulas were never calculated, so they read as empty or 0. Open it in a spreadsheet and save it"
    if any(b' t="e"' in part for part in parts):
        yield "some of its formulas give an error, and read as empty"


def read_sheet(file: Path, name: str | None, *, settled: Settled = UNSETTLED, only_the_start: bool = False) -> Sheet:
    if name is None:
        return read_csv(file, settled, only_the_start=only_the_start)
    rows = workbook(file).get(name, [])
    return Sheet(lambda: ([*row] for row in rows), doubts=tuple(_formula_doubts(file)), settled=settled)
