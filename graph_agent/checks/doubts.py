"""A query or a sum ran, and may have answered another question than the one that was asked."""

import re
from decimal import Decimal
from typing import TYPE_CHECKING

from graph_agent import prompts
from graph_agent.checks.absence import MAY_BE_THERE, NOT_FOUND, first_nothing, may_be_there, missed_column, tables_shown
from graph_agent.checks.verdicts import Note, Say
from graph_agent.data.finding.period_words import A_PERCENT_CHANGE
from graph_agent.data.finding.strangers import things_in
from graph_agent.data.finding.terms import A_LIMIT, SET_AGAINST
from graph_agent.parsing.words import content_words, stems
from graph_agent.state import SHOWN_ROWS, Call, Result, term_in
from graph_agent.turn import Turn
from graph_agent.working.evidence import Evidence, held_in, vouches
from graph_agent.working.numbers import find_figures

if TYPE_CHECKING:
    from graph_agent.data.sql.shape import Shape

# What a question may ask for, its words, the operators that give one, and the names of a column that already is one.
KINDS = [
    ("a share", r"\b(what|which) (percent\w*|%|share|proportion|fraction)", {"/", "mean"}, "percent|pct|share|rate"),
    ("a change", A_PERCENT_CHANGE.pattern, {"-"}, "change|growth|diff|increase"),
    ("an average", r"\b(average|typical)\b", {"/", "mean", "median"}, "avg|mean|average"),
    ("a median", r"\bmedian\b", {"median", "skip", "rank"}, "median"),
    (
        "a difference",
        r"\bhow (much|many|far) (more|less|fewer|over|under|short|off)\b|\bdifference\b|^by how much",
        {"-"},
        "diff|variance",
    ),
]
MONEY = re.compile(
    r"\b(how much|what)(?! (time|\w+ (did|do|have)))\b.*\b(owe|worth|cost|earn|wages?|claim|charge)", re.IGNORECASE
)
NO_MONEY = re.compile(r"(.*\b(hours|hrs|minutes|miles|km|kwh|qty|quantity|used|nights|days))?")
AN_AMOUNT = re.compile(
    r"^\W*(how much|what (did|has|have))\b(?!.*\b(many|number|count|often|times|tally)\b)|^\W*what\b.*\brate\b"
    r"|\bhow many (hours|minutes|miles|km|kwh|kg|kilos|lit(re|er)s|gallons)\b",
    re.IGNORECASE,
)
A_USUAL_AMOUNT = re.compile(
    r"^\W*(what|how much) (do|does)\b(?!.*\b(owe|total|altogether|all|still|have to|need to|in|year|month)\b)"
    r".*\b(paid|pay|charge|cost|earn)\b",
    re.IGNORECASE,
)
A_DIFFERENCE = re.compile(r"(?i)\b(profit|margin|mark-?up|surplus|loss|gain|net)")
A_REMAINDER = re.compile(r"\b(left|remain\w*|balance|stock|on hand|outstanding|available|variance|owed)\b")
A_PART = re.compile(
    r"\b(what|which) (percent\w*|share|proportion|fraction) of\b(?!.*\b(budget|target|goal|limit|as)\b)", re.I
)
WHICH = re.compile(r"^\W*(who|which|in which|where)\b", re.IGNORECASE)
A_LONG_SUM = re.compile(r"\+[^+]+\+|\b(sum|mean)\(")
FACTORS = set(map(Decimal, [0, 2, 7, 12, 24, 28, 30, 31, 52, 60, 100, 365, 1000, 3600]))  # that a method may bring in


def shape_of_query(query: Call | Result) -> "Shape | None":
    from graph_agent.data.sql.shape import shape_of

    return shape_of(query["args"]["sql"])


def _given_up(turn: Turn) -> list[Result]:
    return [result for result in turn.results if "written" in result and result not in turn.queries]


def _sought_in_vain(turn: Turn) -> list[str]:
    """The question's words that the model looked for in a likelier table, and that nothing now shown has."""
    shapes = (shape_of_query(result) for result in _given_up(turn) if result.get("is_absent"))
    sought = stems(" ".join(text for shape in shapes if shape for text in shape.texts))
    shown = (passage["text"] for passage in turn.found if passage.get("view", 0) in (0, turn.view))
    lacking = sought - stems(" ".join(shown))
    return [word for word in content_words(turn.question) if stems(word) & lacking]


def second_choice(turn: Turn, text: str) -> Note | None:
    """After the likeliest source gave nothing, a query on another table may well answer another question."""
    given_up = _given_up(turn)
    if given_up and not turn.last_query:
        if NOT_FOUND.search(text):
            return Note(MAY_BE_THERE) if may_be_there(turn) else None
        if sought := _sought_in_vain(turn):
            return Note(f"This is from a second try, and your notes do not say {sought[0]}. {first_nothing(turn)}")
    was_unrelated = any(not p["sources"] and "tool" not in p for p in turn.found if p.get("view", 0) < turn.view)
    shape = shape_of_query(turn.last_query) if turn.last_query and was_unrelated else None
    if shape and not shape.texts and not any(passage.get("named") for passage in turn.passages):
        return Note("Nothing in the question points to this table, so check that it is the right one.")
    had_no_column = any(table.get("view", 0) < turn.view for table in tables_shown(turn)) and missed_column(turn)
    if not (turn.last_query and (given_up or had_no_column)):
        return None
    return Note(f"This is from a second try, on a less likely table. {first_nothing(turn)}".strip())


def unmatched_subject(turn: Turn, text: str) -> Say | Note | None:
    """Asked about something that the table lacks, a model adds up something else, and calls it what was asked for."""
    if not turn.last_query or not (shape := shape_of_query(turn.last_query)):
        return None
    rows = turn.last_query["data"]["rows"][:SHOWN_ROWS]
    found = stems(" ".join([*shape.texts, *map(str, rows)]))
    known = found | stems(" ".join(passage["text"] for passage in turn.passages))
    lacking = [word for passage in turn.passages for word in passage.get("strangers", []) if stems(word) - known]
    lacking = [word for word in lacking if not ("-" in shape.operators and A_DIFFERENCE.search(word))]
    by_meaning = any(passage.get("by_meaning") for passage in turn.passages)  # words cannot tie coffee to a cafe
    subjects = [word for word in things_in(turn.question, has_meaning=False) if word in lacking and by_meaning]
    subjects = [word for word in _sought_in_vain(turn) if stems(word) - found] or subjects
    is_one_figure = len(rows) == 1 or not shape.texts
    if subjects and is_one_figure and not any("equation" in result for result in turn.results):
        return Say(prompts.nothing_called(subjects, turn.last_query, first_nothing(turn)), is_final=True)
    if not (lacking := subjects if shape.texts else lacking):  # the model may have found a value for the others
        return None
    return Note(f"No column or value is called {' or '.join(lacking)}, so this may answer another question.")


def _is_against_an_unfound_limit(turn: Turn) -> bool:
    """One that was found is for `unused_term` to see to."""
    may_have_one = A_LIMIT.search(turn.question) or any(passage["sources"] for passage in turn.passages)
    return bool(SET_AGAINST.search(turn.question) and may_have_one and not term_in(turn.passages))


def _states(text: str, cell: object) -> bool:
    return any(vouches(Evidence("tool", str(cell)), figure) for figure in find_figures(text))


def other_kind_of_figure(turn: Turn, text: str) -> Note | None:
    """A share, an average, a median, a difference, money or a name was asked for, and nothing gave one."""
    if (
        not turn.last_query
        or not (shape := shape_of_query(turn.last_query))
        or any("equation" in result for result in turn.results)
    ):
        return None
    rows, lacking = turn.last_query["data"]["rows"], []
    is_one_figure = len(rows) == 1 == len(rows[0])
    for kind, words, operators, names in KINDS:
        is_given = operators & shape.operators or re.search(names, shape.results)
        has_both_sides = kind == "a difference" and not is_one_figure  # their difference comes with the result
        if re.search(words, turn.question, re.IGNORECASE) and not is_given and not has_both_sides:
            lacking.append(kind)
    if is_one_figure and not isinstance(rows[0][0], str):
        if MONEY.search(turn.question) and NO_MONEY.fullmatch(shape.results) and "*" not in shape.operators:
            lacking.append("an amount of money")
        if _is_against_an_unfound_limit(turn) and "-" not in shape.operators and not A_REMAINDER.search(shape.results):
            lacking.append("a difference")
        if A_PART.search(turn.question) and (rows[0][0] or 0) > 100:
            lacking.append("a share")
        if shape.operators == {"count"} and AN_AMOUNT.search(turn.question):
            lacking.append("an amount")
        if shape.operators == {"sum"} and A_USUAL_AMOUNT.search(turn.question) and _states(text, rows[0][0]):
            lacking.append("the usual amount")
        if WHICH.search(turn.question) and not stems(shape.results) & stems(" ".join(turn.question.split()[:3])):
            lacking.append("a name")
    return Note(f"The question asks for {lacking[0]}, and the query does not work one out.") if lacking else None


def invented_constant(turn: Turn, text: str) -> Note | None:
    """A rate that the model made up is no more traced for having gone through SQL."""
    if not turn.last_query or not (shape := shape_of_query(turn.last_query)) or turn.replies[-1].get("by_code"):
        return None
    turns = [turn, *turn.earlier_turns()]
    read = [passage["text"] for each in turns for passage in each.passages if "table" not in passage]
    results = [result["output"] for each in turns for result in each.results if result is not turn.last_query]
    given = held_in("\n".join([*turn.told, *(each.question for each in turns), *read, *results])).values
    forms = {form for value in given for form in (value, value / 100, 1 + value / 100)} | FACTORS
    if invented := [str(constant) for constant in shape.constants if constant not in forms and constant != 1]:
        return Note(f"The query works with {' and '.join(invented)}, which neither your question nor your notes give.")
    return None


def partial_total(turn: Turn, text: str) -> Note | None:
    """Shown a few passages of a long list, a model adds up those."""
    sums = [each for result in turn.results if A_LONG_SUM.search(each := result.get("equation", ""))]
    if turn.queries or not sums:
        return None
    terms = {*held_in("\n".join(sums)).values} - {*held_in(turn.question).values}
    read = {name for result in turn.results for name in result.get("sources", [])}
    for passage in (passage for passage in turn.passages if passage.get("is_a_part")):
        if (name := passage["sources"][0]) not in read and terms.intersection(held_in(passage["text"]).values):
            return Note(f"Not all of {name}, or of the files like it, was read, so this total may leave some out.")
    return None
