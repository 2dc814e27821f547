"""A folder whose contract speaks of the same things as its ledger."""

import pytest
from rig import ask, folder, stubborn
from test_queries import block

from graph_agent import Agent
from graph_agent.data.finding.leaning import leaning_to_rows

FILES = {
    "ledger.csv": "Date,Berth,Account,Debit,Credit\n"
    + "".join(
        f"2026-0{month}-01,North,Mooring,,300\n2026-0{month}-02,South,Mooring,,200\n"
        f"2026-0{month}-20,North,Agent fee,30,\n2026-0{month}-21,South,Agent fee,20,\n"
        for month in (3, 4, 5)
    ),
    "dredging.csv": "Date,Berth,Firm,Cost\n2026-03-09,North,Mudlark,90\n2026-04-09,South,Mudlark,70\n"
    "2026-04-11,North,Siltex,40\n",
    "agreement.txt": "The agent fee is taken monthly. Mooring is paid in advance.\nDredging needs a permit.\n",
}


def shown_last(root, *questions, replies=("Done.",), files=FILES):
    agent, thread = Agent(model := stubborn(*replies), workspace=folder(root, files)), None
    for question in questions:
        first = len(model.requests)
        thread = agent.ask(question, thread).thread
    return model.requests[first][-1].text


@pytest.mark.parametrize(
    ("question", "sign"),
    [
        ("What has the hedge cost me?", 1),
        ("what do the tolls come to?", 1),
        ("Tolls in March?", 1),
        ("Can you tell me how much went on tolls?", 1),
        ("Which toll was the dearest?", 1),
        ("How much is a toll?", 0),
        ("How much interest is there?", 0),
        ("What does the agent take?", -1),
        ("How many guests can we bring?", -1),
        ("How long have I got to appeal?", -1),
        ("What's my member number?", -1),
        ("What was the toll in the old agreement?", -1),
    ],
)
def test_what_happened_leans_to_the_rows_and_what_holds_to_the_notes(question, sign):
    leaning = leaning_to_rows(question)
    assert (leaning > 0) - (leaning < 0) == sign


@pytest.mark.parametrize(
    ("question", "has_the_table", "has_the_notes"),
    [
        ("What has the agent fee come to?", True, False),
        ("When do I have to pay the agent fee?", False, True),
        ("The agent fee?", True, True),
        ("What does South pay for mooring?", True, False),
    ],
)
def test_grammar_chooses_between_sources_on_one_subject(question, has_the_table, has_the_notes, tmp_path):
    shown = shown_last(tmp_path, question)
    assert ("CREATE TABLE ledger" in shown, "taken monthly" in shown) == (has_the_table, has_the_notes)


def test_source_that_the_grammar_passed_over_is_tried_next(tmp_path):
    replies = ["The table has no column for a permit.", "A permit."]
    result = ask("What was needed for dredging in March?", *replies, workspace=folder(tmp_path, FILES), attempts=3)
    assert (result.answer, result.sources) == ("A permit.", ["agreement.txt"])


NORTH = [block("SELECT sum(money_in) FROM ledger WHERE berth = 'North' AND month = '2026-04'"), "It was 300.", "Done."]


@pytest.mark.parametrize(
    ("question", "table", "named"),
    [
        ("And what has Mudlark cost me?", "dredging", "dredging.firm = 'Mudlark'"),
        ("and what did dredging cost there?", "dredging", "dredging.berth = 'North'"),
        ("What did dredging cost that month?", "dredging", "month = '2026-04'"),
        ("what about dredging?", "dredging", "month = '2026-04'"),
        ("And South?", "ledger", "ledger.berth = 'South'"),
        ("What did that cost?", "ledger", ""),
        ("and without the dredging?", "ledger", ""),
    ],
)
def test_follow_up_on_a_new_subject_moves_on_with_what_it_points_at(question, table, named, tmp_path):
    shown = shown_last(tmp_path, "What mooring came in for North in April?", question, replies=NORTH)
    assert f"CREATE TABLE {table}" in shown
    assert shown.partition("names: ")[2].partition("\n")[0] == named


def test_follow_up_on_another_table_is_not_held_to_the_question_before(tmp_path):
    replies = [block("SELECT count(*) FROM ledger"), "12.", block("SELECT sum(cost) FROM dredging"), "200."]
    agent = Agent(stubborn(*replies), workspace=folder(tmp_path, FILES))
    thread = agent.ask("How many ledger lines are there?").thread
    assert agent.ask("And what has dredging cost?", thread).table["rows"] == [[200]]


@pytest.mark.parametrize(
    ("question", "sides"),
    [
        ("What has been paid for mooring?", ["money_in"]),
        ("What has the agent fee come to?", ["money_out"]),
        ("What did mooring make after fees?", ["money_in", "money_out"]),
        ("What did I spend on mooring?", ["money_out"]),
        ("What has North come to in the ledger?", ["money_in", "money_out"]),
    ],
)
def test_side_that_the_named_rows_never_have_is_not_described(question, sides, tmp_path):
    shown = shown_last(tmp_path, question)
    assert [side for side in ("money_in", "money_out") if f"{side},  --" in shown] == sides


def test_balance_is_not_described_beside_one_payer(tmp_path):
    files = {
        "bank.csv": "Date,Payee,Amount,Balance\n2026-03-01,Trust,500,600\n2026-03-02,Shop,-20.25,579.75\n"
        "2026-03-03,Shop,-9.50,570.25\n2026-03-04,Trust,400,970.25\n2026-03-05,Shop,-70.15,900.10\n"
    }
    assert "balance,  --" not in shown_last(tmp_path, "How much has Trust paid?", files=files)
    assert "balance,  --" in shown_last(tmp_path, "What was the balance when Trust paid?", files=files)


METER = "Read on,Water reading (litres)\n" + "".join(f"2026-0{n}-01,{9000 + 70 * n * n}\n" for n in range(1, 8))
HOURS = "Date,Hours\n2026-03-01,4\n2026-03-02,5\n"
BANK = "Date,Payee,Amount\n2026-03-01,Trust grant,500\n2026-03-02,Shop,-20\n2026-04-01,Trust grant,400\n"


@pytest.mark.parametrize(
    ("question", "files", "is_paired"),
    [
        ("What did the water I used in March cost?", {"meter.csv": METER, "n.txt": "Unit rate 2p per litre."}, True),
        ("How much water did I use in March?", {"meter.csv": METER, "n.txt": "Unit rate 2p per litre."}, False),
        ("How much grant am I due?", {"hours.csv": HOURS, "n.txt": "The grant is 6 an hour."}, True),
        ("How much grant came?", {"hours.csv": HOURS, "bank.csv": BANK, "n.txt": "The grant is 6 an hour."}, False),
        ("What about the season?", {"hours.csv": HOURS, "season.txt": "Help is 6 an hour."}, False),
        ("How much pay is in?", {"hours.csv": HOURS, "n.txt": "Sick pay is 6 an hour."}, False),
    ],
)
def test_rate_is_applied_only_where_no_table_has_the_amount(question, files, is_paired, tmp_path):
    assert ("First write the query" in shown_last(tmp_path, question, files=files)) == is_paired


@pytest.mark.parametrize(
    ("order", "reply", "is_totalled"),
    [("", "90 and 70.", True), ("", "90, 70 and 40.", False), (" ORDER BY cost DESC", "90 and 70.", False)],
)
def test_list_that_stops_short_comes_with_its_total(order, reply, is_totalled, tmp_path):
    sql = block(f"SELECT firm, cost FROM dredging{order}")
    result = ask("What were the dredging bills?", sql, reply, workspace=folder(tmp_path, FILES))
    assert result.answer == reply + " Together, the 3 rows come to 200." * is_totalled


@pytest.mark.parametrize(("question", "rows"), [("What came in each month?", 3), ("List what came in, by month", 12)])
def test_rows_of_each_month_are_added_up(question, rows, tmp_path):
    result = ask(question, block("SELECT berth, money_in FROM ledger"), "There.", workspace=folder(tmp_path, FILES))
    assert len(result.table["rows"]) == rows


@pytest.mark.parametrize(("heading", "total"), [("Deal stage", 30), ("Parcel", 70)])
def test_lost_deal_is_no_sale(heading, total, tmp_path):
    desk = folder(tmp_path, {"t.csv": f"{heading},Value\nSent,10\nSent,20\nLost,40\n"})
    result = ask("What is the total value?", block("SELECT sum(value) FROM t"), "There.", workspace=desk)
    assert result.table["rows"] == [[total]]


@pytest.mark.parametrize(
    ("first", "second", "is_replaced"),
    [
        ("terms 2023.txt", "terms 2025.md", True),
        ("terms 2024-25.txt", "terms 2025-26.txt", True),
        ("terms_OLD.txt", "terms.txt", True),
        ("terms (superseded).txt", "terms current.txt", True),
        ("archive/terms 2023.txt", "terms.txt", True),
        ("terms v9.txt", "terms v10 FINAL.txt", True),
        ("terms.txt", "terms 2023.txt", False),
        ("diary 2025-03-01.txt", "diary 2026-03-01.txt", False),
        ("Old Street terms.txt", "New Street terms.txt", False),
        ("barn/terms 2023.txt", "loft/terms 2025.txt", False),
        ("unit 1 terms.txt", "unit 2 terms.txt", False),
    ],
)
def test_older_version_of_a_document_is_marked(first, second, is_replaced, tmp_path):
    shown = shown_last(
        tmp_path, "What is the notice?", files={first: "Notice is a week.", second: "Notice is a month."}
    )
    marks = (f"{first} (an old one" in shown, f"{second} (the current one" in shown, "(an old one" in shown)
    assert marks == (is_replaced,) * 3
