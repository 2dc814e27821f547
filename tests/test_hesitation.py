"""A query is in doubt where the server's odds show that the model nearly wrote another."""

import json
import math

import pytest
from rig import folder
from test_queries import FILES

from graph_agent import Agent

HOURS = "How many hours did I work for Ada?"
TOKENS = "```sql\nSELECT| SUM|(h|ours|)| AS| total|_hours| FROM| jobs| WHERE| client| =| '|Ada|'| AND| 1|\n```"


def with_odds(rivals, odds=0.6):
    """The query as Ollama streams it. Each token in `rivals` had that other one beside it."""
    lines = []
    for token in TOKENS.split("|"):
        written = {"token": token, "logprob": -1.0}
        others = [{"token": rivals[token], "logprob": math.log(odds) - 1}] if token in rivals else []
        lines.append({"message": {"content": token}, "logprobs": [written | {"top_logprobs": [written, *others]}]})
    return {"raw": "".join(json.dumps(line) + "\n" for line in [*lines, {"done": True, "done_reason": "stop"}])}


@pytest.fixture
def agent(ollama, tmp_path):
    with Agent("tiny:1b", workspace=folder(tmp_path, FILES), embedding_model="none") as agent:
        yield agent


RIVALS = {" SUM": " MAX", "(h": "(rate", " total": " sum", "Ada": "Bo"}


@pytest.mark.parametrize(("count", "odds", "is_in_doubt"), [(4, 0.6, True), (3, 0.6, False), (4, 0.3, False)])
def test_forks_add_up_to_a_warning(count, odds, is_in_doubt, agent, ollama):
    ollama.script(with_odds(dict([*RIVALS.items()][:count]), odds), "You worked 6 hours.")
    result = agent.ask(HOURS)
    assert (result.answer, ["unsure" in note for note in result.notes]) == ("You worked 6 hours.", [True] * is_in_doubt)


def test_forks_in_what_code_has_replaced_are_no_doubt(agent, ollama):
    ollama.script(with_odds(RIVALS, odds=1), "You did 2 jobs.")
    result = agent.ask("How many jobs did I do for Ada, as a number of jobs per client on average?")
    assert (bool(result.trace[0]["repairs"]), result.notes) == (True, [])


def test_odds_are_asked_for_only_where_a_query_may_come_and_cost_no_request(agent, ollama):
    ollama.script(with_odds({}), "You worked 6 hours.", "Paris.")
    agent.ask(HOURS)
    agent.ask("What is the capital of France?")
    assert [request.get("logprobs", False) for request in ollama.requests] == [True, False, False]


def test_server_that_gives_no_odds_gets_no_warning(agent, ollama):
    ollama.script(TOKENS.replace("|", ""), "You worked 6 hours.")
    assert agent.ask(HOURS).notes == []


def test_forks_are_on_the_runs_page(agent, ollama, tmp_path):
    ollama.script(with_odds({" SUM": " MAX"}), "You worked 6 hours.")
    agent.draw(tmp_path / "run.html", agent.ask(HOURS).thread)
    assert "SELECT[ MAX] at odds of 0.6" in (tmp_path / "run.html").read_text(encoding="utf-8")
