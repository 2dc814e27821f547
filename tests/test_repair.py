import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graph_agent.nodes.calls import check_call
from graph_agent.parsing.numbers import Evidence, Ledger, restore_rounded, unverified
from graph_agent.parsing.text_calls import find_calls
from graph_agent.tools.toolbox import Toolbox

TOOLBOX = Toolbox(None)
CALL = '{"name": "calculator", "arguments": {"expression": "6*7"}}'
SUM = ("calculator", {"expression": "6*7"})


def found(text):
    checked = [check_call(raw, TOOLBOX) for raw in find_calls(text, TOOLBOX.schemas)]
    return [(call["tool"], call["args"]) for call in checked if not call["refusal"]]


@pytest.mark.parametrize(
    "text",
    [
        f"I will work it out.\n{CALL}",
        f"Tool output: {CALL}",
        f"<tool_call>{CALL}",
        f"<tool_call>{CALL[:-1]}</tool_call>",
        f"<tool_call>{CALL}}}</tool_call>",
        f"<tools>\n{CALL}\n</tools>",
        f"<tool_call>{CALL}</tool_call>\nOne moment, please.",
        f'{{"tool_calls": [{{"type": "function", "function": {CALL}}}]}}',
        f"[TOOL_REQUEST]{CALL}[END_TOOL_REQUEST]",
        '{name: "calculator", arguments: {expression: "6*7",}}',
        '{"tool": "calculator", "expression": "6*7"}',
        '{"name": "calculator", "arguments": "{\\"expression\\": \\"6*7\\"}"}',
        '[TOOL_CALLS]calculator[ARGS]{"expression": "6*7"}',
        'Action: calculator\nAction Input: {"expression": "6*7"}',
        '<function=calculator>{"expression": "6*7"}</function>',
        '<invoke name="calculator"><parameter name="expression">6*7</parameter></invoke>',
        "<tool_call>calculator\n<arg_key>expression</arg_key>\n<arg_value>6*7</arg_value>\n</tool_call>",
        '<tool_call><name>calculator</name><arguments>{"expression": "6*7"}</arguments></tool_call>',
        "<calculator><expression>6*7</expression></calculator>",
        "```tool_code\ncalculator(expression='6*7')\n```",
        '```tool_code\nprint(default_api.calculator(expression="6*7"))\n```',
        'calculator("6*7")',
        '<|tool_call_start|>[calculator(expression="6*7")]<|tool_call_end|>',
        'Let me check: calculator(expression="6*7")',
    ],
)
def test_call_written_as_text_is_found(text):
    assert found(text) == [SUM]


@pytest.mark.parametrize(
    "text",
    [
        f"For example: {CALL}",
        f"I called the tool like this:\n```json\n{CALL}\n```",
        f"The file says: <tool_call>{CALL}</tool_call>",
        f"Do not run this:\n{CALL}",
        f"> {CALL}",
        f"{CALL}\nThat gave 42.",
        f"The call was `{CALL}`",
        f"```python\nrequest = {CALL}\n```",
        '{"name": "calculator", "description": "Adds", "parameters": {}}',
        '{"name": "calculator", "price": 12}',
        "calculator(expression)",
        "calculator(expression=open('x').read())",
        '{"name": "calculator", "arguments": {"expression": "6*7',
        "Here are the tools:\n- calculator(expression)\n- get_system_load()",
        "The tools are calculator(expression), get_system_load()",
    ],
)
def test_call_that_is_only_quoted_or_broken_runs_nothing(text):
    assert found(text) == []


@given(st.text())
def test_string_in_a_written_call_survives_byte_for_byte(text):
    written = json.dumps({"name": "calculator", "arguments": {"expression": text}}, ensure_ascii=False)
    assert found(f"<tool_call>{written}</tool_call>") == [("calculator", {"expression": text})]


PIECES = [
    *"{}[](),:\"'\\\n ",
    CALL,
    "calculator(",
    "<function=calculator>",
    "</function>",
    "<tool_call>",
    "```",
    '"name"',
]


@given(st.lists(st.sampled_from(PIECES), max_size=15))
def test_no_reply_makes_anything_but_a_listed_tool_run(pieces):
    assert all(tool in TOOLBOX.tools for tool, _ in found("".join(pieces)))


@pytest.mark.parametrize("piece", ["{", '{"a":', "calculator(", "<function=x>", "<calculator>", "'", "{x} "])
def test_megabyte_of_junk_holds_no_call(piece):
    assert found(piece * (1_000_000 // len(piece))) == []


def test_call_is_found_after_any_number_of_braces():
    assert found("{x} " * 1000 + f"{{ never closed <tool_call>{CALL}</tool_call>") == [SUM]


KM = {"value": 26.2, "from_unit": "mi", "to_unit": "km"}


@pytest.mark.parametrize(
    "written",
    [
        json.dumps(json.dumps(KM)),
        repr(KM),
        json.dumps({"arguments": {"arguments": KM}}),
        json.dumps(KM | {"value": " 26.2"}),
        json.dumps([KM]),
        '{"Value": 26.2, "fromUnit": "mi", "to_unit": "km"}',
    ],
)
def test_arguments_with_one_reading_are_repaired(written):
    call = check_call({"name": "functions.Convert-Units", "arguments": written}, TOOLBOX)
    assert (call["tool"], call["args"], call["refusal"]) == ("convert_units", KM, None)


@pytest.mark.parametrize("value", ["1,5", "26.2 miles", "nan", "1e999", True, [1, 2], {"description": "the value"}])
def test_argument_with_two_readings_goes_back(value):
    call = check_call({"name": "convert_units", "arguments": json.dumps(KM | {"value": value})}, TOOLBOX)
    assert call["refusal"]["text"].startswith("Error: Argument 'value'")


@pytest.mark.parametrize(
    "written", ["null", '""', "[]", '{"type": "object", "properties": {"cpu": {}}}', '{"parameters": {}}']
)
def test_ways_of_giving_no_arguments(written):
    call = check_call({"name": "get_system_load", "arguments": written}, TOOLBOX)
    assert (call["args"], call["refusal"]) == ({}, None)


@pytest.mark.parametrize(
    ("result", "answer", "untraced"),
    [
        ("9795300", "9,795,300, or about 9.8 million, or 9.7953 × 10^6", []),
        ("9795300", "97,953,000", ["97,953,000"]),
        ("9795300", "9,795,000", ["9,795,000"]),
        ("42.164813", "42, 42.2, 42.16 or 42.1 km", []),
        ("42.164813", "42.195 km", ["42.195"]),
        ("0.175", "17.5%", []),
        ("12.5", "$12.50", []),
        ("-8.3333", "-8.33°C, or 8.3 below zero", []),
        ("-8.3333", "8.33°C", ["8.33"]),
        ("8.3333", "−8.33°C", ["−8.33"]),
        ("6.21371e-07", "0.000000621", []),
        ("2025-03-04", "March 4, 2025", []),
        ("5", "1. First\n2) Second\nStep 3: H2O on x86\n```\nrange(99)\n```", []),
        ("5", "42.", ["42"]),
        ("[100,200]", "100 and 200", []),
    ],
)
def test_numbers_are_traced_through_rounding_and_notation(result, answer, untraced):
    assert unverified(Ledger([Evidence("tool", result, "c")]).trace(answer)) == untraced


@given(st.decimals(1, 10**9, places=6), st.integers(0, 6))
def test_any_rounding_of_a_result_is_traced(value, places):
    assert Ledger([Evidence("tool", str(value), "c")]).trace(f"About {value:,.{places}f}.")[0]["call_id"] == "c"


@given(st.text("0123456789.,e-%x^ "))
def test_text_is_always_traced_to_itself(text):
    assert unverified(Ledger([Evidence("question", f"a {text}")]).trace(f"a {text}")) == []


@pytest.mark.parametrize(
    ("expression", "restored"),
    [("53 * 2", "52.995765 * 2"), ("52.99*2", "52.995765*2"), ("52.9958 * 2", None), ("12 * 0.23", None)],
)
def test_only_a_coarse_copy_of_a_result_is_restored(expression, restored):
    assert restore_rounded(expression, ["52.995765", "12.3"], "question") == (restored or expression)


def test_number_from_the_question_is_never_taken_for_a_copy():
    assert restore_rounded("42.2 * 2", ["42.164813"], "Is it 42.2?") == "42.2 * 2"
