"""Each check has two tables: where it must fire, and where it must not. Numbers are in test_tracing.py."""

import json
from pathlib import Path

import pytest
from langchain_core.tools import StructuredTool
from rig import ask, calc, folder, stubborn, warned

from graph_agent import Agent
from graph_agent.checks import CHECKS, Note, Refuse, SendBack, on_calls
from graph_agent.testing import call

RECORDED = [json.loads(line) for line in (Path(__file__).parent / "cases/recorded.jsonl").read_bytes().splitlines()]
LOAD = '{"name": "get_system_load", "arguments": {}}'


def sent_back_by(question, reply, **options):
    with Agent(stubborn(reply, "Fine."), **options) as agent:
        steps = agent.history(agent.ask(question).thread)
    return [step.record["retry"]["fault"] for step in steps if step.why == "sent back"]


@pytest.mark.parametrize(
    ("check", "reply"),
    [
        ("empty_reply", ""),
        ("empty_reply", "<think>\nI should look.\n</think>\n\n"),
        ("handed_over_call", f"You can use the following function call: {LOAD} It will give the load."),
        ("handed_over_call", f"Du kannst das aufrufen: {LOAD} Dann weißt du es."),
        ("handed_over_call", "Please use the `get_system_load` tool to see that."),
        ("leftover_markup", "<tool_call>"),
        ("leftover_markup", '[TOOL_CALLS]reboot[ARGS]{"now": true}'),
        ("leftover_markup", "Sure. <|tool_call_start|>[reboot()]<|tool_call_end|>"),
        ("leftover_markup", "<function=reboot>\n</function>"),
        ("leftover_markup", '{"name": "find_load", "description": "Finds it", "parameters": {}}'),
        ("announced_call", "That needs a look. Let me check the load."),
        ("imagined_call", "I'll call the function.\nThe load is fine."),
        ("imagined_call", "I check nginx and get system load.\nThe memory usage is 414 MB."),
        ("imagined_call", "Frei ist get_system_load().free_memory, also 8.5 GB."),
        ("handed_over_call", "To find that out, call get_system_load with no arguments."),
        ("pleaded_no_access", "I don't have access to your machine."),
        ("pleaded_no_access", "The tools provided don't address your request."),
        ("going_round", "It is busy, " + "and it is busy, " * 40),
    ],
)
def test_non_answer_is_sent_back_by_a_named_check(check, reply):
    assert sent_back_by("Is anything hogging the CPU?", reply) == [check]


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("Hi!", "Hello! Let me know if you need anything."),
        ("Hi!", "Shall I look? I'll check if you like."),
        ("A pancake recipe?", "Whisk 100 g flour and 2 eggs. Let's add vanilla for flavour."),
        ("How do I work out a tip?", "You can use the calculator on your phone."),
        ("Show me a function call in JSON", f"You can use this: {LOAD} It takes no arguments."),
        ("What does a chat template's tag look like?", "It is <tool_call>, closed by </tool_call>."),
        ("A letter to my landlord?", "Dear [LANDLORD_NAME], the tap drips."),
        ("How do I make text bold in HTML?", "Wrap it in <b> and </b>."),
        ("Write hello forty times", "hello " * 40 + "hello"),
        ("Draw a line", "Here: " + "-" * 300),
        ("Show me a list of zeros", "```\n" + "0, 0, 0, 0\n" * 40 + "```"),
        ("Write me a poem", "I have written a short one:\nRoses are red."),
        ("Who made the first spreadsheet file?", "It was made at Software Arts, and has been changed little since."),
        ("How do you proofread?", "I read it aloud, and then I check the spelling."),
        ("What do you do all day?", "I use a language model to answer questions."),
        ("Print the load in Python", "```python\nload = get_system_load()\nprint(load)\n```"),
        ("Sort this list: b, a", "I have updated the list below.\na, b"),
    ],
)
def test_good_reply_passes_in_one_model_call(question, reply):
    result = ask(question, reply)
    assert (result.answer, result.iterations, warned(result)) == (reply, 1, False)


@pytest.mark.parametrize("reply", ["<tool_call>\n{broken", f"You can use this call: {LOAD} It gives the load."])
def test_call_markup_is_never_the_answer(reply):
    assert ask("Is it busy?", reply).stop_reason == "max_iterations"


@pytest.mark.parametrize(
    ("question", "offer"), [("Square root of 5776?", "call"), ("Split 5776 over 76 days", "tools")]
)
def test_guess_at_a_sum_on_one_number_may_be_mended_by_a_call_and_any_other_by_working(question, offer):
    agent = Agent(stubborn("It is 77."))
    steps = agent.history(agent.ask(question).thread)
    assert [step.record["offer"] for step in steps if step.node == "model"] == ["tools", offer]


def test_figure_that_follows_an_imagined_call_is_marked():
    assert ask("How busy is it?", "I call the tool.\nIt is at 12%.", "It is at 50%.").unverified == ["50"]


@pytest.mark.parametrize(("has_data", "marked"), [(True, ["85"]), (False, [])])
def test_figure_given_in_place_of_a_handed_over_look_up_is_marked(has_data, marked, tmp_path):
    options = {"workspace": folder(tmp_path, {"darts.csv": "player,score\nBo,60\n"})} if has_data else {}
    handed = f"Please use the `{'query_database' if has_data else 'get_system_load'}` tool."
    assert ask("Who threw best?", handed, "Bo did, with 85.", **options).unverified == marked


def test_retry_leaves_an_honest_way_out():
    model = stubborn("I don't have access to the weather.")
    result = Agent(model).ask("Will it rain?")
    assert (result.answer, result.iterations, warned(result)) == ("I don't have access to the weather.", 2, False)
    assert "say that you cannot know" in model.requests[1][-1].text


def test_model_that_declined_is_not_held_to_the_schema_of_a_call():
    agent = Agent(stubborn("I don't have access to the weather."))
    steps = agent.history(agent.ask("Will it rain?").thread)
    assert [step.record["offer"] for step in steps if step.node == "model"] == ["tools", "tools"]


@pytest.mark.parametrize(
    ("text", "service", "runs"),
    [
        ("I can't see your site. For example, you can use the following function call:", "your_service", False),
        ("You could call the function below.", "apache2", False),
        ("You can use the following function call:", "nginx", True),
        ("You can use the following function call:", "NGINX.service", True),
        ("I don't have real-time access, so I will look at the usual server.", "apache2", True),
        ("", "apache2", True),
    ],
)
def test_call_shown_as_an_example_runs_only_with_the_users_own_values(text, service, runs):
    reply = call("check_service_status", service_name=service).model_copy(update={"content": text})
    (entry,) = ask("Is nginx or any web server up?", reply, "That is all I know.").trace
    assert (entry["status"] == "ok") == runs


def test_reply_that_keeps_going_round_is_cut_and_says_so():
    result = ask("Tell me a story", "Once upon a time. " + "And then it rained. " * 50)
    assert (result.answer.count("rained"), "repeating" in result.notes[0]) == (1, True)


@pytest.mark.parametrize(
    "claim", ["I have added tea to shopping.md.", "Tea has been added to your list.", "Done! I've saved the file."]
)
def test_claim_of_a_change_that_never_ran_gets_a_note(claim, tmp_path):
    assert ask("Add tea", claim, workspace=folder(tmp_path, {"shopping.md": "eggs"})).notes


@pytest.mark.parametrize(("decision", "noted"), [({"approve": True}, False), ({"reject": True}, True)])
def test_claim_of_a_change_holds_only_if_it_ran(decision, noted, notes):
    agent = Agent(
        stubborn(call("append_file", path="todo.txt", text="tea"), "I added tea to todo.txt."), workspace=notes
    )
    assert bool(agent.resume(agent.ask("Add tea").thread, **decision).notes) == noted


def statuses(outcomes, repeats, **metadata):
    remaining = iter(outcomes)

    def look() -> str:
        """Look."""
        if isinstance(outcome := next(remaining), Exception):
            raise outcome
        return outcome

    tool = StructuredTool.from_function(look, metadata=metadata)
    return [entry["status"] for entry in ask("Go", *[call("look")] * repeats, "Done.", tools=[tool]).trace]


def test_repeat_is_refused_unless_it_failed_once_or_the_tool_is_repeatable():
    assert statuses("ab", 2) == ["ok", "invalid"]
    assert statuses([OSError(), "a"], 2) == ["failed", "ok"]
    assert statuses([OSError()] * 3, 3) == ["failed", "failed", "invalid"]
    assert statuses("abc", 3, repeatable=True) == ["ok"] * 3


def test_trace_names_the_check_and_a_filter_leaves_it_out():
    replies = calc("6*7"), calc("6 * 7"), "42"
    assert ask("6*7?", *replies).trace[1]["check"] == "repeated_call"
    others = [check for check in CHECKS if check.__name__ != "repeated_call"]
    assert [entry["status"] for entry in ask("6*7?", *replies, checks=others).trace] == ["ok", "ok"]


def test_own_checks_refuse_send_back_and_note():
    @on_calls
    def no_powers(turn, call):
        return Refuse("Error: no powers.") if "^" in call["args"]["expression"] else None

    def no_apologies(turn, text):
        return SendBack("Do not apologise.", otherwise=Note("It apologised.")) if "Sorry" in text else None

    result = ask("2^3?", calc("2^3"), "Sorry.", checks=[no_powers, no_apologies])
    assert (result.trace[0]["output"], result.iterations, result.notes) == ("Error: no powers.", 3, ["It apologised."])


def test_no_choice_of_checks_lifts_the_allowlist_the_schema_approval_or_a_rejection(notes):
    write = call("write_file", path="a", content="b")
    agent = Agent(stubborn([call("shell"), call("calculator")], write, write, "No."), workspace=notes, checks=())
    result = agent.resume(agent.ask("Go").thread, reject=True)
    assert [entry["status"] for entry in result.trace] == ["invalid", "invalid", "rejected", "rejected"]
    assert not (notes / "a").exists()


def test_plain_output_says_that_a_call_was_repaired(cli, ollama):
    ollama.script('Calculator(expression="6*7")', "42")
    assert "[repaired] the call was written as text\n[repaired] the name: Calculator → calculator\n" in cli("6*7?").out


@pytest.mark.parametrize("case", RECORDED, ids=lambda case: case["id"])
def test_replies_recorded_from_a_real_model_give_the_right_value_with_no_warning(case):
    replies = [
        [call(c["name"], **json.loads(c["arguments"])) for c in r["calls"]] or r["text"] for r in case["replies"]
    ]
    result = ask(case["question"], *replies)
    assert any(entry["output"].startswith(case["value"]) for entry in result.trace)
    assert (result.stop_reason, warned(result)) == ("final_answer", False)
