import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk
from langchain_core.tools import StructuredTool

from graph_agent import Agent
from graph_agent.parsing.text_calls import find_calls
from graph_agent.testing import ScriptedModel
from graph_agent.tools.toolbox import Toolbox

TOOLBOX = Toolbox(None)
CALL = '{"name": "calculator", "arguments": {"expression": "6*7"}}'
SUM = ("calculator", {"expression": "6*7"})


def found(text):
    checked = [TOOLBOX.check(raw) for raw in find_calls(text, TOOLBOX.schemas)]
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
        "<tool_call>\n<function=calculator>\n<parameter=expression>\n6*7\n",
        "<function=calculator><parameter=expression>6*7</function>",
        '<|tool_call_begin|>functions.calculator:0<|tool_call_argument_begin|>{"expression": "6*7"}<|tool_call_end|>',
        '<｜tool▁call▁begin｜>function<｜tool▁sep｜>calculator\n```json\n{"expression": "6*7"}\n```<｜tool▁call▁end｜>',
        "<start_function_call>call:calculator{expression:<escape>6*7<escape>}<end_function_call>",
        '<|never_seen|>calculator<|nor_this|>{"expression": "6*7"}',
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
    '{"name": "shell", "arguments": {"expression": "ls"}}',
    '{"name": "calculator", "arguments": {"expression": 5}}',
]


@given(st.lists(st.sampled_from(PIECES), max_size=15))
def test_no_reply_makes_anything_but_a_listed_tool_run(pieces):
    ran = []

    def calculator(expression: str) -> str:
        """Calculate."""
        ran.append(expression)
        return "42"

    result = Agent(ScriptedModel(["".join(pieces), "Done."]), [calculator], max_iterations=2).ask("Go")
    passed = [(entry["tool"], entry["args"]) for entry in result.trace if entry["status"] != "invalid"]
    assert passed == [("calculator", {"expression": expression}) for expression in ran]
    assert all(isinstance(expression, str) for expression in ran)


@pytest.mark.parametrize("piece", ["{", '{"a":', "calculator(", "<function=x>", "<calculator>", "'", "{x} "])
def test_heap_of_junk_holds_no_call(piece):
    assert found(piece * (150_000 // len(piece))) == []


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
    call = TOOLBOX.check({"name": "functions.Convert-Units", "arguments": written})
    assert (call["tool"], call["args"], call["refusal"]) == ("convert_units", KM, None)


@pytest.mark.parametrize("value", ["1,5", "26.2 miles", "nan", "1e999", True, [1, 2], {"description": "the value"}])
def test_argument_with_two_readings_goes_back(value):
    call = TOOLBOX.check({"name": "convert_units", "arguments": json.dumps(KM | {"value": value})})
    assert call["refusal"]["text"].startswith("Error: Argument 'value'")


@pytest.mark.parametrize(
    "written", ["null", '""', "[]", '{"type": "object", "properties": {"cpu": {}}}', '{"parameters": {}}']
)
def test_ways_of_giving_no_arguments(written):
    call = TOOLBOX.check({"name": "get_system_load", "arguments": written})
    assert (call["args"], call["refusal"]) == ({}, None)


class Stuck(ScriptedModel):
    """Its first reply is one call, twenty times."""

    def _stream(self, messages, *args, **kwargs):
        if messages[-1].type == "tool":
            yield ChatGenerationChunk(message=AIMessageChunk("Done."))
            return
        for number in range(20):
            chunks = [{"name": "roll", "args": "{}", "id": str(number), "index": None}]
            yield ChatGenerationChunk(message=AIMessageChunk("", tool_call_chunks=chunks))


@pytest.mark.parametrize(("repeatable", "read"), [(False, 3), (True, 20)])
def test_reply_that_repeats_one_call_is_stopped_unless_the_tool_is_repeatable(repeatable, read):
    roll = StructuredTool.from_function(lambda: "4", name="roll", description="A die.")
    roll.metadata = {"repeatable": repeatable}
    agent = Agent(Stuck([]), [roll])
    thread = agent.ask("Roll").thread
    assert len(next(step.record["calls"] for step in agent.history(thread) if step.node == "model")) == read
