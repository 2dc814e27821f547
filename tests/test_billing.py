"""Tables of work and sales that leave the multiplying and the subtracting to their reader."""

import pytest
from rig import ask, folder, query, stubborn, warned
from test_queries import block

from graph_agent import Agent

FEES = "Pupil,Fee,Discount,Received\nAda,90,,90\nBo,90,10,80\nCy,80,,30\nDi,80,10,\nEd,70,,70\n"


@pytest.mark.parametrize(
    ("table", "sql", "value"),
    [
        ("Fish,Weight kg,£/kg\nCod,10,2.5\nEel,4,3\n", "SELECT sum(amount), max(price_per_kg), max(kg)", [37, 3, 3]),
        ("Part,Hrs,Cost/hour\nA,2,30\nB,1,20\n", "SELECT sum(amount), max(cost_hour)", [80, 30]),
        ("Kind,Stems,Per stem,Binned\nRose,50,0.5,3\nLily,20,1.5,9\n", "SELECT sum(amount)", [55]),
        ("Task,Duration,Rate,Parking\nA,01:30:00,20,\nB,02:00:00,30,4\n", "SELECT sum(amount)", [90]),
        ("Item,Discount %\nA,5\nB,15\n", "SELECT max(discount_percent), max(discount)", [15, 15]),
        ("Buyer,Trays,Price per tray\nA,2,30\nB,1,20\n", "SELECT sum(amount)", [80]),
        ("Pupil,Minutes,Rate per hour\nA,30,40\nB,45,20\n", "SELECT sum(amount)", [35]),
        ("In,Out,Nightly rate\n2026-03-13,2026-03-15,90\n2026-03-20,2026-03-21,70\n", "SELECT sum(amount)", [250]),
        (FEES, "SELECT sum(still_owed)", [120]),
        ("Job,Invoice,Amount paid\nA,50,50\nB,40,15\nC,9,9\n", "SELECT sum(still_owed)", [25]),
        ("Job,Quote,Paid so far\nA,50,10\nB,40,15\nC,9,0\n", "SELECT sum(still_owed)", [74]),
    ],
)
def test_code_works_out_what_a_row_comes_to_and_what_is_owed(table, sql, value, tmp_path):
    assert query(tmp_path, table, f"{sql} FROM t")["data"]["rows"] == [value]


@pytest.mark.parametrize(
    ("table", "column"),
    [
        ("Item,Qty,Unit price,Total\nA,2,3,6\nB,1,4,4\n", "amount"),
        ("Item,Menge,Einzelpreis,Gesamt\nA,2,3,7.14\nB,5,4,23.8\n", "amount"),
        ("Task,Duration,Rate,Earned\nA,01:30:00,20,30\nB,02:00:00,30,60\n", "amount"),
        ("Town,Days,Percent\nA,2,3\nB,1,4\n", "amount"),
        ("Car,Hours,km/h\nA,2,30\nB,1,40\n", "amount"),
        ("Pupil,Minutes,Rate\nA,30,40\nB,45,20\n", "amount"),
        ("In,Out,Rate\n2026-03-13,2026-03-15,90\n2026-03-20,2026-03-21,70\n", "amount"),
        ("Job,Hours,Paid\nA,5,50\nB,4,45\nC,9,90\n", "still_owed"),
        ("Car,List price,Paid\nA,50,45\nB,40,35\nC,9,8\n", "still_owed"),
        ("Job,Quoted,Paid\nA,50,50\nB,40,55\nC,9,9\n", "still_owed"),
        ("Job,Fee,Paid,Balance\nA,50,50,0\nB,40,15,25\nC,9,9,0\n", "still_owed"),
    ],
)
def test_no_column_is_added_where_the_table_has_it_or_it_would_mean_nothing(table, column, tmp_path):
    assert "no such column" in query(tmp_path, table, f"SELECT sum({column}) FROM t")["output"]


@pytest.mark.parametrize(
    ("question", "described"),
    [
        ("Which pupils still owe me?", ["fee", "received", "still_owed"]),
        ("What are my fees?", ["fee", "received"]),
        ("What did I collect in fees?", ["received"]),
        ("What share of my fees did I collect?", ["fee", "received"]),
    ],
)
def test_what_is_charged_and_what_is_owed_are_described_where_they_bear_on_the_question(question, described, tmp_path):
    model = stubborn(block("SELECT sum(fee) FROM fees"), "Done.")
    Agent(model, workspace=folder(tmp_path, {"fees.csv": FEES})).ask(question)
    shown = model.requests[0][-1].text
    assert [name for name in ("fee", "received", "still_owed") if f"  {name}" in shown] == described


STAYS = """Arrival,Unit,Nights,Net sales,Commission,Status
2026-01-02,Shepherd's hut,2,100,10,Departed
2026-01-09,Small tent,1,20,0,Departed
2026-01-20,Large tent,3,90,5,Departed
2026-02-03,Cabin,4,150,15,Departed
2026-02-04,Cabin,1,40,0,No-show
"""


@pytest.fixture
def site(tmp_path):
    return folder(tmp_path, {"stays.csv": STAYS})


@pytest.mark.parametrize(
    ("question", "sql", "rows"),
    [
        ("What did my hut take?", "SELECT sum(net_sales) FROM stays WHERE unit = 'Shepherd's hut'", [[100]]),
        ("What were my net sales?", "SELECT net_sales FROM stays", [[360]]),
        ("What were my net sales?", "SELECT arrival, net_sales FROM stays", [[360]]),
        ("What do I keep of my sales?", "SELECT net_sales - commission FROM stays", [[330]]),
        ("What do I take for a night, on average?", "SELECT avg(net_sales) / nights FROM stays", [[36]]),
        ("What did I take on tents?", "SELECT sum(net_sales) FROM stays WHERE unit = 'Small tent'", [[110]]),
        ("My net sales, including VAT?", "SELECT sum(net_sales) FROM stays", [[360]]),
        ("My net sales, including no-shows?", "SELECT sum(net_sales) FROM stays", [[400]]),
        ("Which month was my best, by nights?", "SELECT month, max(nights) FROM stays", [["2026-01", 6]]),
        (
            "How far ahead of the hut is my cabin?",
            "SELECT sum(net_sales) FROM stays WHERE unit = 'Cabin'",
            [["Cabin", 150], ["Shepherd's hut", 100]],
        ),
    ],
)
def test_query_is_mended_to_what_was_asked(question, sql, rows, site):
    assert ask(question, block(sql), "Done.", workspace=site).table["rows"] == rows


@pytest.mark.parametrize(
    ("question", "sql"),
    [
        ("List my net sales", "SELECT arrival, net_sales FROM stays"),
        ("What were my net sales?", "SELECT unit, net_sales FROM stays"),
        ("What do I keep from each stay?", "SELECT net_sales - commission FROM stays"),
        ("My takings for a night, by status?", "SELECT status, sum(net_sales) * 1.0 / nights FROM stays GROUP BY 1"),
        ("Show my large tent", "SELECT * FROM stays WHERE unit = 'Large tent'"),
        ("Show my hut", "SELECT * FROM stays WHERE unit = 'Shepherd''s hut'"),
    ],
)
def test_right_query_is_left_alone(question, sql, site):
    (entry,) = ask(question, block(sql), "Done.", workspace=site).trace
    assert (entry["args"]["sql"], entry["status"]) == (sql, "ok")


@pytest.mark.parametrize(("then", "total"), [("without the cabin?", 210), ("Without the hut, what did I take?", 260)])
def test_fragment_that_narrows_the_last_question_keeps_its_conditions(then, total, site):
    first = block("SELECT sum(net_sales) FROM stays WHERE month = '2026-01'")
    second = block(f"SELECT sum(net_sales) FROM stays WHERE unit != '{'Cabin' if 'cabin' in then else 'hut'}'")
    agent = Agent(stubborn(first, "Done.", second, "Done."), workspace=site)
    assert agent.ask(then, agent.ask("What did I take in January?").thread).table["rows"] == [[total]]


def test_failed_query_is_not_put_down_to_the_files(tmp_path):
    desk = folder(tmp_path, {"stays.csv": STAYS, "notes.txt": "Net sales of the stays should rise this year."})
    replies = [block("SELECT FROM FROM")] * 2 + ["Your files do not say."]
    result = ask("What were my net sales?", *replies, workspace=desk, attempts=3)
    assert (result.answer.startswith("I could not write a query"), warned(result)) == (True, True)


def test_query_on_another_table_after_no_column_was_found_is_warned(tmp_path):
    desk = folder(tmp_path, {"stays.csv": STAYS, "repairs.csv": "Unit,Repaired,Cost\nCabin,2026-01-04,30\n"})
    replies = "The table has no column for age.", block("SELECT min(repaired) FROM repairs"), "From January."
    assert "second try" in ask("How old is my cabin?", *replies, workspace=desk, attempts=3).notes[0]
