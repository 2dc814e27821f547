"""A table means the same once its user has sorted it, or left a cell empty."""

import datetime
import random

import pytest
from rig import ask, folder, gives, query
from test_queries import block

from graph_agent.data.sql.database import Database

LINES = [
    [f"INV-{100 + n}", f"2026-03-{n + 13}", item, str(30 * n + 45), str(price)]
    for n in range(1, 7)
    for item, price in (("Labour", 20 * n), ("Parts", 10 * n + 45))
]
INVOICED = sum(30 * n + 45 for n in range(1, 7))


def invoices(rows):
    return "Invoice,Date,Item,Total,Line\n" + "".join(",".join(row) + "\n" for row in rows)


def total(root, content, column="total"):
    desk = folder(root, {"t.csv": content})
    return ask("What does it come to?", block(f"SELECT sum({column}) FROM t"), "Done.", workspace=desk).table["rows"]


def roles(root, content):
    (table,) = Database.of({"workspace": str(folder(root, {"t.csv": content}))}).profiles()
    return {column.name: column.role for column in table.columns}


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (sorted(LINES, key=lambda row: row[2]), INVOICED),
        (
            [*LINES, ["", "2026-03-25", "Call-out", "40", "40"], ["", "2026-03-26", "Call-out", "40", "40"]],
            INVOICED + 80,
        ),
        ([[*LINES[0][:3], "", LINES[0][4]], *LINES[1:]], INVOICED),
    ],
    ids=["sorted by item", "cash jobs with no number", "a total left empty"],
)
def test_repeated_total_counts_once(rows, expected, tmp_path):
    assert total(tmp_path, invoices(rows)) == [[expected]]


def test_customer_who_pays_the_same_on_other_days_is_no_record(tmp_path):
    rows = [[row[0], f"2026-03-{at + 13}", *row[2:]] for at, row in enumerate(sorted(LINES, key=lambda row: row[2]))]
    assert total(tmp_path, invoices(rows)) == [[2 * INVOICED]]


def test_balance_is_found_in_a_statement_sorted_by_payee(tmp_path):
    chance, balance, rows = random.Random(1), 900.0, []
    for day in range(1, 29):
        balance += (amount := round(chance.uniform(-80, 40), 2))
        rows.append(f"{chance.choice('ABCDE')} Ltd,2026-02-{day:02},{amount},{balance:.2f}\n")
    assert roles(tmp_path, "Payee,Date,Amount,Left\n" + "".join(sorted(rows)))["left"] == "balance"


def test_row_numbers_are_no_balance_of_small_changes(tmp_path):
    chance = random.Random(1)
    rows = [f"{n},{chance.choice('ABC')} Ltd,{chance.choice([-3, -2, -1, 2, 100])}\n" for n in range(1, 200)]
    assert roles(tmp_path, "Entry,Payee,Amount\n" + "".join(rows))["entry"] != "balance"


@pytest.mark.parametrize(("cells", "expected"), [(["9:00-17:00", "9:00-13:00"], 11), (["8:00", "4:00"], 12)])
def test_break_comes_off_a_shift_under_hours_but_not_off_a_length(cells, expected, tmp_path):
    content = "Date,Hours,Break\n" + "".join(f"2026-03-1{at + 3},{cell},30\n" for at, cell in enumerate(cells))
    assert total(tmp_path, content, "hours") == [[expected]]


@pytest.mark.parametrize("ending", ["", "000", ".25"])
def test_seconds_since_1970_are_dates_under_such_a_heading(ending, tmp_path):
    moment = int(datetime.datetime(2026, 3, 14, 9, 30).timestamp())
    entry = query(tmp_path, f"Created,Account\n{moment}{ending},{moment}\n", "SELECT created, account FROM t")
    assert gives(entry, "2026-03-14 09:30:00")
    assert gives(entry, str(moment))


def test_row_that_two_columns_mark_as_cancelled_is_not_left_out_in_silence(tmp_path):
    content = "Status,Refunded,Fee\n" + "Done,No,10\n" * 5 + "Cancelled,Yes,7\nDone,Yes,1\n"
    result = ask(
        "What did I make?", block("SELECT sum(fee) FROM t"), "50.", workspace=folder(tmp_path, {"t.csv": content})
    )
    assert "2 rows where status is Cancelled or where refunded is Yes, which would add 8." in result.answer
