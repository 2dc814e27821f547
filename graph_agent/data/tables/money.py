"""Which way the money of a table goes, told from its signs, its marks and its running balance."""

import re
import statistics
from collections import Counter
from itertools import combinations, pairwise, permutations, takewhile
from operator import eq

from graph_agent.data.names import in_words, literal, quoted
from graph_agent.data.tables.columns import CURRENCY
from graph_agent.data.tables.sample import ADDED_TAX, FEW, PERIOD, PIECES, Column, Sample

# Pairs of marks that give a positive amount its direction: out, and in.
DIRECTIONS = [
    *("d c", "dr cr", "db cr", "debit credit", "dbit crdt", "af bij", "s h", "soll haben", "débit crédit"),
    *("out in", "expense income", "withdrawal deposit", "ausgabe einnahme", "cargo abono"),
    *("expenditure income", "expenses income", "spend income", "payment receipt", "paid received", "sent received"),
    *("outgoing incoming", "outflow inflow", "ausgang eingang"),
]
OUT_HEADING = re.compile(r"\b(debits?|out|withdrawals?|expenses?|soll|af|cargo|ausgaben?)\b")
AMOUNT_HEADING = re.compile(r"\b(amount|amt|betrag|bedrag|montant|importe?o?)\b")
CARD = re.compile(r"\b(card|visa|amex|mastercard|kreditkarte|payment\W+(received|thank)|autopay)\b", re.IGNORECASE)
CURRENCY_CODE = re.compile(rf"(?<!\w){CURRENCY}(?!\w)")
CONVERTED = re.compile(r"\b(rate|fx|converted|home|base|equivalent|pounds|sterling|dollars|euros)\b")
IN_HEADING = re.compile(r"\b(credits?|in|deposits?|income|recei\w+|haben|bij|abono|einnahmen?)\b")
LEAST_UNSORTED = 8  # rows, for a balance to be told without their order

Marks = tuple[Column, list[str], tuple[str, str]]  # a column, its cells in lower case, and the two for out and in


def _looks_like_payments(values: list[float], *, is_so_named: bool) -> bool:
    """Cents or large sums, in no order. A temperature or a balance stays near the one before it.

    So does an amount in a file that is sorted by payee, and then only its heading tells.
    """
    places = max(len(f"{value:.6f}".rstrip("0").partition(".")[2]) for value in values)
    if places > 3 or (places < 2 and max(map(abs, values)) < 100):
        return False
    if is_so_named or len(values) < 12:
        return True
    steps = statistics.median(abs(one - other) for one, other in pairwise(values))
    spread = statistics.median(abs(one - other) for one, other in zip(values, values[len(values) // 2 :], strict=False))
    return steps * 2.5 >= spread


def _money(out: str, into: str) -> list[Column]:
    return [
        Column("money_out", sql=out, about="spent or paid out, else NULL", role="amount"),
        Column("money_in", sql=into, about="received, else NULL", role="amount"),
    ]


def _from_signs(sample: Sample, column: Column) -> list[Column]:
    values, name = sample.filled(column), quoted(column.name)
    below = [value for value in values if value < 0]
    is_so_named = bool(AMOUNT_HEADING.search(in_words(column.name)))
    if not below or not sample.of_kind("text") or not _looks_like_payments(values, is_so_named=is_so_named):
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


def _directions(marks: Counter[str]) -> tuple[str, str] | None:
    """Out, and in. A card's statement marks only its credits, and a budget may also have a few transfers."""
    if marks.keys() == {"", "cr"} and marks[""] > marks["cr"]:
        return "", "cr"
    others = {mark for mark in marks if not mark or mark.startswith("transfer")}
    return next(((out, into) for out, into in map(str.split, DIRECTIONS) if marks.keys() - others == {out, into}), None)


def _marks(sample: Sample) -> list[Marks]:
    lowered = ((c, [str(cell or "").lower() for cell in sample.cells[c.name]]) for c in sample.of_kind("text"))
    return [(column, cells, pair) for column, cells in lowered if (pair := _directions(Counter(cells)))]


def _from_marks(sample: Sample, column: Column, marked: list[Marks]) -> list[Column]:
    """A minus may go with the mark for money in, as it does on a card's statement."""
    for marks, cells, pair in marked:
        rows = [(mark, amount) for mark, amount in zip(cells, sample.cells[column.name], strict=True) if amount]
        has_minuses = any(amount < 0 for _, amount in rows)
        if not has_minuses or all((amount < 0) == (mark == pair[1]) for mark, amount in rows):
            column.is_shown, marks.is_shown = False, bool(set(cells) - {*pair, ""})
            mark, name = f"lower(coalesce({quoted(marks.name)}, ''))", quoted(column.name)
            return _money(*(f"CASE WHEN {mark} = {literal(each)} THEN abs({name}) END" for each in pair))
    return []


def _runs_with(balances: list[float], changes: list[float]) -> bool:
    """Most rows follow from the one above or below. Sorted in another way, nearly all must follow from some row."""
    after = [round(100 * balance) for balance in balances]
    before = [round(100 * (balance - move)) if move else None for balance, move in zip(balances, changes, strict=True)]
    in_order = max(sum(map(eq, before[1:], after)), sum(map(eq, before, after[1:])))
    in_any_order = (Counter(before) & Counter[int | None](after)).total()
    return 2 * in_order > len(changes) or in_any_order >= max(0.9 * (len(changes) - 1), LEAST_UNSORTED)


def _mark_balance(sample: Sample, changes: list[float]) -> bool:
    """Whether some column is the running balance of these changes."""
    for column in sample.of_kind("whole", "real") if len(changes) > 3 else ():
        if _runs_with([cell or 0 for cell in sample.cells[column.name]], changes):
            column.role, column.about = "balance", "the balance after this row"
            return True
    return False


def _from_a_pair(sample: Sample, amounts: list[Column]) -> list[Column]:
    """Two columns of which each row fills one. A running balance, a heading or a minus tells which is out."""
    for pair in combinations(amounts[:FEW], 2):
        rows = list(zip(*(sample.cells[column.name] for column in pair), strict=True))
        if any(all(row) for row in rows) or sum(map(any, rows)) < 0.8 * len(rows):
            continue
        for out, into in (pair, pair[::-1]):
            amounts_by_row = zip(sample.cells[out.name], sample.cells[into.name], strict=True)
            changes = [(plus or 0) - abs(minus or 0) for minus, plus in amounts_by_row]
            is_named = OUT_HEADING.search(in_words(out.name)) and IN_HEADING.search(in_words(into.name))
            # Headings such as Sales and Refunds say more than ours would.
            is_signed = out.is_unnamed and max(sample.filled(out)) <= 0 <= min(sample.filled(into))
            if _mark_balance(sample, changes) or is_named or is_signed:
                out.is_shown, into.is_shown = out.name == "money_out", into.name == "money_in"
                return _money(*(f"abs(nullif({quoted(column.name)}, 0))" for column in (out, into)))
    return []


def _is_less(whole: float, fee: float, net: float) -> bool:
    return abs(whole - abs(fee) - net) < 0.011 and 3 * abs(fee) < abs(whole)


def _mark_net(sample: Sample) -> bool:
    """Whether one amount is another less a small third, as what a platform pays is the price less its fee."""
    for whole, fee, net in permutations(sample.amounts[: FEW // 2 + 2], 3):
        if net.after:
            continue
        rows = [row for row in zip(*(sample.cells[c.name] for c in (whole, fee, net)), strict=True) if all(row)]
        proved = sum(_is_less(a, b, c) or (a < 0 < b and _is_less(-a, b, -c)) for a, b, c in rows)  # or a refund
        if proved >= max(5, 0.9 * len(rows)):
            net.about, whole.about = f"{whole.name} less {fee.name}", whole.about or f"{net.name} plus {fee.name}"
            net.after, fee.has_its_minus = fee.name, 2 * sum(part < 0 for _, part, _ in rows) > len(rows)
            net.taken_from, net.is_before_tax = whole.name, bool(re.search(rf"\b({ADDED_TAX})\b", in_words(fee.name)))
            _mark_balance(sample, [cell or 0 for cell in sample.cells[net.name]])
            for column in (column for column in (whole, fee, net) if min(sample.filled(column)) < 0):
                column.role = "signed"
    return any(column.after for column in sample.columns)


def _is_a_difference(sample: Sample, column: Column) -> bool:
    """Of two other amounts that are both there, as a budget's variance is. No money moved by that."""
    others = [sample.cells[other.name] for other in sample.amounts[:FEW] if other is not column]
    for one, other in permutations((cells for cells in others if all(cells) and min(cells) > 0), 2):
        if all(abs(a - b - (c or 0)) < 0.011 for a, b, c in zip(one, other, sample.cells[column.name], strict=True)):
            return True
    return False


def _are_shares(sample: Sample, columns: list[Column]) -> bool:
    """Several people's, which cancel out in each row. None of them is the table's money."""
    signed = [sample.cells[column.name] for column in columns if min(sample.filled(column)) < 0]
    return bool(signed[1:]) and all(abs(sum(filter(None, row))) < 0.05 for row in zip(*signed, strict=True))


def _is_of_a_period(column: Column) -> bool:
    """January's signs would stand for those of the whole year."""
    return bool(PERIOD.fullmatch(in_words(column.name)) or re.fullmatch(r"(fy_?)?(19|20)\d\d(_\d\d)?", column.name))


def _unlikeness_to_an_amount(sample: Sample, column: Column) -> tuple[bool, bool]:
    """A column of fees comes last, and the number of a card or a cheque before that."""
    cells, is_so_named = sample.filled(column), AMOUNT_HEADING.search(in_words(column.name))
    are_equally_long = column.kind == "whole" and min(cells) >= 100 and len({len(str(cell)) for cell in cells}) == 1
    return max(cells) <= 0, are_equally_long and not is_so_named


def _priced_by(sample: Sample, at: int) -> list[Column]:
    """A currency is that of the amount before it, or else of the figures that follow it, up to a converted one."""
    amounts = [column for column in sample.of_kind("whole", "real") if column.role in ("amount", "signed")]

    def has_its_own(column: Column) -> bool:
        return bool(CURRENCY_CODE.search(in_words(column.name).upper()) or CONVERTED.search(in_words(column.name)))

    before = [column for column in sample.columns[max(at - 1, 0) : at] if column in amounts and not has_its_own(column)]
    run = takewhile(lambda c: c.kind in ("whole", "real") and not has_its_own(c), sample.columns[at + 1 :])
    after = [column for column in run if column in amounts and not PIECES.search(in_words(column.name))]
    return before or after or [column for column in amounts[:1] if not has_its_own(column)]


def mark_currencies(sample: Sample, added: list[Column]) -> None:
    for at, column in enumerate(sample.columns):
        codes = set(map(str, sample.filled(column)))
        for amount in _priced_by(sample, at) if len(codes) > 1 and all(map(CURRENCY_CODE.fullmatch, codes)) else ():
            made_of_it = (each for each in added if re.search(rf"\b{re.escape(amount.name)}\b", each.sql))
            for each in (amount, *made_of_it):
                each.currency = column.name


def money_columns(sample: Sample) -> list[Column]:
    """Money out and money in, where one amount, or one pair, says how much moved."""
    if _mark_net(sample):
        return []
    moving = [column for column in sample.amounts if any(sample.cells[column.name]) and not _is_of_a_period(column)]
    moving = [column for column in moving if not PIECES.search(in_words(column.name))]
    moving = [column for column in moving if min(sample.filled(column)) >= 0 or not _is_a_difference(sample, column)]
    moving.sort(key=lambda column: _unlikeness_to_an_amount(sample, column))
    if _are_shares(sample, moving):
        return []
    marked = _marks(sample) if moving else []
    singles = (_from_marks(sample, column, marked) or _from_signs(sample, column) for column in moving)
    return _from_a_pair(sample, moving) or next(filter(None, singles), [])
