"""The sentence of a note that a question on a table turns on: a rate to apply to a total, or a limit to hold it to.

Shown both, a small model answers from one of them. So code pairs the two, and the model is asked for one at a time.
"""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from graph_agent.data.documents.index import Hit
from graph_agent.data.finding.general_words import OF_ANY_TABLE
from graph_agent.data.finding.mentions import COMMON, named_values, schema_words
from graph_agent.data.finding.ranking import ADDED, Ranked, called, sentences_of
from graph_agent.data.names import quoted, spelled_out
from graph_agent.data.tables.profile import Profile
from graph_agent.data.tables.sample import Column
from graph_agent.parsing.words import stems

SOURCES = 3  # of the best passages, and of the best tables
A_RATE = re.compile(
    r"\d(?: ?% of (?:(?:the|his|her|their|my|our|all|what|we|I|is) ){0,3}|(?:p| cents)? (?:an?|per|for each) )"
    r"(?P<unit>\w+(?: (?!for\b)\w+)?)(?: for (?:the )?(?P<purpose>\w+))?|\dp? each\b"
)
A_BOUND = re.compile(r"\b(up to|at (most|least)|over|above|under|than)\b", re.IGNORECASE)
A_LIMIT = re.compile(
    r"\b(budget|limit|allow\w*|award\w*|target|goal|aim|maximum|cap"
    r"|not? (\w+ ){0,2}more|keep|hop(e|ing)|want|try to)\b",
    re.IGNORECASE,
)
A_SUM = re.compile(r"(?<![\d,.])(?!20\d\d\b)(\d{1,3}(,\d{3})+|\d{3,})(\.\d+)?")
SET_AGAINST = re.compile(
    r"\bhow far\b.*\b(from|over|under|short|off)\b|\b(how much|what)\b.*\b(left|remain\w*|more\b.* need)\b(?! to pay)"
    r"|\b(within|inside|over|under|against|miss|beat|exceed|hit|reach|meet|compared? (to|with)) (\w+ ){0,3}"
    r"(budget|limit|allowance|target|goal|what (I|we) (allowed|budgeted|planned|set aside))\b",
    re.IGNORECASE,
)
# What a rate makes of a total, whatever the note calls it.
WHAT_IS_DUE = re.compile(
    r"\b(wages?|earn\w*|owed?|due|to pay|worth|share|cut|commission|bonus|cost|at (my|our) rate"
    r"|claim|deduct\w*|write off|put down)\b",
    re.IGNORECASE,
)
TAKEN_IN = re.compile(r"\b(amount|total|sales|price|fee|takings|revenue)\b")
LIGHT_WORDS = stems("put puts keep want make made take go goes work need pay") | COMMON
NO_AMOUNT = re.compile(
    r"\b(how (many|long|far|often|much of|much \w+ did)|(?<!at my )(?<!at our )rate"
    r"|percent\w*|average|per|each|an? (hour|day|mile|km))\b|%"
    r"|^\W*(who|which|when|why|is|are|do|does|can)\b|\b(what|how much) (do|does)\b(?!.*\b(owe|come to|to pay)\b)",
    re.IGNORECASE,
)


class Term(NamedTuple):
    passage: Hit
    sentence: str
    table: Profile
    measure: str = ""  # what a rate is of. A limit has none


def _words_for(column: Column, table: Profile) -> set[str]:
    """The use between two readings is in their unit."""
    names = [column.name, *(each.name for each in table.columns if each.summed_as == column.name)]
    is_a_distance = column.sql and called(column) == ADDED["distance"]
    return stems(spelled_out(" ".join(names))) | (stems("mile km") if is_a_distance else set())


def _figures(table: Profile) -> dict[str, set[str]]:
    """Its columns of numbers, each with its words."""
    numbers = (c for c in table.columns if c.kind in ("whole", "real") and c.role in ("", "amount", "signed"))
    return {column.name: _words_for(column, table) for column in numbers}


def _measure(rate: re.Match[str], question: str, table: Profile) -> str | None:
    """What to total, in SQL or in words. None if the table has nothing of the unit, or has its own column for this."""
    words = rate["unit"].split() if rate["unit"] else [rate.string]  # in "eggs are 30p each", it may be any word
    figures = _figures(table)
    unit = next((word for word in words if any(stems(word) & each for each in figures.values())), "")
    fitting = [name for name, each in figures.items() if stems(unit) & each]
    if any(stems(question) & each for name, each in figures.items() if name not in fitting):
        return None
    if fitting[1:]:
        return f"the total {unit}" if rate["unit"] else None
    if fitting:
        return f"SUM({quoted(fitting[0])})"
    labels = (column.name for column in table.columns if column.kind == "text" and not column.sql)
    rows = stems(spelled_out(" ".join([table.name, *labels])))
    if not rate["unit"] or not stems(rate["unit"]) & rows:
        return None
    money = (f"SUM({quoted(name)})" for name in figures if TAKEN_IN.search(spelled_out(name)))
    return next(money, None) if "%" in rate[0] else "COUNT(*)"


def _in_which_state(rate: re.Match[str], table: Profile) -> str:
    """A share of collected jobs is of those alone."""
    named = named_values(rate.string[rate.start() :].partition(", ")[0], [table])
    states = [str(each) for each in named if (column := table.column(each.name)) and column.is_a_status]
    return f" WHERE {states[0]}" if len(states) == 1 else ""


def _words_of(tables: list[Profile]) -> set[str]:
    values = (value for table in tables for column in table.columns for value in column.values)
    return stems(" ".join(values)).union(*map(schema_words, tables))


def _asks_for_its_outcome(question: str, hit: Hit, rate: re.Match[str], table: Profile, known: set[str]) -> bool:
    """It has a word for that which only the note has, as levy. Or it asks what is due for what the note is about."""
    before, asked = rate.string[: rate.start()], stems(question)
    whose, named = ({each.value for each in named_values(f"so {text}", [table])} for text in (rate.string, question))
    if (whose and not whose & named) or A_BOUND.search(before):
        return False
    title = stems(PurePosixPath(hit.name).stem) - OF_ANY_TABLE
    if asked - title - stems(rate.string) - known - OF_ANY_TABLE - LIGHT_WORDS:  # the note has other things too
        title = set()
    outcome = (title | stems(f"{before} {rate['purpose'] or ''}")) - known - LIGHT_WORDS
    unit = re.sub(r"^(mile|km)$", r"\1 mileage", (rate["unit"] or "").partition(" ")[0])
    priced = set() if "%" in rate[0] and len(asked & stems(before)) < 2 else stems(f"{before} {unit}") - COMMON
    if len(figures := _figures(table)) == 1:  # a meter has kWh and no money, so a rate is the only way to a cost
        priced |= schema_words(table).union(*figures.values())
    return bool(asked & outcome or (WHAT_IS_DUE.search(question) and (whose or asked & priced)))


def _terms(question: str, hit: Hit, sentence: str, tables: list[Profile]) -> Iterator[Term]:
    if SET_AGAINST.search(question):
        is_a_limit = A_LIMIT.search(f"{hit.name} {sentence}") and A_SUM.search(sentence)
        if is_a_limit and (stems(question) & stems(sentence) or A_LIMIT.search(question)):
            yield Term(hit, sentence, tables[0])
    elif (rate := A_RATE.search(sentence)) and not NO_AMOUNT.search(question):
        # What a table has rows for, as a statement has for diesel, is not worked out from another table.
        for table in [table for table in tables if named_values(question, [table])] or tables:
            measure = _measure(rate, question, table)
            if measure and _asks_for_its_outcome(question, hit, rate, table, _words_of(tables)):
                yield Term(hit, sentence, table, measure + _in_which_state(rate, table))


def term_for(question: str, ranked: list[Ranked]) -> Term | None:
    tables = [each.source for each in ranked if isinstance(each.source, Profile)][:SOURCES]
    hits = [each.source for each in ranked if isinstance(each.source, Hit)][: SOURCES if tables else 0]
    terms = (term for hit in hits for each in sentences_of(hit.text) for term in _terms(question, hit, each, tables))
    return max(terms, key=lambda term: len(stems(term.sentence) & stems(question)), default=None)
