"""An answer from a table is held against a second query, which can put it in doubt and never replaces it."""

import pytest
from rig import folder, warned
from test_queries import FILES, block

from graph_agent import Agent
from graph_agent.checks import CHECKS, Note
from graph_agent.testing import ScriptedModel, call

HOURS = "How many hours did I work for Ada?"
OF_ADA = "SELECT sum(hours) FROM jobs WHERE client = 'Ada'"
OF_THE_RATE = "SELECT max(rate) FROM jobs WHERE client = 'Ada'"
GLOSSED = 'hours" is hours\n'


@pytest.fixture
def desk(tmp_path):
    return folder(tmp_path, FILES)


def agent_on(desk, *replies, **options):
    model = ScriptedModel(list(replies), streams=True)
    return Agent(model, workspace=desk, **{"attempts": 3} | options), model


def test_other_value_is_a_warning_with_its_reading_and_all_else_is_the_first_querys(desk, tmp_path):
    agent, _ = agent_on(desk, block(OF_ADA), "You worked 6 hours.", GLOSSED + block(OF_THE_RATE))
    result = agent.ask(HOURS)
    assert (result.answer, result.table["rows"], result.iterations) == ("You worked 6 hours.", [[6]], 2)
    (note,) = result.notes
    assert note.startswith("The query is in doubt. Written another way, it gave 50. That one reads: Highest rate")
    agent.export(result.thread, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text(encoding="utf-8-sig").split()[-1] == "6"
    agent.draw(tmp_path / "run.html", result.thread)
    assert "Set aside" in (tmp_path / "run.html").read_text(encoding="utf-8")


BUSIEST = "SELECT client, {} FROM jobs GROUP BY 1 ORDER BY 2 {} LIMIT 1"
EACH = "SELECT client, {}(hours) FROM jobs GROUP BY 1"
SHARE = "SELECT {} * sum(client = 'Ada') / count(*) FROM jobs"


@pytest.mark.parametrize(
    ("question", "first", "answer", "second", "agrees"),
    [
        (HOURS, OF_ADA, "6 hours.", "SELECT client, sum(hours) FROM jobs GROUP BY 1 ORDER BY 2", True),
        (HOURS, OF_ADA, "6 hours.", "SELECT -sum(hours) FROM jobs WHERE client = 'Ada'", True),
        (HOURS, OF_ADA, "6 hours.", "SELECT min(hours), max(hours) FROM jobs WHERE client = 'Ada'", True),
        (HOURS, OF_ADA, "6 hours.", "SELECT client, max(hours) FROM jobs WHERE client = 'Ada'", False),
        (
            "Who is my top client?",
            BUSIEST.format("sum(hours)", "DESC"),
            "Ada.",
            BUSIEST.format("max(rate)", "DESC"),
            True,
        ),
        (
            "Who is my top client?",
            BUSIEST.format("sum(hours)", "DESC"),
            "Ada.",
            BUSIEST.format("sum(hours)", ""),
            False,
        ),
        ("Hours by client?", EACH.format("sum"), "Ada has 6.", "SELECT client, rate FROM jobs", True),
        ("Hours by client?", EACH.format("sum"), "Ada has 6.", EACH.format("100 + max"), False),
        ("What part of my jobs is Ada's?", SHARE.format(100.0), "66.67%.", SHARE.format(1.0), True),
        (HOURS, OF_ADA, "6 hours.", "SELECT sum(hours * 100) FROM jobs WHERE client = 'Ada'", False),
        (
            "What do my hours for Ada come to, at 45?",
            OF_ADA,
            "They come to 6 * 45 = 270",
            "SELECT sum(hours) * 45 FROM jobs WHERE client = 'Ada'",
            True,
        ),
    ],
)
def test_queries_are_compared_by_their_values(question, first, answer, second, agrees, desk):
    result = agent_on(desk, block(first), answer, GLOSSED + block(second))[0].ask(question)
    assert (result.trace[-1]["status"], result.answer.startswith(answer), warned(result)) == ("ok", True, not agrees)


@pytest.mark.parametrize(
    "later",
    [
        [GLOSSED + block(OF_ADA)],
        [GLOSSED + block("SELECT sum(nothing) FROM jobs")],
        [GLOSSED + block("SELECT sum(hours) FROM jobs WHERE client = 'Ada' AND rate > 99")],
        [GLOSSED + block("SELECT sum(sent) FROM jobs")],
        [GLOSSED, "I cannot."],
        ["", ""],
        [call("write_file", path="a.txt", content="x")] * 2,
    ],
)
def test_second_query_that_is_the_same_or_gives_nothing_leaves_the_answer_alone(later, desk):
    agent, model = agent_on(desk, block(OF_ADA), "You worked 6 hours.", *later)
    result = agent.ask(HOURS)
    assert (result.answer, warned(result), result.pending) == ("You worked 6 hours.", False, [])
    assert len(model.requests) == 2 + len(later)


def test_gloss_that_runs_on_is_cut_and_the_query_asked_for(desk):
    talk = GLOSSED + "\nSo we may conclude " + "at length " * 99
    agent, model = agent_on(desk, block(OF_ADA), "6 hours.", talk, f"{OF_THE_RATE}\n```")
    assert "it gave 50" in agent.ask(HOURS).notes[0]
    assert model.requests[3][-2].text.endswith("is hours\n```sql\n")


def test_second_query_neither_sees_the_first_nor_stays_in_the_thread(desk):
    total = "SELECT sum(hours) FROM jobs"
    agent, model = agent_on(desk, block(total), "9 hours.", GLOSSED + block("SELECT max(rate) FROM jobs"), "Welcome.")
    first = agent.ask("How many hours did I work?")
    agent.ask("Thanks!", first.thread)
    assert (total in str(model.requests[2]), "Cancelled" in first.answer) == (False, True)
    assert (model.requests[3][-2].text, "max(rate)" in str(model.requests[3])) == ("9 hours.", False)


@pytest.mark.parametrize(
    ("question", "replies", "options"),
    [
        (HOURS, [block(OF_ADA), "6 hours."], {"attempts": 1}),
        (HOURS, [block(OF_ADA), "6 hours."], {"checks": [*CHECKS, lambda turn, text: Note("Mine.")]}),
        (HOURS, [call("query_database", sql=OF_ADA), "6 hours."], {}),
        (block(OF_ADA), [], {}),
        ("What is the deposit?", ["It is 900."], {}),
    ],
)
def test_no_second_query_without_a_first_in_a_block_nor_after_a_warning(question, replies, options, desk):
    agent, model = agent_on(desk, *replies, **options)
    assert (agent.ask(question).stop_reason, len(model.requests)) == ("final_answer", len(replies))


def test_second_query_whose_result_was_replaced_in_a_rewind_decides_nothing(desk):
    agent, _ = agent_on(desk, block(OF_ADA), "6 hours.", GLOSSED + block(OF_THE_RATE))
    thread = agent.ask(HOURS).thread
    result = agent.resume(agent.rewind(thread, len(agent.history(thread)) - 1, output="7"))
    assert (result.answer, result.notes, result.trace[-1]["output"]) == ("6 hours.", [], "7")
