"""A result as a file that a spreadsheet opens right. Rows are written as they come."""

import csv
import datetime
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any

MAX_ROWS = {".xlsx": 1_048_575, ".csv": 20_000_000}
BATCH_ROWS = 500
DIGITS = ".14g"  # without the noise of adding binary fractions
RUN_BY_EXCEL = tuple("=+-@\t\r")
ISO = re.compile(r"(19|2\d)\d\d-\d\d-\d\d( \d\d:\d\d:\d\d)?")

Batch = Sequence[Sequence[Any]]


def _cell_for_csv(cell: Any) -> Any:
    if isinstance(cell, str):
        return f"'{cell}" if cell.startswith(RUN_BY_EXCEL) else cell
    return format(cell, DIGITS) if isinstance(cell, float) else cell.hex() if isinstance(cell, bytes) else cell


def _column_for_csv(cells: Sequence[Any]) -> Iterable[Any]:
    """Most columns are of one type and need nothing, which is far quicker to tell of the whole than cell by cell."""
    kinds = set(map(type, cells))
    if kinds == {float}:
        return map(format, cells, repeat(DIGITS))
    is_plain_text = kinds == {str} and not any(cell.startswith(RUN_BY_EXCEL) for cell in set(cells))
    return cells if is_plain_text or kinds == {int} else map(_cell_for_csv, cells)


def _csv(path: Path, batches: Iterable[Batch]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("\ufeff")  # which tells Excel the encoding. The codec that adds it is slow
        for batch in batches:
            csv.writer(file).writerows(zip(*map(_column_for_csv, zip(*batch, strict=True)), strict=True))


def _xlsx(path: Path, batches: Iterable[Batch]) -> None:
    from xlsxwriter import Workbook  # type: ignore[import-untyped]

    with Workbook(path, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        sheet = book.add_worksheet()
        formats = {
            size: book.add_format({"num_format": form}) for size, form in ((10, "yyyy-mm-dd"), (19, "yyyy-mm-dd hh:mm"))
        }
        sheet.set_column(0, 50, 16)
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(chain.from_iterable(batches)):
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
    count, left = 0, iter(rows)

    def batches() -> Iterable[Batch]:
        nonlocal count
        yield [columns]
        while batch := list(islice(left, BATCH_ROWS)):
            if (count := count + len(batch)) > MAX_ROWS[suffix]:
                raise ValueError(f"it has more than {MAX_ROWS[suffix]:,} rows, the limit for {suffix}")
            yield batch

    (_xlsx if suffix == ".xlsx" else _csv)(path, batches())
    return count
