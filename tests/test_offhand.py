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
    ("question", "column", "value"),
    [
        ("What was my pay after tax?", "take_home", 1390),
        ("What was my pay after tax?", "basic", 1700),
        ("How many hours after tax?", "hours", 75),
        ("What was my pay after ?", "basic", 2100),
    ],
)
def test_nothing_is_taken_off_what_is_net_or_no_money(question, column, value, tmp_path):
    desk = folder(tmp_path, {"t.csv": "Hours,Basic,Tax,Take home\n35,1000,190,660\n40,1100,210,730\n"})
    assert ask(question, block(f"SELECT sum({column}) FROM t"), "Done.", workspace=desk).table["rows"] == [[value]]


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
    assert ("rows come to 1500" in on(tmp_path, question, sql, "800 and 700.").answer) == is_totalled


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


JOBS = "Start,Tech,Hrs,Labour,Amount,Status\n" + "".join(
    f"2026-0{3 + (n > 2)}-{n + 13} {[9, 14, 18][n % 3]:02}:00,"
    f"{['Hemi', 'Dario'][n % 2]},{n % 4 + 1},{(n % 4 + 1) * 90},"
    f"{2**n},{['Closed', 'Closed', 'Estimate', 'Closed', 'No Show', 'Closed', 'Closed', 'Closed'][n]}\n"
    for n in range(8)
)
AMOUNT = "SELECT sum(amount) FROM jobs"
COUNT = "SELECT count(*) FROM jobs"
BY_MONTH = "SELECT month FROM jobs GROUP BY 1 ORDER BY sum(amount) DESC LIMIT 1"
OF_THE_ROWS = "SELECT 100.0 * sum(CASE WHEN tech = 'Dario' THEN 1 ELSE 0 END) / count(*) FROM jobs"


@pytest.mark.parametrize(
    ("question", "sql", "value"),
    [
        ("What are the quotes worth?", AMOUNT, 4),
        ("What did jobs come to, leaving out the quotes?", AMOUNT, 251),
        ("What did I lose when people didn't turn up for jobs?", AMOUNT, 16),
        ("What did Hemi's labour come to?", "SELECT sum(hrs * labour) FROM jobs WHERE tech = 'Hemi'", 360),
        ("What is the amount times the hours of jobs?", "SELECT sum(hrs * amount) FROM jobs", 805),
        ("Slowest month for jobs?", BY_MONTH, "2026-03"),
        ("Which month had the lowest amount?", BY_MONTH, "2026-03"),
        ("Which month had the highest amount for the cheapest jobs?", BY_MONTH, "2026-04"),
        ("Which month had at least 3 jobs?", BY_MONTH, "2026-04"),
        ("What is Hemi's no-show rate?", f"{COUNT} WHERE tech = 'Hemi' AND status = 'No Show'", 25),
        ("How many no-shows has Hemi had?", f"{COUNT} WHERE tech = 'Hemi' AND status = 'No Show'", 1),
        ("What share of jobs are Dario's?", OF_THE_ROWS, pytest.approx(100 * 4 / 6)),
    ],
)
def test_query_on_jobs_is_held_to_its_question(question, sql, value, tmp_path):
    result = ask(question, block(sql), "Done.", workspace=folder(tmp_path, {"jobs.csv": JOBS}))
    assert result.table["rows"] == [[value]]


@pytest.mark.parametrize(
    ("question", "words", "is_told"),
    [
        ("How many evening jobs?", "time(start) BETWEEN '17:00' AND '24:00'", True),
        ("Good evening, how many jobs?", "time(start)", False),
        ("How many jobs, apart from mornings?", "time(start)", False),
        ("Quote me the amount of my jobs.", "status = 'Estimate'", False),
        ("What is the no-show fee for jobs?", "status = 'No Show'", False),
    ],
)
def test_model_is_told_what_the_question_names(question, words, is_told, tmp_path):
    model = stubborn("No idea.")
    Agent(model, workspace=folder(tmp_path, {"jobs.csv": JOBS})).ask(question)
    assert (words in model.requests[0][-1].text) == is_told


COSTS = "Kind,Jan,Feb,Mar,Apr\nGas,10,20,60,\nOrganist,1,2,6,\nFlowers,5,5,5,\nCleaning,100,100,100,\n"


@pytest.mark.parametrize(
    ("question", "sql", "value"),
    [
        ("What is gas in an average month?", "SELECT avg(jan) FROM costs WHERE kind = 'Gas'", 30),
        ("What did gas cost?", "SELECT sum(jan) FROM costs WHERE kind = 'Gas'", 90),
        ("What did gas cost last month?", "SELECT sum(mar) FROM costs WHERE kind = 'Gas'", 60),
        ("Average cost in January?", "SELECT avg(jan) FROM costs", 29),
        ("total costs in March?", "SELECT sum(mar) FROM costs WHERE kind = 'Cleaning'", 171),
    ],
)
def test_first_column_of_months_does_not_stand_for_the_year(question, sql, value, tmp_path):
    result = ask(question, block(sql), "Done.", workspace=folder(tmp_path, {"costs.csv": COSTS}))
    assert result.table["rows"] == [[value]]


BANK = "Date,Payee,Amount\n" + "".join(
    f"2026-03-{n + 13},{payee},{amount}\n"
    for n, (payee, amount) in enumerate([("PUREGYM", -40.25), ("STRIPE", 310.15), ("TESCO", -12.55)] * 2)
)


@pytest.mark.parametrize(
    ("question", "is_shown"),
    [("How much has Stripe paid out to me?", False), ("What has Stripe paid me, less what I spent?", True)],
)
def test_what_went_out_is_not_shown_for_what_was_paid_to_me(question, is_shown, tmp_path):
    model = stubborn("No idea.")
    Agent(model, workspace=folder(tmp_path, {"bank.csv": BANK})).ask(question)
    assert ("money_out," in model.requests[0][-1].text) == is_shown


@pytest.mark.parametrize(("thing", "is_warned_of"), [("gym", False), ("vet", True)])
def test_end_of_a_run_together_name_is_in_the_table(thing, is_warned_of, tmp_path):
    sql, desk = "SELECT sum(money_out) FROM bank", folder(tmp_path, {"bank.csv": BANK})
    assert bool(ask(f"What did I spend at the {thing}?", block(sql), "105.6.", workspace=desk).notes) == is_warned_of


@pytest.mark.parametrize(
    ("first", "then", "value"),
    [
        ("tech = 'Dario'", "What's that as a share of the total?", 100 * 170 / 235),
        ("tech = 'Dario' AND month = '2026-04'", "what percentage is that?", 100 * 168 / 232),
        ("month = '2026-04'", "as a percentage?", 100 * 232 / 235),
        ("tech = 'Dario'", "What's that as a share of 1000?", 17),
    ],
)
def test_share_of_the_last_figure_is_of_its_own_whole(first, then, value, tmp_path):
    own = block("SELECT 100.0 * sum(amount) / 1000 FROM jobs WHERE tech = 'Dario'")
    model = stubborn(block(f"{AMOUNT} WHERE {first}"), "Done.", own, "Done.")
    with Agent(model, workspace=folder(tmp_path, {"jobs.csv": JOBS})) as agent:
        names = " in ".join(name for name, sign in (("Dario", "tech"), ("April", "month")) if sign in first)
        thread = agent.ask(f"What is the amount of jobs for {names}?").thread
        assert agent.ask(then, thread=thread).table["rows"] == [[pytest.approx(value)]]


@pytest.mark.parametrize(
    ("question", "condition", "value", "remark"),
    [
        ("What of the other jobs?", "status != 'Booked'", 235, "leaves out 2 rows"),
        ("Jobs, leaving out the quotes?", "status != 'Estimate'", 251, "status is No Show. Without them it is 235."),
        ("What of the jobs?", "status NOT IN ('Estimate', 'No Show')", 235, ""),
        ("What of the jobs?", "status IN ('Closed', 'No Show')", 251, ""),
    ],
)
def test_denying_one_status_lets_no_cancelled_row_through_unsaid(question, condition, value, remark, tmp_path):
    sql, desk = f"{AMOUNT} WHERE {condition}", folder(tmp_path, {"jobs.csv": JOBS})
    result = ask(question, block(sql), "Done.", workspace=desk)
    assert result.table["rows"] == [[value]]
    assert remark in result.answer if remark else result.answer == "Done."


def test_two_tables_with_a_status_each_are_told_of_by_their_own_values(tmp_path):
    parts = "Tech,Price,Status\nHemi,1,Sent\nDario,2,Sent\nHemi,4,Void\n"
    sql = "SELECT sum(price) FROM jobs JOIN parts ON jobs.tech = parts.tech"
    result = ask(
        "All, cancelled too?", block(sql), "Done.", workspace=folder(tmp_path, {"jobs.csv": JOBS, "parts.csv": parts})
    )
    assert "status is Estimate or No Show" in result.answer
    assert "status is Void" in result.answer
