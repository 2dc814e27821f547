"""Who or which has the most, and queries that work out something else than was asked."""

import pytest
from rig import ask, folder, sent, stubborn
from test_queries import block

from graph_agent import Agent

CATCHES = """Day,Name,Trip,Lake,Fish,Weight
2026-05-01,Ann,Boat,Tarn,9,2.5
2026-05-02,Bo,Shore,Mere,4,1.5
2026-05-03,Bo,Shore,Mere,5,3.5
2026-06-04,Bo,Boat,Mere,6,1.0
2026-06-05,Ann,Shore,Tarn,1,2.0
"""
BANK = """Date,Payee,Amount,Balance
2026-01-02,RAILCO,-40.10,959.90
2026-02-02,RAILCO,-20.00,939.90
2026-02-03,WAGES,900.00,1839.90
2026-03-09,OAK STORES,-7.25,1832.65
2026-03-10,OAK STORES,-2.65,1830.00
"""


@pytest.fixture
def desk(tmp_path):
    return folder(tmp_path, {"trips.csv": CATCHES})


@pytest.mark.parametrize(
    ("question", "sql", "rows"),
    [
        (
            "Who caught the most fish?",
            "SELECT name, max(fish) FROM trips GROUP BY 1 ORDER BY 2 DESC LIMIT 1",
            ["Bo", 15],
        ),
        ("Which of the lakes gave the most fish?", "SELECT max(fish) FROM trips", ["Mere", 15]),
        ("Which lake gave the fewest fish?", "SELECT lake, min(fish) FROM trips", ["Tarn", 10]),
        ("Which kind of trip gave the most fish?", "SELECT trip, max(fish) FROM trips", ["Boat", 15]),
        ("Which water gave the most fish?", "SELECT lake, max(fish) FROM trips GROUP BY lake", ["Mere", 15]),
        ("Who had the biggest haul?", "SELECT name, max(fish) FROM trips WHERE name = 'Bo'", ["Ann", 9]),
        ("Who goes out the most?", "SELECT count(*) FROM trips", ["Bo", 3]),
        ("Who caught the most fish in June?", "SELECT sum(fish) FROM trips WHERE month = '2026-06'", ["Bo", 6]),
    ],
)
def test_the_most_is_by_each_ones_total(question, sql, rows, desk):
    assert ask(question, block(sql), "Done.", workspace=desk).table["rows"] == [rows]


@pytest.mark.parametrize(
    ("question", "sql"),
    [
        ("Who caught the most fish in a day?", "SELECT name, max(fish) FROM trips"),
        ("Who caught the most fish on one trip?", "SELECT name, max(fish) FROM trips"),
        ("Which trip gave the most fish?", "SELECT trip, max(fish) FROM trips"),
        ("Which lake had the fish that weighed the most?", "SELECT lake, max(weight) FROM trips"),
        ("Which outing gave the most fish?", "SELECT lake, max(fish) FROM trips"),
        ("Who had the biggest haul inland?", "SELECT name, max(fish) FROM trips WHERE lake = 'Mere'"),
        ("Who went most recently?", "SELECT name, max(day) FROM trips"),
        ("Who of the regulars had the most fish?", "SELECT name, max(fish) FROM trips GROUP BY 1 HAVING count(*) > 2"),
        ("Who caught the most fish?", "SELECT name, sum(fish) FROM trips GROUP BY name ORDER BY 2 DESC"),
    ],
)
def test_the_highest_row_stays_where_it_may_be_meant(question, sql, desk):
    assert ask(question, block(sql), "Done.", workspace=desk).trace[0]["args"]["sql"] == sql


def test_where_within_a_total_is_its_filter(desk):
    sql = "SELECT sum(fish WHERE name IN ('Bo')) - sum(fish WHERE lake = 'Tarn' AND fish > 1) FROM trips"
    assert ask("Work out the gap", block(sql), "Done.", workspace=desk).table["rows"] == [[6]]


@pytest.mark.parametrize("figure", ["avg(CASE WHEN fish > 1 THEN lake END)", "sum(fish * lake)", "sum(lake)"])
def test_arithmetic_on_words_is_sent_back(figure, desk):
    first = ask("Work out my trips", block(f"SELECT {figure} FROM trips"), "Done.", workspace=desk).trace[0]
    assert "lake is text such as 'Mere'" in first["output"]


def test_words_may_be_counted_and_tested(desk):
    sql = "SELECT count(CASE WHEN fish > 1 THEN lake END) * 2, sum(lake = 'Tarn') FROM trips"
    assert ask("Work out my trips", block(sql), "Done.", workspace=desk).table["rows"] == [[8, 2]]


@pytest.mark.parametrize(
    ("question", "is_warned"),
    [
        ("What have my trips landed?", True),
        ("What is my rate of boat trips?", True),
        ("How many trips have I made?", False),
        ("What has the number of my trips come to?", False),
    ],
)
def test_count_of_rows_is_warned_of_where_an_amount_was_asked_for(question, is_warned, desk):
    result = ask(question, block("SELECT count(*) FROM trips"), "Done.", workspace=desk)
    assert any("asks for an amount" in note for note in result.notes) == is_warned


def test_balance_is_no_answer_to_a_question_on_spending(tmp_path):
    model = stubborn(block("SELECT sum(balance) FROM bank WHERE payee = 'RAILCO'"), "Done.")
    result = Agent(model, workspace=folder(tmp_path, {"bank.csv": BANK})).ask("What has Railco cost me?")
    assert ("  balance" in model.requests[0][-1].text, result.table) == (False, None)
    assert "is a running balance" in sent(model)


def test_question_on_spending_that_names_the_balance_is_shown_it_and_no_income(tmp_path):
    model = stubborn("Done.")
    Agent(model, workspace=folder(tmp_path, {"bank.csv": BANK})).ask("What was my balance after my RAILCO payment?")
    shown = model.requests[0][-1].text
    assert ("  balance" in shown, "  money_in" in shown) == (True, False)
