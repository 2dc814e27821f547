"""The periods that a question names, as a table has them: in its rows, or as its columns."""

import datetime
import re
from functools import lru_cache

from graph_agent.data.finding.mentions import Named
from graph_agent.data.finding.period_words import PERIOD, YEAR
from graph_agent.data.finding.spans import DAY, Calendar, Period, Span
from graph_agent.data.finding.stance import stance_on
from graph_agent.data.names import in_words, quoted
from graph_agent.data.tables.profile import Profile
from graph_agent.data.tables.sample import Column
from graph_agent.parsing import times
from graph_agent.parsing.words import stems

AS_A_TIME = "".join(
    rf"(?<!\b{word} )" for word in ("in", "of", "during", "since", "until", "last", "this", r"\d", r"\d\d")
)
PARTS_OF_THE_DAY = [("morning", "04:00", "12:00"), ("afternoon", "12:00", "17:00"), ("evening", "17:00", "24:00")]
FIRST_NAME = re.compile(rf"{AS_A_TIME}\b(jan|april|may|june?|august)\b(?!,? \d)", re.IGNORECASE)


@lru_cache(maxsize=256)  # the tables of a folder often have the same months
def _period(question: str, months: tuple[str, ...], today: datetime.date) -> Period:
    return Calendar(months, today).period_in(question)


def _is_of_whole_months(span: Span) -> bool:
    return (not span.first or span.first.day == 1) and (not span.last or (span.last + DAY).day == 1)


def _months_meant(question: str) -> list[int]:
    """For a table that has no dates, and so no years."""
    spans, is_denied = _period(question, (), datetime.date.today())
    if is_denied or not all(span.first and span.last and _is_of_whole_months(span) for span in spans):
        return []
    ends = [(first.month, last.month) for first, last in spans if first and last]
    return [(first + step - 1) % 12 + 1 for first, last in ends for step in range((last - first) % 12 + 1)]


def _month_word(label: str) -> str:
    """Of Mar-26, 14 March or 2026-03."""
    found = re.fullmatch(r"(?:\w+ )?(?:\d\d? )?([^\W\d]{3,9})[-. ']*(?:\d{1,4})?|\d{4}(-[01]\d)", label)
    return found[2] or found[1] if found and (found[2] or found[1].lower() in times.MONTH_NUMBERS) else ""


def _named_month_labels(question: str, table: Profile) -> list[Named]:
    """Where a table has no dates, and a column of text says the month."""
    column = next((c for c in table.columns if c.values[1:] and all(map(_month_word, c.values))), None)
    if not column or re.search(times.DATE, question, re.IGNORECASE):
        return []
    years, named = re.findall(r"\b20(\d\d)\b", question), []
    for number in _months_meant(question):
        labels = [
            label
            for label in column.values
            if (word := _month_word(label)) == f"-{number:02}" or times.MONTH_NUMBERS.get(word.lower()) == number
        ]
        labels = [label for label in labels if years and years[0] in label] or labels
        if len(labels) == 1:
            named.append(Named(quoted(column.name), labels[0]))
        elif labels:
            named.append(Named(quoted(column.name), f"%{_month_word(labels[0])}%", "LIKE"))
    return named


def _as_a_comparison(span: Span, name: str, form: str, *, is_denied: bool) -> Named:
    first, last = (f"{day:{form}}" if day else "" for day in span)
    if first == last:
        return Named(name, first, "!=" if is_denied else "=")
    if first and last:
        return Named(name, first, "NOT BETWEEN" if is_denied else "BETWEEN", last)
    return Named(name, first or last, ">=" if first else "<=")


def _date_spoken_of(question: str, table: Profile) -> Column | None:
    """In "expire in January", the column of that name."""
    period = PERIOD.search(question)
    said = stems(" ".join(question[: period.start()].split()[-2:])) if period else set()
    return next((column for column in table.columns if column.months and said & stems(in_words(column.name))), None)


def _has_a_person(table: Profile, first_name: str) -> bool:
    name = re.compile(rf"([A-Z][\w'’-]+, )?(?i:{first_name})( [A-Z][\w.'’-]*)?")
    labels = (column.values for column in table.columns if not all(map(_month_word, column.values)))
    return any(name.fullmatch(value) for values in labels for value in values)


def _without_people(question: str, table: Profile) -> str:
    """In "What did June pay?", June is no month if the table has someone of that name."""
    people = {word for word in set(map(str.lower, FIRST_NAME.findall(question))) if _has_a_person(table, word)}
    return FIRST_NAME.sub(lambda found: "someone" if found[0].lower() in people else found[0], question)


def named_periods(
    question: str, table: Profile, today: datetime.date, *, of: Column | None = None, even_if_all: bool = False
) -> list[Named]:
    """On the table's months, or on the dates `of` another column. The year of a table that has no other is left out."""
    question, month = _without_people(question, table), table.column("month")
    if not month or month.role != "period":
        return _named_month_labels(question, table)
    usual = table.column(month.part_of)
    if not (day := of or _date_spoken_of(question, table) or usual) or not day.months:
        return []
    if table.rows is None and not re.search(YEAR, question):
        return []  # the months of its first rows cannot tell which year is meant
    spans, is_denied = _period(question, tuple(day.months), today)
    is_all = table.rows is not None and spans == [_whole_year(day.months[0])] == [_whole_year(day.months[-1])]
    if not spans or (is_all and not even_if_all):
        return []
    if day is not usual or not all(map(_is_of_whole_months, spans)):
        name = f"date({quoted(day.name)})" if day.has_times else quoted(day.name)
        return [_as_a_comparison(span, name, "%Y-%m-%d", is_denied=is_denied) for span in spans]
    if all(map(_is_a_quarter, spans)) and not is_denied and not re.search(times.MONTH, question, re.IGNORECASE):
        return [Named("quarter", f"{last.year}-Q{last.month // 3}") for _, last in spans if last]
    return [_as_a_comparison(span, "month", "%Y-%m", is_denied=is_denied) for span in spans]


def named_hours(question: str, table: Profile) -> list[Named]:
    """After 8pm or in the evening, where the table's dates have their times."""
    day = next((column for column in table.columns if column.has_times), None)
    if not day:
        return []
    named = []
    for word, clock in re.findall(rf"(after|before) ({times.CLOCK}|noon|midday)", question.lower()):
        hours, minutes = divmod(int(times.read_clock(times.NAMED_CLOCKS.get(clock, clock))), 60)
        named.append(Named(f"time({quoted(day.name)})", f"{hours:02}:{minutes:02}", ">=" if word == "after" else "<"))
    for part, start, end in PARTS_OF_THE_DAY if not named else ():
        said = re.search(rf"(?i)(?<!good )(?<!this )\b{part}s?\b", question)
        if not said or stance_on(question, *said.span()) != "asked":
            continue
        if not any(part in value.lower() for column in table.columns for value in column.values):
            named.append(Named(f"time({quoted(day.name)})", start, "BETWEEN", end))
    return named


def _whole_year(month: str) -> Span:
    return Span(datetime.date(int(month[:4]), 1, 1), datetime.date(int(month[:4]), 12, 31))


def _is_a_quarter(span: Span) -> bool:
    first, last = span
    return bool(first and last and first.year == last.year and first.month % 3 == 1 and last.month == first.month + 2)


def _month_of(name: str) -> int | None:
    """A workbook keeps a heading that is shown as Mar-26 as the date 2026-03-01."""
    if first := re.fullmatch(r"\d{4}_([01]\d)(_01(_00_00_00)?)?", name):
        return int(first[1])
    return times.MONTH_NUMBERS.get(in_words(name).strip().partition(" ")[0])


def month_columns(table: Profile) -> dict[str, int]:
    """Each with its month's number, in a table that has a column of amounts for each month of one year."""
    months = {c.name: number for c in table.columns if c.kind in ("whole", "real") and (number := _month_of(c.name))}
    return months if len(set(months.values())) == len(months) > 2 else {}


def named_month_columns(question: str, table: Profile) -> list[str]:
    meant = _months_meant(question)
    return [name for name, number in month_columns(table).items() if number in meant]
