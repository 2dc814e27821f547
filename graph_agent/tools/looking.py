"""The look at the user's data that comes before the model's first reply."""

import datetime
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, islice
from pathlib import Path

from graph_agent import prompts
from graph_agent.data.documents.index import LOGS, Hit, Index
from graph_agent.data.documents.text import encoding_doubts
from graph_agent.data.finding import mentions, periods
from graph_agent.data.finding.follow_ups import has_its_own_subject, is_a_follow_up, pointed_at
from graph_agent.data.finding.leaning import leaning_to_rows
from graph_agent.data.finding.meaning import Embedder, Meaning
from graph_agent.data.finding.ranking import Ranked, nearness_of_words, rank
from graph_agent.data.finding.strangers import strangers, things_in, values_meant, words_to_place
from graph_agent.data.finding.versions import version_of
from graph_agent.data.finding.views import POSSIBLE, View, is_a_report, views_for
from graph_agent.data.names import in_words
from graph_agent.data.sql.database import Database
from graph_agent.data.tables.profile import Profile
from graph_agent.data.workspace import Workspace
from graph_agent.files import stamp_of
from graph_agent.parsing.words import stems
from graph_agent.state import Passage, Term
from graph_agent.tools.base import Asked

TABLE_CHARACTERS = 3000
NAMES_CHARACTERS = 400
REPORT_CHARACTERS = 1200
SAME_SOURCE = 0.5  # what a source gains by having answered the question before
MOVES_ON = 2.5  # the lead, by a follow-up's own words, that takes it to another source
RELATIVE_DATE = re.compile(
    r"\b(today|yesterday|ago|overdue|(this|last|next|past) (\w+ )?(day|week|year|quarter)s?)\b", re.IGNORECASE
)


def _follows(asked: Asked) -> bool:
    return bool(asked.before) and is_a_follow_up(asked.question)


def _names(each: Ranked) -> set[str]:
    return {each.source.name, *getattr(each.source, "files", [])}


def _values_named(question: str, tables: list[Profile], near: mentions.Nearness) -> list[mentions.Named]:
    dated = periods.named_periods(question, tables[0], datetime.date.today())
    labels = [each for each in mentions.named_values(question, tables) if each.name not in {d.name for d in dated}]
    meant = {each.name: each for each in values_meant(words_to_place(question), tables[0], near)}
    labels += [each for name, each in meant.items() if name not in {label.name for label in labels}]
    return [*labels[:6], *dated, *periods.named_hours(question, tables[0])]


def _shared(table: Profile, shown: list[Profile]) -> list[str]:
    """The columns that it may be joined on."""
    others = [other for other in shown if other is not table]
    return [c.name for c in table.columns if c.values[1:] and not c.sql and any(o.column(c.name) for o in others)]


class Looking:
    """It is given only what the model may read without a yes."""

    def __init__(self, database: Database | None, folder: Workspace | None, embed: Embedder | None) -> None:
        self.database, self.folder, self.embed = database, folder, embed
        self.meaning = Meaning(embed, folder or (database.workspace if database else None)) if embed else None

    @property
    def _meaning(self) -> Meaning | None:
        return self.meaning if self.embed and self.embed.name else None

    def tables(self) -> list[Profile]:
        """A series stands for its parts, and for a smaller series of them."""
        profiles = self.database.profiles() if self.database else []
        series = [set(profile.parts) for profile in profiles if profile.parts]
        return [each for each in profiles if not any(set(each.parts or [each.name]) < parts for parts in series)]

    def ranked(self, asked: Asked, tables: list[Profile]) -> list[Ranked]:
        index = Index(self.folder) if self.folder else None
        goes_on = _follows(asked)
        text = f"{asked.before} {asked.question}" if goes_on else asked.question
        try:
            ranked = rank(text, tables, index, self._meaning)
        except ConnectionError:  # words still find most things, and `doctor` names the cause
            ranked = rank(text, tables, index, None)

        def with_history(each: Ranked) -> Ranked:
            names = _names(each)
            is_named = any("." in name and name.rpartition("/")[2].lower() in asked.question.lower() for name in names)
            gain = (POSSIBLE if goes_on else SAME_SOURCE) if names & set(asked.sources) else 0
            return each._replace(score=each.score + gain + 2 * POSSIBLE * is_named)

        return sorted(map(with_history, ranked), key=lambda each: -each.score)

    def views(self, asked: Asked, tables: list[Profile]) -> list[View]:
        is_personal = asked.is_personal or (bool(asked.sources) and _follows(asked))
        ranked, leaning = self.ranked(asked, tables), 0 if _follows(asked) else leaning_to_rows(asked.question)
        return views_for(asked.question, ranked, leaning, is_personal=is_personal, is_advice=asked.is_advice)

    def _moves_on(self, asked: Asked, tables: list[Profile]) -> bool:
        """People begin with "and" on a new subject too. In their database, another table is joined to the last."""
        if not (_follows(asked) and asked.sources and has_its_own_subject(asked.question)):
            return False
        leaning = leaning_to_rows(asked.question) or leaning_to_rows(asked.before)
        last, others = list[float](), list[float]()
        for each in self.ranked(Asked(asked.question), [table for table in tables if table.files]):
            score = each.score + (leaning if isinstance(each.source, Profile) else 0)
            (last if _names(each) & set(asked.sources) else others).append(score)
        return bool(last and others) and max(others) - max(last) > MOVES_ON

    def _with_a_report_read(self, views: list[View]) -> list[View]:
        """It is first shown as a passage, and as a table only if that gives nothing."""
        (tables, passages, term, _), catalog = views[0], self.database and self.database.catalog
        if term or len(tables) != 1 or not (catalog and self.folder and is_a_report(tables[0])):
            return views
        report = Hit(tables[0].files[0], 1, catalog.as_text(tables[0]))
        return (
            [View(passages=[*passages, report]), View(tables), *views[1:]]
            if len(report.text) <= REPORT_CHARACTERS
            else views
        )

    def _of_tables(self, asked: Asked, view: View, tables: list[Profile], near: mentions.Nearness) -> Passage:
        question, shown, today = asked.question, [*view.tables], datetime.date.today()
        whole = f"{asked.before} {question}" if _follows(asked) else question
        whole += f" {view.term.sentence}" if view.term else ""
        unwanted = [] if _follows(asked) else mentions.columns_beside_the_point(question, shown[0])
        if months := periods.named_month_columns(question, shown[0]):
            unwanted += [*periods.month_columns(shown[0]).keys() - months, "total"]
        described = [
            table.described(
                [*mentions.columns_asked_for(whole, table), *_shared(table, shown)],
                unwanted,
                TABLE_CHARACTERS // max(2, len(shown)),
            )
            for table in shown
        ]
        named = _values_named(question, shown, near)
        goes_on = _follows(asked) and shown[0].name.lower() in asked.query.lower()
        if has_moved_on := _follows(asked) and not goes_on and bool(shown[0].files):
            brought = _values_named(pointed_at(question, asked.before, asked.answer), shown, {})
            named += [each for each in brought if each.name not in {own.name for own in named}]
        told = self.database.memory.about(shown, tables) if self.database else []
        text = prompts.tables_to_query(
            prompts.shortened("\n".join(described), TABLE_CHARACTERS),
            others=prompts.shortened(", ".join(t.name for t in tables if t.files and t not in shown), NAMES_CHARACTERS),
            values=[*map(str, named)],
            today=today if RELATIVE_DATE.search(question) else None,
            earlier=asked.query if goes_on else "",
            told=told,
        )
        return Passage(
            text=text,
            sources=[],
            tool="query_database",
            table=shown[0].name,
            label=shown[0].label,
            headings=[in_words(c.name) for c in shown[0].columns if c.is_shown and c.role != "period"],
            named=[each.value.strip("%") for each in named],
            told=told,
            has_moved_on=has_moved_on,
        )

    def _of_documents(self, hits: list[Hit], nearest: str, tables: list[Profile]) -> Iterator[Passage]:
        names = {hit.name for hit in hits}
        whole = Index(self.folder).passages(names) if self.folder and names else {}
        for (name, page), of_one_page in groupby(hits, key=lambda hit: (hit.name, hit.page)):
            text = "\n".join(hit.text.strip() for hit in of_one_page)
            file = self.folder.root / name if self.folder else Path()
            passage = Passage(text=f"{name}{version_of(name, names)}:\n{text}", sources=[name], page=page)
            passage["stamps"] = {str(file): stamp_of(file)}
            its_like = {other for table in tables if name in table.files for other in table.files}
            if set(whole.get(name, [])) - set(hits) or its_like - names:
                passage["is_a_part"] = True
            if nearest and nearest in text:
                passage["nearest"] = nearest
            if doubts := encoding_doubts(file, name, text):
                passage["notes"] = doubts
            yield passage

    def _logs_to_search(self, question: str) -> list[Passage]:
        names = (
            (name for name in islice(self.folder.files(), 10_000) if name.lower().endswith(LOGS)) if self.folder else ()
        )
        named = [name for name in names if stems(question) & stems(name.rpartition("/")[2])]
        return [Passage(text=f"Files: {', '.join(named[:8])}", sources=[], tool="search_files")] if named else []

    def _of_nothing(self, tables: list[Profile]) -> Passage:
        """Only what there is to open."""
        names = list(islice(self.folder.files(), 100)) if self.folder else [table.name for table in tables]
        listed = prompts.shortened(", ".join(names), NAMES_CHARACTERS)
        return Passage(text=f"{'Files' if self.folder else 'Tables'}: {listed}", sources=[])

    def _nearness(self, words: list[str], views: list[View]) -> dict[str, mentions.Nearness]:
        tables, meaning = [table for view in views for table in view.tables], self._meaning
        with suppress(ConnectionError):
            return nearness_of_words([*dict.fromkeys(words)], tables, meaning) if meaning and words and tables else {}
        return {}

    def __call__(self, asked: Asked) -> list[Passage]:
        tables, passages = self.tables(), self._logs_to_search(asked.question)
        sought = Asked(asked.question, is_personal=True) if self._moves_on(asked, tables) else asked
        views, number = self.views(sought, tables), 0
        if self.database and self.database.read_closely(table for view in views for table in view.tables):
            views = self.views(sought, tables := self.tables())
        views = self._with_a_report_read(views)
        # What a follow-up counts was settled by the question before it.
        things = things_in(asked.question, has_meaning=bool(self._meaning) and not _follows(sought))
        whole = stems(in_words(self.folder.place.stem)) if self.folder else set()  # in cafe/, the cafe is every row
        things = [word for word in things if stems(word) - whole]
        nearness = self._nearness([*map(str.lower, things), *words_to_place(asked.question)], views)
        lacking = [strangers(things, view.tables, nearness) for view in views]
        for view, unknown in zip(views, lacking, strict=True):
            if number and view.tables and unknown and unknown == lacking[0] and views[0].tables:
                continue  # it lacks just what the likelier table lacks
            found = list(self._of_documents([*view.passages], view.line, tables))
            if view.tables:
                found.append(
                    self._of_tables(asked, view, tables, nearness.get(view.tables[0].name, {}))
                    | {"strangers": [] if view.term else unknown, "by_meaning": bool(self._meaning)}
                )
            if term := view.term:
                found[-1]["term"] = Term(sentence=term.sentence, measure=term.measure)
            for passage in found or ([self._of_nothing(tables)] if number or not passages else []):
                passage["view"] = number
                passages.append(passage)
            number += 1
        return passages
