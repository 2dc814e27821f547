"""What a question leaves out is never put into its query as what it asks for."""

import pytest
from rig import ask, folder
from test_queries import block

from graph_agent.data.finding.stance import stance_on

SHOPPING = """Day,Shop,Cost
2026-01-05,Oak Stores,1
2026-01-09,Elm Cafe,2
2026-02-11,Rent,4
2026-02-20,BP Ashford,8
2026-03-02,Oak Stores,16
2026-03-03,Rent,32
"""


@pytest.mark.parametrize(
    ("stance", "question"),
    [
        ("left out", "Leaving rent aside, what did I spend?"),
        ("left out", "What did I spend? Leave the rent out"),
        ("left out", "Rent aside what did I spend?"),
        ("left out", "Rent excluded, what did I spend?"),
        ("left out", "What did I spend on everything but rent?"),
        ("left out", "Don't count my monthly rent: what did I spend?"),
        ("left out", "What did I spend except on food, rent and fuel?"),
        ("left out", "What went on neither food nor rent?"),
        ("set against", "What is left after rent?"),
        ("set against", "My spending less the rent?"),
        ("set against", "My spending once rent is taken off?"),
        ("unclear", "What did I spend that wasn't rent?"),
        ("unclear", "What did I spend, rent included?"),
        ("unclear", "What did outside rent cost?"),
        ("asked", "How much rent have I set aside?"),
        ("asked", "How many rent payments were excluded?"),
        ("asked", "Which months' rent was excluded?"),
        ("asked", "Ignoring VAT, rent in March?"),
        ("asked", "Apart from food what did I spend on fuel and rent?"),
        ("asked", "Did I pay less rent than last year?"),
        ("asked", "Who looks after rent?"),
        ("asked", "What is the rent outside of term?"),
        ("asked", "Counting rent only, what did I spend?"),
        ("asked", "Without me@home, what is the rent?"),
    ],
)
def test_stance_on_a_word(stance, question):
    at = question.lower().index("rent")
    assert stance_on(question, at, at + 4) == stance


@pytest.mark.parametrize(
    ("question", "fees"),
    [
        ("What fees have I invoiced?", 3),
        ("What fees have I invoiced and not had yet?", 1),
        ("What are the invoiced fees?", 1),
        ("What fees have I been paid?", 2),
        ("What fees haven't I actually been paid?", 3),
    ],
)
def test_stage_is_picked_only_where_rows_must_be_at_it(question, fees, tmp_path):
    desk = folder(tmp_path, {"jobs.csv": "Job,Fee,Stage\nRoof,1,Invoiced\nWall,2,Paid\n"})
    assert ask(question, block("SELECT sum(fee) FROM jobs"), "That is it.", workspace=desk).table["rows"] == [[fees]]


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("Leaving rent aside, what did my shopping cost?", [[27]]),
        ("What did my shopping cost, leaving March out?", [[15]]),
        ("What did my shopping cost excluding Oak in March?", [[32]]),
        ("What did my shopping cost, net of rent?", [[63]]),
        ("What did my shopping cost at Oak and BP?", [[25]]),
        ("WHAT DID MY SHOPPING COST, BP AND ALL?", [[63]]),
        ("What did my shopping cost from January to February?", [[15]]),
        ("How much did my shopping cost go up from January to March?", [["2026-03", 48], ["2026-01", 3]]),
        ("What is the gap in shopping cost between January and March?", [["2026-03", 48], ["2026-01", 3]]),
    ],
)
def test_query_with_no_condition_gets_those_that_were_meant(question, rows, tmp_path):
    desk = folder(tmp_path, {"shopping.csv": SHOPPING})
    assert ask(question, block("SELECT sum(cost) FROM shopping"), "That is it.", workspace=desk).table["rows"] == rows
