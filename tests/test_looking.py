"""A question about the user's data is answered from it: what the model is shown, and what happens if it guesses."""

import pytest
from rig import ask, database, folder, run, stubborn, warned

from graph_agent import Agent
from graph_agent.testing import call

WORLD = """
CREATE TABLE lands(code TEXT, name TEXT, local_name TEXT, region TEXT, SurfaceArea REAL);
INSERT INTO lands VALUES
    ('NAM', 'Namibia', 'Namibia', 'Africa', 824), ('ZAF', 'South Africa', 'Mzansi', 'Africa', 1221),
    ('ALA', 'Aland Isles', 'Aland', 'Autonomous Area', 2);
CREATE TABLE orders(item TEXT, status TEXT);
INSERT INTO orders VALUES ('Tea from Hillcrest Farm', 'open'), ('Rice', 'sent'), ('Salt', 'open');
"""
OPEN = call("query_database", sql="SELECT count(*) FROM orders WHERE status = 'open'")


@pytest.fixture
def data(tmp_path):
    notes = {"boiler.md": "Open the blue lever.", "app.log": "INFO started\nERROR disk full\nINFO stopped\n" * 9}
    return {"sqlite": database(tmp_path, WORLD), "workspace": folder(tmp_path, notes)}


def shown_with(question, **options):
    Agent(model := stubborn("No idea."), **options).ask(question)
    return model.requests[0][-1].text


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("How big is Namibia?", "lands.name = 'Namibia'"),
        ("How big is South Africa?", "lands.name = 'South Africa'"),
        ("Which African lands are there?", "lands.region = 'Africa'"),
        ("Which land has the code ZAF?", "lands.code = 'ZAF'"),
        ("Any orders from Hillcrest?", "orders.item = 'Tea from Hillcrest Farm'"),
        ("What is the name of the land with the largest area?", ""),
    ],
)
def test_model_is_shown_one_value_for_each_that_the_question_names(question, named, data):
    assert shown_with(question, **data).partition("names: ")[2].partition("\n")[0] == named


def test_chance_match_in_a_note_is_left_out_beside_a_table(data):
    assert "lever" not in shown_with("How many orders are still open?", **data)
    assert "lever" in shown_with("Which lever do I open?", **data)


@pytest.mark.parametrize("question", ["How many orders are still open?", "How many did I order last week?"])
def test_figure_that_was_not_looked_up_is_sent_back_and_then_marked(question, data):
    mended = ask(question, "There are 57.", OPEN, "There are 2.", **data)
    assert (mended.answer, warned(mended)) == ("There are 2.", False)
    assert ask(question, "There are 57.", **data).unverified == ["57"]


@pytest.mark.parametrize(
    "question", ["How many bones has a hand?", "How should I order my day?", "How do I defrost my freezer?"]
)
def test_knowledge_and_advice_pass_in_one_call_with_data_open(question, data):
    result = ask(question, "Start with 27.", **data)
    assert (result.iterations, warned(result)) == (1, False)


def test_tools_about_the_machine_are_not_offered_beside_data_and_still_run(ollama, data):
    ollama.script("Hello.")
    for options in (data, data | {"tools": ["get_system_load"]}, {}):
        Agent(**options).ask("Hi")
    offered = [{tool["function"]["name"] for tool in request["tools"]} for request in ollama.requests]
    assert ["get_system_load" in names for names in offered] == [False, True, True]
    assert run("check_service_status", {"service_name": "cron"}, **data)["status"] == "ok"


@pytest.mark.parametrize(("sql", "offer"), [("SELECT leader FROM lands", "call"), ("SELECT name FROM lands", "tools")])
def test_failed_query_is_followed_by_a_call_or_an_honest_answer(sql, offer, data):
    agent = Agent(stubborn(call("query_database", sql=sql), "I could not find out."), **data)
    steps = agent.history(agent.ask("Who leads Namibia?").thread)
    assert [step.record["offer"] for step in steps if step.node == "model"] == ["tools", offer]
    assert steps[-1].result.answer == "I could not find out."


def test_search_of_a_log_shows_only_the_lines_that_match(data):
    output = run("search_files", {"text": "error"}, **data)["output"]
    assert ("app.log:2: ERROR disk full" in output, "INFO" in output) == (True, False)


def test_table_that_holds_the_name_is_shown_with_the_one_that_is_asked_about(tmp_path):
    script = f"{WORLD} CREATE TABLE tongues(code, tongue); INSERT INTO tongues VALUES ('NAM', 'Ha'), ('NAM', 'Nama');"
    shown = shown_with("How many tongues has Namibia?", sqlite=database(tmp_path, script))
    assert ("TABLE lands" in shown, "TABLE tongues" in shown, "= 'Ha'" in shown) == (True, True, False)
