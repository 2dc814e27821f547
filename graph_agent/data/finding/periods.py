"""The months and quarters that a question names, as a table has them: in its rows, or as its columns."""

import calendar
import datetime
import re

from graph_agent.data.finding.mentions import Named
from graph_agent.data.names import in_words, quoted
from graph_agent.data.tables.profile import Profile
from graph_agent.parsing import times

ORDINALS = {"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4}
QUARTER = re.compile(rf"\bq([1-4])\b|\b({'|'.join(ORDINALS)}) quarter", re.IGNORECASE)
MONTH = rf"{times.MONTH}( \d{{4}})?"
RANGE = re.compile(rf"{MONTH} ?(to|through|until|till|-|–) ?{MONTH}|between {MONTH} and {MONTH}", re.IGNORECASE)
PAIR = re.compile(rf"{MONTH},? (or|and|vs\.?|than) (in )?{MONTH}", re.IGNORECASE)
SINCE = re.compile(rf"\bsince (the start of )?{MONTH}", re.IGNORECASE)
OPEN_ENDED = re.compile(rf"\b(since|before|after|until|till|from|by|up to)( \w+){{0,3}} {MONTH}", re.IGNORECASE)
ENGLISH = {name.lower() for name in (*calendar.month_name, *calendar.month_abbr, "sept")}


def _month_numbers(question: str) -> list[int]:
    words = map(str.lower, re.findall(r"(?<!^)\bMay\b|(?<=in )may\b|\b(?![Mm]ay\b)\w+", question))
    months = (word for word in words if word in times.MONTH_NUMBERS and (len(word) > 4 or word in ENGLISH))
    return list(dict.fromkeys(times.MONTH_NUMBERS[word] for word in months))


def _quarters(question: str) -> list[int]:
    return [int(digit) if digit else ORDINALS[word.lower()] for digit, word in QUARTER.findall(question)]


def _months_meant(question: str) -> list[int]:
    numbers, quarters = _month_numbers(question), _quarters(question)
    if len(numbers) == 2 and RANGE.search(question):
        return [(numbers[0] + step - 1) % 12 + 1 for step in range((numbers[1] - numbers[0]) % 12 + 1)]
    if OPEN_ENDED.search(question):
        return []
    return [3 * quarters[0] - back for back in (2, 1, 0)] if len(quarters) == 1 and not numbers else numbers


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


def named_periods(question: str, table: Profile, today: datetime.date) -> list[Named]:
    """A month without a year is the latest such month that the table has."""
    month = table.column("month")
    if not month or month.role != "period":
        return _named_month_labels(question, table)
    if not month.values or re.search(times.DATE, question, re.IGNORECASE):
        return []
    years = re.findall(r"\b(?:19|20)\d\d\b", question)

    def year_of(number: int) -> str:
        having = [value for value in month.values if int(value[5:]) == number]
        return years[0] if len(years) == 1 else max(having or month.values)[:4]

    numbers, quarters = _month_numbers(question), _quarters(question)
    months = [f"{year_of(number)}-{number:02}" for number in numbers]
    if found := re.search(r"\b(this|last) month", question, re.IGNORECASE):
        months.append(f"{today if found[1].lower() == 'this' else today.replace(day=1) - datetime.timedelta(1):%Y-%m}")
    if len(numbers) == 2 == len(months) and RANGE.search(question):
        first_year = years[0] if years[1:] else int(months[1][:4]) - (numbers[0] > numbers[1])
        return [
            Named(
                "month", f"{first_year}-{numbers[0]:02}", until=f"{years[1]}{months[1][4:]}" if years[1:] else months[1]
            )
        ]
    if len(months) == 1 and SINCE.search(question):
        return [Named("month", months[0], ">=")]
    if not years[1:] and not OPEN_ENDED.search(question) and len(months) == 1 + bool(PAIR.search(question)):
        return [Named("month", each) for each in months]
    return [Named("quarter", f"{year_of(3 * quarter - 1)}-Q{quarter}") for quarter in quarters if len(quarters) == 1]


def month_columns(table: Profile) -> dict[str, int]:
    """Each with its month's number, in a table that has a column of amounts for each month of one year."""
    words = {
        c.name: in_words(c.name).split()[0] for c in table.columns if c.kind in ("whole", "real") and c.name.strip("_")
    }
    months = {name: times.MONTH_NUMBERS[word] for name, word in words.items() if word in times.MONTH_NUMBERS}
    return months if len(set(months.values())) == len(months) > 2 else {}


def named_month_columns(question: str, table: Profile) -> list[str]:
    meant = _months_meant(question)
    return [name for name, number in month_columns(table).items() if number in meant]
