"""The groups of rows that a question may be about, such as each month's or each client's."""

import re
from typing import NamedTuple

from sqlglot import exp

from graph_agent.data.names import in_quotes, in_words, quoted
from graph_agent.data.sql.asked_measure import RECORDS
from graph_agent.data.sql.syntax import expression, keep_only, written
from graph_agent.data.tables.profile import Profile
from graph_agent.data.tables.sample import Column
from graph_agent.parsing.words import stems

PERIODS = ("day", "week", "month", "quarter", "year")
OF_THE_DAY = {"day": "date({})", "week": "date({}, 'weekday 0')"}  # a week is named by its Sunday
A_PARTY = re.compile(r"(supplier|vendor|payee|merchant|customer|client)s?|paid to|bought from|sold to")
# In each, `unit` may name the groups.
WHICH_OF_THEM = re.compile(r"\b(how many|which|number of)( of)?( my| our| the)?( different)? (?P<unit>\w+)")
ON_AVERAGE = re.compile(
    r"^(?=.*\b(on average|the average (i|we|number)|(an|has the|does the) average|typical\w*)\b)"
    r".*\b(per|(?<!twice )(?<!once )an?|each|the(?= average))"
    r" ((average|typical|working) )*(?P<unit>\w+)\b(?! like|['’])"
)
THRESHOLDS = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)


class Groups(NamedTuple):
    name: str
    sql: str

    def query(self, of: exp.Expr, conditions: list[exp.Expr], *totals: str) -> exp.Expr:
        """A row for each, on the table `of` another query."""
        results = ", ".join([f"{self.sql} AS {quoted(self.name)}", *totals])
        query = expression(f"SELECT {results} {written(of.args['from_'])} GROUP BY 1")
        keep_only(query, conditions)
        return query


def is_a_period_word(word: str) -> bool:
    return word.removesuffix("s") in PERIODS


def _label(unit: str, table: Profile) -> Column | None:
    """The column of that name. Suppliers may be under Paid to."""
    kinds = [c for c in table.columns if c.kind == "text" and c.has_repeats and c.is_shown and not (c.role or c.voids)]
    named = [c for c in kinds if stems(unit) and stems(in_words(c.name).removesuffix(" name")) == stems(unit)]
    parties = [c for c in kinds if A_PARTY.fullmatch(unit) and A_PARTY.fullmatch(in_words(c.name))]
    return named[0] if named else parties[0] if len(parties) == 1 else None


def groups_called(unit: str, table: Profile) -> Groups | None:
    """Only where several rows may share one."""
    period, month = unit.removesuffix("s"), table.column("month")
    if not (month and month.role == "period" and period in PERIODS):
        label = _label(unit, table)
        return Groups(label.name, quoted(label.read_as or label.name)) if label else None
    day = table.column(month.part_of)
    has_one_row_a_day = day and not (day.has_repeats or day.has_times)
    if (period == "day" and has_one_row_a_day) or (period == "week" and table.column("week")):
        return None
    return Groups(period, OF_THE_DAY.get(period, period).format(in_quotes(month.part_of)))


def are_rows(noun: str, table: Profile) -> bool:
    """The table is named for them, or has a column that says which each is."""
    names = [table.name, *(c.name for c in table.columns if not c.has_gaps and not c.role and not c.sql)]
    is_a_figure = any(c.role == "amount" and stems(noun) & stems(in_words(c.name)) for c in table.columns)
    is_a_record = RECORDS.fullmatch(noun) or stems(noun) & stems(in_words(" ".join(names)))
    return bool(is_a_record) and not is_a_figure and not is_a_period_word(noun)
