"""Tables and passages on one scale, by meaning and by words."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from graph_agent.data.documents.index import Hit
from graph_agent.data.finding.meaning import Meaning
from graph_agent.data.finding.mentions import named_values, schema_words
from graph_agent.data.names import in_words
from graph_agent.data.tables.profile import Profile
from graph_agent.parsing.times import MONTH_NUMBERS
from graph_agent.parsing.words import stems

EMBEDDED_VALUES = 25  # of each column
EMBEDDED_TEXTS = 400  # of one source. A longer document is embedded a passage at a time, not a sentence
WORDS = 0.3  # what it adds to hold all of the question's words
NAMED_VALUE = 0.1
WITHOUT_MEANING = 0.8  # the weight of words where they are all that there is
# What the columns that we add are called in a question.
ADDED = {
    "money_out": ["how much did I spend", "payments, purchases and costs"],
    "money_in": ["how much came in", "income, pay and money received"],
    "used": ["how much did I use"],
}


class Ranked(NamedTuple):
    score: float
    source: Profile | Hit


def _title(file: str) -> str:
    return in_words(re.sub(r"[-/()\d]+", " ", str(PurePosixPath(file).with_suffix("")))).strip()


def _table_texts(table: Profile) -> list[str]:
    title = _title(table.files[0]) if table.parts else in_words(table.name)
    own = [column for column in table.columns if not column.sql]
    texts = [title, f"{title}: {', '.join(in_words(column.name) for column in own)}"]
    texts += [f"{title} {in_words(column.name)}" for column in own]
    texts += [
        text for column in table.columns if column.sql or column.name in ADDED for text in ADDED.get(column.name, [])
    ]
    for column in (column for column in table.columns if column.is_shown and column.role != "period"):
        texts += [value.lower() for value in column.values[:EMBEDDED_VALUES] if re.search(r"[^\W\d]{3}", value)]
    return list(dict.fromkeys(texts))[:EMBEDDED_TEXTS]


@lru_cache(maxsize=100_000)
def _sentences(name: str, text: str) -> list[str]:
    parts = (part.strip(" #*-\t") for part in re.split(r"\n+|(?<=[a-z]{2}[.!?]) +", text))
    return [f"{_title(name)}: {' '.join(text.split())}", *(part for part in parts if len(part.split()) > 2)]


@lru_cache(maxsize=100_000)
def _stems(text: str) -> set[str]:
    return stems(text)


def _document_texts(hits: Sequence[Hit]) -> list[list[str]]:
    """For each passage."""
    texts = [_sentences(hit.name, hit.text) for hit in hits]
    return texts if sum(map(len, texts)) <= EMBEDDED_TEXTS else [each[:1] for each in texts[:EMBEDDED_TEXTS]]


def rank(
    question: str, tables: list[Profile], documents: dict[str, list[Hit]], meaning: Meaning | None
) -> list[Ranked]:
    """The best first."""
    asked = stems(" ".join(word for word in re.findall(r"\w+", question) if word.lower() not in MONTH_NUMBERS))
    table_texts, passage_texts = list(map(_table_texts, tables)), list(map(_document_texts, documents.values()))
    sources = table_texts + [[text for passage in passages for text in passage] for passages in passage_texts]
    nearness = meaning.nearness(question, sources) if meaning else [None] * len(sources)

    def score(near: Any, words: set[str]) -> float:
        share = len(asked & words) / max(len(asked), 1)
        return float(near.max()) + WORDS * share if near is not None and len(near) else WITHOUT_MEANING * share

    ranked = []
    for table, texts, near in zip(tables, table_texts, nearness, strict=False):
        values = " ".join(value for column in table.columns if column.is_shown for value in column.values)
        words = schema_words(table) | _stems(" ".join(texts)) | _stems(values)
        names_a_value = bool(asked & _stems(values)) and bool(named_values(question, [table]))
        ranked.append(Ranked(score(near, words) + NAMED_VALUE * names_a_value, table))
    for hits, passages, near in zip(documents.values(), passage_texts, nearness[len(tables) :], strict=True):
        start = 0
        for at, hit in enumerate(hits):
            end = start + (len(passages[at]) if at < len(passages) else 0)
            ranked.append(
                Ranked(score(near if near is None else near[start:end], _stems(f"{hit.name} {hit.text}")), hit)
            )
            start = end
    return sorted(ranked, key=lambda each: -each.score)
