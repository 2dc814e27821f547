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
OTHERS = rf"(?:{OWNED}(?:{ITEM}, ){{0,5}}{ITEM} and )?"  # that come before it in a list
VERB = r"(?:set|put|is|are|was|were|be|been|get|got)\b"  # that makes what follows a thing that happened to it
END = r" ?(?:[,.?:)]|$)"
NOT = r"(?:\bnot|n['’]t|\bdont|\bnever)"
LEAVING_OUT = (
    rf"(?:{NOT} (?:count|includ)\w*|\b(?:(?:apart|aside) from|except|excl(?:\.|ude|uding)?|other than|besides|neither"
    r"|without(?: counting| including)?|ignor(?:e|ing)|disregard(?:ing)?|omit(?:ting)?|leav(?:e|ing) (?:out|aside)"
    r"|outside of|(?:all|(?:every|any)\w*(?: \w+)?) but)|(?:^|[,.?:] )(?:skip|forget))"
)
AFTERWARDS = rf"aside(?! for| from)|(?:excluded|excepted|left out|not (?:counted|included)){END}"


def _any_of(*wordings: str) -> re.Pattern[str]:
    return re.compile("|".join(wordings), re.IGNORECASE)


# In each wording, @ stands for the value.
LEFT_OUT = _any_of(
    rf"{LEAVING_OUT} {LINK}(?:\w+ )?@",
    rf"{LEAVING_OUT} {LINK}(?:{ITEM}, ){{0,5}}{ITEM},? (?:and|n?or) {LINK}@",  # the last of a list
    rf"{LEAVING_OUT} {LINK}(?:{ITEM}, ){{1,5}}@(?:, {ITEM}){{0,5}},? (?:and|n?or)\b",  # within one
    rf"\bleav(?:e|ing) {OWNED}(?:{ITEM} and {OWNED})?@(?: \w+){{0,3}} (?:out|aside)\b",
    rf"(?<!\bI )(?<!\bwe )@(?: (?!{VERB})\w+)? (?:{AFTERWARDS})",
)
SET_AGAINST = _any_of(
    rf"\b(?:minus|net of|before|rather than|instead of) {OTHERS}{OWNED}@",
    rf"(?<!look )(?<!looks )(?<!looked )(?<!looking )\bafter {OTHERS}{OWNED}@",
    rf"\bthan {LINK}@",
    rf"\bless {OWNED}@(?!.*\bthan\b)",
    r"@(?: \w+)? (?:is|are|was|were) (?:taken (?:off|out|away)|deducted|subtracted)\b",
)
DENIAL = rf"(?:{NOT}|\bto (?:be|get)|\bnon)(?:(?: I| we| they)? (?:been|yet|get|got|be|ever|\w+ly)){{0,3}}[ -]"
UNCLEAR = _any_of(
    f"{DENIAL}@",
    rf"\b(?:including|such as|even|outside) {OWNED}(?:\w+ (?:and|or) )?@",
    rf"\b(?:counting|with) {OWNED}@ (?:too|as well)\b|@ included{END}",
    rf"[,(] ?(?:and )?{OWNED}@(?: \w+)? (?:too|as well){END}",
    r"\bwhether(?: \w+){0,2} @|\byou @",
    rf"\b(?:after|before|since|until) {OWNED}(?:last|first|latest) @",
)
# What I invoiced has also the rows that were paid since.
AN_EARLY_STAGE = re.compile(r"invoiced?|bill(ed)?|order(ed)?|book(ed)?|quoted?|sen[dt]|submit(ted)?", re.IGNORECASE)
AS_MY_DEED = re.compile(r"(?<!was )(?<!were )\b(I|we)(['’]ve)? $", re.IGNORECASE)
HAS_STAYED = re.compile(rf"{NOT}|\b(still|yet|only|unpaid|open|outstanding|waiting)\b", re.IGNORECASE)
# Here the value's own words stand between two @.
IDIOM = _any_of(
    r"\b(?:every|\w{3,}est|most \w+) @single@",
    r"@running@ (?:total|balance|cost)|@standard@ deviation",
    r"\b(?:my|our) @(?:shop|store)@(?! sales)",  # which is all of the till's rows
)


def stance_on(question: str, start: int, stop: int) -> Stance:
    """Towards the words in that part of it."""
    before, after = question[:start][-REACH:], re.sub(r"^\w*(['’]s)?", "", question[stop:][:REACH])
    around = f"{before.replace('@', ' ')}@{after.replace('@', ' ')}"
    if LEFT_OUT.search(around):
        return "left out"
    words = question[start:stop].lower()
    is_a_deed = AN_EARLY_STAGE.fullmatch(words) and AS_MY_DEED.search(before)
    is_an_idiom = IDIOM.search(around.replace("@", f"@{words}@"))
    if UNCLEAR.search(around) or is_an_idiom or (is_a_deed and not HAS_STAYED.search(around)):
        return "unclear"
    return "set against" if SET_AGAINST.search(around) else "asked"
