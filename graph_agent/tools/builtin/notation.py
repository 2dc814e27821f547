"""Arithmetic as people write it, respelled in Python's syntax for the calculator."""

import re

PERCENT = "percent"

NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
SYMBOLS = str.maketrans(
    {"×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "^": "**", "²": "**2", "³": "**3", "π": "pi"}
    | dict.fromkeys("$€£¥₹", "")
)
THOUSANDS = r"(?<![\d.,])[1-9]\d{0,2}(,\d{3})+(?!\d|,\d)"
REFUSALS = [
    (
        r"(?<![\d.])(\d{4}([-/])(0?[1-9]|1[0-2])\2[0-3]?\d|[0-3]?\d([-/.])[0-3]?\d\4(19|20)\d\d)(?![\d.])",
        "that looks like a date. Use date_calculator for dates, or put spaces around the operators.",
    ),
    (r"\d% ?[-+] ?[\d.]+(?![\d.]*%)", "% has two readings before + or -. Write 200 * (1 + 10%) - 5, or 10 % (-5)."),
    (r"(?<![\w.])[\d.]+ ?\(|\) ?[(\d]", "an operator is missing beside a bracket. Write 2 * (3 + 4)."),
    (r"[^ -~]|[#\\]|\d_|\b0[box]\w", "it holds something other than decimal numbers, operators and functions."),
]
RESPELLINGS = [
    (r" ?= ?\??$", ""),
    (r"(?<=[\d)%])(?<!\b0) ?x ?(?=[\d(])| x | times | multiplied by ", " * "),
    (r" divided by ", " / "),
    (r" plus ", " + "),
    (r" minus ", " - "),
    (r" mod ", " % "),
    (r" percent\b", "%"),
    (r"(?<=[%\d)]) of ", " * "),
    (r"(?<![\w.])0+(?=\d)", ""),
    (rf"√ ?({NUMBER})", r"sqrt(\1)"),
    (r"√", "sqrt"),
    (rf"({NUMBER})°", r"radians(\1)"),
    (r"(?<![\d.])(\d+)!", r"factorial(\1)"),
]


def to_python(expression: str) -> str:
    """Raises ValueError, with the way to write it, for what has two readings."""
    text = " ".join(expression.lower().translate(SYMBOLS).split())
    text = re.sub(THOUSANDS, lambda match: match[0].replace(",", ""), text)
    for pattern, replacement in RESPELLINGS:
        text = re.sub(pattern, replacement, text)
    for pattern, advice in REFUSALS:
        if re.search(pattern, text):
            raise ValueError(advice)
    # A % with no operand after it is a percentage; any other is the remainder.
    return re.sub(rf"({NUMBER})(?:%(?! ?[\w(.])| %(?! ?[-+\w(.]))", rf"{PERCENT}(\1)", text)
