"""Which of a table's amounts and rows a question means by "before fees", "still owes" and "at the end of"."""

import pytest
from rig import ask, folder
from test_queries import block

AMOUNTS = [40, 15, 90, 25, 70, 10]
FILES = {
    "gifts.csv": "Fund,Gross,Fee,Net\n" + "".join(f"Roof,{n},{-n / 10},{n * 9 / 10}\n" for n in [*AMOUNTS, -20]),
    "bills.csv": "Supplier,Net,VAT,Gross\n" + "".join(f"Oak,{n},{n / 5},{n * 6 / 5}\n" for n in AMOUNTS),
    "jobs.csv": "Client,Days on site,Price,Stage\nOak,2,100,Paid\nOak,5,40,Invoiced\nOak,9,900,Quote only\n"
    "Elm,2,70,Overdue\nElm,4,30,Paid\nOak,2,10,Paid\n",
    "bank.csv": "Date,Payee,Amount,Balance\n2026-05-01,A,-10.25,89.75\n2026-05-09,A,50.10,139.85\n"
    "2026-05-20,A,-4.50,135.35\n"
    "2026-05-28,A,-30.15,105.20\n2026-06-02,A,-5.20,100.00\n2026-06-03,A,-20.75,79.25\n",
}


@pytest.mark.parametrize(
    ("question", "sql", "value"),
    [
        ("What did the gifts come to before fees?", "SELECT sum(net) FROM gifts WHERE fund = 'Roof'", 230),
        ("What did the gifts leave after their cut?", "SELECT sum(gross) FROM gifts", 207),
        ("What did we keep of the gifts?", "SELECT net FROM gifts", 207),
        ("What did the bills come to before VAT?", "SELECT sum(gross) FROM bills", 250),
        ("What did the bills come to including VAT?", "SELECT sum(net) FROM bills", 300),
        ("What does Oak still owe for jobs?", "SELECT sum(price) FROM jobs WHERE client = 'Oak'", 40),
        ("How much am I owed for jobs?", "SELECT sum(price) FROM jobs", 110),
        ("How much is outstanding on jobs?", "SELECT sum(price) FROM jobs", 110),
        ("How many days were Elm's jobs?", "SELECT days_on_site FROM jobs WHERE client = 'Elm'", 6),
        ("What was the balance at the end of May?", "SELECT balance FROM bank WHERE month = '2026-05'", 105.2),
        # These are right as written.
        ("What did the bills come to, not including VAT?", "SELECT sum(net) FROM bills", 250),
        ("What did the bills come to before VAT?", "SELECT sum(gross - vat) FROM bills", 250),
        ("What did the gifts come to before Easter?", "SELECT sum(net) FROM gifts", 207),
        ("What do jobs come to, ignoring unpaid ones?", "SELECT sum(price) FROM jobs WHERE stage = 'Paid'", 140),
        ("What do the jobs come to, including unpaid ones?", "SELECT sum(price) FROM jobs", 250),
        ("What have Oak's jobs come to?", "SELECT sum(price) FROM jobs WHERE client = 'Oak'", 150),
        ("What was the balance at the start of May?", "SELECT balance FROM bank WHERE month = '2026-05'", 89.75),
    ],
)
def test_query_takes_the_amounts_that_are_meant(question, sql, value, tmp_path):
    result = ask(question, block(sql), "That is it.", workspace=folder(tmp_path, FILES))
    assert result.table["rows"][0] == [value]
