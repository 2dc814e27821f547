"""A question about something that the files do not record gets no figure that passes for its answer."""

import pytest
from rig import folder, sent, warned
from test_queries import block

from graph_agent import Agent, prompts
from graph_agent.testing import ScriptedModel

SPEND = "Date,Show,Bought by,Amount\n2026-01-05,Annie,Ruth,20\n2026-02-06,Annie,Tom,35\n2026-02-09,Cats,Ruth,8\n"
DIRECTOR = "Who directed the show Annie?"
LACKS_IT = "The table has no column for the director."


def answer(root, question, *replies, notes=None, **options):
    files = {"props.csv": SPEND} | ({"annie.txt": notes} if notes else {})
    model = ScriptedModel(list(replies), streams=True)
    return Agent(model, workspace=folder(root, files), attempts=3, **options).ask(question), model


@pytest.mark.parametrize("reply", [LACKS_IT, "It does not have a column for the director. Sorry."])
def test_code_says_what_the_table_has_in_place_of_the_missing_column(reply, tmp_path):
    result, model = answer(tmp_path, DIRECTOR, reply)
    assert result.answer == (
        "I found nothing on the director. The nearest table is props.csv, which has: date, show, bought by, amount."
    )
    assert (result.trace, result.sources, warned(result), len(model.requests)) == ([], [], False, 1)


@pytest.mark.parametrize("missed", ["amounts", "the number of dates booked", "who it was bought by", "Annie"])
def test_model_that_misses_what_the_table_has_is_sent_back(missed, tmp_path):
    query = block("SELECT sum(amount) FROM props WHERE show = 'Annie'")
    replies = f"The table has no column for {missed}.", query, "It cost 55.", query
    result, model = answer(tmp_path, "What did the show Annie cost?", *replies)
    assert (result.answer, prompts.WRITE_THE_QUERY in sent(model)) == ("It cost 55.", True)


@pytest.mark.parametrize(
    ("reply", "starts"),
    [
        ("Pia Engel did.", "Pia Engel did."),
        ("The cast does not include Pia Engel, who is in charge.", "The cast does not include"),
        ("Your files do not say.", "I found nothing on the director."),
    ],
)
def test_notes_are_tried_before_the_table_is_said_to_lack_it(reply, starts, tmp_path):
    result, model = answer(tmp_path, DIRECTOR, LACKS_IT, reply, notes="Pia Engel is in charge, and not in the cast.")
    assert (result.answer.startswith(starts), "Pia Engel" in model.requests[1][-1].text) == (True, True)


@pytest.mark.parametrize("reply", ["Your files do not have a director.", "The director is not in the table."])
def test_notes_are_tried_however_the_model_says_that_the_table_lacks_it(reply, tmp_path):
    result, _ = answer(tmp_path, DIRECTOR, reply, "Pia Engel did.", notes="Pia Engel is in charge.")
    assert result.answer == "Pia Engel did."


@pytest.mark.parametrize("reply", ["Your files do not say.", "The table has no information about who is in charge."])
def test_code_says_where_it_looked_in_place_of_a_bare_refusal(reply, tmp_path):
    result, _ = answer(tmp_path, "Who is the director of the show?", reply, reply, reply)
    assert (
        result.answer
        == "I found nothing on that. The nearest table is props.csv, which has: date, show, bought by, amount."
    )


def test_documents_that_were_read_in_vain_are_named(tmp_path):
    desk = folder(tmp_path, {"terms.txt": "The deposit is 900."})
    result = Agent(ScriptedModel([prompts.NOT_THERE]), workspace=desk).ask("What interest does my deposit earn?")
    assert result.answer == "I found nothing on that in terms.txt."


def test_no_in_the_questions_own_words_is_an_answer(tmp_path):
    desk, reply = (
        folder(tmp_path, {"lease.txt": "Water is billed on top of the rent."}),
        "The rent does not include water.",
    )
    assert Agent(ScriptedModel([reply]), workspace=desk).ask("Does my rent include water?").answer == reply


def test_refusal_that_comes_with_an_answer_is_kept(tmp_path):
    reply = "Martin Charnin directed it first. That is not in the table."
    assert answer(tmp_path, "Who first directed the show?", reply, reply, reply)[0].answer == reply


def test_no_table_is_named_that_the_model_was_not_shown(tmp_path):
    desk = folder(tmp_path, {"terms.txt": "The deposit is 900."})
    result = Agent(ScriptedModel(["The table has no column for interest."]), workspace=desk).ask(
        "What interest does my deposit earn?"
    )
    assert result.answer == "I found nothing on interest."


@pytest.mark.parametrize(("thing", "is_warned"), [("kilos", False), ("diesel", True)])
def test_unit_in_a_heading_is_known_by_its_name(thing, is_warned, tmp_path):
    desk = folder(tmp_path, {"catch.csv": "Boat,Weight kg\nTern,20\nSkua,35\nTern,8\n"})
    model = ScriptedModel([block("SELECT sum(weight_kg) FROM catch"), "It was 63."])
    assert warned(Agent(model, workspace=desk).ask(f"What is the total weight on the {thing}?")) == is_warned


ANNIE = "The show Annie was dear, and the amount that Ruth bought was a shock."


@pytest.mark.parametrize(
    ("question", "reply", "is_queried"),
    [
        ("What is the total amount for Annie?", "It was dear, and a shock. I can't calculate the amount.", True),
        ("What is the total amount for Annie?", "The amount was a shock, but it is not specified.", True),
        ("Was the amount for Annie a shock?", "The amount was a shock, but it is not specified.", False),
    ],
)
def test_model_that_read_only_the_note_for_a_figure_is_sent_to_the_table(question, reply, is_queried, tmp_path):
    _, model = answer(tmp_path, question, reply, *["It was a shock."] * 3, notes=ANNIE)
    assert (prompts.WRITE_THE_QUERY in sent(model)) == is_queried


@pytest.mark.parametrize(
    ("reply", "is_quoted"),
    [("Your files do not say.", True), ("Could you rephrase that?", True), ("No GP is stated but Dr Oak.", False)],
)
def test_nearest_line_is_shown_when_the_model_finds_nothing(reply, is_quoted, ollama, tmp_path):
    ollama.models["all-minilm"] = ["embedding"]
    ollama.script(reply)
    desk = folder(tmp_path, {"note.txt": "The bins go out on Monday.\nOur GP is Dr Oak."})
    with Agent("tiny:1b", workspace=desk) as agent:
        assert agent.ask("Who is my doctor?").answer.endswith('note.txt: "Our GP is Dr Oak."') == is_quoted


@pytest.mark.parametrize(
    ("question", "starts"),
    [
        ("Who is my doctor?", "I found nothing in just those words"),
        ("How much did the show Annie cost?", "I found nothing on"),
    ],
)
def test_line_is_quoted_only_where_its_note_is_the_likeliest_source(question, starts, ollama, tmp_path):
    ollama.models["all-minilm"] = ["embedding"]
    ollama.script(*[LACKS_IT] * 3)
    desk = folder(tmp_path, {"note.txt": "Our GP is Dr Oak, who saw the show.", "props.csv": SPEND})
    with Agent("tiny:1b", workspace=desk) as agent:
        assert agent.ask(question).answer.startswith(starts)


@pytest.mark.parametrize(("question", "is_warned_of"), [("How much have I spent?", True), (DIRECTOR, False)])
def test_refusal_is_doubted_where_the_table_lacks_nothing_that_is_named(question, is_warned_of, ollama, tmp_path):
    ollama.models["all-minilm"] = ["embedding"]
    ollama.script("The table has no column for outlay.")
    with Agent("tiny:1b", workspace=folder(tmp_path, {"props.csv": SPEND})) as agent:
        assert warned(agent.ask(question)) == is_warned_of


@pytest.mark.parametrize(
    ("then", "is_counted"), [("How many purchases was that?", True), ("How many of those were returns?", False)]
)
def test_rows_behind_the_last_answer_need_no_column_to_be_counted(then, is_counted, tmp_path):
    spent, count = (block(f"SELECT {what} FROM props WHERE show = 'Annie'") for what in ("sum(amount)", "count(*)"))
    model = ScriptedModel([spent, "It cost 55.", "The table has no column for their number.", count, "It was 2."])
    agent = Agent(model, workspace=folder(tmp_path, {"props.csv": SPEND}))
    assert (agent.ask(then, agent.ask("What did Annie cost?").thread).answer == "It was 2.") == is_counted
