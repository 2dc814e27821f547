"""Everyday questions on a bank's statement and a list of invoices."""

import pytest
from rig import ask, folder, run, warned
from test_contracts import METER, shown_last
from test_queries import block

from graph_agent.data.tables.conventions import without_reference

FILES = {
    "bank.csv": "Date,Payee,Amount,Balance\n2026-03-01,SALARY,500,600\n2026-03-02,AMAZON.CO.UK,-20.25,579.75\n"
    "2026-03-03,AMZN MKTP,-9.50,570.25\n2026-04-04,SALARY,550,1120.25\n2026-04-05,AMAZON PRIME,-70.15,1050.10\n"
    "2026-04-06,BAKERY,-4,1046.10\n",
    "invoices.csv": "Invoice,Client,Issued,Fee,Paid on\nA-1,Moss,2026-03-09,40,\nA-2,Fern,2026-01-05,50,\n"
    "A-3,Moss,2026-01-02,60,2026-02-01\nA-4,Fern,2026-02-07,70,\n",
}


def answered(root, question, *sql, reply="There."):
    return ask(question, *map(block, sql), reply, workspace=folder(root, FILES))


@pytest.mark.parametrize(
    ("question", "test", "total"),
    [
        ("What did I spend at Amazon?", "LIKE '%amazon%'", 99.9),
        ("What did I spend on Amazon Prime?", "= 'AMAZON PRIME'", 70.15),
        ("What did I spend apart from Amazon?", "NOT LIKE '%amazon%'", 4),
    ],
)
def test_shop_is_also_found_under_its_short_name(question, test, total, tmp_path):
    result = answered(tmp_path, question, f"SELECT sum(money_out) FROM bank WHERE payee {test}")
    assert result.table["rows"] == [[total]]


@pytest.mark.parametrize(
    ("text", "payee"),
    [
        ("AMZN Mktp US*4A66DC1E", "AMZN Mktp US"),
        ("SQ *GROUNDWORK", "SQ *GROUNDWORK"),
        ("PAYPAL *7ELEVEN", "PAYPAL *7ELEVEN"),
    ],
)
def test_code_after_a_star_is_no_part_of_the_payee(text, payee):
    assert without_reference(text) == payee


@pytest.mark.parametrize(
    ("question", "is_described"),
    [
        ("How much did I save in March?", False),
        ("What came in to the bank in March?", False),
        ("How much is in the bank?", True),
        ("What was my balance after my income came?", True),
    ],
)
def test_balance_is_not_described_for_money_that_moved(question, is_described, tmp_path):
    assert ("balance,  --" in shown_last(tmp_path, question, files={"bank.csv": FILES["bank.csv"]})) == is_described


def test_what_is_owed_is_looked_for_where_a_payment_date_is_empty(tmp_path):
    assert "CREATE TABLE invoices" in shown_last(tmp_path, "How much am I still owed?", files=FILES)


def test_word_sought_among_amounts_is_sent_back(tmp_path):
    sql = "SELECT sum(money_out) FROM bank WHERE {} LIKE '%{}%'"
    result = answered(
        tmp_path, "What did I spend on films?", sql.format("money_out", "film"), sql.format("payee", "prime")
    )
    assert ([entry["status"] for entry in result.trace], result.table["rows"]) == (["invalid", "ok"], [[70.15]])


def test_rise_between_two_amounts_is_traced(tmp_path):
    sql = "SELECT money_in FROM bank WHERE payee = 'SALARY'"
    assert not warned(answered(tmp_path, "How much did my salary go up?", sql, reply="By 50."))


@pytest.mark.parametrize(("sought", "has_names"), [("LIKE '%fuel%'", True), ("= 'IKEA'", False)])
def test_kind_of_spending_that_is_not_found_comes_with_names_to_ask_for(sought, has_names, tmp_path):
    sql = block(f"SELECT sum(money_out) FROM bank WHERE payee {sought}")
    result = ask("What did I spend on fuel at IKEA?", sql, "Nothing.", workspace=folder(tmp_path, FILES), attempts=1)
    assert (result.answer.startswith("I found nothing"), "'BAKERY'" in result.answer) == (True, has_names)


@pytest.mark.parametrize(
    ("question", "total"), [("What is it all costing me a month?", 51.95), ("What has it cost?", 103.9)]
)
def test_what_it_is_costing_a_month_is_no_total(question, total, tmp_path):
    sql, files = block("SELECT sum(money_out) FROM bank"), {"bank.csv": FILES["bank.csv"]}
    assert ask(question, sql, "There.", workspace=folder(tmp_path, files)).table["rows"] == [[pytest.approx(total)]]


@pytest.mark.parametrize(
    ("question", "is_described"), [("When did I use the least water?", False), ("What reading did I use last?", True)]
)
def test_readings_are_not_described_for_a_question_on_use(question, is_described, tmp_path):
    assert ("water_reading_litres,  --" in shown_last(tmp_path, question, files={"meter.csv": METER})) == is_described


@pytest.mark.parametrize(
    ("question", "sql", "row"),
    [
        ("Which month did I spend the least?", "SELECT min(money_out) FROM bank", ["2026-03", 29.75]),
        ("Which month had my smallest purchase?", "SELECT min(money_out) FROM bank", ["2026-04", 4]),
        ("Which month did I use the least water?", "SELECT min(used) FROM meter", ["2026-01", 210]),
    ],
)
def test_lowest_month_is_named_and_goes_by_its_total(question, sql, row, tmp_path):
    desk = folder(tmp_path, {"bank.csv": FILES["bank.csv"] + "2026-05-01,SALARY,550,1596.10\n", "meter.csv": METER})
    assert ask(question, block(sql), "There.", workspace=desk).table["rows"] == [row]


PAID = {"GYM": [30, 30, 30, 30], "PHONE": [12, 12, 12, 19.5], "BAKERY": [4, 4, 7, 9]}
REGULAR = "Date,Payee,Amount\n2026-01-01,WAGES,900\n" + "2026-01-02,BUS,-2\n" * 4
REGULAR += "".join(f"2026-0{n + 1}-15,{who},-{each}\n" for who, paid in PAID.items() for n, each in enumerate(paid))


@pytest.mark.parametrize(
    ("payee", "remark"),
    [("GYM", " Each of the 4 rows is 30."), ("PHONE", " 3 of the 4 rows are 12."), ("BAKERY", ""), ("BUS", "")],
)
def test_total_of_a_regular_payment_comes_with_its_amount(payee, remark, tmp_path):
    sql = block(f"SELECT sum(money_out) FROM bank WHERE payee = '{payee}'")
    result = ask(f"How much is the {payee}?", sql, "There.", workspace=folder(tmp_path, {"bank.csv": REGULAR}))
    assert (result.answer, result.unverified) == (f"There.{remark}", [])


@pytest.mark.parametrize(
    ("last", "figure", "is_warned_of"),
    [
        ("04", "(cost) / 12", True),
        ("04", "(cost) / 2", False),
        ("12", "(cost) / 12", False),
        ("04", "(eggs) / 12", False),
    ],
)
def test_part_of_a_year_is_not_spread_over_a_whole_one_in_silence(last, figure, is_warned_of, tmp_path):
    desk = folder(tmp_path, {"hens.csv": f"Date,Cost,Eggs\n2026-01-15,30,6\n2026-{last}-15,30,18\n"})
    notes = run("query_database", {"sql": f"SELECT sum{figure}.0 FROM hens"}, workspace=desk)["notes"]
    assert ("only 91 days" in str(notes), bool(notes)) == (is_warned_of, is_warned_of)
