"""The equations in a model's working: what is to be worked out, and the value that the model gave it.

The words before an equals sign are sorted into kinds, one letter each, and the expression is the longest run of
them that has the shape of arithmetic. So a label, a unit or a bullet does no harm, and a formula is left alone.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from graph_agent.parsing import prose, times
from graph_agent.working.numbers import Figure, decimal_marks, find_figures, fraction_at

LONGEST_LINE = 2000
KINDS = {
    "t": rf"{times.MOMENT}|{times.DATE}|{times.CLOCK}|{times.NAMED_CLOCK}|\btoday\b",
    "l": times.COMPOUND_LENGTH,
    "q": r"""(?<!\w)'[^'\n]{1,40}'|(?<!\w)"[^"\n]{1,40}\"""",
    "z": r"\d+(?:\.\d+){2,}",  # a version or an address
    "n": r"\d+ \d/\d\d?(?![\d./])|\d*[½⅓⅔¼¾⅛]"
    r"|(?:\d{1,3}(?:[ \u00a0\u202f]\d{3}(?!\d))+|\d+|(?=\.\d))(?:(?:[.,]|\{,\})\d+)*(?:e[-+]?\d+)?|\bpi\b|\\pi\b|π",
    "o": r"\*\*|[+*×÷·^]|/(?!(?!pi)[a-z]+\b(?!\())|(?<=[\d )])x(?= ?\.?[\d($€£])"
    r"|\\(?:times|cdot|div)\b|\b(?:times|plus|minus|mod|divided by)\b"
    r"|(?<=% )of\b|(?<=\d )%(?= ?\d)|(?<=[^\s(,*/^])[-−–]|[-−–](?= )|(?<=\})(?=\{)",
    "m": r"[-−–]",
    "r": r"√|\\[dt]?frac|\\sqrt",  # an operation that stands before its operand
    "k": r"(?<=[\d)])[!²³⁰¹⁴-⁹]+",  # and one that stands after it
    "p": r"\\?%",
    "v": r"(?<![^\W\d])(?-i:[knxyz]|[ab](?! [a-z]))(?!\w)",  # a variable
    "f": r"[a-z_]\w{1,30}(?=\()",
    "w": r"l(?:it[er]{2}s)? ?/ ?100 ?km\b|\([a-z ]{2,30}\)|\\text\{[^{}]{0,30}\}|/?(?:°|[^\W\d])[^\W]*(?:/[^\W\d]+)?",
    "b": r"(?:\\left)?[(\[{]",
    "e": r"(?:\\right)?[)\]}]",
    "c": r",",
    "s": r"\s+|(?<=\))\.days\b|\\?[$€£¥₹]|\\[,; ]",
    "x": r".",
}
TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in KINDS.items()), re.IGNORECASE)
OPENING = r"(?:[mr]|f?b)*"
TERM = rf"{OPENING}[tlnqw][pk]?w{{0,3}}(?:e[pk]?w{{0,3}})*"
# A word may stand for an operand only as an argument, as in convert(5, km, mi).
EXPRESSION = re.compile(
    rf"(?!{OPENING}w){TERM}(?:(?:o{{1,2}}(?!{OPENING}w)|(?=m)|c|(?<=[ne])(?=b[nm])|(?<=e)(?=n)){TERM})*"
)
JOINING_WORD = re.compile(r"([\d%)]( \w+)? (of|de|von|at|@|by|per)|\b(half|third|quarter) of|\btwice)( the)? [$€£]?$")
MEASURE_IN_PARTS = re.compile(  # from the first unit of 5 ft 10 in
    r"((ft|f[eo]+t) [\d.]+ ?in(che?)?|(st|stone) [\d.]+ ?(lb|pound)|(lb|pound)s? [\d.]+ ?(oz|ounce))s?\b"
)
EQUALS = re.compile(r"(?<![=!<>:])=(?![=>])|≈|\\approx")
IS = re.compile(r" is (?=(about |approximately )?\d)")  # as in 3 oz is 85 g
# As in 395 minutes (6 h 35 min).
SAID_AGAIN = re.compile(rf"(?<![\w.,:])({times.LENGTH})(?: \(|,? which is )(?={times.COMPOUND_LENGTH})", re.I)
# As in 40 days before 2024-05-06 is 2024-03-27.
MOVED_IN_WORDS = re.compile(
    rf"(?<![\w.,:])({times.LENGTH}) (before|after) (?=.{{0,20}}\d{{4}})({times.DATE})( is | = )(?={times.DATE})", re.I
)
DECORATION = re.compile(
    r"(?<![\d)] )(?<![\d)])\*\*|\*\*(?! ?[\d(-])|\\[\[\]()]|\$\$|\\(?:boxed|mathbf|textbf)|&(?==)|\\\\$|^\s*[-*+•] ",
    re.MULTILINE,
)
BEFORE_VALUE = re.compile(r"[\s*~{$€£¥₹\\]*(?:(?:about|approximately|roughly) [$€£]?)?")
UNIT = re.compile(r" ?((?:°|[^\W\d])[\w/²³]*(?: (?!(?:of|in|for|and|is|each|which|so)\b)[^\W\d][\w/²³]*){0,2})")


class Equation(NamedTuple):
    expression: str
    start: int
    equals: int  # where its first equals sign stands
    end: int
    claim: Figure | None  # None where the model left the value out
    between: tuple[str, ...] = ()  # the middle of a = b = c
    implied: bool = False  # 1 mile = 1.6 km, or A = 2 * 3, which outside a sum are plain statements


def _tokens(text: str) -> tuple[list[re.Match[str]], str]:
    tokens = [token for token in TOKEN.finditer(text) if token.lastgroup != "s"]
    kinds = "".join(str(token.lastgroup) for token in tokens)
    for at in (found.start() + 1 for found in re.finditer("(?=twt)", kinds)):
        if tokens[at][0].lower() in ("to", "until"):
            kinds = f"{kinds[:at]}o{kinds[at + 1 :]}"
    return tokens, kinds.replace("pow", "pww")


def _is_whole(kinds: str) -> bool:
    depth = 0
    for kind in kinds:
        depth += (kind == "b") - (kind == "e")
        if depth < 0 or (kind == "c" and not depth):
            return False
    return not depth and bool(EXPRESSION.fullmatch(kinds))


def _expression_ending(text: str) -> tuple[int, str] | None:
    """Where the expression at the end of `text` starts, and its kinds. None if it is part of a formula or a date."""
    tokens, kinds = _tokens(text)
    first = next((at for at in range(max(0, len(kinds) - 200), len(kinds)) if _is_whole(kinds[at:])), None)
    if first is None:
        return None
    before, lead = kinds[:first], text[: tokens[first].start()]
    in_formula = before.endswith(("o", "m", "f", "fb", "ob")) or JOINING_WORD.search(lead)
    in_date = re.search(r"\d\.? (de )?\w+,? (de )?$", lead) and re.fullmatch(r"(19|20)\d\d", tokens[first][0])
    in_parts = before.endswith("nw") and MEASURE_IN_PARTS.match(text, tokens[first - 1].start())
    in_measure = in_parts or (before.endswith("nw") and kinds[first:] == "nw")
    in_number = re.search(r"\d['’]$", lead)  # 1'250
    in_time = before.endswith(("t", "l")) and kinds[first] in "tln" and not re.search(r"\S {2,}$", lead)
    is_a_part = in_formula or in_date or in_measure or in_time or in_number
    return None if is_a_part else (tokens[first].start(), kinds[first:])


def _is_operation(kinds: str) -> bool:
    return bool(re.search(r"[ofrk]|[ne]b|en|[tlnwep]m", kinds))


def _claim(line: str, start: int) -> Figure | None:
    lead = BEFORE_VALUE.match(line, start)
    at = lead.end() if lead else start
    figure = fraction_at(line, at) or next(find_figures(line[at : at + 200], decimal_marks(line)), None)
    return figure._replace(start=at, end=at + figure.end) if figure and not figure.start else None


def _restatement(expression: str, kinds: str, line: str, claim: Figure) -> str | None:
    """One quantity said again in another unit, as an expression that gives the second."""
    is_length = re.fullmatch(times.COMPOUND_LENGTH, claim.text, re.IGNORECASE)
    target, source = UNIT.match(line, claim.end), re.fullmatch(r"(-?[\d.,]+) ?(\D.*)", expression)
    if is_length and kinds in ("t", "l", "nw"):
        return expression
    if kinds in ("t", "l") and target and (unit := re.match(times.TIME_UNIT, target[1])):
        return f"{expression} / 1 {unit[0]}"
    if source and target and re.fullmatch("m?nw+", kinds):
        return f"convert({source[1]}, '{source[2]}', '{target[1]}')"
    return None


def _remainder(equation: Equation, line: str) -> Iterator[Equation]:
    division = re.fullmatch(r"(\d+) ?[/÷] ?(\d+)", equation.expression)
    said = re.compile(r",? ?(?:with a )?(?:remainder(?: of)?|[rR]\.?) ?(?=\d)").match(line, equation.end)
    if division and said and (claim := _claim(line, said.end())):
        yield Equation(f"{division[1]} % {division[2]}", equation.end, equation.end, claim.end, claim, implied=True)


@lru_cache(maxsize=1024)  # a reply is read again as it streams
def _in_line(line: str) -> list[Equation]:
    signs, equations, index = list(EQUALS.finditer(line) if EQUALS.search(line) else IS.finditer(line)), [], 0
    starts, ends = [0, *(sign.end() for sign in signs)], [*(sign.start() for sign in signs), len(line)]
    while index < len(signs):
        found, first = _expression_ending(line[starts[index] : ends[index]]), index
        index += 1
        if not found:
            continue
        start, kinds = starts[first] + found[0], found[1]
        expression, between = line[start : ends[first]].strip(), []
        while _is_operation(kinds) and index < len(signs) and _is_expression(line[starts[index] : ends[index]]):
            between.append(line[starts[index] : ends[index]].strip())
            index += 1
        rest, claim = line[starts[index] :], _claim(line, starts[index])
        equation = Equation(expression, start, ends[first], claim.end if claim else len(line), claim, tuple(between))
        if claim and re.match(r"p?w?o[nbf]|v", _tokens(line[claim.end : claim.end + 40])[1]):
            continue  # equal to another expression, not to a value
        if _is_operation(kinds) and (claim or not rest.strip(" ?._…")):
            equations += [equation, *_remainder(equation, line)] if EQUALS.search(line) else []
        elif claim and (restated := _restatement(expression, kinds, line, claim)):
            equations.append(equation._replace(expression=restated, implied=True))
    if (
        EQUALS.search(line)
        and _is_expression(last := line[starts[-1] :].rstrip(" ."))
        and not re.fullmatch(r"\s*(\d+ )?\d+/\d+(\s+\D*)?", last)
    ):
        start, end = starts[-1] + len(last) - len(last.lstrip()), starts[-1] + len(last)
        if not any(equation.end > start for equation in equations):
            equations.append(Equation(last.strip(), start, end, end, None, implied=True))
    return sorted([*equations, *_times_in_words(line)], key=lambda equation: equation.start)


def _times_in_words(line: str) -> Iterator[Equation]:
    found = [(said, said[1], said.end(1)) for said in SAID_AGAIN.finditer(line)]
    for said in MOVED_IN_WORDS.finditer(line):
        found.append((said, f"{said[3]} {'-' if said[2].lower() == 'before' else '+'} {said[1]}", said.start(4)))
    for said, expression, equals in found:
        is_a_part = re.search(rf"{times.LENGTH},? (and )?$|\b(than|least|most) $", line[: said.start()], re.I)
        if not is_a_part and (claim := _claim(line, said.end())):
            yield Equation(expression, said.start(), equals, claim.end, claim, implied=True)


def _is_expression(text: str) -> bool:
    kinds = _tokens(text)[1]
    return _is_operation(kinds) and _is_whole(kinds)


def find_equations(text: str) -> Iterator[Equation]:
    """In order, outside code and quotations."""
    if not any(sign.search(text) for sign in (EQUALS, IS, SAID_AGAIN, MOVED_IN_WORDS)):
        return
    own_words = prose.QUOTED.sub(
        lambda q: prose.blank(q) if EQUALS.search(q[0]) or IS.search(q[0]) else q[0], prose.stated(text)
    )
    for line in re.finditer(r".+(?:\n *[=≈].*)*", DECORATION.sub(prose.blank, own_words)):
        at = line.start()
        for found in _in_line(line[0].replace("\n", " ")) if len(line[0]) <= LONGEST_LINE else ():
            claim = found.claim and found.claim._replace(start=at + found.claim.start, end=at + found.claim.end)
            yield found._replace(start=at + found.start, equals=at + found.equals, end=at + found.end, claim=claim)
