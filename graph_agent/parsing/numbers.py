"""Where each number in an answer came from."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Literal, NamedTuple

from graph_agent.state import Source

NUMBER = re.compile(
    r"""(?P<minus>(?<![\w)%.,-])[-−])?[$€£]?
    (?<![^\W\d])(?<!\d)(?P<digits>\d{1,120}(?:(?:,|\{,\}|\u202f)\d{3}(?!\d)){0,40}(?:\.\d{1,120})?|(?<![\w.])\.\d{1,120})
    (?P<garbled>(?<=,\d{3})(?:,\d+)+)?
    (?:(?:[eE]|\ ?(?:[x×*]|\\times)\ ?10\^\{?)(?P<exponent>[-+]?\d{1,3})(?!\d)\}?)?
    (?P<suffix>\ ?%|\ percent\b|\ (?:thousand|million|billion|trillion)\b)?""",
    re.VERBOSE,
)
NOT_QUANTITIES = re.compile(
    r"^[ \t>*#]{0,8}(?:step )?\d{1,2}[.):](?=[ *]+\S)|\bstep \d{1,2}\b|```.*?(?:```|\Z)", re.I | re.M | re.S
)
SIGN_IN_WORDS = re.compile(r"\b(below|minus|negative|loss|lost|less|fewer|decrease|drop|ago|before|short|owe)", re.I)
SCALES = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
TENS = "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred"
WORDS = dict(zip(f"{ONES} {TENS}".split(), [*range(20), *range(20, 101, 10)], strict=True))
WORDS |= {"twice": 2, "double": 2, "half": 2, "dozen": 12}
EVERYDAY_NUMBERS = {Decimal(number) for number in (*range(13), 24, 31, 52, 365, 3600)}
CAREFUL_DIGITS = 6  # a copy of a result with this many digits loses nothing that an answer would show


class Number(NamedTuple):
    text: str
    value: Decimal
    start: int
    end: int
    percent: bool = False
    garbled: bool = False  # its separators are misplaced, as in 12,914,016,3

    @property
    def step(self) -> Decimal:
        """One unit of the last digit written."""
        return Decimal(1).scaleb(int(self.value.as_tuple().exponent))


class Evidence(NamedTuple):
    origin: Literal["tool", "question", "arguments"]
    text: str
    call_id: str | None = None


def find_numbers(text: str) -> Iterator[Number]:
    for match in NUMBER.finditer(text):
        suffix = (match["suffix"] or "").strip()
        digits = re.sub(r"[^\d.]", "", match["digits"] + (match["garbled"] or ""))
        value = Decimal(
            f"{'-' if match['minus'] else ''}{digits}e{int(match['exponent'] or 0) + SCALES.get(suffix, 0)}"
        )
        percent = suffix in ("%", "percent")
        end = match.start("suffix") if percent else match.end()
        start = match.start() if match["minus"] else match.start("digits")
        yield Number(text[start:end], value, start, end, percent, bool(match["garbled"]))


def stated_numbers(answer: str) -> list[Number]:
    """The numbers in an answer, without its list numbering and code blocks."""
    return list(find_numbers(NOT_QUANTITIES.sub(lambda match: " " * len(match[0]), answer)))


@lru_cache(maxsize=4096)  # every answer is traced against all earlier turns
def given_values(text: str) -> frozenset[Decimal]:
    """Every value that a question or a result could be read to hold."""
    values = {Decimal(WORDS[word]) for word in re.findall(r"[a-z]+", text.lower()) if word in WORDS}
    values |= {Decimal(digits) for digits in re.findall(r"(?<=[^\W\d])\d{1,30}", text)}  # the 4 of 3x4
    for number in find_numbers(text):
        values |= {number.value, number.value / 100} if number.percent else {number.value}
        if "," in number.text:  # 100,200 may be two cells of a table
            values |= {part.value for part in find_numbers(number.text.replace(",", " "))}
    return frozenset(values)


def is_copy(number: Number, value: Decimal) -> bool:
    """Whether `number` is `value` rounded, or cut off after three digits or more."""
    written = number.value
    if number.garbled:
        return False
    if written == value or not written or (written < 0) != (value < 0):
        return written == value
    gap, step = abs(value) - abs(written), number.step
    if step == 1 and value != value.to_integral_value():  # 15,780 for 15780.84, but not for 15,784
        step = max(step, Decimal(1).scaleb(min(int(written.normalize().as_tuple().exponent), written.adjusted() - 2)))
    return abs(gap) <= step / 2 or (0 < gap < step and len(written.as_tuple().digits) >= 3)


class Ledger:
    """The values that the conversation holds, sorted so that a look-up does not grow with it."""

    def __init__(self, evidence: Iterable[Evidence]) -> None:
        """Where several texts hold a value, the last one gets the credit."""
        self._origins = {value: item for item in evidence for value in given_values(item.text)}
        self._values = sorted(self._origins)

    def _lookup(self, number: Number) -> Evidence | None:
        at = bisect_left(self._values, number.value)
        nearest = sorted(self._values[max(0, at - 1) : at + 2], key=lambda value: abs(value - number.value))
        # Only a result gets rounded: 27 is not the question's 26.8.
        copies = [v for v in nearest if is_copy(number, v) and (v == number.value or self._origins[v].origin == "tool")]
        return self._origins[copies[0]] if copies else None

    def trace(self, answer: str) -> list[Source]:
        sources: dict[str, Source] = {}
        signed_in_words = SIGN_IN_WORDS.search(answer)
        for number in stated_numbers(answer):
            if number.text in sources:
                continue
            readings = [number.value]
            if number.percent:
                readings.append(number.value.scaleb(-2))
            if signed_in_words or answer[max(0, number.start - 2) : number.start] == "- ":
                readings.append(number.value.copy_negate())
            found = next(filter(None, (self._lookup(number._replace(value=value)) for value in readings)), None)
            sources[number.text] = Source(
                number=number.text,
                origin=found.origin if found else "nowhere",
                call_id=found.call_id if found else None,
            )
        return list(sources.values())


def unverified(sources: Iterable[Source]) -> list[str]:
    return [source["number"] for source in sources if source["origin"] in ("arguments", "nowhere")]


def unused_numbers(question: str, arguments: Iterable[Decimal]) -> list[str]:
    """The question's numbers that `arguments` leave out, provided that they use some."""
    used = {abs(value) for value in arguments}
    numbers = stated_numbers(question)
    unused = []
    for number in numbers:
        value = abs(number.value)
        forms = {value, value / 100, 100 - value, 1 - value / 100, 1 + value / 100} if number.percent else {value}
        if not forms & used:
            unused.append(number.text)
    return list(dict.fromkeys(unused)) if len(unused) < len(numbers) else []


def restore_factors(expression: str, factors: Sequence[str], question: str) -> str:
    """`expression` with each conversion factor that the model rounded from memory written out in full."""
    given = given_values(question)
    for number in reversed(list(find_numbers(expression))):
        remembered = number.value not in given and number.step < 1 and len(number.value.as_tuple().digits) >= 3
        for factor in factors if remembered else ():
            if number.value != Decimal(factor) and is_copy(number, Decimal(factor)):
                expression = expression[: number.start] + factor + expression[number.end :]
                break
    return expression


def restore_percent(expression: str, question: str) -> str:
    """`expression` with the sign put back on a percentage of the question that it multiplies by as a bare number."""
    if re.search(r"%|100|\.01|percent", expression):
        return expression
    asked = list(find_numbers(question))
    percentages = {n.value for n in asked if n.percent} - {n.value for n in asked if not n.percent}
    for number in reversed(list(find_numbers(expression))):
        before, after = expression[: number.start], expression[number.end :]
        if number.value in percentages and (before.rstrip().endswith("*") or after.lstrip().startswith(("*", "of"))):
            expression = f"{before}{number.text}%{after}"
    return expression


def miscopied_from(written: str, results: Sequence[str]) -> str | None:
    """The result that `written` looks like a slip of: most of its digits, in order."""
    digits = re.sub(r"\D", "", written)
    for result in reversed(results):
        if number := NUMBER.match(result):
            original = re.sub(r"\D", "", number[0])[: len(digits) + 1]
            if len(digits) >= 4 and SequenceMatcher(None, digits, original).ratio() >= 0.75:
                return number[0]
    return None


def restore_rounded(text: str, results: Sequence[str], question: str) -> str:
    """`text` with each coarsely rounded copy of a result written out in full.

    Small whole numbers and everyday ones are left alone: 12 is more likely a year's months than a copy of 12.3.
    """
    exact = [number for result in results if NUMBER.match(result) for number in [next(find_numbers(result))]]
    given = given_values(question) | {number.value for number in exact}
    for number in reversed(list(find_numbers(text))):
        digits = len(number.value.normalize().as_tuple().digits)
        if number.value in given | EVERYDAY_NUMBERS or number.percent or not 2 <= digits < CAREFUL_DIGITS:
            continue
        originals = {result.text for result in exact if is_copy(number, result.value)}
        if len(originals) == 1:
            text = text[: number.start] + originals.pop() + text[number.end :]
    return text
