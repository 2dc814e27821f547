"""What kind of thing a query works out, to be held against what was asked."""

from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from sqlglot import exp

from graph_agent.data.names import in_words
from graph_agent.data.sql.syntax import parse

OPERATORS = {
    exp.Div: "/",
    exp.Sub: "-",
    exp.Neg: "-",
    exp.Mul: "*",
    exp.Sum: "sum",
    exp.Count: "count",
    exp.Avg: "mean",
    exp.Median: "median",
    exp.Offset: "skip",
    exp.Window: "rank",
}


class Shape(NamedTuple):
    operators: set[str]
    results: str  # the names of the columns that it returns or works on, in words
    texts: list[str]  # that it picks rows by, apart from dates
    constants: list[Decimal]  # in its arithmetic
    is_grouped: bool
    is_ordered: bool


def _is_picked(value: exp.Literal) -> bool:
    """Not a date, nor what our own test for cancelled rows leaves out."""
    test = value.find_ancestor(exp.EQ, exp.In, exp.Like)
    return bool(test and value.is_string and not test.find(exp.Coalesce) and not value.name.strip("%")[:4].isdigit())


def _is_a_constant(value: exp.Literal) -> bool:
    is_an_operand = isinstance(value.parent, exp.Add | exp.Sub | exp.Mul | exp.Div)
    return is_an_operand and value.is_number and not (isinstance(value.parent, exp.Mul) and value.name == "1.0")


@lru_cache(maxsize=8)  # several checks ask about one query
def shape_of(sql: str) -> Shape | None:
    if not (tree := parse(sql)) or not isinstance(tree, exp.Query):
        return None
    values = list(tree.find_all(exp.Literal))
    names = (column.name for result in tree.selects for column in result.find_all(exp.Column))
    return Shape(
        operators={sign for kind, sign in OPERATORS.items() if any(not node.is_number for node in tree.find_all(kind))},
        results=in_words(" ".join(names)),
        texts=[value.name for value in values if _is_picked(value)],
        constants=[Decimal(value.name) for value in values if _is_a_constant(value)],
        is_grouped=bool(tree.find(exp.Group)),
        is_ordered=bool(tree.args.get("order")),
    )
