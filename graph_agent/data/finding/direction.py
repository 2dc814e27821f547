"""Whether a question, and a table, is about money that comes in or money that goes out.

Takings and bills are near in meaning, and a list of either has no signs, so only their English words tell them apart.
"""

import re
from pathlib import PurePosixPath

from graph_agent.data.names import in_words
from graph_agent.data.tables.money import CARD
from graph_agent.data.tables.profile import Profile

IN, OUT = 1, -1
ASKED = {
    IN: r"takings|turnover|revenue|sales|income|earn\w*|(brings?|brought|c[ao]me|coming) in"
    r"|(did|have) (I|we) (taken?|ma[kd]e)( in| each| per| last| this| so far|\W*$)",
    OUT: r"(I|we) (spen[dt]|paying)|spending|expenses|outgoings?|expenditure|costs|expensive|(went|go(es|ne|ing)?) out"
    r"|left (my|our|the) (bank|account)",
}
RECEIVED = re.compile(
    r"\b(pa(id|y) (((out )?to )?(me|us)|in(to)? (my|our))|(I|we) (actually )?receiv\w+)\b", re.IGNORECASE
)
NO_MONEY = re.compile(r"\b(how (many|long)|time|hours)\b", re.IGNORECASE)  # that is spent too
TITLES = {
    IN: r"sales?|sold|till|takings|revenue|earnings|income|payouts?|bookings",
    OUT: r"expenses?|outgoings|costs|spend\w*|suppliers?|bills|purchases?",
}
PARTIES = {IN: r"customer|client|guest|patient|pupil|buyer|sales", OUT: r"supplier|vendor|merchant"}


def _direction(text: str, words: dict[int, str]) -> int:
    """0 if it has the words of neither, or of both."""
    return sum(way for way, pattern in words.items() if re.search(rf"\b({pattern})\b", text, re.IGNORECASE))


def direction_asked(question: str) -> int:
    return 0 if NO_MONEY.search(question) else _direction(question, ASKED)


def asks_for_both_ways(question: str) -> bool:
    return all(re.search(rf"\b({words})\b", question, re.IGNORECASE) for words in ASKED.values())


def holds_both_ways(table: Profile) -> bool:
    return bool(table.column("money_in") and table.column("money_out"))


def holds_what_was_paid(table: Profile) -> bool:
    """A statement does, and a list of charges that says which were."""
    statuses = (value for column in table.columns if column.is_a_status for value in column.values)
    words = in_words(" ".join([*(column.name for column in table.columns), *statuses]))
    return bool(table.column("money_in") or re.search(r"\b(paid|received)\b", words))


def holds_money_going(way: int, table: Profile) -> int:
    """1 if it does, -1 if all of its money goes the other way, and 0 if that is not known."""
    if not any(column.kind in ("whole", "real") and not column.sql for column in table.columns):
        return 0
    title = in_words(" ".join([table.name, *(PurePosixPath(file).stem for file in table.files[:1])]))
    if table.column("money_in") or table.column("money_out"):
        is_a_repayment = way == IN and CARD.search(title) and _direction(title, TITLES) != IN
        return -1 if is_a_repayment else int(bool(table.column("money_in" if way == IN else "money_out")))
    headings = " ".join(in_words(column.name) for column in table.columns if column.is_named_by_the_file)
    return way * (_direction(title, TITLES) or _direction(headings, PARTIES))
