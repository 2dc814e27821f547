"""A question that leans on the one before it keeps its source and its conditions."""

import pytest
from rig import folder
from test_queries import block
from test_stance import SHOPPING

from graph_agent import Agent
from graph_agent.data.finding.follow_ups import is_a_follow_up
from graph_agent.testing import ScriptedModel


@pytest.mark.parametrize(
    "question",
    [
        "Also, in which town?",
        "What colour are they painted?",
        "Which one sold best last spring?",
        "What was the dearest one?",
        "Thanks. And the blue lamps?",
        "Sorry, I meant last spring",
        "What's that per working day?",
        "How does June compare?",
        "Break it down by town",
        "Can you do the same for red lamps?",
        "How many were sent late?",
        "Which was the most expensive?",
        "How much does he still owe?",
        "What did I spend there in May?",
        "What did those orders come to?",
        "How many times did we go?",
        "What was the average amount?",
        "Which month was the highest?",
        "over how many orders?",
        "How many lamps sold that month?",
        "What's the best seller there?",
    ],
)
def test_follow_up_is_told_by_a_word_that_points_back(question):
    assert is_a_follow_up(question)


@pytest.mark.parametrize(
    "question",
    [
        "Which customers bought more than one lamp?",
        "Which customers owe money, and how much do they owe?",
        "Which clients paid their invoices late?",
        "How much did Moss pay for his lamps?",
        "How long does it take clients to pay?",
        "What does it cost to hire the hall?",
        "How many jobs that were cancelled were in May?",
        "Now that winter is here, what do I spend on heating?",
        "What did Moss and Fern pay between them?",
        "Of those who came, how many paid cash?",
        "How many have I sold to Moss?",
        "In May, how many lamps sold?",
        "Excluding rent, what did I spend?",
        "How many times did we go swimming?",
        "How much money came in last month?",
        "How many red lamps are there?",
        "Which month was the wettest?",
        "Which lamps sold on the same day as the desk?",
    ],
)
def test_question_with_its_own_subject_is_none(question):
    assert not is_a_follow_up(question)


@pytest.mark.parametrize(
    ("question", "where", "cost"),
    [
        ("No, I meant March", "month = '2026-03'", 16),
        ("What did all my shopping cost in March?", "month = '2026-03'", 48),
    ],
)
def test_follow_up_keeps_the_shop_and_a_new_question_does_not(question, where, cost, tmp_path):
    sql = "SELECT sum(cost) FROM shopping WHERE {}"
    model = ScriptedModel([block(sql.format("shop = 'Oak Stores'")), "It is 17.", block(sql.format(where)), "There."])
    agent = Agent(model, workspace=folder(tmp_path, {"shopping.csv": SHOPPING}))
    assert agent.ask(question, agent.ask("What did Oak cost me?").thread).table["rows"] == [[cost]]
