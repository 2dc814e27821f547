"""A result as a file that a spreadsheet opens right. Rows are written as they come."""

import csv
import datetime
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

MAX_ROWS = {".xlsx": 1_048_575, ".csv": 20_000_000}
ISO = re.compile(r"(19|2\d)\d\d-\d\d-\d\d( \d\d:\d\d:\d\d)?")


def _for_csv(row: Sequence[Any]) -> list[Any]:
    cells = list(row)
    for at, cell in enumerate(cells):
        if (kind := type(cell)) is float:
            cells[at] = f"{cell:.14g}"
        elif kind is str and cell and cell[0] in "=+-@\t\r":  # or Excel would run it
            cells[at] = f"'{cell}"
        elif kind is bytes:
            cells[at] = cell.hex()
    return cells


def _csv(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(map(_for_csv, rows))


def _xlsx(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    from xlsxwriter import Workbook  # type: ignore[import-untyped]

    with Workbook(path, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        sheet = book.add_worksheet()
        formats = {
            size: book.add_format({"num_format": form}) for size, form in ((10, "yyyy-mm-dd"), (19, "yyyy-mm-dd hh:mm"))
        }
        sheet.set_column(0, 50, 16)
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(rows):
            for at, cell in enumerate(row):
                if isinstance(cell, str) and number and ISO.fullmatch(cell):
                    with suppress(ValueError):
                        sheet.write_datetime(number, at, datetime.datetime.fromisoformat(cell), formats[len(cell)])
                        continue
                if isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < 10**15):
                    sheet.write_number(number, at, cell)
                elif cell is not None:
                    sheet.write_string(number, at, cell.hex() if isinstance(cell, bytes) else str(cell))


def write_rows(path: Path, suffix: str, columns: list[str], rows: Iterable[Sequence[Any]]) -> int:
    """Returns their count."""
    count = 0

    def counted() -> Iterable[Sequence[Any]]:
        nonlocal count
        yield columns
        for count, row in enumerate(rows, 1):
            if count > MAX_ROWS[suffix]:
                raise ValueError(f"it has more than {MAX_ROWS[suffix]:,} rows, the limit for {suffix}")
            yield row

    (_xlsx if suffix == ".xlsx" else _csv)(path, counted())
    return count
