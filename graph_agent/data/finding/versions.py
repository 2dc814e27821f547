"""Which of two documents has replaced the other, by their names: terms 2023 and terms 2025, or terms OLD and terms."""

import re
from collections.abc import Collection
from functools import lru_cache

OLD = {"old", "previous", "superseded", "expired", "archive", "archived", "outdated"}
NEW = {"new", "current", "latest", "final", "updated", "revised"}
A_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d|-[01]\d)")  # and no month or day, as in a diary
A_VERSION = re.compile(r"(?<![a-z])(?:v|version|rev)[ ._]?(\d+)", re.IGNORECASE)


@lru_cache(maxsize=4096)  # each document is compared with many others
def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", A_VERSION.sub("", name.rpartition(".")[0].lower()))


def _subject(name: str) -> list[str]:
    """A word such as new counts only at the end, since New Street is a place."""
    words = [word for word in _words(name) if word not in OLD]
    return words[:-1] if NEW & {*words[-1:]} else words


def _edition(name: str) -> list[int]:
    return [int(number) for number in A_YEAR.findall(name)[-1:] + A_VERSION.findall(name)]


def replaces(one: str, other: str) -> bool:
    if _subject(one) != _subject(other):
        return False
    is_old, is_the_other_old = (bool(OLD & {*_words(name)}) for name in (one, other))
    return is_the_other_old if is_old != is_the_other_old else [] < _edition(other) < _edition(one)


def is_outdated(name: str, names: Collection[str]) -> bool:
    return any(replaces(other, name) for other in names)


def version_of(name: str, names: Collection[str]) -> str:
    """Said beside a document of which another version is shown too."""
    if is_outdated(name, names):
        return " (an old one, no longer in force)"
    return " (the current one)" if any(replaces(name, other) for other in names) else ""
