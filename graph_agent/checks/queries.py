"""The query is working: the model writes SQL in a code block, and code mends it, runs it and says what it left out."""

import json
import re
from itertools import islice

from graph_agent import prompts
from graph_agent.checks.absence import NOT_FOUND, tables_shown, without_an_answer
from graph_agent.checks.doubts import WHICH, shape_of_query
from graph_agent.checks.terms import term_left_by
from graph_agent.checks.verdicts import Note, Refuse, Run, Say, SendBack, TryAgain, on_calls, watching
from graph_agent.data.finding.follow_ups import goes_on, is_a_follow_up
from graph_agent.data.sql.question import Question
from graph_agent.errors import Senseless
from graph_agent.parsing.words import stems
from graph_agent.state import SHOWN_ROWS, Call, RawCall, Refusal, Repair, Result
from graph_agent.turn import Turn
from graph_agent.working.evidence import Evidence, vouches
from graph_agent.working.numbers import find_figures
from graph_agent.working.questions import asks_about_own_things, asks_for_advice

BLOCK = re.compile(r"```(?:sql\w*)?\s*((?:SELECT|WITH)\b.*?);?\s*```", re.IGNORECASE | re.DOTALL)
ASKS_FOR_SQL = re.compile(r"\b(sql\w*|query|queries)\b", re.IGNORECASE)
BREAKDOWN = re.compile(
    r"^(?!.*\b(average|typical|most|least|\w+est)\b).*\b(per|each|monthly|breakdown"
    r"|by(?! the (?!day|week|month|year)| (?-i:[A-Z]\w+) and ))\b",  # won by the US, sold by Ana and Bo
    re.IGNORECASE,
)
TOGETHER = re.compile(r"\b(total|(al)?together|combined|in all|between them)\b", re.IGNORECASE)


def _question(turn: Turn) -> Question:
    table = next((passage["table"] for passage in turn.passages if "table" in passage), "")
    named = " ".join(value for passage in turn.passages for value in passage.get("named", []))
    earlier = list(islice(turn.earlier_turns(), 2)) if is_a_follow_up(turn.question) else []
    is_only_a_value = set() < stems(turn.question) <= stems(named)  # it asks the last question again, of that one
    last = earlier[0].last_query if earlier and (goes_on(turn.question) or is_only_a_value) else None
    before = " ".join(each.question[-500:] for each in earlier)
    if last and any(passage.get("has_moved_on") for passage in turn.passages):
        last, before = None, named
    sql, rows = (last["args"]["sql"], last["data"]["rows"]) if last else ("", [])
    winner = next((cell for cell in rows[0] if isinstance(cell, str)), "") if len(rows) == 1 else ""
    return Question(turn.question[-500:], table, before, sql, " ".join(turn.told), winner)


def _query_in(turn: Turn, text: str) -> re.Match[str] | None:
    """Not one that the user asked to be shown, nor one that the answer only repeats."""
    block = BLOCK.search(text) if turn.setup.toolbox.query_tool else None
    is_for_the_user = ASKS_FOR_SQL.search(turn.question[-400:]) and not text.startswith("Plan:")
    has_run = block and any(
        r["status"] == "ok" and block[1] in r.get("written", r["args"]["sql"]) for r in turn.queries
    )
    return None if is_for_the_user or (has_run and not text.startswith(("Plan:", "```"))) else block


def _call_for_query(turn: Turn, block: re.Match[str]) -> Call:
    """Its sure faults are mended, and each mend is shown as a repair."""
    toolbox = turn.setup.toolbox
    call = toolbox.check({"name": str(toolbox.query_tool), "arguments": json.dumps({"sql": block[1]})})
    call["written"] = block.string[: block.end()]
    try:
        sql, faults = turn.traits(call)["mends_query"](block[1], _question(turn))
    except Senseless as error:
        sql, faults = block[1], []
        call["refusal"] = Refusal(kind="written_query", text=prompts.tool_failed(str(error)))
    if faults:
        call["args"] = {"sql": sql}
        call["repairs"].append(Repair(kind="query", before=block[1], after=f"{sql} ({'; '.join(faults)})"))
    if term := term_left_by(call, turn):
        call["term"] = term
    return call


@watching(lambda turn, text: _query_in(turn, text) is not None)
def written_query(turn: Turn, text: str) -> Run | TryAgain | Say | None:
    """A query in a code block is a call."""
    if turn.replies[-1].get("by_code"):  # the user's own runs as written
        own = BLOCK.search(text) if not turn.results else None
        raw = RawCall(name=str(turn.setup.toolbox.query_tool), arguments=json.dumps({"sql": own and own[1]}))
        return Run([turn.setup.toolbox.check(raw) | {"written": text}]) if own else Say(text, is_final=True)
    if not (block := _query_in(turn, text)):
        return None
    call = _call_for_query(turn, block)
    same = [result for result in turn.queries if turn.is_same(call, result)]
    if same or sum(result["status"] != "ok" for result in turn.queries) > 1:
        return without_an_answer(turn, turn.queries[-1])
    return Run([call])


@on_calls
def faulty_query(turn: Turn, call: Call) -> Refuse | None:
    """A call is the model's own, so its mend is offered, once, and not made."""
    mend = turn.traits(call).get("mends_query")
    if not mend or any(result.get("check") == "faulty_query" for result in turn.results):
        return None
    try:
        sql, faults = mend(call["args"]["sql"])
    except Senseless as error:
        return Refuse(prompts.tool_failed(str(error)), may_retry=True)
    return Refuse(prompts.mended_query(sql, faults), may_retry=True) if faults else None


def unsupported_answer(turn: Turn, text: str) -> SendBack | Note | None:
    """It speaks of the user's data, with no query and no passage behind it."""
    if not turn.setup.toolbox.look_ups or turn.results or asks_for_advice(turn.question) or NOT_FOUND.search(text):
        return None
    said = stems(text) - stems(turn.question)
    passages = [passage for passage in turn.passages if passage["sources"]]
    if turn.sources_of(text) or any(said & stems(passage["text"]) for passage in passages):
        return None
    shown = tables_shown(turn)
    names_a_value = any(stems(text) & stems(" ".join(table.get("named", []))) for table in shown)
    has_their_words = any(said & stems(table["text"]) for table in shown)
    if not shown or not (asks_about_own_things(turn.question) or has_their_words or names_a_value):
        return None
    note = Note("No query or passage of your files is behind this answer.")
    if shown[-1] not in turn.passages:  # the model has gone on to the notes
        return note
    return SendBack(prompts.WRITE_THE_QUERY, "the answer rests on no query", otherwise=note)


def _lists_only_some(text: str, query: Result) -> bool:
    """Of a list of amounts, it gives several and stops."""
    cells, figures = {row[-1] for row in query["data"]["rows"]}, list(find_figures(text))
    amounts = (Evidence("tool", str(cell)) for cell in cells if isinstance(cell, int | float))
    return 1 < sum(any(vouches(amount, figure) for figure in figures) for amount in amounts) < len(cells)


def _with_their_total(text: str, query: Result) -> Say | None:
    rows = query["data"]["rows"]
    if any(isinstance(cell, int | float) for row in rows for cell in row[:-1]):  # either may be the one that is meant
        return None
    amounts = [row[-1] for row in rows if isinstance(row[-1], int | float)]
    total = (
        next((each for each in query.get("also", []) if abs(float(each) - sum(amounts)) < 1e-5), "")
        if amounts[1:]
        else ""
    )
    if not total or any(vouches(Evidence("tool", total), figure, either_sign=True) for figure in find_figures(text)):
        return None
    return Say(f"{text} Together, the {len(amounts)} rows come to {total}.")


def _with_the_other_names(text: str, query: Result) -> Say | None:
    """In a list that has no order and no figures, the first is no better an answer than the rest."""
    rows = query["data"]["rows"]
    if not all(isinstance(cell, str) for row in rows for cell in row):
        return None
    names, said = list(dict.fromkeys(row[0] for row in rows)), stems(text)
    others = [name for name in names if not stems(name) <= said]
    return Say(f"{text} {prompts.also_found(others)}") if len(names) - len(others) == 1 and others else None


def unstated_rows(turn: Turn, text: str) -> Say | None:
    """A model may give only the total of a breakdown, only the parts of a total, or only the first of a list."""
    query = turn.last_query
    if not query or query is not turn.results[-1] or not (shape := shape_of_query(query)):
        return None
    if WHICH.search(turn.question) and not shape.is_ordered and (whole := _with_the_other_names(text, query)):
        return whole
    if not BREAKDOWN.search(turn.question):
        is_for_all = TOGETHER.search(turn.question) or (not shape.is_ordered and _lists_only_some(text, query))
        return _with_their_total(text, query) if is_for_all else None
    if not shape.is_grouped:
        return None
    data = query["data"]
    if not 2 < len(data["rows"]) <= SHOWN_ROWS or len(data["columns"]) != 2:
        return None
    if all(isinstance(row[1], str) for row in data["rows"]):  # the figure comes before its label
        data = data | {"columns": data["columns"][::-1], "rows": [row[::-1] for row in data["rows"]]}
    cells = Evidence("tool", "", facts={"data": {"rows": [row[1:] for row in data["rows"]]}})
    figures = list(find_figures(text))
    if not figures or any(vouches(cells, figure, either_sign=True) for figure in figures):
        return None
    return Say(prompts.rows_listed(data)) if all(isinstance(row[1], int | float) for row in data["rows"]) else None


def left_out_rows(turn: Turn, text: str) -> Say | None:
    """What the last query did with cancelled rows is part of the answer."""
    remarks = turn.queries[-1].get("remarks") if turn.queries else None
    return Say(("\n\n" if "\n" in text else " ").join([text, " ".join(remarks)])) if remarks else None
