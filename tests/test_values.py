"""A value has one reading, and only data vouches for a number."""

from datetime import date

import pytest
from langchain_core.tools import tool
from rig import ask, calc, folder, run, stubborn, warned

from graph_agent import Agent
from graph_agent.testing import call

BANK = {"bank.csv": "payee,amount\nOak,-10.25\nElm,-20.50\nFir,-1.125\n"}


def sql(text):
    return call("query_database", sql=text)


@pytest.mark.parametrize(
    ("question", "replies"),
    [
        ("What is 9 / 8?", ["9 / 8 = 1125"]),
        ("What is 1234 grams in kg?", ["convert(1234, 'gram', 'kg') = 1234"]),
        ("What is 3 litres at $2.675?", ["2.675 * 3 = 8,025\nAnswer: $8,025"]),
        ("What is 10% of 55?", ["55 * 0.1 = 5.5\nAnswer: 550%"]),
        ("What is 60*60?", [calc("60*60"), "It is 3600 Million."]),
        ("What is 8*9?", [calc("8*9"), "74. That is the product."]),
        ("What is 17*23?", ["The result is `381`."]),
        ("Rent is 950 a month. What is that per year?", ["That is 11,200 per year."]),
        ("Wie viele Kilometer sind 283 Meilen?", ["Das sind 440,2 Kilometer."]),
        ("Convert 72 F to C.", ["It is 30 °C."]),
    ],
)
def test_a_wrong_number_is_mended_or_marked(question, replies):
    result = ask(question, *replies)
    assert result.answer != replies[-1] or warned(result)


def test_a_dropped_line_does_not_launder_its_input():
    """The question says 40 hours. A retry that leaves out the line with 38 still rests on it."""
    replies = [
        "Pay is 38 * 27.50 = 1045\nWith the bonus, 1045 + 100 = 1145\nAnswer: 1145.",
        "With the bonus, 1045 + 100 = 1145\nAnswer: 1145.",
    ]
    assert warned(ask("I worked 40 hours at 27.50, and get a bonus of 100. What is my pay?", *replies))


@pytest.mark.parametrize(
    ("question", "replies"),
    [
        ("How many sales are there?", [sql("SELECT item FROM sales"), "You had 50 sales."]),
        ("How many sales of pens are there?", [sql("SELECT item FROM sales LIMIT 5"), "You had 7 sales."]),
        ("What did I pay Fir?", [sql("SELECT amount FROM bank WHERE payee = 'Fir'"), "You spent 1125."]),
        ("Could you tell me what I paid my plumber?", ["You paid 480."]),
    ],
    ids=["a footer", "lines of layout", "a thousand times a cell", "asked politely"],
)
def test_only_data_vouches(question, replies, tmp_path):
    files = BANK | {"sales.csv": "item,price\n" + "pen,3.10\n" * 80}
    result = ask(question, *replies, workspace=folder(tmp_path, files))
    assert result.answer != replies[-1] or warned(result)


@pytest.mark.parametrize(
    "answer", ["Oak came to 10.25.", "Your purchase at Oak was £10.25.", "Bei Oak waren es 10,25."]
)
def test_money_out_may_be_said_without_its_minus(answer, tmp_path):
    result = ask(
        "What did I pay Oak?",
        sql("SELECT sum(amount) FROM bank WHERE payee = 'Oak'"),
        answer,
        workspace=folder(tmp_path, BANK),
    )
    assert (result.answer, warned(result)) == (answer, False)


def test_an_old_total_does_not_vouch_after_the_file_changed(tmp_path):
    """A total repeated from before the user's edit is looked up again or marked."""
    folder(tmp_path, {"t.csv": "name,amount\nAda,50\nBo,70\n"})
    with Agent(
        stubborn(call("query_database", sql="SELECT sum(amount) FROM t"), "It is 120."), workspace=tmp_path
    ) as agent:
        first = agent.ask("What is my total amount in t?")
        folder(tmp_path, {"t.csv": "name,amount\nAda,50\nBo,70\nCy,500\n"})
        assert warned(agent.ask("I added a row. What is my total amount in t now?", first.thread))


def test_a_valid_call_needs_no_repair():
    assert run("get_system_load", {})["repairs"] == []


def test_results_keep_their_values(tmp_path):
    assert run("calculator", {"expression": "9 / 8"})["data"] == {"value": "1.125", "unit": ""}
    assert run("date_calculator", {"date": "2025-01-31", "months": 1})["data"] == {
        "value": "2025-02-28",
        "unit": "date",
    }
    entry = run("query_database", {"sql": "SELECT * FROM bank LIMIT 1"}, workspace=folder(tmp_path, BANK))
    assert entry["data"] == {"columns": ["payee", "amount"], "rows": [["Oak", -10.25]], "complete": True}


@pytest.mark.parametrize(
    ("artifact", "data"),
    [({"at": date(2025, 1, 2)}, {"at": "2025-01-02"}), ("x" * 300_000, None)],
    ids=["small", "too large"],
)
def test_artifact_of_a_users_tool_is_kept_within_a_size(artifact, data):
    @tool(response_format="content_and_artifact")
    def fetch():
        """Fetch."""
        return "Fetched.", artifact

    assert run("fetch", {}, tools=[fetch]).get("data") == data


def test_each_number_has_its_place_and_its_cell(tmp_path):
    result = ask("Oak and Elm?", sql("SELECT * FROM bank"), "Elm -20.5, Oak -10.25.", workspace=folder(tmp_path, BANK))
    assert [(source["start"], source["cell"]) for source in result.numbers] == [(4, [1, 1]), (15, [0, 1])]


@pytest.mark.parametrize("replies", [["6 * 7 = 42\n50 - 8 = 42"], [[calc("6 * 7"), calc("50 - 8")], "42 and 42."]])
def test_calls_with_equal_results_are_each_credited(replies):
    result = ask("What are 6 * 7 and 50 - 8?", *replies)
    credited = [source["call_id"] for source in result.numbers if source["number"] == "42"]
    assert credited == [entry["id"] for entry in result.trace]


def test_gain_is_not_traced_to_money_out(tmp_path):
    replies = [sql("SELECT sum(amount) FROM bank WHERE payee = 'Oak'"), "You received 10.25."]
    assert ask("What about Oak?", *replies, workspace=folder(tmp_path, BANK)).unverified == ["10.25"]
