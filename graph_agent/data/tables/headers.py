"""Finding a sheet's header, which may have two lines."""

import re
from collections import Counter
from itertools import pairwise, zip_longest

from graph_agent.data.names import sql_name
from graph_agent.data.tables.columns import is_value, iso_date
from graph_agent.data.tables.sheets import HEADER_WITHIN, Row

SIGNS = dict.fromkeys("£$€¥₹", "amount") | {"%": "percent", "#": "number"}
NEW_WORD = re.compile(r"(?<=[A-Za-z][a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
A_RATE = re.compile(r"(?i)(?P<what>price|cost|rate|fee|pay)?[ (]*[£$€¥₹]?[ )]*(?<=.)/ ?(?P<unit>[^\W\d]+)")


def fuller_name(heading: str) -> str:
    """With its signs in words, where the plain name loses what they say: £, £/kg, Cost/unit and Discount %."""
    heading = heading.strip("() ")
    if rate := A_RATE.fullmatch(heading):
        return sql_name(f"{rate['what'] or 'price'} per {rate['unit']}")
    return SIGNS.get(heading) or (sql_name(f"{heading} percent") if heading.endswith("%") else "")


def with_words_apart(heading: Row) -> Row:
    """InvoiceDate is Invoice Date, in a header that is written that way. Beside Cash and Card, PayPal is one word."""
    apart = [cell if " " in cell else NEW_WORD.sub(" ", cell) for cell in heading]
    are_many = sum(one != other for one, other in zip(apart, heading, strict=True)) > 1
    return apart if are_many and len({*map(sql_name, apart)}) == len({*map(sql_name, heading)}) else heading


def filled(row: Row) -> int:
    return sum(map(bool, row))


def _is_heading(row: Row, below: Row) -> bool:
    """A year may head a column, if what is below it is no year. So may dates, over numbers or ticks."""
    years = list(map(_is_a_year, row))
    values = [at for at, cell in enumerate(row) if is_value(cell)]
    under = ["".join(below[at : at + 1]) for at in values]
    if values[1:] and all(iso_date(row[at], "dmy") for at in values) and (values[2:] or any(map(is_value, under))):
        return not any(iso_date(cell, "dmy") for cell in under)
    return all(years[at] and not _is_a_year("".join(below[at : at + 1])) for at in values)


def find_header(rows: list[Row]) -> tuple[int | None, int]:
    """The header's place, if there is one, and the place of the first row of data."""
    used = [at for at, row in enumerate(rows) if any(row)]
    sizes = Counter(filled(rows[at]) for at in used)
    full = max(sizes, key=lambda size: (size * sizes[size], size))
    candidates: list[int] = []
    for before, at, after in zip([-9, *used], used, [*used[1:], None], strict=False):
        row, below = rows[at], rows[after] if after else []
        opens_a_block = at - before > 1 or filled(rows[before]) < min(full, filled(row))
        is_wide = filled(row) + (not row[0] and filled(row) > 1) >= full or filled(row) * 5 >= full * 4
        is_first_or_over_data = not candidates or (
            any(map(is_value, below)) and not any(map(is_value, rows[before][1:]))
        )
        is_first_or_over_data |= any(map(is_value, below)) and at - before > 1
        data_above = sum(filled(rows[other]) >= full for other in used if other < at)
        if at < HEADER_WITHIN and is_wide and opens_a_block and is_first_or_over_data and data_above < 12:
            candidates += [at] * (_is_heading(row, below) and not (after is None and data_above))
    if not candidates:
        return None, next(at for at in used if filled(rows[at]) >= full or sum(map(is_value, rows[at])) > 1)
    following = {at: end - at for at, end in pairwise([*candidates, len(rows)])}
    widest = max(candidates, key=lambda at: (filled(rows[at]), following[at]))
    header = next(at for at in candidates if rows[at] == rows[widest])
    return header, header + 1


def is_a_second_line(row: Row, below: Row) -> bool:
    """Of a header: words, years or dates, each over a number."""
    pairs = [pair for pair in zip(row[1:], below[1:], strict=False) if all(pair)]
    has_amounts = any(is_value(cell) and not iso_date(cell, "dmy") and not _is_a_year(cell) for cell in row)
    is_over_numbers = all(
        is_value(under) and not iso_date(under, "dmy") and not _is_a_year(under) for _, under in pairs
    )
    return len(pairs) > 1 and is_over_numbers and not has_amounts


def _is_a_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(19|20)\d\d", cell))


def joined_names(upper: Row, lower: Row) -> list[str]:
    """An upper label spans the empty cells on its right. Nothing, unless that tells all the columns apart."""
    names, top = [], ""
    for label, cell in zip_longest(upper[: len(lower)], lower):
        top = label or top
        names.append(sql_name(cell if top == cell else f"{top} {cell}") if label or cell else "")
    used = [name for name in names if name]
    return names if len(set(used)) == len(used) else []
