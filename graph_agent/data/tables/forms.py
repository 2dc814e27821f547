"""Documents with the same labelled figures, as bills and payslips are. Together they are a table, a row for each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import PurePosixPath
from typing import NamedTuple

from graph_agent.data.names import sql_name
from graph_agent.data.secrets import hidden_row
from graph_agent.data.tables.dated_lines import MONEY, with_sections
from graph_agent.data.tables.series import without_the_period
from graph_agent.data.tables.sheets import Row

LEAST_FORMS = 4  # fewer can be shown whole
LEAST_FIELDS = 2
MAX_FIELDS = 80
MAX_KINDS = 20  # in one folder
ALIKE = 0.6  # of the labels that either of two has
LONGEST_FORM = 30_000  # characters
LABEL = r"(?P<label>[^\W\d_](?:[^\W\d]|[ .'/#&-]){1,30}?)(?: ?\([^)]{0,20}\)| ?@? ?[\d.]+%)?"
FIELD = re.compile(
    rf"{LABEL}(?:: ?|\t| (?={MONEY.pattern}(?:\t|$)))\t?(?P<value>[^\t:]{{1,60}}(?::\d\d[^\t:]*)*)(?:\t|$)"
)

Fields = dict[str, str]


def _with_tabs(text: str) -> list[str]:
    """Its lines, with a tab between cells. Labels over one row of values become label, value, label, value."""
    lines = (line.replace("**", "").strip(" \t|-*#:") for line in text.splitlines())
    rows = [re.split(r" *[|\t][|\s]*| {2,}", line) for line in lines if line]
    for at, (labels, values, after) in enumerate(zip(rows, rows[1:], [*rows[2:], []], strict=False)):
        are_stacked = len(after) != len(labels) == len(values) > 1 and all(re.search(r"\d", cell) for cell in values)
        if are_stacked and all(re.fullmatch(LABEL, cell) for cell in labels):
            rows[at][:], rows[at + 1][:] = chain(*zip(labels, values, strict=True)), []
    return ["\t".join(row) for row in rows]


def _labelled(cells: str) -> Iterator[tuple[str, str]]:
    at = 0
    while at < len(cells):
        if found := FIELD.match(cells, at):
            yield sql_name(found["label"]), found["value"].strip()
        at = found.end() if found else cells.find("\t", at) + 1 or len(cells)


def fields_of(text: str) -> Fields:
    """Its labels with their values, if one is money. A label that recurs, as for the year to date, gets a number."""
    lines = _with_tabs(text) if len(text) < LONGEST_FORM else []
    fields, seen = Fields(), Counter[str]()
    for label, value in (pair for line in lines for pair in _labelled(line)):
        seen[label] += 1
        fields[f"{label}_{seen[label]}" if seen[label] > 1 else label] = value
    is_a_form = len(fields) <= MAX_FIELDS and any(map(MONEY.fullmatch, fields.values()))
    return dict(zip(fields, hidden_row([*fields], [*fields.values()]), strict=True)) if is_a_form else {}


def _place(file: str) -> str:
    """bills/2025 and bills/2026 are one."""
    return without_the_period(sql_name(str(PurePosixPath(file).parent)))


def namesake(file: str) -> tuple[str, str]:
    return _place(file), without_the_period(sql_name(PurePosixPath(file).stem))


def _first_word(file: str) -> str:
    return re.split(r"[\W\d_]", PurePosixPath(file).stem.lower())[0]


class Kind(NamedTuple):
    labels: frozenset[str]
    first_word: str  # of the file's name

    def is_like(self, other: "Kind") -> bool:
        """Invoices for different things share few labels, but their names begin alike."""
        shared, is_so_named = len(self.labels & other.labels), self.first_word and self.first_word == other.first_word
        return shared >= (ALIKE / 2 if is_so_named else ALIKE) * len(self.labels | other.labels)


def alike(forms: dict[str, Fields]) -> Iterator[list[str]]:
    """Each kind's files. A label that few have does not count."""
    by_place = defaultdict[str, list[str]](list)
    for file in forms:
        by_place[_place(file)].append(file)
    for files in by_place.values():
        counts, kinds = Counter(label for file in files for label in forms[file]), dict[Kind, list[str]]()
        for file in files:
            labels = frozenset(label for label in forms[file] if counts[label] >= LEAST_FORMS)
            own = Kind(labels, _first_word(file))
            kind = next(filter(own.is_like, kinds), own)
            if len(labels) >= LEAST_FIELDS and (kind in kinds or len(kinds) < MAX_KINDS):
                kinds.setdefault(kind, []).append(file)
        yield from (members for members in kinds.values() if len(members) >= LEAST_FORMS)


def title_of(files: list[str]) -> str:
    """The words that all their paths have. In payslips/payslip-3, the second adds nothing."""
    paths = [without_the_period(sql_name(str(PurePosixPath(file).with_suffix("")))).split("_") for file in files]
    title = ""
    for word in paths[0]:
        title += f" {word}" if f" {word}" not in title and all(word in words for words in paths) else ""
    return title or "documents"


def rows_of(forms: dict[str, Fields]) -> list[Row]:
    """A quote has the labels of an invoice, and only its name tells it apart."""
    counts = Counter(label for fields in forms.values() for label in fields)
    labels = [label for label, count in counts.items() if count > 1 and label != "file"]
    rows = ([*(each.get(label, "") for label in labels), PurePosixPath(file).name] for file, each in forms.items())
    return with_sections([[*labels, "file"], *rows], [*map(_first_word, forms)], "named")
