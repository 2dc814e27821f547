"""What a change would do, as it is told before the change is made."""

from collections.abc import Mapping
from typing import NamedTuple


class Effect(NamedTuple):
    text: str
    reach: dict[str, int] | None = None  # for a database: how many rows each of its effects touches


class WouldFail(ValueError):
    """The change cannot work, so nobody is asked to approve it."""


def reaches_further(real: Mapping[str, int], shown: Mapping[str, int]) -> bool:
    return any(effect not in shown or rows > shown[effect] for effect, rows in real.items())
