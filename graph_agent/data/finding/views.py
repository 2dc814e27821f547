"""What to show the model with a question, and what to show it next if that has nothing."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from graph_agent.data.documents.index import Hit
from graph_agent.data.finding.mentions import schema_words
from graph_agent.data.finding.ranking import Ranked
from graph_agent.data.tables.profile import Profile
from graph_agent.parsing.words import content_words, stems

# On the scale of ranking.py. `python -m benchmarks.finding` scores a change to these without a chat model.
RELATED = 0.3  # below this a source has nothing to do with the question
CLOSE = 0.1  # a second source this near the best is shown with it
COUNTING = 0.12  # a question that counts or compares leans to a table by this much
PASSAGE_CHARACTERS = 1100
MORE_CHARACTERS = 3000
MAX_TABLES = 4
COUNTS = re.compile(
    r"\b(how many|total|altogether|average|most|least|\w{3,}est|percent\w*|share|each|by month|did (I|we)|have (I|we))\b",
    re.IGNORECASE,
)
GOES_ON = re.compile(
    r"^\W*(and|but|what about|how about|only|now|same)\b|\b(that|those|them|these)\W*$|\bof (that|those|them|these)\b",
    re.IGNORECASE,
)


class View(NamedTuple):
    tables: Sequence[Profile] = ()
    passages: Sequence[Hit] = ()


def is_a_follow_up(question: str) -> bool:
    return bool(GOES_ON.search(question)) or len(content_words(question)) < 2


def _linked(one: Profile, other: Profile) -> bool:
    return any(re.match(rf'(?i)REFERENCES "?{re.escape(other.name)}\b', column.link) for column in one.columns)


def _tables(question: str, ranked: list[Ranked]) -> list[Profile]:
    """The best, those that have a word of the question which it lacks and that it can be joined to, and the links."""
    tables = [each.source for each in ranked if isinstance(each.source, Profile)]
    chosen = tables[:1]
    for table in tables[1:]:
        lacking = stems(question) - {word for each in chosen for word in schema_words(each)}
        keys = {c.name for c in table.columns if not c.sql and c.kind != "date" and not c.role}
        joins = not table.files or any(column.name in keys for each in chosen for column in each.columns)
        if lacking & schema_words(table) and joins and len(chosen) < MAX_TABLES - 1:
            chosen.append(table)
    links = (t for t in tables if t not in chosen and sum(_linked(t, other) for other in chosen) > 1)
    return [*chosen, *links][:MAX_TABLES]


def _passages(ranked: list[Ranked], within: float, characters: int) -> list[Hit]:
    """In the order of their files, so that last year's stands beside this year's."""
    chosen: list[Hit] = []
    for score, hit in ranked:
        fits = isinstance(hit, Hit) and sum(len(each.text) for each in [*chosen, hit]) <= characters
        if isinstance(hit, Hit) and fits and score >= ranked[0].score - within:
            chosen.append(hit)
    return sorted(chosen)


def views_for(question: str, ranked: list[Ranked]) -> list[View]:
    tables = [each for each in ranked if isinstance(each.source, Profile)]
    notes = [each for each in ranked if isinstance(each.source, Hit)]
    table, note = (max([each.score for each in kind], default=0) for kind in (tables, notes))
    if max(table, note) < RELATED:
        return []
    lead = table - note + (COUNTING if COUNTS.search(question) else 0)
    best, near = _tables(question, tables), _passages(notes, 2 * CLOSE, PASSAGE_CHARACTERS)
    more = [View(passages=_passages(notes, 1, MORE_CHARACTERS))] if note >= RELATED / 2 else []
    if table >= RELATED and (lead > CLOSE or note < RELATED):
        second = [each for each in tables if each.source not in best and each.score >= max(RELATED, table - 2 * CLOSE)]
        views = [View(best), *([View(_tables(question, second))] if second else []), *more]
        return (
            views[:2]
            if note < RELATED
            else [
                views[0],
                *sorted(views[1:], key=lambda view: bool(view.tables) == (note > second[0].score if second else False)),
            ]
        )
    if table < RELATED or lead < -CLOSE:
        return [
            View(passages=near),
            *([View(best)] if table >= RELATED else []),
            *(v for v in more if v.passages != near),
        ]
    return [View(best, near), *more, View(best)]
