"""The model's working is run line by line. It finds the method; every value comes from a tool."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rig import ask, calc, stubborn, warned

from graph_agent import Agent
from graph_agent.cards import CARDS, card_for
from graph_agent.checks import checked_working
from graph_agent.prompts import EXAMPLES
from graph_agent.testing import ScriptedModel
from graph_agent.working.equations import find_equations

PAY = "I worked 38 hours at 27.50, plus a bonus of 100. My pay?"
WRONG_PAY = "The hours pay 38 * 27.50 = 1035\nWith the bonus: 1035 + 100 = 1135\nAnswer: You get 1135."
REST = "With the bonus: 1045 + 100 = 1145\nAnswer: You get 1145."


def outputs(result):
    return [entry["output"] for entry in result.trace]


@pytest.mark.parametrize("rest", [REST, f"The hours pay 38 * 27.50 = 1045\n{REST}"], ids=["goes on", "starts over"])
def test_wrong_line_gets_its_true_value_and_what_followed_is_dropped(rest):
    result = ask(PAY, WRONG_PAY, rest)
    assert (outputs(result), result.answer) == (["1045", "1145"], f"The hours pay 38 * 27.50 = 1045\n{REST}")
    assert (result.iterations, warned(result)) == (1, False)
    linked = {source["number"]: source["call_id"] for source in result.numbers if source["origin"] == "tool"}
    assert linked == {entry["output"]: entry["id"] for entry in result.trace}


@pytest.mark.parametrize(
    ("line", "tool", "output"),
    [
        ("17 * 23 =", "calculator", "391"),
        ("- **Total:** 3 × $4.50 = **$14.50**", "calculator", "13.5"),
        ("A = 8500(1.042)^7 ≈ 11147.75", "calculator", "11336.8645665"),
        ("A = 17 * 23", "calculator", "391"),
        ("17 * 64 + 389 = 1080 + 389 = 1477", "calculator", "1477"),
        (r"\[ \frac{139}{163} \times 100 = 86.3 \]", "calculator", "85.2760736196"),
        ("multiply(38, 27.5) = 1035", "calculator", "1045"),
        ("1850 W * 5.5 hours * 31 days = 311,925 Wh", "calculator", "315425"),
        ("3480 * 0,21 = 720,8", "calculator", "730.8"),
        ("1 260 * 35% = 439", "calculator", "441"),
        ("30 / 120 = 0.25%", "calculator", "0.25"),
        ("convert(437, 'mile', 'km') = 699.2", "convert_units", "703.283328"),
        ("13.5 oz is 381.9 grams", "convert_units", "382.718562"),
        ("16:47 - 8:12 = 8 hours 25 minutes", "date_calculator", "515 minutes (8 h 35 min)"),
        ("6:20 pm - 275 minutes = 1:45 am", "date_calculator", "13:45 (1:45 pm)"),
        ("1:15:09 = 4359 seconds", "date_calculator", "4509"),
        ("January 18, 2027 + 90 days = April 17, 2027", "date_calculator", "2027-04-18 (Sunday, 18 April 2027)"),
        ("18. Januar 2027 + 90 = 17. April", "date_calculator", "2027-04-18 (Sunday, 18 April 2027)"),
        ("weekday(1987-10-23) = Thursday", "date_calculator", "1987-10-23 (Friday, 23 October 1987)"),
    ],
)
def test_missing_or_wrong_value_is_replaced_by_a_real_calls(line, tool, output):
    result = ask("Work out 2 + 2 for me", f"{line}\nDropped.", "Done.", checks=[checked_working])
    assert [(entry["tool"], entry["output"]) for entry in result.trace] == [(tool, output)]
    assert re.search(rf"= {re.escape(output)}( \w+)?\nDone.$", result.answer)


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("I buy 4 pens at 3 each and pay with 20. My change?", "4 × 3 = 12, and 20 - 12 = 8. You get 8 back."),
        ("100 eggs go in boxes of 7. How many are left?", "Boxes: 100 / 7 = 14.29\nLeft: 100 - 14*7 = 2\nAnswer: 2."),
        ("What percent is 30 of 120?", "30 / 120 = 25%"),
        ("From 8:12 to 16:47?", "8:12-16:47 = 8:35\nAnswer: 8 hours and 35 minutes."),
        ("How many km are 9 miles?", "9 * 1.609344 = 14.48\nAnswer: 14.48 km."),
        ("A 5 kg bag is 12 pounds. And 3 bags?", "5 kg = 12 pounds\n3 * 12 = 36"),
        ("How many MB are 3 GB?", "1 GB = 1024 MB\n3 * 1024 = 3072"),
        *((example.question, example.answer) for example in EXAMPLES if "=" in example.answer),
        *((card.question, card.working) for card in CARDS),
    ],
)
def test_working_that_holds_costs_one_request(question, reply):
    model = stubborn(reply)
    result = Agent(model).ask(question)
    shown = reply.replace("29.62656", "29.63").replace("211.365261431", "211.37")
    shown = shown.replace("64.173228", "64.17").replace("4.173228", "4.173").replace("0.769690200129", "0.7697")
    assert (result.answer, len(model.requests), warned(result), bool(result.trace)) == (shown, 1, False, True)


@pytest.mark.parametrize("wrong", ["(31 h 34 min).", "which is 31 hours and 34 minutes"])
def test_minutes_said_again_in_hours_are_worked_out(wrong):
    result = ask("2054 minutes, less 4 breaks of 35?", f"2054 - 4 * 35 = 1914 minutes {wrong}", "Answer: 31 h 54 min.")
    assert (result.answer, warned(result)) == (
        "2054 - 4 * 35 = 1914 minutes (31 h 54 min)\nAnswer: 31 h 54 min.",
        False,
    )


def test_length_that_a_call_already_gave_both_ways_is_not_run_again():
    assert len(ask("From 8:12 to 16:47?", "16:47 - 8:12 = 515 minutes (8 h 35 min)").trace) == 1


def test_rounded_value_is_carried_on_in_full_once_a_later_line_computes_with_it():
    result = ask("A third of 100, times 7?", "100 / 3 = 33.3\n33.3 * 7 = 233.1", "33.3333333333 * 7 = 233.33")
    assert (result.answer, warned(result)) == ("100 / 3 = 33.33\n33.33 * 7 = 233.33", False)
    assert result.trace[-1]["args"] == {"expression": "33.3333333333 * 7"}


@pytest.mark.parametrize("restated", ["100 / 7 = 14.29", "100 ÷ 7 ≈ 14.3"])
def test_answer_that_restates_a_call_is_not_run_again(restated):
    result = ask("What is 100/7?", calc("100/7"), restated)
    assert (result.answer, result.iterations, len(result.trace)) == (restated, 2, 1)


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("Show me a Python test", "```python\nassert 2 + 2 == 4\nsize = 3 * 1024\n```"),
        ("What did Einstein find?", "That E = mc^2."),
        ("Why is my sum wrong in JavaScript?", "`0.1 + 0.2 === 0.3` is false, because of binary fractions."),
        ("What does the Party say?", 'It says "2 + 2 = 5".\n> 2 + 2 = 5'),
        ("Give me a linear equation", "Try 2x + 3 = 7, or x + 3 * 2 = 10."),
        ("How big is a subnet?", "192.168.1.0/24 = 256 addresses"),
        ("A pancake recipe?", "Take 1 cup = 240 ml of milk."),
        ("How long does a stew take?", "Give it 90 minutes (2 hours 30 minutes for mutton)."),
    ],
)
def test_code_formulas_and_quotations_are_not_working(question, reply):
    result = ask(question, reply)
    assert (result.answer, result.iterations, result.trace, warned(result)) == (reply, 1, [], False)


@pytest.mark.parametrize("line", ["1/2 of 80 + 5 = 45", "5 feet 11 inches = 180.34 cm", "price * 2 + 1 = 9"])
def test_part_of_an_expression_is_not_run_as_the_whole(line):
    assert [*find_equations(line)] == []


def test_equation_that_cannot_run_is_asked_for_once_more_and_then_marked():
    model = stubborn("The speed is convert_speed(12.5, 68) = 0.1145\nAnswer: 0.1145 mph")
    result = Agent(model).ask("12.5 km in 68 minutes, in mph?")
    assert "cannot be run" in model.requests[1][-1].text
    assert ("0.1145" in result.unverified, "could not be checked" in result.notes[0]) == (True, True)


@pytest.mark.parametrize(("said", "calls"), [("33.40", ["100.1", "33.3666666667"]), ("41", ["100.1"])])
def test_last_step_done_in_the_head_is_run_if_it_is_plain_which(said, calls):
    replies = f"7 * 14.30 = 100.1\nAnswer: {said} each.", f"Answer: {'33.37' if calls[1:] else said} each."
    result = ask("Three of us share 7 tickets at 14.30. My part?", *replies)
    assert (outputs(result), warned(result)) == (calls, len(calls) == 1)


def test_step_done_in_the_head_is_marked():
    assert ask(PAY, "1035 + 100 = 1135\nAnswer: 1135").unverified == ["1035"]


@pytest.mark.parametrize("replies", [["437 * 1.6 = 699.2"], [calc("437 * 1.6"), "699.2 km"]])
def test_factor_from_memory_is_marked_unless_it_is_the_converters(replies):
    assert ask("How many km are 437 miles?", *replies).unverified == ["1.6"]
    assert not warned(ask("How many km are 437 miles?", "437 * 1.609 = 703.133"))


def test_streamed_reply_is_stopped_after_its_first_wrong_line():
    agent = Agent(ScriptedModel([WRONG_PAY, REST], streams=True))
    result = agent.ask(PAY)
    first = agent.history(result.thread)[0].record
    assert (first["ending"], "1135" in first["text"], result.answer.endswith(REST)) == ("stopped_early", False, True)


def test_each_card_is_found_by_its_own_question_and_none_by_a_plain_one():
    assert [card for card in CARDS[:-1] if card_for(card.question) not in (card, None)] == []
    assert (card_for("What is 17 * 23?"), card_for("Who painted the walls of the chapel?")) == (None, None)
    assert card_for("I save 40 every week, starting now. When do I have 900?") is None
    Agent(model := stubborn("Done.")).ask("How many boxes do 50 eggs fill?")
    assert [message.text for message in model.requests[0][-3:-1]] == [*CARDS[-1][1:]]


def test_long_working_does_not_meet_the_iteration_limit_but_has_a_cap():
    lines = [f"Then {37 + n} + 1 = 1" for n in range(60)]
    result = ask("Add 1 to 37, eight times.", *lines[:8], "Answer: It is 45.")
    assert (result.stop_reason, result.iterations, len(result.trace), warned(result)) == ("final_answer", 1, 8, False)
    endless = ask("Add 1 to 37, for ever.", *lines)
    assert (len(endless.trace), endless.notes) == (40, ["The model did not finish its working."])


def test_model_that_insists_on_a_wrong_value_does_not_get_it():
    assert ask("What is 17*23?", "17 × 23 = 381.").answer == "17 × 23 = 391"


def test_working_waits_for_a_guarded_calculator_and_a_no_leaves_it_marked():
    agent = Agent(stubborn("17 * 23 = 391"), ask_before=["calculator"])
    assert not warned(agent.resume(agent.ask("What is 17*23?").thread, approve=True))
    assert agent.resume(agent.ask("What is 17*23?").thread, reject=True).unverified == ["391"]


def test_working_is_not_run_without_a_tool_for_it():
    result = ask("What is 17*23?", "17 * 23 = 381", tools=[])
    assert (result.trace, result.unverified) == ([], ["381"])


@pytest.mark.parametrize("leaves_it_open", [True, False])
def test_reply_is_hung_up_on_and_continued_as_the_server_allows(ollama, leaves_it_open):
    ollama.shown["qwen3:8b"] = {"template": "open" if leaves_it_open else "closed"}
    ollama.script(WRONG_PAY, REST)
    agent = Agent()
    result = agent.ask(PAY)
    first = agent.history(result.thread)[0].record
    assert (first["ending"], "1135" in first["text"], result.answer.endswith(REST)) == ("stopped_early", False, True)
    assert ollama.requests[1]["messages"][-1]["role"] == ("assistant" if leaves_it_open else "user")
    assert {"role": "assistant", "content": "The hours pay 38 * 27.50 = 1045\n"}.items() <= ollama.requests[1][
        "messages"
    ][-1 if leaves_it_open else -2].items()


def test_step_can_be_rewound_to_its_working_with_another_result():
    agent = Agent(stubborn("6 * 7 = 42"))
    executed = next(step for step in agent.steps("6*7?") if step.node == "execute")
    result = [*executed.rewind(output="41", model=stubborn("Answer: 41"))][-1].result
    assert (result.answer, "replaced" in result.notes[0]) == ("6 * 7 = 41\nAnswer: 41", True)


PIECES = [
    *"0179+-*/%^(),.:= \n",
    " kg",
    " hours",
    "convert(",
    "'mi'",
    "2027-01-31",
    "pm",
    " is ",
    "≈",
    "$",
    "sum(",
    "x",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_reply_ends_the_turn(pieces):
    assert ask("What is 9 kg times 7 in lb?", "".join(pieces)).stop_reason in ("final_answer", "max_iterations")
