"""Figures that take two steps, of which a small model writes one."""

import pytest
from rig import ask, folder, stubborn
from test_queries import block

from graph_agent import Agent

SALES = """Date,Shop,Status,Amount
2026-03-13,Oak,Paid,100
2026-03-20,Elm,Paid,100
2026-04-13,Oak,Paid,30
2026-04-14,Oak,Cancelled,60
2026-04-20,Elm,Paid,20
2026-05-13,Oak,Paid,170
2026-05-20,Elm,Paid,80
"""


@pytest.fixture
def desk(tmp_path):
    return folder(tmp_path, {"sales.csv": SALES})


def total(test):
    return f"(SELECT sum(amount) FROM sales WHERE {test})"


def of_oak(month):
    return f"sum(CASE WHEN shop = 'Oak' AND month = '2026-0{month}' THEN amount END)"


MARCH, MAY = total("month = '2026-03'"), total("month = '2026-05'")
SHARE = f"SELECT 100.0 * {MAY} / {MARCH}"
OAK, ELM = total("shop = 'Oak'"), total("shop = 'Elm'")


@pytest.mark.parametrize(
    ("question", "sql", "value"),
    [
        ("By what percent did sales change from March to May?", SHARE, 25),
        ("What's the percentage increase in Oak sales between March and May?", SHARE, 70),
        ("How much did sales drop from March to April, in percent?", SHARE, -75),
        ("By what percent were sales lower in March than in May?", SHARE, -20),
        ("By what percent is May up on March?", "SELECT sum(amount) FROM sales WHERE month = '2026-05'", 25),
        ("What percent more did Oak sell than Elm?", f"SELECT 100.0 * {OAK} / {ELM}", 50),
        ("What percent more did Oak sell than Elm in May?", f"SELECT 100.0 * {OAK} / {ELM}", 112.5),
        ("By what percent were May's sales higher or lower than March's?", SHARE, 25),
        ("By what percent did sales change from March to May?", f"SELECT 100.0 * ({MAY} - {MARCH}) / {MAY}", 25),
        ("By what percent did Oak rise from March to May?", f"SELECT 100.0 * {of_oak(5)} / {of_oak(3)} FROM sales", 70),
        # These ask for a share, or have their difference already.
        ("What is May as a percent of March?", SHARE, 125),
        ("What percent of March's sales did I make up in May?", SHARE, 125),
        ("By what percent did sales change from March to May?", f"SELECT 100.0 * ({MARCH} - {MAY}) / {MARCH}", -25),
    ],
)
def test_change_in_percent_is_measured_against_its_base(question, sql, value, desk):
    assert ask(question, block(sql), "Done.", workspace=desk).table["rows"] == [[value]]


def test_change_for_each_of_several_keeps_its_rows(desk):
    sql = "SELECT shop, sum(amount) FROM sales WHERE month IN ('2026-03', '2026-05') GROUP BY shop, month"
    result = ask("By what percent did each shop change from March to May?", block(sql), "Done.", workspace=desk)
    assert len(result.table["rows"]) == 4


def test_follow_up_takes_its_base_from_the_query_before(desk):
    first, second = (block(f"SELECT sum(amount) FROM sales WHERE month = '2026-0{n}'") for n in (3, 5))
    with Agent(stubborn(first, "200.", second, "Done."), workspace=desk) as agent:
        thread = agent.ask("What did I sell in March?").thread
        assert agent.ask("And by what percent is May up on that?", thread=thread).table["rows"] == [[25]]


def test_change_that_code_cannot_write_is_warned_of(desk):
    result = ask("By what percent have sales grown lately?", block(SHARE), "By 125%.", workspace=desk)
    assert "asks for a change" in result.notes[0]


COUNT = "SELECT count(*) FROM sales WHERE amount > "
KINDS = "status IN ('Paid', 'Cancelled')"
AGE = "julianday('2026-06-01') - julianday(date)"
RANKED = "SELECT month, sum(amount) FROM sales GROUP BY 1 ORDER BY 2 DESC LIMIT "


@pytest.mark.parametrize(
    ("question", "sql", "rows"),
    [
        ("In how many months did I sell more than 180?", f"{COUNT}180", [[2]]),
        ("How many shops have sold over 250?", f"{COUNT}250", [[1]]),
        ("Which shops sold over 250?", "SELECT DISTINCT shop FROM sales WHERE amount > 250", [["Oak", 300]]),
        ("How many shops have sold over 150 in all?", f"{COUNT}150", [[2]]),
        ("What does Elm sell a quarter on average?", "SELECT avg(amount) FROM sales WHERE shop = 'Elm'", [[100]]),
        ("What is the gap between my best and worst month?", "SELECT max(amount) - min(amount) FROM sales", [[200]]),
        (
            "What do my two biggest sales come to?",
            "SELECT sum(amount) FROM sales ORDER BY amount DESC LIMIT 2",
            [[270]],
        ),
        ("What did the last 3 come to?", "SELECT sum(amount) AS x FROM sales ORDER BY date DESC LIMIT 3", [[270]]),
        ("What was my second best month?", f"{RANKED}2", [["2026-03", 200]]),
        ("How many sales do I make a month on average?", "SELECT count(*) FROM sales GROUP BY month", [[2]]),
        ("How many times more did Oak sell than Elm?", "SELECT sum(amount) FROM sales", [[1.5]]),
        ("What was my best week?", "SELECT max(amount) FROM sales WHERE shop = 'Elm'", [["2026-03-22", 100]]),
        ("How many shops sold more than 2 times?", f"{COUNT}2", [[2]]),
        ("Which shops had at least 3 sales?", "SELECT shop FROM sales WHERE count(*) >= 3", [["Elm"], ["Oak"]]),
        ("How many shops are over 250?", "SELECT count(*) FROM sales GROUP BY shop HAVING sum(amount) > 250", [[1]]),
        ("What is the usual figure?", "SELECT avg(sum(amount)) FROM sales GROUP BY shop", [[250]]),
        ("How many sales does a shop make on average?", "SELECT shop, count(*) FROM sales GROUP BY 1", [[3]]),
        ("Which shops never cancelled?", "SELECT DISTINCT shop FROM sales WHERE status != 'Cancelled'", [["Elm"]]),
        ("How many shops have both kinds?", f"SELECT count(DISTINCT shop) FROM sales WHERE {KINDS}", [[1]]),
        ("Which shops have never cancelled?", "SELECT shop FROM sales WHERE status = 'Cancelled'", [["Elm"]]),
        ("What was the longest gap between Oak's sales?", f"SELECT max({AGE}) FROM sales WHERE shop = 'Oak'", [[31]]),
        ("How often does Elm sell, on average?", f"SELECT avg({AGE}) FROM sales WHERE shop = 'Elm'", [[30.5]]),
        # These are about single rows, or are right as they are.
        ("How many shops have either kind?", f"SELECT count(DISTINCT shop) FROM sales WHERE {KINDS}", [[2]]),
        ("How many sales were never cancelled?", "SELECT count(*) FROM sales WHERE status != 'Cancelled'", [[6]]),
        ("How many shops had a sale of over 150 pounds?", f"{COUNT}150", [[1]]),
        ("How many sales per shop on average?", "SELECT count(*) / 4.0 FROM sales", [[1.5]]),
        ("Which shop was the sale over 150 at?", "SELECT shop FROM sales WHERE amount BETWEEN 150 AND 200", [["Oak"]]),
        ("How many months do the sales over 150 fall in?", f"{COUNT}150", [[1]]),
        ("What is the average for a shop like Oak?", "SELECT avg(amount) FROM sales WHERE shop = 'Oak'", [[100]]),
        ("Is my best month far above the second best?", f"{RANKED}2", [["2026-05", 250], ["2026-03", 200]]),
        ("For each shop, how many sales and what average?", "SELECT count(*) FROM sales GROUP BY shop", [[3], [3]]),
        ("Which shops had a sale that never happened?", "SELECT shop FROM sales WHERE status = 'Cancelled'", [["Oak"]]),
        ("What is the longest time between a sale and the audit?", f"SELECT max({AGE}) FROM sales", [[80]]),
        ("Which shops had more than 150 sales?", "SELECT shop FROM sales WHERE amount > 150", [["Oak"]]),
        ("How many sales were over 90?", f"{COUNT}90", [[3]]),
        ("How many shops had a sale over 150?", f"{COUNT}150", [[1]]),
        ("How many shops had sales over 25?", f"{COUNT}25", [[5]]),
        ("In how many months did I sell anything?", "SELECT count(DISTINCT month) FROM sales WHERE amount > 0", [[3]]),
        (
            "What is the gap between my biggest and smallest sale?",
            "SELECT max(amount) - min(amount) FROM sales",
            [[150]],
        ),
        ("What is the average per sale?", "SELECT round(avg(amount)) FROM sales", [[83]]),
        ("What were my best and second best months?", f"{RANKED}2", [["2026-05", 250], ["2026-03", 200]]),
        ("What was the best month of the second quarter?", f"{RANKED}1", [["2026-05", 250]]),
    ],
)
def test_figure_of_totals_is_not_taken_from_single_rows(question, sql, rows, desk):
    assert ask(question, block(sql), "Done.", workspace=desk).table["rows"] == rows


@pytest.mark.parametrize(
    ("question", "sql", "words"),
    [
        ("How many weeks sold over 90?", f"{COUNT}90", "for each week of date, in 6 of 7 rows of sales.csv"),
        ("How many months sold over 90?", f"{COUNT}90", "Of those: number of rows, where amount is over 90"),
        (
            "What was my second best month?",
            f"{RANKED}2",
            "only the 1 with the highest total of amount, after the first 1",
        ),
    ],
)
def test_both_steps_are_put_in_words(question, sql, words, desk):
    assert words in ask(question, block(sql), "Done.", workspace=desk).table["reading"]


def test_readings_of_one_day_are_not_added_up(tmp_path):
    desk = folder(tmp_path, {"t.csv": "Date,Pulse\n2026-03-13,70\n2026-03-13,75\n2026-03-14,110\n"})
    sql = "SELECT count(DISTINCT date) FROM t WHERE pulse > 100"
    assert ask("How many days was my pulse over 100?", block(sql), "1.", workspace=desk).table["rows"] == [[1]]


@pytest.mark.parametrize("word", ["Y", "Size 2"])
def test_amount_compared_with_a_word_is_refused(word, desk):
    sql = f"SELECT count(*) FROM sales WHERE amount = '{word}'"
    assert "amount holds numbers" in ask("How many were sold?", block(sql), "0.", workspace=desk).trace[0]["output"]


@pytest.mark.parametrize(("value", "count"), [("Elm", 3), ("100", 2)])
def test_word_compared_with_an_amount_goes_to_the_column_that_has_it(value, count, desk):
    sql = f"SELECT count(*) FROM sales WHERE amount = '{value}'"
    assert ask("How many were like so?", block(sql), "Some.", workspace=desk).table["rows"] == [[count]]


@pytest.mark.parametrize(("whole", "is_warned_of"), [("the sales", True), ("my target of 6", False)])
def test_part_that_is_more_than_its_whole_is_warned_of(whole, is_warned_of, desk):
    sql = "SELECT 100.0 * sum(amount) / count(*) FROM sales"
    result = ask(f"What percent of {whole} was reached?", block(sql), "A lot.", workspace=desk)
    assert any("asks for a share" in note for note in result.notes) == is_warned_of


def test_total_is_not_added_to_an_answer_whose_rows_have_two_figures(desk):
    sql = "SELECT amount, count(*) FROM sales GROUP BY 1 ORDER BY 1 DESC LIMIT 2"
    answer = ask("What do the top amounts make together?", block(sql), "170 and 100.", workspace=desk).answer
    assert "Together" not in answer


def test_never_keeps_the_condition_of_the_question_before(tmp_path):
    rows = ["Oak,North,Tea", "Oak,North,Jam", "Elm,North,Jam", "Elm,South,Tea", "Ash,South,Jam", "Ash,South,Jam"]
    desk = folder(tmp_path, {"sales.csv": "\n".join(["Shop,Area,Item", *rows])})
    first = block("SELECT count(DISTINCT shop) FROM sales WHERE area = 'North'")
    second = block("SELECT DISTINCT shop FROM sales WHERE area = 'North' AND item != 'Tea'")
    with Agent(stubborn(first, "2.", second, "Done."), workspace=desk) as agent:
        thread = agent.ask("How many shops sold in the North?").thread
        assert agent.ask("And which shops never sold tea there?", thread=thread).table["rows"] == [["Elm"]]


@pytest.mark.parametrize(("then", "value"), [("Elm?", 100), ("Amounts?", 200)])
def test_bare_name_keeps_the_other_conditions_of_the_question_before(then, value, desk):
    oak, elm = (f"SELECT sum(amount) FROM sales WHERE shop = '{shop}'" for shop in ("Oak", "Elm"))
    agent = Agent(stubborn(block(f"{oak} AND month = '2026-03'"), "100.", block(elm), "Done."), workspace=desk)
    assert agent.ask(then, agent.ask("What did Oak take in March?").thread).table["rows"] == [[value]]
