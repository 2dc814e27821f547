"""Unit conversion, on Pint."""

import math
from functools import cache
from itertools import permutations
from typing import Any

from graph_agent.tools.base import read_only_tool
from graph_agent.tools.builtin.unit_names import Unit, examples, find_unit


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


def factors_between(names: list[str]) -> list[str]:
    """What multiplies each of these units into each other one, to 12 digits. Temperatures have no such factor."""
    units = [_registry().Quantity(unit.definition) for unit in map(find_unit, names) if unit.kind != "temperature"]
    ratios = (one / other for one, other in permutations(units, 2))
    return [f"{ratio.m_as('dimensionless'):.12g}" for ratio in ratios if ratio.dimensionless]


@read_only_tool
def convert_units(value: float, from_unit: str, to_unit: str) -> str:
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
    return f"{result + 0.0}" + (f" ({readings})" if readings else "")  # adding 0.0 turns -0.0 into 0.0
