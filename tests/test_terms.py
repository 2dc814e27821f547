"""A question that needs a total from a table, and a rate or a limit from a note."""

import pytest
from rig import ask, folder, stubborn, warned
from test_queries import block

from graph_agent import Agent

FILES = {
    "shifts.csv": "Day,Picker,Round,Hrs,Takings,Tips\n2026-05-01,Noa,Orchard,4,200,5\n2026-05-02,Ravi,Field,6,300,0\n"
    "2026-06-03,Noa,Field,3,100,2\n2026-06-04,Ravi,Orchard,5,400,1\n",
    "terms.txt": "Noa gets 12 an hour.\nRavi gets 10% of the takings.\nThe landowner's toll is 3 for each round.\n"
    "We may spend up to 40 per shift on lunch.\nOur target for takings is 1,500.\n"
    "Keep 2% of all our takings for the insurance.\nAllow 5 an hour for the orchard.\n",
}
HOURS = block("SELECT sum(hrs) FROM shifts WHERE picker = 'Noa'")
WAGES = "What do I owe Noa in wages?"


def turn(root, question, *replies, **options):
    model = stubborn(*replies)
    result = Agent(model, workspace=folder(root, FILES), **options).ask(question)
    return result, [request[-1].text for request in model.requests]


@pytest.mark.parametrize(
    ("question", "total", "sentence"),
    [
        (WAGES, "SUM(hrs)", "Noa gets 12 an hour."),
        ("What was Ravi's share in June?", "SUM(takings)", "Ravi gets 10% of the takings."),
        ("How much do I need to pay Noa?", "SUM(hrs)", "Noa gets 12 an hour."),
        ("What do Noa's hours come to at our rate?", "SUM(hrs)", "Noa gets 12 an hour."),
        ("How much goes on insurance?", "SUM(takings)", "Keep 2% of all our takings for the insurance."),
        ("What does the toll come to?", "COUNT(*)", "The landowner's toll is 3 for each round."),
        ("How far are we from our target?", "the total", "Our target for takings is 1,500."),
        ("Did we hit the takings target?", "the total", "Our target for takings is 1,500."),
    ],
)
def test_model_is_asked_for_the_total_and_then_for_the_equation(question, total, sentence, tmp_path):
    _, (first, second, *_) = turn(tmp_path, question, HOURS, "7 * 12 = 84\nAnswer: 84.")
    assert first.endswith(f"{question}\nFirst write the query for only {total}.")
    assert f"My notes say:\n<found>\n{sentence}\n</found>\n" in second


@pytest.mark.parametrize(
    "question",
    [
        "What does Noa get?",
        "What is Noa's hourly rate?",
        "How many hours has Noa worked?",
        "What did Noa earn in tips?",
        "What were Ravi's takings?",
        "What are the takings in the orchard worth?",
        "Who is owed wages?",
        "What did lunch cost?",
        "What came from the orchard?",
        "What is our target?",
    ],
)
def test_question_on_the_note_alone_or_the_table_alone_is_left_as_it_is(question, tmp_path):
    assert turn(tmp_path, question, "Done.")[1][0].endswith(question)


def test_answer_is_traced_to_the_query_the_note_and_the_equation(tmp_path):
    result, asked = turn(tmp_path, WAGES, HOURS, "7 * 12 = 84\nAnswer: You owe 84.")
    assert (result.answer.endswith("You owe 84."), warned(result), len(asked)) == (True, False, 2)
    assert sorted(result.sources) == ["shifts.csv", "terms.txt"]


@pytest.mark.parametrize(
    ("replies", "note"),
    [(["Noa gets 12 an hour."], "No query is behind this answer"), ([HOURS, "You owe 7."], "This is only a total")],
)
def test_half_an_answer_is_sent_back_and_then_warned_of(replies, note, tmp_path):
    result, asked = turn(tmp_path, WAGES, *replies)
    assert (result.notes[0].startswith(note), len(asked)) == (True, len(replies) + 1)


def test_rate_that_is_in_the_query_is_not_applied_twice(tmp_path):
    query = block("SELECT sum(hrs) * 12 FROM shifts WHERE picker = 'Noa'")
    result, asked = turn(tmp_path, WAGES, query, "You owe 84.")
    assert (result.answer, warned(result), "My notes say" in asked[1]) == ("You owe 84.", False, False)


def test_total_that_is_only_put_in_another_unit_still_has_its_rate_to_come(tmp_path):
    query = block("SELECT sum(hrs * 60) / 60 FROM shifts WHERE picker = 'Noa'")
    assert "My notes say" in turn(tmp_path, WAGES, query, "7 * 12 = 84\nAnswer: 84.")[1][1]


@pytest.mark.parametrize(
    ("question", "sql", "is_warned"),
    [
        ("How much of the paint budget is left?", "SELECT sum(cost) FROM paint", True),
        ("How much of the paint budget is left?", "SELECT sum(allowed) - sum(cost) FROM paint", False),
        ("How much paint is left?", "SELECT sum(litres) FROM paint", False),
    ],
)
def test_total_is_no_remainder_where_no_limit_was_found(question, sql, is_warned, tmp_path):
    desk = folder(tmp_path, {"paint.csv": "Colour,Litres,Cost,Allowed\nRed,4,30,50\nBlue,3,45,60\n"})
    notes = ask(question, block(sql), "Here it is.", workspace=desk).notes
    assert any("asks for a difference" in note for note in notes) == is_warned


def test_next_question_in_the_thread_has_no_rate_applied(tmp_path):
    model = stubborn(HOURS, "7 * 12 = 84\nAnswer: 84.", block("SELECT sum(tips) FROM shifts"), "They came to 8.")
    agent = Agent(model, workspace=folder(tmp_path, FILES))
    result = agent.ask("What did all the tips come to?", agent.ask(WAGES).thread)
    assert (result.answer, warned(result)) == ("They came to 8.", False)
    assert ["My notes say" in message.text for message in model.requests[-1]].count(True) == 1


def test_rate_is_of_the_rows_in_the_state_that_it_names(tmp_path):
    files = {
        "jobs.csv": "Mechanic,Labour,Stage\nIvo,40,Collected\nIvo,30,Waiting\nUma,20,Collected\n",
        "bonus.txt": "Ivo gets 10% of the labour on collected jobs, however long the waiting.",
    }
    model = stubborn("Done.")
    Agent(model, workspace=folder(tmp_path, files)).ask("What is Ivo's bonus?")
    assert model.requests[0][-1].text.endswith("SUM(labour) WHERE jobs.stage = 'Collected'.")


@pytest.mark.parametrize(
    ("given", "is_traced"), [("45p", True), ("45 cents", True), ("45", False), ("45pm", False), ("45 pages", False)]
)
def test_rate_in_cents_may_be_worked_with_in_whole_money(given, is_traced, tmp_path):
    desk = folder(tmp_path, FILES | {"terms.txt": f"Noa gets wages of {given} an hour."})
    assert (not ask(WAGES, HOURS, "7 * 0.45 = 3.15\nAnswer: 3.15.", workspace=desk).unverified) == is_traced


def test_rate_of_an_earlier_year_is_not_applied(tmp_path):
    notes = {"pay 2025.txt": "For her wages Noa gets 11 an hour.", "pay 2026.txt": "Noa gets 13 an hour."}
    model = stubborn(HOURS, "7 * 13 = 91\nAnswer: 91.")
    Agent(model, workspace=folder(tmp_path, {"shifts.csv": FILES["shifts.csv"]} | notes)).ask(WAGES)
    assert "Noa gets 13 an hour." in model.requests[1][-1].text


@pytest.mark.parametrize(("question", "is_paired"), [("What is Noa's cut?", True), ("How much have I put in?", False)])
def test_percentage_of_rows_is_of_their_money_and_a_light_verb_asks_for_none(question, is_paired, tmp_path):
    model = stubborn("No idea.")
    Agent(model, workspace=folder(tmp_path, FILES | {"terms.txt": "I put by 40% of their rounds for Noa."})).ask(
        question
    )
    assert model.requests[0][-1].text.endswith("only SUM(takings).") == is_paired
