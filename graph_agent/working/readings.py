"""The other ways in which a person may mean a line of working. A line that is right under one of them stands."""

import re
from collections.abc import Iterator
from itertools import combinations

from graph_agent.parsing import times
from graph_agent.working.equations import Equation
from graph_agent.working.numbers import SCALED, SCALES, decimal_marks
from graph_agent.working.units import unit_named

# Between the unit of an expression and that of its value: time; and money, the metric system, dozens, percent.
TIME_FACTORS = (60, 24, 7, 12)
FACTORS = (100, 1000, *TIME_FACTORS)
RESPELLINGS = [
    (r"(?:(?<=÷)|(?<=÷ )|(?<= / ))(\d+/\d+)\b", r"(\1)"),  # 12 ÷ 3/4
    (r"(?<![\d.])(\d+)-(\d/\d)\b", r"(\1 + \2)"),  # 1-1/2 cups
    (r"(?<=[-+/] )(\d+) ?(?:cents?|pence|p)\b(?! ?[*×x/])", r"(\1 / 100)"),  # $2 + 50 cents
]
SAYS_ITS_SIGN = re.compile(r" (short|over|under|less|more|fewer|loss|owed|down|behind)\b")
SAYS_A_CHANGE = re.compile(r" ?% (increase|rise|growth|more|higher|up|decrease|drop|fall|less|lower|down|off)\b")
SAYS_ABOUT = re.compile("≈|~|approx|about|roughly")
IN_DEGREES = re.compile(r"\b(sin|cos|tan) ?\(([\d.]+)\)")
RATIO = re.compile(r"(?<![\d:])([1-9]\d?):([1-9]\d)(?= ?[*×x] ?\d)")
ADDED_PERCENT = re.compile(r"(.+?) ?([-+]) ?([\d.]+ ?%)")
AFTER_A_LABEL = re.compile(r"\d+ ?[-–] ?(.*[-+*/×x÷].*)")
# A range, a score or a name; or an unknown, as in 50 + 40h.
NO_SUM = re.compile(r"\d+[-–]\d+ [^\W\d]\D*|\d+(/\d+){2,}\D*|.*[-+] ?[\d.]+[a-z]|[\d.]+[a-z] ?[-+] ?[\d.]+")


def is_no_sum(equation: Equation) -> bool:
    units = re.findall(r"(?<=\d)[a-z]\b", equation.expression)
    return bool(NO_SUM.fullmatch(equation.expression)) and len(units) < 2


def _in_comma_notation(expression: str) -> str:
    return re.sub(r"(?<=\d),(?=\d)", ".", re.sub(r"(?<=\d)\.(?=\d{3}(?!\d))", "", expression))


def rival_readings(equation: Equation, text: str) -> Iterator[str]:
    """Each is as likely as the plain one, so a line that has any is never overruled."""
    expression, line = equation.expression, text[text.rfind("\n", 0, equation.start) + 1 : equation.end]
    if "," in decimal_marks(line) and re.search(r"\d\.\d{3}(?!\d)|\d,\d{3}(?!\d)", expression):
        yield _in_comma_notation(expression)
    for shape, meant in RESPELLINGS:
        if re.search(shape, expression):
            yield re.sub(shape, meant, expression)
    if IN_DEGREES.search(expression):
        yield IN_DEGREES.sub(r"\1(radians(\2))", expression)
    if re.search(r"\b[A-Z]\w+ $", text[: equation.start]) and (rest := AFTER_A_LABEL.fullmatch(expression)):
        yield rest[1]


def as_an_estimate(equation: Equation, text: str) -> str | None:
    """In 17 * 508 ≈ 8,600 the zeros only hold places. One digit alone is too likely to be right by chance."""
    claim = equation.claim
    zeros = re.fullmatch(r"[1-9]\d*[1-9](0+)", claim.text.replace(",", "")) if claim else None
    if not (claim and zeros and SAYS_ABOUT.search(text, equation.equals, claim.start)):
        return None
    return f"round({equation.expression}, -{len(zeros[1])})"


def _in_the_unit_said(expression: str, said: str) -> Iterator[str]:
    """Two dates are so many days apart, and a length of time comes in minutes, whatever its writer counted in."""
    dates = re.fullmatch(rf"(?i)\(?({times.DATE}) - ({times.DATE})\)?", expression)
    unit = re.match(rf"[\d.]+ ?({times.TIME_UNIT})", said.lower())
    minutes, months = times.UNIT_SIZES[unit[1]] if unit else (0, 0)
    if dates and minutes:
        yield f"({expression}) / 7" if minutes > 1440 else f"({expression}) * {1440 // minutes}"
    elif dates and months:
        yield f"months_between({dates[1]}, {dates[2]}) // {months}"
        yield f"({expression}) * 12 / 365.25 / {months}"
    elif re.search(rf"(?i){times.CLOCK}|{times.COMPOUND_LENGTH}", expression):
        yield f"{expression} - 24 hours" if re.match(times.CLOCK, said) else f"({expression}) / 1 hour"


def lenient_readings(equation: Equation, text: str) -> Iterator[str]:
    """What its writer may have done besides, without saying so."""
    expression, after = equation.expression, text[equation.end : equation.end + 20]
    if equation.claim:
        yield from _in_the_unit_said(expression, equation.claim.text + after)
    if equation.claim and (scale := SCALED.search(equation.claim.text)) and not SCALED.search(expression):
        yield f"({expression}) * {10 ** SCALES[scale[1]]}"  # 100.1 - 50.9 = 49.2 million
    if RATIO.search(expression):  # a scale of 1:50 is a fiftieth one way, and fifty times the other
        yield from (RATIO.sub(meant, expression) for meant in (r"(\1 / \2)", r"(\2 / \1)"))
    if added := ADDED_PERCENT.fullmatch(expression):
        yield f"({added[1]}) * (1 {added[2]} {added[3]})"
    if (
        re.search("[/÷]", expression)
        and equation.claim
        and equation.claim.text.isdigit()
        and re.match(r" ?\(?[^\W\d]", after)
    ):
        yield from (f"floor({expression})", f"ceil({expression})")
    if equation.claim and equation.claim.percent and "/" in expression and SAYS_A_CHANGE.match(after):
        yield from (f"{expression} - 1", f"1 - {expression}")  # 109 / 100 = 9% increase
    if "-" in expression and SAYS_ITS_SIGN.match(after):
        yield f"-({expression})"


def in_other_units(equation: Equation, text: str) -> list[str]:
    """With a factor that its writer may have put in, without saying so."""
    factors = _factors(equation.expression, text[equation.end : equation.end + 20])
    return [f"({equation.expression}) {operator} {factor}" for factor in factors for operator in "/*"]


def _factors(expression: str, after: str) -> Iterator[str]:
    """Those that its units call for, which the calculator takes for labels: 2 kg / 250 g is 8."""
    names = re.findall(r"(?<=[\d)]) ?([^\W\d]+)|(?<=/)([^\W\d]+)", expression)
    units = {name: unit for name in map("".join, names) if (unit := unit_named(name))}
    for (one, its), (other, others) in combinations(units.items(), 2):
        if its.kind == others.kind != "temperature" and its.definition != others.definition:
            yield from (f"convert(1, '{one}', '{other}')", f"convert(1, '{other}', '{one}')")  # one is exact
        elif {its.kind, others.kind} == {"data", "data rate"}:
            yield from ("8", "(8 * 1000)", "(8 * 1000 / 60)")
    said = re.match(r" ?([^\W\d]{2,})", after)
    has_a_unit = units or re.search(r"[\d)] ?[^\W\d]{2}|[$€£]", expression)
    is_another = said[1].rstrip("s") not in expression if said else re.search(r"cent|pence|\dp\b", expression)
    if has_a_unit and is_another:
        yield from map(str, TIME_FACTORS if said and said[1].lower() in times.UNIT_SIZES else FACTORS)
