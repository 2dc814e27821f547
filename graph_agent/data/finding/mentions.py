"""The columns and values of a table that a question names."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from graph_agent.data.finding.direction import RECEIVED, direction_asked, holds_both_ways
from graph_agent.data.finding.general_words import ASIDES, OF_ANY_TABLE
from graph_agent.data.finding.stance import Stance, stance_on
from graph_agent.data.finding.states import states_meant
from graph_agent.data.names import in_words, literal, quoted, spelled_out, spelling
from graph_agent.data.tables.money import CARD
from graph_agent.data.tables.profile import Profile
from graph_agent.data.tables.sample import ADDED_TAX, FEW, Column
from graph_agent.parsing import times
from graph_agent.parsing.words import has_a_short_form, stems

ANY_TAX = f"{ADDED_TAX}|tax"
WITH_TAX, WITHOUT_TAX = r"inc(l\w*)?\.?|with|plus", r"before|ex(cl\w*)?\.?|without|net of|less|pre"
# The added columns that are shown only to a question that may need them.
ASKED_FOR = {
    "quarter": r"quarter|\bq[1-4]\b",
    "year": r"(each|which|what|per|by) year|yearly",
    "weekday": rf"{times.WEEKDAY[:-2]}|weekend|weekday|day of the week",
    "hours": r"\bhours?\b",
    "still_owed": r"\b(ow(e[sd]?|ing)|outstanding|unpaid|arrears|behind|in full|(left|still|yet) to (pay|come))\b",
    "before_tax": rf"\b({WITHOUT_TAX})[ -](the )?({ANY_TAX})\b",
    "with_tax": rf"\b({WITH_TAX})[ -](the )?({ANY_TAX})\b",
    "file": r"\b(file|sheet|export)s?\b",
}
WAITING = re.compile(r"\b(days|long|late|wait|quick|fast|slow|delay|takes? to|took|advance|ahead)", re.IGNORECASE)
SPENDING = re.compile(
    r"\b(spen[dt]\w*|expens\w+|outgoings?|purchases?|costs?|(I|we) (pay|paid)|my \w+ payment)\b", re.I
)
RECEIVING = re.compile(
    r"\b(net|income|earn|refund|profit|receiv|minus|ma[dk]e\b|left|back|(c[ao]me|coming) in|pa(y|id) off)", re.I
)
BOTH_WAYS = re.compile(rf"{SPENDING.pattern}|\b(net|minus|less|after|than|back|owe\w*|and|or)\b", re.IGNORECASE)
KEPT = re.compile(r"\b(save|profit|surplus|net|overspen[dt])\b", re.IGNORECASE)  # what came in, less what went out
A_USE = re.compile(r"^(?!.*\b(read\w*|meter)\b).*\b(use|used|usage|consum\w+)\b", re.IGNORECASE)
COLLECTING = re.compile(r"\b(receive|collect|(br(ought|ing)|c[ao]me) in\b)", re.IGNORECASE)
CHARGING = r"\b(charg|bill|invoic|due|expect|should|percent|share|proportion|than)|%"
IN_A_LIST = re.compile(r"\b(and|or|than|versus|vs|plus|minus|ahead of) (\w+ )?$", re.IGNORECASE)
COMMON = stems("payment paid total money cost spend month year week day time number only most monthly weekly daily")
NO_NAME_ALONE = (COMMON | OF_ANY_TABLE | stems(" ".join([*ASIDES, "best need set"]))) - stems("cash sheet")
# After these comes a verb, as in "can you state" and "did we service".
BEFORE_A_VERB = re.compile(r"\b(I|we|you|I m|please)( just)? $", re.IGNORECASE)
AN_ORDER = re.compile(r"\w+ (the|my|our|me|out|up)\b", re.IGNORECASE)
BOUGHT = re.compile(
    r"(?i)\b(spen[dt] on|pa(y|id) for)( the| my| our)? (?P<thing>[^\W\d]{3,}( [^\W\d]{3,})??)"
    r"(?=$| (in|so|this|last|since|during|altogether|overall)\b)"
)
A_YEAR = re.compile(rf"(?i)\b(?:in|during|since|until|before|after|of|{times.MONTH}) (\d{{4}})\b")
KINDS = 30  # with no more values than this, one word of the question may stand for one


Nearness = dict[str, dict[str, float]]  # in meaning, of each word of a question to each name and value of a table


class Named(NamedTuple):
    column: str
    value: str
    operator: str = "="
    until: str = ""

    @property
    def name(self) -> str:
        """Of its column, without the table."""
        return re.sub(r"^date\((.*)\)$", r"\1", self.column).rpartition(".")[2].strip('"')

    def __str__(self) -> str:
        if self.until:
            return f"{self.column} {self.operator} {literal(self.value)} AND {literal(self.until)}"
        return f"{self.column} {self.operator} {literal(self.value)}"


def schema_words(table: Profile) -> set[str]:
    names = (column.name for column in table.columns if column.is_named_by_the_file)
    as_a_verb = re.sub(r"([bdgmnprt])\1ing\b", r"\1", table.title)  # not in `stems`: Shopping is no value for "shop"
    titles = [table.name, table.title, as_a_verb, "credit card" if CARD.search(table.title) else ""]
    return stems(" ".join(f"{in_words(name)} {spelled_out(name)}" for name in [*titles, *names]))


def table_words(table: Profile) -> set[str]:
    """Those of its name, its headings and its values."""
    return schema_words(table) | stems(" ".join(value for column in table.columns for value in column.values))


def columns_asked_for(question: str, table: Profile) -> list[str]:
    asked = [name for name, words in ASKED_FOR.items() if re.search(words, question, re.IGNORECASE)]
    words, is_about_a_wait = stems(question), WAITING.search(question)
    for column in table.columns:
        said = stems(" ".join([in_words(column.name), *(column.values if column.is_dull else ())]))
        is_a_label = column.kind == "text" and not column.summed_as and not column.is_aside
        is_for_the_model = not column.sql and (column.is_shown or is_a_label)
        is_spoken_of = said & words if column.share_filled else said <= words
        if (is_for_the_model and is_spoken_of) or (column.role == "span" and is_about_a_wait):
            asked.append(column.name)
    return asked


def is_about_spending(question: str) -> bool:
    return bool(SPENDING.search(question)) and not RECEIVING.search(question)


def may_ask_for_a_balance(question: str) -> bool:
    """And not for the money that moved."""
    has_moved = is_about_spending(question) or direction_asked(question) or KEPT.search(question)
    return "balance" in question.lower() or not has_moved


def _side_without_rows(question: str, table: Profile) -> list[str]:
    """What a tenant has paid is money in, where the tenant's rows have nothing else."""
    if not holds_both_ways(table) or BOTH_WAYS.search(question) or direction_asked(question):
        return []
    named = [each for each in named_values(question, [table]) if each.operator == "="]
    sides = [c.name for c in table.columns if any(each.value in c.empty_for.get(each.name, ()) for each in named)]
    return [] if sides[1:] else sides


def columns_beside_the_point(question: str, table: Profile) -> list[str]:
    """A small model works money in or a balance into a query on spending, and takes a charge for a payment."""
    if (owed := table.column("still_owed")) and owed.part_of and COLLECTING.search(question):
        is_compared = re.search(rf"{ASKED_FOR['still_owed']}|{CHARGING}", question, re.IGNORECASE)
        return [] if is_compared else [owed.part_of]
    if RECEIVED.search(question) and table.column("money_in") and not BOTH_WAYS.search(question):
        return ["money_out"]
    if A_USE.search(question) and (readings := [c.name for c in table.columns if c.role == "reading" and c.summed_as]):
        return readings
    sides = ["money_in"] if is_about_spending(question) else _side_without_rows(question, table)
    has_a_use = "balance" in question.lower() or (may_ask_for_a_balance(question) and not sides)
    return sides + [column.name for column in table.columns if column.role == "balance" and not has_a_use]


def _mention(value: str, question: str, names: set[str], pairs: list[str]) -> range | None:
    """Where the question has the whole value (Asia in Asian), two of its words, or one as a name."""
    words = spelling(value)
    initials = words[:2] if re.match(r"[A-Z]{2} ", words) and not question.isupper() else ""  # BP, of BP Connect
    by_initials = re.search(rf"\b{initials}\b", question) if initials else None
    is_a_code = (words.isupper() and len(words) <= 3) or len(words) <= 2
    if not is_a_code:
        words, question = words.lower(), question.lower()
    parts = [(pair, "s?") for pair in pairs if f" {pair} " in f" {words} "]
    parts += [(word, "s?") for word in words.split() if {word.lower(), f"{word.lower()}s"} & names]
    for phrase, endings in [(words, "(s|es|n|an)?"), *parts]:
        if phrase in question and (found := re.search(rf"\b{re.escape(phrase)}{endings}\b", question)):
            return range(*found.span())
    return range(*by_initials.span()) if by_initials else None


def _has_the_root(value: str, word: str, stem: str) -> bool:
    """Roofing has that of roofer. Appeal only begins like appear, and Shop.com like come."""
    trade = re.fullmatch(r"(\w{3,})er(s|y|ies)?", word.lower())
    if has_a_short_form(value, word) or (trade and f"{trade[1]}ing" in spelling(value).lower().split()):
        return True
    if len(stem) <= 3 and word.lower() == f"{stem}e":
        return f" {word.lower()}" in f" {spelling(value).lower()}"
    pairs = (sorted((stem, other), key=len) for other in stems(value))
    return any(short == long or (len(short) >= 5 and long.startswith(short)) for short, long in pairs)


def _stands_for(word: re.Match[str], stem: str, value: str, column: Column) -> bool:
    """A verb is no thing's name. Of a status such as Rider cancelled, only the verb is."""
    said, words = word[0].lower(), spelling(value).lower().split()
    if (column.is_a_status or column.voids) and words[-1].endswith("ed"):
        return _has_the_root(words[-1], said, stem)
    is_a_verb = BEFORE_A_VERB.search(word.string[: word.start()]) or (not word.start() and AN_ORDER.match(word.string))
    is_a_state = said.endswith("ed") and said not in words  # finished is no Cut & Finish
    return not (words[1:] and (is_a_state or (is_a_verb and {said, f"{said}s"} & set(words))))


def _by_one_word(question: str, column: Column, schema: set[str]) -> Iterator[tuple[range, str]]:
    """The plumber is Pipewise Plumbing, if no other value of the column has that word."""
    for word in re.finditer(r"[^\W\d]{3,}", question) if column.is_shown and len(column.values) <= KINDS else ():
        if (stem := "".join(stems(word[0]))) and stem not in schema and word[0].lower() not in times.MONTH_NUMBERS:
            having = [value for value in column.values if _has_the_root(value, word[0], stem)]
            is_short = len(having) == 1 and len(having[0].split()) <= (5 if column.values[4:] else 8)
            if is_short and stem not in NO_NAME_ALONE and _stands_for(word, stem, having[0], column):
                yield range(*word.span()), having[0]


def _by_a_shared_word(question: str, table: Profile, schema: set[str]) -> Iterator[tuple[range, Named]]:
    """Crab is Brown crab and Velvet crab, in a column that has other things too."""
    kinds = [c for c in table.columns if c.is_shown and not c.role and not c.voids and len(c.values) <= FEW]
    for word in re.finditer(r"[^\W\d]{4,}", question) if kinds else ():
        said = word[0].lower().removesuffix("s")
        if not stems(said) - schema - NO_NAME_ALONE or said in times.MONTH_NUMBERS:
            continue
        has_it = re.compile(rf"(?i)\b{said}s?\b").search
        for column in kinds:
            having = [*filter(has_it, column.values)]
            are_names = all(len(v.split()) <= 3 or re.search(rf"\S \W*{said.title()}", v) for v in having)
            is_a_group = 1 < len(having) <= len(column.values) / 2 and are_names
            if is_a_group:
                yield range(*word.span()), Named(f"{quoted(table.name)}.{quoted(column.name)}", f"%{said}%", "LIKE")


def _by_what_was_bought(question: str, table: Profile, schema: set[str]) -> Iterator[tuple[range, Named]]:
    """Vacuum bags are "Jumbo Vacuum Storage Bag", among more descriptions than the model is shown."""
    bought = BOUGHT.search(question)
    words = [word.lower().removesuffix("s") for word in bought["thing"].split()] if bought else []
    if not bought or not all(
        stems(word) - schema - NO_NAME_ALONE and word not in times.MONTH_NUMBERS for word in words
    ):
        return
    has_it = re.compile("(?i)" + ".*".join(rf"\b{word}(e?s)?\b" for word in words)).search
    having = [c for c in table.columns if c.is_shown and not c.role and any(map(has_it, c.values))]
    if len(having) == 1 and len(having[0].values) > KINDS:
        column = f"{quoted(table.name)}.{quoted(having[0].name)}"
        yield range(*bought.span("thing")), Named(column, f"%{'%'.join(words)}%", "LIKE")


def _is_in_a_list(question: str, place: range) -> bool:
    return bool(
        IN_A_LIST.search(question[: place.start])
        or re.match(r" (and|or|minus|plus|versus|vs) ", question[place.stop :])
    )


def _mentions(question: str, tables: list[Profile]) -> Iterator[tuple[range, Named]]:
    """Of a question as `spelling` gives it. Each place in it has only its best."""
    schema = {word for table in tables for word in schema_words(table)}
    names = {word.lower() for word in question.split()[1:] if not word.islower() and len(word) > 2}
    years = {month[:4] for table in tables for column in table.columns for month in column.months}
    periods = {*times.MONTH_NUMBERS, *(years & set(A_YEAR.findall(question)))}
    names = {name for name in names if stems(name) - schema and name not in periods}
    pairs = [f"{one} {other.removesuffix('s')}" for one, other in pairwise(question.lower().split())]
    pairs = [pair for pair in pairs if len(stems(pair) - schema - COMMON) == 2 and not re.search(r"\d", pair)]
    # A cash book may have cash among its values. The tables of a database are named for what its values point to.
    titles = stems(in_words(" ".join(table.name for table in tables if table.files)))
    own = [column for table in tables for column in table.columns if not column.sql]
    used, empty = (stems(in_words(" ".join(c.name for c in own if bool(c.share_filled) == f))) for f in (True, False))
    headings = (schema - titles - empty) | used
    found = [
        (place, value, f"{quoted(table.name)}.{quoted(column.name)}")
        for table in tables
        for column in table.columns
        for value in (column.values if column.is_shown and column.role != "period" else ())
        if (place := _mention(value, question, names, pairs)) and not value.isdigit() and stems(value) - headings
    ]
    loosely = [
        (place, value, f"{quoted(table.name)}.{quoted(column.name)}")
        for table in tables
        for column in table.columns
        for place, value in _by_one_word(question, column, schema)
    ]
    taken: set[int] = set()
    asked = stems(question)
    places, settled = [place for place, _, _ in loosely], {column for _, _, column in found}
    loosely = [
        (place, value, column)
        for place, value, column in loosely
        if places.count(place) == 1 and (column not in settled or _is_in_a_list(question, place))
    ]
    found.sort(key=lambda match: (-len(match[0]), len(match[1]), -len(asked & stems(match[2]))))
    columns = set()
    for place, value, column in found + loosely:
        if taken.isdisjoint(place):
            taken.update(place)
            columns.add(column)
            is_the_only = (
                len(spelling(value)) <= len(place) or [match[::2] for match in found].count((place, column)) <= 1
            )
            said = question[place.start : place.stop]
            pattern = f"%{said if said.lower() in value.lower() else said.removesuffix('s')}%"
            yield place, Named(column, value) if is_the_only else Named(column, pattern, "LIKE")
    finders = (_by_a_shared_word, _by_what_was_bought)
    for place, named in (each for find in finders for table in tables for each in find(question, table, schema)):
        if taken.isdisjoint(place) and named.column not in columns:
            taken.update(place)
            columns.add(named.column)
            yield place, named


def _stance_at(question: str, place: range) -> Stance:
    """`place` is in its spelling, which has lost the commas."""
    spelled, words = spelling(question), list(re.finditer(r"[^\W_]+", question))
    first, last = (words[spelled.count(" ", 0, at)] for at in (place.start, place.stop - 1))
    return stance_on(question, first.start(), last.end())


def named_values(question: str, tables: list[Profile]) -> list[Named]:
    """In the question's order. A small model puts every one into its query."""
    mentions = sorted(_mentions(spelling(question), tables), key=lambda mention: mention[0].start)
    stances = [(named, _stance_at(question, place)) for place, named in mentions]
    asked = {named.column for named, stance in stances if stance == "asked"}
    comparisons = []
    for named, stance in stances:
        if stance == "left out":
            comparisons.append(named._replace(operator="!=" if named.operator == "=" else "NOT LIKE"))
        elif stance == "asked" or (stance == "set against" and named.column in asked):
            comparisons.append(named)
    for table in tables[:1]:
        for column, values, operator in states_meant(question, table):
            name = f"{quoted(table.name)}.{quoted(column.name)}"
            comparisons += [Named(name, value, operator) for value in values if name not in asked]
    return list(dict.fromkeys(comparisons))
