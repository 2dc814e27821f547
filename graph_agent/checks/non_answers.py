"""Replies that make no real call and are no honest answer either. Those that go by wording read English."""

import re

from graph_agent import prompts
from graph_agent.checks.verdicts import Note, Refuse, SendBack, on_calls
from graph_agent.parsing import prose
from graph_agent.parsing.text_calls import has_call_markup, shown_calls
from graph_agent.parsing.words import stems
from graph_agent.state import Call
from graph_agent.tools.base import traits
from graph_agent.turn import Turn

EDGE = 400  # a refusal opens a reply, and an announcement closes it
ABOUT_CALLS = re.compile(r"\b(tools?|functions?|json|schema|markup|tags?|tokens?|templates?|api|what can you)\b", re.I)
ILLUSTRATION = re.compile(r"\b(example|would look|stub|def|import)\b", re.IGNORECASE)
HANDING_OVER = r"(?:\b(?:you|we) (?:\w+ ){1,2}|please |, |\bI |^|\. )(?:use|call|run) (?:the )?`?"
ANNOUNCEMENT = re.compile(
    r"\b(?:let me|let's|i(?:'ll| will| need to|'m going to))(?: now| first| just| then)? "
    r"(?:check|calculate|compute|convert|look|query|search|fetch|read|(?:use|call) the \w+ (?:tool|function))\b",
    re.IGNORECASE,
)
TOLD_CALL = re.compile(
    r"\AI (?:query|check|search|look up)\b"
    r"|\bI(?:'ll| will)? (?:call|use) (?:the|a) (?:\w+ ){0,2}(?:function|tool)"
)
OFFER = re.compile(r"\?|\b(?:if|would|do|once|when) you\b|next time", re.IGNORECASE)
PLEA = re.compile(
    r"\bi(?: \w+)? (?:do not|don't) have (?:\w+ )?(?:access|the (?:capabilit|abilit)|real-time)"
    r"|\bi(?:'m| am| can't| cannot)(?: \w+)?(?: unable to| not able to)? (?:provide|access|check|perform)\b"
    r"|\bmy (?:\w+ )?(?:capabilities|functions?|tools) (?:are|is) (?:\w+ )?limited"
    r"|\b(?:tools?|functions?)(?: \w+)? (?:cannot|can't|do(?:es)?(?: not|n't)) (?:\w+ ){0,3}(?:answer|address)",
    re.IGNORECASE,
)
CHANGED = r"(?:added|appended|written|wrote|saved|updated|changed|edited|deleted|removed|created|renamed|moved|sent)"
CLAIM = re.compile(rf"(?:\bI(?:'ve| have)?|\b(?:has|have) (?:now )?been|^)(?: \w+ly| now| just)? ?{CHANGED}\b", re.I)
THING = re.compile(
    r"\w\.[a-z]{2,4}\b|\b(?:files?|folder|list|notes?|database|table|rows?|records?|calendar|reminder|e-?mail)\b", re.I
)
SHOWN_HERE = re.compile(r"\b(?:below|above|following|here)\b|:\s*$", re.IGNORECASE)


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+|\n+", text.strip().replace("’", "'"))


def empty_reply(turn: Turn, text: str) -> SendBack | None:
    """Also what Ollama makes of a call to a tool that it does not know."""
    if text.strip():
        return None
    return SendBack(prompts.call_or_answer(turn.tools), "the reply was empty", offer="call", always=True)


def handed_over_call(turn: Turn, text: str) -> SendBack | None:
    """The reply leaves to the user a call that the model could have made."""
    if ABOUT_CALLS.search(turn.question[-EDGE:]) or ILLUSTRATION.search(text):
        return None
    unused = turn.tools.keys() - {result["tool"] for result in turn.results}
    # "Use the calculator" may be advice, where "use `calculator`" and "use read_file" are not.
    named = re.findall(rf"{HANDING_OVER}(\w+_\w+|\w+(?=`| tool| function))", text[:EDGE], re.IGNORECASE | re.MULTILINE)
    shown = {call["name"] for call in shown_calls(text, turn.schemas)}
    if not unused & {*named, *shown}:
        return None
    note = Note("The model described a call without making it, so this may not be an answer.")
    reason = "the reply left a call to you"
    return SendBack(prompts.MAKE_THE_CALL, reason, note, offer="call", always=bool(unused & shown))


@on_calls
def example_call(turn: Turn, call: Call) -> Refuse | None:
    """The server took a call out of a reply that only showed the user one, with a value that nobody gave."""
    if not re.search(r"\byou (?:can|could|may) (?:use|call)\b", turn.text[-EDGE:], re.IGNORECASE):
        return None
    said = stems(" ".join([turn.setup.system, *(message.text for message in turn.messages)]))
    texts = (stems(value) for value in call["args"].values() if isinstance(value, str))
    return Refuse(prompts.ONLY_AN_EXAMPLE) if any(words and not words & said for words in texts) else None


def leftover_markup(turn: Turn, text: str) -> SendBack | None:
    """What remains of a call that could not be read, or of a tool that the model made up."""
    if ABOUT_CALLS.search(turn.question[-EDGE:]) or not has_call_markup(text):
        return None
    return SendBack(prompts.call_or_answer(turn.tools), "the reply held call markup", offer="call", always=True)


def announced_call(turn: Turn, text: str) -> SendBack | None:
    """The reply ends by saying what it will do."""
    last = _sentences(prose.CODE.sub("code.", text)[-EDGE:])[-1]
    if not turn.tools or not ANNOUNCEMENT.search(last) or OFFER.search(last):
        return None
    note = Note("The model said what it would do next, and did not do it.")
    return SendBack(prompts.MAKE_THE_CALL, "the reply announced a step and stopped", note, offer="call")


def imagined_call(turn: Turn, text: str) -> SendBack | None:
    """The reply tells of a call that was never made, so what it says came of it is made up."""
    own_words = prose.stated(text)
    if not turn.tools or turn.sources_of(text) or ABOUT_CALLS.search(turn.question[-EDGE:]):
        return None
    unused = turn.tools.keys() - {result["tool"] for result in turn.results}
    spelled_out = {name for name in re.findall(r"\b(\w+_\w+)\(", own_words) if name in unused}
    is_a_menu = len(spelled_out) > 2
    finds_out = not is_a_menu and any(not traits(turn.tools[name]).get("computes") for name in spelled_out)
    if not finds_out and (turn.results or not TOLD_CALL.search(own_words[:EDGE])):
        return None
    note = Note("The model spoke of a call that it never made, so this answer may be made up.")
    nudge = f"{prompts.NOTHING_WAS_CALLED} {prompts.call_or_answer(turn.tools)}"
    return SendBack(nudge, "the reply told of a call that was not made", note, offer="call")


def pleaded_no_access(turn: Turn, text: str) -> SendBack | None:
    """A small model says that it cannot know what a tool would tell it. After a call, that may be the truth."""
    if turn.results or not turn.tools or not PLEA.search(text[:EDGE].replace("’", "'")):
        return None
    # Under a schema, a model that was right to decline calls the nearest tool instead.
    return SendBack(prompts.call_or_answer(turn.tools), "the model pleaded a lack of access")


def claimed_change(turn: Turn, text: str) -> Note | None:
    """The answer says that something was changed, and nothing that could change anything ran."""
    ran = (result for result in turn.results if result["status"] in ("ok", "unknown"))
    if any(not turn.traits(result).get("readOnlyHint") for result in ran):
        return None
    documents = " ".join([*(result["output"] for result in turn.results), *(p["text"] for p in turn.passages)]).lower()
    for sentence in _sentences(text.partition("```")[0]):
        if not (claim := CLAIM.search(sentence)) or not THING.search(sentence) or SHOWN_HERE.search(sentence):
            continue
        retells_a_document = not claim[0].startswith("I") and claim[0].split()[-1].lower() in documents
        if not retells_a_document and not re.search(r"\b(no|not|nothing|if)\b", sentence[: claim.start()], re.I):
            return Note("The answer speaks of a change, but nothing was changed in this turn.")
    return None
