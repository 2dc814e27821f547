"""Keeping untrusted text from acting on a terminal."""

import re
import unicodedata

JOINERS = "\u200c\u200d"  # part of ordinary Persian, Indic and emoji text


def visible(text: str, *, exact: bool = False) -> str:
    """Spells out what would move the cursor, recolour or reorder text. `exact` spells out all that is invisible."""

    def spelled(match: re.Match[str]) -> str:
        character = match[0]
        hidden = unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp")
        return ascii(character)[1:-1] if hidden and (exact or character not in JOINERS) else character

    return re.sub(r"[^ -~\n\t]", spelled, text)
