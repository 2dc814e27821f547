"""The values and periods of a table that a question names."""

import calendar
import datetime
import re
from collections.abc import Iterator
from typing import NamedTuple

from graph_agent.data.names import in_words, literal, quoted
from graph_agent.data.tables.profile import Profile
from graph_agent.data.tables.sample import Column
from graph_agent.parsing import times
from graph_agent.parsing.words import stems

ORDINALS = {"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4}
QUARTER = re.compile(rf"\bq([1-4])\b|\b({'|'.join(ORDINALS)}) quarter", re.IGNORECASE)
MONTH_RANGE = re.compile(
    rf"({times.MONTH})( \d{{4}})? ?(to|through|until|till|-|–) ?({times.MONTH})"
    rf"|between ({times.MONTH})( \d{{4}})? and ",
    re.I,
)
# The added columns that are shown only to a question that may need them.
ASKED_FOR = {
    "quarter": r"quarter|\bq[1-4]\b",
    "year": r"(each|which|what|per|by) year|yearly",
    "weekday": rf"{times.WEEKDAY[:-2]}|weekend|weekday|day of the week",
    "hours": r"\bhours?\b",
    "file": r"\b(file|sheet|export)s?\b",
}
WAITING = re.compile(r"\b(days|long|late|wait|quick|fast|slow|delay|takes? to|took|advance|ahead)", re.IGNORECASE)
SPENDING = re.compile(
    r"\b(spen[dt]\w*|expens\w+|outgoings?|purchases?|costs?|(I|we) (pay|paid)|my \w+ payment)\b", re.I
)
RECEIVING = re.compile(r"\b(net|income|earn|refund|profit|receiv|minus|ma[dk]e\b|left|back|(c[ao]me|coming) in)", re.I)
LEAVING_OUT = re.compile(
    r"\b(apart from|except( for)?|not (counting|including)|excluding|other than|besides|before|ignor\w+|without)"
    r" (\w+ )?$",
    re.IGNORECASE,
)
COMMON = stems("payment paid total money cost spend month year week time number only most")
KINDS = 30  # with no more values than this, one word of the question may stand for one


class Named(NamedTuple):
    column: str
    value: str
    operator: str = "="
    until: str = ""

    def __str__(self) -> str:
        if self.until:
            return f"{self.column} BETWEEN {literal(self.value)} AND {literal(self.until)}"
        return f"{self.column} {self.operator} {literal(self.value)}"


def schema_words(table: Profile) -> set[str]:
    return stems(in_words(" ".join([table.name, *(column.name for column in table.columns if not column.sql)])))


def columns_asked_for(question: str, table: Profile) -> list[str]:
    asked = [name for name, words in ASKED_FOR.items() if re.search(words, question, re.IGNORECASE)]
    words, is_about_a_wait = stems(question), WAITING.search(question)
    for column in table.columns:
        said = stems(" ".join([in_words(column.name), *(column.values if column.is_dull else ())]))
        is_for_the_model = not column.sql and (column.is_shown or (column.kind == "text" and not column.summed_as))
        if (is_for_the_model and said & words) or (column.role == "span" and is_about_a_wait):
            asked.append(column.name)
    return asked


def columns_beside_the_point(question: str) -> list[str]:
    """Shown money in beside a question about spending, a small model works it into its query."""
    return ["money_in"] if SPENDING.search(question) and not RECEIVING.search(question) else []


def _spelling(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text))


def _mention(value: str, question: str, names: set[str]) -> range | None:
    """Where the question has the whole value (Asia in Asian), or else one of its words as a name."""
    words = _spelling(value)
    is_a_code = (words.isupper() and len(words) <= 3) or len(words) <= 2
    if not is_a_code:
        words, question = words.lower(), question.lower()
    for phrase, endings in [(words, "(s|es|n|an)?"), *((word, "") for word in words.split() if word.lower() in names)]:
        if phrase in question and (found := re.search(rf"\b{re.escape(phrase)}{endings}\b", question)):
            return range(*found.span())
    return None


def _by_one_word(question: str, column: Column, schema: set[str]) -> Iterator[tuple[range, str]]:
    """The plumber is Pipewise Plumbing, if no other value of the column has that word."""
    for word in re.finditer(r"[^\W\d]{4,}", question) if column.is_shown and len(column.values) <= KINDS else ():
        if (stem := "".join(stems(word[0]))) and stem not in schema and word[0].lower() not in times.MONTH_NUMBERS:
            having = [value for value in column.values if any(other[:5] == stem[:5] for other in stems(value))]
            if len(having) == 1 and len(having[0].split()) <= 5 and stem not in COMMON:
                yield range(*word.span()), having[0]


def named_values(question: str, tables: list[Profile]) -> list[Named]:
    """A small model puts every one into its query, so each mention gives only its best."""
    question, schema = _spelling(question), {word for table in tables for word in schema_words(table)}
    names = {word.lower() for word in question.split()[1:] if not word.islower() and len(word) > 2}
    names = {name for name in names if stems(name) - schema and name not in times.MONTH_NUMBERS}
    found = [
        (place, value, f"{quoted(table.name)}.{quoted(column.name)}")
        for table in tables
        for column in table.columns
        for value in (column.values if column.is_shown and column.role != "period" else ())
        if (place := _mention(value, question, names)) and not value.isdigit() and stems(value) - schema
    ]
    loosely = [
        (place, value, f"{quoted(table.name)}.{quoted(column.name)}")
        for table in tables
        for column in table.columns
        for place, value in _by_one_word(question, column, schema)
    ]
    taken: set[int] = set()
    comparisons = []
    asked = stems(question)
    found.sort(key=lambda match: (-len(match[0]), len(match[1]), -len(asked & stems(match[2]))))
    for place, value, column in found + [match for match in loosely if [m[0] for m in loosely].count(match[0]) == 1]:
        if taken.isdisjoint(place) and Named(column, value) not in comparisons:
            taken.update(place)
            is_the_only = (
                len(_spelling(value)) <= len(place) or [match[::2] for match in found].count((place, column)) <= 1
            )
            pattern = f"%{question[place.start : place.stop]}%"
            equals, like = ("!=", "NOT LIKE") if LEAVING_OUT.search(question[: place.start]) else ("=", "LIKE")
            comparisons.append(Named(column, value, equals) if is_the_only else Named(column, pattern, like))
    return comparisons


def named_periods(question: str, table: Profile, today: datetime.date) -> list[Named]:
    """A month without a year is the latest such month that the table has."""
    month = table.column("month")
    if not month or month.role != "period" or not month.values or re.search(times.DATE, question, re.IGNORECASE):
        return []
    years = re.findall(r"\b(?:19|20)\d\d\b", question)

    def year_of(number: int) -> str:
        having = [value for value in month.values if int(value[5:]) == number]
        return years[0] if len(years) == 1 else max(having or month.values)[:4]

    words = re.findall(r"(?<!^)\bMay\b|(?<=in )may\b|\b(?![Mm]ay\b)\w+", question)
    english = {name.lower() for name in (*calendar.month_name, *calendar.month_abbr, "sept")}
    numbers = [
        times.MONTH_NUMBERS[w.lower()]
        for w in words
        if w.lower() in times.MONTH_NUMBERS and (len(w) > 4 or w.lower() in english)
    ]
    months = [f"{year_of(number)}-{number:02}" for number in dict.fromkeys(numbers)]
    if found := re.search(r"\b(this|last) month", question, re.IGNORECASE):
        months.append(f"{today if found[1].lower() == 'this' else today.replace(day=1) - datetime.timedelta(1):%Y-%m}")
    if len(months) == 1 and not re.search(r"\b(since|before|after|until|till|from|by)\b", question, re.IGNORECASE):
        return [Named("month", months[0])]
    if len(months) == 2 and MONTH_RANGE.search(question):
        first = (
            months[0]
            if months[0] < months[1]
            else f"{int(months[1][:4]) - (months[0][5:] > months[1][5:])}{months[0][4:]}"
        )
        return [Named("month", first, until=months[1])]
    if len(months) == 1 and re.search(rf"\bsince (the start of )?({times.MONTH})", question, re.IGNORECASE):
        return [Named("month", months[0], ">=")]
    if len(months) == 2 and re.search(
        rf"({times.MONTH})( \d+)?,? (or|and|vs\.?|than) (in )?({times.MONTH})", question, re.I
    ):
        return [Named("month", each) for each in months]
    quarters = [int(digit) if digit else ORDINALS[word.lower()] for digit, word in QUARTER.findall(question)]
    return [Named("quarter", f"{year_of(3 * quarter - 1)}-Q{quarter}") for quarter in quarters if len(quarters) == 1]
