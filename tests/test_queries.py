"""A query in a code block is run, without its sure faults, and code says what it found and left out."""

import pytest
from rig import ask, database, folder, run, sent, stubborn, warned

from graph_agent import Agent
from graph_agent.testing import call

FILES = {
    "bank.csv": """Date,Text,Amount,Balance
2026-03-02,OAK STORES,-10.50,2039.00
2026-03-02,Elm Cafe,-4.25,2049.50
2026-02-20,WAGES,1000.00,2053.75
2026-02-11,Oak Stores,-20.25,1053.75
2026-01-20,WAGES,1000.00,1074.00
2026-01-09,OAK STORES,-26.00,74.00
2026-01-02,Elm Cafe,-3.00,100.00
""",
    "jobs.csv": """Client,Sent,Paid on,Hours,Rate,Status
Ada,2026-01-01,2026-01-11,2,50,Done
Bo,2026-01-05,2026-01-25,3,40,Done
Ada,2026-02-01,,4,50,Done
Bo,2026-02-03,,1,40,Cancelled
""",
    "meter.csv": "Day,Reading\n2026-01-01,9000\n2026-02-01,9130\n2026-03-01,9300\n",
    "lease.txt": "The deposit is 900. Pets need written consent.",
}


def block(sql):
    return f"```sql\n{sql}\n```"


@pytest.fixture
def desk(tmp_path):
    return folder(tmp_path, FILES)


@pytest.mark.parametrize(
    ("question", "sql", "value"),
    [
        ("What did I spend?", "SELECT sum(money_out) FROM bank WHERE month = '2026-03' AND 1", 64),
        ("What did I spend in March?", "SELECT sum(money_out) FROM bank WHERE month = 3", 14.75),
        ("What did I spend at Oak?", "SELECT sum(money_out) FROM spending WHERE text = 'Oak'", 56.75),
        ("What did I net?", "SELECT sum(money_in - money_out) FROM bank", 1936),
        ("What is my balance at the end?", "SELECT max(balance) FROM bank", 2039),
        ("What was my last balance?", "SELECT balance FROM bank ORDER BY date DESC LIMIT 1", 2039),
        ("What do I spend in an average month?", "SELECT round(avg(money_out), 2) FROM bank", 12.8),
        ("How long do my jobs take to be paid?", "SELECT mean(paid_on - sent) FROM jobs", 15),
        ("How long do my jobs take to be paid?", "SELECT avg(DATEDIFF(paid_on, sent)) FROM jobs", 15),
        ("How long do my jobs take to be paid?", "SELECT avg(DATE_DIFF('days', sent, paid_on)) FROM jobs", 15),
        ("How long do my jobs take to be paid?", "SELECT avg(DATE_DIFF(paid_on, sent, DAY)) FROM jobs", 15),
        ("How long do my jobs take to be paid?", "SELECT avg(TIMESTAMPDIFF(HOUR, sent, paid_on)) FROM jobs", 360),
        ("The wait for my jobs?", "SELECT max(DATEDIFF(week, sent, '2026-01-15')) FROM jobs", 2),
        ("The age of my meter?", "SELECT max(DATEDIFF('2026-01-15', day)) FROM meter", 14),
        ("What did I net?", "SELECT sum(CASE WHEN balance > 0 THEN (money_in - money_out) END) FROM bank", 1936),
        ("What did I net?", "SELECT sum(money_in) AS came - sum(money_out) AS went FROM bank", 1936),
        ("My jobs for Ada?", "SELECT count(CASE WHEN client = 'Ada' END) FROM jobs", 2),
        ("My jobs since February?", "SELECT count(*) FROM jobs WHERE sent >= CAST('2026-02-01' AS DATE)", 1),
        ("My jobs in January?", "SELECT count(*) FROM jobs WHERE MONTH(sent) = 1", 2),
        ("My jobs in January?", "SELECT count(*) FROM jobs WHERE strftime('%m', sent) = 1", 2),
        ("What share of my jobs was cancelled?", "SELECT count(*) FROM jobs WHERE status = 'Cancelled'", 25),
        ("My cancelled jobs?", "SELECT count(status = 'Cancelled') / count(*) FROM jobs", 0.25),
        ("My jobs for both?", "SELECT sum(amount) FROM jobs WHERE client = 'Ada' AND client = 'Bo'", 420),
        ("What has my meter used?", "SELECT sum(reading) FROM meter", 300),
        ("My meter in January?", "SELECT used FROM meter WHERE month = '2026-01'", 130),
    ],
)
def test_written_query_gives_what_was_meant_and_can_be_run_again(question, sql, value, desk):
    (entry,) = ask(question, block(sql), "Done.", workspace=desk).trace
    assert entry["data"]["rows"] == [[value]]
    assert run("query_database", entry["args"], workspace=desk)["data"] == entry["data"]


@pytest.mark.parametrize(
    ("question", "sql"),
    [
        ("What was my highest balance?", "SELECT max(balance) FROM bank"),
        ("What is my average payment?", "SELECT avg(money_out) FROM bank"),
        ("What did I spend last month?", "SELECT sum(money_out) FROM bank WHERE month = '2026-03'"),
        ("Was habe ich letzten Monat bezahlt?", "SELECT sum(money_out) FROM bank WHERE month = '2026-03'"),
        ("My meter in bands?", "SELECT reading / 100 * 100, count(*) FROM meter GROUP BY 1"),
        ("My jobs by status?", "SELECT status, count(*) FROM jobs GROUP BY status"),
        ("All my jobs, including any that fell through?", "SELECT count(*) FROM jobs"),
        ("My jobs by status?", "SELECT status, count(CASE WHEN hours > 1 THEN 1 END) FROM jobs GROUP BY status"),
        ("My days?", "SELECT sum(CASE WHEN money_in - money_out > 0 THEN 1 END) FROM bank"),
        ("Show my jobs", "SELECT * FROM jobs"),
        ("My months?", "SELECT strftime('%m', date) AS month FROM bank GROUP BY month"),
    ],
)
def test_right_query_runs_as_written(question, sql, desk):
    (entry,) = ask(question, block(sql), "Done.", workspace=desk).trace
    assert (entry["args"]["sql"], entry["repairs"], entry["status"]) == (sql, [], "ok")


def test_months_between_dates_are_refused_and_not_made_null(desk):
    sql = "SELECT max(DATEDIFF(month, sent, paid_on)) FROM jobs"
    assert (
        "julianday(b) - julianday(a)"
        in ask("My jobs' wait?", block(sql), *["No."] * 3, workspace=desk).trace[0]["output"]
    )


def test_own_call_is_sent_back_with_its_mend_once(desk):
    faulty = call("query_database", sql="SELECT sum(hours) / count(*) FROM jobs")
    first, second = ask("My hours?", faulty, faulty, "Done.", workspace=desk).trace
    assert (first["status"], "* 1.0 /" in first["output"], second["status"]) == ("invalid", True, "ok")


def test_query_that_was_asked_for_is_shown_and_not_run(desk):
    result = ask("Write a SQL query for my jobs", block("SELECT 1 FROM jobs"), workspace=desk)
    assert (result.trace, result.answer) == ([], block("SELECT 1 FROM jobs"))


@pytest.mark.parametrize(
    ("reply", "answer", "remark"),
    [
        (
            block("SELECT sum(amount) FROM jobs"),
            "It is 420.",
            "leaves out 1 row where status is Cancelled, which would add 40. With it the figure is 460.",
        ),
        (call("query_database", sql="SELECT sum(amount) FROM jobs"), "It is 460.", "Without them it is 420."),
    ],
)
def test_cancelled_rows_are_never_counted_or_left_out_in_silence(reply, answer, remark, desk):
    result = ask("What have my jobs made?", reply, answer, workspace=desk)
    assert (result.answer.startswith(answer), result.answer.endswith(remark), warned(result)) == (True, True, False)


def test_nothing_found_is_said_by_code_with_what_the_file_covers(desk):
    sql = "SELECT sum(money_out) FROM bank WHERE month = '2026-09'"
    assert ask("What did I spend in September?", block(sql), "You spent nothing.", workspace=desk).answer == (
        "I found nothing: bank.csv has no rows where month is September 2026. Its data covers 2 Jan to 2 Mar 2026."
    )


def test_count_of_zero_of_something_real_is_an_answer(desk):
    sql = "SELECT count(*) FROM jobs WHERE client = 'Ada' AND status = 'Cancelled'"
    assert ask("How many of my jobs did Ada cancel?", block(sql), "None.", workspace=desk).answer == "None."


def test_when_a_table_has_nothing_the_notes_are_tried_afresh(desk):
    model = stubborn(block("SELECT amount FROM bank WHERE text = 'Deposit'"), "Nothing.", "It is 900.")
    result = Agent(model, workspace=desk, attempts=2).ask("What amount did I put in the bank as the deposit?")
    assert (result.answer, result.sources, result.table, warned(result)) == ("It is 900.", ["lease.txt"], None, False)
    assert "Deposit'" not in "".join(message.text for message in model.requests[-1])


def test_error_is_never_the_answer(desk):
    result = ask("My jobs?", block("SELECT fee FROM jobs"), "Error: no such column: fee", workspace=desk)
    assert result.answer.startswith("I could not write a query")


def test_answer_with_nothing_behind_it_is_noted(desk):
    assert "No query" in ask("Which client gave me most jobs?", "Ada did.", workspace=desk).notes[0]


def test_query_that_leaves_out_a_named_value_is_sent_back(desk):
    replies = [block("SELECT sum(hours) FROM jobs"), block("SELECT sum(hours) FROM jobs WHERE client = 'Ada'"), "6."]
    assert [e["data"]["rows"] for e in ask("My hours for Ada?", *replies, workspace=desk).trace] == [[[6]]]


def test_follow_up_is_shown_the_query_that_it_changes(desk):
    sql = "SELECT count(*) FROM jobs WHERE client = 'Ada' AND status = 'Done'"
    agent = Agent(model := stubborn(block(sql), "2.", "No idea."), workspace=desk)
    agent.ask("And the other one?", agent.ask("How many jobs did I do for Ada?").thread)
    assert f"changes this query: {sql}" in model.requests[2][-1].text


def test_list_of_amounts_comes_with_its_total(desk):
    replies = block("SELECT date, money_out FROM bank WHERE text = 'Elm Cafe'"), "In all, 7.25."
    assert not warned(ask("What did I pay Elm Cafe?", *replies, workspace=desk))


@pytest.mark.parametrize(("column", "is_doubted"), [("orders.fee", True), ("lines.price", False)])
def test_join_that_repeats_the_rows_of_a_sum_is_noted(column, is_doubted, tmp_path):
    script = """CREATE TABLE orders(id, fee); INSERT INTO orders VALUES (1, 5), (2, 7);
    CREATE TABLE lines(order_id, price); INSERT INTO lines VALUES (1, 10), (1, 20), (2, 30);"""
    sql = f"SELECT sum({column}) FROM orders JOIN lines ON order_id = id"
    assert bool(run("query_database", {"sql": sql}, sqlite=database(tmp_path, script))["notes"]) == is_doubted


@pytest.mark.parametrize(
    ("content", "added", "value"),
    [
        ("Tag,Wer,A,B,C\n2026-01-01,X,,9,9\n2026-01-02,Y,2,,7\n2026-01-03,Y,3,,4\n2026-01-04,X,,5,9\n", "money_out", 5),
        ("Wer,Bedrag,Af Bij\nX,10.50,Af\nY,3.25,Bij\nZ,1.50,Af\n", "money_out", 12),
        ("Who,Amount\nX,10.50\nY,3.25\nZ,1.25\nPayment received,-15.00\n", "money_out", 15),
        ("Place,Low\nYork,-3.5\nYork,-1.0\nYork,2.5\n", "money_out", None),
        ("Place,Longitude\nYork,-1.0815\nOslo,10.7522\nCork,-8.4756\n", "money_out", None),
        ("Item,Amount\nX,10.50\nY,3.25\nZ,1.25\nRefund,-3.25\n", "money_out", None),
        ("Day,Ticket\n2026-01-01,501\n2026-01-02,502\n2026-01-03,503\n2026-01-05,505\n", "used", None),
        ("Day,Sales\n2026-01-01,10\n2026-01-02,25\n2026-01-03,70\n", "used", None),
    ],
    ids=["by a balance", "by a mark", "a card", "temperatures", "coordinates", "sales", "serial numbers", "growth"],
)
def test_column_is_added_only_where_the_data_calls_for_it(content, added, value, tmp_path):
    entry = run(
        "query_database", {"sql": f"SELECT sum({added}) FROM t"}, workspace=folder(tmp_path, {"t.csv": content})
    )
    assert entry.get("data", {}).get("rows") == (value and [[value]])


@pytest.mark.parametrize(("second", "overlaps"), [("2026-02-01", False), ("2026-01-05", True)])
def test_exports_with_one_header_are_also_one_table(second, overlaps, tmp_path):
    files = {"sales 1.csv": "Day,Sum\n2026-01-01,1\n2026-01-09,2\n", "sales 2.csv": f"Day,Sum\n{second},4\n"}
    entry = run("query_database", {"sql": "SELECT sum(sum) FROM sales"}, workspace=folder(tmp_path, files))
    assert (entry["data"]["rows"], entry["sources"], bool(entry["notes"])) == ([[7]], [*files], overlaps)


def test_password_column_of_a_database_is_in_no_prompt_and_no_result(tmp_path):
    path = database(tmp_path, "CREATE TABLE users(name, password); INSERT INTO users VALUES ('Ada', 'hunter2');")
    result = Agent(model := stubborn(block("SELECT * FROM users"), "Ada."), sqlite=path).ask("Who are my users?")
    assert (result.table["rows"], "hunter2" in sent(model) + str(result.trace)) == ([["Ada", "[hidden]"]], False)


def test_both_years_of_a_document_are_shown_and_told_apart(tmp_path):
    files = {"lease 2024.txt": "The notice is two months.", "lease 2025.txt": "Give one month's warning."}
    Agent(model := stubborn("One month."), workspace=folder(tmp_path, files)).ask("What is my notice?")
    assert all(part in sent(model) for part in ("2024.txt (an old one", "2025.txt (the current one)"))


def test_meaning_finds_a_note_with_no_word_in_common_and_vectors_are_kept(ollama, tmp_path):
    ollama.models["all-minilm"] = ["embedding"]
    ollama.script("Ring 555.")
    root = folder(tmp_path, {"a.txt": "The GP is on 555.", "b.txt": "Bins go out on Monday."})
    for _ in range(2):
        ollama.embedded.clear()
        Agent(workspace=root).ask("Who is the doctor?")
        shown = ollama.requests[-1]["messages"][-1]["content"]
        assert ("GP" in shown, "Bins" in shown) == (True, False)
    assert ollama.embedded == ["Who is the doctor?"]


def test_knowledge_opens_nothing(desk):
    Agent(model := stubborn("Paris."), workspace=desk).ask("What is the capital of France?")
    assert "<found>\nFiles: bank.csv, jobs.csv, lease.txt, meter.csv\n</found>" in model.requests[0][-1].text


@pytest.mark.parametrize(
    ("question", "sql", "is_noted"),
    [
        ("What did I spend on advertising?", "SELECT sum(money_out) FROM bank", True),
        ("What did I spend on coffee?", "SELECT sum(money_out) FROM bank WHERE text = 'Elm Cafe'", False),
        ("How much money did I spend on average?", "SELECT avg(money_out) FROM bank", False),
    ],
)
def test_total_of_everything_is_not_passed_off_as_that_of_one_thing(question, sql, is_noted, desk):
    assert warned(ask(question, block(sql), "Done.", workspace=desk)) == is_noted


def test_sum_of_a_running_balance_is_not_run(desk):
    each = "SELECT text, sum(balance) FROM bank GROUP BY text"
    (entry, *_) = ask("What has each shop cost me?", block(each), "I cannot.", workspace=desk).trace
    assert (entry["status"], "running balance" in entry["output"]) == ("invalid", True)
