"""On a real model: OLLAMA_HOST=... AGENT_MODEL=... pytest -m live -n 0"""

import os

import pytest

from graph_agent import Agent

pytestmark = pytest.mark.live


@pytest.mark.parametrize(
    ("question", "tools", "stated"),
    [
        ("What is (11434 + 12341) * 412?", {"calculator"}, ["9795300"]),
        (
            "Convert 72 F to C, then tell me how many km are in a 26.2 mile marathon.",
            {"convert_units"},
            ["22.2", "42.1"],
        ),
        (
            "Is nginx running, and how is our memory looking right now?",
            {"check_service_status", "get_system_load"},
            ["nginx"],
        ),
    ],
)
def test_real_model_answers_from_the_tools(question, tools, stated):
    assert os.environ.get("OLLAMA_HOST"), "Name the server in OLLAMA_HOST."
    with Agent() as agent:
        result = agent.ask(question)
    assert tools <= {entry["tool"] for entry in result.trace if entry["status"] == "ok"}
    assert all(text in result.answer.lower().replace(",", "") for text in stated)
