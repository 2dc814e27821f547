"""The words of a text that say what it is about."""

import re
from difflib import SequenceMatcher
from itertools import zip_longest

FILLER = frozenset(
    "a about after all also am an and any are as at be been before but by can could did do does each for from get give "  # noqa: SIM905
    "had has have how i if in into is it its just know many me much my no not of on or our out please say says should "
    "show so tell than that the their them then there these they this to up us was we were what whats when where "
    "which who whom why will with would you your der die das und ist ein eine wie den le la les de el los que un une "
    "est es en".split()
)
ALIKE = 0.86  # more than Jon is like John, or Marian like Marion
ENDING = re.compile(r"(?<=\w{3})(ies?|ings?|ed|es?|(?<!s)s|(?<![aeou])y)$")  # class and tray have none
# Art and Dry are words of their own.
MAY_BE_SHORT = re.compile(r"\b(?![AEIOU]\w\w[es]?\b|\w+[yY]\b)(?:[A-Z][a-z]{2,}|[A-Z]{4,})\b")


def content_words(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text.lower())
    return list(dict.fromkeys(word for word in words if word not in FILLER and (len(word) > 1 or not word.isascii())))


def stems(text: str) -> set[str]:
    """Crude, and enough to tell that two texts speak of the same thing."""
    return {ENDING.sub("", word)[:6] for word in content_words(text)}


def has_a_short_form(text: str, word: str) -> bool:
    """Mkt for market, or AMZN for Amazon. Three capitals are more often initials: GST is no guest."""
    if not re.fullmatch(r"[a-z]{5,}", word := word.lower()):
        return False
    letters = word.removesuffix("s").removesuffix("e")
    short = word[0] + "".join(f"{letter}?" for letter in letters[1:-1] if letter not in "aeiou") + letters[-1:]
    found = (re.fullmatch(f"({short})e?s?", each.lower()) for each in MAY_BE_SHORT.findall(text))
    return any(each and 2 < len(each[1]) < len(letters) for each in found)


def is_a_slip_of(one: str, other: str) -> bool:
    """Grocries is one of Groceries. Flat A is none of Flat B, nor Uninsured of Insured."""
    words = [text.lower().split() for text in (one, other)]
    unlike = [pair for pair in zip_longest(*words, fillvalue="") if pair[0] != pair[1]]
    if len(unlike) != 1 or not all(map(str.isalpha, unlike[0])):
        return False
    a, b = unlike[0]
    return a[0] == b[0] and abs(len(a) - len(b)) <= 1 and SequenceMatcher(None, a, b).ratio() > ALIKE


def draws_on(question: str, answer: str, passage: str) -> bool:
    """Whether the passage is about most of the question, or gave the answer much of what is new in it."""
    asked, found = stems(question), stems(passage)
    new = stems(answer) - asked
    return len(asked & found) * 3 >= len(asked) * 2 > 0 or len(new & found) * 2 >= len(new) > 0
