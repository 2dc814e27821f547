"""Questions that are asked offhand: on sales with refunds among them, on what is left after costs, and on rules."""

import pytest
from rig import ask, folder, stubborn
from test_queries import block

from graph_agent import Agent
from graph_agent.data.finding.follow_ups import goes_on
from graph_agent.data.finding.stance import stance_on

PRICES = [40, 60, 80, 100, 120, 140, -60, -80]
SALES = "Date,Type,Price,Postage,Gross,Fee,Net\n" + "".join(
    f"2026-03-{n + 13},{'Order' if p > 0 else 'Refund'},{p},{p // 20},{p + p // 20},{-p / 10},{p + p // 20 - p / 10}\n"
    for n, p in enumerate(PRICES)
)
GIGS = (
    "Date,Venue,Place,Takings,Fuel,Sound tech,Status\n2026-03-13,Barn,7th,500,40,0,Paid\n"
    "2026-03-14,Hall,40th (h),700,0,100,Past Due\n2026-03-15,Barn,1st,300,20,50,Paid\n"
    "2026-03-16,Pier,12th,200,0,0,Paid\n"
)
TOTAL = "SELECT sum(takings) FROM gigs"


def on(root, question, sql, reply="Done."):
    return ask(question, block(sql), reply, workspace=folder(root, {"sales.csv": SALES, "gigs.csv": GIGS}))


@pytest.mark.parametrize(
    ("figure", "value", "remark"),
    [
        ("count(*)", 6, "This leaves out 2 rows where type is Refund. With them the figure is 8."),
        ("avg(price)", 90, "This leaves out 2 rows where type is Refund. With them the figure is 50."),
        ("sum(CASE WHEN price < 50 THEN 1 END)", 1, "This leaves out 2 rows where type is Refund"),
        ("sum(price)", 400, "This counts rows where type is Refund. Without them it is 540."),
    ],
)
def test_refund_with_a_minus_comes_off_a_total_and_is_no_sale(figure, value, remark, tmp_path):
    result = on(tmp_path, "What of the sales?", f"SELECT {figure} FROM sales")
    assert result.table["rows"] == [[value]]
    assert remark in result.answer


def test_refunds_that_are_asked_for_are_counted(tmp_path):
    result = on(tmp_path, "How many refunds are in the sales?", "SELECT count(*) FROM sales WHERE type = 'Refund'")
    assert (result.table["rows"], result.answer) == ([[2]], "Done.")


def test_each_amount_that_is_another_less_a_fee_is_known(tmp_path):
    assert on(tmp_path, "What are my sales after fees?", "SELECT sum(gross) FROM sales").table["rows"] == [[380]]


@pytest.mark.parametrize(
    ("question", "sql", "value"),
    [
        ("What did gigs make after fuel?", TOTAL, 1640),
        ("What did gigs make, net of fuel and the sound tech?", TOTAL, 1490),
        ("What did gigs make once petrol and sound come out?", f"{TOTAL} WHERE fuel > 0 AND sound_tech > 0", 1490),
        ("What did gigs make before fuel?", TOTAL, 1700),
        ("What did the gigs that needed fuel make?", f"{TOTAL} WHERE fuel > 0", 800),
        ("What did gigs make after the first one?", f"{TOTAL} WHERE fuel > 0", 800),
        ("What did gigs make after fuel?", "SELECT sum(takings - fuel) FROM gigs", 1640),
    ],
)
def test_costs_that_the_question_takes_off_are_taken_off(question, sql, value, tmp_path):
    assert on(tmp_path, question, sql).table["rows"] == [[value]]


@pytest.mark.parametrize(
    ("sql", "value"),
    [
        ("SELECT max(place) - min(place) FROM gigs", 39),
        ("SELECT venue FROM gigs ORDER BY place DESC LIMIT 1", "Hall"),
        ("SELECT count(*) FROM gigs WHERE place <= 10", 2),
        ("SELECT takings FROM gigs WHERE place = '7th'", 500),
        ("SELECT max(gig.takings) FROM gigs", 700),
        ("SELECT max(g.takings) FROM gigs AS g", 700),
    ],
)
def test_places_go_by_number_and_a_made_up_table_name_is_dropped(sql, value, tmp_path):
    assert on(tmp_path, "Gigs, please.", sql).table["rows"] == [[value]]


def test_past_due_is_unpaid(tmp_path):
    assert on(tmp_path, "Which takings from gigs are unpaid?", TOTAL).table["rows"] == [[700]]


@pytest.mark.parametrize(
    ("question", "is_totalled"), [("What is the total made by Barn and Hall?", True), ("The total by venue?", False)]
)
def test_by_before_two_names_asks_for_no_breakdown(question, is_totalled, tmp_path):
    sql = "SELECT venue, sum(takings) FROM gigs WHERE venue IN ('Barn', 'Hall') GROUP BY 1"
    assert ("Together that is 1500" in on(tmp_path, question, sql, "800 and 700.").answer) == is_totalled


@pytest.mark.parametrize(
    ("question", "stance"),
    [
        ("What is left after fees and refunds?", "set against"),
        ("What is it, minus fees, postage and the refunds?", "set against"),
        ("What were the fees and refunds?", "asked"),
        ("What were the sales after the June fair closed and refunds?", "asked"),
    ],
)
def test_last_of_a_list_is_taken_off_too(question, stance):
    start = question.index("refunds")
    assert stance_on(question, start, start + 7) == stance


@pytest.mark.parametrize(
    ("question", "follows"),
    [
        ("vs the pier?", True),
        ("average turnout?", True),
        ("what's the most one went for?", True),
        ("Compared to May, how much did I spend in June?", False),
        ("Average price of a jacket?", False),
        ("What is the biggest one of my invoices?", False),
    ],
)
def test_fragment_leans_on_the_question_before(question, follows):
    assert goes_on(question) == follows


TRIPS = {
    "trips.csv": "Date,Reason,Miles\n2026-03-13,post,10\n2026-03-14,fair,30\n",
    "tax notes.txt": "My reference is 48210.\nCan claim 45p a mile for the car.\nReceipts are due in by Monday.\n",
}


def first_request(root, question):
    model = stubborn("No idea.")
    Agent(model, workspace=folder(root, TRIPS)).ask(question)
    return model.requests[0][-1].text


@pytest.mark.parametrize(
    ("question", "is_paired"),
    [
        ("What can I deduct for the mileage of my trips?", True),
        ("How much is it for tax?", True),
        ("What's my tax reference?", False),
        ("What was my total mileage?", False),
    ],
)
def test_name_of_a_note_does_not_make_each_question_one_on_its_rate(question, is_paired, tmp_path):
    assert ("First write the query" in first_request(tmp_path, question)) == is_paired


@pytest.mark.parametrize(
    ("question", "has_the_note"),
    [("When do trip receipts have to be in?", True), ("How many trips did I have to make?", False)],
)
def test_what_must_be_done_is_sought_in_the_notes(question, has_the_note, tmp_path):
    assert ("Receipts are due" in first_request(tmp_path, question)) == has_the_note


@pytest.mark.parametrize(("question", "is_opened"), [("Best reason?", True), ("Best film of the decade?", False)])
def test_superlative_of_a_heading_opens_its_table(question, is_opened, tmp_path):
    assert ("CREATE TABLE" in first_request(tmp_path, question)) == is_opened


@pytest.mark.parametrize(
    ("question", "reply", "is_asked_again"),
    [
        ("How many miles was the fair?", "You need to query the data.", True),
        ("How many miles was the fair?", "Perhaps a few. The table does not specify.", True),
        ("When are receipts due?", "They are due in by Monday. The notes do not say at what time.", False),
    ],
)
def test_guess_that_ends_in_giving_up_is_no_answer(question, reply, is_asked_again, tmp_path):
    model = stubborn(reply)
    Agent(model, workspace=folder(tmp_path, TRIPS)).ask(question)
    assert (len(model.requests) > 1) == is_asked_again
