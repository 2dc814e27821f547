"""Exact arithmetic, by walking the syntax tree of an expression."""

import ast
import decimal
import math
import operator
import statistics
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import reduce

from graph_agent.parsing.literals import parse_python
from graph_agent.tools.base import Found, quantity
from graph_agent.tools.builtin import moments
from graph_agent.tools.builtin.convert_units import convert
from graph_agent.tools.builtin.moments import Time, Value
from graph_agent.tools.builtin.notation import PERCENT, Source, to_python
from graph_agent.tools.builtin.unit_names import is_a_unit
from graph_agent.tools.builtin.zones import in_another_zone

MAX_LENGTH = 200
MAX_EXPONENT = 100
MIN_EXPONENT = -1000
MAX_EXACT_POWER_BITS = 20_000
TOO_LARGE = f"a value is larger than 1e{MAX_EXPONENT}, the limit."
TOO_SMALL = f"a value is closer to zero than 1e{MIN_EXPONENT}, the limit."

# Irrational results are worked out with spare digits and then rounded, so 8**(1/3) is exactly 2.
WORKING = decimal.Context(prec=130)
KEPT = decimal.Context(prec=120)
NEAR = decimal.Context(prec=110)  # and floor(sqrt(2)^2) is 2


def _decimal(value: Fraction) -> Decimal:
    return WORKING.divide(value.numerator, value.denominator)


def _irrational(function: Callable[[Decimal], Decimal]) -> Callable[[Fraction], Fraction]:
    return lambda value: Fraction(KEPT.plus(function(_decimal(value))))


def _trigonometric(function: Callable[[float], float]) -> Callable[[Fraction], Fraction]:
    # Rounded relative to the angle, so that sin(pi) is 0 and sin(1e-20) is not.
    return lambda angle: round(Fraction(function(float(angle))), 14 - min(0, _decimal(angle).adjusted()))


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if base == 0:
        return Fraction(0 ** ((exponent > 0) - (exponent < 0)))
    if base < 0 and exponent.denominator != 1:
        raise ValueError("a negative number to a fractional power has no real value.")
    magnitude = _decimal(exponent) * WORKING.log10(_decimal(abs(base)))
    if not MIN_EXPONENT - 1 <= magnitude <= MAX_EXPONENT + 1:
        raise ValueError(TOO_LARGE if magnitude > 0 else TOO_SMALL)
    bits = max(base.numerator.bit_length(), base.denominator.bit_length()) * abs(exponent)
    if exponent.denominator == 1 and bits <= MAX_EXACT_POWER_BITS:
        return base**exponent.numerator
    return Fraction(KEPT.plus(WORKING.power(_decimal(base), _decimal(exponent))))


def _log(value: Fraction, base: Fraction | None = None) -> Fraction:
    if base is None:
        raise ValueError("log has two readings. Write log10(x), ln(x) or log(x, base).")
    if value <= 0 or base <= 0:
        raise ValueError("a logarithm needs positive numbers.")
    return Fraction(KEPT.divide(WORKING.ln(_decimal(value)), WORKING.ln(_decimal(base))))


def _round(value: Fraction, places: Fraction = Fraction(0)) -> Fraction:
    """Halves go away from zero, as taught at school, where Python's go to the even neighbour."""
    if places.denominator != 1 or abs(places) > MAX_EXPONENT:
        raise ValueError(f"round takes a whole number of places, at most {MAX_EXPONENT}.")
    step = Fraction(10) ** -places.numerator
    return math.floor(abs(value) / step + Fraction(1, 2)) * step * (-1 if value < 0 else 1)


def _factorial(value: Fraction) -> Fraction:
    if value.denominator != 1 or value < 0:
        raise ValueError("factorial needs a whole number that is not negative.")
    if value > MAX_EXPONENT:
        raise ValueError(TOO_LARGE)
    return Fraction(math.factorial(value.numerator))


PI = Fraction("3.14159265358979323846264338327950288419716939937510")
CONSTANTS = {"pi": PI, "e": Fraction(WORKING.exp(1)), **moments.WEEKDAYS}
FUNCTIONS: dict[str, Callable[..., Fraction | int]] = {
    "sqrt": _irrational(WORKING.sqrt),
    "cbrt": lambda value: _power(abs(value), Fraction(1, 3)) * (-1 if value < 0 else 1),
    "exp": lambda value: _power(CONSTANTS["e"], value),
    "ln": lambda value: _log(value, CONSTANTS["e"]),
    "log10": lambda value: _log(value, Fraction(10)),
    "log2": lambda value: _log(value, Fraction(2)),
    "log": _log,
    "floor": lambda value: math.floor(NEAR.plus(_decimal(value))),
    "ceil": lambda value: math.ceil(NEAR.plus(_decimal(value))),
    "round": _round,
    "factorial": _factorial,
    "sin": _trigonometric(math.sin),
    "cos": _trigonometric(math.cos),
    "tan": lambda angle: Fraction(FUNCTIONS["sin"](angle), FUNCTIONS["cos"](angle)),
    "radians": lambda degrees: degrees * PI / 180,
    PERCENT: lambda value: value / 100,
    "sum": lambda *values: sum(values),
    "mean": lambda *values: Fraction(sum(values), len(values)),
    "median": lambda *values: statistics.median(values),
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "multiply": lambda *values: math.prod(values),
    "subtract": operator.sub,
    "divide": operator.truediv,
    "pow": _power,
}
SYNONYMS = {"add": "sum", "average": "mean", "avg": "mean", "power": "pow", "convert_units": "convert"}
KNOWN = {*FUNCTIONS, *moments.FUNCTIONS, *SYNONYMS, "convert"}
OPERATORS: dict[type[ast.operator], Callable[[Fraction, Fraction], Fraction | int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
}
HOW_TO_WRITE = "Use only numbers, + - * / // % ** ( ) and sqrt, ceil, floor, round, sum, mean, min, max, convert."


def _within_limits(value: Fraction | Decimal | int) -> Fraction:
    size: Fraction | Decimal = value.copy_abs() if isinstance(value, Decimal) else abs(Fraction(value))
    if size > 10**MAX_EXPONENT:
        raise ValueError(TOO_LARGE)
    if 0 < size < Fraction(1, 10**-MIN_EXPONENT):
        raise ValueError(TOO_SMALL)
    return Fraction(value) if size else Fraction(0)


def _is_percent(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        return _is_percent(node.right)
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == PERCENT


def _number(value: Value) -> Fraction:
    if isinstance(value, Time):
        raise ValueError("that has two readings with a time in it. Turn the time into hours or minutes first.")
    return value


def _apply(name: str, arguments: list[Value], source: Source) -> Value | int:
    try:
        if name == "convert":
            units = source.units[int(_number(arguments[1]))]
            if isinstance(time := arguments[0], Time) and time.kind == "length" and not time.months:
                arguments, units = [time.minutes], ("minute", units[1])
            elif isinstance(time, Time) and time.kind in ("clock", "dial"):
                if all(map(is_a_unit, units)):
                    raise ValueError("that is a clock time, which has no unit. Write a length of time as 1 h 30 min.")
                return in_another_zone(time, *units)
            return Fraction(convert(float(_number(arguments[0])), *units).value)
        if name == "sum" and any(isinstance(argument, Time) for argument in arguments):
            return reduce(lambda total, time: moments.combine(total, ast.Add(), time), arguments)
        if name in moments.FUNCTIONS:
            return moments.FUNCTIONS[name](*arguments)
        return FUNCTIONS[name](*map(_number, arguments))
    except (TypeError, IndexError):
        raise ValueError(f"{name} does not take these {len(arguments)} argument(s).") from None


def _evaluate(node: ast.expr, source: Source) -> Value:
    value: Value | Decimal | int
    match node:
        case ast.Constant(value=int() | float()) if not isinstance(node.value, bool):
            value = Decimal(source.text[node.col_offset : node.end_col_offset])  # the digits, not their float
        case ast.Name(id=name) if name in CONSTANTS:
            value = CONSTANTS[name]
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
            value = _number(_evaluate(operand, source)) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
            first = _evaluate(left, source)
            if _is_percent(node) and not _is_percent(left) and first != 1:
                raise ValueError("adding a percentage has two readings. Write 200 * (1 + 10%) or 200 + 0.1.")
            second = _evaluate(right, source)
            if isinstance(first, Time) or isinstance(second, Time):
                value = moments.combine(first, op, second)
            else:
                value = OPERATORS[type(op)](first, second)
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in KNOWN:
            listed = arguments[0].elts if len(arguments) == 1 and isinstance(arguments[0], ast.Tuple) else arguments
            value = _apply(SYNONYMS.get(name, name), [_evaluate(argument, source) for argument in listed], source)
        case ast.Tuple():
            raise ValueError("a comma has two readings here. Write 1.5 for a fraction, and one expression a call.")
        case _:
            raise ValueError(f"{ast.unparse(node)!r} is not arithmetic. {HOW_TO_WRITE}")
    return value if isinstance(value, Time) else _within_limits(value)


def _format(value: Fraction) -> str:
    """Whole numbers and short decimals in full; the rest to 12 digits, and never fewer than 4 decimals."""
    shown = NEAR.normalize(_decimal(value))
    if value.denominator != 1 and len(shown.as_tuple().digits) > 20:
        shown = decimal.Context(prec=max(12, shown.adjusted() + 5)).normalize(shown)
    return f"{shown:e}" if shown.adjusted() < -6 else f"{shown:f}"


def work_out(expression: str) -> Found:
    """Raises ValueError with the way to write it."""
    if len(expression) > MAX_LENGTH:
        raise ValueError(f"the expression is longer than {MAX_LENGTH} characters. Split it into several steps.")
    source = to_python(expression)
    try:
        value = _evaluate(parse_python(source.text), source)
    except SyntaxError:
        raise ValueError(f"cannot read {expression!r}. {HOW_TO_WRITE} Leave out words.") from None
    except ZeroDivisionError:
        raise ValueError("division by zero.") from None
    except decimal.DecimalException:
        raise ValueError("the expression has no real value.") from None
    if isinstance(value, Time):
        return moments.describe(value, _format)
    return quantity(_format(value), _format(value))
