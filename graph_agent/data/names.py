"""Names in SQL."""

import re
import sqlite3
import unicodedata
from contextlib import closing, suppress
from functools import cache, lru_cache

LEGAL_FORMS = re.compile(r"^the | (ltd|limited|inc|llc|llp|plc|pty|co|corp|gmbh|bv|sarl)\b")
# SQLite takes these as names. sqlglot does not, and a query that it cannot read gets no mend and no reading.
OTHER_KEYWORDS = re.compile(
    "any|cross|cube|current_user|fetch|for|glob|grant|[ir]?like|inner|lateral|lock|offset|outer|partitioned_by|qualify"
    "|regexp|revoke|rollback|rollup|tablesample|uncache|window|with|xor",
    re.IGNORECASE,
)
ABBREVIATIONS = {"hrs": "hours", "mins": "minutes", "qty": "quantity", "amt": "amount", "dept": "department"}
SHORT_FORMS = {"street": "st", "road": "rd", "avenue": "ave", "lane": "ln", "drive": "dr", "and": ""}


def sql_name(text: str) -> str:
    """Net Amount is net_amount."""
    plain = re.sub(r"(?<=[a-z])[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower()))
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFC", plain)).strip("_")


@cache
def quoted(name: str) -> str:
    """In quotes only where they are needed, since a model copies what it is shown."""
    if OTHER_KEYWORDS.fullmatch(name):
        return in_quotes(name)
    with closing(sqlite3.connect(":memory:")) as probe, suppress(sqlite3.Error):
        if re.fullmatch(r"[^\W\d]\w*", name) and probe.execute(
            f"SELECT {name} FROM (SELECT 7 `{name}`)"
        ).fetchone() == (7,):
            return name
    return in_quotes(name)


def literal(value: object) -> str:
    if not isinstance(value, str):
        return "NULL" if value is None else "x''" if isinstance(value, bytes) else str(value)
    return "'" + value.replace("'", "''") + "'"


def in_words(name: str) -> str:
    """net_amount and NetAmount are net amount."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower()


def spelled_out(name: str) -> str:
    """In words, and hrs as hours."""
    return " ".join(ABBREVIATIONS.get(word, word) for word in in_words(name).split())


def in_quotes(name: str) -> str:
    """For SQL of our own that sqlglot reads, which has more keywords than SQLite."""
    return '"' + name.replace('"', '""') + '"'


def spelling(text: str) -> str:
    """Its letters and digits, with one space wherever anything else stood."""
    return " ".join(re.findall(r"[^\W_]+", text))


@lru_cache(maxsize=10_000)
def plain_name(text: str) -> str:
    """What Acme, ACME Ltd and Acme Ltd. have in common. Signs that tell values apart stay, as in A+ and C#."""
    words = LEGAL_FORMS.sub("", " ".join(re.sub(r"(?<!\d)[.,]|[.,](?!\d)|['’&]", "", text.casefold()).split()))
    return " ".join(filter(None, (SHORT_FORMS.get(word, word) for word in words.split()))) or text
