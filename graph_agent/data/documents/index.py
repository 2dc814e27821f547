"""Ranked search of the workspace, on an FTS5 index that follows its files."""

import re
import sqlite3
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

from graph_agent.data.documents.pdf import NO_TEXT
from graph_agent.data.documents.text import page_at, text_of
from graph_agent.data.secrets import is_only_for_secrets
from graph_agent.data.workspace import Workspace
from graph_agent.parsing.words import content_words

PASSAGE_CHARACTERS = 500
LOGS = (".log",)  # a few of its lines say nothing about the whole
MAX_TERMS = 12
TOKENS = "tokenize = 'porter unicode61 remove_diacritics 2'"
SCHEMA = f"""
CREATE TABLE IF NOT EXISTS files (name TEXT PRIMARY KEY, stamp TEXT, first INTEGER, last INTEGER, skipped TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS passages USING fts5(name, text, line UNINDEXED, page UNINDEXED, {TOKENS});
"""
# Without case, as macOS and Windows open the folder Notes when asked for notes.
UNDER = "(lower(substr(name || '/', 1, length(:under) + 1)) = lower(:under || '/') OR :under = '.')"


class Hit(NamedTuple):
    name: str
    line: int
    text: str
    page: int = 0  # of a PDF


class Findings(NamedTuple):
    hits: list[Hit]  # the best first
    lines: Counter[str]  # for each file, how many have every word
    skipped: dict[str, str]  # with the cause


def _passages(text: str) -> Iterator[tuple[str, int, int]]:
    """Whole lines, cut at a heading or a blank line where there is one, each with its first line and its page."""
    start, line, page = 0, 1, 1
    while start < len(text):
        end = start + PASSAGE_CHARACTERS
        if end < len(text):
            cuts = (text.rfind(mark, start + PASSAGE_CHARACTERS // 4, end) for mark in ("\n#", "\n\n", "\n", ". ", " "))
            end = next((cut + 1 for cut in cuts if cut > 0), end)
        end = text.find("\f", start, end) + 1 or end
        yield text[start:end].removesuffix("\f"), line, page
        page += text[start:end].endswith("\f")
        start, line = end, line + text.count("\n", start, end)


def _terms(text: str) -> list[str]:
    """Each as a quoted phrase, so that PX-5521 and what's are no syntax."""
    words = [word for word in re.sub(r"['’]s\b", "", text).split() if re.search(r"[^\W_]", word)]
    telling = [word for word in words if content_words(word)] or words
    return list(dict.fromkeys('"' + " ".join(re.findall(r"[^\W_]+", word.lower())) + '"' for word in telling))[
        :MAX_TERMS
    ]


def _count_lines(passages: list[tuple[str, int, str]], query: str) -> Counter[str]:
    with closing(sqlite3.connect(":memory:")) as scratch:
        scratch.execute(f"CREATE VIRTUAL TABLE lines USING fts5(name UNINDEXED, line UNINDEXED, text, {TOKENS})")
        rows = ((name, at, line) for name, first, text in passages for at, line in enumerate(text.split("\n"), first))
        scratch.executemany("INSERT INTO lines VALUES (?, ?, ?)", rows)
        return Counter(dict(scratch.execute("SELECT name, count(DISTINCT line) FROM lines(?) GROUP BY name", [query])))


class Index:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def _refresh(self, db: sqlite3.Connection, *, leaving: tuple[str, ...] = (), seconds: float = float("inf")) -> None:
        stamps, deadline = self.workspace.stamps(), time.monotonic() + seconds
        known = {name: rest for name, *rest in db.execute("SELECT name, stamp, first, last FROM files")}
        stale = {name for name, (stamp, *_) in known.items() if stamps.get(name) != stamp}
        for name in stale:
            db.execute("DELETE FROM passages WHERE rowid BETWEEN ? AND ?", known.pop(name)[1:])
            db.execute("DELETE FROM files WHERE name = ?", [name])
        if stale:  # or the deleted words would stay in the index
            db.execute("INSERT INTO passages(passages) VALUES ('optimize')")
        (last,) = db.execute("SELECT coalesce(max(last), 0) FROM files").fetchone()
        for name in (name for name in stamps if name not in known and not name.lower().endswith(leaving)):
            if time.monotonic() > deadline:
                return
            try:
                if is_only_for_secrets(file := self.workspace.root / name):
                    raise ValueError("holds secrets")
                text = text_of(file)
                skipped = f"a page {NO_TEXT}" if f"{NO_TEXT}]" in text else ""
            except ValueError as error:
                text, skipped = "", str(error)
            has_pages, parts = page_at(name, "", 0), enumerate(_passages(text or " "), last + 1)
            rows = [(rowid, name, part, line, page * has_pages) for rowid, (part, line, page) in parts]
            db.executemany("INSERT INTO passages(rowid, name, text, line, page) VALUES (?, ?, ?, ?, ?)", rows)
            db.execute(
                "INSERT INTO files VALUES (?, ?, ?, ?, ?)", [name, stamps[name], last + 1, last + len(rows), skipped]
            )
            last += len(rows)

    def _ranked(self, db: sqlite3.Connection, terms: list[str], under: str, limit: int) -> list[Hit]:
        """Those with every word come first."""
        select = f"SELECT name, line, text, page FROM passages(:query) WHERE {UNDER} "
        select += "ORDER BY bm25(passages, 2, 1) LIMIT :limit"
        hits: dict[Hit, None] = {}
        for query in dict.fromkeys([" AND ".join(terms), " OR ".join(terms)]):
            if query and len(hits) < limit:
                hits |= dict.fromkeys(
                    Hit(*row) for row in db.execute(select, {"query": query, "under": under, "limit": limit})
                )
        return list(hits)[:limit]

    def search(self, text: str, under: str, limit: int) -> Findings:
        terms, values = _terms(text), {"under": under, "text": text.lower()}
        with self.workspace.cache("search", SCHEMA) as db:
            self._refresh(db)
            skipped = dict(db.execute(f"SELECT name, skipped FROM files WHERE skipped != '' AND {UNDER}", values))
            if hits := self._ranked(db, terms, under, limit):
                every = " AND ".join(terms)
                select = f"SELECT name, line, text FROM passages(:query) WHERE {UNDER}"
                return Findings(
                    hits, _count_lines([*db.execute(select, values | {"query": f"text: ({every})"})], every), skipped
                )
            # Part of a word, or a script that puts no spaces between words.
            select = f"SELECT name, line, text, page FROM passages WHERE instr(lower(text), :text) AND {UNDER}"
            hits = [Hit(*row) for row in db.execute(select, values)]
        lines = Counter(hit.name for hit in hits for line in hit.text.lower().split("\n") if text.lower() in line)
        return Findings(hits[:limit], lines, skipped)

    def documents(self, question: str, *, leaving: tuple[str, ...], seconds: float) -> tuple[dict[str, str], list[str]]:
        """The stamp of each file that can be indexed in `seconds`, and the files with most of the question's words."""
        with self.workspace.cache("search", SCHEMA) as db:
            self._refresh(db, leaving=leaving, seconds=seconds)
            stamps = dict(db.execute("SELECT name, stamp FROM files ORDER BY name"))
            hits = self._ranked(db, _terms(question), ".", 200)
        stamps = {name: stamp for name, stamp in stamps.items() if not name.lower().endswith(leaving)}
        return stamps, list(dict.fromkeys(hit.name for hit in hits if hit.name in stamps))

    def passages(self, names: Iterable[str]) -> dict[str, list[Hit]]:
        select = (
            "SELECT files.name, line, text, page FROM files JOIN passages ON passages.rowid BETWEEN first AND last "
            "WHERE files.name = ? ORDER BY passages.rowid"
        )
        with self.workspace.cache("search", SCHEMA) as db:
            return {name: [Hit(*row) for row in db.execute(select, [name]) if row[2].strip()] for name in names}
