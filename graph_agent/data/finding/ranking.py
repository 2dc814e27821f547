"""Tables and passages on one scale, by meaning and by words. One point more is about three times as likely."""

import datetime
import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from graph_agent.data.documents.index import LOGS, Hit, Index
from graph_agent.data.finding import direction
from graph_agent.data.finding.meaning import Meaning, Texts
from graph_agent.data.finding.mentions import Nearness, schema_words
from graph_agent.data.finding.periods import named_month_columns, named_periods
from graph_agent.data.finding.states import did_not_happen
from graph_agent.data.names import in_words, spelled_out
from graph_agent.data.tables.meters import ODOMETER
from graph_agent.data.tables.profile import Profile
from graph_agent.data.tables.sample import Column
from graph_agent.data.tables.sheets import TABLE_ENDINGS
from graph_agent.parsing.times import MONTH_NUMBERS
from graph_agent.parsing.words import stems

NOT_PROSE = TABLE_ENDINGS + LOGS
INDEX_SECONDS = 20  # what is left is read with the next question
CANDIDATES = 30
WORTH_QUOTING = 0.15  # in meaning, as a cat is to a clause on keeping animals
SAME_DIRECTION = 3  # what a table gains if its money goes the way that is asked about, and loses if it does not
HAS_THE_STATE = 4  # what it gains by having rows that were cancelled, say, for a question on those
TEN_TIMES_THE_ROWS = 0.75  # what a file gains by that, up to MANY_ROWS. Most questions are on a folder's main list
USUAL_ROWS, MANY_ROWS = 100, 300
EMBEDDED_VALUES = 25  # of each column
EMBEDDED_TEXTS = 400  # of one source. A longer document is embedded a passage at a time, not a sentence
# What the columns that we add are called in a question.
ADDED = {
    "money_out": ["how much did I spend", "payments, purchases and costs"],
    "money_in": ["how much came in", "income, pay and money received"],
    "hours": ["how many hours, how much time"],
    "used": ["how much did I use"],
    "still_owed": ["how much is outstanding, unpaid or still owed"],
    "distance": ["how far did I go", "distance driven, in miles or km"],
}


class Weights(NamedTuple):
    """Fitted to six of the folders in benchmarks/tasks/desks. `benchmarks.finding` scores a change."""

    table: float
    table_meaning: float
    heading_meaning: float
    heading_words: float
    value_words: float
    has_the_period: float
    passage_meaning: float
    passage_words: float


WITH_MEANING = Weights(1, 5, 7.5, 5, 7.5, 3, 13, 2)
WORDS_ALONE = Weights(0, 0, 0, 10, 9, 3, 0, 9)


class Ranked(NamedTuple):
    score: float
    source: Profile | Hit
    nearness: float  # in meaning, from about 0 to 1
    share: float  # of the question's words
    line: str = ""  # of a passage: the nearest in meaning


def called(column: Column) -> list[str]:
    if column.sql and column.role == "amount" and ODOMETER.search(in_words(column.about)):
        return ADDED["distance"]
    is_owed = column.role == "amount" and re.search(r"\b(due|owing|outstanding|arrears)\b", in_words(column.name))
    is_empty_until_paid = column.has_gaps and column.role != "amount" and re.search(r"\bpaid\b", in_words(column.name))
    if is_owed or is_empty_until_paid or (column.is_a_status and "paid" in map(str.lower, column.values)):
        return ADDED["still_owed"]
    return ADDED.get("used" if column.sql and column.name.endswith("_used") else column.name, [])


def _title(file: str) -> str:
    return in_words(re.sub(r"[-/()\d]+", " ", str(PurePosixPath(file).with_suffix("")))).strip()


def _headings(table: Profile) -> list[str]:
    title = _title(table.files[0]) if table.parts else table.title
    names = [spelled_out(column.name) for column in table.columns if column.is_named_by_the_file]
    return [title, f"{title}: {', '.join(names)}", *(f"{title} {name}" for name in names)]


def _table_texts(table: Profile) -> list[str]:
    texts = [text for column in table.columns for text in called(column)]
    for column in (column for column in table.columns if column.is_shown and column.role != "period"):
        texts += [value.lower() for value in column.values[:EMBEDDED_VALUES] if re.search(r"[^\W\d]{3}", value)]
    return [*_headings(table), *dict.fromkeys(texts)][:EMBEDDED_TEXTS]


def sentences_of(text: str) -> list[str]:
    parts = (part.strip(" #*-\t") for part in re.split(r"\n+|(?<=[a-z\d%]{2}[.!?]) +", text))
    return [part for part in parts if len(part.split()) > 2]


@lru_cache(maxsize=100_000)
def _sentences(name: str, text: str) -> list[str]:
    return [f"{_title(name)}: {' '.join(text.split())}", *sentences_of(text)]


_stems = lru_cache(maxsize=100_000)(stems)


def _passage_texts(hits: Sequence[Hit]) -> list[list[str]]:
    texts = [_sentences(hit.name, hit.text) for hit in hits]
    if sum(map(len, texts)) <= EMBEDDED_TEXTS:
        return texts
    return [each[:1] if at < EMBEDDED_TEXTS else [] for at, each in enumerate(texts)]


def _best(nearness: Any, start: int = 0, end: int | None = None) -> float | None:
    return float(nearness[start:end].max()) if nearness is not None and len(nearness[start:end]) else None


def _for_its_size(table: Profile) -> float:
    rows = MANY_ROWS if table.rows is None else min(max(table.rows, 1), MANY_ROWS)
    return TEN_TIMES_THE_ROWS * math.log10(rows / USUAL_ROWS) if table.files else 0


class Question:
    def __init__(self, text: str) -> None:
        self.text, self.direction = text, direction.direction_asked(text)
        self.is_of_both_ways, self.is_of_payments = direction.asks_for_both_ways(text), direction.RECEIVED.search(text)
        self.words = stems(" ".join(word for word in re.findall(r"\w+", text) if word.lower() not in MONTH_NUMBERS))

    def share_in(self, words: set[str]) -> float:
        return len(self.words & words) / max(len(self.words), 1)

    def _fit_of_its_money(self, table: Profile) -> int:
        if self.is_of_both_ways:
            return direction.holds_both_ways(table)
        has_the_payments = bool(self.is_of_payments and direction.holds_what_was_paid(table))
        return (self.direction and direction.holds_money_going(self.direction, table)) + has_the_payments

    def of_table(self, table: Profile, nearness: Any) -> Ranked:
        near, weights = _best(nearness) or 0, WORDS_ALONE if nearness is None else WITH_MEANING
        headings = schema_words(table)
        values = _stems(" ".join(value for column in table.columns if column.is_shown for value in column.values))
        periods = {value for c in table.columns if c.role == "period" or c.name == "month" for value in c.values}
        has_the_period = any(each.value in periods for each in named_periods(self.text, table, datetime.date.today()))
        has_the_period |= bool(named_month_columns(self.text, table))
        has_the_state = any(did_not_happen(self.text, table))
        score = (
            weights.table
            + weights.table_meaning * near
            + weights.heading_meaning * (_best(nearness, 0, len(_headings(table))) or 0)
            + weights.heading_words * self.share_in(headings)
            + weights.value_words * self.share_in(values)
            + weights.has_the_period * has_the_period
            + SAME_DIRECTION * self._fit_of_its_money(table)
            + HAS_THE_STATE * has_the_state
            + _for_its_size(table)
        )
        added = stems(" ".join(text for column in table.columns for text in called(column)))
        if nearness is None:
            score += self.share_in(added) * weights.heading_words / 2
        return Ranked(score, table, near, self.share_in(headings | values | added))

    def of_passage(self, hit: Hit, texts: list[str], nearness: Any) -> Ranked:
        """`texts` are the whole of it and then its sentences, each with its `nearness`."""
        near, share = _best(nearness), self.share_in(_stems(f"{hit.name} {hit.text}"))
        weights = WORDS_ALONE if near is None else WITH_MEANING
        line = texts[1 + nearness[1:].argmax()] if (_best(nearness, 1) or 0) >= WORTH_QUOTING else ""
        score = weights.passage_meaning * (near or 0) + weights.passage_words * share
        return Ranked(score, hit, near or 0, share, line)


def _document_texts(index: Index, name: str) -> list[str]:
    return [text for texts in _passage_texts(index.passages([name])[name]) for text in texts] or [_title(name)]


def _of_documents(question: Question, index: Index, nearness: dict[str, Any], by_words: list[str]) -> Iterator[Ranked]:
    """In a large folder, only those that are among the first by meaning or by words are read."""
    by_meaning = sorted(nearness, key=lambda name: -(_best(nearness[name]) or 0))
    for name, hits in index.passages(sorted({*by_meaning[:CANDIDATES], *by_words[:CANDIDATES]})).items():
        start = 0
        for hit, texts in zip(hits, _passage_texts(hits), strict=True):
            own = None if nearness[name] is None else nearness[name][start : start + len(texts)]
            yield question.of_passage(hit, texts, own)
            start += len(texts)


def _sources(tables: list[Profile]) -> list[tuple[str, Texts]]:
    return [("\0".join(texts), texts.copy) for texts in map(_table_texts, tables)]


def nearness_of_words(words: list[str], tables: list[Profile], meaning: Meaning) -> dict[str, Nearness]:
    """By table. They were ranked before."""
    found = meaning.of_words(words, [stamp for stamp, _ in _sources(tables)])
    return {
        table.name: {
            word: dict(zip(_table_texts(table), row, strict=True)) for word, row in zip(words, rows, strict=True)
        }
        for table, rows in zip(tables, found, strict=True)
        if rows
    }


def rank(text: str, tables: list[Profile], index: Index | None, meaning: Meaning | None) -> list[Ranked]:
    """The best first."""
    question = Question(text)
    stamps, by_words = index.documents(text, leaving=NOT_PROSE, seconds=INDEX_SECONDS) if index else ({}, [])
    sources = _sources(tables)
    sources += [(f"{name} {stamp}", partial(_document_texts, index, name)) for name, stamp in stamps.items() if index]
    nearness = meaning.nearness(text, sources) if meaning else [None] * len(sources)
    ranked = list(map(question.of_table, tables, nearness))
    if index:
        ranked += _of_documents(question, index, dict(zip(stamps, nearness[len(tables) :], strict=True)), by_words)
    return sorted(ranked, key=lambda each: -each.score)
