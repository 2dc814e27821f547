"""Exports as platforms write them, and queries that are held to their question."""

import pytest
from rig import ask, folder, run, sent, stubborn, warned
from test_queries import block

from graph_agent import Agent

LINES = [
    (101, "Ada", "Paid", [10, 30]),
    (102, "Bo", "Open", [5, 20, 25]),
    (103, "Ada", "Open", [7, 8]),
    (104, "Bo", "Paid", [60]),
]
STAYS = [
    ("Ann Lee", "Loft", 2, 200),
    ("Bo Ray", "Barn", 5, 400),
    ("Cy Fox", "Loft", 3, 300),
    ("Di Orr", "Loft", 1, 100),
    ("Ed Poe", "Barn", 2, 150),
]
FILES = {
    "invoices.csv": "Invoice number,Day,Client,Status,Total,Item,Line amount\n"
    + "".join(
        f"INV-{number},2026-01-{number - 100:02},{client},{status},{sum(parts)},{'Ink' if at else 'Paper'},{part}\n"
        for number, client, status, parts in LINES
        for at, part in enumerate(parts)
    ),
    "receipts.csv": "Ref,Day,Town,Total,Thing,Price\n"
    + "".join(
        f"R{number},2026-01-{number - 100:02},{'' if at else client + 'ville'},{'' if at else sum(parts)},Pen,{part}\n"
        for number, client, _, parts in LINES
        for at, part in enumerate(parts)
    ),
    "lets.csv": "Date,Type,Booking date,Guest,Place,Nights,Gross,Fee,Net,Paid out\n"
    + "".join(
        f"2026-0{month}-05,Stay,2025-12-01,{guest},{place},{nights},{gross},{gross / 10},{gross * 0.9},\n"
        f"2026-0{month}-06,Payout,,,,,,,,{gross * 0.9}\n"
        for month, (guest, place, nights, gross) in enumerate(STAYS, 1)
    ),
    "gifts.csv": "Giver,Given,Cut,Kept\n"
    + "".join(f"{who},{n * 20},-{n},{n * 19}\n" for n, who in enumerate("ABCDEF", 1)),
    "log.csv": "Project,Starts,Duration\nSite,09:00:00,01:30:00\nSite,10:00:00,00:45:00\nLogo,11:00:00,02:00:00\n",
    "costs.csv": "What,Jan,Feb,Mar,Apr\nSoap,1,2,4,8\nGas,16,32,,128\n",
    "rota.csv": 'Helper,Shifts\n"Fox, Jude",3\n"Orr, Pat",4\n',
    "bank.csv": "Date,Payee,Amount\n2025-01-02,Rent,-900.00\n2025-01-09,Oak,-12.25\n2025-02-02,Rent,-900.00\n"
    "2025-02-11,Oak,-20.50\n2025-03-02,Rent,-945.00\n2026-01-20,Elm,-7.00\n",
}


@pytest.fixture
def desk(tmp_path):
    return folder(tmp_path, FILES)


@pytest.mark.parametrize(
    ("question", "sql", "rows"),
    [
        ("What did I invoice?", "SELECT sum(total) FROM invoices", [[165]]),
        ("What did I invoice for ink?", "SELECT sum(total) FROM invoices WHERE item = 'Ink'", [[83]]),
        ("My average invoice?", "SELECT avg(total) FROM invoices", [[41.25]]),
        ("How many invoices are open?", "SELECT count(*) FROM invoices WHERE status = 'Open'", [[2]]),
        ("How many invoices are open?", "SELECT sum(total) FROM invoices WHERE status = 'Open'", [[2]]),
        ("My receipts in Boville?", "SELECT sum(price) FROM receipts WHERE town = 'Boville'", [[110]]),
        ("What did I clear after fees?", "SELECT sum(net - fee) FROM lets", [[1035]]),
        ("What did I clear after fees?", "SELECT sum(gross - fee) FROM lets", [[1035]]),
        ("What did my gifts leave?", "SELECT sum(given) - sum(cut) FROM gifts", [[399]]),
        ("What did my gifts leave?", "SELECT sum(given + cut) FROM gifts", [[399]]),
        (
            "How much longer was the Barn let than the Loft?",
            "SELECT sum(nights), sum(nights) FROM lets",
            [["Barn", 7], ["Loft", 6]],
        ),
        ("How many bookings did I have?", "SELECT count(*) FROM lets", [[5]]),
        ("How many nights did I let?", "SELECT nights FROM lets", [[13]]),
        ("How many nights was the loft let?", "SELECT count(*) FROM lets", [[6]]),
        ("What share of my bookings was the barn?", "SELECT count(*), count(DISTINCT place) FROM lets", [[40]]),
        (
            "What share of Loft stays were long?",
            "SELECT count(*) FROM lets WHERE place = 'Loft' AND nights > 2",
            [[33.333333]],
        ),
        ("Who had the most nights?", "SELECT max(nights) FROM lets", [["Bo Ray", "Stay", "Barn", 5]]),
        ("Did I pay Oak more than Elm?", "SELECT sum(money_out) FROM bank", [["Oak", 32.75], ["Elm", 7]]),
        ("My nights by place?", "SELECT place, sum(nights) FROM lets WHERE type = 'Stay'", [["Barn", 7], ["Loft", 6]]),
        ("How many guests are called Bo?", "SELECT count(*) FROM lets WHERE guest LIKE 'Bo'", [[1]]),
        ("My time on the site?", "SELECT sum(duration) FROM log WHERE project = 'Site'", [[2.25]]),
        ("My soap from February to April?", "SELECT sum(jan) + sum(feb) FROM costs WHERE what = 'Soap'", [[14]]),
        ("My costs in March?", "SELECT sum(jan + feb) FROM costs WHERE month = '2026-03'", [[4]]),
        ("My costs in all?", "SELECT sum(total) FROM costs", [[191]]),
        ("Shifts of Jude Fox?", "SELECT shifts FROM rota WHERE helper = 'Jude Fox'", [[3]]),
        ("What did I spend in 2025?", "SELECT sum(money_out) FROM bank WHERE month = '2025-03'", [[2777.75]]),
        ("What did I spend in 2026?", "SELECT sum(money_out) FROM bank WHERE month = '2026' OR 0", [[7]]),
        (
            "My monthly rent in 2025?",
            "SELECT date, month, sum(money_out) FROM bank WHERE payee = 'Rent' GROUP BY date, month ORDER BY date",
            [["2025-01", 900], ["2025-02", 900], ["2025-03", 945]],
        ),
        ("What did I spend from February to March?", "SELECT sum(money_out) FROM bank", [[1865.5]]),
        ("What did I spend at Oak and Elm?", "SELECT sum(money_out) FROM bank", [[39.75]]),
        (
            "When did my rent go up?",
            "SELECT min(date) FROM bank WHERE payee = 'Rent'",
            [["2025-01-02", 900], ["2025-03-02", 945]],
        ),
    ],
)
def test_query_is_held_to_its_question_and_can_be_run_again(question, sql, rows, desk):
    (entry,) = ask(question, block(sql), "Done.", workspace=desk).trace
    assert entry["data"]["rows"] == rows
    assert run("query_database", entry["args"], workspace=desk)["data"] == entry["data"]


@pytest.mark.parametrize(
    ("question", "sql"),
    [
        ("How many lines do my invoices have?", "SELECT count(*) FROM invoices"),
        ("My largest invoice?", "SELECT max(total) FROM invoices"),
        (
            "How many invoices are not paid?",
            "SELECT count(DISTINCT invoice_number) FROM invoices WHERE status != 'Paid'",
        ),
        ("What did I clear after fees?", "SELECT sum(gross) - sum(fee) FROM lets"),
        ("How many stays were over 2 nights?", "SELECT count(*) FROM lets WHERE type = 'Stay' AND nights > 2"),
        ("What was the most nights?", "SELECT max(nights) FROM lets"),
        (
            "What share of nights was the barn?",
            "SELECT 100.0 * sum(CASE WHEN place = 'Barn' THEN nights END) / sum(nights) FROM lets",
        ),
        ("Did soap rise from January to February?", "SELECT feb - jan FROM costs WHERE what = 'Soap'"),
        ("What did I spend in March 2025?", "SELECT sum(money_out) FROM bank WHERE month = '2025-03'"),
        ("Was Oak more than Elm?", "SELECT payee, sum(money_out) FROM bank GROUP BY payee"),
        ("What did I pay Oak?", "SELECT payee, sum(money_out) FROM bank WHERE payee = 'Oak'"),
        ("Which guests begin with B?", "SELECT guest FROM lets WHERE guest LIKE 'B%'"),
        ("How many pounds did I invoice?", "SELECT sum(line_amount) FROM invoices"),
        (
            "What share of the loft has a guest?",
            "SELECT 100.0 * count(guest) / count(*) FROM lets WHERE place = 'Loft'",
        ),
        ("When did I first pay rent?", "SELECT min(date) FROM bank WHERE payee = 'Rent'"),
    ],
)
def test_query_that_fits_runs_as_written(question, sql, desk):
    assert [entry["args"] for entry in ask(question, block(sql), "Done.", workspace=desk).trace] == [{"sql": sql}]


@pytest.mark.parametrize(
    ("question", "condition", "value"),
    [
        ("and rent?", "WHERE payee = 'Rent'", 900),
        ("What about January 2025?", "WHERE month = '2025-01'", 12.25),
        ("And altogether?", "", 2784.75),
        ("What was my whole rent bill?", "WHERE payee = 'Rent'", 2745),
    ],
)
def test_follow_up_keeps_what_it_does_not_change(question, condition, value, desk):
    select = "SELECT sum(money_out) FROM bank"
    first = f"{select} WHERE payee = 'Oak' AND month = '2025-02'"
    agent = Agent(
        stubborn(block(first), "20.50.", block(f"{select} {condition}"), "Done."), workspace=desk / "bank.csv"
    )
    result = agent.ask(question, agent.ask("What did I spend at Oak in February?").thread)
    assert result.table["rows"] == [[value]]


@pytest.mark.parametrize(
    ("table", "column"), [("lets", "money_in"), ("log", "starts_once"), ("rota", "total"), ("bank", "amount_once")]
)
def test_column_is_not_added_by_chance(table, column, desk):
    assert run("query_database", {"sql": f"SELECT {column} FROM {table}"}, workspace=desk)["status"] == "failed"


@pytest.mark.parametrize(("question", "is_described"), [("What are my sums?", False), ("My sums by email?", True)])
def test_dull_column_is_described_only_to_a_question_about_it(question, is_described, tmp_path):
    rows = "".join(f"{n},p{n}@example.org,\n" for n in range(20))
    model = stubborn("Done.")
    Agent(model, workspace=folder(tmp_path, {"t.csv": f"Sum,Email,Spare\n{rows}"})).ask(question)
    assert ("email" in sent(model), "@example" in sent(model), "spare" in sent(model)) == (True, is_described, False)


@pytest.mark.parametrize(
    ("question", "sql", "doubt"),
    [
        ("What do I owe for the site?", "SELECT sum(hours) FROM log WHERE project = 'Site'", "an amount of money"),
        (
            "How much more was rent than I planned?",
            "SELECT sum(money_out) FROM bank WHERE payee = 'Rent'",
            "a difference",
        ),
        ("What is my average rent?", "SELECT max(money_out) FROM bank WHERE payee = 'Rent'", "an average"),
        ("What did I spend on diesel?", "SELECT sum(money_out) FROM bank", "diesel"),
        (
            "What did I pay Oak?",
            "SELECT sum(money_out) FROM bank WHERE payee = 'Oak' AND money_out > 99",
            "all the same",
        ),
        ("How many hours did the site take?", "SELECT count(*) FROM log WHERE project = 'Site'", "an amount"),
        ("How many payments over 100?", "SELECT count(*) FROM bank WHERE money_out > 100", ""),
        ("How much time did the site cost me?", "SELECT sum(hours) FROM log WHERE project = 'Site'", ""),
        ("What is my average rent?", "SELECT avg(money_out) FROM bank WHERE payee = 'Rent'", ""),
        ("What did I spend on diesel?", "SELECT sum(money_out) FROM bank WHERE payee = 'Diesel'", ""),
        (
            "What did I pay Oak in June?",
            "SELECT sum(money_out) FROM bank WHERE payee = 'Oak' AND month = '2026-06'",
            "",
        ),
        ("What did I spend after 3 June 2026?", "SELECT sum(money_out) FROM bank WHERE date > '2026-06-03'", ""),
    ],
)
def test_answer_to_another_question_is_warned_of(question, sql, doubt, desk):
    result = ask(
        question, block(sql), "Done, as you asked.", workspace=desk / f"{sql.split('FROM ')[1].split()[0]}.csv"
    )
    assert (warned(result), doubt in " ".join(result.notes)) == (bool(doubt), True)


@pytest.mark.parametrize(("columns", "is_cut"), [("*", True), ("sum", False)])
def test_model_reads_only_the_first_of_many_wide_rows(columns, is_cut, tmp_path):
    rows = "".join(f"{n + 100},{'word ' * 12}end\n" for n in range(40))
    model = stubborn(block(f"SELECT {columns} FROM t"), "There they are.")
    result = Agent(model, workspace=folder(tmp_path, {"t.csv": f"Sum,Text\n{rows}"})).ask("List my sums")
    last = model.requests[-1][-1].text
    assert ("[139" not in last, "[40 rows]" in last, len(result.table["rows"])) == (is_cut, True, 40)


def test_model_is_not_made_to_query_for_what_the_table_lacks(desk):
    result = ask("What did I spend on parking at Oak?", "Your files do not say.", workspace=desk / "bank.csv")
    assert (result.iterations, warned(result)) == (1, False)


@pytest.mark.parametrize(
    ("question", "said", "answer"),
    [
        ("My spending by payee?", "It is 2784.75 for each.", "- Elm: 7.0\n- Oak: 32.75\n- Rent: 2745.0"),
        ("My spending by payee?", "Most went on rent, 2745.", None),
        ("My spending by payee?", "Here it is.", None),
        ("What did I spend?", "It is 2784.75.", None),
    ],
)
def test_breakdown_that_the_model_leaves_out_is_listed_by_code(question, said, answer, desk):
    reply = block("SELECT payee, sum(money_out) FROM bank GROUP BY payee")
    result = ask(question, reply, said, workspace=desk / "bank.csv")
    assert (result.answer, warned(result)) == (answer or said, False)
