"""What a table's data says about how to read it, and the columns that we add so that a model need not guess."""

import re
import sqlite3
import statistics
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, pairwise, permutations
from typing import Any, Literal, NamedTuple

from graph_agent.data.names import in_words, literal, quoted

Kind = Literal["text", "date", "whole", "real"]
Role = Literal["", "amount", "signed", "balance", "reading", "period", "place", "row"]

FEW = 12  # values, in a column that sorts rows into kinds
REFERENCE = re.compile(r"[\s*#/:-]+(?:(?i:ref|nr|no)\b\W*)?(?=[\w/-]*\d{3})[\w/-]+(?=\s|$)|\s\d\d[/.]\d\d\b")
VOID = re.compile(
    r"(cancel+ed|canceled|void(ed)?|bounced|dishonou?red|declined|failed|reversed|rejected|abandoned|quoted?|quotation"
    r"|estimate|draft|returned unpaid|storniert|abgelehnt|annulée?|geannuleerd|anulad[oa]|cancelad[oa]|annullat[oa])"
    r"(\W.*)?",
    re.IGNORECASE,
)
YES = {"yes", "y", "true", "x", "1", "ja", "oui", "si"}
# Pairs of marks that give a positive amount its direction: out, and in.
DIRECTIONS = [
    *("d c", "dr cr", "db cr", "debit credit", "dbit crdt", "af bij", "s h", "soll haben", "débit crédit"),
    *("out in", "expense income", "withdrawal deposit", "ausgabe einnahme", "cargo abono"),
]
OUT_HEADING = re.compile(r"\b(debits?|out|withdrawals?|expenses?|soll|af|cargo|ausgaben?)\b")
CARD = re.compile(r"\b(card|visa|amex|mastercard|kreditkarte|payment\W+(received|thank)|autopay)\b", re.IGNORECASE)
NO_AMOUNT = re.compile(r"\b(id|no|nr|number|code|ref\w*|year|zip|rank|age|rate|price|per|balance|temp\w*|lat|lon)\b")
QUANTITY = re.compile(r"\b(qty|quantity|hours|hrs|units|nights|days|on hand|in stock|menge|anzahl|aantal)\b")
PRICE = re.compile(r"\b(rate|each|unit (price|cost)|(price|cost) per|einzelpreis|stundensatz)\b")
WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday"


@dataclass
class Column:
    name: str
    declared: str = ""
    link: str = ""  # its REFERENCES clause
    sql: str = ""  # what one of our added columns is made of
    about: str = ""
    kind: Kind = "text"
    role: Role = ""
    is_shown: bool = True
    is_secret: bool = False
    has_gaps: bool = False
    values: list[str] = field(default_factory=list)  # the commonest first
    has_all_values: bool = False
    voids: list[Any] = field(default_factory=list)  # values that mark a row as something that did not happen


class Sample(NamedTuple):
    title: str
    columns: list[Column]
    cells: dict[str, list[Any]]

    def of_kind(self, *kinds: Kind) -> list[Column]:
        return [column for column in self.columns if column.kind in kinds]

    def filled(self, column: Column) -> list[Any]:
        return [cell for cell in self.cells[column.name] if cell is not None]


def without_reference(text: Any) -> Any:
    """TESCO 4411 is TESCO."""
    return " ".join(REFERENCE.sub("", text[:300]).split()) or text if isinstance(text, str) else text


def add_functions(db: sqlite3.Connection) -> None:
    db.create_function("without_reference", 1, without_reference, deterministic=True)


def _periods(sample: Sample, date: Column) -> Iterator[Column]:
    day, of = quoted(date.name), f"of {date.name}" if sample.of_kind("date")[1:] else ""
    quarter = f"substr({day}, 1, 5) || 'Q' || ((substr({day}, 6, 2) + 2) / 3)"
    names = " ".join(f"WHEN '{number}' THEN '{name}'" for number, name in enumerate(WEEKDAYS.split()))
    yield Column("month", sql=f"substr({day}, 1, 7)", about=of, role="period")
    yield Column("quarter", sql=quarter, about=of, role="period", is_shown=False)
    yield Column("year", sql=f"CAST(substr({day}, 1, 4) AS INTEGER)", about=of, role="period", is_shown=False)
    yield Column("weekday", sql=f"CASE strftime('%w', {day}) {names} END", about=of, is_shown=False)


def _looks_like_payments(values: list[float]) -> bool:
    """Cents or large sums, in no order. A temperature or a balance stays near the one before it."""
    places = max(len(f"{value:.6f}".rstrip("0").partition(".")[2]) for value in values)
    if places > 3 or (places < 2 and max(map(abs, values)) < 100):
        return False
    steps = statistics.median(abs(one - other) for one, other in pairwise(values)) if values[1:] else 0
    spread = statistics.median(abs(one - other) for one, other in zip(values, values[len(values) // 2 :], strict=False))
    return len(values) < 12 or steps * 2.5 >= spread


def _money(out: str, into: str) -> list[Column]:
    return [
        Column("money_out", sql=out, about="spent or paid out, else NULL", role="amount"),
        Column("money_in", sql=into, about="received, else NULL", role="amount"),
    ]


def _from_signs(sample: Sample, column: Column) -> list[Column]:
    values, name = sample.filled(column), quoted(column.name)
    below = [value for value in values if value < 0]
    if not below or not sample.of_kind("text") or not _looks_like_payments(values):
        return []
    negative, positive = f"CASE WHEN {name} < 0 THEN -{name} END", f"CASE WHEN {name} > 0 THEN {name} END"
    if _mark_balance(sample, [cell or 0 for cell in sample.cells[column.name]]) or len(below) >= 0.4 * len(values):
        column.role, column.is_shown = "signed", False
        return _money(negative, positive)
    rows = [at for at, cell in enumerate(sample.cells[column.name]) if cell is not None and cell < 0]
    labels = [str(sample.cells[text.name][at]) for text in sample.of_kind("text") for at in rows]
    if CARD.search(in_words(sample.title)) or any(" " in found[0] for found in map(CARD.search, labels) if found):
        column.is_shown = False  # a card's statement shows what was bought as positive
        return _money(positive, negative)
    column.role = "signed"
    return []


def _from_marks(sample: Sample, column: Column) -> list[Column]:
    for marks in sample.of_kind("text") if min(sample.filled(column)) >= 0 else ():
        found = {str(cell).lower(): cell for cell in sample.filled(marks)}
        for out, into in (pair.split() for pair in DIRECTIONS):
            if found.keys() == {out, into}:
                column.is_shown = marks.is_shown = False
                case = f"CASE WHEN lower({quoted(marks.name)}) = {{}} THEN {quoted(column.name)} END"
                return _money(case.replace("{}", literal(out), 1), case.replace("{}", literal(into), 1))
    return []


def _mark_balance(sample: Sample, changes: list[float]) -> bool:
    """Whether some column is the running balance of these changes, in the file's order or against it."""
    for column in sample.of_kind("whole", "real") if len(changes) > 3 else ():
        balance = sample.cells[column.name]
        for cells, moves in ((balance, changes), (balance[::-1], changes[::-1])):
            steps = zip(pairwise(cells), moves[1:], strict=True)
            if 2 * sum(bool(move) and abs((b or 0) - (a or 0) - move) < 0.011 for (a, b), move in steps) > len(moves):
                column.role, column.about = "balance", "the balance after this row"
                return True
    return False


def _from_a_pair(sample: Sample, amounts: list[Column]) -> list[Column]:
    """Two columns of which each row fills one. A running balance, or else a heading, tells which is out."""
    for pair in combinations(amounts[:FEW], 2):
        rows = list(zip(*(sample.cells[column.name] for column in pair), strict=True))
        if any(all(row) for row in rows) or sum(map(any, rows)) < 0.8 * len(rows):
            continue
        for out, into in (pair, pair[::-1]):
            amounts_by_row = zip(sample.cells[out.name], sample.cells[into.name], strict=True)
            if _mark_balance(
                sample, [(plus or 0) - abs(minus or 0) for minus, plus in amounts_by_row]
            ) or OUT_HEADING.search(in_words(out.name)):
                out.is_shown, into.is_shown = out.name == "money_out", into.name == "money_in"
                return _money(*(f"abs(nullif({quoted(column.name)}, 0))" for column in (out, into)))
    return []


def _money_columns(sample: Sample) -> list[Column]:
    amounts = [column for column in sample.columns if column.role == "amount"]
    singles = (find(sample, column) for column in amounts for find in (_from_marks, _from_signs))
    return _from_a_pair(sample, amounts) or next(filter(None, singles), [])


def _payee(sample: Sample) -> Iterator[Column]:
    for column in sample.of_kind("text"):
        values = set(sample.filled(column))
        if (
            len(values) > FEW
            and len(values) >= 1.5 * len(plain := set(map(without_reference, values)))
            and len(plain) > 2
        ):
            column.is_shown = False
            yield Column("payee", sql=f"without_reference({quoted(column.name)})")
            return


def _only_rises(values: list[float]) -> bool:
    """As a meter does, by much less than it reads, and not by ones as a serial number does."""
    steps = [later - earlier for earlier, later in pairwise(values)]
    if len(steps) < 2 or min(steps) < 0 or sum(map(bool, steps)) < 0.8 * len(steps):
        return False
    return (
        len(set(steps)) > 1
        and statistics.median(steps) not in (1, 2)
        and 4 * statistics.median(steps) < values[0] < 1e8
    )


def _uses(sample: Sample, date: Column) -> Iterator[Column]:
    """A reading early in a month opens that month's use, and any other closes it."""
    days, found = sample.cells[date.name], 0
    opens = statistics.median(int(day[8:10]) for day in days if day) <= 5
    meters = [None, *(column for column in sample.of_kind("text") if len(set(sample.filled(column))) <= FEW)]
    for column in (column for column in sample.columns if column.role == "amount"):
        for meter in meters:
            series: dict[object, list[float]] = {}
            labels = sample.cells[meter.name] if meter else [None] * len(days)
            rows = zip(days, labels, sample.cells[column.name], strict=True)
            for _, label, value in sorted(
                (row for row in rows if row[0] and row[2] is not None), key=lambda row: row[0]
            ):
                series.setdefault(label, []).append(value)
            if series and all(map(_only_rises, series.values())):
                name, each = quoted(column.name), f"PARTITION BY {quoted(meter.name)} " if meter else ""
                over = f"OVER ({each}ORDER BY {quoted(date.name)})"
                sql = f"lead({name}) {over} - {name}" if opens else f"{name} - lag({name}) {over}"
                about = f"the rise in {column.name} " + ("until the next reading" if opens else "since the one before")
                column.role, column.about = "reading", "a running reading, never to be summed"
                yield Column(f"{column.name}_used" if found else "used", sql=sql, about=about, role="amount")
                found += 1
                break


def _spans(sample: Sample) -> Iterator[Column]:
    """Between two dates of which one never comes before the other."""
    for first, second in permutations(sample.of_kind("date")[:3], 2):
        pairs = [pair for pair in zip(sample.cells[first.name], sample.cells[second.name], strict=True) if all(pair)]
        if pairs and all(start <= end for start, end in pairs) and any(start < end for start, end in pairs):
            sql = f"julianday({quoted(second.name)}) - julianday({quoted(first.name)})"
            yield Column(f"days_to_{second.name}", sql=sql, about=f"from {first.name}")


def _line_totals(sample: Sample) -> Iterator[Column]:
    """A quantity times its price, where the table has no such column. Only headings can tell those two."""
    numbers = sample.of_kind("whole", "real")
    quantity, price = (next((c for c in numbers if kind.search(in_words(c.name))), None) for kind in (QUANTITY, PRICE))
    if quantity and price and quantity is not price and not any(c.role for c in numbers if c not in (quantity, price)):
        sql = f"{quoted(quantity.name)} * {quoted(price.name)}"
        yield Column("amount", sql=sql, about=f"{quantity.name} times {price.name}", role="amount")


def _mark_voids(sample: Sample) -> None:
    for column in sample.of_kind("text", "whole"):
        counts = Counter(sample.cells[column.name])
        is_a_flag = any(VOID.fullmatch(word) for word in in_words(column.name).split())
        voids = [v for v in counts if (str(v).lower() in YES if is_a_flag else VOID.fullmatch(str(v)))]
        has_an_opposite = any(str(value).lower().startswith("pass") for value in counts)  # a failed exam did happen
        if len(counts) <= FEW and not has_an_opposite and 2 * sum(counts[value] for value in voids) < counts.total():
            column.voids = voids


def with_added_columns(sample: Sample, *, is_a_file: bool) -> list[Column]:
    """Its own columns, now with their roles, and then ours. One of its own keeps a name that we would use."""
    for column in sample.of_kind("whole", "real"):
        if not column.link and not NO_AMOUNT.search(in_words(column.name)):
            column.role = "amount"
    _mark_voids(sample)
    added = _money_columns(sample)
    if added and len(sample.of_kind("text")) <= 3:  # beside more labels, it is only a reference
        added += _payee(sample)
    added += [*_line_totals(sample), *_spans(sample)]
    for column in (c for c in sample.of_kind("whole", "real") if re.search(r"\bmin(ute)?s?$", in_words(column.name))):
        added.append(Column("hours", sql=f"{quoted(column.name)} / 60.0", role="amount", is_shown=False))
        break
    if date := max(sample.of_kind("date"), key=lambda column: len(sample.filled(column)), default=None):
        added += [*_uses(sample, date), *_periods(sample, date)]
        days = sample.filled(date)
        if is_a_file and len(set(days)) < len(days) and days in (sorted(days), sorted(days, reverse=True)):
            added.append(
                Column("place", sql="-_rowid_" if days[0] > days[-1] else "_rowid_", role="place", is_shown=False)
            )
    if is_a_file:
        added.append(Column("row_in_file", sql="_rowid_", role="row", is_shown=False))
    taken = {column.name.lower() for column in sample.columns}
    if "payee" in taken:  # its own, with the reference numbers still in it
        for column in sample.of_kind("text"):
            column.is_shown |= len(set(sample.filled(column))) > 2
    return sample.columns + [column for column in added if column.name not in taken]
