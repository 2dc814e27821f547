"""Where SQLite's true and false are not a spreadsheet's: the text Yes, and an empty cell."""

from collections.abc import Iterator

from sqlglot import exp

from graph_agent.data.names import literal
from graph_agent.data.sql.syntax import Schema, expression, names_in, written

YES, NO = {"y", "yes"}, {"n", "no"}


def words_as_truth(tree: exp.Expr, schema: Schema) -> Iterator[str]:
    """To SQLite, the text Yes is false, and is not 1. Beside only Yes, an empty cell is No."""
    for node in list(tree.find_all(exp.Column)):
        column, test = schema.column(node), node.parent
        yes, no = ([v for v in column.values if v.lower() in words] if column else [] for words in (YES, NO))
        if not (column and test and yes and len(yes + no) == len(column.values)):
            continue
        is_yes = f"{written(node)} IN ({', '.join(map(literal, yes))})"
        is_no = f"(NOT {is_yes} OR {written(node)} IS NULL)" if column.has_gaps else f"NOT {is_yes}"
        is_compared = isinstance(test, exp.EQ | exp.Is) and test.this is node
        truth = written(test.expression).strip("'").lower() if is_compared else ""
        if truth in ("1", "true"):
            test.replace(expression(is_yes))
        elif truth in ("0", "false") or (truth in NO and not no) or isinstance(test, exp.Not):
            test.replace(expression(is_no))
        elif isinstance(test, exp.Where | exp.Connector | exp.Sum) or (isinstance(test, exp.If) and test.this is node):
            node.replace(expression(is_yes))
        else:
            continue
        yield f"{column.name} is text such as {yes[0]!r}"


def with_empty_cells(tree: exp.Expr, schema: Schema) -> Iterator[str]:
    """Everything but rent has the rows with no category too. Not 'None' only asks for those that have one."""
    spoken_of = names_in([*tree.find_all(exp.Is, exp.Group, exp.Distinct)])
    for test in list(tree.find_all(exp.NEQ, exp.In, exp.Like)):
        table, column = schema.home(test.this), schema.column(test.this)
        has_gaps = table and table.files and column and column.kind == "text" and column.has_gaps and not column.read_as
        denial = test if isinstance(test, exp.NEQ) or test.args.get("negate") else test.parent
        is_denied = denial is test or isinstance(denial, exp.Not)
        texts = [value.name.strip("%").lower() for value in test.find_all(exp.Literal)]
        names_some = column and any(text and text in value.lower() for text in texts for value in column.values)
        if has_gaps and denial and is_denied and names_some and test.this.name.lower() not in spoken_of:
            denial.replace(expression(f"({written(denial)} OR {written(test.this)} IS NULL)"))
            yield f"{test.this.name} is NULL in some rows, which no comparison lets through"
