"""A query ran, and may have answered another question than the one that was asked."""

import re

from graph_agent.checks.queries import MAY_BE_THERE, NOT_FOUND, first_nothing, may_be_there
from graph_agent.checks.verdicts import Note
from graph_agent.parsing.words import stems
from graph_agent.state import SHOWN_ROWS
from graph_agent.turn import Turn

# What a question asks for, what its query must then have unless working follows, and the name of what is missing.
NEEDS = [
    (r"\b(what|which) (percent\w*|%|share|proportion|fraction)", r"/|avg\(|percent|pct|share|rate", "a share"),
    (r"\b(average|typical)\b", r"/|avg|mean|average", "an average"),
    (
        r"\bhow (much|many|far) (more|less|fewer)\b|\bhow (much|far) (over|under|short|off)\b|\bdifference\b",
        r"[\w)] - |diff|variance",
        "a difference",
    ),
]
MONEY = re.compile(
    r"\b(how much|what)(?! (time|\w+ (did|do|have)))\b.*\b(owe|worth|cost|earn|wages?|claim|charge)", re.I
)
NO_MONEY = re.compile(r"(?i)(count\(\*\)|(sum|avg)\(\w*(hours|hrs|minutes|miles|km|qty|quantity|used|nights|days)\))")


def second_choice(turn: Turn, text: str) -> Note | None:
    """After the likeliest source gave nothing, a query on another table may well answer another question."""
    given_up = [result for result in turn.results if "written" in result and result not in turn.queries]
    if given_up and not turn.last_query and NOT_FOUND.search(text) and may_be_there(turn):
        return Note(MAY_BE_THERE)
    if not (turn.last_query and given_up):
        return None
    return Note(f"This is from a second try, on a less likely table. {first_nothing(turn)}".strip())


def unmatched_subject(turn: Turn, text: str) -> Note | None:
    """Asked about something that the table lacks, a model adds up something else."""
    if not (query := turn.last_query):
        return None
    found = [*re.findall(r"'([^']*)'", query["args"]["sql"]), *map(str, query["data"]["rows"][:SHOWN_ROWS])]
    known = stems(" ".join([*found, *(passage["text"] for passage in turn.passages)]))
    lacking = [word for passage in turn.passages for word in passage.get("strangers", []) if stems(word) - known]
    picks_a_value = re.search(
        r"(=|LIKE|IN \() ?'%?[^\d%]", re.sub(r"NOT COALESCE\(.*?\) IN \(.*?\)", "", query["args"]["sql"])
    )
    if not lacking or (picks_a_value and not any(passage.get("by_meaning") for passage in turn.passages)):
        return None  # words alone cannot tell that a cafe is where coffee is bought
    return Note(f"No column or value is called {' or '.join(lacking)}, so this may answer another question.")


def other_kind_of_figure(turn: Turn, text: str) -> Note | None:
    """A share, an average, a difference or money was asked for, and nothing worked one out."""
    if not (query := turn.last_query) or any("equation" in result for result in turn.results):
        return None
    sql = re.sub(r"(?i) AS \w+", "", query["args"]["sql"])
    computed = re.split(r"(?i)\sFROM\s", sql)[0]
    lacking = [
        name
        for asks, has, name in NEEDS
        if re.search(asks, turn.question, re.I)
        and not re.search(has, sql, re.I)
        and "[difference" not in query["output"]
    ]
    if MONEY.search(turn.question) and NO_MONEY.fullmatch(computed.partition(" ")[2].strip()):
        lacking.append("an amount of money")
    return Note(f"The question asks for {lacking[0]}, and the query does not work one out.") if lacking else None
