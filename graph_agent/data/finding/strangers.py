"""The things that a question speaks of and its tables lack. Asked about those, a model adds up something else."""

import re
from collections.abc import Mapping, Sequence

from graph_agent.data.finding.ranking import called
from graph_agent.data.names import in_words
from graph_agent.data.tables.profile import Profile
from graph_agent.parsing.times import MONTH_NUMBERS, WEEKDAY
from graph_agent.parsing.words import stems

NEAR = 0.4  # on the scale of meaning.py
# English puts a thing's name after one of these. With no embedding model, only the surest places count.
A_THING = re.compile(r"\b(?:on|for|at|my|our|the|much|many|of|from|with|in|an?|\w+['’]s)(?= ([^\W\d]{3,}))", re.I)
A_SURE_THING = re.compile(
    r"\b(?:(?:on|at|much)(?: the| my| our)?|an?|^what\W+(?:i?s )?\w+['’]s)(?= ([^\W\d]{3,}))", re.IGNORECASE
)
A_COMPOUND = re.compile(r"\bmuch \w+ ([^\W\d]{3,}) (?:did|do|does|has|have)\b", re.IGNORECASE)
# Words for how to count, and for whatever a table lists.
OF_ANY_TABLE = stems(
    "total average mean median sum number count amount value figure percent percentage proportion share ratio rate "
    "difference range more less fewer most least top bottom maximum minimum max min first second third fourth last "
    "next previous same other separate individual specific particular actual certain different distinct unique single "
    "whole entire every overall altogether typical usual common frequent end start beginning new old non two three "
    "four five ten half time day week month quarter year spring summer autumn fall winter period date money cash "
    "people person thing item row record entry name kind type list table file sheet data dataset result "
    "info information detail went came come goes "
    "everything anything left over during take took big large small high low long dollar euro pound cent"
)


def things_in(question: str, *, has_meaning: bool) -> list[str]:
    words = (A_THING if has_meaning else A_SURE_THING).findall(question) + A_COMPOUND.findall(question)
    is_a_time = (word for word in words if word.lower() in MONTH_NUMBERS or re.match(WEEKDAY[:-2], word, re.I))
    general = {*is_a_time, *(word for word in words if re.fullmatch(r"(?i)(?!inter|inv|req|harv)\w+est", word))}
    return [word for word in dict.fromkeys(words) if word not in general and stems(word) - OF_ANY_TABLE]


def _words_of(table: Profile) -> set[str]:
    texts = [text for column in table.columns for text in (in_words(column.name), *called(column), *column.values)]
    return stems(" ".join([in_words(table.name), *texts]))


def _is_among(stem: str, known: set[str]) -> bool:
    """Also cut short, as in ref for referee, or without its vowels, as in hrs."""
    short = {stem[0] + re.sub("[aeiou]", "", stem[1:]) + ending for ending in ("", "s")}
    return any(one[:4] == stem[:4] or (len(one) > 2 and one in short) or one.startswith(stem) for one in known)


def strangers(things: list[str], tables: Sequence[Profile], nearness: Mapping[str, list[float]]) -> list[str]:
    known = {word for table in tables for word in _words_of(table)}
    near = [nearness[table.name] for table in tables if table.name in nearness]
    return [
        word
        for at, word in enumerate(things)
        if not any(_is_among(stem, known) for stem in stems(word)) and not any(each[at] >= NEAR for each in near)
    ]
