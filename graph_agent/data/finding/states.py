"""The states of a row that a question asks about in other words than the table's: quotes for Estimate."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graph_agent.data.finding.stance import stance_on
from graph_agent.data.names import spelling
from graph_agent.data.tables.profile import Profile
from graph_agent.data.tables.sample import FEW, Column


class State(NamedTuple):
    column: Column
    values: list[str]
    operator: str = "="


# In each, an export may have one wording and its reader another.
ALIKE = [
    re.compile(rf"\b({words})\b", re.IGNORECASE)
    for words in (
        r"quot(es?|ed|ations?)|estimates?",
        r"no[ -]shows?|dna|(not|\w+n['’]t|never|fail\w* to) (turn(ed|ing)? up|show(ed|ing)?( up)?|attend(ed|ing)?)",
        r"bounced|dishonou?red|returned unpaid",
        r"cancel+(ed|ations?)?|cxl|canc|(called|rained) off",
        r"declined|rejected|denied|refused|turned down",
    )
]
VERBS = ("quote", "estimate", "cancel")
A_RULE = re.compile(r" (polic|fee|charge|notice|terms|rule)", re.IGNORECASE)
UNPAID = re.compile(r"\b((?<!\bI )(?<!\bwe )still owes?|owes? (me|us)|owed|owing|outstanding|unpaid)\b", re.I)
BESIDE_THE_PAID = re.compile(r"\b(paid|received|billed|invoiced) (and|or|vs|versus|against)\b", re.IGNORECASE)
AWAITED = re.compile(r"(?i)^(invoiced|billed|sent|open|(un|not )paid|(over|past )?due|outstanding|owing|awaiting\b.*)$")
SIDES_OF_A_TRADE = {"buy": r"buy\w*|bought|purchas\w+|spen[dt]", "sell": r"sell\w*|sold|sales?"}


def did_not_happen(question: str, table: Profile) -> Iterator[State]:
    """Also where the question has the table's own word, which may be one that says little, as in no show."""
    columns = [column for column in table.columns if column.voids]
    for words in ALIKE if columns else ():
        said = words.search(question)
        if not said or said[0].lower() in VERBS or A_RULE.match(question[said.end() :]):
            continue
        operator = {"asked": "=", "left out": "!="}.get(stance_on(question, *said.span()))
        for column in columns:
            if operator and (values := [each for each in column.voids if words.search(spelling(str(each)))]):
                yield State(column, values, operator)


def _not_yet_paid(question: str, table: Profile) -> Iterator[State]:
    """Where a status says Paid, what is owed has one of the others."""
    said = UNPAID.search(question)
    is_asked = said and stance_on(question, *said.span()) == "asked" and not BESIDE_THE_PAID.search(question)
    for column in (c for c in table.columns if is_asked and c.is_a_status and not table.column("still_owed")):
        others = [value for value in column.values if value.lower() != "paid" and value not in column.voids]
        if "paid" in map(str.lower, column.values) and all(map(AWAITED.search, others)):
            yield State(column, others)
            return


def _bought_or_sold(question: str, table: Profile) -> Iterator[State]:
    """Where one column has both, as a broker's export does."""
    asked = [side for side, words in SIDES_OF_A_TRADE.items() if re.search(rf"(?i)\b({words})\b", question)]
    for column in table.columns if len(asked) == 1 else ():
        having = {side: [v for v in column.values[:FEW] if side in v.lower().split()] for side in SIDES_OF_A_TRADE}
        if all(having.values()) and len(column.values) <= FEW:
            yield State(column, having[asked[0]])
            return


def states_meant(question: str, table: Profile) -> Iterator[State]:
    for find in (did_not_happen, _not_yet_paid, _bought_or_sold):
        yield from find(question, table)
