"""The lines of the user's documents that an answer rests on."""

import re
from collections.abc import Iterator

from typing_extensions import TypedDict

from graph_agent.parsing.words import stems
from graph_agent.turn import Turn

MAX_QUOTES = 2
QUOTE_CHARACTERS = 300


class Quote(TypedDict):
    file: str
    page: int | None  # as a PDF viewer counts them
    text: str


def _read(turn: Turn) -> Iterator[Quote]:
    for passage in (passage for passage in turn.passages if passage["sources"]):
        yield Quote(
            file=passage["sources"][0], page=passage.get("page") or None, text=passage["text"].partition("\n")[2]
        )
    for result in (r for r in turn.results if r["status"] == "ok" and r.get("sources") and "reading" not in r):
        for file, page, text in result["data"]["rows"] if "data" in result else ():
            yield Quote(file=file, page=page or None, text=text)


def quotes_for(turn: Turn, answer: str) -> list[Quote]:
    """The sentences that share most with the answer, beyond what the question had."""
    asked, scored = stems(turn.question), []
    new = stems(answer) - asked
    for read in _read(turn):
        for sentence in re.split(r"(?<=[a-z\d]{2}[.!?])\s+|\n(?![a-z])", read["text"]):
            words, text = stems(sentence), " ".join(sentence.split())[:QUOTE_CHARACTERS]
            if words & new or (len(words & asked) * 2 >= len(asked) > 0 and not turn.queries):
                scored.append((2 * len(words & new) + len(words & asked), Quote(**{**read, "text": text})))
    best = max((score for score, _ in scored), default=0)
    ranked = sorted(scored, key=lambda pair: -pair[0])
    sources = turn.sources_of(answer)
    return [quote for score, quote in ranked if score * 3 > best * 2 and quote["file"] in sources][:MAX_QUOTES]
