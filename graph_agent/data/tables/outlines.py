"""Which of a folder's documents have tables, or make one together. A short one is better read as a passage."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from graph_agent.data.tables import forms
from graph_agent.data.tables.series import Origin
from graph_agent.data.tables.sheets import Sheet
from graph_agent.data.tables.within import Within, tables_within, text_to_outline

LEAST_ROWS = 12  # of a table and its like


class Outline(NamedTuple):
    tables: dict[str, tuple[str, int]]  # by name: the header, and the rows that it counts for
    fields: forms.Fields


def outline_of(file: Path) -> Outline:
    text = text_to_outline(file)
    tables = {
        name: (str(sorted(each.rows[0])), LEAST_ROWS if each.is_proven else len(each.rows) - 1)
        for name, each in tables_within(file, text).items()
    }
    return Outline(tables, {} if any(rows >= LEAST_ROWS for _, rows in tables.values()) else forms.fields_of(text))


def origins_among(outlines: dict[str, Outline], stamps: dict[str, str]) -> Iterator[list[Origin]]:
    """Those of one file come together. A short month counts if the other months make a table."""
    kinds = list(forms.alike({file: each.fields for file, each in outlines.items() if each.fields}))
    in_a_kind, rows = {file for files in kinds for file in files}, Counter[tuple[str, str]]()
    tables = {file: each.tables for file, each in outlines.items() if each.tables and file not in in_a_kind}
    for file, own in tables.items():
        for header, count in own.values():
            rows[forms.namesake(file)[1], header] += count
    for file, own in tables.items():
        names = (name for name, (header, _) in own.items() if rows[forms.namesake(file)[1], header] >= LEAST_ROWS)
        yield [Origin(file, name, stamps[file]) for name in names]
    others = {file: forms.namesake(file) for file in outlines if file not in in_a_kind} if kinds else {}
    for files in kinds:
        names_in_use = set(map(forms.namesake, files))
        strays = tuple(file for file, name in others.items() if name in names_in_use)
        yield [Origin(files[0], None, stamps[files[0]], tuple((file, stamps[file]) for file in files), strays)]


def _of_forms(root: Path, origin: Origin) -> Within:
    by_text = {text_to_outline(root / file): file for file in reversed(origin.files)}
    fields = {file: forms.fields_of(text) for text, file in sorted(by_text.items(), key=lambda pair: pair[1])}
    left_out = {
        "like it are copies of another, and count once": [file for file in origin.files if file not in fields],
        "named like it are left out of its table, for having other labels or no text": list(origin.strays),
    }
    doubts = [f"{len(files)} file(s) {cause}, such as {files[0]}" for cause, files in left_out.items() if files]
    return Within(forms.rows_of(fields), doubts)


def sheet_of(root: Path, origin: Origin) -> Sheet:
    if origin.forms:
        table = _of_forms(root, origin)
    else:
        file = root / origin.file
        table = tables_within(file, text_to_outline(file)).get(origin.sheet or "", Within([]))
    return Sheet(lambda: ([*row] for row in table.rows), doubts=tuple(table.doubts))
