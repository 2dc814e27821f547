"""Files as other programs write them, and questions in other words than the files have."""

import datetime

import pytest
from rig import ask, folder, query, sent, stubborn, warned
from test_queries import block

from graph_agent import Agent
from graph_agent.testing import ScriptedModel

MOMENTS = [datetime.datetime(2026, 3, 4, 15, 30), datetime.datetime(2026, 10, 20, 9, 5)]
FILES = {
    "trips.csv": "Day,Product,Status,Fare,Gratuity\n2026-03-01,XL,completed,10,2\n2026-03-02,Airport,completed,30,0\n"
    "2026-04-03,Airport,rider_cancelled,5,0\n2026-04-04,Standard,completed,20,1\n2026-04-05,Pool,completed,4,0\n",
    "stock.csv": "Description,On hand,Cost\nInner tube 700c,64,2.1\nInner tube 29in,18,2.4\nChain,9,14.5\nLock,3,19\n",
    "tickets.csv": "In,Ready,Job,Labour\n2026-02-01,2026-02-03,Puncture,9\n2026-02-02,2026-02-08,Service,70\n"
    "2026-02-05,2026-02-06,Brakes,30\n2026-02-06,2026-02-09,Wheel,20\n",
    "cash book.csv": "Event,Way,Method,Amount\nFair,Income,Cash,90\nFair,Expenditure,Card,30\nQuiz,Income,Card,50\n",
    "bank.csv": "Date,Payee,Amount\n2026-01-02,ZENITH INS,-40.10\n2026-02-02,ZENITH INS,-40.10\n"
    "2026-02-03,WAGES,900.00\n2026-03-02,ZENITH INS,-40.10\n2026-03-09,OAK STORES,-7.25\n",
    "rents.csv": "Month,Unit,Received\nJan-26,a,900\nFeb-26,A,450\nMar-26,B,800\nApr-26,B,700\n",
    "terms.txt": "Theo gets a bonus of 15% of the labour.",
}


@pytest.fixture
def desk(tmp_path):
    return folder(tmp_path, FILES)


@pytest.mark.parametrize(
    "form",
    [
        "%d %b %Y %H:%M",
        "%b %d, %Y, %I:%M:%S %p",
        "%B %d, %Y at %I:%M %p",
        "%a, %d %b %Y %H:%M:%S +0000",
        "%a %b %d %Y %H:%M:%S GMT+0100 (BST)",
        "%a %b %d %H:%M:%S UTC %Y",
        "%Y/%m/%d %I:%M:%S %p GMT+1",
        "%m/%d/%Y %I:%M:%S %p EST",
        "%d/%m/%Y, %H:%M",
        "%a %d/%m/%y %H:%M",
        "%H:%M %d/%m/%Y",
        "%d.%m.%Y %H:%M Uhr",
        "%d%b%Y %H:%M",
    ],
)
def test_date_is_read_wherever_its_time_stands(form, tmp_path):
    content = "start,n\n" + "".join(f'"{moment.strftime(form)}",1\n' for moment in MOMENTS)
    entry = query(tmp_path, content, "SELECT start FROM t")
    assert (entry["data"]["rows"], entry["notes"]) == ([[str(moment)] for moment in MOMENTS], [])


@pytest.mark.parametrize(
    "cells", [["20/10/2026 paid", "21/10/2026 owed"], ["12ABC34", "15XYZ20"], ["10:30", "11:45"], ["12A", "14A", "7A"]]
)
def test_text_that_is_more_or_less_than_a_date_stays_as_it_is(cells, tmp_path):
    content = "start,n\n" + "".join(f"{cell},1\n" for cell in cells)
    assert query(tmp_path, content, "SELECT start FROM t")["data"]["rows"] == [[cell] for cell in cells]


def test_one_column_settles_the_order_of_day_and_month_for_the_next(tmp_path):
    entry = query(tmp_path, "sent,paid\n03/25/2026,04/02/2026\n03/26/2026,04/03/2026\n", "SELECT min(paid) FROM t")
    assert (entry["data"]["rows"], entry["notes"]) == ([["2026-04-02"]], [])


@pytest.mark.parametrize(
    ("content", "column", "total"),
    [
        ('run,n\n"1,200 km",1\n12.5 km,1\n3 km,1\n', "run_km", 1215.5),
        ("sleep,n\n7h 30m,1\n45 min,1\n8h,1\n", "hours", 16.25),
        ("hours worked,n\n7:30,1\n8:15,1\n", "hours", 15.75),
        ("start,end,break\n09:00,17:30,30\n22:00,06:00,\n", "hours", 16),
        ("clock in,clock out,rate\n9:00 am,1:00 pm,12\n1:00 pm,3:30 pm,10\n", "amount", 73),
        ("item,fee\na,--\nb,NZD 2.50\nc,--\nd,NZD 4\n", "fee", 6.5),
    ],
)
def test_amount_in_text_or_in_two_columns_can_be_added_up(content, column, total, tmp_path):
    assert query(tmp_path, content, f"SELECT sum({column}) FROM t")["data"]["rows"] == [[total]]


@pytest.mark.parametrize(
    ("content", "column"),
    [
        ("duration,n\n4:32,1\n1:05,1\n", "hours"),
        ("depth,n\n5 m,1\n7 m,1\n9 m,1\n", "hours"),
        ("run,n\n5 km,1\n7 mi,1\n9 km,1\n", "run_km"),
        ("head,plan,actual,left\na,100,150.25,-50.25\nb,300,120.5,179.5\nc,200,260,-60\n", "money_out"),
    ],
)
def test_nothing_is_added_where_the_cells_may_mean_something_else(content, column, tmp_path):
    assert query(tmp_path, content, f"SELECT sum({column}) FROM t")["status"] == "failed"


@pytest.mark.parametrize(
    ("status", "total"),
    [
        *((status, 3) for status in ("rider_cancelled", "Late Cxl", "No-show", "Estimate declined", "Refunded")),
        ("Draft - not sent", 3),
        *((status, 7) for status in ("Draft beer", "Failed payment fee", "Not cancelled", "Refund", "Pending")),
    ],
)
def test_row_that_did_not_happen_is_told_by_its_words(status, total, tmp_path):
    desk = folder(tmp_path, {"t.csv": f"kind,paid\nDone,1\nDone,2\n{status},4\n"})
    result = ask("What was I paid?", block("SELECT sum(paid) FROM t"), "That much.", workspace=desk)
    assert (result.table["rows"], "the figure is 7" in result.answer) == ([[total]], total == 3)


@pytest.mark.parametrize(
    ("question", "sql", "rows"),
    [
        ("How many inner tubes have I?", "SELECT count(*) FROM stock WHERE description = 'Inner tube 29in'", [[82]]),
        (
            "How many 29in inner tubes have I?",
            "SELECT on_hand FROM stock WHERE description = 'Inner tube 29in'",
            [[18]],
        ),
        ("How many inner tubes have I?", "SELECT count(on_hand) FROM stock WHERE description LIKE 'Inner%'", [[82]]),
        ("How many lines of stock have I?", "SELECT count(on_hand) FROM stock", [[4]]),
        ("How many lines of stock have I?", "SELECT count(*) FROM stock", [[4]]),
        ("How many days does a job take?", "SELECT avg(labour) FROM tickets WHERE job = 'Wheel'", [[3]]),
        ("What is my labour on a flat tyre?", "SELECT avg(labour) FROM tickets WHERE job = 'Puncture'", [[9]]),
        ("What did our fair make?", "SELECT sum(money_in - money_out) FROM cash_book WHERE event = 'Fair'", [[60]]),
        ("How much cash did we take?", "SELECT sum(money_in) FROM cash_book", [[90]]),
        ("What have I paid for insurance?", "SELECT money_out FROM bank WHERE payee LIKE 'insurance%'", [[120.3]]),
        (
            "Show each amount that I paid to Zenith Ins",
            "SELECT money_out FROM bank WHERE payee LIKE 'ZEN%'",
            [[40.1]] * 3,
        ),
        ("How many payments did I make?", "SELECT sum(money_out) FROM bank WHERE payee = 'ZENITH INS'", [[3]]),
        ("What is my dearest item in stock?", "SELECT max(cost) FROM stock", [["Lock", 19]]),
        ("What rent did I receive in the first quarter?", "SELECT sum(received) FROM rents", [[2150]]),
        ("My rents by unit?", "SELECT sum(received) FROM rents GROUP BY unit ORDER BY 1", [[1350], [1500]]),
        (
            "What share of my tickets were flats?",
            "SELECT count(DISTINCT CASE WHEN job = 'Puncture' THEN 1 END) FROM tickets",
            [[25]],
        ),
    ],
)
def test_query_is_held_to_what_was_asked_and_no_further(question, sql, rows, desk):
    assert ask(question, block(sql), "That is it.", workspace=desk).table["rows"] == rows


def test_date_function_on_text_is_refused_with_the_cause(desk):
    sql = "SELECT count(*) FROM rents WHERE strftime('%m', month) = '01'"
    assert "is text such as 'Jan-26'" in ask("My rents?", block(sql), workspace=desk).trace[0]["output"]


def test_sum_of_one_amount_repeated_says_what_each_is(desk):
    sql = "SELECT sum(money_out) FROM bank WHERE payee = 'ZENITH INS'"
    result = ask("What do I pay Zenith?", block(sql), "You pay 40.10 each time.", workspace=desk)
    assert ("each of its 3 rows is: 40.1" in result.trace[0]["output"], warned(result)) == (True, False)


@pytest.mark.parametrize(
    "question",
    [
        "How much did I get in tips?",
        "On how many trips did I get a tip?",
        "How many cards did I write on my trips?",
        "What should the fare be with no gratuity?",
        "Show me my tips by month",
        "Do I have any draft invoices?",
        "Any idea how much I spent?",
        "Help me work out what I spent",
        "How do my weekends compare with my weekdays?",
    ],
)
def test_question_for_a_fact_is_not_taken_for_a_plea_for_advice(question, desk):
    Agent(model := stubborn("No idea."), workspace=desk).ask(question)
    assert "CREATE TABLE" in model.requests[0][-1].text


@pytest.mark.parametrize(
    "question", ["Any tips for sleeping?", "Give me three gardening tips", "Draft a poem for my aunt", "Help me relax"]
)
def test_plea_for_advice_opens_no_table(question, desk):
    Agent(model := stubborn("Breathe."), workspace=desk).ask(question)
    assert "CREATE TABLE" not in model.requests[0][-1].text


def test_files_are_opened_when_the_model_looks_for_the_answer_in_them(tmp_path):
    desk = folder(tmp_path, {"gifts.csv": "Giver,Sum\nAda,5\nBo,9\n", "b.csv": "p,q\n1,2\n"})
    model = ScriptedModel(["Your files do not say.", block("SELECT giver FROM gifts WHERE sum > 8"), "Bo was."])
    result = Agent(model, workspace=desk, attempts=3).ask("Who was really generous?")
    assert ("CREATE TABLE" in model.requests[0][-1].text, result.answer) == (False, "Bo was.")
    assert "check that it is the right one" in result.notes[0]


@pytest.mark.parametrize(("rate", "is_warned"), [("0.15", False), ("15 / 100", False), ("0.85", True)])
def test_rate_in_a_query_must_come_from_the_question_or_a_note(rate, is_warned, desk):
    sql = f"SELECT sum(labour) * {rate} FROM tickets"
    result = ask("What is Theo's bonus on the labour?", block(sql), "That is it.", workspace=desk)
    assert any("neither your question nor" in note for note in result.notes) == is_warned


def test_step_after_a_query_is_run_for_the_model(desk):
    replies = block("SELECT sum(labour) FROM tickets"), "It is 15% of 129, which is 19.35.", "Answer: 19.35."
    result = ask("What is Theo's bonus on the labour?", *replies, workspace=desk)
    assert (result.trace[-1]["output"], warned(result)) == ("19.35", False)


def test_working_on_the_ends_of_a_range_is_sent_back_for_a_query(desk):
    Agent(model := stubborn("Your labour is 70 * 13 = 910"), workspace=desk).ask("What is my labour on tickets?")
    assert "Write the query." in sent(model)


@pytest.mark.parametrize(("sql", "is_warned"), [("sum(fare)", True), ("month, sum(fare)", False)])
def test_question_for_a_name_that_gets_only_a_figure_is_warned(sql, is_warned, desk):
    query = f"SELECT {sql} FROM trips GROUP BY month ORDER BY sum(fare) DESC LIMIT 1"
    assert warned(ask("Which month had my best fares?", block(query), "That one.", workspace=desk)) == is_warned


def test_kind_that_the_user_has_said_to_count_stays_in_the_query(desk):
    sql = "SELECT sum(labour) FROM tickets WHERE job = 'Wheel'"
    result = ask("What is my total labour?", block(sql), "It is 20.", workspace=desk, system="I only do wheel jobs.")
    assert result.table["rows"] == [[20]]


@pytest.mark.parametrize(
    ("sql", "is_warned"),
    [
        ("SELECT max(received) AS median FROM rents", True),
        ("SELECT received FROM rents ORDER BY 1 LIMIT 2 OFFSET 1", False),
    ],
)
def test_another_figure_does_not_pass_for_a_median(sql, is_warned, desk):
    assert warned(ask("What is my median rent received?", block(sql), "That is it.", workspace=desk)) == is_warned
