"""A sheet as a person reads it: the header is found, and every row is either data or set aside with its cause."""

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from graph_agent.data.names import quoted, sql_name
from graph_agent.data.tables import layout
from graph_agent.data.tables.columns import Reading, Survey, is_value
from graph_agent.data.tables.headers import (
    filled,
    find_header,
    fuller_name,
    is_a_second_line,
    joined_names,
    with_words_apart,
)
from graph_agent.data.tables.sample import Column
from graph_agent.data.tables.sheets import HEADER_WITHIN, Row, Sheet
from graph_agent.data.tables.stored import GUESSES, Stored
from graph_agent.files import NOT_WESTERN

BATCH = 500  # rows; larger batches keep the garbage collector busy
MAX_COLUMNS = 1000
OPENS_A_TOTAL = ("", "sum")
TOTAL_WORDS = ("total", "balance", "forward", "summe", "gesamt", "saldo", "solde", "kontostand")


class Remarks(NamedTuple):
    set_aside: list[str]  # rows that are surely no data
    doubts: dict[str, list[str]]  # by column; those under "" hold for the whole table
    rows: dict[str, list[int]]  # by doubt, the few rows that it is about


def _rows(numbers: Sequence[int]) -> str:
    more = f" and {len(numbers) - 5} more" if numbers[5:] else ""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:5]))}{more}"


def speaks_of_a_total(text: str) -> bool:
    return any(map(text.lower().__contains__, TOTAL_WORDS))


def _without_its_margin(sheet: Sheet) -> tuple[Sheet, int]:
    """And the number of columns on its left that are empty but for a title. Much is told from a row's first cell."""
    start = ([cell.strip() for cell in row] for row in islice(sheet.rows(), HEADER_WITHIN))
    margin, titles = None, next((at for at, row in enumerate(start) if filled(row) > 1), 0)
    for row in islice(sheet.rows(), titles, None):
        margin = next((at for at, cell in enumerate(row[:margin]) if cell.strip()), margin)
        if margin == 0:
            break

    def rows() -> Iterator[Row]:
        return ([title] if (title := "".join(row[:margin]).strip()) else row[margin:] for row in sheet.rows())

    return (sheet._replace(rows=rows), margin) if margin else (sheet, 0)


def _names(heading: Row, given: list[str], margin: int) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(heading, margin + 1):
        name = sql_name("".join(given[number - 1 : number])) or sql_name(cell) or f"column_{number}"
        names.append(name if name not in names else f"{name}_{number}")
    return names


class Table:
    """Read twice: once to settle each column's type, and once to store it."""

    def __init__(self, sheet: Sheet) -> None:
        sheet, margin = _without_its_margin(sheet)
        self.sheet = sheet
        start = [[cell.strip() for cell in row] for row in islice(sheet.rows(), 200)]
        if not any(map(any, start)):
            raise ValueError("is empty")
        header, self.first = find_header(start)
        lengths = Counter(max(at + 1 for at, cell in enumerate(row) if cell) for row in start[self.first :] if any(row))
        self.heading = start[header] if header is not None else []
        named = max((at + 1 for at, cell in enumerate(self.heading) if cell), default=0)
        usual = lengths.most_common(1)[0][0] if lengths else 0
        padded = Counter(map(len, start[self.first :])).most_common(1)[0][0] if lengths else 0
        self.width = max(named, usual, padded if padded == len(self.heading) or not self.heading else 0)
        if self.width > MAX_COLUMNS:
            raise ValueError(f"has more than {MAX_COLUMNS} columns, the limit")
        self.heading = (self.heading + [""] * self.width)[: self.width]
        given = sheet.settled.names.split(",")
        self.names = _names(with_words_apart(self.heading), given, margin)
        self.short_names = dict(zip(self.names, _names(self.heading, given, margin), strict=True))
        self.set_aside: defaultdict[str, list[int]] = defaultdict(list)
        self.doubtful: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for number, row in enumerate(start[: self.first if header is None else header], 1):
            if filled(row) >= max(3, self.width) and any(map(is_value, row)):
                self.doubtful["", "set aside above the header, though it looks like data"].append(number)
            elif any(row):
                self.set_aside["a title"].append(number)
        if header is not None and usual > named and self.heading[0]:
            self.doubtful["", "has fewer cells than the rows below it, so the names may be off"].append(header + 1)
        self.suspects: dict[int, Row] = {}
        self.added: list[Column] = []  # what the layout says; complete once the table is stored
        for own, cell in zip(self.names, self.heading, strict=True):
            is_our_name = own.startswith("column_") or own == sql_name(cell)  # and not one that the user has set
            meant = fuller_name(cell) if is_our_name else ""
            if meant and meant not in [*self.names, *(column.name for column in self.added)]:
                self.added.append(Column(meant, sql=quoted(own), stands_for=own))
        self._title: dict[int, str] = {}  # right above the header, by its row number
        if header is not None:
            above = start[header - 1] if header else []
            self._title = {header: above[0]} if filled(above) == 1 and above[0] else {}
            after = start[self.first :]
            self._join_the_header(above, after[:1] + [row for row in after[1:] if filled(row) > 1][:1])

    def _join_the_header(self, above: Row, below: list[Row]) -> None:
        """Where it has a name twice, a second line tells those apart. The columns also keep their plain names."""
        repeated = [cell for cell, count in Counter(self.heading).items() if cell and count > 1]
        if not repeated or self.sheet.settled.names:
            return
        names = joined_names(above, self.heading)
        if not names and below[1:] and is_a_second_line(*below):
            names = joined_names(self.heading, (below[0] + [""] * self.width)[: self.width])
            if names:
                self.first += 1
                self.set_aside["the header's second line"].append(self.first)
        for full, own, cell in zip(names, self.names, self.heading, strict=False):
            if full and full not in self.names and cell in repeated:
                self.added.append(Column(full, sql=quoted(own), stands_for=own))

    def _is_data(self, number: int, row: Row) -> bool:
        """Pads `row` to the table's width. One that may be a total is kept back, to be judged by its sum."""
        if not any(row):
            return False
        if any(row[self.width :]):
            cause = f"set aside, having more cells than the header's {self.width} (a separator may need quotes)"
            self.doubtful["", cause].append(number)
            return False
        is_short = len(row) < self.width
        row[:] = (row + [""] * self.width)[: self.width]
        if row == self.heading or self._heads_another_block(row):
            self.set_aside["the header again"].append(number)
        elif filled(row) == 1 < self.width or row[0].lower() in OPENS_A_TOTAL or speaks_of_a_total(" ".join(row)):
            self.suspects[number] = row
        else:
            if is_short:
                self.doubtful["", "has fewer cells than the header; the last were taken as empty"].append(number)
            return True
        return False

    def _heads_another_block(self, row: Row) -> bool:
        """Date, To, Amount below a block of Date, From, Amount."""
        same = sum(bool(cell) and cell == name for cell, name in zip(row, self.heading, strict=True))
        return same > 1 and 2 * same > filled(self.heading) and not any(map(is_value, row))

    def _is_all_data(self, batch: list[Row], text: str) -> bool:
        """A quick way to the verdicts of `_is_data`. `text` is all the cells, joined by NULs."""
        is_regular = set(map(len, batch)) == {self.width} and self.heading not in batch
        has_a_lone_cell = "\0" * self.width in f"{text}\0"
        opens_plainly = is_regular and {row[0].lower() for row in batch}.isdisjoint(OPENS_A_TOTAL)
        return opens_plainly and not has_a_lone_cell and not speaks_of_a_total(text)

    def _batches(self) -> Iterator[tuple[Sequence[int], list[Sequence[str]]]]:
        """Row numbers, and the cells by column."""
        rows, start = islice(self.sheet.rows(), self.first, None), self.first + 1
        while batch := list(islice(rows, BATCH)):
            numbers: Sequence[int] = range(start, start := start + len(batch))
            text = "\0".join(map("\0".join, batch))
            if "  " in text or "\xa0" in text:  # a model is shown, and writes, one plain space
                batch = [[re.sub("[ \xa0]+", " ", cell).strip() for cell in row] for row in batch]
            elif " \0" in text or "\0 " in text or "\t" in text or text.endswith(" "):
                batch = [[cell.strip() for cell in row] for row in batch]
            if "\n" in text and self.sheet.delimiter:
                self._note_open_quotes(numbers, batch)
            if not self._is_all_data(batch, text):
                kept = [(number, row) for number, row in zip(numbers, batch, strict=True) if self._is_data(number, row)]
                numbers, batch = [number for number, _ in kept], [row for _, row in kept]
            if batch:
                yield numbers, list(zip(*batch, strict=True))

    def _note_open_quotes(self, numbers: Sequence[int], batch: list[Row]) -> None:
        for number, row in zip(numbers, batch, strict=True):
            lines = [line for cell in row for line in cell.split("\n")[1:]]
            if self.width > 1 and any(
                line.count(self.sheet.delimiter) >= self.width - 1 and re.search(r"\d", line) for line in lines
            ):
                self.doubtful["", "a quote may have swallowed the lines after it"].append(number)

    def _survey(self) -> list[Reading]:
        surveys = [Survey(name, self.sheet.settled.order, self.sheet.settled.mark) for name in self.names]
        for _, columns in self._batches():
            for survey, cells in zip(surveys, columns, strict=True):
                survey.add(cells)
        for at, survey in enumerate(surveys):  # a label in a column of dates or numbers says nothing of its type
            survey.add([row[at] for row in self.suspects.values() if is_value(row[at]) or not survey.filled] or [""])
        if len(orders := {survey.sure_order for survey in surveys} - {""}) == 1:  # a file writes its dates one way
            for survey in surveys:
                survey.orders = survey.orders & orders or survey.orders
        marks = {mark for survey in surveys if survey.numbers == survey.filled for mark in survey.marks()}
        return [survey.reading(self.sheet.delimiter, marks) for survey in surveys]

    def _beside_the_total(self, row: Row) -> Row:
        """Of two tables side by side, with a column of nothing between them, the row of the one with no total here."""
        gap = next((at for at in range(1, self.width - 1) if not self.heading[at] and not row[at]), None)
        if gap is None or not (self.heading[gap - 1] and any(self.heading[gap:])):
            return []
        sides = [
            part
            if all(part[:1]) and any(map(is_value, part)) and not speaks_of_a_total(" ".join(part))
            else [""] * len(part)
            for part in (row[:gap], row[gap + 1 :])
        ]
        return [*sides[0], "", *sides[1]]

    def _headings(self, stored: Stored, suspects: dict[int, Row], *, has_blocks: bool) -> dict[int, str]:
        """Where each block has the header again, the first one's heading is the title."""
        lone = {number: row[0] for number, row in suspects.items() if filled(row) == 1 and row[0]}
        lone = {number: text for number, text in lone.items() if not is_value(text) and not speaks_of_a_total(text)}
        if not lone or "section" in self.names:
            return {}
        labels = lone | self._title if has_blocks else lone
        return layout.sections(labels, lambda number: number not in lone and stored.has(number), stored.span(lone))

    def store(self, db: sqlite3.Connection, name: str) -> Remarks:
        readings = self._survey()
        stored = Stored(db, name, dict(zip(self.names, readings, strict=True)))
        found_once = self.suspects, self.set_aside, self.doubtful
        self.suspects, self.set_aside, self.doubtful = {}, defaultdict(list), defaultdict(list)
        for batch in self._batches():
            stored.add(*batch)
        (suspects, set_aside, doubtful), causes = found_once, dict[int, str]()
        for number, row in suspects.items():
            if stored.goes_on_from_above(number, row):
                continue
            if cause := stored.why_not_data(number, row):
                causes[number], row = cause, self._beside_the_total(row)
            if any(row):
                stored.add_unsurveyed(number, row)
        causes |= dict.fromkeys(stored.remove_unused_rows(), "not filled in")
        if breakdown := stored.remove_closing_breakdown():
            breakdown += [number for number in causes if number > breakdown[0]]
            causes |= dict.fromkeys(breakdown, "a summary of the rows above")
        causes |= stored.remove_closing_summaries()
        if headings := self._headings(stored, suspects, has_blocks="the header again" in set_aside):
            self.added.append(layout.section_column(headings))
            causes |= dict.fromkeys(headings.keys() & suspects.keys(), "a heading")
            stored.remove(headings)
        for number, cause in sorted(causes.items()):
            (doubtful["", f"set aside as {cause}"] if cause in GUESSES else set_aside[cause]).append(number)

        doubts = defaultdict(list, {"": list(self.sheet.doubts)})
        for (column, cause), numbers in (doubtful | stored.strays).items():
            doubts[column].append(f"{_rows(numbers)}: {cause}")
        rows = {
            f"{_rows(numbers)}: {cause}": numbers
            for (_, cause), numbers in stored.strays.items()
            if len(numbers) < BATCH
        }
        for column, reading in stored.readings.items():
            if reading.doubt:
                doubts[column].append(reading.doubt)
        if assumed := self.sheet.assumed_encoding:
            texts = {"": " ".join(self.heading)} | {column: stored.sample_of(column) for column in self.names}
            for column in (column for column, text in texts.items() if NOT_WESTERN.search(text)):
                doubts[column].append(f"it is not UTF-8, and the encoding {assumed} was assumed")
        return Remarks([f"{_rows(numbers)} ({cause})" for cause, numbers in set_aside.items()], dict(doubts), rows)
