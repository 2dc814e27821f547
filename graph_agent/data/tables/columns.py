"""What a column holds, settled on all of its cells, and their values.

A million cells have few shapes (each digit but 0 written as 9) and few different dates, so those are what is read.
"""

import datetime
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from graph_agent.parsing.times import MONTH_NUMBERS

SHAPE = str.maketrans("123456789", "9" * 9)
BLANKS = (
    frozenset({"", "-", "--", "---", "–", "—", "n/a", "N/A", "NA", "NULL", "null", "NaN", "nan", "None", "#N/A"})
    .union(("Not Available", "Not Applicable"))
    .union(
        f"{sign}{space}{dash}"
        for sign in "$€£"
        for dash in "-–—"
        for space in ("", " ")  # a spreadsheet's accounting format
    )
)
CURRENCY = (
    r"(?:[A-Z]{0,2}[$€£¥₹₩₪₺₱₦]|EUR|USD|GBP|CHF|CAD|AUD|NZD|SGD|HKD|ZAR|MXN|BRL|CNY|AED|HUF|SEK|NOK|DKK|PLN|CZK|INR|JPY"
    r"|kr\.?|zł|Kč|Fr\.|Rs\.?)"
)
AMOUNT = re.compile(
    rf"(?P<before>(?:[-−–+(\s]|{CURRENCY})*)(?P<digits>[.,]?\d(?:[\d.,'’\s]*\d)?)(?P<exponent>[eE][-+]\d\d?)?"
    rf"(?P<after>(?:[-−)%\s]|{CURRENCY}|[CD][Rr])*)"
)
NOTATIONS = {
    ".": re.compile(r"\d*\.?\d+|[1-9]\d{0,2}(?:[,'’\s]\d{3})+(?:\.\d+)?|[1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d+)?"),
    ",": re.compile(r"\d*,?\d+|[1-9]\d{0,2}(?:[.'’\s]\d{3})+(?:,\d+)?"),
}
OTHER_SCRIPTS = re.compile(r"[^\D0-9]|[．，－￥]")  # full-width or Arabic digits, which SQLite would add up as 0
CODE = re.compile(r"0\d+|\d{16,}|\+[\d ]{9,}")  # a postcode, an account or a telephone number
# A clock time with its zone, wherever it stands in a cell. Cells may be joined by NULs.
TIME = re.compile(
    r"(?:,? at |,? (?:[-@] )?|(?<=\d)T|(?<![^\0]))(\d\d?)(?::(\d\d)(:\d\d)?(?:\.\d+)?|(?=[AP]M|[ap]m))"
    r"(?: ?([AaPp])\.?[Mm]\b\.?)?(?:Z| ?(?:GMT|UTC)?[-+]\d\d?(?::?\d\d)?)?(?: \(?(?:(?!OCT)[A-Z]{1,3}T|UTC|Uhr)\b\)?)?"
)
DAY = re.compile(
    r"(?i:w/?[bce]\.? |week (?:of|beginning|commencing|starting|ending) )?"
    r",? ?(?:[A-Za-z]{3,9},? )??(\d{1,4}|[^\W\d]{3,9})(?:st|nd|rd|th)?(?: of |[-/. ]{1,2}|(?=[A-Z]\w\w\d))"
    r"(\d\d?|[^\W\d]{3,9})(?:st|nd|rd|th)?(?:[-/., ]{1,2}'?|(?<=[A-Za-z]))(\d{1,4})\.?"
    r"(?: \(?(?i:mon|tue|wed|thu|fri|sat|sun)\w{0,6}\)?)?(?: as of [\d/.-]+)?"
)
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?", re.ASCII)
COMPACT_DATE = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(?:\d{6}\[.*\])?")  # OFX adds a time
SERIAL = re.compile(r"[2-5]\d{4}")  # a spreadsheet's count of days, from 1954 to 2064
EPOCH = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")  # seconds or milliseconds since 1970, from 2001 to 2033
DURATION = re.compile(r"(\d{1,5}):([0-5]\d)(?::([0-5]\d))?")
TRUTHS = {"true": "1", "false": "0"}
# Where the cells could be either, the heading tells a code from a date or a number.
CODE_HEADING = re.compile(
    r"(^|_)(code|version|release|section|clause|chapter|article|ref|referen[cz]e?|id|no|nr|number)$"
)
DATE_HEADING = re.compile(r"dat|day|tag|fecha|jour|when|due|birth|born|dob")
MOMENT_HEADING = re.compile(r"(^|_)(date|time|timestamp|ts|created|updated|at)(_(ms|utc|unix))?$")
BIRTH_HEADING = re.compile(r"birth|born|dob|geb|naiss|nacim")
NO_DATE = re.compile(r"(?i)unpaid|pending|outstanding|owing|open|ongoing|not \w+|no|none|never")  # or none yet
NO_NUMBER = re.compile(r"(?i)none|nil|free|off|hol(s|iday)?|sick|closed")  # one that is pending is to be doubted
MOSTLY = 0.7  # of a column's cells must be numbers, or dates, for it to be read as such


def _in_ascii(cell: str) -> str:
    if cell.isascii():
        return cell
    return OTHER_SCRIPTS.sub(lambda sign: str(unicodedata.digit(sign[0], unicodedata.normalize("NFKC", sign[0]))), cell)


def _amount(cell: str) -> re.Match[str] | None:
    """An export may put an apostrophe before a minus, so that a spreadsheet does not take it for a formula."""
    plain = cell.strip("'") if cell.startswith("'-") else cell
    amount = AMOUNT.fullmatch(_in_ascii(plain)) if len(cell) < 50 else None
    return amount if amount and any(notation.fullmatch(amount["digits"]) for notation in NOTATIONS.values()) else None


def _day_in(cell: str) -> re.Match[str] | None:
    return DAY.fullmatch(TIME.sub("", cell, count=1)) if len(cell) < 60 else None


def iso_date(cell: str, order: str) -> str | None:
    """`order` is dmy, mdy or ymd. It counts only where the cell leaves a choice."""
    if order == "serial":
        return str(datetime.date(1899, 12, 30) + datetime.timedelta(int(cell))) if SERIAL.fullmatch(cell) else None
    if order == "epoch":
        return str(datetime.datetime.fromtimestamp(int(moment[1]))) if (moment := EPOCH.fullmatch(cell)) else None
    if order == "compact":
        cell = "-".join(compact.groups()) if (compact := COMPACT_DATE.fullmatch(cell)) else ""
    if not (found := _day_in(cell)):
        return None
    first, second, third = found.groups()
    if not first.isdigit() or len(first) > 2 or not second.isdigit():
        order = "mdy" if not first.isdigit() else "ymd" if len(first) > 2 else "dmy"
    parts = dict(zip(order, (first, second, third), strict=True))
    try:
        year = int(parts["y"]) if len(parts["y"]) == 4 else datetime.datetime.strptime(parts["y"], "%y").year
        day = datetime.date(
            year, int(parts["m"]) if parts["m"].isdigit() else MONTH_NUMBERS.get(parts["m"].lower(), 0), int(parts["d"])
        )
    except ValueError:
        return None
    if not (time := TIME.search(cell)):
        return day.isoformat()
    hour, minute, seconds, half = time.groups()
    hours = int(hour) % 12 + 12 * (half.lower() == "p") if half else int(hour)
    return f"{day} {hours:02}:{minute or '00'}{seconds or ':00'}"


def is_value(cell: str) -> bool:
    """A number or a date, as no heading is."""
    return bool(_amount(cell) or iso_date(cell, "dmy") or iso_date(cell, "mdy"))


class Reading(NamedTuple):
    type: str  # as SQLite names it; a DATE is ISO text
    convention: str = ""  # the decimal mark, or the order of a date
    doubt: str = ""
    is_plain: bool = False  # SQLite reads each cell right as it is
    is_past: bool = False  # a year of two digits is not in the future
    minus: str = "D"  # DR marks the negative amounts, or on a card's statement CR does

    def value(self, cell: str) -> str | float | None:
        """None for a cell that is not of the column's type."""
        if self.type == "TEXT":
            return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell or None
        if self.type == "DATE":
            day = iso_date(cell, self.convention)
            is_a_century_late = day and self.is_past and day[:4] not in cell and day > str(datetime.date.today())
            return f"19{day[2:]}" if day and is_a_century_late else day
        if self.convention == "truth":
            return TRUTHS.get(cell.lower())
        if self.convention == "hours":
            parts = DURATION.fullmatch(cell)
            return parts and int(parts[1]) + int(parts[2]) / 60 + int(parts[3] or 0) / 3600
        if not (amount := _amount(cell)):
            return None
        digits = amount["digits"]
        mark = self.convention if NOTATIONS[self.convention].fullmatch(digits) else ".,".replace(self.convention, "")
        sign = "-" if re.search(rf"[-−–(]|{self.minus}[Rr]\b", amount["before"] + amount["after"]) else ""
        return sign + re.sub(rf"[^\d{mark}]", "", digits).replace(",", ".") + (amount["exponent"] or "")

    def values(self, cells: Sequence[str]) -> Sequence[str | float | None]:
        if self.is_plain:
            return cells
        joined = "\0".join(cells)
        if self.type in ("INTEGER", "REAL") and self.convention == "," and re.fullmatch(r"[-0-9.,\0]*", joined):
            quickly = joined.replace(".", "").replace(",", ".")
            if not re.search(r"\.\d\d?(?!\d)|-(?!\d)", joined):
                return quickly.split("\0")
        known = {cell: self.value(cell) for cell in set(cells)}
        return list(map(known.__getitem__, cells))


class Survey:
    """Takes a column's cells a batch at a time."""

    def __init__(self, name: str, order: str = "", mark: str = "") -> None:
        """`order` and `mark` are the user's word on its dates and numbers."""
        self.name, self.mark = name, mark
        self.forms = {"compact", "serial", "epoch", "truth", "hours"}  # those that every cell so far has
        self.is_over_a_day = self.has_cells = False
        self.filled = self.numbers = self.dates = self.without_a_date = 0
        self.shapes: dict[str, str] = {}  # each as a number, a date or text
        self.orders = {order} if order else {"dmy", "mdy", "ymd"}
        self.dates_seen: set[str] = set()
        self.is_text = self.has_blanks = self.is_wrapped = False

    def add(self, cells: Sequence[str]) -> None:
        joined = "\0".join(cells)
        self.is_wrapped |= '="' in joined
        if self.forms:
            self._narrow_forms(set(cells) - BLANKS)
        if self.is_text:
            return
        for shape, count in Counter(joined.translate(SHAPE).split("\0")).items():
            if shape in BLANKS:
                self.has_blanks |= bool(shape)
                continue
            if shape not in self.shapes:
                self.shapes[shape] = "number" if _amount(shape) else "date" if _day_in(shape) else "text"
            self.filled += count
            self.numbers += count * (self.shapes[shape] == "number")
            self.dates += count * (self.shapes[shape] == "date")
            self.without_a_date += count * (len(shape) < 20 and bool(NO_DATE.fullmatch(shape)))
        self.is_text = self.filled > 1000 and max(self.numbers, self.dates) < self.filled / 10
        if self.dates and not self._dates_are_iso:
            for day in set(TIME.sub("", joined).split("\0")) - self.dates_seen:
                self.dates_seen.add(day)
                self.orders &= {order for order in self.orders if iso_date(day, order)} or self.orders

    def _narrow_forms(self, cells: set[str]) -> None:
        tests: dict[str, Callable[[str], object]] = {
            "compact": COMPACT_DATE.fullmatch,
            "serial": SERIAL.fullmatch,
            "epoch": EPOCH.fullmatch,
            "truth": lambda cell: cell.lower() in TRUTHS,
            "hours": DURATION.fullmatch,
        }
        self.forms = {form for form in self.forms if all(map(tests[form], cells))}
        self.has_cells |= bool(cells)
        self.is_over_a_day |= "hours" in self.forms and any(int(cell.partition(":")[0]) > 24 for cell in cells)

    def _is_a_code(self) -> bool:
        """A sort code or a version has the shape of a date, and section 1.10 that of a number."""
        dates = self._shapes_of("date")
        are_short = bool(dates) and all(re.fullmatch(r"\d\d?[-.]\d\d?[-.]\d\d?", shape) for shape in dates)
        if CODE_HEADING.search(self.name):
            return are_short or any(re.fullmatch(r"\d+\.\d+", shape) for shape in self._shapes_of("number"))
        are_unpadded = any(re.match(r"\d\.|.*\.\d\.", shape) for shape in dates)
        return (
            are_short
            and not DATE_HEADING.search(self.name)
            and (are_unpadded or len(self.dates_seen) == 1 < self.dates)
        )

    def _in_a_form(self) -> Reading | None:
        if "truth" in self.forms:
            return Reading("INTEGER", "truth")
        if "hours" in self.forms and self.is_over_a_day:
            return Reading("REAL", "hours", "a length such as 37:30 was read as hours and minutes, so as 37.5")
        if "serial" in self.forms and re.search(r"^(date|datum|fecha)(_|$)|(?<!_to)_date$", self.name):
            return Reading("DATE", "serial")
        if "epoch" in self.forms and MOMENT_HEADING.search(self.name):
            return Reading("DATE", "epoch")
        is_dated = "compact" in self.forms and not CODE_HEADING.search(self.name)
        return Reading("DATE", "compact") if is_dated else None

    @property
    def _dates_are_iso(self) -> bool:
        return all(map(ISO_DATE.fullmatch, self._shapes_of("date")))

    def _shapes_of(self, kind: str) -> list[str]:
        return [shape for shape, found in self.shapes.items() if found == kind]

    @property
    def sure_order(self) -> str:
        """Of day and month, where its cells leave no choice."""
        fits = self.orders & {"dmy", "mdy"}
        return fits.pop() if len(fits) == 1 and self.dates else ""

    def marks(self) -> set[str]:
        """The decimal marks that some number here must have."""
        amounts = [amount["digits"] for shape in self._shapes_of("number") if (amount := _amount(shape))]
        fits = [{mark for mark, notation in NOTATIONS.items() if notation.fullmatch(digits)} for digits in amounts]
        return {mark for marks in fits if len(marks) == 1 for mark in marks} if self.numbers else set()

    def reading(self, delimiter: str, marks_in_the_file: Iterable[str]) -> Reading:
        numbers = self._shapes_of("number")
        if self.has_cells and (form := self._in_a_form()):
            return form
        if self._is_a_code():
            return Reading("TEXT", is_plain=not self.is_wrapped)
        are_dates = self.dates and self.dates >= MOSTLY * (self.filled - self.without_a_date)
        if not self.is_text and are_dates and (dates := self._as_dates()):
            return dates
        if self.is_text or not numbers or self.numbers < min(MOSTLY * self.filled, max(self.filled - 1, 1.5)):
            return Reading("TEXT", is_plain=not self.is_wrapped)
        if any(map(CODE.fullmatch, numbers)):
            return Reading("TEXT", is_plain=not self.is_wrapped)
        return self._as_numbers(numbers, delimiter, set(marks_in_the_file))

    def _as_dates(self) -> Reading | None:
        if self._dates_are_iso:
            return Reading("DATE", "ymd", is_plain=self.dates == self.filled and not self.has_blanks)
        order = min(self.orders)  # the day first, where the column allows it
        read = {day: iso_date(day, order) for day in self.dates_seen - BLANKS}
        if sum(map(bool, read.values())) < len(read) / 2:
            return None
        unclear = (day for day, iso in read.items() if iso != iso_date(day, "mdy") and "." not in day)
        example = min(unclear, default=None) if {"dmy", "mdy"} <= self.orders else None
        doubt = f"dates such as {example} have two readings; the day was taken first" if example else ""
        is_past, far = bool(BIRTH_HEADING.search(self.name)), str(datetime.date.today().year + 15)
        if not is_past and (
            late := next((day for day, iso in read.items() if iso and iso > far and iso[:4] not in day), None)
        ):
            doubt = f"{late} was taken to be in {str(read[late])[:4]}, not a century earlier"
        return Reading("DATE", order, doubt, is_past=is_past)

    def _as_numbers(self, shapes: list[str], delimiter: str, marks_in_the_file: set[str]) -> Reading:
        own, doubt = self.marks(), ""
        marks = set(self.mark) or own or ({"."} if not delimiter else marks_in_the_file)
        mark = min(marks) if len(marks) == 1 else "," if delimiter == ";" else "."
        two_ways = [shape for shape in shapes if re.search(r"(?<![\d.,])9\d{0,2}[.,]\d{3}(?![\d.,])", shape)]
        among_whole_numbers = any(not re.search("[.,]", shape) for shape in shapes)
        is_usual = delimiter in (",", "") and not (among_whole_numbers and any("." in shape for shape in two_ways))
        if two_ways and len(marks) != 1 and not is_usual:
            example = "1.000" if "." in two_ways[0] else "1,000"
            doubt = f"numbers such as {example} have two readings; {mark!r} was taken as the decimal mark"
        if len(currencies := {sign for shape in shapes for sign in re.findall(CURRENCY, shape)}) > 1:
            doubt = f"it mixes currencies ({', '.join(sorted(currencies))})"
        is_plain = mark == "." and self.numbers == self.filled and not self.has_blanks
        is_plain = is_plain and all(re.fullmatch(r"-?[09]*\.?[09]+", shape) for shape in shapes)
        is_whole = len(own) < 2 and not any(
            mark in _in_ascii(shape) or re.search("[eE][-+]", shape) for shape in shapes
        )
        credits = [shape.upper().endswith("CR") for shape in shapes]
        is_a_card = any(credits) and not all(credits) and not any(re.search("D[Rr]|-", shape) for shape in shapes)
        return Reading("INTEGER" if is_whole else "REAL", mark, doubt, is_plain, minus="C" if is_a_card else "D")
