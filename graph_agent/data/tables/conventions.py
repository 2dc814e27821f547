"""What a table's data says about how to read it, and the columns that we add so that a model need not guess."""

import re
import sqlite3
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, permutations, product
from typing import Any

from graph_agent.data.names import in_words, literal, plain_name, quoted, spelling
from graph_agent.data.tables.billing import line_totals, mark_line_totals, mark_sums, other_side_of_tax, still_owed
from graph_agent.data.tables.hours import as_a_clock, hours_columns, hours_in
from graph_agent.data.tables.layout import filled_down, hide_side_summary
from graph_agent.data.tables.measures import without_units
from graph_agent.data.tables.meters import RUNNING, use_columns
from graph_agent.data.tables.money import mark_currencies, money_columns
from graph_agent.data.tables.records import record_columns, repeats
from graph_agent.data.tables.sample import FEW, PERIOD, Column, Sample

REFERENCE = re.compile(
    r"[\s*#/:-]+(?:(?i:ref|nr|no)\b\W*)?(?=[\w/-]*\d{3})[\w/-]+(?=\s|$)|\s\d\d[/.]\d\d\b"
    r"|\*(?=(?:[A-Z]*\d){2})[A-Z\d]{8,}\b"  # as in AMZN Mktp US*4A66DC1E
)
UNDONE = (
    r"cancel+ed|cxl|void(ed)?|bounced|dishonou?red|declined|failed|reversed|reverted|denied|rejected|abandoned|aborted"
    r"|no show|missed|rescheduled|postponed|(called|rained) off|did not attend|returned unpaid"
    r"|storniert|abgelehnt|annulée?|geannuleerd|anulad[oa]|cancelad[oa]|annullat[oa]"
)
# Such a word may have who or why beside it, as in rider_cancelled. A draft beer and a failed payment's fee are real.
VOID = re.compile(
    rf"(?!(not|never) )(\w+ ){{0,2}}({UNDONE})(?!.*\b(fee|charge))( .*)?"
    r"|(quoted?|quotation|estimate|draft)( (only|(not )?(sent|issued|approved|accepted)|unsent|invoice|\d.*))?"
    r"|dna|refunded|(late )?canc(el(lation)?)?|deleted|duplicate|pro ?forma"
)
# As a heading over yes and no. A dog that was abandoned, or a part that failed, is still there.
A_FLAG = re.compile(
    r"\b(cancel+ed|cxl|void(ed)?|bounced|dishonou?red|reversed|refunded|deleted|draft|dna|no show|storniert)\b"
)
A_NOTE = re.compile(r"(note|comment|remark)s?")
CALLED_OFF = re.compile(r"(cancel+ed|cxl|void(ed)?|no show|bounced)\b")  # "rescheduled from Monday" did happen
A_LOST_DEAL = re.compile(r"(closed\W*)?lost")
A_STATUS = re.compile(r"(?<!marital )(?<!employment )\b(status|stage|attendance|outcome|progress)\b")
A_STATE = re.compile(r"(?i)completed?|done|pending|in progress|scheduled|delivered|shipped")
A_SALE = re.compile(r"(?i)sales?|payment|invoice|charge|order|purchase")
A_REFUND = re.compile(r"(?i)refund|credit (note|memo)")
A_TRANSFER = re.compile(r"(?i)(internal )?transfers?|savings|credit card payment")
TO_ONESELF = re.compile(r"(?i)\b(to|from|transfer) (my )?(savings|saver|isa|own account)\b|^transfer : ")
YES = {"yes", "y", "true", "x", "1", "ja", "oui", "si"}
TICKS = YES | {"✓", "✔", "p", "present"}
NO_TICKS = {"no", "n", "false", "a", "absent", "✗"}
NO_AMOUNT = re.compile(
    r"\b(id|no|nr|number|code|ref|referen[cz]e?|year|zip|rank|age|rate|price|per|balance|temp\w*|lat|lon)\b"
)
CODE = re.compile(r"(?=\S*\d.*\d)\S{4,}|\S+@\S+|https?://\S+")
LEAST_ROWS = 8  # in fewer, a column may be constant by chance
WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday"


def without_reference(text: Any) -> Any:
    """TESCO 4411 is TESCO."""
    return " ".join(REFERENCE.sub("", text[:300]).split()) or text if isinstance(text, str) else text


def _by_plain_name(one: str, other: str) -> int:
    return (plain_name(one) > plain_name(other)) - (plain_name(one) < plain_name(other))


class _Median(list[float]):
    def step(self, cell: Any) -> None:
        if cell is not None:
            self.append(float(cell))

    def finalize(self) -> Any:
        return statistics.median(self) if self else None


def add_functions(db: sqlite3.Connection) -> None:
    db.create_aggregate("median", 1, _Median)
    db.create_function("without_reference", 1, without_reference, deterministic=True)
    db.create_collation("spelling", _by_plain_name)
    db.create_function("as_a_clock", 1, as_a_clock, deterministic=True)
    db.create_function("hours_in", 1, hours_in, deterministic=True)


def _periods(sample: Sample, date: Column, day: str) -> Iterator[Column]:
    """`day` is the date, as SQL."""
    of = f"of {date.name}" if sample.of_kind("date")[1:] else ""
    quarter = f"substr({day}, 1, 5) || 'Q' || ((substr({day}, 6, 2) + 2) / 3)"
    names = " ".join(f"WHEN '{number}' THEN '{name}'" for number, name in enumerate(WEEKDAYS.split()))
    yield Column("month", sql=f"substr({day}, 1, 7)", about=of, role="period", part_of=date.read_as or date.name)
    yield Column("quarter", sql=quarter, about=of, role="period", is_shown=False)
    yield Column("year", sql=f"CAST(substr({day}, 1, 4) AS INTEGER)", about=of, role="period", is_shown=False)
    yield Column("weekday", sql=f"CASE strftime('%w', {day}) {names} END", about=of, is_shown=False)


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


def _spans(sample: Sample) -> Iterator[Column]:
    """Between two dates of which one never comes before the other."""
    for first, second in permutations(sample.of_kind("date")[:3], 2):
        pairs = [pair for pair in zip(sample.cells[first.name], sample.cells[second.name], strict=True) if all(pair)]
        if pairs and all(start <= end for start, end in pairs) and any(start < end for start, end in pairs):
            sql = f"julianday({quoted(second.name)}) - julianday({quoted(first.name)})"
            yield Column(f"days_to_{second.name}", sql=sql, about=f"from {first.name}", role="span", is_shown=False)


def _row_totals(sample: Sample) -> Iterator[Column]:
    """Across columns that are periods, as the months are. In a register, it counts the ticks."""
    periods = [column for column in sample.columns if PERIOD.fullmatch(in_words(column.name))]
    terms = [f"coalesce({quoted(column.name)}, 0)" for column in periods if column.kind in ("whole", "real")]
    marks = {str(cell).lower() for column in periods for cell in sample.filled(column)}
    if not terms and marks & TICKS and marks <= TICKS | NO_TICKS:
        ticks = ", ".join(map(literal, sorted(marks & TICKS)))
        terms = [f"coalesce(lower({quoted(column.name)}) IN ({ticks}), 0)" for column in periods]
    if len(terms) > 2 and not any("total" in column.name for column in sample.columns):
        about = f"{'the ticks ' if marks & TICKS - {'1'} else ''}of {periods[0].name} to {periods[-1].name}"
        yield Column("total", sql=" + ".join(terms), about=about, role="amount")


def _mark_dull(sample: Sample) -> None:
    for at, column in enumerate(sample.columns):
        values, cells = set(sample.filled(column)), sample.cells[column.name]
        is_constant = len(set(cells)) == 1 and (column.role != "amount" or not any(cells))
        are_codes = (
            at > 0 and column.kind == "text" and len(values) > FEW and all(CODE.fullmatch(str(v)) for v in values)
        )
        column.is_dull = len(cells) >= LEAST_ROWS and column.role != "key" and (is_constant or are_codes)
        column.is_dull |= not values and column.is_unnamed


def _mark_voids(sample: Sample) -> None:
    for column in sample.of_kind("text", "whole"):
        counts = Counter(sample.cells[column.name])
        if len(counts) > FEW and not A_NOTE.fullmatch(column.name):
            continue
        is_a_flag = bool(A_FLAG.search(in_words(column.name)))
        words = {value: str(value).lower() for value in counts}
        voids = [v for v in counts if (words[v] in YES if is_a_flag else VOID.fullmatch(spelling(words[v])))]
        if in_words(column.name).endswith("stage"):  # a parcel that was lost was still sent
            voids += [v for v in counts if A_LOST_DEAL.fullmatch(words[v])]
        has_an_opposite = any(word.startswith("pass") for word in words.values())  # a failed exam did happen
        if len(counts) > FEW:
            voids = [v for v in voids if CALLED_OFF.match(spelling(words[v]))]
        if len(voids) <= FEW and not has_an_opposite and 2 * sum(counts[value] for value in voids) < counts.total():
            column.voids = voids


def _mark_statuses(sample: Sample) -> None:
    for column in sample.of_kind("text"):
        states = set(map(str, sample.filled(column)))
        is_called_one = A_STATUS.search(in_words(column.name)) or any(map(A_STATE.fullmatch, states))
        column.is_a_status = bool(is_called_one) and len(states) <= FEW


def _mark_refunds(sample: Sample) -> None:
    """Where they have no minus, a total would add them to the sales."""
    figures = [column for column in sample.columns if column.role in ("amount", "signed")]
    have_a_minus = any(min(sample.filled(column)) < 0 for column in figures)
    for column in sample.of_kind("text") if figures else ():
        kinds = set(map(str, sample.filled(column)))
        if len(kinds) <= FEW and any(map(A_SALE.fullmatch, kinds)):
            (column.refunds if have_a_minus else column.voids).extend(sorted(filter(A_REFUND.fullmatch, kinds)))


def _mark_transfers(sample: Sample) -> None:
    """Only a category says that a transfer was between one's own accounts. As a type, it is a way to pay."""
    for column in (column for column in sample.of_kind("text") if not column.voids):
        is_a_category = "categor" in column.name
        kinds = set(map(str, sample.filled(column)))
        own = [kind for kind in kinds if TO_ONESELF.search(kind) or (is_a_category and A_TRANSFER.fullmatch(kind))]
        if 0 < len(own) <= 3:
            column.transfers = sorted(own)
            return


def _is_a_serial_number(cells: list[Any]) -> bool:
    """Each job takes the next one. Small ones that repeat may be quantities."""
    values = sorted(set(cells))
    steps = [later - earlier for earlier, later in pairwise(values)]
    is_a_run = len(values) >= LEAST_ROWS and steps.count(1) >= 0.8 * len(steps)
    return is_a_run and (len(values) == len(cells) or values[0] >= 1000)


def _mark_amounts(sample: Sample) -> None:
    for column in sample.of_kind("whole", "real"):
        words = in_words(column.name)
        is_a_label = column.link or NO_AMOUNT.search(words)
        if not is_a_label and (RUNNING.search(words) or not _is_a_serial_number(sample.filled(column))):
            column.role = "amount"


def with_added_columns(sample: Sample, laid_out: Sequence[Column], *, is_a_file: bool) -> list[Column]:
    """Its own columns, now with their roles, and then ours. One of its own keeps a name that we would use."""
    _mark_amounts(sample)
    hide_side_summary(sample)
    _mark_voids(sample)
    _mark_statuses(sample)
    added = money_columns(sample)
    if added:
        _mark_transfers(sample)
    else:
        _mark_refunds(sample)
    labels = [column for column in sample.of_kind("text") if sample.filled(column)]
    if added and len(labels) <= 3:  # beside more, it is only a reference
        added += _payee(sample)
    measures = [*_spans(sample), *islice(hours_columns(sample), 1), *without_units(sample)]
    added += [*line_totals(sample, [*measures, *laid_out]), *still_owed(sample), *other_side_of_tax(sample)]
    mark_line_totals(sample)
    mark_sums(sample)
    added += [*measures, *_row_totals(sample)]
    if is_a_file:
        added += [*record_columns(sample), *filled_down(sample), *repeats(sample)]
        _mark_dull(sample)
    mark_currencies(sample, added)
    for column, own in product(laid_out, sample.columns):
        if column.stands_for == own.name:
            column.role, column.is_shown, own.is_shown = own.role, own.is_shown, False
    added += laid_out
    if date := max(sample.of_kind("date"), key=lambda column: len(sample.filled(column)), default=None):
        day = next((column.sql for column in added if column.name == date.read_as), quoted(date.name))
        added += [*use_columns(sample, date), *_periods(sample, date, day)]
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
