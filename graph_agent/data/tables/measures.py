"""Amounts that a table holds as text, such as 12.5 km."""

import re
from collections.abc import Callable, Iterator

from graph_agent.data.names import literal, quoted
from graph_agent.data.tables.columns import BLANKS, MOSTLY, NO_NUMBER
from graph_agent.data.tables.sample import Column, Sample

WITH_A_UNIT = re.compile(r"-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)? ?((?!st|nd|rd|th|[ap]m)[a-z]\w{0,7}?|L|°?[CF])s?")
PREFIXES = {"k": 1000, "": 1, "c": 0.01, "m": 0.001}
FIRST_CELLS = 100  # with no figure among these, the rest are not read


def _odd_words(sample: Sample, column: Column) -> list[str]:
    """Where a figure should be. A day off is not odd."""
    cells = (cell for cell in map(str, sample.filled(column)) if not re.search(r"\d", cell))
    return [cell for cell in cells if cell not in BLANKS and not NO_NUMBER.fullmatch(cell)]


def figures_in(sample: Sample, column: Column, is_one: Callable[[str], object]) -> list[str]:
    """Empty unless they are all of that kind. As in a column of numbers, a few words are passed over."""
    cells = sample.filled(column)
    if not any(is_one(str(cell)) for cell in cells[:FIRST_CELLS]):
        return []
    figures = [cell for cell in map(str, cells) if re.search(r"\d", cell)]
    are_most = len(figures) >= MOSTLY * (len(figures) + len(_odd_words(sample, column)))
    return figures if are_most and all(map(is_one, figures)) else []


def measure(name: str, sql: str, sample: Sample, *parts: Column, about: str = "") -> Column:
    """An added amount, which is in doubt if the `parts` that it is made of have an odd word."""
    odd = (f"{part.name} has {word[:40]!r}, taken as empty" for part in parts for word in _odd_words(sample, part))
    return Column(name, sql=sql, about=about, role="amount", doubt=next(odd, ""))


def _factors(units: set[str]) -> dict[str, float]:
    """To the largest of them, if they are one metric unit with several prefixes, or just one unit."""
    metric = [re.fullmatch(r"(?i)([kcm]?)(g|l|m|wh)", unit) for unit in units]
    if len(units) == 1 or len({found and found[2].lower() for found in metric}) > 1 or None in metric:
        return dict.fromkeys(units, 1) if len(units) == 1 else {}
    sizes = {found[0]: PREFIXES.get(found[1], 0) for found in metric if found}
    return {unit: size / max(sizes.values()) for unit, size in sorted(sizes.items())} if all(sizes.values()) else {}


def without_units(sample: Sample) -> Iterator[Column]:
    """Where every figure has one. A few values that repeat, such as sizes, stay labels too."""
    for column in (column for column in sample.of_kind("text") if not column.summed_as):
        cells, name = set(figures_in(sample, column, WITH_A_UNIT.fullmatch)), quoted(column.name)
        units = {found[1] for found in map(WITH_A_UNIT.fullmatch, cells) if found}
        if len(cells) > 2 and (factors := _factors(units)):
            column.is_shown = 2 * len(cells) < len(sample.filled(column)) and len(cells) < 6
            column.summed_as = f"{column.name}_{max(factors, key=factors.__getitem__).strip('°').lower()}"
            sql = f"CAST(replace({name}, ',', '') AS REAL)"
            if len(factors) > 1:
                cases = " ".join(f"WHEN {literal(unit)} THEN {factor}" for unit, factor in factors.items())
                sql += f" * CASE rtrim(ltrim({name}, '-0123456789., '), 's') {cases} END"
            yield measure(column.summed_as, f"CASE WHEN {name} GLOB '*[0-9]*' THEN {sql} END", sample, column)
