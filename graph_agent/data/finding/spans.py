"""The stretches of the calendar that a question names, in English."""

import calendar
import datetime
import difflib
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from graph_agent.data.finding.stance import stance_on
from graph_agent.parsing import times

DAY = datetime.timedelta(1)
NTH = {
    "first": 1,
    "1st": 1,
    "second": 2,
    "2nd": 2,
    "third": 3,
    "3rd": 3,
    "fourth": 4,
    "4th": 4,
    "last": -1,
    "final": -1,
}
COUNTS = dict(zip(["two", "three", "four", "five", "six", "seven", "eight", "nine"], range(2, 10), strict=True))
ENGLISH = {name.lower() for name in (*calendar.month_name, *calendar.month_abbr, "sept")}
MONTH_NAMES = [name for name in times.MONTH_NUMBERS if (len(name) > 4 or name in ENGLISH) and name != "may"]
BEFORE_MAY = ("in", "for", "of", "to", "or", "and", "during", "since", "until", "from", "before", "after")
MAY = rf"(?<!^)(?-i:May)|(?:{'|'.join(f'(?<={word} )' for word in BEFORE_MAY)})may(?! (?:I|we|be|have|not)\b)"
MONTH = rf"(?:{'|'.join(MONTH_NAMES)}|{MAY}|^May(?! (?:I|we)\b))\b"
YEAR = r"(?:19|20)\d\d\b(?![.,]\d|[-/]\d\d\b)"
COUNT = rf"[1-9]\d?|{'|'.join(COUNTS)}"
PERIOD = re.compile(
    r"(?:\b(?P<week>week (?:of|beginning|commencing|starting|ending|ended)|w/[ce]) (?:on )?(?:\w+day,? )?(?:the )?)?"
    rf"(?P<date>{times.DATE}|\b{times.DAY} may\b)|\b(?:"
    rf"(?:(?P<which>{'|'.join(NTH)}) (?P<part>week|half) (?:of|in) )?(?P<month>{MONTH})"
    rf"|q(?P<quarter>[1-4])\b|(?P<nth_quarter>{'|'.join(NTH)}) quarter"
    rf"|h(?P<half>[12])\b|(?P<nth_half>{'|'.join(NTH)}) half(?= of (?:the year|th\w+ year|last year|{YEAR})|\W*$)"
    rf"|(?P<end>first|last|final) (?P<months>{COUNT}) months(?= of (?:the year|{YEAR}))"
    rf")(?P<of_year>,? (?:of |in )?(?:(?P<in_year>{YEAR})|(?:the|(?P<which_year>this|last)) year))?"
    r"|\b(?<!before )(?P<yesterday>yesterday)\b"
    rf"|\b(?P<relative>this|last) (?P<unit>month|year)\b(?! (of|in)\b|['’])"
    rf"|\b(?:last|past) (?P<back>{COUNT}) (?P<back_unit>day|week)s\b(?! (of|in)\b)"
    rf"|(?:{'|'.join(f'(?<={word} )' for word in (*BEFORE_MAY, 'than', 'between'))})(?P<year>{YEAR})",
    re.IGNORECASE,
)
A_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
UP_TO = r" ?(?:-|–|to|and|through|thru|until|till) ?(?:the )?"
# Not so in "March 1 to 15 customers".
ENDS_A_DAY = rf"(?:\W*$|,? {YEAR}|, |\?| (?:in|on|at|for)\b|(?:(?<=-\d)|(?<=-\d\d)|(?<=st|nd|rd|th)) (?!of|{MONTH}))"
LINKED = r"(?: ?[-–,&/] ?| (?:vs\.?|versus|than|thru|through|till|to|and|or) | )"
# Each wording, and the plainer one that it is read as.
REWORDINGS = [
    (rf"(?<![\w/-])({MONTH}\.? ){A_DAY}{UP_TO}(?={A_DAY}{ENDS_A_DAY})", r"\g<0> \1"),
    (rf"(?<![\w/-])(?<!\d[.,:])({A_DAY})({UP_TO}{A_DAY}(?: of)?( {MONTH}| may\b))", r"\1\3 \2"),
    (rf"\b({MONTH}) ?['’](\d\d)\b", r"\1 20\2"),
    (r"\b(?:quarter|qtr) ([1-4])\b", r"Q\1"),
    (r"\bqtr\b", "quarter"),
    (r"\b(?:ytd|year[ -]to[ -]date)\b", "this year"),
    (rf"\b({MONTH}) ?[&/] ?(?={MONTH})", r"\1 and "),
    (rf"\b((?:my|our|the) |{MONTH}{LINKED})may\b(?! (?:be|have|not)\b)", r"\1May"),
    (rf"\bmay(?={LINKED}{MONTH})", "May"),
    (r"\bbetween ([^,?]{1,30}) and (now|today)\b", r"since \1"),
    (r"\b(pre[ -]|older than )", "before "),
    (r"\b(post-|newer than )", "after "),
]
ORDINAL = r"(first|second|third|last|(four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\w+tie)th)"
# These make a month only the edge or a part of what is meant.
INEXACT = re.compile(
    rf"\b(({COUNT}) (day|week|month)s|ending|ended|(mid|early|late)[ -]{MONTH}"
    r"|the \d\d?(st|nd|rd|th)(?=\W*$| (on|onwards?|and|to|until)\b)|pay ?day"
    rf"|(around|run[ -]up to|weekend of) (the )?(then|{MONTH})"
    rf"|(middle|{ORDINAL}( \w*day)?) of {MONTH}|{ORDINAL} (\w+day|weekend|fortnight) (of|in) {MONTH}"
    r"|year['’]s|(tax|financial|fiscal|school) year)\b",
    re.IGNORECASE,
)
EDGE = r"(?: the)?(?: (?P<edge>start|beginning|end) of(?: the)?)? $"
OPEN = re.compile(
    r"\b(?:(?P<since>since|(?P<from>from)|starting( from)?|no earlier than)"
    r"|(?P<after>after|later than)|(?P<before>before|prior to|earlier than)"
    rf"|(?P<until>until|till|up to|by|as of|as at|through|no later than)){EDGE}",
    re.IGNORECASE,
)
OPEN_AFTER_IT = re.compile(r" (?:(?P<since>onwards?|(and|or) later)|(?P<until>(and|or) earlier))\b", re.IGNORECASE)
NOT_THEN = re.compile(r"\b(outside|not in) $", re.IGNORECASE)
HOW_IT_MOVED = (
    r"\b(how( much)?|what percent\w*) (did|has|have)\b.*"
    r"\b(changed?|risen?|grown?|(in|de)creased?|go(ne)? (up|down)|drop(ped)?|fall(en)?)"
)
# With these, "between" and "to" join two periods that are compared, and not the ends of one.
COMPARING = re.compile(
    rf"(\b(difference|gap)( in( \w+){{1,3}})? between|{HOW_IT_MOVED}( by)? (between|from)"
    r"|\bcompare( (?!from)\w+){0,3}) (the )?$",
    re.IGNORECASE,
)
TO = re.compile(rf" ?(to|through|thru|until|till|up to|-|–)(?:{EDGE}|$)", re.IGNORECASE)
BESIDE = re.compile(
    r"(,? (or|and( how m(uch|any))?|plus)"
    r"|(['’]s)?( \w+){0,2},? (vs\.?|versus|than|compared? (to|with))) (in |on |the )*|, ",
    re.IGNORECASE,
)


class Span(NamedTuple):
    """Both ends count. None leaves one open."""

    first: datetime.date | None
    last: datetime.date | None


class Period(NamedTuple):
    spans: Sequence[Span] = ()  # any of them
    is_denied: bool = False


class _Closed(NamedTuple):
    first: datetime.date
    last: datetime.date


def _months(year: int, first: int, last: int) -> _Closed:
    return _Closed(datetime.date(year, first, 1), datetime.date(year, last, calendar.monthrange(year, last)[1]))


def _count(word: str) -> int:
    return COUNTS.get(word.lower()) or int(word)


def _month_numbers(found: re.Match[str]) -> tuple[int, int] | None:
    """None for "last quarter", which may be the year's or the one just gone."""
    if found["month"]:
        return (times.MONTH_NUMBERS[found["month"].lower()],) * 2
    if found["months"]:
        count = min(_count(found["months"]), 12)
        return (1, count) if found["end"].lower() == "first" else (13 - count, 12)
    size = 3 if found["quarter"] or found["nth_quarter"] else 6
    nth = int(found["quarter"] or found["half"] or NTH[(found["nth_quarter"] or found["nth_half"]).lower()])
    last = 12 if nth < 0 else size * nth
    return None if last > 12 or (nth < 0 and not found["of_year"]) else (last - size + 1, last)


def _part_of(month: _Closed, nth: int, part: str) -> _Closed:
    if part == "half":
        return (
            _Closed(month.first, month.first.replace(day=15))
            if nth == 1
            else month._replace(first=month.first.replace(day=16))
        )
    first = month.last - 6 * DAY if nth < 0 else month.first + 7 * (nth - 1) * DAY
    return _Closed(first, first + 6 * DAY)


def _week(day: datetime.date, wording: str) -> _Closed:
    """The week of a day runs from the Monday before it, unless that day is a Sunday."""
    if wording.endswith(("ending", "ended", "/e")):
        return _Closed(day - 6 * DAY, day)
    first = day - day.weekday() % 6 * DAY if wording.endswith("of") else day
    return _Closed(first, first + 6 * DAY)


def _as_a_month(word: re.Match[str]) -> str:
    """Feburary is February."""
    alike = [name for name in ENGLISH if len(name) > 6 and name[:2] == word[0][:2].lower()]
    return next(iter(difflib.get_close_matches(word[0].lower(), alike, cutoff=0.82)), word[0])


def _reworded(question: str) -> str:
    question = re.sub(r"\b[a-zA-Z]{6,10}\b", _as_a_month, question)
    for wording, plainer in REWORDINGS:
        question = re.sub(wording, plainer, question, flags=re.IGNORECASE)
    return " ".join(question.split())


class Calendar:
    """`months` are those that a table has, as 2026-03. A month with no year is the latest such month among them."""

    def __init__(self, months: Sequence[str], today: datetime.date) -> None:
        self.months, self.today = months, today

    def _year_for(self, month: int) -> int:
        having = [each for each in self.months if int(each[5:]) == month]
        return int(max(having or self.months, default=str(self.today))[:4])

    def _relative(self, found: re.Match[str]) -> _Closed | None:
        """None where the table has nothing then: an old export's owner means its year by "this year"."""
        if found["back"]:
            days = _count(found["back"]) * (7 if found["back_unit"].lower() == "week" else 1)
            return _Closed(self.today - (days - 1) * DAY, self.today)
        is_last = found["relative"].lower() == "last"
        if found["unit"].lower() == "month":
            day = self.today.replace(day=1) - DAY if is_last else self.today
            return _months(day.year, day.month, day.month)
        year = self.today.year - is_last
        return _months(year, 1, 12) if any(month.startswith(str(year)) for month in self.months) else None

    def _days(self, found: re.Match[str], year: int | None) -> _Closed | None:
        if len(days := times.date_readings(found["date"])) != 1:
            return None
        if not 1900 <= (day := days.pop()).year < 2100:
            return None
        if not re.search(r"\d{4}", found["date"]):
            year = year or self._year_for(day.month)
            if day.day == year % 100 and found["date"][0].isalpha():  # March 26 may be of 2026
                return None
            day = datetime.date(year, day.month, 1) + (day.day - 1) * DAY
        return _week(day, found["week"].lower()) if found["week"] else _Closed(day, day)

    def _closed(self, found: re.Match[str], year: int | None) -> _Closed | None:
        """`year` is for one that names none."""
        if found["year"]:
            is_near = any(abs(int(month[:4]) - int(found["year"])) < 10 for month in self.months)
            return _months(int(found["year"]), 1, 12) if is_near else None
        if found["yesterday"]:
            return _Closed(self.today - DAY, self.today - DAY)
        if found["relative"] or found["back"]:
            return self._relative(found)
        if found["date"]:
            return self._days(found, year)
        if not (numbers := _month_numbers(found)):
            return None
        if found["in_year"] or found["which_year"]:
            year = int(found["in_year"] or self.today.year - (found["which_year"].lower() == "last"))
        whole = _months(year or self._year_for(sum(numbers) // 2), *numbers)
        return _part_of(whole, NTH[found["which"].lower()], found["part"].lower()) if found["part"] else whole

    def _range(self, start: re.Match[str], end: re.Match[str], year: int | None) -> Period:
        """November to February 2026 begins in 2025."""
        last = self._closed(end, year)
        first = self._closed(start, last.last.year) if last else None
        if first and last and first.first > last.last:
            first = self._closed(start, last.last.year - 1)
            if first and first.first > last.last:  # the start has its own year
                last = self._closed(end, first.first.year + 1)
        return Period([Span(first.first, last.last)]) if first and last and first.first <= last.last else Period()

    def period_in(self, question: str) -> Period:
        """Empty unless all that it says of the calendar fits together."""
        question = _reworded(question)
        found = list(PERIOD.finditer(question))
        years = set(re.findall(YEAR, " ".join(each[0] for each in found)))
        year = int(years.pop()) if len(years) == 1 else None
        if year:  # it belongs to the months that are named, and settles which year "last year" is
            found = [each for each in found if (each["unit"] or "").lower() != "year"]
            found = [each for each in found if not each["year"]] or found
        if not found or INEXACT.search(PERIOD.sub(lambda each: each[0] if each["month"] else "then", question)):
            return Period()
        before, between = question[: found[0].start()], [question[a.end() : b.start()] for a, b in pairwise(found)]
        is_denied = bool(NOT_THEN.search(before)) or stance_on(question, *found[0].span()) == "left out"
        are_ends = len(found) == 2 and bool(TO.fullmatch(between[0]) or re.search(r"(?i)\bbetween (the )?$", before))
        if are_ends and not COMPARING.search(before):
            return self._range(found[0], found[1], year)._replace(is_denied=is_denied)
        spans = [span for each in found if (span := self._closed(each, year))]
        if len(spans) < len(found) or not (are_ends or all(map(BESIDE.fullmatch, between))):
            return Period()
        after = question[found[0].end() :]
        opening = None if are_ends else OPEN.search(before) or OPEN_AFTER_IT.match(after)
        if is_denied or not opening:
            return Period([Span(*span) for span in spans], is_denied)
        said = {name: word.lower() for name, word in opening.groupdict().items() if word}
        goes_on = re.match(r"(?i) (on|onwards?|to (now|date|today))\b", after)
        is_unclear = spans[1:] or ("from" in said and "edge" not in said and not goes_on)
        return Period() if is_unclear else Period([_opened(spans[0], said)])


def _opened(span: _Closed, said: dict[str, str]) -> Span:
    """`said` has the groups of OPEN that were found."""
    is_after_it = said["edge"] == "end" if "edge" in said else "after" in said or "until" in said
    cut = span.last + DAY if is_after_it else span.first
    return Span(cut, None) if "since" in said or "after" in said else Span(None, cut - DAY)
