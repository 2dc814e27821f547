"""The words of a question that its tables lack: other names for a value, or things that are not there.

Asked about those, a model adds up something else.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from graph_agent.data.finding.general_words import ASIDES, OF_ANY_TABLE
from graph_agent.data.finding.mentions import KINDS, Named, Nearness, schema_words
from graph_agent.data.finding.ranking import called
from graph_agent.data.finding.stance import stance_on
from graph_agent.data.names import in_words, quoted
from graph_agent.data.tables.profile import Profile
from graph_agent.parsing.times import MONTH_NUMBERS, WEEKDAY
from graph_agent.parsing.words import has_a_short_form, stems

# On the scale of meaning.py.
NEAR = 0.4
ALIKE = 0.55
CLEAR_LEAD = 0.22
SAME = 0.7
UNITS = {"kg": "kilo", "km": "kilometre", "mi": "mile", "g": "gram", "l": "litre", "m": "metre", "ft": "feet foot"}
LONGEST_QUESTION = 300
AN_OPPOSITE = re.compile(r"un|non|in(?=compl|activ|valid)")
# Each of these is near any other word about money.
MONEY_WORDS = stems("pay paid spend spent owe owed earn income bill billed cost sell sold buy bought")
ARTICLE = r"an?(?!(?: \w+){1,2} of\b)"  # in "a breakdown of my sales", the thing comes after the "of"
OWNER = r"(?!(?:who|what|that|it|there|how|where)['’]s)\w+['’]s"
NEXT_WORD = r"(?= ([^\W\d]{3,}))"
# English puts a thing's name after one of these. With no embedding model, only the surest places count.
A_THING = re.compile(rf"\b(?:on|for|at|my|our|the|much|many|of|from|with|in|{ARTICLE}|{OWNER}){NEXT_WORD}", re.I)
A_SURE_THING = re.compile(
    rf"\b(?:(?:on|at|much)(?: the| my| our)?|{ARTICLE}|^what\W+(?:i?s )?\w+['’]s){NEXT_WORD}", re.IGNORECASE
)
# Where a name surely ends, each of its words counts: piano tuning is not piano.
A_WHOLE_NAME = re.compile(
    r"\bmuch (\w+ \w+) (?:did|do|does|has|have)\b"
    r"|\b(?:spen[dt]|pa(?:y|id)) (?:on|for) (\w+ \w+)\W*$"
    r"|\bdid (?:the|my|our) (\w+(?: \w+){0,3}) (?:cost|take|make|raise)(?: me| us)?\W*$"
    r"|^\W*what(?:['’]?s| is) (?:my|our) (\w+(?: \w+){1,2})\W*$",
    re.IGNORECASE,
)


def things_in(question: str, *, has_meaning: bool) -> list[str]:
    words = (A_THING if has_meaning else A_SURE_THING).findall(question)
    words += re.findall(r"[^\W\d]{3,}", " ".join(name for found in A_WHOLE_NAME.findall(question) for name in found))
    is_a_time = (word for word in words if word.lower() in MONTH_NUMBERS or re.match(WEEKDAY[:-2], word, re.I))
    general = {*is_a_time, *(word for word in words if re.fullmatch(r"(?i)(?!inter|inv|req|harv)\w+est", word))}
    general |= set(re.findall(r"\ban? (\w+er)(?: \w+){1,2} than\b", question))  # a greater weight than
    general |= set(re.findall(r"\bmuch (\w+er) (?:is|are|was|were)\b.* than\b", question))
    things = (word for word in dict.fromkeys(words) if word not in general and word.lower() not in ASIDES)
    return [word for word in things if stems(word) - OF_ANY_TABLE]


def _words_of(table: Profile) -> set[str]:
    texts = [text for column in table.columns for text in (in_words(column.name), *called(column), *column.values)]
    units = (UNITS.get(word, "") for column in table.columns for word in in_words(column.name).split())
    return schema_words(table) | stems(" ".join([*texts, *units]))


def _is_among(stem: str, known: set[str]) -> bool:
    """Also cut short, as in ref for referee, or without its vowels, as in hrs."""
    short = {stem[0] + re.sub("[aeiou]", "", stem[1:]) + ending for ending in ("", "s")}
    return any(one[:4] == stem[:4] or (len(one) > 2 and one in short) or one.startswith(stem) for one in known)


def strangers(things: list[str], tables: Sequence[Profile], nearness: Mapping[str, Nearness]) -> list[str]:
    known = {word for table in tables for word in _words_of(table)}
    values = " ".join(value for table in tables for column in table.columns for value in column.values)
    near = [nearness[table.name] for table in tables if table.name in nearness]
    return [
        word
        for word in things
        if not any(_is_among(stem, known) for stem in stems(word))
        and not has_a_short_form(values, word)
        and not re.search(rf"[A-Z]{{3}}{re.escape(word.upper())}\b", values)  # a bank runs names together: PUREGYM
        and not any(max(each[word.lower()].values()) >= NEAR for each in near)
    ]


def words_to_place(question: str) -> list[str]:
    """Those that may be another name for a value. One that is denied would be taken for its opposite."""
    spoken, words = question[:LONGEST_QUESTION].lower(), []
    for word in re.finditer(r"[^\W\d_]{3,}", spoken):
        is_asked = stance_on(spoken, *word.span()) == "asked"
        if stems(word[0]) - OF_ANY_TABLE - MONEY_WORDS and is_asked and not AN_OPPOSITE.match(word[0]):
            words.append(word[0])
    return words


def values_meant(words: list[str], table: Profile, nearness: Nearness) -> Iterator[Named]:
    """Costumes are Wardrobe, if no other value comes close."""
    kinds = [c for c in table.columns if c.is_shown and c.role != "period" and 1 < len(c.values) <= KINDS]
    known = schema_words(table) | stems(" ".join(value for column in kinds for value in column.values))
    for word in (word for word in words if stems(word) - known and word in nearness):
        near = [
            (nearness[word].get(value.lower(), 0), column.name, value) for column in kinds for value in column.values
        ]
        (best, name, value), (second, *_) = sorted([*near, (0, "", ""), (0, "", "")], reverse=True)[:2]
        if best >= SAME or (best >= ALIKE and best - second >= CLEAR_LEAD):
            yield Named(f"{quoted(table.name)}.{quoted(name)}", value)
