"""What a row comes to, and what is still owed on it, where the table leaves that to its reader."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations, product, repeat

from graph_agent.data.names import in_words, quoted, spelled_out
from graph_agent.data.tables.hours import BREAK
from graph_agent.data.tables.sample import ADDED_TAX, FEW, PIECES, Column, Sample
from graph_agent.parsing.words import stems

QUANTITY = re.compile(r"\b(qty|quantity|hours|hrs|units|nights|days|on hand|in stock|menge|anzahl|aantal)\b")
PRICE = re.compile(r"\b(rate|each|unit (price|cost)|(price|cost) per|^per(?= )|einzelpreis|stundensatz)\b")
BARE_PRICE = re.compile(r"(\w+ )?(?<!total )(price|cost|preis|prijs|prix|precio)( [a-z]{3})?")
BULK = re.compile(r"\b(gallons|lit(re|er)s?|kwh|kg|kilos|lbs|met(re|er)s)\b")
LEAST_REPEATS = 3
ROWS_AN_OVERPAYMENT = 20  # at least
A_LINE_TOTAL = re.compile(r"\b(amount|total|value|net|gross|cost|price|pay|paid|sum|betrag|summe)\b")
A_TAX = re.compile(rf"^(total )?({ADDED_TAX}|tax)( amount| total| paid)?$")
PAID = re.compile(r"(amount |amt |total )?(paid|received|recd|collected|bezahlt)( so far| to date| amount)?")
IN_INSTALMENTS = re.compile(r"so far|to date")
OWED = re.compile(r"\b(balance|outstanding|ow(ed|ing|es)|unpaid|remaining|arrears)\b")


def _term(column: Column) -> str:
    return f"({column.sql})" if column.sql else quoted(column.name)


def _is_made_of(quantity: Column, column: Column) -> bool:
    return column is quantity or column.name in re.findall(r"\w+", quantity.sql)


def _may_be_their_product(sample: Sample, column: Column, quantity: Column, price: Column) -> bool:
    """By its heading, or by being near it, as it is with tax or a discount."""
    if A_LINE_TOTAL.search(in_words(column.name)):
        return True
    cells, counts, prices = (sample.cells.get(each.stands_for or each.name) for each in (column, quantity, price))
    if not (cells and counts and prices):  # the quantity is one that we add, and has not been worked out yet
        return bool(column.role) and all(cells or [])
    rows = [row for row in zip(cells, counts, prices, strict=True) if all(row)]
    return 2 * sum(0.7 < cell / (count * each) < 1.3 for cell, count, each in rows) > len(cells)


def _is_for_one(sample: Sample, price: Column, quantity: Column) -> bool:
    """The same thing costs about the same in the next row that has it, though far more or less of it is bought."""
    for things in [*(sample.cells[label.name] for label in sample.of_kind("text")[:FEW]), repeat(None)]:
        last, kept = dict[object, tuple[float, float]](), list[bool]()
        for thing, each, count in zip(things, sample.cells[price.name], sample.cells[quantity.name], strict=False):
            if each and count:
                if thing in last and not 0.75 < count / last[thing][1] < 1.33:
                    kept.append(0.87 < each / last[thing][0] < 1.15)
                last[thing] = each, count
        if len(kept) >= LEAST_REPEATS and sum(kept) >= 0.8 * len(kept):
            return True
    return False


def _counts_its_unit(column: Column, price: Column) -> bool:
    words = spelled_out(price.name)
    unit = stems(words.partition("per ")[2] or " ".join(re.findall(r"\b(hour|night)ly\b", words)))
    return bool(unit & stems("nights" if column.role == "span" else spelled_out(column.name)))


def _by_headings(numbers: list[Column], added: Sequence[Column]) -> tuple[Column, Column] | None:
    if not (price := next((column for column in numbers if PRICE.search(in_words(column.name))), None)):
        return None
    spans = [column for column in added if column.role == "span"]
    figures = [c for c in [*numbers, *(c for c in added if c.role == "amount")] if c is not price]
    fitting = [column for column in [*figures, *([] if spans[1:] else spans)] if _counts_its_unit(column, price)]
    fitting += [column for column in figures if column.is_shown and QUANTITY.search(in_words(column.name))]
    return (fitting[0], price) if fitting else None


def _by_cells(sample: Sample) -> list[tuple[Column, Column]]:
    """Price alone may be for one, or for the row. What a thing sells for comes before its cost."""
    prices = (column for column in sample.of_kind("whole", "real") if BARE_PRICE.fullmatch(in_words(column.name)))
    counts = (column for column in sample.amounts if any(g.search(in_words(column.name)) for g in (PIECES, BULK)))
    pairs = [(count, price) for count, price in product(counts, prices) if _is_for_one(sample, price, count)]
    return sorted(pairs, key=lambda pair: "cost" in pair[1].name)


def line_totals(sample: Sample, added: Sequence[Column]) -> Iterator[Column]:
    """A quantity times its price, where the table has no such column."""
    fuller = {column.stands_for: column for column in added}
    own = [column for column in sample.of_kind("whole", "real") if not BREAK.search(in_words(column.name))]
    numbers = [fuller.get(column.name, column) for column in own]
    if not (pairs := [*filter(None, [_by_headings(numbers, added)]), *_by_cells(sample)]):
        return
    for quantity, price in pairs:
        price.times = price.times or quantity.name
    quantity, price = pairs[0]
    others = (column for column in numbers if not _is_made_of(quantity, column) and not column.times)
    if not any(_may_be_their_product(sample, column, quantity, price) for column in others):
        sql = f"{_term(quantity)} * {_term(price)}"
        yield Column(
            "amount", sql=sql, about=f"{quantity.name} times {price.name}", role="amount", for_all=quantity.name
        )


def _has_it_in(sample: Sample, column: Column, quantity: Column) -> bool:
    """What it comes to for one is a price in the table, or has far fewer values than it has."""
    rows = [row for row in zip(sample.cells[column.name], sample.cells[quantity.name], strict=True) if all(row)]
    for_one = {round(cell / count, 2) for cell, count in rows}
    if len({count for _, count in rows}) < 2 or min(map(abs, for_one)) < 0.1:  # which rounding would make few
        return False
    prices = (sample.cells[each.name] for each in sample.columns if each.times == quantity.name)
    return any(for_one <= set(cells) for cells in prices) or 2 * len(for_one) <= len({cell for cell, _ in rows})


def mark_line_totals(sample: Sample) -> None:
    for quantity, column in permutations(sample.amounts[:FEW], 2):
        if QUANTITY.search(in_words(quantity.name)) and not column.times and _has_it_in(sample, column, quantity):
            column.for_all = quantity.name


def mark_sums(sample: Sample) -> None:
    """A total stands right after its parts, or right before them."""
    amounts = sample.amounts[:FEW]
    for start, end in combinations(range(len(amounts)), 2):
        for total, *parts in (run := amounts[start : end + 1], run[::-1]) if end - start > 1 else ():
            rows = zip(*(sample.cells[column.name] for column in (total, *parts)), strict=True)
            is_their_sum = all(abs((whole or 0) - sum(filter(None, cells))) < 0.011 for whole, *cells in rows)
            if is_their_sum and len(set(sample.filled(total))) >= LEAST_REPEATS:
                total.parts = [part.name for part in parts]


def _is_a_round_rate(parts: list[float], wholes: list[float]) -> bool:
    """As 20% and 7.5% are. Rows that are free of it do not count."""
    rates = [100 * part / whole for part, whole in zip(parts, wholes, strict=True) if part and whole]
    round_ones = [rate for rate in rates if abs(rate - round(rate * 2) / 2) < 0.06]
    return len(round_ones) >= max(LEAST_REPEATS, 0.7 * len(rates))


def other_side_of_tax(sample: Sample) -> Iterator[Column]:
    """Where a table has the tax and only one of net and gross. The tax is a round rate of the net."""
    taxes = [column for column in sample.amounts if A_TAX.search(in_words(column.name))]
    if len(taxes) != 1 or any(column.taken_from for column in sample.columns):
        return
    tax, parts = taxes[0], [cell or 0 for cell in sample.cells[taxes[0].name]]
    for column in (c for c in sample.amounts if c is not tax and A_LINE_TOTAL.search(in_words(c.name))):
        cells = [cell or 0 for cell in sample.cells[column.name]]
        is_net = _is_a_round_rate(parts, cells)
        is_gross = _is_a_round_rate(parts, [cell - part for cell, part in zip(cells, parts, strict=True)])
        if is_net and is_gross:  # 20% of the net, or 25% within the gross
            is_net = not re.search(r"\b(total|gross)\b", in_words(column.name))
        if is_net or is_gross:
            sql = f"{quoted(column.name)} {'+' if is_net else '-'} coalesce({quoted(tax.name)}, 0)"
            other = Column("with_tax" if is_net else "before_tax", sql=sql, role="amount", is_shown=False)
            net, gross = (column, other) if is_net else (other, column)
            net.about, gross.about = f"without {tax.name}", f"with {tax.name}"
            net.after, net.taken_from, net.is_before_tax = tax.name, gross.name, True
            yield other
            return


def still_owed(sample: Sample) -> Iterator[Column]:
    """What was paid is seldom more than was due, and all of it in most rows unless it is only "so far".

    A discount may come off first.
    """
    amounts = sample.amounts[:FEW]
    paid = next((column for column in amounts if PAID.fullmatch(in_words(column.name))), None)
    if not paid or any(OWED.search(in_words(column.name)) for column in sample.of_kind("whole", "real")):
        return
    others = [column for column in amounts if column is not paid]
    is_in_instalments = len(others) == 1 and IN_INSTALMENTS.search(in_words(paid.name))
    for due, *less in [*permutations(others, 2), *permutations(others, 1)]:
        taken_off = [*less, paid]
        rows = zip(*(sample.cells[column.name] for column in [due, *taken_off]), strict=True)
        left = [round((whole or 0) - sum(part or 0 for part in parts), 2) for whole, *parts in rows]
        is_a_debt = max(left) > 0 and ROWS_AN_OVERPAYMENT * sum(each < 0 for each in left) <= len(left)
        if is_a_debt and (2 * left.count(0) >= len(left) or is_in_instalments):
            sql = " - ".join([quoted(due.name), *(f"coalesce({quoted(column.name)}, 0)" for column in taken_off)])
            about = f"the unpaid part of {due.name}"
            yield Column("still_owed", sql=sql, about=about, role="amount", is_shown=False, part_of=due.name)
            return
