"""Takings and bills look alike, so the question's direction picks between them."""

import pytest
from rig import folder, stubborn

from graph_agent import Agent
from graph_agent.data.finding.direction import direction_asked

ROWS = "2026-03-02,Oak,12.50\n2026-04-09,Elm,8.25\n"


@pytest.mark.parametrize(
    ("income", "costs"),
    [(("till", "Name"), ("bills", "Name")), (("one", "Client"), ("other", "Vendor"))],
    ids=["by its title", "by a heading"],
)
@pytest.mark.parametrize(
    ("question", "is_income"),
    [("What did we take each month?", True), ("What was my turnover?", True), ("What did I spend in March?", False)],
)
def test_table_whose_money_goes_the_way_that_is_asked_comes_first(question, is_income, income, costs, tmp_path):
    desk = folder(tmp_path, {f"{name}.csv": f"Day,{party},Amount\n{ROWS}" for name, party in (income, costs)})
    Agent(model := stubborn("No idea."), workspace=desk).ask(question)
    shown = model.requests[0][-1].text
    wanted, other = (income, costs) if is_income else (costs, income)
    assert (f"CREATE TABLE {wanted[0]}(" in shown, f"CREATE TABLE {other[0]}(" in shown) == (True, False)


@pytest.mark.parametrize(
    "question",
    [
        "How many hours did I spend on the report?",
        "Which train did I take to Leeds?",
        "What is our income less our expenses?",
        "What did Oak spend with us?",
    ],
)
def test_question_that_is_not_about_one_way_of_money_has_no_direction(question):
    assert direction_asked(question) == 0


@pytest.mark.parametrize(
    ("question", "first"),
    [
        ("How much has the client Oak paid me?", "bank"),
        ("Income less spending for the client Oak?", "bank"),
        ("How much have I billed the client Oak?", "work"),
    ],
)
def test_what_was_paid_is_sought_in_a_statement_before_a_list_of_charges(question, first, tmp_path):
    statement = "Day,Client name,Debit,Credit\n2026-03-02,Elm,12.50,\n2026-03-09,Oak,,8.25\n2026-04-01,Ash,3.10,\n"
    desk = folder(tmp_path, {"bank.csv": statement, "work.csv": f"Day,Client,Billed\n{ROWS}"})
    Agent(model := stubborn("No idea."), workspace=desk).ask(question)
    assert model.requests[0][-1].text.partition("CREATE TABLE ")[2].startswith(first)


@pytest.mark.parametrize(("name", "is_first"), [("visa", False), ("bank", True)])
def test_what_comes_into_a_card_is_no_income(name, is_first, tmp_path):
    statement = "Day,Name,Debit,Credit\n2026-03-02,Oak,12.50,\n2026-03-09,Elm,,8.25\n2026-04-01,Ash,3.10,\n"
    desk = folder(tmp_path, {f"{name}.csv": statement, "SoldItems.csv": f"Day,Name,Amount\n{ROWS}"})
    Agent(model := stubborn("No idea."), workspace=desk).ask("What was my income?")
    assert model.requests[0][-1].text.partition("CREATE TABLE ")[2].startswith(name) == is_first
