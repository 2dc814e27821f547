"""How English words a period."""

import calendar
import difflib
import re
from functools import lru_cache

from graph_agent.parsing import times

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
    (r"\b(before|after|since|until|till) (christmas|xmas)( day)?(?=\W*$|, | 20\d\d)", r"\1 25 December"),
    (r"\b(?:ytd|year[ -]to[ -]date)\b", "this year"),
    (rf"\b({MONTH}) ?[&/] ?(?={MONTH})", r"\1 and "),
    (rf"\b((?:my|our|the) |{MONTH}{LINKED})may\b(?! (?:be|have|not)\b)", r"\1May"),
    (rf"\bmay(?={LINKED}{MONTH})", "May"),
    (r"\bbetween ([^,?]{1,30}) and (now|today)\b", r"since \1"),
    (r"\b(pre[ -]|older than )", "before "),
    (r"\b(post-|newer than )", "after "),
]
ORDINAL = r"(first|second|third|last|(four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\w+tie)th)"
# These make a month only the edge or a part of what is meant. Any other period stands as "then".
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
A_MOVE = r"(change|(in|de)crease|rise|growth|drop|fall|jump)"
A_PERCENT_CHANGE = re.compile(
    rf"(?i)(percent\w*|%) ({A_MOVE}|more|less|fewer|(high|low|bigg|small|cheap)er)\b"
    r"|^(?=.*(\b(by (what|how many)|in|as an?) (percent\w*\b|%)(?! of\b)|\bwhat percent\w* (did|has|have)\b))"
    rf".*\b({A_MOVE}[dn]?|grown?|grew|fallen|dropped|fell|rose"
    r"|(?<!add )(?<!ma[dk]e )up|down(?! to)|more|less|higher|lower)\b"
)
# With these, "between" and "to" join two periods that are compared, and not the ends of one.
COMPARING = re.compile(
    rf"(\b(difference|gap)( in( \w+){{1,3}})? between|(percent\w*|%) {A_MOVE}( in( \w+){{1,4}})? (between|from)"
    rf"|{HOW_IT_MOVED}( by)? (between|from)"
    r"|\bcompare( (?!from)\w+){0,3}) (the )?$",
    re.IGNORECASE,
)
TO = re.compile(rf" ?(to|through|thru|until|till|up to|-|–)(?:{EDGE}|$)", re.IGNORECASE)
BESIDE = re.compile(
    r"(,? (or|and( how m(uch|any))?|plus)"
    r"|(['’]s)?( \w+){0,2},? (vs\.?|versus|than|compared? (to|with))) (in |on |the )*|, ",
    re.IGNORECASE,
)


def _as_a_month(word: re.Match[str]) -> str:
    """Feburary is February."""
    alike = [name for name in ENGLISH if len(name) > 6 and name[:2] == word[0][:2].lower()]
    return next(iter(difflib.get_close_matches(word[0].lower(), alike, cutoff=0.82)), word[0])


@lru_cache(maxsize=16)  # one question is read against each table of a folder
def reworded(question: str) -> str:
    question = re.sub(r"\b[a-zA-Z]{6,10}\b", _as_a_month, question)
    for wording, plainer in REWORDINGS:
        question = re.sub(wording, plainer, question, flags=re.IGNORECASE)
    return " ".join(question.split())
