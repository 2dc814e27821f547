"""What the next request allows, after each way of going wrong."""

import pytest
from fake_ollama import calculate, calls

from graph_agent import Agent


def convert(value, source, target):
    return calls(("convert_units", {"value": value, "from_unit": source, "to_unit": target}))


def allowed(request):
    if "format" in request:
        return [shape["properties"]["name"]["const"] for shape in request["format"]["anyOf"]]
    return "anything" if "tools" in request else "an answer"


@pytest.fixture
def ask(ollama):
    def run(question, *replies, **options):
        ollama.script(*replies, "Done.")
        return Agent(**options).ask(question), [allowed(request) for request in ollama.requests[1:]]

    return run


def test_sum_across_two_units_is_converted_and_then_done_again(ask):
    _, requests = ask(
        "Rope is 3.2 a metre. And 50 yards?", calculate("3.2*50"), convert(50, "yd", "m"), calculate("3.2*45.72")
    )
    assert requests == [["convert_units"], ["calculator"], "anything"]


def test_total_in_one_unit_is_only_converted(ask):
    _, requests = ask("12 oz and 9 oz, in grams?", calculate("12+9"), convert(21, "oz", "g"))
    assert requests == [["convert_units"], "anything"]


@pytest.mark.parametrize(
    ("question", "expression"),
    [
        ("3 hours at 40 pages in 60 minutes?", "3*40"),
        ("6 bags of 5 kg in pounds?", "6*5*2.20462"),
        ("4 feet and 7 ft?", "4+7"),
    ],
)
def test_sum_that_owes_no_conversion_is_left_alone(ask, question, expression):
    assert ask(question, calculate(expression))[1] == ["anything"]


def test_respaced_sum_and_reconverted_result_are_repeats(ask):
    result, _ = ask("Go", calculate("2+2"), calculate("2 + 2"), convert(2, "mi", "km"), convert(3.218688, "mi", "km"))
    assert [entry["status"] for entry in result.trace] == ["ok", "invalid", "ok", "invalid"]


def test_repeat_is_left_out_of_the_request_for_the_answer(ask, ollama):
    assert ask("6*7?", calculate("6*7"), calculate("6*7"))[1] == ["anything", "an answer"]
    assert [message["role"] for message in ollama.requests[-1]["messages"]] == [
        "system",
        "user",
        "assistant",
        "tool",
        "user",
    ]


def test_part_left_out_is_asked_for_once_and_then_noted(ask, ollama):
    result, _ = ask("6*7, times 19?", calculate("6*7"), calculate("6*7"), calculate("6*7"))
    assert "19" in ollama.requests[2]["messages"][-1]["content"]
    assert (allowed(ollama.requests[3]), result.notes) == ("an answer", ["No calculation used the question's 19."])


def test_repeated_look_up_is_off_the_next_forced_call(ask):
    check = calls(("check_service_status", {"service_name": "no-such-thing"}))
    requests = ask("Is it up, and how is memory?", check, check, "Down, with 8 GB free.")[1]
    assert "get_system_load" in requests[2]
    assert "check_service_status" not in requests[2]


def test_failed_sum_must_be_called_again(ask):
    requests = ask("Double 8 apples", calculate("8 apples * 2"), calculate("8*2"))[1]
    assert ("calculator" in requests[0], requests[1]) == (True, "anything")


def test_write_sent_to_the_reading_tool_is_pointed_to_the_other(ask, tmp_path):
    (tmp_path / "empty.db").touch()
    write = calls(("query_database", {"sql": "CREATE TABLE t(a)"}))
    result, requests = ask("Make a table", write, calculate("1+1"), sqlite=tmp_path / "empty.db")
    assert "change_database" in result.trace[0]["output"]
    assert "change_database" in requests[0]


@pytest.mark.parametrize(("question", "must_look"), [("When is my dentist due?", True), ("Who is the pope?", False)])
def test_plea_of_no_access_to_the_users_things_forces_a_harmless_look(ask, tmp_path, question, must_look):
    look = calls(("list_files", {}))
    offered = ask(question, "I don't have access to that.", look, workspace=tmp_path)[1][0]
    assert "search_files" in offered
    assert {"general_knowledge", "write_file"}.isdisjoint(offered) == must_look


@pytest.mark.parametrize(("tool", "model_calls"), [("read_file", 4), ("list_files", 2), ("write_file", 2)])
def test_next_look_up_is_not_left_to_the_user(ask, tmp_path, tool, model_calls):
    (tmp_path / "a.txt").write_text("rye")
    listing, reading = calls(("list_files", {})), calls(("read_file", {"path": "a.txt"}))
    result, _ = ask("Which bread?", listing, f"There is a.txt. You can use `{tool}`.", reading, workspace=tmp_path)
    assert result.iterations == model_calls


def test_answer_asked_for_after_a_rejection_is_about_the_rejection(ollama):
    ollama.script(calculate("6*7"), calculate("6*7"), "It was not done.")
    agent = Agent(ask_before=["calculator"])
    agent.resume(agent.ask("6*7?").thread, reject=True)
    assert "rejected the calculator call" in ollama.requests[-1]["messages"][-1]["content"]


def test_runaway_gets_its_last_request_without_tools(ask):
    assert ask("90 - 7?", *map(calculate, ["90-7", "83-2", "81-2", "79-2"]))[1][-1] == "an answer"


def test_turn_that_went_astray_ends_in_an_answer_that_says_so(ask):
    load, today = calls(("get_system_load", {})), calls(("date_calculator", {"date": "today"}))
    result, requests = ask("How are things?", load, "", today, calculate("1+1"))
    assert (requests[-1], result.stop_reason) == ("an answer", "final_answer")
    assert result.notes == ["The model was still calling tools at the limit and was made to answer."]


def test_long_turn_with_no_fault_keeps_its_tools_to_the_end(ask):
    result, requests = ask("2*3, 4*5, 6*7 and 8*9?", *map(calculate, ["2*3", "4*5", "6*7", "8*9"]))
    assert (requests[-1], result.notes) == ("anything", [])


@pytest.mark.parametrize(
    ("question", "expression", "notes"),
    [
        ("What is 90 F in C?", "90 - 32 / 1.8", ["The model converted between F and C from memory."]),
        ("What is 9 kg in pounds?", "9 * 2.5", ["The model converted between kg and pounds from memory."]),
        ("What is 9 miles in km?", "9 * 1.609344", []),
        ("What is 9 kg and half as much again?", "9 * 1.5", []),
    ],
)
def test_conversion_from_memory_is_noted_unless_its_factor_is_exact(ask, question, expression, notes):
    result, requests = ask(question, calculate(expression))
    assert (result.notes, requests) == (notes, ["anything"])


def test_conversion_factor_from_memory_is_made_exact(ask):
    result, requests = ask("Five 12 mile legs, in km?", calculate("12 * 1.609 * 5"))
    assert (result.trace[0]["args"], requests) == ({"expression": "12 * 1.609344 * 5"}, ["anything"])


def test_guess_in_the_place_of_a_conversion_is_sent_back(ask, ollama):
    both = calls(
        ("convert_units", {"value": 10, "from_unit": "mi", "to_unit": "km"}), ("calculator", {"expression": "20/4"})
    )
    ask("10 miles in km, over 4?", both, "20 / 4 is 5.")
    assert "16.09344" in ollama.requests[2]["messages"][-1]["content"]


def test_sum_for_another_part_of_the_question_is_not_done_again(ask):
    sums = calls(("calculator", {"expression": "4*9"}), ("calculator", {"expression": "70"}))
    assert ask("4*9, and 70 kg in lb?", sums, convert(70, "kg", "lb"))[1] == [["convert_units"], "anything"]


@pytest.mark.parametrize(
    ("expression", "result"), [("12.5 * 640", "80"), ("12.5 * 640 / 100", "80"), ("0.125 * 640", "80")]
)
def test_dropped_percent_sign_is_restored(ask, expression, result):
    assert ask("What is 12.5% of 640?", calculate(expression))[0].trace[0]["output"] == result
