"""A mend that goes by wording leaves a right query alone where the wording means something else."""

import pytest
from rig import ask, folder, query, stubborn
from test_queries import block

from graph_agent import Agent

SHOPS = ["Oak Stores", "Elm Garage", "Streamflix", "Running shop"]
BANK = "Date,Shop,Cost,Hours\n" + "".join(
    f"2026-0{n // 8 + 1}-{n % 8 * 3 + 2:02},{SHOPS[n % 4]},{(n + 1) * 7 % 41 * 2}.50,{n % 3 + 1}\n" for n in range(40)
)
TOTAL = "SELECT sum(cost) FROM bank"
TEN_DAYS = f"{TOTAL} WHERE date BETWEEN '2026-03-10' AND '2026-03-20'"
SPRING = f"{TOTAL} WHERE month BETWEEN '2026-03' AND '2026-05'"


def rows(question, sql, tmp_path):
    return ask(question, block(sql), "That is it.", workspace=folder(tmp_path, {"bank.csv": BANK})).table["rows"]


@pytest.mark.parametrize(
    ("question", "sql"),
    [
        ("What did I spend in March between the 10th and 20th?", TEN_DAYS),
        ("March 10-20 spending?", TEN_DAYS),
        ("What did I spend around 14 March?", TEN_DAYS),
        ("What did I spend over Lent?", TEN_DAYS),
        ("What did I spend on payday in March?", f"{TOTAL} WHERE date = '2026-03-23'"),
        ("What did I spend in march, april, may?", SPRING),
        ("What did I spend between March and now?", f"{TOTAL} WHERE month >= '2026-03'"),
        ("What did I spend in Jan and Feburary?", f"{TOTAL} WHERE month <= '2026-02'"),
        ("How many payments are older than 1 March?", "SELECT count(*) FROM bank WHERE date < '2026-03-01'"),
        ("I moved in March. What did I spend in total?", TOTAL),
        ("I am cancelling Streamflix. What is my total spending?", TOTAL),
        ("What is the running total of my spending?", TOTAL),
        ("What did I spend since the last Streamflix bill?", f"{TOTAL} WHERE date > '2026-05-20'"),
        ("How many payments were bigger than my Streamflix bill?", "SELECT count(*) FROM bank WHERE cost > 30"),
        ("What did Streamflix cost me monthly?", "SELECT cost FROM bank WHERE shop = 'Streamflix'"),
        ("How many GBP went to Elm Garage?", f"{TOTAL} WHERE shop = 'Elm Garage'"),
        (
            "What percent of 3,000 was Streamflix?",
            "SELECT 100.0 * sum(cost) / 3000 FROM bank WHERE shop = 'Streamflix'",
        ),
        ("Which shop had the visit with the most hours?", "SELECT shop, max(hours) FROM bank"),
        ("Which month did I make my top purchase?", "SELECT month, max(cost) FROM bank"),
        ("What does half an hour cost?", "SELECT avg(cost) FROM bank"),
        ("How much did Streamflix go up?", "SELECT month, sum(cost) FROM bank WHERE shop = 'Streamflix' GROUP BY 1"),
    ],
)
def test_right_query_keeps_its_result(question, sql, tmp_path):
    as_written = query(tmp_path / "plain", BANK, sql.replace("bank", "t"))["data"]["rows"]
    assert rows(question, sql, tmp_path) == as_written


@pytest.mark.parametrize(
    ("question", "sql", "value"),
    [
        ("What did I spend in Feburary?", TOTAL, 338.0),
        ("I forget. What did I spend at Streamflix?", TOTAL, 485.0),
        ("What did I spend at Streamflix?", f"{TEN_DAYS} AND shop = 'Streamflix'", 485.0),
        ("What is the most I spent in a month?", "SELECT max(cost) FROM bank", 402.0),
    ],
)
def test_wrong_query_in_like_words_is_still_mended(question, sql, value, tmp_path):
    assert rows(question, sql, tmp_path)[0][-1] == value


def test_nothing_found_says_what_the_rows_left_out_come_to(tmp_path):
    jobs = "Job,Status,Cost\nTap,Done,40\nDeck,Quote only,6900\nGate,Done,75\nTap,Done,55\n"
    sql = "SELECT sum(cost) FROM jobs WHERE job = 'Deck'"
    result = ask("What would the deck cost?", block(sql), "Nothing.", workspace=folder(tmp_path, {"jobs.csv": jobs}))
    assert result.answer.endswith("This leaves out 1 row where status is Quote only, which would add 6900.")


GOODS = ["Table runner", "Print service", "Linen apron", "Annual report"]
TILL = "Item,Channel,Qty,Takings,Status\n" + "".join(
    f"{GOODS[n % 4]},{['Shop', 'Web', 'Phone'][n % 3]},{n % 2 + 1},10,{'Done' if n else 'Buyer cancelled'}\n"
    for n in range(13)
)


@pytest.mark.parametrize(
    ("question", "sql", "value"),
    [
        ("What is the total in this table?", "SELECT sum(takings) FROM till", 120),
        ("Print the total takings", "SELECT sum(takings) FROM till", 120),
        ("What takings did I report?", "SELECT sum(takings) FROM till", 120),
        ("How much did my shop make?", "SELECT sum(takings) FROM till", 120),
        ("What did the buyers pay?", "SELECT sum(takings) FROM till", 120),
        ("How many runner customers were there?", "SELECT count(*) FROM till WHERE item = 'Table runner'", 3),
        ("How many print customers were there?", "SELECT count(*) FROM till WHERE item = 'Print service'", 3),
        # The same words, where they do name a value.
        ("What did the runners make?", "SELECT sum(takings) FROM till", 30),
        ("How much did we take in the shop?", "SELECT sum(takings) FROM till", 40),
        ("How much did people cancel?", "SELECT sum(takings) FROM till", 10),
        ("How many annual reports went?", "SELECT count(*) FROM till WHERE item = 'Annual report'", 6),
    ],
)
def test_one_word_of_a_value_names_it_only_as_a_thing(question, sql, value, tmp_path):
    result = ask(question, block(sql), "That is it.", workspace=folder(tmp_path, {"till.csv": TILL}))
    assert result.table["rows"] == [[value]]


CHARGES = "Day,Cost,kWh,Rain mm,Heat\n" + "".join(
    f"2026-0{n // 4 + 1}-1{n},{[3, 9, 6, 2][n % 4]},{[10, 30, 20, 20][n % 4]},{rain},{n * n % 7}\n"
    for n, rain in enumerate([9, 0, 1, 0, 5, 6, 4, 7])
)


@pytest.mark.parametrize(
    ("question", "sql", "value"),
    [
        ("What does a kWh cost on average?", "SELECT avg(cost) FROM log", 0.25),
        ("What is the cost per kWh?", "SELECT min(cost) / max(kwh) FROM log", 0.25),
        ("What does a charge cost on average?", "SELECT avg(cost) FROM log", 5),
        ("Which month was wettest and how much rain fell?", "SELECT month, max(rain_mm) FROM log", 22),
        ("Which month was hottest and what was the heat?", "SELECT month, max(heat) FROM log", 4),
    ],
)
def test_rate_and_amount_of_a_month_are_of_totals(question, sql, value, tmp_path):
    result = ask(question, block(sql), "That is it.", workspace=folder(tmp_path, {"log.csv": CHARGES}))
    assert result.table["rows"][0][-1] == value


def test_breakdown_is_listed_though_its_figure_comes_first(tmp_path):
    sql, desk = "SELECT sum(takings), channel FROM till GROUP BY 2", folder(tmp_path, {"till.csv": TILL})
    assert "Web: 40" in ask("What did I take in each channel?", block(sql), "You took 120.", workspace=desk).answer


@pytest.mark.parametrize(("question", "opens"), [("takings please", True), ("rivers please", False)])
def test_takings_are_the_user_s_own(question, opens, tmp_path):
    desk = folder(tmp_path, {"till.csv": TILL.replace("Takings", "Gross"), "b.csv": "p,q\n1,2\n"})
    Agent(model := stubborn("Well."), workspace=desk).ask(question)
    assert ("CREATE TABLE" in model.requests[0][-1].text) == opens
