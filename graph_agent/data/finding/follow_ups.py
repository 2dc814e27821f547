"""Whether a question leans on the one before it, in English."""

import re

from graph_agent.data.finding.general_words import OF_ANY_TABLE
from graph_agent.data.finding.period_words import MONTH, PERIOD
from graph_agent.parsing.words import content_words, stems

OF_MONEY = stems("money cash came come went takings turnover revenue outgoings take took dollar euro pound")
OPENER = r"(?:(?:ok|okay|thanks|thank you|great|good|right|fine|hmm+|oh|no|yes|sorry|actually|wait|so|then)\W+)*"
AUXILIARY = r"(?: (?:is|was|are|were|do|does|did|has|have|had|will|would|can)|['’]s|(?<=what)s)\b"
UP_TO_THE_SUBJECT = rf"(?:(?!{AUXILIARY})[^,.?])*(?:{AUXILIARY}|^(?:is|was|are|were|do|does|did|has|have)) "
# In "does it take", "is it true" and "what time is it", it stands for nothing.
IT = r"(?<!time is )(?<!day is )it\b(?! (?:take|true|possible|ok|safe|worth)| (?!come)\w+(?: me| us)? to \w|.*, )"
A_PERIOD = r"(?:day|week|month|quarter|year|period)\b"
THAT_PERIOD = rf"\b(?:that|the same) {A_PERIOD}"
THERE = r"(?<!is )(?<!are )(?<!was )(?<!were )(?<!have )(?<!has )\bthere\b"
A_QUALIFIER = "just|without|except|exclud|includ|apart from|not counting|leav|ignor"
STARTS = [
    r"(?:and|but|what about|how about|what if|only|now(?! that)|same|also|which ones?|I mean[t]?)\b",
    r"(?:vs|versus|compared (?:to|with))\b(?!.*\b(?:how|what|which|who|when)\b)",
    rf"(?:{A_QUALIFIER})(?!.*\b(?:how|what|which|who|when)\b)",
    r"(?:in|for|by|per|since|at|on|from|over|across|during)(?: \w+){1,3}\W*$",
    # It has no subject of its own.
    r"as an? (?:share|percent\w*|%)",
    r"(?:the |on )?average(?: \w+)?\W*$",
    r"(?:what|which|when)(?:['’]s| is| was) the (?:most|least|\w{3,}est|first|last) one\b(?! (?:of|time|day|month))",
    rf"(?:which|what) {A_PERIOD} (?:was|is) (?:the )?(?:most|least|worst|(?:high|low|bigg|heavi)est)\W*$",
    r"how many (?:were|are|have|had)\b(?! (?:I|we|there)\b)",
    r"(?:which|who|what)(?: was| is| came|['’]s)(?: the)?(?: second| third| next)?"
    r" (?:average|total|second|third|next|most \w+|least(?: \w+)?|\w{3,}est|best|worst)\W*$",
    r"how (?:many times|often)(?: (?:did|do|have) (?:I|we) (?:go|gone|been|visit(?:ed)?))?(?: in all| in total)?\W*$",
    # Its subject or its object is a pronoun, and nothing before that could be what it means.
    rf"{UP_TO_THE_SUBJECT}(?:they|their|he|his|she|her|{IT})\b",
    rf"{UP_TO_THE_SUBJECT}(?:I|we) \w+(?: (?:on|to|from|for|with))? (?:them|him|her)\b",
]
GOES_ON = re.compile(
    rf"^\W*{OPENER}(?:{'|'.join(STARTS)})"
    rf"|(?:{AUXILIARY}|\b(?:of|in|for|on|to|with|from|than|at|break|split)|^is|^was) that\b"
    r"|\b(?:those|these)\b(?! (?:who|that|which|days)\b)|\b(?:of|in|break|split) (?:them|it)\b"
    rf"|{THAT_PERIOD}(?! as\b)|\w {THERE}(?:,|\W*$)"
    r"|\b(?:that|(?<!between )them|ones?)\W*$|\b(?:I|we) \w+ there\b|\b(?:of this|the rest) (?:was|is)\b"
    r"|\b(?:do the same|the same for)\b|\bcompare\W*$|\bthe (?:day|week|month|year) (?:before|after)\W*$",
    re.IGNORECASE,
)
NARROWS = re.compile(
    rf"^\W*{OPENER}(?:and |but )?(?:{A_QUALIFIER}|only|I mean)"
    rf"|\b(?:that|those|these|of them|of it)\b(?! {A_PERIOD})",
    re.IGNORECASE,
)
A_PRONOUN = re.compile(rf"\b(?:he|she|it|they|him|her|his|its|their|them)\b|{THERE}", re.IGNORECASE)


def goes_on(question: str) -> bool:
    """It says so, and so keeps what the question before it asked about."""
    return bool(GOES_ON.search(question[-500:]))


def is_a_follow_up(question: str) -> bool:
    """Or it says too little to find its source by itself."""
    return goes_on(question) or len(content_words(question)) < 2 or stems(question) <= OF_ANY_TABLE - OF_MONEY


def has_its_own_subject(question: str) -> bool:
    """So it may be for another source. "Just May" and "how much of that was rent?" only narrow the last answer."""
    subject = stems(re.sub(MONTH, "", question)) - OF_ANY_TABLE - {"go"}
    return bool(subject) and not NARROWS.search(question[-500:])


def pointed_at(question: str, before: str, answer: str) -> str:
    """What a follow-up on another source takes along: the names for "she" or "there", the period for "that month"."""
    keeps_the_period = re.search(THAT_PERIOD, question) or not re.search(AUXILIARY, question)  # "What about sales?"
    names = re.findall(r"\b[A-Z\d]\w*", PERIOD.sub("", f"{before} {answer}")) if A_PRONOUN.search(question) else []
    periods = [period[0] for period in PERIOD.finditer(before)] if keeps_the_period else []
    return " ".join(["for", *names, *(f"in {period}" for period in periods[-1:])])
