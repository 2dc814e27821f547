"""A table as it goes into SQLite, each row under its number in the file, and the telling of totals from data."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Sequence

from graph_agent.data.names import quoted
from graph_agent.data.tables.columns import BLANKS, Reading, is_value
from graph_agent.data.tables.sheets import Row

TOTAL = r"(totals?|totale|totaal|sum|summe|gesamt\w*)"
SURE_TOTAL = re.compile(
    rf"(grand |sub-? ?|zwischen){TOTAL}|((opening|closing|starting|ending|beginning|final|previous|new|account) )?"
    r"balance( [bc]/?fw?d?| (brought|carried) forward| (as of|at|on) .*)?|(brought|carried) forward"
    r"|(anfangs|end)?(saldo|kontostand|solde)( .*)?"
)
NAMED_TOTAL = re.compile(rf"(sub-? ?)?{TOTAL}\b.*|.*\b(sub-?)?{TOTAL}")  # Total North, or Total Energies
ODD_TOTAL = "a total, but it is not the sum of the rows above"
SUMMED_ROWS = 10_000  # a subtotal is looked for over no more than these


class Stored:
    def __init__(self, db: sqlite3.Connection, name: str, readings: dict[str, Reading]) -> None:
        self.db, self.name, self.readings = db, quoted(name), readings
        self.strays: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        self._first_strays: dict[str, str] = {}
        self._last_total = self._last_row = 0
        # DATE would let SQLite turn text into numbers.
        columns = [f"{quoted(column)} {reading.type.replace('DATE', 'TEXT')}" for column, reading in readings.items()]
        db.execute(f"CREATE TABLE {self.name}({', '.join(columns)})")
        values = ", ".join(["nullif(?, '')"] * len(readings))
        self._insert = f"INSERT INTO {self.name}(_rowid_, {', '.join(map(quoted, readings))}) VALUES (?, {values})"

    def add(self, numbers: Sequence[int], columns: list[Sequence[str]]) -> None:
        read = []
        for (column, reading), cells in zip(self.readings.items(), columns, strict=True):
            read.append(values := reading.values(cells))
            for number, cell, value in zip(numbers, cells, values, strict=True) if None in values else ():
                if value is None and cell not in BLANKS:
                    kind, example = (
                        "date" if reading.type == "DATE" else "number",
                        self._first_strays.setdefault(column, cell[:40]),
                    )
                    self.strays[column, f"not a {kind} ({example!r}), so taken as empty"].append(number)
        self.db.executemany(self._insert, zip(numbers, *read, strict=True))
        self._last_row = max(self._last_row, numbers[-1])

    def add_unsurveyed(self, number: int, row: Row) -> None:
        """A row that had no say in the columns' types, so a column of plain numbers may meet a word in it."""
        self.readings = {column: reading._replace(is_plain=False) for column, reading in self.readings.items()}
        self.add([number], [[cell] for cell in row])

    def _is_a_sum(self, number: int, row: Row, least_rows: int) -> bool:
        """Of the rows since the last total, or of all the rows above."""
        starts = {self._last_total} if number - self._last_total < SUMMED_ROWS else set()
        starts |= {0} if number > self._last_row or number < SUMMED_ROWS // 10 else set()
        matches = []
        for (column, reading), cell in zip(self.readings.items(), row, strict=True):
            if reading.type in ("INTEGER", "REAL") and (value := reading.value(cell)):
                select = f"SELECT total({quoted(column)}), count(*) FROM {self.name} WHERE _rowid_ > ? AND _rowid_ < ?"
                sums = [self.db.execute(select, [start, number]).fetchone() for start in starts]
                matches.append(
                    float(value)
                    and any(abs(total - float(value)) < 0.011 and rows >= least_rows for total, rows in sums)
                )
        return any(matches)

    def why_not_data(self, number: int, row: Row) -> str:
        cells = [
            (cell.lower().strip(" :*"), r.type) for cell, r in zip(row, self.readings.values(), strict=True) if cell
        ]
        words = [cell for cell, _ in cells if not is_value(cell.upper())]
        labels = [word for word in words if SURE_TOTAL.fullmatch(word) or NAMED_TOTAL.fullmatch(word)]
        is_dated = any(kind == "DATE" and is_value(cell) for cell, kind in cells)
        is_bare = words == labels and not is_dated  # it has nothing else that a row of data has
        has_gaps = len(cells) < len(row) or any(kind != "TEXT" and not is_value(cell.upper()) for cell, kind in cells)
        only_words = len(words) == len(cells) and all(kind != "TEXT" for _, kind in cells)  # such as a row of units
        is_a_footer = len(cells) == 1 == len(words) and len(row) > 2 and number > self._last_row
        cause = ""
        if (
            any(map(SURE_TOTAL.fullmatch, labels))
            and (words == labels or has_gaps)
            and not (is_dated and "new balance" in labels)
        ):
            cause = "a total or a balance"
        elif only_words or is_a_footer:
            cause = "a remark"
        elif (labels or is_bare) and self._is_a_sum(number, row, 1 if labels and is_bare else 2):
            cause = "a total"
        elif is_bare and any(has_gaps or re.fullmatch(TOTAL, label) for label in labels):
            cause = ODD_TOTAL
        self._last_total = number if cause else self._last_total
        return cause
