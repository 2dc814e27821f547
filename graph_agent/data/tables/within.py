"""The tables within files that are no spreadsheets. As passages, only a few of their rows would be seen."""

import csv
import datetime
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from graph_agent.data.documents.markup import text_of_html
from graph_agent.data.documents.text import MAX_BYTES, plain_text, text_of
from graph_agent.data.secrets import HIDDEN, PRIVATE_KEY, hidden_cell, is_only_for_secrets, is_secret_name
from graph_agent.data.tables.columns import is_value
from graph_agent.data.tables.dated_lines import MOST, dated_lines
from graph_agent.data.tables.listed import as_a_list
from graph_agent.data.tables.printed import in_columns
from graph_agent.data.tables.sheets import Row, delimiter_of, without_secret_columns
from graph_agent.data.tables.statements import statement_rows

ENDINGS = (".json", ".jsonl", ".ndjson", ".txt", ".md", ".markdown", ".docx", ".html", ".htm", ".eml", ".pdf")
LARGEST = {".pdf": 2_000_000, ".txt": 10_000_000, ".md": 10_000_000}  # bytes. More is a book, a scan or a log
LONGEST_LINE = 400
LONGEST_TITLE = 40
DEEPEST = 3  # of objects within objects
MAX_FIELDS = 200  # more are no columns, but ids
MAY_BE_CENTS = "its amounts are whole numbers beside a currency, so they may be in cents"


class Within(NamedTuple):
    rows: list[Row]  # with a header
    doubts: Sequence[str] = ()
    title: str = ""
    is_proven: bool = False  # by its own arithmetic


def _fields(record: dict[str, Any], above: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    """An object within gives a column for each of its keys. A list of objects has no place in one row."""
    for key, value in record.items():
        path, items = (*above, key), value if isinstance(value, list) else [value]
        if isinstance(value, dict) and len(path) < DEEPEST:
            yield from _fields(value, path)
        elif not any(isinstance(item, dict | list) for item in items):
            cell = ", ".join(str(item) for item in items if item is not None)
            secret = next(filter(is_secret_name, path), None)
            yield " ".join(path), hidden_cell(secret, cell) if secret else cell


def _may_be_cents(records: list[dict[str, str]]) -> bool:
    """Payment services give 45.00 as 4500, beside its currency."""
    return all("currency" in each and re.fullmatch(r"-?\d+", each.get("amount", "")) for each in records)


def _lists_of_records(value: Any, title: str = "", depth: int = 0) -> Iterator[Within]:
    if isinstance(value, dict) and depth < DEEPEST:
        for key in (key for key in value if not is_secret_name(key)):
            yield from _lists_of_records(value[key], key, depth + 1)
    elif isinstance(value, list) and all(isinstance(item, dict) for item in value):
        records = [dict(_fields(item)) for item in value]
        if len(keys := list(dict.fromkeys(key for record in records for key in record))) <= MAX_FIELDS:
            rows = [keys, *([record.get(key, "") for key in keys] for record in records)]
            yield Within(rows, [MAY_BE_CENTS] if _may_be_cents(records) else [], title)


def _of_json(file: Path) -> Iterator[Within]:
    text = PRIVATE_KEY.sub(HIDDEN, plain_text(file).text)
    if file.suffix.lower() != ".json":
        text = "[" + ",".join(filter(str.strip, re.split("[\r\n]", text))) + "]"
    # Written out once more, since half of an emoji is valid JSON, and no text that SQLite can keep.
    storable = json.dumps(json.loads(text, strict=False), ensure_ascii=False).encode(errors="replace")
    return _lists_of_records(json.loads(storable))


def _between_bars(text: str) -> Iterator[Within]:
    """As the tables of a web page or a Word document are written out, each with the line above it."""
    above = ""
    for are_rows, lines in groupby(map(str.strip, text.split("\n")), key=lambda line: line.startswith("|")):
        if are_rows:
            rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines if line.strip("|-: "))
            yield Within(list(without_secret_columns(rows)), title=above if len(above) <= LONGEST_TITLE else "")
        else:
            above = next(filter(None, reversed(list(lines))), "").rstrip(":")


def _of_markdown(text: str) -> list[Within]:
    if not re.search(r"-:? ?\|", text):
        return []
    from markdown_it import MarkdownIt

    return list(_between_bars(text_of_html(MarkdownIt().enable("table").render(text))))


def _delimited(text: str) -> Iterator[Within]:
    """An export that is named .txt. Sentences have commas too, but not as many in each, nor a header."""
    rows = list(csv.reader(text.split("\n"), delimiter=delimiter_of(text[:50_000]), skipinitialspace=True))
    widths = Counter(len(row) for row in rows if any(row))
    for width, count in widths.most_common(1):
        header = next(row for row in rows if len(row) == width)
        if count >= MOST * widths.total() and not any(map(is_value, header)):
            yield Within(list(without_secret_columns(iter(rows))))


def _of_dated_lines(file: Path, text: str) -> list[Within]:
    """In a PDF without a header, nothing would tell money in from money out."""
    lines = [line[:LONGEST_LINE].expandtabs() for line in text.split("\n")]
    dated, of_years = dated_lines(lines, file.stem, datetime.date.fromtimestamp(file.stat().st_mtime))
    if not dated:
        return []
    rows, doubts = in_columns(lines, dated)
    if not rows and file.suffix.lower() != ".pdf":
        rows, doubts = as_a_list(lines, dated)
    return [Within(list(without_secret_columns(iter(rows))), [*of_years, *doubts])]


def _candidates(file: Path, text: str) -> list[Within]:
    match ending := file.suffix.lower():
        case ".json" | ".jsonl" | ".ndjson":
            return list(_of_json(file))
        case ".pdf":
            tables = [Within(rows, is_proven=True)] if (rows := statement_rows(text)) else []
        case ".md" | ".markdown":
            tables = _of_markdown(text)
        case ".txt":
            tables = _of_markdown(text) or list(_delimited(text))
        case _:
            tables = list(_between_bars(text))
    tables = list(filter(_has_figures, tables))
    return tables if tables and ending in (".pdf", ".txt") else tables + _of_dated_lines(file, text)


def _has_figures(table: Within) -> bool:
    """A list of names and remarks is better read."""
    start = [row for row in table.rows[1:200] if any(row)]
    with_one = sum(any(is_value(cell.strip()) for cell in row) for row in start)
    return max(map(len, start), default=0) > 1 and with_one >= MOST * len(start)


def text_to_outline(file: Path) -> str:
    """A file that cannot be read has none, and a search says why."""
    with suppress(ValueError, OSError):
        is_too_large = file.stat().st_size > LARGEST.get(file.suffix.lower(), MAX_BYTES)
        return "" if is_too_large or is_only_for_secrets(file) else text_of(file)
    return ""


def tables_within(file: Path, text: str) -> dict[str, Within]:
    """By a name that tells them apart."""
    try:
        found = list(filter(_has_figures, _candidates(file, text))) if text else []
    except (ValueError, OSError, RecursionError, csv.Error):
        return {}
    if len(found) == 1:
        return {"": found[0]}
    titles = Counter(each.title for each in found)
    return {
        each.title if each.title and titles[each.title] == 1 else f"{each.title} {number}".strip(): each
        for number, each in enumerate(found, 1)
    }
