"""A sum that takes a method is solved again, and the answers are compared."""

import pytest
from rig import calc, sent, warned

from graph_agent import Agent
from graph_agent.testing import ScriptedModel

GYM = "The gym is 42 a month, or 399 a year plus a fee of 25. What do I save by the year?"
RIGHT = "The saving is 42 * 12 - 399 - 25 = 80\nAnswer: You save 80."
RIGHT_AGAIN = (
    "By the month it is 42 * 12 = 504\nThat less both is 504 - 399 - 25 = 80\nAnswer: 80.00 a year, over 12 months."
)
WITHOUT_THE_FEE = "The saving is 42 * 12 - 399 = 105\nAnswer: You save 105."
WITH_IT_ADDED = "The saving is 42 * 12 - 399 + 25 = 130\nAnswer: You save 130."


def solve(question, *replies, attempts=3):
    model = ScriptedModel(list(replies))
    return Agent(model, attempts=attempts).ask(question), model


@pytest.mark.parametrize(
    ("replies", "shown"),
    [
        ([RIGHT, RIGHT_AGAIN], RIGHT),
        ([RIGHT, WITHOUT_THE_FEE, RIGHT_AGAIN], RIGHT),
        ([WITHOUT_THE_FEE, RIGHT, RIGHT_AGAIN], RIGHT),
    ],
)
def test_answer_that_another_confirms_stands_unwarned(replies, shown):
    result, model = solve(GYM, *replies)
    assert result.answer.endswith(shown)
    assert (warned(result), len(model.requests), result.iterations) == (False, len(replies), 1)
    assert all(result.answer.startswith(each["number"], each["start"]) for each in result.numbers)


def test_of_three_different_answers_the_long_one_stands_and_all_are_shown():
    result, _ = solve(GYM, WITHOUT_THE_FEE, WITH_IT_ADDED, RIGHT)
    assert result.answer.endswith(RIGHT)
    assert result.notes == ["The method is in doubt. Solved another way, it came to: You save 105. / You save 130."]
    assert all(result.answer.startswith(each["number"], each["start"]) for each in result.numbers)


@pytest.mark.parametrize(
    "third",
    ["It is 517 - 424 = 93\nAnswer: 93.", "I cannot tell.", "Step by step. " + "So 42 a month. " * 70 + "\n93."],
)
def test_long_solution_that_guesses_or_finds_nothing_does_not_stand(third):
    result, _ = solve(GYM, RIGHT, WITHOUT_THE_FEE, third)
    assert (result.answer, result.unverified, "105" in result.notes[0]) == (RIGHT, [], True)


def test_solution_cannot_rest_on_the_working_of_one_that_was_set_aside():
    result, _ = solve(GYM, RIGHT, WITHOUT_THE_FEE, "It is 105 + 25 = 130\nAnswer: You save 130.")
    assert result.answer == RIGHT


def test_solution_that_counts_on_without_end_is_hung_up_on_and_not_quoted():
    endless = "A year has 12 months.\nIt is x" + "".join(f" = x + {n}" for n in range(300))
    agent = Agent(ScriptedModel([RIGHT, WITHOUT_THE_FEE, endless], streams=True), attempts=3)
    result = agent.ask(GYM)
    assert (result.answer, result.notes[0].endswith("came to: You save 105.")) == (RIGHT, True)
    assert "x + 20" not in str([step.record for step in agent.history(result.thread)])


@pytest.mark.parametrize("guessed", ["It is 437 - 357 = 80\nAnswer: 80.", "It is 437 - 430.3 = 6.7\nAnswer: 6.7."])
def test_solution_with_a_guess_gives_way_to_one_without(guessed):
    sound = "It is 42 * 12 - 399 - 25 = 80\nIn a week, 80 / 52 * 7 / 7 = 1.538\nAnswer: You save 80."
    result, _ = solve(GYM, guessed, guessed, sound, attempts=2)
    assert (result.answer.endswith(sound), result.unverified) == (True, [])


def test_two_attempts_that_differ_are_a_warning_where_no_third_is_allowed():
    result, _ = solve(GYM, RIGHT, WITHOUT_THE_FEE, attempts=2)
    assert (result.answer, "105" in result.notes[0]) == (RIGHT, True)


def test_second_solution_does_not_see_the_first_nor_stay_in_the_thread():
    model = ScriptedModel([RIGHT, WITHOUT_THE_FEE, RIGHT_AGAIN, "Hello."])
    agent = Agent(model, attempts=3)
    agent.ask("Thanks!", thread=agent.ask(GYM).thread)
    assert not any("42 * 12" in message.text for request in model.requests[:3] for message in request)
    assert "105" not in "".join(message.text for message in model.requests[3][-4:])


def test_guess_in_a_second_solution_is_not_sent_back_and_does_not_mark_the_first():
    result, model = solve(GYM, RIGHT, "That is 437 - 357 = 80\nAnswer: 80.")
    assert (result.answer, warned(result), len(model.requests)) == (RIGHT, False, 2)


@pytest.mark.parametrize(
    ("question", "reply", "attempts"),
    [
        (GYM, RIGHT, 1),
        ("What is 17 * 23?", "17 * 23 = 391", 3),
        ("How many km is 5 miles?", "convert(5, 'mile', 'km') = 8.04672", 3),
        ("I have 90. Can I afford 3 tickets at 28?", "They cost 3 * 28 = 84\nAnswer: Yes, you can.", 3),
        ("Which came first, 1066 or 1215?", "1066.", 3),
    ],
)
def test_one_attempt_where_there_is_no_method_to_doubt_or_none_is_allowed(question, reply, attempts):
    result, model = solve(question, reply, attempts=attempts)
    assert (warned(result), len(model.requests)) == (False, 1)


def test_model_object_gets_one_attempt_unless_asked():
    assert Agent(ScriptedModel([RIGHT])).ask(GYM).answer == RIGHT


def test_invented_input_is_answered_with_a_question():
    asking = "I need to know what you earn. How much is it?"
    result, model = solve("I spent 130 of my wage. How much is left?", "It is 875 - 130 = 745\nAnswer: 745.", asking)
    assert (result.answer, warned(result), "I never gave you 875" in sent(model)) == (asking, False, True)


@pytest.mark.parametrize(
    ("question", "line", "is_marked"),
    [
        ("A 450 g jar is 2.88. What is that per kg?", "2.88 / 0.45 = 6.4", False),
        ("A 2.2 kW kettle runs for 45 minutes. How many kWh?", "2.2 * 0.75 = 1.65", False),
        ("A 2.2 kW kettle runs for 45 minutes. How many kWh?", "2.2 * 0.45 = 0.99", True),
        ("I run a mile in 8:47. And 6 miles?", "8.47 * 6 = 50.82", True),
        ("I drove 240 km. What did the fuel cost?", "Assuming 10 km a litre, it is 240 / 10 = 24", True),
        ("Posts stand 3.5 m apart. How far is the 18th from the first?", "17 * 3.5 = 59.5", False),
        ("Posts stand 3.5 m apart. How far do 18 gaps reach?", "17 * 3.5 = 59.5", True),
        ("I paid 3.5 a day until March 18th. What did it come to?", "17 * 3.5 = 59.5", True),
        ("I spend 17 a day. How much is that in a month?", "Assuming 30 days, it is 17 * 30 = 510", False),
        ("450 jars cost 2.88 each. What is the total?", "2.88 / 0.45 = 6.4", True),
    ],
)
def test_input_may_be_in_another_unit_but_not_made_up(question, line, is_marked):
    result, _ = solve(question, line, line, attempts=1)
    assert bool(result.unverified) == is_marked


@pytest.mark.parametrize(
    ("first", "later", "shown"),
    [
        ("42 * 12 - 399 - 25", [RIGHT_AGAIN], "You save 80."),
        ("42 * 12 - 399 - 25", [calc("42 * 12 - 399 - 25"), "It is 80."], "You save 80."),
        ("42 * 12 - 399", [RIGHT, RIGHT_AGAIN], RIGHT),
        ("42 * 12 - 399", [calc("42 * 12 - 399 - 25"), "It is 80.", RIGHT], "It is 80."),
    ],
)
def test_sum_done_by_a_call_is_solved_again_without_sight_of_that_call(first, later, shown):
    result, model = solve(GYM, calc(first), f"You save {80 if '25' in first else 105}.", *later)
    assert (result.answer.endswith(shown), warned(result), len(model.requests)) == (True, False, 2 + len(later))
    assert {entry["status"] for entry in result.trace} == {"ok"}
    assert model.requests[2][-3].text == GYM


def test_working_that_a_person_approved_is_not_solved_again():
    model = ScriptedModel(["The saving is 42 * 12 - 399 = 105\nAnswer: You save 105."])
    agent = Agent(model, attempts=3, ask_before=["calculator"])
    result = agent.resume(agent.ask(GYM).thread, approve=True)
    assert (result.answer.endswith("You save 105."), result.pending, len(model.requests)) == (True, [], 1)


def test_sum_that_a_person_edited_is_not_solved_again():
    agent = Agent(ScriptedModel([calc("42 * 12 - 399"), "You save 80."]), attempts=3, ask_before=["calculator"])
    result = agent.resume(agent.ask(GYM).thread, edit={"expression": "42 * 12 - 399 - 25"})
    assert (result.answer, warned(result)) == ("You save 80.", False)


@pytest.mark.parametrize(
    ("second", "is_confirmed"),
    [
        ("By the month it is 42 * 12 = 504\nAnswer: You save 79.4.", True),
        ("By the month it is 42 * 12 = 504\nAnswer: You save 84.4.", False),
        ("It is 42 * 12 - 399 - 25 - 6 / 10 = 79.4\nAnswer: You save 79.4.", False),
    ],
)
def test_near_value_confirms_only_if_it_was_worked_out_in_the_head(second, is_confirmed):
    result, _ = solve(GYM, RIGHT, second, attempts=2)
    assert (result.answer, warned(result)) == (RIGHT, not is_confirmed)
