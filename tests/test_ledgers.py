"""Tables with a status and several amounts, and questions whose figure is not that of a single row."""

import pytest
from rig import ask, folder, query, sent, stubborn, warned
from sqlglot import exp
from sqlglot.dialects.sqlite import SQLite
from test_queries import block

from graph_agent import Agent
from graph_agent.data.names import quoted
from graph_agent.data.sql.syntax import parse

FILES = {
    "visits.csv": "Day,Pet,Staff,Status,Fee,Hrs,Weight\n2026-03-02,Rolo,Femi,Checked out,60,2,30\n"
    "2026-03-02,Pip,Femi,Checked out,50,1,8\n2026-03-02,Pip,Carys,Checked out,10,1,8\n"
    "2026-03-09,Rolo,Femi,Missed,40,1,31\n2026-04-01,Rolo,Carys,Checked out,70,1,32\n"
    "2026-04-20,Taco,Carys,Booked,25,1,3\n",
    "bank.csv": "Date,Payee,Amount\n2026-01-02,OAK TIMBER,-40.00\n2026-01-09,OAK TIMBER,15.00\n"
    "2026-02-02,OAK TIMBER,-60.00\n2026-02-03,WAGES,900.00\n2026-03-09,GP SURGERY,-7.25\n2026-03-10,BAR ONE,-3.00\n",
    "members.csv": "Name,Class,Joined\nLucy B,Adult,2018\nLucy T,Junior,2019\nWen,Social,2020\nAda,Adult,2024\n",
    "plan.txt": "My budget for timber is 250.",
}


@pytest.fixture
def desk(tmp_path):
    return folder(tmp_path, FILES)


@pytest.mark.parametrize(
    ("sql", "remark"),
    [
        ("SELECT sum(fee) FROM visits", "By status: Checked out 190, Booked 25."),
        ("SELECT count(*) FROM visits WHERE staff = 'Carys'", "By status: Checked out 2, Booked 1."),
        ("SELECT sum(fee) FROM visits WHERE status IN ('Booked', 'Checked out')", ""),
        ("SELECT sum(fee) FROM visits WHERE pet = 'Pip'", ""),
        ("SELECT max(fee) FROM visits", ""),
        ("SELECT pet, sum(fee) FROM visits GROUP BY pet", ""),
    ],
)
def test_total_of_several_statuses_comes_with_its_parts(sql, remark, desk):
    result = ask("Visits?", block(sql), "That is it.", workspace=desk)
    assert (remark in result.answer, "By status" in result.answer) == (True, bool(remark))


@pytest.mark.parametrize("heading", ["State", "Marital status"])
def test_place_or_a_person_s_standing_is_no_status(heading, tmp_path):
    desk = folder(tmp_path, {"t.csv": f"{heading},paid\nOne,1\nOne,2\nOther,4\n"})
    assert ask("What was I paid?", block("SELECT sum(paid) FROM t"), "It is 7.", workspace=desk).answer == "It is 7."


@pytest.mark.parametrize(
    ("sql", "is_netted"),
    [("SELECT sum(money_out) FROM bank WHERE payee = 'OAK TIMBER'", True), ("SELECT sum(money_out) FROM bank", False)],
)
def test_spending_at_one_shop_comes_with_its_refunds(sql, is_netted, desk):
    answer = ask("What did I spend on wood?", block(sql), "That much.", workspace=desk).answer
    assert ("15 of money in, so the net is 85" in answer, "net" in answer) == (is_netted, is_netted)


@pytest.mark.parametrize(
    ("question", "sql", "rows"),
    [
        ("What are my fees on an average day?", "SELECT avg(fee) FROM visits", [[pytest.approx(215 / 3)]]),
        ("What is my average fee?", "SELECT avg(fee) FROM visits", [[43]]),
        ("What is Pip's average daily weight?", "SELECT avg(weight) FROM visits WHERE pet = 'Pip'", [[8]]),
        ("What was my best day for fees?", "SELECT max(fee) FROM visits", [["2026-03-02", 120]]),
        ("Which month were fees highest?", "SELECT month, max(fee) FROM visits GROUP BY 1", [["2026-03", 120]]),
        ("Which month had my highest single fee?", "SELECT month, max(fee) FROM visits", [["2026-04", 70]]),
        (
            "Which pet brought the most fees?",
            "SELECT pet, sum(fee) FROM visits WHERE pet = 'Taco' GROUP BY pet ORDER BY 2 DESC LIMIT 1",
            [["Rolo", 130]],
        ),
        ("Which month had my largest fee?", "SELECT month, max(fee) FROM visits", [["2026-04", 70]]),
        ("What did a visit by Pip cost?", "SELECT fee FROM visits WHERE pet = 'Pip'", [[50], [10]]),
        ("Pip's fee and weight per hour?", "SELECT (fee + weight) / hrs FROM visits WHERE pet = 'Pip'", [[58], [18]]),
        ("What fee do I get per hour?", "SELECT avg(fee) FROM visits", [[pytest.approx(215 / 6)]]),
        ("What did the fees for Pip come to?", "SELECT fee FROM visits WHERE pet = 'Pip'", [[60]]),
        ("How long did visits by Pip take?", "SELECT hrs FROM visits WHERE pet = 'Pip'", [[2]]),
        ("How much did Pip weigh?", "SELECT weight FROM visits WHERE pet = 'Pip'", [[8], [8]]),
        ("When did Rolo last visit?", "SELECT min(day) FROM visits WHERE pet = 'Rolo'", [["2026-04-01"]]),
        ("When did Rolo first visit?", "SELECT max(day) FROM visits WHERE pet = 'Rolo'", [["2026-03-02"]]),
        ("When did Rolo start visits last spring?", "SELECT min(day) FROM visits", [["2026-03-02"]]),
        ("How many members joined before 2020?", "SELECT count(*) FROM members WHERE joined < '2020-01-01'", [[2]]),
        ("How many members are Lucys?", "SELECT count(*) FROM members WHERE name = 'Lucy B'", [[2]]),
        ("What did the bar and Oak Timber cost?", "SELECT sum(money_out) FROM bank", [[103]]),
        ("How much did I spend at the bar?", "SELECT sum(money_out) FROM bank", [[3]]),
        (
            "What share of members are Adult?",
            "SELECT count(*) FROM members WHERE class = 'Adult';\nSELECT count(*) FROM members",
            [[50]],
        ),
        ("What share of members are Adult?", "SELECT count(*) FROM members GROUP BY class", [[50]]),
        (
            "Were fees higher for Pip or Rolo?",
            "SELECT sum(fee) FROM visits WHERE pet = 'Pip' UNION SELECT sum(fee) FROM visits WHERE pet = 'Rolo'",
            [["Rolo", 130], ["Pip", 60]],
        ),
        (
            "List the members and the pets",
            "SELECT name FROM members WHERE joined = 2024 UNION SELECT pet FROM visits WHERE fee = 25",
            [["Ada"], ["Taco"]],
        ),
    ],
)
def test_query_gives_the_figure_that_was_asked_for_and_a_right_one_stays(question, sql, rows, desk):
    assert ask(question, block(sql), "That is it.", workspace=desk).table["rows"] == rows


@pytest.mark.parametrize(("follow_up", "count"), [("How many visits is that?", 2), ("And all the visits?", 5)])
def test_follow_up_that_points_back_is_about_the_one_who_came_first(follow_up, count, desk):
    best = "SELECT pet, sum(fee) FROM visits GROUP BY pet ORDER BY 2 DESC LIMIT 1"
    agent = Agent(stubborn(block(best), "Rolo.", block("SELECT count(*) FROM visits"), "That many."), workspace=desk)
    thread = agent.ask("Which pet brought the most fees?").thread
    assert agent.ask(follow_up, thread=thread).table["rows"] == [[count]]


def test_sum_of_words_is_refused_with_the_cause(desk):
    output = ask("Visits?", block("SELECT sum(staff) FROM visits"), workspace=desk).trace[0]["output"]
    assert "staff is text such as" in output


@pytest.mark.parametrize(("listed", "is_warned"), [("'Adult', 'Junior', 'Social'", True), ("'Junior'", False)])
def test_condition_that_lists_every_value_is_warned(listed, is_warned, desk):
    sql = f"SELECT count(*) FROM members WHERE class IN ({listed})"
    assert warned(ask("How many members are young?", block(sql), "That many.", workspace=desk)) == is_warned


@pytest.mark.parametrize(("sign", "name"), [("£", "amount"), ("(€)", "amount"), ("%", "percent")])
def test_column_headed_by_a_sign_gets_a_name_and_keeps_its_old_one(sign, name, tmp_path):
    entry = query(tmp_path, f"item,{sign}\na,2\nb,3\n", f"SELECT sum({name}), sum(column_2) FROM t")
    assert entry["data"]["rows"] == [[5, 5]]


def test_total_that_was_to_be_set_against_a_budget_is_sent_back_and_then_warned(desk):
    question, total = "How much of my timber budget is left?", block("SELECT sum(money_out) FROM bank")
    finished = ask(question, total, "100 is left.", "What is left is 250 - 100 = 150\nAnswer: 150.", workspace=desk)
    assert (finished.trace[-1]["output"], warned(finished)) == ("150", False)
    assert "only a total" in ask(question, total, "100 is left.", workspace=desk).notes[0]


@pytest.mark.parametrize(
    ("question", "is_named"),
    [("What did I pay the doctor from the bank?", True), ("What did I pay from the bank, except the doctor?", False)],
)
def test_value_is_found_by_its_meaning_unless_it_is_left_out(question, is_named, ollama, tmp_path):
    ollama.models["all-minilm"] = ["embedding"]
    ollama.script("No idea.")
    Agent(workspace=folder(tmp_path, {"bank.csv": FILES["bank.csv"]})).ask(question)
    assert ("bank.payee = 'GP SURGERY'" in ollama.requests[0]["messages"][-1]["content"]) == is_named


def test_another_table_s_figure_is_not_given_as_what_the_first_lacks(tmp_path):
    files = {"costs.csv": "Kind,Paid\nSoap,5\nWater,9\n", "more costs.csv": "Job,Paid,Note\nWash,20,a\nTrim,30,b\n"}
    first, second = "SELECT sum(paid) FROM costs WHERE kind = 'Zoning'", "SELECT sum(paid) FROM more_costs"
    model = stubborn(block(first), "Nothing.", block(second), "You paid 50 for zoning.")
    result = Agent(model, workspace=folder(tmp_path, files), attempts=3).ask("Which kind of costs paid were zoning?")
    assert "more_costs(" in sent(model)
    assert result.answer.startswith("I found nothing: costs.csv has no rows where kind is Zoning.")
    assert result.answer.endswith("which may be something else. The query gave 50.")


@pytest.mark.parametrize(
    ("question", "is_replaced"),
    [
        ("How much did I spend on timber staining?", True),
        ("What did the timber saw repair cost?", True),
        ("How much did I spend on timber altogether?", False),
    ],
)
def test_thing_that_shares_only_one_word_with_a_value_is_not_that_value(question, is_replaced, ollama, desk):
    ollama.models["all-minilm"] = ["embedding"]
    ollama.script(block("SELECT sum(money_out) FROM bank WHERE payee = 'OAK TIMBER'"), "It came to 100.")
    assert Agent(workspace=desk).ask(question).answer.startswith("I found nothing called") == is_replaced


def test_every_name_is_written_so_that_the_parser_reads_it_as_a_column():
    for name in (word.lower() for word in SQLite.Tokenizer.KEYWORDS if word.isidentifier()):
        tree = parse("SELECT {0}, sum({0}) FROM t WHERE {0} = 'a' GROUP BY {0} ORDER BY {0}".format(quoted(name)))
        assert [column.name for column in tree.find_all(exp.Column)] == [name] * 5


@pytest.mark.parametrize("heading", ["For", "Grant", "Window"])
def test_query_on_a_column_named_like_a_keyword_is_mended_and_read(heading, tmp_path):
    desk = folder(tmp_path, {"t.csv": f"{heading},paid\nFresh milk,1\nFresh milk,2\nBread,4\n"})
    result = ask("What is paid?", block(f"SELECT sum(paid) FROM t WHERE {heading} = 'milk'"), "That.", workspace=desk)
    assert (result.table["rows"], "is Fresh milk" in result.table["reading"]) == ([[3]], True)


@pytest.mark.parametrize(
    ("question", "reply", "is_added"),
    [
        ("What were the fees for Pip and Taco together?", "Pip had 60 and Taco had 25.", True),
        ("What were the fees for Pip and Taco together?", "They had 85.", False),
        ("What were the fees for Pip and Taco?", "Pip had 60 and Taco had 25.", False),
    ],
)
def test_total_that_was_asked_for_is_added_to_its_parts(question, reply, is_added, desk):
    sql = "SELECT pet, sum(fee) FROM visits WHERE pet IN ('Pip', 'Taco') GROUP BY pet"
    added = " Together, the 2 rows come to 85." * is_added
    assert ask(question, block(sql), reply, workspace=desk).answer == reply + added


@pytest.mark.parametrize("copied", ["", " AND NOT COALESCE(status, '') IN ('Missed')"])
def test_follow_up_keeps_its_period_in_a_table_with_cancelled_rows(copied, desk):
    first = "SELECT count(*) FROM visits WHERE staff = 'Femi' AND month = '2026-03'"
    second = f"SELECT count(*) FROM visits WHERE staff = 'Carys'{copied}"
    agent = Agent(stubborn(block(first), "Two.", block(second), "That many."), workspace=desk)
    thread = agent.ask("How many visits had Femi in March?").thread
    assert agent.ask("And Carys?", thread=thread).table["rows"] == [[1]]


@pytest.mark.parametrize(
    ("when", "named"),
    [("after 8pm", "time(at) >= '20:00'"), ("before noon", "time(at) < '12:00'"), ("after 8 March", "")],
)
def test_time_of_day_is_named_as_a_condition(when, named, tmp_path):
    desk = folder(tmp_path, {"trips.csv": "At,Fare\n2026-03-02 09:15,5\n2026-03-12 21:30,9\n"})
    Agent(model := stubborn("No idea."), workspace=desk).ask(f"How many trips did I do {when}?")
    shown = model.requests[0][-1].text
    assert (named in shown, "time(" in shown) == (True, bool(named))


@pytest.mark.parametrize(
    ("question", "sql", "value", "reading"),
    [
        ("What is my median fee?", "SELECT avg(fee) AS median FROM visits", 50, "Median of fee, in 5 of 6 rows"),
        ("What is Femi's median fee?", "SELECT median(fee) FROM visits WHERE staff = 'Femi'", 55, "Median of fee"),
        ("What is my average fee?", "SELECT avg(fee) FROM visits", 43, "Average of fee"),
        ("What is my mean fee, not the median?", "SELECT avg(fee) FROM visits", 43, "Average of fee"),
    ],
)
def test_median_is_worked_out_where_it_is_asked_for(question, sql, value, reading, desk):
    result = ask(question, block(sql), f"It is {value}.", workspace=desk)
    assert (result.table["rows"], result.table["reading"][: len(reading)]) == ([[value]], reading)
    assert "mean" in question or not warned(result)
