"""Whether a question is for rows or for notes, by its English grammar.

A contract and a ledger speak of the same things, so a question's subject cannot tell them apart. Its verb can: rows
tell what has happened, and notes what is so, or must be.
"""

import re

from graph_agent.data.finding.period_words import MONTH

DONE = r"\w+ed|been|gone|come|cost|spent|paid|made|sold|done|brought|had|taken|given|put|lost|sent|got|run|bought"
HAPPENED = rf"did|was|were|came|went|(has|have|had)(n['’]t)?\b(?! to\b|.* got to\b).* ({DONE})"
IN_A_PERIOD = rf"so far|this (year|season|month)|still|yet|since|{MONTH}|q[1-4]|quarter"
ADDS_UP = (
    r"total|altogether|average|usual\w*|typical\w*|(percent\w*|share|proportion) of|as a percent\w*|by month|compare"
    r"|c[ao]mes? to|add up|cost(ing)? (me|us)|owe[sd]?|owing|outstanding|unpaid|br(ings?|ought) in|worth|spen[dt]\w*"
)
RANKS = r"most|least|(?!inter|inv|req|harv)\w{3,}est|best|worst|top"
MUST_OR_MAY = r"can(?! you)|could(?! you)|must|may I|should|needs? to|allowed|supposed|meant to|(have|has|got) to|if"
AS_A_RULE = r"(?<!I )(?<!we )do(?! (I|we) have)|does"
A_DOCUMENT = r"(the|my|our)( \w+)? (policy|agreement|contract|lease|handbook|notes|terms)"
WHOSE_WHAT = (
    rf"^(?!.*\b(how much|balance|pay|{ADDS_UP}|{RANKS})\b)\W*"
    r"(what(['’]?s| is) (my|our)|who(['’]?s| is)|(how|who|where|when) do (I|we))"
)
# Points for the rows, on the scale of ranking.py. All but the last are a logistic fit to the tuning questions.
CUES = [
    (re.compile(rf"\b({words})\b", re.IGNORECASE), points)
    for words, points in [
        (IN_A_PERIOD, 6),
        (ADDS_UP, 6),
        (RANKS, 4.5),
        (HAPPENED, 4),
        ("how many", 3),
        (AS_A_RULE, -2),
        (WHOSE_WHAT, -4.5),
        (MUST_OR_MAY, -5.5),
        (A_DOCUMENT, -5.5),
    ]
]
FURTHEST = 7  # past this, a file that the question names would lose to a table that it does not


def leaning_to_rows(question: str) -> float:
    """Below 0, it leans to the notes."""
    return max(-FURTHEST, min(sum(points for cue, points in CUES if cue.search(question[-500:])), FURTHEST))
