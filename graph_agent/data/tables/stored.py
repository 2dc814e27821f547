"""A table as it goes into SQLite, each row under its number in the file, and the telling of totals from data."""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from typing import Any

from graph_agent.data.names import quoted
from graph_agent.data.tables.columns import BLANKS, DURATION, NO_DATE, NO_NUMBER, Reading, is_value
from graph_agent.data.tables.sheets import Row

TOTAL = r"(totals?|totale|totaal|sum|summe|gesamt\w*)"
SURE_TOTAL = re.compile(
    rf"(grand |sub-? ?|zwischen){TOTAL}|((opening|closing|starting|ending|beginning|final|previous|new|account) )?"
    r"balance( [bc]/?fw?d?| (brought|carried) forward| (as of|as at|at|on) \D{0,12}\d.*)?|(brought|carried) forward"
    r"|(anfangs|end)?(saldo|kontostand|solde)( \D{0,12}\d.*| (inicial|initial|final|anterior|précédent))?"
)
NAMED_TOTAL = re.compile(rf"(sub-? ?)?{TOTAL}\b.*|.*\b(sub-?)?{TOTAL}")  # Total North, or Total Energies
ODD_TOTAL = "a total, but it is not the sum of the rows above"
LIKE_A_SUMMARY = "a summary, since it is the sum or the average of the rows above"
GUESSES = (ODD_TOTAL, LIKE_A_SUMMARY)
AVERAGE = re.compile(r"(average|avg|mean|durchschnitt|mittelwert|moyenne|promedio|media|gemiddelde?)\W*", re.IGNORECASE)
# The heading of a column whose cells may take several lines, or none at all.
RUNNING_TEXT = re.compile(
    r"descri|detail|narrati|particular|transaction|memo|reference|text|zweck|omschrijving|libell|concept|^column_"
)
SUMMED_ROWS = 10_000  # a subtotal is looked for over no more than these
LONGEST_BREAKDOWN = 30  # rows


def _numbers(cells: Iterable[Any]) -> list[float]:
    """A breakdown may have its figures in a column of text."""
    values = (Reading("REAL", ".").value(cell) if isinstance(cell, str) else cell for cell in cells)
    return [float(value) for value in values if value is not None]


def _breaks_down(block: list[list[Any]], above: list[list[Any]], *, is_dated: bool) -> bool:
    """Assets add up to the liabilities too. So with no dates to tell them by, its labels must be those above."""
    parts = [numbers for numbers in map(_numbers, zip(*block, strict=True)) if numbers[1:]]
    totals = [sum(cell for cell in cells if isinstance(cell, int | float)) for cells in zip(*above, strict=True)]
    if len(block) >= len(above) or not any(
        abs(sum(each) - total) < 0.011 for each in parts for total in totals if total
    ):
        return False
    known = {cell.lower() for cells in above for cell in cells if isinstance(cell, str)}
    labels = [
        cell for cells in block if _numbers(cells) for cell in cells if isinstance(cell, str) and not is_value(cell)
    ]
    return is_dated or (bool(labels) and all(label.lower() in known for label in labels))


class Stored:
    def __init__(self, db: sqlite3.Connection, name: str, readings: dict[str, Reading]) -> None:
        self.db, self.name, self.readings = db, quoted(name), readings
        self.strays: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        self._first_strays: dict[str, str] = {}
        self._last_total = self._last_row = 0
        self._date_columns = [column for column, reading in readings.items() if reading.type == "DATE"]
        self._writes_labels_once = False  # so a row without one is no total
        # DATE would let SQLite turn text into numbers.
        columns = [f"{quoted(column)} {reading.type.replace('DATE', 'TEXT')}" for column, reading in readings.items()]
        db.execute(f"CREATE TABLE {self.name}({', '.join(columns)})")
        values = ", ".join(["nullif(?, '')"] * len(readings))
        self._insert = f"INSERT INTO {self.name}(_rowid_, {', '.join(map(quoted, readings))}) VALUES (?, {values})"

    def add(self, numbers: Sequence[int], columns: list[Sequence[str]]) -> None:
        read = []
        for (column, reading), cells in zip(self.readings.items(), columns, strict=True):
            nothing = NO_DATE if reading.type == "DATE" else NO_NUMBER
            read.append(values := reading.values(cells))
            for number, cell, value in zip(numbers, cells, values, strict=True) if None in values else ():
                if value is None and cell not in BLANKS and not nothing.fullmatch(cell):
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

    def has(self, number: int) -> bool:
        return bool(self.db.execute(f"SELECT 1 FROM {self.name} WHERE _rowid_ = ?", [number]).fetchone())

    def span(self, leaving: Collection[int]) -> range:
        select = (
            f"SELECT min(_rowid_), max(_rowid_) FROM {self.name} WHERE _rowid_ NOT IN (SELECT value FROM json_each(?))"
        )
        first, last = self.db.execute(select, [json.dumps([*leaving])]).fetchone()
        return range(first or 0, (last or -1) + 1)

    def remove(self, numbers: Collection[int]) -> None:
        self.db.executemany(f"DELETE FROM {self.name} WHERE _rowid_ = ?", [(number,) for number in numbers])
        gone = set(numbers)
        for key, rows in [*self.strays.items()]:
            rows[:] = [number for number in rows if number not in gone]
            if not rows:
                del self.strays[key]

    def sample_of(self, column: str) -> str:
        cells = self.db.execute(f"SELECT DISTINCT {quoted(column)} FROM {self.name} LIMIT {SUMMED_ROWS}")
        return " ".join(cell for (cell,) in cells if isinstance(cell, str))

    def goes_on_from_above(self, number: int, row: Row) -> bool:
        """In a dated table, a line with only a description is the rest of the row above. A name is a row of its own."""
        filled = [(column, cell) for column, cell in zip(self.readings, row, strict=True) if cell]
        if len(filled) != 1 or row[0] or not self._date_columns:
            return False
        (column, cell), above = filled[0], f"(SELECT max(_rowid_) FROM {self.name} WHERE _rowid_ BETWEEN ? - 4 AND ?)"
        if (
            self.readings[column].type != "TEXT"
            or not RUNNING_TEXT.search(column)
            or SURE_TOTAL.fullmatch(cell.lower())
        ):
            return False
        update = f"UPDATE {self.name} SET {quoted(column)} = {quoted(column)} || ' ' || ? WHERE _rowid_ = {above}"
        return self.db.execute(f"{update} AND {quoted(column)} IS NOT NULL", [cell, number, number]).rowcount == 1

    def _summary_cause(self, number: int, row: dict[str, Any], below: int) -> str:
        """In any language: each of its numbers is the sum or the average of the rows above, and it has no date."""
        numbers = {column: cell for column, cell in row.items() if isinstance(cell, int | float)}
        if not numbers or any(row[column] for column in self._date_columns):
            return ""
        is_an_average = any(AVERAGE.fullmatch(str(cell)) for cell in row.values())
        for column, cell in numbers.items():
            select = f"SELECT total({quoted(column)}), count({quoted(column)}) FROM {self.name} WHERE _rowid_ < ?"
            total, count = self.db.execute(select, [below]).fetchone()
            if count < 3 - is_an_average or abs((total / count if is_an_average else total) - cell) > (
                0.051 if is_an_average else 0.011
            ):
                return ""
        if is_an_average:
            return "an average"
        is_beyond_chance = sum(map(bool, numbers.values())) > 1 or None in row.values()
        return "" if max(map(abs, numbers.values())) < 20 else "a total" if is_beyond_chance else LIKE_A_SUMMARY

    def remove_closing_summaries(self) -> dict[int, str]:
        """By row number, each with its cause."""
        last = self.db.execute(f"SELECT _rowid_, * FROM {self.name} ORDER BY _rowid_ DESC LIMIT 2").fetchall()
        causes: dict[int, str] = {}
        for number, *cells in reversed(last):
            if cause := self._summary_cause(
                number, dict(zip(self.readings, cells, strict=True)), min(causes, default=number)
            ):
                causes[number] = cause
        if not last or (last[0][0] not in causes and not self._date_columns):  # data follows it
            return {}
        self.remove(causes)
        return causes

    def remove_unused_rows(self) -> list[int]:
        """A formula that was filled down leaves rows at the end that are all alike, and mostly empty or 0."""
        rows = self.db.execute(f"SELECT _rowid_, * FROM {self.name} ORDER BY 1 DESC")
        cells, alike = next(groupby(rows, key=lambda row: row[1:]), ((), iter(())))
        numbers, row = [number for number, *_ in alike], dict(zip(self.readings, cells, strict=False))
        rows.close()
        has_a_figure = any(isinstance(cell, int | float) or DURATION.fullmatch(cell or "") for cell in cells)
        is_bare = None in cells and 2 * sum(not cell or not str(cell).strip("0:") for cell in cells) > len(cells)
        if len(numbers) < 3 or not has_a_figure or not is_bare or any(map(row.get, self._date_columns)):
            return []
        self.remove(numbers)
        return numbers

    def remove_closing_breakdown(self) -> list[int]:
        """Totals by kind below the table would count everything twice. Gives their row numbers."""
        if self._last_row > SUMMED_ROWS:
            return []
        rows = {number: cells for number, *cells in self.db.execute(f"SELECT _rowid_, * FROM {self.name} ORDER BY 1")}
        dated = [at for at, column in enumerate(self.readings) if column in self._date_columns]
        for start in (number for number in [*rows][-LONGEST_BREAKDOWN:] if number - 1 not in rows):
            above = [cells for number, cells in rows.items() if number < start]
            block = [cells for number, cells in rows.items() if number >= start]
            if not any(cells[at] for cells in block for at in dated) and _breaks_down(
                block, above, is_dated=bool(dated)
            ):
                self.remove(numbers := [number for number in rows if number >= start])
                return numbers
        return []

    def why_not_data(self, number: int, row: Row) -> str:
        cells = [
            (cell.lower().strip(" :*"), r.type) for cell, r in zip(row, self.readings.values(), strict=True) if cell
        ]
        lengths = [cell for cell, _ in cells if DURATION.fullmatch(cell)]  # which SQLite cannot add up
        words = [cell for cell, _ in cells if not is_value(cell.upper()) and cell not in lengths]
        labels = [word for word in words if SURE_TOTAL.fullmatch(word) or NAMED_TOTAL.fullmatch(word)]
        is_dated = any(kind == "DATE" and is_value(cell) for cell, kind in cells)
        is_bare = words == labels and not is_dated  # it has nothing else that a row of data has
        has_gaps = len(cells) < len(row) or any(kind != "TEXT" and not is_value(cell.upper()) for cell, kind in cells)
        only_words = len(words) == len(cells) and all(kind != "TEXT" for _, kind in cells)  # such as a row of units
        is_a_footer = len(cells) == 1 == len(words) and len(row) > 2 and number > self._last_row
        if is_a_footer and not self._date_columns and cells[0][1] == "TEXT" and number == self._last_row + 1:
            is_a_footer = not re.fullmatch(r"[^\W\d]+([ .'-]+[^\W\d]+){0,2}", cells[0][0])  # the newest name of a list
        cause = ""
        if (
            any(map(SURE_TOTAL.fullmatch, labels))
            and (words == labels or has_gaps)
            and not (is_dated and "new balance" in labels)
        ):
            cause = "a total or a balance"
        elif only_words or is_a_footer:
            cause = "a remark"
        elif (labels or (is_bare and not self._writes_labels_once)) and self._is_a_sum(
            number, row, 1 if labels and is_bare else 2
        ):
            cause = "a total"
        elif is_bare and any(has_gaps or re.fullmatch(TOTAL, label) for label in labels):
            cause = "a total" if lengths else ODD_TOTAL
        self._writes_labels_once |= is_bare and not labels and not cause
        self._last_total = number if cause else self._last_total
        return cause
