"""Dates, clock times and lengths of time, as people write them. The patterns take no notice of letter case."""

import datetime
import re
from fractions import Fraction

# In English, German, French, Spanish, Italian and Portuguese.
MONTHS = [
    "jan january januar janvier janv enero gennaio janeiro",
    "feb february februar février févr febrero febbraio fevereiro",
    "mar march märz mär mrz mars marzo março",
    "apr april avril avr abril aprile",
    "may mai mayo maggio maio",
    "jun june juni juin junio giugno junho",
    "jul july juli juillet juil julio luglio julho",
    "aug august août agosto",
    "sep sept september septembre septiembre settembre setembro",
    "oct october oktober okt octobre octubre ottobre outubro",
    "nov november novembre noviembre novembro",
    "dec december dezember dez décembre déc diciembre dicembre dezembro",
]
MONTH_NUMBERS = {name: number for number, names in enumerate(MONTHS, 1) for name in names.split()}
MONTH = rf"(?:{'|'.join(sorted(MONTH_NUMBERS.keys() - {'may'}))}|(?-i:May)|may(?=,? \d))\b"
MONTH_LABEL = rf"(?:{MONTH}|may\b)"  # in a heading, or in text that has lost its capitals, may is one too
DAY = r"[0-3]?\d(?:st|nd|rd|th|er)?(?!\d|[.,:]\d)"
YEAR = r"(?:\.?,?(?: de)? \d{4}(?!\d))?"
DATE = (
    rf"(?<![\w.])(?:\d{{4}}-[01]\d-[0-3]\d(?!\d)|{DAY}\.?(?: of| de)? {MONTH}{YEAR}"
    rf"|(?=[a-z]{{3,10}}\.? \d){MONTH}\.? {DAY}{YEAR}"
    r"|[0-3]?\d(?:\.[01]?\d\.|/[0-3]?\d/)(?:19|20)\d\d(?!\d))"
)
HALF_DAY = r" ?[ap](?:m\b|\.m\.)"
CLOCK = rf"(?<![\d.:])(?:\d\d?:[0-5]\d(?::[0-5]\d)?(?!\d)(?:{HALF_DAY})?|1?\d(?:\.[0-5]\d)?{HALF_DAY})"
WEEKDAY = r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b"
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
NAMED_CLOCKS = {"noon": "12:00 pm", "midday": "12:00 pm", "midnight": "12:00 am"}
NAMED_CLOCK = rf"\b(?:{'|'.join(NAMED_CLOCKS)})\b"
WORKING_DAYS = r"(?:(?:working|business|work) ?days?|weekdays?)\b"
MOMENT = rf"(?:{DATE}|{WEEKDAY}),? (?:at )?{CLOCK}"

# Each unit's minutes and calendar months, with its names.
UNITS: dict[tuple[Fraction | int, int], str] = {
    (0, 12): "year years yr yrs jahr jahre jahren ans année années año años",
    (0, 1): "month months mo mos monat monate monaten mois mes meses",
    (20160, 0): "fortnight fortnights",
    (10080, 0): "week weeks wk wks woche wochen semaine semaines semana semanas",
    (1440, 0): "day days tag tage tagen jour jours día días",
    (60, 0): "hour hours hr hrs h stunde stunden std heure heures hora horas",
    (1, 0): "minute minutes min mins minuten minuto minutos",
    (Fraction(1, 60), 0): "second seconds sec secs s sekunden secondes segundos",
}
UNIT_SIZES = {name: size for size, names in UNITS.items() for name in names.split()}
TIME_UNIT = rf"(?:{'|'.join(sorted(UNIT_SIZES, key=len, reverse=True))})(?![^\W\d]|[/(])"
LENGTH = rf"\d{{1,12}}(?:\.\d{{1,30}})?[ -]?{TIME_UNIT}"
# Only beside hours or seconds is m a minute, as in 1h 15m, 3m47s and 2h47.
SHORTHAND = r"(?:\d{1,4} ?h ?)?\d\d? ?m ?\d\d? ?s\b|\d{1,4} ?h ?\d\d? ?m\b|\d\d?h[0-5]\d\b(?! ?min)"
COMPOUND_LENGTH = rf"(?<![\w.])(?:{SHORTHAND}|{LENGTH}(?:(?:,? (?:and|und|et|y) |,? ?){LENGTH}){{1,3}})"
RELATIVE_DAYS = {"": 0, "today": 0, "now": 0, "tomorrow": 1, "yesterday": -1}


def read_length(text: str) -> tuple[Fraction, Fraction, Fraction]:
    """Minutes, calendar months, and the minutes in one unit of the last digit written."""
    minutes = months = step = Fraction(0)
    for digits, unit in re.findall(r"([\d.]+)[ -]?([^\W\d]*)", text.lower()):
        its_minutes, its_months = UNIT_SIZES.get(unit, UNIT_SIZES["minute"])
        minutes += Fraction(digits) * its_minutes
        months += Fraction(digits) * its_months
        step = Fraction(its_minutes, 10 ** len(digits.partition(".")[2]))
    return minutes, months, step


def read_clock(text: str) -> Fraction:
    """Minutes since midnight."""
    hours, minutes, seconds, *_ = [*map(int, re.findall(r"\d+", text)), 0, 0]
    if half := re.search("[ap]", text.lower()):
        hours = hours % 12 + 12 * (half[0] == "p")
    return hours * 60 + minutes + Fraction(seconds, 60)


def date_readings(written: str) -> set[datetime.date]:
    """Empty if it is no date, and two if its month, its day or their order is unclear. No year means this year."""
    from dateutil import parser

    text, today = written.strip().lower(), datetime.date.today()
    if text in RELATIVE_DAYS:
        return {today + datetime.timedelta(RELATIVE_DAYS[text])}
    text = re.sub(MONTH, lambda name: MONTHS[MONTH_NUMBERS[name[0]] - 1][:3], re.sub(r" de\b|(?<=1)er\b", "", text))
    year_first = bool(re.match(r"\d{4}", text))
    try:
        one = parser.parse(text, default=datetime.datetime(today.year, 1, 1), ignoretz=True)
        other = parser.parse(text, default=datetime.datetime(today.year, 3, 3), ignoretz=True, dayfirst=not year_first)
    except (ValueError, OverflowError):
        return set()
    return {one.date(), other.date()}


def read_date(written: str) -> datetime.date:
    if not (readings := date_readings(written)):
        raise ValueError(f"{written!r} is not a date. Write YYYY-MM-DD or today.")
    if len(readings) > 1:
        raise ValueError(f"{written!r} is ambiguous. Write the date as YYYY-MM-DD.")
    return readings.pop()
