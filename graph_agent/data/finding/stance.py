"""Whether a question asks for a value or a period that it names, or leaves it out, in English.

What code takes for asked is put into the query. So where the wording may mean either, code says nothing.
"""

import re
from typing import Literal

Stance = Literal["asked", "left out", "set against", "unclear"]

REACH = 100  # characters
OWNED = r"(?:(?:the|my|our|any|all) )?"
LINK = rf"(?:(?:at|on|in|from|for|to|of|about) )?{OWNED}"
ITEM = r"[\w'’&.-]+(?: [\w'’&.-]+)?"
VERB = r"(?:set|put|is|are|was|were|be|been|get|got)\b"  # that makes what follows a thing that happened to it
END = r" ?(?:[,.?:)]|$)"
NOT = r"(?:\bnot|n['’]t|\bdont|\bnever)"
LEAVING_OUT = (
    rf"(?:{NOT} (?:count|includ)\w*|\b(?:(?:apart|aside) from|except|excl(?:\.|ude|uding)?|other than|besides|neither"
    r"|without(?: counting| including)?|ignor(?:e|ing)|disregard(?:ing)?|omit(?:ting)?|leav(?:e|ing) (?:out|aside)"
    r"|outside of|(?:all|(?:every|any)\w*(?: \w+)?) but)|(?:^|[,.?:] )(?:skip|forget))"
)
# It may stand after an adjective, or later in a list. A comma counts only in a list that goes on to an "and".
LEFT_OUT = re.compile(
    rf"{LEAVING_OUT} {LINK}(?:(?:\w+ )?@|(?:{ITEM}, ){{0,5}}{ITEM},? (?:and|n?or) {LINK}@"
    rf"|(?:{ITEM}, ){{1,5}}@(?:, {ITEM}){{0,5}},? (?:and|n?or)\b)"
    rf"|\bleav(?:e|ing) {OWNED}(?:{ITEM} and {OWNED})?@(?: \w+){{0,3}} (?:out|aside)\b"
    rf"|@(?: (?!{VERB})\w+)? (?:aside(?! for| from)|(?:excluded|excepted|left out|not (?:counted|included)){END})",
    re.IGNORECASE,
)
SET_AGAINST = re.compile(
    rf"\b(?:minus|net of|(?<!look )(?<!looks )(?<!looked )(?<!looking )after|before|rather than|instead of) {OWNED}@"
    rf"|\bless {OWNED}@(?!.*\bthan\b)|@(?: \w+)? (?:is|are|was|were) (?:taken (?:off|out|away)|deducted|subtracted)\b",
    re.IGNORECASE,
)
# Denied, or only spoken of: everyone including Moss, and the largest single order.
UNCLEAR = re.compile(
    rf"(?:{NOT}|\bto be|\bnon)(?: been| yet| get| be)?[ -]@"
    rf"|\b(?:including|such as|even|outside) {OWNED}(?:\w+ (?:and|or) )?@"
    rf"|\bwhether(?: \w+){{0,2}} @|@ included{END}|\b(?:counting|with) {OWNED}@ (?:too|as well)\b",
    re.IGNORECASE,
)
ONE_ROW = re.compile(r"\b(every|\w{3,}est|most \w+) $", re.IGNORECASE)


def stance_on(question: str, start: int, stop: int) -> Stance:
    """Towards the words in that part of it."""
    before, after = question[:start][-REACH:], re.sub(r"^\w*(['’]s)?", "", question[stop:][:REACH])
    around = f"{before.replace('@', ' ')}@{after.replace('@', ' ')}"
    if LEFT_OUT.search(around):
        return "left out"
    if UNCLEAR.search(around) or (question[start:stop].lower() == "single" and ONE_ROW.search(before)):
        return "unclear"
    return "set against" if SET_AGAINST.search(around) else "asked"
