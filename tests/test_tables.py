"""Tables as banks and spreadsheets save them, and SQL that tells a small model how to put it right."""

import json
import shutil
import sqlite3
import zipfile
from pathlib import Path

import openpyxl
import pytest
from rig import are_private, database, folder, gives, run, stubborn

from graph_agent import Agent
from graph_agent.data.tables import catalog
from graph_agent.data.tables import table as tables
from graph_agent.testing import call

FILES = Path(__file__).with_name("files")
TOTAL = "SELECT sum(amount) FROM bank"
HEAD = "Date,Payee,Amount\n"


def query(root, content, sql=TOTAL):
    return run("query_database", {"sql": sql}, workspace=folder(root, {"Bank.CSV": content}))


@pytest.mark.parametrize(
    "content",
    [
        f"{HEAD}2025-03-14,Müller,1234.5\n2025-03-15,Oak,-30\n",
        "\ufeffDate;Payee;Amount\r\n14.03.2025;Müller;1.234,50\r\n15.03.2025;Oak;-30,00\r\n",
        f'Statement, March\n\n{HEAD}3/14/2025,Müller,"$1,234.50"\n\n,,\n3/15/2025,Oak,($30.00)\n',
        "Account;0000;\n;;\nDate;Payee;Amount\n14 Mar 25;Müller;1 234,50 €\n"
        "15 Mar 25;Oak;30,00-\nBalance;;4.307,50\n".encode("cp1252"),
        "Date\tPayee\tAmount\n14/03/25\tMüller\t1'234.50\n15/03/25\tOak\t30.00 DR\n".encode("utf-16"),
        f'sep=,\n{HEAD}"March 14, 2025", Müller ,+1234.50\n'
        f'{HEAD}"March 15, 2025",Oak,−30\nTotal,,1204.50\nPrinted today\n',
        f"{HEAD}2025-03-01,Opening balance,500\n2025-03-14,Müller,1234.5\n2025-03-15,Oak,-30\n,,1204.5\n",
        f"{HEAD},,EUR\n2025-03-14,Müller,1234.5\n2025-03-15,Oak,-30\n",
        "Date,Payee,Amount,Fee\n,,EUR,%\n2025-03-14,Müller,1234.5,1\n2025-03-15,Oak,-30,2\n",
        f"{HEAD}２０２５-０３-１４,Müller,１２３４．５\n2025-03-15,Oak,－３０\n",
        "Date;Payee;Amount\n14.03.2025;Müller;1234,5\n15.03.2025;Oak;-٣٠\n",
        "Date,Payee,Amount,\n2025/03/14,Müller,1234.5,\n2025/03/15,Oak,-30,\n",
    ],
)
def test_file_as_it_is_really_saved_gives_the_same_rows_as_a_clean_one(content, tmp_path):
    entry = query(tmp_path, content, "SELECT date, payee, amount FROM bank")
    assert entry["output"].splitlines()[1:4] == [
        '["2025-03-14", "Müller", 1234.5]',
        '["2025-03-15", "Oak", -30.0]',
        "[2 rows]",
    ]
    assert entry["notes"] == []


@pytest.mark.parametrize(
    ("content", "sql", "value"),
    [
        (
            "14 Mar 25;Oak;-12,50\n17 Mar 25;Fern;-80,00\n21 Mar 25;Wages;900,00\n",
            "SELECT sum(column_3) FROM bank",
            "807.5",
        ),
        ("Room,Seats\n第１,１２\n第２,3\n", "SELECT min(room), sum(seats) FROM bank", '"第１", 15'),
        ("Town,Zip\nAmherst,01002\nLowell,01850\n", "SELECT zip FROM bank WHERE town = 'Lowell'", "01850"),
        (f"{HEAD}2025-03-14,Total,50\n2025-03-15,Total Energies,7\n2025-03-16,New Balance,3\n", TOTAL, "60"),
        ("Payee,Amount\nOak,5\nTotal Energies,50\nBalance Gym,7\n", TOTAL, "62"),
        ("Payee,Amount\nOak,0.1\nElm,0.2\nFir,\nAsh,n/a\n", TOTAL, "0.3"),
        ("Name,2023,2024\nOak,5,6\nElm,7,8\n", 'SELECT sum("2024") FROM bank', "14"),
        ("Order,Größe (m²)\n1,5\n2,6\n", 'SELECT sum("order") FROM bank', "3"),
        ("Name,Town\nOak,York\n\nElm,Leeds\n", "SELECT count(*) FROM bank", "2"),
        ('Payee,Amount\n"Oak,\nLtd",5\nElm,6\n', TOTAL, "11"),
    ],
)
def test_data_stays_data(content, sql, value, tmp_path):
    entry = query(tmp_path, content, sql)
    assert (gives(entry, value), entry["notes"]) == (True, [])


def test_word_among_numbers_is_never_their_maximum(tmp_path):
    entry = query(tmp_path, f"{HEAD}2025-03-14,Oak,5\n,Elm,pending\n2025-03-15,Fir,6\n", "SELECT max(amount) FROM bank")
    assert gives(entry, "6")
    assert "row 3: not a number ('pending')" in entry["notes"][0]


@pytest.mark.parametrize(
    ("content", "sql", "cause"),
    [
        (f"{HEAD}2025-03-14,Oak,-12\n2025-03-17,Elm,-80\n2025-03-28,Hill, Dale,-100\n", TOTAL, "row 4: set aside"),
        (f"{HEAD}2025-03-14,Oak,-12\n2025-03-17,-80\n2025-03-18,Elm,-1\n", TOTAL, "row 3: has fewer cells"),
        (
            f"{HEAD}03/02/2025,Oak,-12\n04/02/2025,Elm,-80\n",
            "SELECT min(date) FROM bank",
            "03/02/2025 have two readings",
        ),
        ("Payee;Amount\nOak;-2.000\nElm;15\n", TOTAL, "two readings"),
        ("Payee,Amount\nOak,1\nElm,2\nFir,4\nAsh,pending\n", TOTAL, "row 5: not a number ('pending')"),
        ("Payee,Amount\nOak,$1\nElm,€2\n", TOTAL, "mixes currencies"),
        ("Payee,Amount\nOak,1 kg\nElm,2 lb\n", TOTAL, "holds text"),
        ("Payee,Amount\nOak,1 kg\nElm,2 lb\n", "SELECT total(amount) FROM bank", "holds text"),
        ("Payee,Amount\nOak,1\nElm,2\nTotal,99\n", TOTAL, "not the sum of the rows above"),
        (f'{HEAD}2025-03-13,Fir,1\n2025-03-14,"Oak,-12\n2025-03-17,Elm,-80\n', TOTAL, "a quote may have swallowed"),
    ],
)
def test_what_has_two_readings_is_said_to_the_model_and_to_the_user(content, sql, cause, tmp_path):
    entry = query(tmp_path, content, sql)
    assert (cause in entry["output"], cause in " ".join(entry["notes"])) == (True, True)


def test_doubt_about_a_column_that_the_query_does_not_read_is_no_warning(tmp_path):
    entry = query(tmp_path, f"Title\n{HEAD}03/02/2025,Oak,-12\n04/02/2025,Elm,-80\n,Total,-92\n")
    assert (gives(entry, "-92"), entry["notes"]) == (True, [])
    assert "set aside row 1 (a title); row 5 (a total)" in entry["output"]


@pytest.mark.parametrize("last", ["Sum,,199", ",,199", "Printed at home,,"])
def test_row_that_is_no_data_is_found_at_the_end_of_a_full_batch(last, tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "BATCH", 100)
    entry = query(tmp_path, HEAD + "2025-02-01,Oak,1\n" * 199 + last, "SELECT count(*) FROM bank")
    assert gives(entry, "199")


def test_types_are_settled_on_the_whole_column(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "BATCH", 100)
    content = HEAD + "01/02/2025,Oak,1\n" * 450 + "01/13/2025,Elm,0.25\n"
    entry = query(tmp_path, content, "SELECT sum(amount), min(date) FROM bank")
    assert ('[450.25, "2025-01-02"]' in entry["output"], entry["notes"]) == (True, [])


@pytest.mark.parametrize(
    ("name", "sql", "expected"),
    [
        ("totals.xlsx", "SELECT sum(amount) FROM totals", "[190]"),
        ("merged.xlsx", "SELECT sum(amount) FROM merged WHERE region = 'North'", "[60]"),
        ("formula_empty.xlsx", "SELECT sum(amount) FROM formula_empty", "formulas were never calculated"),
    ],
)
def test_workbook_is_read_as_a_person_reads_it(name, sql, expected, notes):
    shutil.copy(FILES / name, notes)
    assert expected in run("query_database", {"sql": sql}, workspace=notes)["output"]


def test_open_document_spreadsheet_is_read(notes):
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'.format
    heading = '<table:table-cell office:value-type="string"><text:p>Amount</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{each}</table:table-row>" for each in (heading, cell(12), cell(30)))
    with zipfile.ZipFile(notes / "costs.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="Costs">{rows}</table:table>')
    assert "[42]" in run("query_database", {"sql": "SELECT sum(amount) FROM costs"}, workspace=notes)["output"]


def test_sheets_files_and_the_database_are_named_apart_and_can_be_joined(tmp_path):
    book = openpyxl.Workbook()
    for title, amount in (("Q1", 1), ("Q2", 20)):
        book.create_sheet(title).append(["Net Amount"])
        book[title].append([amount])
    root = folder(
        tmp_path, {"t.csv": "a\n300\n", "~$Sales.xlsx": "lock", "broken.xlsx": "junk", "old/t.csv": "a\n4000\n"}
    )
    book.save(root / "Sales.xlsx")
    options = {"workspace": root, "sqlite": database(tmp_path, "CREATE TABLE t(a); INSERT INTO t VALUES (50000)")}
    sql = "SELECT sales_q1.net_amount + sales_q2.net_amount + t_csv.a + old_t.a + t.a"
    sql += " FROM sales_q1, sales_q2, t_csv, old_t, t"
    assert gives(entry := run("query_database", {"sql": sql}, **options), "54321")
    assert entry["sources"] == ["old/t.csv", "Sales.xlsx", "t", "t.csv"]
    assert "broken.xlsx cannot be read" in run("query_database", {"sql": "SELECT * FROM broken"}, **options)["output"]


def test_table_is_imported_on_first_use_kept_until_its_file_changes_and_then_erased(tmp_path, monkeypatch):
    imports, read_sheet = [], catalog.read_sheet

    def counting(file, sheet, *, only_the_start, settled):
        imports.extend([] if only_the_start else [file.name])
        return read_sheet(file, sheet, only_the_start=only_the_start)

    monkeypatch.setattr(catalog, "read_sheet", counting)
    root = folder(tmp_path, {"bank.csv": "payee,amount\nswordfish,1\n", "other.csv": "a\n1\n"})
    assert [gives(run("query_database", {"sql": TOTAL}, workspace=root), "1") for _ in "ab"] == [True, True]
    (root / "bank.csv").write_text("payee,amount\nswordfish,2\n")
    assert (gives(run("query_database", {"sql": TOTAL}, workspace=root), "2"), imports) == (True, ["bank.csv"] * 2)
    (root / "bank.csv").unlink()
    assert "no such table" in run("query_database", {"sql": TOTAL}, workspace=root)["output"]
    stored = [tmp_path / "home", *(tmp_path / "home").rglob("*")]
    assert not any(b"swordfish" in path.read_bytes() for path in stored if path.is_file())
    assert are_private(stored)


@pytest.mark.parametrize("sql", ["DELETE FROM bank", "ATTACH 'other.db' AS other", "SELECT load_extension('x')"])
def test_workspace_tables_are_read_only_and_reach_no_other_file(sql, tmp_path):
    assert query(tmp_path, "amount\n1\n", sql)["status"] == "failed"


SHOP = """CREATE TABLE people(id INTEGER PRIMARY KEY, name TEXT, town TEXT);
CREATE TABLE orders(person INTEGER REFERENCES people(id) ON DELETE CASCADE, cost REAL);
INSERT INTO people VALUES (1, 'Bob', 'York'), (2, 'Al', 'York'); INSERT INTO orders VALUES (1, 55), (1, 5), (2, 1);
CREATE TABLE gone(a); CREATE VIEW broken AS SELECT a FROM gone; DROP TABLE gone;"""


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("SELECT * FROM order_list", "The nearest tables: orders"),
        ("SELECT costs FROM orders", "The nearest: orders.cost"),
        ("SELECT town FROM orders", "That column is people.town"),
        ("SELECT id FROM people WHERE name = 'bob'", "has no 'bob'. Its values include 'Bob', 'Al'"),
        ("SELECT count(*) FROM people WHERE town = 'Yorke'", "Its values include 'York'"),
        ("SELECT sum(id) FROM people p WHERE p.name = 'Bob' and p.name = 'Al'", "p.name IN ('Bob', 'Al')"),
        ("SELECT count(*) FROM people; SELECT count(*) FROM orders", "Send one SELECT"),
        ("SELECT cost FROM orders WHERE year = 2024", "Leave it out"),
        ('SELECT sum("price") FROM orders', "no such column: price"),
        ("SELECT id FROM people WHERE \"nmae\" != 'x'", "no such column: nmae"),
        ('SELECT id FROM people WHERE name = "Bob"', '["id"]\n[1]'),
        ('SELECT count(*) n FROM people WHERE "name" IN ("Bob", "Al") AND "York" = town', "[2]"),
    ],
)
def test_query_that_goes_wrong_says_how_to_put_it_right(sql, expected, tmp_path):
    assert expected in run("query_database", {"sql": sql}, sqlite=database(tmp_path, SHOP))["output"]


@pytest.mark.parametrize(
    "test", ["name = 'Al' AND town = 'Hull'", "name = 'Cy' AND name = 'Cy'", "name = 'Cy' OR name = 'Di'"]
)
def test_empty_result_of_a_possible_condition_is_not_called_impossible(test, tmp_path):
    entry = run("query_database", {"sql": f"SELECT id FROM people WHERE {test}"}, sqlite=database(tmp_path, SHOP))
    assert entry["output"].startswith("No rows.")
    assert "both" not in entry["output"]


@pytest.mark.parametrize(
    ("cells", "sql", "is_doubted"),
    [
        ("7th 40th 1st", "SELECT max(place) FROM bank", True),
        ("7th 40th DNF 1st", "SELECT who FROM bank b ORDER BY b.place DESC LIMIT 1", True),
        ("7th 40th 1st", "SELECT max(CAST(place AS REAL)) FROM bank", False),
        ("7th 40th 1st", "SELECT place FROM bank ORDER BY who", False),
        ("2025-03-01 2024-11-20", "SELECT max(place) FROM bank", False),
        ("York Hull Bath 7a 40b", "SELECT max(place) FROM bank", False),
        ("7 40 1", "SELECT max(place) FROM bank", False),
    ],
)
def test_numbers_sorted_as_text_get_a_warning(cells, sql, is_doubted, tmp_path):
    entry = query(tmp_path, "who,place\n" + "".join(f"Al,{cell}\n" for cell in cells.split()), sql)
    assert (entry["status"], any("7 sorts after 40" in note for note in entry["notes"])) == ("ok", is_doubted)


@pytest.mark.parametrize(("answer", "marked"), [("It is 12, and Al paid 4.", ["4"]), ("It is 12, without row 4.", [])])
def test_number_of_a_row_that_was_set_aside_vouches_for_no_amount(answer, marked, tmp_path):
    root = folder(tmp_path, {"bank.csv": "payee,amount\nAl,5\nBo,7\nTotal,12\n"})
    with Agent(stubborn(call("query_database", sql=TOTAL), answer), workspace=root) as agent:
        assert agent.ask("What was paid?").unverified == marked


def request_for(question, **options):
    Agent(model := stubborn("Done."), **options).ask(question)
    return model.requests[0][0].text, model.requests[0][-1].text


def test_model_sees_keys_and_few_values_unless_reading_needs_a_yes(tmp_path):
    system = "".join(request_for("Where is Bob?", sqlite=(path := database(tmp_path, SHOP))))
    assert all(part in system for part in ("person INTEGER REFERENCES people(id)", "PRIMARY KEY(id)", "'Bob', 'Al'"))
    assert "York" not in "".join(request_for("Where is Bob?", sqlite=path, ask_before=["query_database"]))


@pytest.mark.parametrize(
    ("question", "others", "is_pointed_at"),
    [
        ("What was the top score?", {}, True),
        ("Who wrote Emma?", {}, False),
        ("What was the top score?", {"diary.txt": "A quiet day."}, True),
        ("What was the top score?", {"trips.csv": "town,km\nYork,4\n"}, True),
    ],
)
def test_column_name_points_at_its_table(question, others, is_pointed_at, tmp_path):
    _, asked = request_for(question, workspace=folder(tmp_path, {"darts.csv": "player,score\nBo,60\n", **others}))
    assert ("Query the table" in asked) == is_pointed_at


def test_of_many_tables_those_that_match_follow_the_history(tmp_path):
    path = database(
        tmp_path, SHOP + "".join(f"CREATE TABLE filler_{n}(first_thing, second_thing);" for n in range(200))
    )
    (system, question), (same, _) = request_for("Which town is Bob in?", sqlite=path), request_for("Hi", sqlite=path)
    assert (system == same, "CREATE TABLE people" in question, "filler" in question) == (True, True, False)
    assert "people.name = 'Bob'" in question


@pytest.mark.parametrize(
    ("sql", "shown"),
    [
        ("DELETE FROM people WHERE id = 1", "people: 1 row(s) deleted\norders: 2 row(s) deleted"),
        ("UPDATE orders SET cost = 0; INSERT INTO orders VALUES (2, 2)", "orders: 1 row(s) added, 3 row(s) updated"),
        ("DROP TABLE orders", "orders: the table is dropped or renamed, with its 3 row(s)"),
        ("DELETE FROM orders WHERE cost > 99", "No rows would change."),
    ],
)
def test_approver_sees_which_rows_would_change_and_the_trial_leaves_no_mark(sql, shown, tmp_path):
    before = (path := database(tmp_path, SHOP)).read_bytes(), path.stat().st_mtime_ns
    waiting = Agent(stubborn(call("change_database", sql=sql)), sqlite=path).ask("Change it")
    assert (waiting.pending[0]["description"], (path.read_bytes(), path.stat().st_mtime_ns)) == (shown, before)


def test_large_database_has_no_preview(tmp_path, monkeypatch):
    monkeypatch.setattr("graph_agent.data.sql.changes.MAX_TRIAL_BYTES", 1)
    assert (
        "No preview" in run("change_database", {"sql": "DELETE FROM orders"}, sqlite=database(tmp_path, SHOP))["shown"]
    )


def test_journal_that_a_kill_left_behind_is_rolled_back(tmp_path, cli):
    path = database(tmp_path, f"CREATE TABLE t(a); INSERT INTO t VALUES {','.join(['(zeroblob(4000))'] * 99)}")
    writer = sqlite3.connect(path)
    writer.executescript("PRAGMA cache_size = 1; BEGIN; DELETE FROM t WHERE rowid > 1;")
    for ending in ("", "-journal"):  # as a kill would leave them
        shutil.copy(f"{path}{ending}", f"killed.db{ending}")
    writer.close()
    assert (
        "[99]"
        in cli("call", "query_database", json.dumps({"sql": "SELECT count(*) FROM t"}), "--sqlite", "killed.db").out
    )
