"""When a source has nothing, the next is tried. When none has, code says what was looked for."""

import re

from graph_agent import prompts
from graph_agent.checks.verdicts import Say, SendBack, TryAgain, watching
from graph_agent.data.finding.follow_ups import goes_on, is_a_follow_up
from graph_agent.parsing.words import stems
from graph_agent.state import Passage, Result
from graph_agent.turn import Turn
from graph_agent.working.questions import asks_for_advice

MAY_BE_THERE = "The answer may be in your files all the same. Try other words, or name the column."
NOT_FOUND = re.compile(
    r"\b(do(es)? ?n[o']t|no|not|can ?not|can't|unable to)\b[^.\n]{0,40}"
    r"\b(say|said|mention|information|provid|specif|contain|includ|record|found|find|determine|listed|stated|know|access)"
    r"|\b(no|not have an?) columns?\b|\b(files?|tables?|notes) do(es)? ?n[o']t have\b"
    r"|\bnot (\w+ )?in (the|your|this) (table|files?|data|notes)\b",
    re.IGNORECASE,
)
# Anywhere in a reply, these take back whatever it began with.
GIVES_UP = re.compile(
    r"\b(I can ?no?t|I can't|I'm unable to|I am unable to) (calculate|determine|work out|tell|say|answer)\b"
    r"|\b(question is (unclear|not clear)|rephrase)\b"
    r"|\b(need|have) to (query|check|search|look at) (the|your) (data|table|files?)\b",
    re.IGNORECASE,
)
FOR_A_FIGURE = re.compile(r"\b(how (much|many|far)|total|average|value|worth)\b", re.IGNORECASE)
OF_THE_TABLE = re.compile(r"[^.\n]{0,200}\btable\b[^.\n]{0,200}\.?")
A_COUNT_OF_THE_LAST = re.compile(r"\bhow many( \w+){1,2} (is|was|are|were) (that|those)\W*$", re.IGNORECASE)
NO_COLUMN = re.compile(r"\b(?:no|not have an?) columns? for ((?:[^.\n]|\.(?=\w)){1,80})", re.IGNORECASE)


def _shown(turn: Turn) -> list[Passage]:
    """In this view and in those before it."""
    return [passage for passage in turn.found if passage.get("view", 0) <= turn.view]


def tables_shown(turn: Turn) -> list[Passage]:
    return [passage for passage in _shown(turn) if "table" in passage]


def missed_column(turn: Turn) -> str:
    """The first thing that the model said a table has no column for."""
    return next((found[1] for reply in turn.replies if (found := NO_COLUMN.search(reply["text"]))), "")


def without_an_answer(turn: Turn, last: Result) -> TryAgain | Say:
    if last["status"] == "ok" and not last.get("nothing"):
        return Say(prompts.rows_as_answer(last["data"]) if "data" in last else last["output"])
    if turn.has_another_view:
        return TryAgain("the query found nothing" if last["status"] == "ok" else "the query failed")
    return _nothing(turn)


def _passed_over_a_table(turn: Turn) -> bool:
    """The model saw no figure in the likeliest, where code finds something near each thing that the question names."""
    first = next((passage for passage in turn.found if "table" in passage and not passage.get("view")), None)
    was_queried = first and any(first["table"] in result.get("written", "") for result in turn.results)
    has_it_all = first and first.get("by_meaning") and not first.get("strangers")
    return bool(has_it_all and not was_queried and (FOR_A_FIGURE.search(turn.question) or goes_on(turn.question)))


def may_be_there(turn: Turn) -> bool:
    """Nothing is an answer where the table lacks what the question names. Otherwise the query may be what failed."""
    first = next((result for result in turn.results if result.get("nothing")), None)
    is_lacking = any(passage.get("strangers") for passage in turn.found if not passage.get("view"))
    return _passed_over_a_table(turn) or (not is_lacking and not (first and first.get("is_absent")))


def _nothing(turn: Turn) -> Say:
    """What was looked for in the likeliest source. A model misses a line or a column that has other words."""
    missed = missed_column(turn)
    has_failed = not missed and any("written" in r and r["status"] != "ok" for r in turn.results)
    of_a_query = first_nothing(turn) or (prompts.COULD_NOT_QUERY if has_failed else "")
    nearest = next((prompts.only_the_nearest(passage) for passage in turn.found if "nearest" in passage), "")
    said = nearest or of_a_query or prompts.nothing_on(missed, _shown(turn))
    is_in_doubt = may_be_there(turn) if of_a_query else _passed_over_a_table(turn)
    return Say(said, is_final=True, doubt=MAY_BE_THERE if is_in_doubt else "")


def first_nothing(turn: Turn) -> str:
    """Of the likeliest source."""
    return next((result["nothing"] for result in turn.results if result.get("nothing")), "")


def _has_only_nothing(turn: Turn) -> bool:
    ran = list(filter(turn.stands, turn.results))
    return bool(ran) and all(result.get("nothing") for result in ran) and bool(turn.queries[-1].get("nothing"))


def _is_sure_to_be_replaced(turn: Turn, text: str) -> bool:
    return _has_only_nothing(turn) and len(text) > 8 and not re.match(r"Plan|```|[<{\[]", text)


def _declines(turn: Turn, text: str) -> bool:
    """After an answer from a note, it may add what the note leaves open. After a guess, that is the answer."""
    has_read_a_note = any(passage["sources"] for passage in turn.passages)
    return bool(NOT_FOUND.search(text.partition(". ")[0] if has_read_a_note else text) or GIVES_UP.search(text))


def _gives_no_reason(turn: Turn, text: str) -> bool:
    """It only says that the files do not tell, perhaps with the question's own words."""
    return stems(text) <= stems(f"{prompts.NOT_THERE} {turn.question}")


def _gave_up_too_soon(turn: Turn, text: str) -> bool:
    """The table has the column that the model misses. Or it gave no reason, and the question points at the table."""
    if not (table := next((passage for passage in turn.passages if "table" in passage), None)):
        return False
    if A_COUNT_OF_THE_LAST.search(turn.question):  # rows need no column to be counted
        return True
    if missed := NO_COLUMN.search(text):
        thing = re.sub(r"^(the )?(number|amount|total) of |(?<=s) \w+ed$", "", missed[1])  # of lunches cooked
        return stems(thing) <= stems(" ".join([*table.get("headings", []), *table.get("named", [])]))
    if table.get("strangers"):
        return False
    if turn.passages != [table]:  # it read only the notes
        cites_them = turn.sources_of(text) and not re.match(r"(Your|The) (files|notes) do not", text)
        return bool(cites_them and FOR_A_FIGURE.search(turn.question))
    return bool(table.get("named") or is_a_follow_up(turn.question))


def _has_nothing_to_add(turn: Turn, text: str) -> bool:
    """It may answer all the same ("The rent does not include water"), or tell of its own calls."""
    is_a_plain_no = stems(text) <= stems(turn.question)
    if first_nothing(turn) or (_gives_no_reason(turn, text) and not is_a_plain_no):
        return True
    is_bare = not turn.own_results and bool(OF_THE_TABLE.fullmatch(text) or GIVES_UP.search(text))
    return not turn.sources_of(text) and (is_bare or bool(missed_column(turn)))


@watching(_is_sure_to_be_replaced)
def nothing_found(turn: Turn, text: str) -> TryAgain | Say | SendBack | None:
    """Given no rows, a model says "you spent nothing". The next source is tried, and then code says what it found."""
    if _has_only_nothing(turn):
        return without_an_answer(turn, turn.queries[-1])
    if (
        turn.queries
        and turn.queries[-1]["status"] in ("failed", "invalid")
        and not any(r["status"] == "ok" for r in turn.results)
    ):
        return without_an_answer(turn, turn.queries[-1])
    text = text.replace("’", "'")
    if turn.queries or not turn.passages or not _declines(turn, text):
        return None
    if _gave_up_too_soon(turn, text) and not turn.results and turn.may_send_back("nothing_found"):
        return SendBack(prompts.WRITE_THE_QUERY, "the table was not queried")
    if turn.has_another_view and not asks_for_advice(turn.question):
        return TryAgain("what was shown does not say")
    return _nothing(turn) if _has_nothing_to_add(turn, text) else None
