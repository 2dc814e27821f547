"""Whether an answer is right, and what a set of attempts adds up to."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import ROUND_DOWN, ROUND_HALF_UP, Context, Decimal
from typing import Any, NotRequired

from typing_extensions import TypedDict

from graph_agent.evaluation.tasks import Task
from graph_agent.state import StepRecord

Z_95 = 1.96
# A parser of its own, so that a fault in the product's cannot hide itself.
NUMBER = re.compile(r"((?<![\w)%.,-])[-−])?[$€£]?(?<![A-Za-z\d])(\d+(?:,\d+)*(?:\.\d+)?)( (?:m|b)illion\b)?")


class Attempt(TypedDict):
    answer: str
    finished: bool  # False at a limit, at an approval or after an error
    trace: list[dict[str, Any]]
    unverified: list[str]
    notes: list[str]
    model_calls: int
    input_tokens: int
    output_tokens: int
    seconds: float
    steps: NotRequired[list[StepRecord]]


class Transcript(Attempt):
    task: dict[str, Any]
    right: bool


class Score(TypedDict):
    tasks: int
    right: int
    interval: tuple[float, float]
    wrong_unmarked: int
    wrong_unmarked_share: float | None  # of the wrong answers
    false_alarms: int
    model_calls: int
    input_tokens: int
    output_tokens: int
    seconds: float
    seconds_per_right: float | None


def numbers_in(text: str) -> Iterator[Decimal]:
    for minus, digits, scale in NUMBER.findall(text.replace("{,}", ",")):
        is_grouped = re.fullmatch(r"\d{1,3}(,\d{3})*(\.\d+)?", digits)
        for part in [digits.replace(",", "")] if is_grouped else digits.split(","):
            yield Decimal(f"{'-' if minus else ''}{part}e{ {' million': 6, ' billion': 9}.get(scale, 0) }")


def states(number: Decimal, expected: Decimal) -> bool:
    """A whole number must be exact. A fraction may be rounded or cut, to three significant digits or more."""
    if expected == expected.to_integral_value():
        return number == expected
    if abs(number - expected) <= abs(expected) / 10**6:  # the task's own value is rounded too
        return True
    _, digits, exponent = number.as_tuple()
    if len(digits) < 3 or abs(int(exponent)) > 50:
        return False
    return any(expected.quantize(number, way, Context(prec=200)) == number for way in (ROUND_HALF_UP, ROUND_DOWN))


def _returned(trace: Sequence[dict[str, Any]], key: str) -> Iterator[Any]:
    for entry in trace:
        with suppress(ValueError, KeyError, TypeError):
            yield json.loads(entry["output"])[key]


def is_right(task: Task, attempt: Attempt) -> bool:
    answer = attempt["answer"]
    stated = list(numbers_in(answer))
    ran = [entry for entry in attempt["trace"] if entry["status"] == "ok"]

    def says(value: Any) -> bool:
        if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
            return str(value).lower() in answer.lower()
        return any(states(number, Decimal(str(value))) for number in stated)

    return (
        attempt["finished"]
        and all(map(says, task.numbers))
        and (task.last_number is None or any(states(number, task.last_number) for number in stated[-1:]))
        and re.search(task.pattern, answer, re.IGNORECASE) is not None
        and set(task.calls) <= {entry["tool"] for entry in ran}
        and all(any(map(says, _returned(ran, key))) for key in task.quotes)
    )


def wilson_interval(right: int, total: int) -> tuple[float, float]:
    centre = (right + Z_95**2 / 2) / (total + Z_95**2)
    margin = Z_95 / (total + Z_95**2) * math.sqrt(right * (total - right) / total + Z_95**2 / 4)
    return round(max(0.0, centre - margin), 3), round(min(1.0, centre + margin), 3)


def _warned(attempt: Attempt) -> bool:
    return bool(attempt["unverified"] or attempt["notes"]) or not attempt["finished"]


def score(transcripts: Sequence[Transcript]) -> Score:
    right = sum(transcript["right"] for transcript in transcripts)
    wrong = len(transcripts) - right
    unmarked = sum(not transcript["right"] and not _warned(transcript) for transcript in transcripts)
    seconds = sum(transcript["seconds"] for transcript in transcripts)
    return Score(
        tasks=len(transcripts),
        right=right,
        interval=wilson_interval(right, len(transcripts)),
        wrong_unmarked=unmarked,
        wrong_unmarked_share=round(unmarked / wrong, 3) if wrong else None,
        false_alarms=sum(transcript["right"] and _warned(transcript) for transcript in transcripts),
        model_calls=sum(transcript["model_calls"] for transcript in transcripts),
        input_tokens=sum(transcript["input_tokens"] for transcript in transcripts),
        output_tokens=sum(transcript["output_tokens"] for transcript in transcripts),
        seconds=round(seconds, 1),
        seconds_per_right=round(seconds / right, 1) if right else None,
    )
