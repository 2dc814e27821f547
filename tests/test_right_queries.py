"""A right query stays as it is, though its question has a word that code would act on elsewhere."""

import datetime

import pytest
from rig import ask, folder
from test_queries import block

PAYMENTS = [("FIRST BUS", "Travel"), ("DAILY GRIND", "Coffee"), ("DAY NURSERY", "Care"), ("SHELL", "Fuel")]
SPENDS = [number * 17 % 29 + 1 for number in range(40)]
TICKETS = ["First class", "Last minute", "Single", "Return"]


def day(number):
    return datetime.date(2026, 1, 2) + datetime.timedelta(number // 2 * 5)


FILES = {
    "bank.csv": "Date,Payee,Category,Amount,Balance\n2026-01-01,WAGES,Pay,900.00,900.00\n"
    + "".join(
        f"{day(n)},{','.join(PAYMENTS[n % 4])},-{SPENDS[n]}.00,{900 - sum(SPENDS[: n + 1])}.00\n" for n in range(40)
    ),
    "trips.csv": "Date,Ticket,Last name,Hours,Amount\n"
    + "".join(
        f"{day(n)},{TICKETS[n % 4]},{['Moss', 'Reed', 'Vale'][n % 3]},{n % 5 + 1},{n * 7 % 50}\n" for n in range(40)
    ),
    "stock.csv": "Item,Shelf,Qty left,Unit price\nFlour,A,4,1.20\nFlour,B,9,1.25\nSalt,A,2,0.60\n",
    "notes.txt": "Order flour when less than 10 is left. The bank account has an overdraft of 500.",
}
SPENT = "SELECT sum(money_out) FROM bank"
NAMES = [
    ("When did we go first class most recently?", "SELECT max(date) FROM trips WHERE ticket = 'First class'"),
    ("When did last minute trips become a habit?", "SELECT min(date) FROM trips WHERE ticket = 'Last minute'"),
    ("What is the oldest trip under the last name Moss?", "SELECT min(date) FROM trips WHERE last_name = 'Moss'"),
    ("What do I spend on average at Daily Grind?", "SELECT avg(money_out) FROM bank WHERE payee = 'DAILY GRIND'"),
    ("What is my average bill at a day nursery?", "SELECT avg(money_out) FROM bank WHERE payee = 'DAY NURSERY'"),
]
LENGTHS_AND_THRESHOLDS = [
    ("What is the average amount of trips of more than an hour?", "SELECT avg(amount) FROM trips WHERE hours > 1"),
    ("List the amounts of trips that took an hour", "SELECT amount FROM trips WHERE hours = 1"),
    ("I travel twice a day. What is my average trip amount?", "SELECT avg(amount) FROM trips"),
    (
        "How many trips by Moss or Reed took less than 3 hours?",
        "SELECT count(*) FROM trips WHERE last_name IN ('Moss', 'Reed') AND hours < 3",
    ),
]
LEVELS = [
    ("How much did flour cost?", "SELECT unit_price FROM stock WHERE item = 'Flour'"),
    ("How much flour is left?", "SELECT sum(qty_left) FROM stock WHERE item = 'Flour'"),
    ("How much is left in my bank account?", "SELECT balance FROM bank WHERE row_in_file = 42"),
    ("How high did my balance get?", "SELECT max(balance) FROM bank"),
]
PERIODS = [
    ("When did my trips get going last March?", "SELECT min(date) FROM trips WHERE month = '2026-03'"),
    ("When was my trip before the first of March?", "SELECT max(date) FROM trips WHERE date < '2026-03-01'"),
    ("What did I spend in March up to the 10th?", f"{SPENT} WHERE date BETWEEN '2026-03-01' AND '2026-03-10'"),
    ("What did I spend at the end of March?", f"{SPENT} WHERE date BETWEEN '2026-03-25' AND '2026-03-31'"),
    ("What did I spend, March aside?", f"{SPENT} WHERE month <> '2026-03'"),
    ("How many trips weren't made in March?", "SELECT count(*) FROM trips WHERE month <> '2026-03'"),
]
IN_PASSING = [
    ("How many trips did everyone make, including Moss?", "SELECT count(*) FROM trips"),
    ("What did I spend in all, fuel included?", SPENT),
    ("What is the amount of every single trip added up?", "SELECT sum(amount) FROM trips"),
    ("How much was the most costly single trip?", "SELECT max(amount) FROM trips"),
    ("How many last names are on trips besides Moss?", "SELECT count(DISTINCT last_name) - 1 FROM trips"),
]
OTHERS = [
    ("How many trips have a greater amount than 10?", "SELECT count(*) FROM trips WHERE amount > 10"),
    ("What amount did Moss pay on his trips?", "SELECT sum(amount) FROM trips WHERE last_name = 'Moss'"),
    ("How many francs did the trips by Moss cost?", "SELECT sum(amount) FROM trips WHERE last_name = 'Moss'"),
    ("Was my longest trip in March?", "SELECT date, max(hours) FROM trips"),
    ("What did the top trip cost in my best month, March?", "SELECT max(amount) FROM trips WHERE month = '2026-03'"),
    ("Show the amount per hour of each trip", "SELECT 1.0 * amount / hours FROM trips"),
    ("What did I spend on travel, such as First Bus?", f"{SPENT} WHERE category = 'Travel'"),
    (
        "How much more did I spend on fuel than on coffee?",
        "SELECT sum(CASE category WHEN 'Fuel' THEN money_out WHEN 'Coffee' THEN -money_out END) FROM bank",
    ),
]


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    return folder(tmp_path_factory.mktemp("desk"), FILES)


@pytest.mark.parametrize(("question", "sql"), NAMES + LENGTHS_AND_THRESHOLDS + LEVELS + PERIODS + IN_PASSING + OTHERS)
def test_right_query_runs_as_written_and_gets_no_warning(question, sql, desk):
    result = ask(question, block(sql), "That is it.", workspace=desk)
    assert ([entry["args"]["sql"] for entry in result.trace], result.notes) == ([sql], [])


@pytest.mark.parametrize(
    ("question", "sql", "mend"),
    [
        ("When did we last go first class?", "SELECT min(date) FROM trips WHERE ticket = 'First class'", "MAX(date)"),
        ("What do I spend a day at Daily Grind?", "SELECT avg(money_out) FROM bank WHERE payee = 'DAILY GRIND'", "SUM"),
        ("What did I spend, not including fuel?", SPENT, "<> 'Fuel'"),
        ("What did I spend, leaving out March?", f"{SPENT} WHERE month = '2026-03'", "<> '2026-03'"),
        ("How many single trips were there?", "SELECT count(*) FROM trips", "= 'Single'"),
    ],
)
def test_wrong_query_beside_such_a_word_is_still_mended(question, sql, mend, desk):
    assert mend in ask(question, block(sql), "That is it.", workspace=desk).trace[0]["args"]["sql"]
