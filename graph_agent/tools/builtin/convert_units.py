"""Unit conversion, on Pint."""

import math
import re
from functools import cache
from itertools import permutations
from typing import Any

from graph_agent.tools.base import Found, quantity, read_only_tool
from graph_agent.tools.builtin.notation import UNIT_PAIR
from graph_agent.tools.builtin.unit_names import Unit, examples, find_unit, mixed_units


@cache
def _registry() -> Any:
    import pint  # a fifth of our start-up time, which most questions do not need

    return pint.UnitRegistry()


def _temperature(value: float, source: Unit, target: Unit) -> float:
    temperature = _registry().Quantity(value, source.definition)
    if round(temperature.m_as("kelvin"), 9) < 0:
        raise ValueError("that temperature is below absolute zero.")
    return round(float(temperature.m_as(target.definition)), 4)


def _amount(value: float, source: Unit, target: Unit) -> float:
    amount, unit = value * _registry().Quantity(source.definition), _registry().Quantity(target.definition)
    if amount.dimensionality != unit.dimensionality:  # distance per fuel, against fuel per distance
        if value <= 0:
            raise ValueError("fuel use must be above zero.")
        amount = 1 / amount
    result = float((amount / unit).m_as("dimensionless"))
    return float(f"{result:.6g}") if abs(result) < 0.1 else round(float(f"{result:.15g}"), 6)


def convert(value: float, from_unit: str, to_unit: str) -> Found:
    """Convert a value from one unit to another: length, weight, volume, temperature, speed, time, data and more."""
    source, target = find_unit(from_unit), find_unit(to_unit)
    if source.kind != target.kind:
        fluid = " For fluid ounces write fl oz." if "ounce" in (source.definition, target.definition) else ""
        raise ValueError(
            f"cannot convert {from_unit} ({source.kind}) to {to_unit} ({target.kind}). "
            f"{source.kind.capitalize()} units include {examples(source.kind)}.{fluid}"
        )
    result = (_temperature if source.kind == "temperature" else _amount)(value, source, target)
    if not math.isfinite(result):
        raise ValueError("the value and its result must be finite numbers.")
    readings = ", ".join(dict.fromkeys(unit.reading for unit in (source, target) if unit.reading))
    exact = f"{result + 0.0}"  # adding 0.0 turns -0.0 into 0.0
    return quantity(f"{exact} ({readings})" if readings else exact, exact, to_unit)


def _reads(expression: str) -> dict[str, Any] | None:
    number = r"-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?"
    if not (call := re.fullmatch(rf"(?i)convert(?:_units)?\(\s*({number})\s*{UNIT_PAIR}", expression)):
        return None
    return {"value": float(call[1].replace(",", "")), "from_unit": call[2], "to_unit": call[3]}


def _conversions(text: str) -> list[str]:
    pairs = [pair for names in mixed_units(text) for pair in permutations(names[:4], 2)]
    pairs = [(one, other) for one, other in pairs if find_unit(one).kind != "temperature"]
    lengths = [pair for pair in pairs if find_unit(pair[0]).kind == "length"]
    pairs += [(f"{power} {one}", f"{power} {other}") for one, other in lengths for power in ("square", "cubic")]
    if re.search(r"(?i)\blit(re|er)s?\b", text):
        pairs += [(f"cubic {one}", "litre") for one in dict(lengths)]
    return [f"convert(1, '{one}', '{other}')" for one, other in pairs]


convert_units = read_only_tool(convert, "convert_units", computes=True, reads_equation=_reads, conversions=_conversions)
