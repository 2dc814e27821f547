"""A result can be checked without SQL, corrected, and taken away."""

import csv
import datetime
import json
import re

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from rig import ask, folder, run, sent, stubborn
from test_queries import FILES, block

from graph_agent import Agent, AgentError
from graph_agent.testing import call
from graph_agent.views.charts import chart_of, to_svg

BY_MONTH = "SELECT month, sum(money_out) AS spent FROM bank GROUP BY month"


@pytest.fixture
def desk(tmp_path):
    return folder(tmp_path, FILES)


@pytest.mark.parametrize(
    ("sql", "reading"),
    [
        (
            "SELECT sum(money_out) FROM bank WHERE text = 'Elm Cafe'",
            "Total of money out, in 2 of 7 rows of bank.csv, where text is Elm Cafe (2 Jan to 2 Mar 2026)",
        ),
        (
            "SELECT client, sum(hours * rate) AS t FROM jobs GROUP BY 1 ORDER BY t DESC LIMIT 1",
            "Total of (hours times rate) for each client, in all 4 rows of jobs.csv (1 Jan to 3 Feb 2026); "
            "only the 1 with the highest total of (hours times rate)",
        ),
        (
            "SELECT count(*) FROM jobs WHERE paid_on IS NOT NULL AND (client NOT LIKE '%A%' OR NOT hours > 2)",
            "Number of rows, in 2 of 4 rows of jobs.csv, where paid on is not empty and "
            "(client does not contain A or hours is at most 2) (1 Jan to 5 Jan 2026)",
        ),
        (
            "SELECT sum(b.money_out) FROM bank b JOIN meter m ON b.month = m.month WHERE reading > 9100",
            "Total of money out, in 4 rows of bank.csv joined to meter.csv (on bank month is meter month), "
            "where reading is over 9100",
        ),
        (
            "SELECT date FROM bank LEFT JOIN meter ON day = date",
            "A query too involved to put in words, on bank.csv (7 rows), meter.csv (3 rows)",
        ),
        (
            "SELECT client FROM jobs WHERE hours = (SELECT max(hours) FROM jobs)",
            "Client, in 1 of 4 rows of jobs.csv, where hours is (highest hours in all of jobs) (1 Feb 2026)",
        ),
        (
            "SELECT client FROM jobs j WHERE hours = (SELECT max(hours) FROM jobs WHERE client = j.client)",
            "A query too involved to put in words, on jobs.csv (4 rows)",
        ),
        (
            "SELECT sum(CASE WHEN client = 'Bo' THEN 1 ELSE 0 END) FROM jobs",
            "(number of rows where client is Bo), in all 4 rows of jobs.csv (1 Jan to 3 Feb 2026)",
        ),
        (
            "SELECT client FROM jobs WHERE 0 < (SELECT count(*) FROM bank WHERE amount > hours)",
            "A query too involved to put in words, on jobs.csv (4 rows), bank.csv (7 rows)",
        ),
        ("SELECT upper(client) FROM jobs", "A query too involved to put in words, on jobs.csv (4 rows)"),
    ],
)
def test_reading_says_what_ran_or_declines(sql, reading, desk):
    assert run("query_database", {"sql": sql}, workspace=desk)["reading"] == reading


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from([("sum", sum), ("max", max), ("count", len)]),
    st.sampled_from(["amount < 0", "month = '2026-01'", "text LIKE '%oak%' OR balance > 2000", "date > '2026-01-09'"]),
)
def test_figure_can_be_worked_out_again_from_the_rows_behind_it(desk, total, condition):
    entry = run("query_database", {"sql": f"SELECT {total[0]}(amount) FROM bank WHERE {condition}"}, workspace=desk)
    lines = FILES["bank.csv"].splitlines()
    in_the_file = [float(lines[row[0] - 1].split(",")[2]) for row in entry["behind"]["rows"]]
    assert entry["data"]["rows"] == [[pytest.approx(total[1](in_the_file))]]


def test_rows_behind_a_join_have_their_numbers_in_both_files(desk):
    sql = "SELECT sum(b.money_out) FROM bank b JOIN meter m ON b.month = m.month WHERE reading > 9200"
    behind = run("query_database", {"sql": sql}, workspace=desk)["behind"]
    rows = [dict(zip(behind["columns"], row, strict=True)) for row in behind["rows"]]
    places = sorted((row["bank row_in_file"], row["meter row_in_file"], row["bank money_out"]) for row in rows)
    assert places == [(2, 4, 10.5), (3, 4, 4.25)]


def test_answer_from_a_document_quotes_it(desk):
    result = ask("May I keep pets?", "Only with written consent.", workspace=desk)
    assert result.quotes == [{"file": "lease.txt", "page": None, "text": "Pets need written consent."}]


@pytest.mark.parametrize(
    ("rows", "labels"),
    [
        ([["2026-02", 2], ["2026-01", -1.5]], ["2026-01", "2026-02"]),
        ([["<b>", 2], ["a", None], ["c", 0]], ["<b>", "c"]),
        ([["a", 1]], None),
        ([["a", 1], ["a", 2]], None),
        ([["a", "x"], ["b", "y"]], None),
    ],
)
def test_chart_is_chosen_from_the_shape(rows, labels):
    chart = chart_of({"columns": ["k", "v"], "rows": rows, "complete": True})
    assert (chart and chart.labels) == labels
    assert not chart or "<b>" not in to_svg(chart)


def test_export_is_whole_and_typed_and_never_overwrites_unasked(tmp_path):
    root = folder(tmp_path, {"t.csv": "day,note,sum\n" + "2026-01-02,=1+1,2.5\n" * 1500})
    agent = Agent(stubborn(call("query_database", sql="SELECT * FROM t"), "There."), workspace=root)
    result = agent.ask("List t")
    assert (len(result.table["rows"]), result.table["complete"]) == (1000, False)
    for name in ("out.xlsx", "out.csv"):
        assert "1,500 row(s)" in agent.export(result.thread, name)
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet[1501]] == [
        (datetime.datetime(2026, 1, 2), "d"),
        ("=1+1", "s"),
        (2.5, "n"),
    ]
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfday,note,sum\r\n2026-01-02,'=1+1,2.5")
    with pytest.raises(AgentError, match="exists"):
        agent.export(result.thread, "out.csv")
    folder(tmp_path, {"t.csv": "day,note,sum\n2026-01-02,a,1\n"})
    assert "t.csv has changed" in agent.export(result.thread, "out.csv", overwrite=True)


def test_command_line_exports_rows_and_charts(cli, ollama, desk, tmp_path):
    ollama.script(block(BY_MONTH), "There.")
    ran = cli("-t", "t", "--workspace", str(desk), "-o", "chart.svg", "Show my spending by month")
    assert (ran.status, "[reading] Total of money out for each month" in ran.out) == (0, True)
    assert "spent by month" in (tmp_path / "chart.svg").read_text()
    assert [cli("export", "t", "-o", name, "--rows").status for name in ("rows.csv", "c.png", "c.doc")] == [0, 0, 2]
    with open("rows.csv", encoding="utf-8-sig") as file:
        assert [row["row_in_file"] for row in csv.DictReader(file)] == list("2345678")


@pytest.mark.parametrize("words", ["tables or desks?", "export duties explained", "export rules"])
def test_question_that_starts_like_a_new_command_stays_one(words, cli, ollama):
    ollama.script("Sure.")
    assert (cli(*words.split()).status, ollama.requests[0]["messages"][-1]["content"]) == (0, words)


def test_chat_runs_a_query_and_charts_it_with_no_request(cli, ollama, desk):
    lines = f"/sql {BY_MONTH}\nchart it\n/rows\n/sql\n/sql DELETE FROM bank\n/use meter.csv\n/tables\n"
    ran = cli("chat", "--workspace", str(desk), stdin=lines.encode())
    assert (ollama.requests, ran.out.count('["2026-01", 29.0]'), "runs one SELECT" in ran.err) == ([], 2, True)
    assert all(part in ran.out for part in ("row_in_file", f"\n{BY_MONTH}\n", "meter: 3 row(s)"))
    assert "bank: 7" not in ran.out


def test_piped_table_can_be_queried_and_goes_with_its_thread(cli, ollama, tmp_path):
    ollama.script(block("SELECT sum(hours) FROM input WHERE client = 'Ada'"), "It is 6.")
    ran = cli("-t", "t", "--json", "Hours for Ada?", stdin=FILES["jobs.csv"].encode())
    assert json.loads(ran.out)["table"]["rows"] == [[6]]
    assert "Bo,2026-02-03" in ollama.requests[0]["messages"][-1]["content"]
    cli("delete", "t")
    assert [*tmp_path.rglob("input.csv")] == []


def test_one_file_is_a_folder_that_holds_only_it(desk):
    assert run("list_files", {}, workspace=desk / "meter.csv")["output"] == "meter.csv"
    assert "outside" in run("read_file", {"path": "lease.txt"}, workspace=desk / "meter.csv")["output"]


def test_remembered_fact_is_shown_with_its_table_until_it_is_forgotten(cli, desk):
    def is_shown(question):
        Agent(model := stubborn("No idea."), workspace=desk).ask(question)
        return "includes VAT" in sent(model)

    cli("--workspace", str(desk), "--remember", "the rate includes VAT")
    assert (is_shown("My jobs?"), is_shown("My meter reading?")) == (True, False)
    assert "Remembered 1: the rate" in cli("tables", "--workspace", str(desk)).out
    cli("tables", "--workspace", str(desk), "--forget", "1")
    assert (is_shown("My jobs?"), sorted(file.name for file in desk.iterdir())) == (False, sorted(FILES))


@pytest.mark.parametrize(
    ("content", "word", "row"),
    [
        (b"a,b\n03/02/2025,1\n", "month first", {"a": "2025-03-02", "b": 1}),
        (b"a;b\nx;2.000\ny;3\n", "decimal point", {"a": "x", "b": 2}),
        ("a;b\nАптека;1\n".encode("cp1251"), "encoding cp1251", {"a": "Аптека", "b": 1}),
        (b"x,1\ny,2\n", "columns who, sum", {"who": "x", "sum": 1}),
    ],
)
def test_doubt_is_settled_once(content, word, row, cli, tmp_path):
    root = folder(tmp_path, {"t.csv": content})
    before = run("query_database", {"sql": "SELECT * FROM t LIMIT 1"}, workspace=root)
    cli("--workspace", str(root), "--remember", f"t.csv: {word}")
    after = run("query_database", {"sql": "SELECT * FROM t LIMIT 1"}, workspace=root)
    assert (after["data"]["columns"], after["data"]["rows"], after["notes"]) == ([*row], [[*row.values()]], [])
    assert before["data"] != after["data"]


def test_page_and_notebook_show_rows_and_link_a_number_to_its_cell(desk, tmp_path):
    agent = Agent(stubborn(block(BY_MONTH), "Most in January, 29.00."), workspace=desk)
    result = agent.ask("Show my spending by month")
    agent.draw("run.html", result.thread)
    cell = f"cell-{result.trace[0]['id']}-0-1"
    for html in (result._repr_html_(), (tmp_path / "run.html").read_text("utf-8")):
        assert (html.count(cell), "The rows behind it" in html, 'class="chart"' in html) == (2, True, True)
    assert "<td" in result.table._repr_html_()


@pytest.mark.parametrize(
    "slip",
    [
        lambda: Agent(tools=[3]),
        lambda: Agent(tools="calculator"),
        lambda: stubborn(3),
        lambda: Agent().rewind("t", 1, output=3),
    ],
)
def test_wrong_type_gets_one_sentence(slip):
    with pytest.raises(AgentError, match=r"^[^\n]+\.$"):
        slip()


def test_query_that_came_in_a_fence_can_be_exported(desk, tmp_path):
    (table := desk / "t.csv").write_text("Name,Score\nAda,3\n")
    agent = Agent(stubborn(call("query_database", sql="```sql\nSELECT name FROM t\n```"), "Ada."), workspace=table)
    agent.export(agent.ask("Who is in it?").thread, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text(encoding="utf-8-sig").split() == ["name", "Ada"]


def test_page_links_a_number_to_its_line_in_a_passage(tmp_path):
    notes = folder(tmp_path, {"lease.txt": "The rent is 750.\nThe deposit is 900.\nNo pets."})
    agent = Agent(stubborn("Your deposit is 900."), workspace=notes)
    agent.draw("run.html", agent.ask("What is my deposit?").thread)
    page = (tmp_path / "run.html").read_text("utf-8")
    (line,) = re.findall(r'data-cell="([^"]+)">900<', page)
    assert f'<span id="{line}">The deposit is 900.' in page


def test_page_shows_that_a_change_was_taken_back(tmp_path):
    notes = folder(tmp_path, {"a.txt": "old"})
    agent = Agent(stubborn(call("write_file", path="a.txt", content="new"), "Done."), workspace=notes)
    thread = agent.resume(agent.ask("Write new to a.txt").thread, approve=True).thread
    before = "".join(map(str, agent.history(thread)))
    agent.undo(thread)
    agent.draw("run.html", thread)
    assert ("Undone" in before, "Undone" in (tmp_path / "run.html").read_text("utf-8")) == (False, True)
