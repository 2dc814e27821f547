"""Replies that make no call and are no answer either."""

import re
from collections.abc import Collection

from graph_agent.parsing.arguments import match_tool_name

REFUSAL = re.compile(
    r"\b(?:i|that|but)(?: \w+)?(?: do not| don't| doesn't| does not) have "
    r"(?:\w+ )?(?:access|the (?:capabilit|abilit)|real-time)"
    r"|\bi(?:'m| am)(?: \w+)? (?:unable|not able) to (?:\w+ ){0,2}(?:provide|access|answer|check|assist|perform)"
    r"|\bi (?:cannot|can't) (?:\w+ )?(?:provide|access|answer|check|perform)"
    r"|\bmy (?:\w+ )?(?:capabilities|functions?|tools) (?:are|is) (?:\w+ )?limited"
    r"|\b(?:no|none of the) (?:\w+ )?(?:tools?|functions?)(?: \w+)? (?:available|can)"
    r"|\b(?:cannot|can't) be (?:\w+ )?(?:answered|addressed) (?:with|using|by) the"
    r"|\b(?:tools?|functions?)(?: \w+)? (?:cannot|can't|do(?:es)?(?: not|n't)) (?:be used to |help )?"
    r"(?:answer|address) (?:this|that|the|your) (?:question|query|request)"
    r"|\b(?:question|query) lacks the",
    re.IGNORECASE,
)
ANNOUNCEMENT = re.compile(
    r"\b(?:let me|let's|let us|i(?:'ll| will| need to|'m going to| am going to)|we(?:'ll| will| can| need to))"
    r"(?: now| first| just| then)? (?:use|call|check|calculate|compute|convert|look|run|query|search|read|list|write"
    r"|fetch|get|multiply|divide|add|subtract|perform)\b",
    re.IGNORECASE,
)
OFFER = re.compile(r"\?|\b(?:if you|would you|do you|once you|when you|next time)\b", re.IGNORECASE)
DEFINITION = re.compile(
    r'"name": ?"([\w.-]{1,80})",\s{0,20}"(?:description": ?"[^"]{0,500}",\s{0,20}")?(?:arguments|parameters)"'
)
BARE_MARKUP = re.compile(r"</?(?:tool_calls?|tool_response|tools)>|[\s\[\]{}]")
DANGLING_MARKUP = re.compile(
    r"\A(?:<tool_call>|<tools>|<tool_response>|<function=|\[TOOL_CALLS\]|Tool (?:call|output|response):\s{0,4}\{)"
)
DELEGATION = re.compile(r"\b(?:(?:you|we) (?:can|should|need to)|please) (?:use|call) (?:the )?`?(\w+)", re.IGNORECASE)
EDGE = 400  # a refusal opens a reply, and an announcement closes it


def is_empty(text: str) -> bool:
    return not BARE_MARKUP.sub("", text)


def refuses(text: str) -> bool:
    """Whether the reply pleads a lack of tools or access."""
    return bool(REFUSAL.search(text[:EDGE].replace("’", "'")))


def announces_call(text: str) -> bool:
    last_sentence = re.split(r"(?<=[.!?])\s+", text[-EDGE:].strip().replace("’", "'"))[-1]
    return bool(ANNOUNCEMENT.search(last_sentence)) and not OFFER.search(last_sentence)


def tool_left_to_the_user(text: str, tools: Collection[str]) -> str | None:
    delegation = DELEGATION.search(text[:EDGE])
    return delegation[1] if delegation and delegation[1] in tools else None


def talks_about_a_call(text: str, tools: Collection[str]) -> bool:
    """Whether the reply tells the user to call a tool, or plays the tool's part, in place of calling it."""
    return bool(DANGLING_MARKUP.search(text[:EDGE]) or tool_left_to_the_user(text, tools)) and not any(
        word in text for word in ("example", "would look")
    )


def asks_about_tools(question: str) -> bool:
    """An answer to such a question may well describe a call without making it."""
    return bool(re.search(r"\b(tools?|functions?|calls?|json|schema|what can you)\b", question[-EDGE:], re.IGNORECASE))


def asks_about_own_things(question: str) -> bool:
    return bool(re.search(r"\b(my|our|notes?|files?|folder|database)\b", question[-EDGE:], re.IGNORECASE))


def invented_tool(text: str, tools: Collection[str]) -> str | None:
    """The name of a tool that the reply defines or calls, and that does not exist."""
    match = DEFINITION.search(text[:EDGE])
    return match[1] if match and not match_tool_name(match[1], tools) else None
