"""What to show the model with a question, and what to show it next if that has nothing."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from graph_agent.data.documents.index import Hit
from graph_agent.data.finding.mentions import named_values, schema_words
from graph_agent.data.finding.periods import month_columns
from graph_agent.data.finding.ranking import Ranked
from graph_agent.data.finding.terms import Term, term_for
from graph_agent.data.finding.versions import is_outdated, replaces
from graph_agent.data.tables.profile import Profile
from graph_agent.parsing.words import stems

# On the scale of ranking.py.
CLOSE = 2  # a table and a note that are this near are shown together
NEAR = 2  # and so is a passage with the best passage
POSSIBLE = 7  # and one this near is tried if that has nothing
SURE = 8  # a source that scores this has to do with the question
LIKELY = 3.5  # and so has a table that scores this, if the question is worded for rows
RELATED = 0.3  # in meaning, with a word in common
PLAINLY_RELATED = 0.45
FAINTLY_RELATED = 0.25  # the notes are shown, and if they have nothing the model answers from what it knows
PASSAGE_CHARACTERS = 1500
MORE_CHARACTERS = 2600
REPORT_ROWS = 20
MAX_TABLES = 4
JOINED_AMONG = 30  # of the best tables


class View(NamedTuple):
    tables: Sequence[Profile] = ()
    passages: Sequence[Hit] = ()
    term: Term | None = None  # that ties the one to the other
    line: str = ""  # of its passages, for the user if the model finds nothing


def _linked(one: Profile, other: Profile) -> bool:
    return any(re.match(rf'(?i)REFERENCES "?{re.escape(other.name)}\b', column.link) for column in one.columns)


def _adds_a_value(question: str, chosen: list[Profile], table: Profile) -> bool:
    """In the user's database, where a name is in one table and what is asked about it in another."""
    return not table.files and len(named_values(question, [*chosen, table])) > len(named_values(question, chosen))


def _tables(question: str, ranked: list[Ranked]) -> list[Profile]:
    """The best, those that have a word of the question which it lacks and that it can be joined to, and the links."""
    tables = [each.source for each in ranked if isinstance(each.source, Profile)]
    chosen = tables[:1]
    for table in tables[1:JOINED_AMONG]:
        lacking = stems(question) - {word for each in chosen for word in schema_words(each)}
        keys = {c.name for c in table.columns if not c.sql and c.kind != "date" and not c.role}
        joins = not table.files or any(column.name in keys for each in chosen for column in each.columns)
        if (
            joins
            and len(chosen) < MAX_TABLES - 1
            and (lacking & schema_words(table) or _adds_a_value(question, chosen, table))
        ):
            chosen.append(table)
    links = (t for t in tables if t not in chosen and sum(_linked(t, other) for other in chosen) > 1)
    return [*chosen, *links][:MAX_TABLES]


def _in_force(ranked: list[Ranked]) -> list[Ranked]:
    """Without the passages of a document that has a later version."""
    names = {each.source.name for each in ranked if isinstance(each.source, Hit)}
    outdated = {name for name in names if is_outdated(name, names)}
    return [each for each in ranked if each.source.name not in outdated]


def _passages(ranked: list[Ranked], within: float, characters: int) -> list[Hit]:
    """In the order of their files. An old version never comes without the best of the new one."""
    hits, chosen = [each.source for each in ranked if isinstance(each.source, Hit)], list[Hit]()
    for hit, each in zip(hits[:50], ranked, strict=False):
        newer = (other for other in hits if replaces(other.name, hit.name))
        fits = sum(len(other.text) for other in [*chosen, hit]) <= characters
        if fits and each.score >= ranked[0].score - within:
            chosen = list(dict.fromkeys([*chosen, hit, *islice(newer, 1)]))
    return sorted(chosen)


def _is_related(each: Ranked, *, is_advice: bool) -> bool:
    if is_advice:
        return each.share > 0.5 or (each.nearness >= PLAINLY_RELATED and each.share > 0)
    has_words = each.share > 0 and (each.nearness >= RELATED or not each.nearness)
    return has_words or each.share >= 0.5 or each.nearness >= PLAINLY_RELATED or each.score >= SURE


def _beside(question: str, tables: list[Profile], notes: list[Ranked]) -> Sequence[Hit]:
    """Asked about someone whom the table has, a model also answers from a document on someone else."""
    capitals = stems(" ".join(re.findall(r"(?<=\w )[A-Z][a-z]+", question)))
    names = stems(" ".join(each.value for each in named_values(question, tables))) & capitals
    hits = (each.source for each in notes if isinstance(each.source, Hit))
    having = {hit.name for hit in hits if not names or names & stems(f"{hit.name} {hit.text}")}
    fitting = [each for each in notes if each.source.name in having]
    return _passages(fitting, NEAR, PASSAGE_CHARACTERS) if fitting and fitting[0].score >= notes[0].score - NEAR else ()


def is_a_report(table: Profile) -> bool:
    """A few named figures, by year or each after a colon. Their ranges say nothing, so it is better read."""
    own = [column for column in table.columns if not column.sql]
    if not (own and table.files and table.rows) or table.parts or table.rows > REPORT_ROWS or table.column("month"):
        return False
    are_years = sum(bool(re.search(r"(?<!\d)20\d\d(?!_?\d)", column.name)) for column in own) > 1
    are_years &= not month_columns(table)
    are_captions = 2 * sum(label.endswith(":") for label in own[0].values) > table.rows
    return own[0].kind == "text" and not own[0].has_repeats and (are_years or are_captions)


def _likeliest_first(question: str, leaning: float, tables: list[Ranked], notes: list[Ranked]) -> list[View]:
    """Whatever else it is shown draws a small model off. So one table comes at a time, and with notes only in doubt."""
    best = _tables(question, tables)
    others = [each for each in tables if each.source not in best]
    table, note, other = (each[0].score if each else float("-inf") for each in (tables, notes, others))
    lead = table + leaning - note
    passages = _beside(question, best if lead >= -CLOSE * 2 else [], notes) if lead <= CLOSE else ()
    first = View(best if lead >= -CLOSE or not passages else (), passages)
    more = _passages(notes, POSSIBLE, MORE_CHARACTERS)
    later = [(note, View(passages=more)), (table, View(best)), (other - CLOSE * 2, View(_tables(question, others)))]
    later.sort(key=lambda pair: -pair[0])
    untried = (view for score, view in later if score >= max(table, note - max(leaning, 0)) - POSSIBLE)
    rest = [view for view in untried if view != first and (view.tables != best or not first.tables)]
    return [first._replace(line=notes[0].line if passages and lead < 0 else ""), *rest]


def views_for(question: str, ranked: list[Ranked], leaning: float, *, is_personal: bool, is_advice: bool) -> list[View]:
    """A question that seems to have nothing to do with the files is first shown none of them.

    If the model then says that the files do not tell, it takes the question to be about them, and they are opened.
    """
    if not ranked:
        return [View()]
    tables = [each for each in ranked if isinstance(each.source, Profile)]
    notes = [each for each in ranked if isinstance(each.source, Hit)]
    is_for_rows = bool(tables) and leaning > CLOSE
    is_all_there_is = len(ranked) == 1 == len(tables) and bool(
        ranked[0].share or is_for_rows or ranked[0].nearness >= FAINTLY_RELATED
    )
    fits_a_table = is_for_rows and bool(tables[0].share or tables[0].score >= LIKELY) and not is_advice
    is_related = fits_a_table or any(_is_related(each, is_advice=is_advice) for each in ranked)
    if is_related and (term := term_for(question, _in_force(ranked))):
        return [View([term.table], [term.passage], term), *_likeliest_first(question, leaning, tables, notes)]
    if is_related or ((is_personal or is_all_there_is) and not is_advice):
        return _likeliest_first(question, leaning, tables, notes)
    if is_advice:
        return [View()]
    if notes and notes[0].nearness >= FAINTLY_RELATED:
        near = View(passages=_passages(notes, NEAR, PASSAGE_CHARACTERS), line=ranked[0].line)
        table = [View(_tables(question, tables))] if tables else []
        return [near, View(), *table]
    return [View(), *_likeliest_first(question, leaning, tables, notes)]
