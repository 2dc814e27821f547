"""Arithmetic as people and models write it, respelled in Python's syntax. What has two readings is refused."""

import re
import unicodedata
from contextlib import suppress
from typing import NamedTuple

from graph_agent.tools.builtin.time_notation import with_times
from graph_agent.tools.builtin.unit_names import find_unit

PERCENT = "percent"

NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
SYMBOLS = str.maketrans(
    {"×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "^": "**", "π": " pi", "[": "(", "]": ")", "{": "(", "}": ")"}
    | dict.fromkeys("$€£¥₹", "")
)
SCALES = {"k": 10**3, "M": 10**6, "bn": 10**9}
SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
THOUSANDS = r"(?<![\d.,])[1-9]\d{0,2}((,\d{3})+(?!\d|,\d)|( \d{3})+(?!\d))"
LATEX = [
    (r"\\text\{([^{}]*)\}", r" \1"),
    (r"\\[dt]?frac(\{(?:[^{}]|\{[^{}]*\})*\})(\{(?:[^{}]|\{[^{}]*\})*\})", r"(\1/\2)"),
    (r"\{,\}", ","),
    (r"\\(times|cdot)", "*"),
    (r"\\div", "/"),
    (r"\\(left|right|[,; ])|\\(?=[%$]|sqrt|pi)", ""),
]
RESPELLINGS = [
    (r" ?= ?\??$", ""),
    (r"(?<=[\d)%])(?<!\b0) ?x ?(?=[\d(])| x | times | multiplied by ", " * "),
    (r" divided by ", " / "),
    (r" plus ", " + "),
    (r" minus ", " - "),
    (r" mod ", " % "),
    (r" percent\b", "%"),
    (r"(?<=[%\d)]) of (?=[\d(.])", " * "),
    (r"(?<![\w.])0+(?=\d)", ""),
    (rf"({NUMBER}) thousand\b", r"(\1 * 1000)"),
    (rf"({NUMBER}) million\b", r"(\1 * 1000000)"),
    (rf"({NUMBER}) billion\b", r"(\1 * 1000000000)"),
    (r" squared\b", "**2"),
    (r" cubed\b", "**3"),
    (r"(?<=\d) ?pi\b", " * pi"),
    (rf"√ ?({NUMBER})", r"sqrt(\1)"),
    (r"√", "sqrt"),
    (rf"\b(sin|cos|tan) ?({NUMBER}°)", r"\1(\2)"),
    (r"(?<![\d.])(\d+)!", r"factorial(\1)"),
]
# Words that change a number's value are no units, and nor is a letter that could be a variable.
NOT_A_UNIT = (
    r"(?!(?:mil+(?:io|ia)\w*|mil|mio|bn|dozen|lakhs?|crores?|hundred|trillion|half|halves|thirds?|quarters?|and|less|off|pi"
    r"|a(?! [a-z])|[a-z](?<![acfghlmstw]))\b)"
)
WORD = rf"{NOT_A_UNIT}[^\W\d_]+[23]?\b(?!\()"
UNIT = (
    rf"(?<=[\d)%])(?!e[-+]?\d)(?: ?°? ?| ?/ ?(?=[a-z]{{2}}|h)){WORD}(?:[ /]{WORD}){{0,3}}| \([a-z ]{{3,}}\)(?<!\(pi\))"
)
REFUSALS = [
    (
        r"(?<![\d.*])(?<!\* )[\d.]+% ?[-+] ?[\d.]+(?![\d.]*%)",
        "% has two readings before + or -. Write 200 * (1 + 10%) - 5, or 10 % (-5).",
    ),
    (r"/ ?([\d.]+|\([^()]*\)) ?\(", "an operator is missing beside a bracket, which has two readings after /."),
    (r"[^ -~]|[#\\]|\d_|\b0[box]\w", "it holds something other than decimal numbers, operators and functions."),
]
UNIT_PAIR = r""",\s*(?:\w+=)?['"]?((?:°|[^\W\d])[^,'"]*?)['"]?\s*,\s*(?:\w+=)?['"]?((?:°|[^\W\d])[^,'"]*?)['"]?\s*\)"""


class Source(NamedTuple):
    text: str
    units: list[tuple[str, str]]  # convert(value, n) converts between the nth pair


def with_decimal_points(expression: str) -> str:
    """Outside a function's brackets, the comma of 0,21 can only be a decimal one."""
    if re.search(r"[A-Za-z]\(", expression):
        return expression
    return re.sub(r"(?<![\d.,])(0(?=,)|\d+(?=,(?!\d{3}(?!\d))\d)),(\d+)(?![\d.,])", r"\1.\2", expression)


def _with_angles(text: str) -> str:
    """Beside sin, cos or tan, degrees are made radians. Anywhere else the mark is only a label."""
    if re.search(r"\b(sin|cos|tan)\b", text) and "radians" not in text:
        text = re.sub(rf"({NUMBER}|\([^()]*\))°(?! ?[cfk]\b)", r"radians(\1)", text)
    return re.sub(r"°(?! ?[cfk]\b)", "", text)


def _refuse_mixed_units(text: str) -> None:
    if re.search(r"[$€£]", text) and re.search(r"[-+] ?[\d.]+ ?(cents?|pence|p)\b", text):
        raise ValueError("whole and small money are added. Write 11 cents as 0.11.")
    for one, other in re.findall(r"\d ?([A-Za-z]+) ?[-+] ?(?=[\d.,]+ ?([A-Za-z]+)(?! ?[*/(A-Za-z]))", text):
        units = []
        with suppress(ValueError):
            units = [find_unit(one), find_unit(other)]
        if units and units[0].definition != units[1].definition:
            raise ValueError(f"{one} and {other} cannot be added as they are. Convert one of them first.")


def _without_separators(text: str) -> str:
    for arguments in re.findall(r"\b(?!sqrt|floor|ceil|convert)[a-z]+\(+([^()]*)", text):
        if ", " not in arguments and re.search(r"\d,\d{3}(?!\d)", arguments):
            raise ValueError("a comma has two readings here. Put a space after each comma between arguments.")
    return re.sub(THOUSANDS, lambda match: re.sub("[, ]", "", match[0]), text)


def to_python(expression: str) -> Source:
    """Raises ValueError, with the way to write it, for what has two readings."""
    units: list[tuple[str, str]] = []

    def numbered(pair: re.Match[str]) -> str:
        units.append((pair[1], pair[2]))
        return f", {len(units) - 1})"

    text = " ".join(expression.split()).replace(").days", ")")
    if "convert" in text.lower():
        text = re.sub(UNIT_PAIR, numbered, text)
    for pattern, replacement in LATEX:
        text = re.sub(pattern, replacement, text)
    text = re.sub(r"(?<=[^\W\d²³])[²³]|(?:(?<=[ \dcmk]m)|(?<=ft|in))\^\{?[23]\b\}?", "", text)  # a unit's power
    text = re.sub(
        r"(\d*)([½⅓⅔¼¾⅛])", lambda m: f"({m[1] or 0} + {unicodedata.normalize('NFKD', m[2]).replace('⁄', '/')})", text
    )
    text = re.sub(r"(?<![\d./])(\d+) (\d/\d\d?)(?![\d./])", r"(\1 + \2)", text)
    text = re.sub(rf"({NUMBER})(k|M|bn)\b", lambda m: f"({m[1]} * {SCALES[m[2]]})", text)
    text = re.sub("[⁰¹²³⁴-⁹⁻]+", lambda power: f"^({power[0].translate(SUPERSCRIPTS)})", text)
    text = with_times(re.sub("[−–]", "-", text))
    _refuse_mixed_units(text)
    text = _without_separators(" ".join(text.lower().translate(SYMBOLS).split()))
    for pattern, replacement in RESPELLINGS:
        text = re.sub(pattern, replacement, text)
    text = _with_angles(text)
    text = re.sub(r"(?<![\w.])[\d.]+(?=[a-z])(?!e[-+]?\d)(?<!\b0)", r"\g<0> ", text)
    text = re.sub(rf"(\b[a-z_]\w*\()|{UNIT}", lambda match: match[1] or "", text)
    for pattern, advice in REFUSALS:
        if re.search(pattern, text):
            raise ValueError(advice)
    text = re.sub(r"((?<![\w.])[\d.]+|\)) ?(?=\()|(\)) ?(?=\d)", r"\1\2 * ", text)
    # A % with no operand after it is a percentage; any other is the remainder.
    return Source(re.sub(rf"({NUMBER})(?:%(?! ?[\w(.])| %(?! ?[-+\w(.]))", rf"{PERCENT}(\1)", text), units)
