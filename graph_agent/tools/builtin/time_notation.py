"""The dates, clock times and lengths of time in an expression, respelled as the functions of moments.py."""

import re

from graph_agent.parsing import times

POINT = rf"(?P<moment>{times.MOMENT})|(?P<date>{times.DATE}|\btoday\b)|(?P<clock>{times.CLOCK})"
RESPELLINGS = [
    (r"['\"]| uhr\b| o.?clock\b", ""),
    (r"(?<=[\d)]) (?:(?:more|extra|full|whole|calendar) (?=days?\b|weeks?\b|months?\b))", " "),
    (r"(?<=[\d)]) nights?\b", " days"),
    (rf"(?<=[\d)]) {times.WORKING_DAYS}", " * workday()"),
    (rf"\) ?({times.TIME_UNIT})", r") * 1 \1"),
]


def _point(match: re.Match[str]) -> str:
    if match["moment"]:
        day, clock = re.split(rf"(?i),? (?:at )?({times.CLOCK})$", match[0])[:2]
        is_a_weekday = day.lower() in times.WEEKDAYS
        ordinal = times.WEEKDAYS.index(day.lower()) + 1 if is_a_weekday else times.read_date(day).toordinal()
        return f"at_moment({ordinal}, {times.read_clock(clock)})"
    if match["date"]:
        return f"at_date({times.read_date(match[0]).toordinal()})"
    return f"at_{'clock' if 'm' in match[0].lower() else 'dial'}({times.read_clock(match[0])})"


def _length(match: re.Match[str]) -> str:
    minutes, months, _ = times.read_length(match[0])
    return f"lasting({minutes}, {months})"


def _range(match: re.Match[str]) -> str:
    """A hyphen with no spaces may be a minus or a "to". The shorter time is meant, if it is under half a day."""
    minutes = times.read_clock(match[2]) - times.read_clock(match[1])
    if abs(minutes) > 720:
        raise ValueError(f"{match[0]} has two readings. Write {match[1]} to {match[2]}, or spaces around the minus.")
    return f"({match[1]} to {match[2]})" if minutes > 0 else f"({match[1]} - {match[2]})"


def _has_a_time(text: str) -> bool:
    """In 9 hours * 365 days the units are only labels. They count beside a date or a clock, and where they differ."""
    added = re.findall(rf"({times.TIME_UNIT})\)? ?[-+] ?\(?(?=[\d.]+ ?({times.TIME_UNIT}))", text.lower())
    differ = any(times.UNIT_SIZES[one] != times.UNIT_SIZES[other] for one, other in added)
    return differ or bool(re.search(rf"(?i){POINT}|{times.COMPOUND_LENGTH}|^{times.LENGTH}$", text))


def with_times(text: str) -> str:
    text = re.sub(f"(?i){times.NAMED_CLOCK}", lambda name: times.NAMED_CLOCKS[name[0].lower()], text)
    if not _has_a_time(text):
        return text
    for pattern, replacement in RESPELLINGS:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    text = re.sub(rf"(?i)({times.CLOCK})-({times.CLOCK})", _range, text)
    text = re.sub(rf"(?i){POINT}", _point, text)
    text = re.sub(rf"(?i){times.COMPOUND_LENGTH}|(?<![\w.]){times.LENGTH}", _length, text)
    if unknown := re.search(r"at_date\(\d+\) ?[-+] ?(?:[\d.]+|\([\d.+*/ -]+\)) ?([^\W\dx]\w+)\b(?<!times)(?!\()", text):
        raise ValueError(f"{unknown[1]} is no length of time that I know. Write days, weeks, months or years.")
    if re.search(r"(at_\w+|lasting)\([\d/, ]+\) ?\d", text):
        raise ValueError("a bare number beside a time has two readings. Give it a unit, as in 40 minutes.")
    return re.sub(r"(at_\w+\([\d/, ]+\)) (?:to|until) (at_\w+\([\d/, ]+\))", r"between(\1, \2)", text)
