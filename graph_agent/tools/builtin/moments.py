"""Dates, clock times and lengths of time as values in an expression."""

import ast
import datetime
import math
from collections.abc import Callable
from fractions import Fraction
from typing import Literal, NamedTuple

from graph_agent.parsing import times
from graph_agent.tools.base import Found, quantity

DAY = 1440
WEEK = 7 * DAY
UNDATED = 400 * DAY  # a bare weekday stands for that day in the first week of the calendar


class Time(NamedTuple):
    # A dial, such as 8:35, is a clock time or a length. A moment is a clock time on a date, or on a day of the week.
    kind: Literal["date", "moment", "clock", "dial", "length", "workdays"]
    minutes: Fraction
    months: Fraction = Fraction(0)


Value = Fraction | Time


def _date(time: Time) -> datetime.date:
    return datetime.date.fromordinal(int(time.minutes // DAY))


def _moved(date: Time, by: Time, sign: int) -> Time:
    from dateutil.relativedelta import relativedelta

    if date.minutes < UNDATED and date.kind == "moment" and not by.months:
        return Time("moment", (date.minutes + sign * by.minutes - DAY) % WEEK + DAY)
    if (by.minutes % DAY and date.kind == "date") or by.months.denominator != 1:
        raise ValueError("a date moves by whole days or months. For hours, write its time too, as in 2024-05-06 09:00.")
    days, clock = divmod(date.minutes % DAY + sign * by.minutes, DAY)
    try:
        day = _date(date) + relativedelta(months=sign * int(by.months), days=days)
    except (ValueError, OverflowError):
        raise ValueError("the result is outside the years 1 to 9999.") from None
    return Time(date.kind, _at(day).minutes + clock)


def _elapsed(end: Time, start: Time) -> Time:
    minutes = end.minutes - start.minutes
    if minutes < 0 and minutes % DAY > DAY / 2 and "clock" not in (end.kind, start.kind):
        swapped = " - ".join(f"{time.minutes // 60}:{int(time.minutes % 60):02}" for time in (start, end))
        raise ValueError(f"that has two readings. Write the end minus the start, as in {swapped}.")
    return Time("length", minutes % DAY if minutes < 0 else minutes)


def _sum(left: Value, right: Value, sign: int) -> Value:
    if not isinstance(left, Time) or not isinstance(right, Time):
        if isinstance(left, Time) and isinstance(right, Fraction) and left.kind == "date":
            return _moved(left, Time("length", right * DAY), sign)
        if isinstance(left, Fraction) and isinstance(right, Time) and right.kind == "length" and right.minutes == DAY:
            return left + sign  # the days between two dates, with both ends counted
        raise ValueError("a bare number beside a time has two readings. Give it a unit, as in 40 minutes.")
    match left.kind, right.kind, sign:
        case "date", "date", -1:
            return (left.minutes - right.minutes) / DAY  # a plain number, so that it can be added to or priced
        case "moment", "moment", -1 if (left.minutes < UNDATED) == (right.minutes < UNDATED):
            minutes = left.minutes - right.minutes
            return Time("length", minutes % WEEK if left.minutes < UNDATED else minutes)
        case ("date", "length", _) | ("moment", "length" | "dial", _):
            return _moved(left, right, sign)
        case "date", "workdays", _:
            return _add_workdays(left, sign * right.minutes / DAY)
        case "clock" | "dial", "clock", -1:
            return _elapsed(left, right)
        case "dial", "dial", -1:
            return _elapsed(left, right)
        case "clock", "dial" | "length", _:
            return Time("clock", (left.minutes + sign * right.minutes) % DAY)
        case "dial", "length", _:
            return Time("dial", left.minutes + sign * right.minutes)
        case "dial" | "length", "dial" | "length", _:
            return Time("length", left.minutes + sign * right.minutes, left.months + sign * right.months)
        case "length", "date" | "clock", 1:
            return _sum(right, left, 1)
    raise ValueError("these times cannot be combined. Subtract one from another, or add a length such as 40 minutes.")


def combine(left: Value, operator: ast.operator, right: Value) -> Value:
    """Where one side or both are times."""
    if isinstance(operator, ast.Add | ast.Sub):
        return _sum(left, right, 1 if isinstance(operator, ast.Add) else -1)
    if isinstance(operator, ast.Mult) and isinstance(left, Fraction):
        left, right = right, left
    if isinstance(left, Time) and left.kind in ("dial", "length", "workdays"):
        if isinstance(right, Fraction) and isinstance(operator, ast.Mult | ast.Div):
            factor = right if isinstance(operator, ast.Mult) else 1 / right
            return Time("length" if left.kind == "dial" else left.kind, left.minutes * factor, left.months * factor)
        is_plain_division = isinstance(operator, ast.Div) and not left.months
        if is_plain_division and isinstance(right, Time) and right.kind in ("dial", "length") and not right.months:
            return left.minutes / right.minutes
    raise ValueError("that has two readings with a time in it. Turn the time into hours or minutes first.")


def _between(start: Value, end: Value) -> Value:
    if isinstance(start, Time) and isinstance(end, Time) and {start.kind, end.kind} <= {"clock", "dial"}:
        return Time("length", (end.minutes - start.minutes) % DAY)
    return _sum(end, start, -1)


def _later(start: Value, count: Value, minutes: int) -> Value:
    return _sum(start, Time("length", count * minutes) if isinstance(count, Fraction) else count, 1)


def _day(value: Value) -> datetime.date:
    if not isinstance(value, Time) or value.kind not in ("date", "moment") or value.minutes < UNDATED:
        raise ValueError("that needs a date, as YYYY-MM-DD.")
    return _date(value)


def _count(value: Value) -> int:
    if not isinstance(value, Fraction) or value.denominator != 1 or abs(value) > 100_000:
        raise ValueError("that needs a whole number, of at most 100,000.")
    return int(value)


def _at(day: datetime.date) -> Time:
    return Time("date", Fraction(day.toordinal() * DAY))


def _workdays(start: Value, end: Value) -> Fraction:
    """Monday to Friday, with both ends counted."""
    import numpy as np

    first, last = sorted([_day(start), _day(end)])
    return Fraction(int(np.busday_count(first, last)) + (last.weekday() < 5))


def _add_workdays(start: Value, count: Value) -> Time:
    import numpy as np

    days = _count(count)
    moved = np.busday_offset(_day(start), days, roll="backward" if days > 0 else "forward")
    return _at(datetime.date.fromisoformat(str(moved)))


def _nth_weekday(month: Value, nth: Value, weekday: Value) -> Time:
    """In the month of that date. The last is -1."""
    from dateutil import relativedelta

    first, which = _day(month).replace(day=1), relativedelta.weekday(_count(weekday) % 7, _count(nth))
    day = first + relativedelta.relativedelta(day=1 if _count(nth) > 0 else 31, weekday=which)
    if day.month != first.month:
        raise ValueError("that month does not have so many.")
    return _at(day)


def _whole_months(one: Value, other: Value) -> Fraction:
    from dateutil import relativedelta

    first, last = sorted([_day(one), _day(other)])
    between = relativedelta.relativedelta(last, first)
    return Fraction(12 * between.years + between.months)


WEEKDAYS = {name: Fraction(at) for at, name in enumerate(times.WEEKDAYS)}
FUNCTIONS: dict[str, Callable[..., Value]] = {
    # The first six are how time_notation.py spells a time.
    "at_moment": lambda ordinal, minutes: Time("moment", ordinal * DAY + minutes),
    "workday": lambda: Time("workdays", Fraction(DAY)),
    "at_date": lambda ordinal: Time("date", ordinal * DAY),
    "at_clock": lambda minutes: Time("clock", minutes),
    "at_dial": lambda minutes: Time("dial", minutes),
    "lasting": lambda minutes, months: Time("length", minutes, months),
    "between": _between,
    "days_between": _between,
    "minutes_between": _between,
    "add_days": lambda date, days: _later(date, days, DAY),
    "add_minutes": lambda time, minutes: _later(time, minutes, 1),
    "age": lambda born, day: Fraction(_whole_months(born, day) // 12),
    "months_between": _whole_months,
    "workdays": _workdays,
    "add_workdays": _add_workdays,
    "nth_weekday": _nth_weekday,
    "weekday": lambda date: date,  # a date is always shown with its weekday
}


def describe_date(day: datetime.date) -> Found:
    return quantity(f"{day.isoformat()} ({day:%A}, {day.day} {day:%B} {day.year})", day.isoformat(), "date")


def _describe_clock(minutes: Fraction) -> Found:
    """To the nearest minute, unless it falls on a whole second. Either minute beside it is a fair way to say it."""
    seconds = minutes * 60 % 60
    is_exact = seconds.denominator == 1
    hours, minute = divmod(math.floor(minutes if is_exact else minutes + Fraction(1, 2)) % DAY, 60)
    rest = f":{minute:02}:{int(seconds):02}" if is_exact and seconds else f":{minute:02}"
    near = ["{:02}:{:02}".format(*divmod(whole % DAY, 60)) for whole in (math.floor(minutes), math.ceil(minutes))]
    text = f"{hours:02}{rest} ({(hours - 1) % 12 + 1}{rest} {'am' if hours < 12 else 'pm'})"
    return quantity(text, f"{hours:02}{rest}", "time", also=near if seconds else [])


def _describe_moment(time: Time) -> Found:
    day, clock = _date(time), _describe_clock(time.minutes)
    on = f"{day:%A}" if time.minutes < UNDATED else f"{day:%A} {day}"
    value = f"{on} {clock.value}"
    return quantity(f"{on} {clock.text}", value, "time", also=clock.facts.get("also", []))


def describe(time: Time, number: Callable[[Fraction], str]) -> Found:
    if time.kind == "date":
        return describe_date(_date(time))
    if time.kind == "moment":
        return _describe_moment(time)
    if time.kind == "clock" or (time.kind == "dial" and (time.minutes * 60).denominator > 1):
        return _describe_clock(time.minutes)
    if time.months or time.kind == "workdays":
        raise ValueError("a month or a working day has no fixed length. Add it to a date, or write it as days.")
    seconds = math.floor(abs(time.minutes) * 60 + Fraction(1, 2))
    hours, minutes = divmod(seconds // 60, 60)
    if time.kind != "length" and not seconds % 60:
        return _describe_clock(time.minutes)
    if hours and not time.minutes % DAY:
        return quantity(f"{number(time.minutes / DAY)} days", number(time.minutes / DAY), "days")
    parts = [f"{count} {unit}" for count, unit in ((hours, "h"), (minutes, "min"), (seconds % 60, "s")) if count]
    in_parts = f" ({' '.join(parts)})" if hours or seconds % 60 else ""
    return quantity(f"{number(time.minutes)} minutes{in_parts}", number(time.minutes), "minutes")
