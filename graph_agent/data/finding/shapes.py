"""The shape of query that a question's wording asks for. A small model copies a shape, where it ignores advice."""

import re

# The first that matches counts. Each is written on a table that nobody has.
SHAPES = [
    (
        r"\b(average|typical|mean|usual)\b.*\b(month|monthly)\b|\b(a|per|each) month\b.*\baverage",
        "SELECT sum(x) / count(DISTINCT month) FROM t WHERE ...",
    ),
    (
        r"\b(go(ne)?|went) (up|down)|\b(rise|rose|increase\w*|chang\w+|grow|grew)\b",
        "SELECT x, min(day) AS since FROM t WHERE ... GROUP BY x ORDER BY since",
    ),
    (
        r"percent|\b(share|proportion|fraction)\b",
        "SELECT 100.0 * sum(CASE WHEN k = 'part' THEN x ELSE 0 END) / sum(x) FROM t  -- x is 1, to count rows",
    ),
    (
        r"\b(more|less|fewer|better|higher|bigger|cheaper)\b.*\b(or|than)\b(?! \W?\d)|\b(difference|compared?|versus|vs)\b",
        "SELECT k, sum(x) FROM t WHERE k IN ('a', 'b') GROUP BY k",
    ),
    (
        r"\b(latest|most recent\w*|at the end|current|closing|last time)\b|\bnow\W*$",
        "SELECT day, x FROM t ORDER BY day DESC LIMIT 1",
    ),
]


def shape_for(question: str) -> str:
    return next((shape for wording, shape in SHAPES if re.search(wording, question, re.IGNORECASE)), "")
