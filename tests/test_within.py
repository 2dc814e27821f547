"""Tables in files that are no spreadsheets: JSON and text exports, notes, web pages."""

import json

import pytest
from rig import folder, gives, run

from graph_agent.data.sql.database import Database

HEADER = ["Date", "Shop", "Amount"]
ROWS = [[f"2026-03-{day:02}", ["Bakery", "Garage"][day % 2], f"{day}.50"] for day in range(1, 15)]
RECORDS = [{"Date": day, "Shop": shop, "Amount": float(amount)} for day, shop, amount in ROWS]
AT_THE_BAKERY = "59.5"


def markdown(rows, header=HEADER):
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def delimited(mark, header=HEADER, rows=ROWS):
    return "".join(mark.join(row) + "\n" for row in [header, *rows])


def html(rows):
    return "<table>" + "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in [HEADER, *rows]) + "</table>"


def asked(root, files, sql):
    return run("query_database", {"sql": sql}, workspace=folder(root, files))


def tables(root, files):
    return [table.name for table in Database.of({"workspace": str(folder(root, files))}).profiles()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("spent.json", json.dumps(RECORDS, indent=2)),
        ("spent.json", json.dumps({"account": {"name": "Home"}, "data": {"transactions": RECORDS}})),
        ("spent.json", b"\xef\xbb\xbf" + json.dumps(RECORDS).encode()),
        ("spent.jsonl", "\r\n".join(map(json.dumps, RECORDS)) + "\r\n\r\n"),
        ("spent.txt", delimited("\t")),
        ("spent.TXT", "Exported on Monday\n\n" + delimited(";").replace(".", ",")),
        ("spent.txt", delimited("\t").encode("utf-16")),
        ("spent.txt", delimited(" | ")),
        ("spent.txt", markdown(ROWS)),
        ("spent.md", f"# March\n\nWhat I paid in cash.\n\n{markdown(ROWS)}\nAsk about the receipt.\n"),
        ("spent.md", markdown([[day, f"**{shop}**", f"£{amount}"] for day, shop, amount in ROWS])),
        ("spent.md", markdown([*ROWS, ["**Total**", "", "**112.00**"]])),
        ("spent.md", f"```\n{markdown(ROWS)}```\n"),
        ("spent.html", f"<h1>March</h1>{html(ROWS)}"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_table_in_another_kind_of_file_gives_the_same_total(name, content, tmp_path):
    entry = asked(tmp_path, {name: content}, "SELECT sum(amount) FROM spent WHERE shop = 'Bakery'")
    assert gives(entry, AT_THE_BAKERY)
    assert not entry["notes"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("prices.md", markdown(ROWS[:5])),
        ("people.md", markdown([[f"Person {letter}", "Ask first"] for letter in "ABCDEFGHIJKLMN"], ["Who", "Note"])),
        ("diary.txt", "".join(f"On day {day} it rained, and we stayed in, as we do.\n" for day in range(20))),
        ("events.txt", "".join(f"2026-03-{day:02}, INFO, started\n" for day in range(1, 20))),
        ("package.json", json.dumps({"name": "x", "files": ["a", "b"], "authors": [{"name": "A", "since": 2020}]})),
        ("cut-short.json", json.dumps(RECORDS)[:-20]),
        ("deep.json", "[" * 100_000),
        ("live.env.json", json.dumps(RECORDS)),
        ("empty.txt", ""),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_other_files_have_no_table(name, content, tmp_path):
    assert tables(tmp_path, {name: content}) == []


def test_object_within_a_record_gives_columns(tmp_path):
    orders = [
        {"id": n, "total": {"value": n, "currency": "EUR"}, "tags": ["gift", "web"], "lines": [{"sku": "A"}]}
        for n in range(1, 13)
    ]
    orders[3]["coupon"] = "SPRING"
    sql = "SELECT sum(total_value), count(coupon), max(tags) FROM orders"
    entry = asked(tmp_path, {"orders.json": json.dumps(orders)}, sql)
    assert all(gives(entry, value) for value in ("78", "1", "gift, web"))


def test_short_month_is_part_of_its_series(tmp_path):
    files = {"spent-march.json": json.dumps(RECORDS), "spent-april.json": json.dumps(RECORDS[:2])}
    assert gives(asked(tmp_path, files, "SELECT count(*) FROM spent"), "16")


def test_tables_under_the_months_of_one_note_are_one(tmp_path):
    note = f"## March\n\n{markdown(ROWS[:7])}\n## April\n\n{markdown(ROWS[7:])}"
    assert gives(asked(tmp_path, {"spent.md": note}, "SELECT sum(amount) FROM spent"), "112")


def test_income_and_expenses_with_one_header_stay_apart(tmp_path):
    note = f"## Income\n\n{markdown(ROWS[:7])}\n## Expenses\n\n{markdown(ROWS[7:])}"
    assert tables(tmp_path, {"books.md": note}) == ["books_income", "books_expenses"]


def test_spreadsheet_keeps_its_name_beside_a_note(tmp_path):
    files = {"spent.md": markdown(ROWS), "exports/spent.csv": delimited(",", rows=ROWS[:3])}
    assert gives(asked(tmp_path, files, "SELECT count(*) FROM spent"), "3")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("users.json", json.dumps([record | {"login": {"password": "hunter2"}} for record in RECORDS])),
        ("users.json", json.dumps([record | {"token": {"id": "hunter2"}} for record in RECORDS])),
        ("users.txt", delimited("\t", [*HEADER, "Password"], [[*row, "hunter2"] for row in ROWS])),
        ("users.md", markdown([[*row, "hunter2"] for row in ROWS], [*HEADER, "PIN"])),
    ],
    ids=["json", "nested", "txt", "md"],
)
def test_secret_columns_are_hidden(name, content, tmp_path):
    entry = asked(tmp_path, {name: content}, "SELECT * FROM users")
    assert "[hidden]" in entry["output"]
    assert "hunter2" not in entry["output"]


def test_half_of_an_emoji_does_not_lose_the_table(tmp_path):
    content = json.dumps([record | {"note\ud83d": "cut \ud83d"} for record in RECORDS])
    assert gives(asked(tmp_path, {"spent.json": content}, "SELECT sum(amount) FROM spent"), "112")


@pytest.mark.parametrize(("amount", "is_warned"), [(4500, True), (45.0, False)])
def test_whole_amounts_beside_a_currency_may_be_cents(amount, is_warned, tmp_path):
    content = json.dumps([{"id": n, "amount": amount, "currency": "eur"} for n in range(12)])
    assert bool(asked(tmp_path, {"paid.json": content}, "SELECT sum(amount) FROM paid")["notes"]) == is_warned
