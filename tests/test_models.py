"""What each family and server needs, on the wire."""

import json
import re

import pytest
from fake_ollama import calculate, calls, failure
from langchain_core.tools import StructuredTool
from rig import said

from graph_agent import Agent, AgentError
from graph_agent.models import rendering

CALL = '{"name": "calculator", "parameters": {"expression": "6*7"}}'
LLAMA = "{{- if and $.Tools $last }}{{ range $.Tools }}"
MISTRAL = "{{- if and (le (len (slice $.Messages $index)) 2) $.Tools }}[AVAILABLE_TOOLS]"


@pytest.mark.parametrize(
    ("model", "shown"),
    [
        ("gemma3:4b", {"capabilities": ["completion"]}),
        ("granite3.3:2b", {"capabilities": ["completion", "tools"]}),
        ("mine", {"capabilities": ["completion", "tools"], "template": LLAMA}),
        ("mine", {"capabilities": ["completion", "tools"], "template": MISTRAL}),
    ],
)
def test_model_without_usable_tools_gets_them_in_the_prompt_and_answers_under_a_schema(ollama, model, shown):
    ollama.shown[model] = shown
    ollama.script(CALL, '{"answer": "It is\\n42."}')
    result = Agent(model).ask("What is 6*7?")
    assert (result.answer, result.trace[0]["repairs"]) == ("It is\n42.", [])
    for request in ollama.requests:
        assert ("tools" in request, "format" in request, "from_unit" in request["messages"][0]["content"]) == (
            False,
            True,
            True,
        )
        assert {message["role"] for message in request["messages"]} == {"system", "user", "assistant"}


def test_working_under_a_schema_is_checked_and_continued_inside_its_json(ollama):
    ollama.shown["gemma3"] = {"capabilities": ["completion"], "template": "open"}
    ollama.script('{"answer": "6 * 7 = 41\\nAnswer: It is 41 and no more"}', 'Answer: It is 42."}')
    assert Agent("gemma3").ask("What is 6*7?").answer == "6 * 7 = 42\nAnswer: It is 42."
    assert ollama.requests[1]["messages"][-1]["content"] == '{"answer": "6 * 7 = 42\\n'


def test_server_that_refuses_tools_is_asked_again_at_no_cost_in_iterations(ollama):
    ollama.script(failure(400, "x does not support tools"), CALL, "It is 42.")
    assert Agent(max_iterations=2).ask("What is 6*7?").answer == "It is 42."
    assert ["tools" in request for request in ollama.requests] == [True, False, False]


@pytest.mark.parametrize("refusal", [failure(400, "failed to parse grammar"), failure(500, "invalid JSON schema"), ""])
def test_constrained_request_that_fails_falls_back_to_a_plain_one(ollama, refusal):
    ollama.script(calls(("calculator", {})), refusal, calculate("6*7"), "It is 42.")
    assert Agent().ask("What is 6*7?").answer == "It is 42."
    assert ["format" in request for request in ollama.requests] == [False, True, False, False]


def test_reply_schema_holds_only_what_every_grammar_takes(ollama):
    schema = {"type": "object", "properties": {"code": {"type": "string", "pattern": r"\d+"}, "anything": {}}}
    ollama.script("", "Done.")
    Agent(tools=[StructuredTool(name="find", description=".", args_schema=schema, func=str)]).ask("Find it")
    call = ollama.requests[1]["format"]["anyOf"][0]["properties"]
    assert (sorted(call), call["parameters"]["properties"]["code"]) == (["name", "parameters"], {"type": "string"})
    assert "type" in call["parameters"]["properties"]["anything"]


@pytest.mark.parametrize(
    "error",
    [
        "EOF",
        "empty function name",
        "invalid format",
        "mismatched arg_key and arg_value counts: 2 keys, 1 values",
        "expected 'call:' prefix",
        "tool 'memory' not found",
        "invalid argument: missing value",
        "missing ATEM invoke wrapper",
        "repair failed to produce valid JSON arguments",
        "Failed to parse input at pos 12: <tool_call>",
    ],
)
def test_parser_error_is_a_bad_reply_to_retry(ollama, error):
    ollama.script(failure(500, error), "Hello.")
    assert Agent().ask("Hi").answer == "Hello."


@pytest.mark.parametrize(
    ("error", "advice"),
    [('Post "http://127.0.0.1:1/completion": EOF', "doctor"), ("cudaMalloc failed", "Not enough memory")],
)
def test_crash_of_the_runner_is_no_bad_reply(ollama, error, advice):
    ollama.script(failure(500, error))
    with pytest.raises(AgentError, match=advice):
        Agent().ask("Hi")


def test_stream_that_ends_on_a_run_of_one_token_is_a_reply_to_retry(ollama):
    ollama.script({"message": {"content": "So" + " 0" * 30}, "done_reason": None}, "Hello.")
    assert Agent().ask("Hi").answer == "Hello."


@pytest.mark.parametrize(
    ("model", "think", "sent", "options"),
    [
        ("qwen3:8b", False, False, {"temperature": 0, "num_predict": 1024}),
        ("qwen3:8b", True, True, {"temperature": 0.6, "top_p": 0.95, "top_k": 20, "num_predict": 4096}),
        ("qwen3:4b", False, True, {"temperature": 0.6, "num_predict": 4096}),
        ("qwen3:4b-instruct", False, False, {"temperature": 0}),
        ("qwen3.6:27b", False, False, {"presence_penalty": 0}),
        ("gpt-oss:20b", False, "low", {"temperature": 1, "num_predict": 4096}),
        ("gpt-oss:20b", True, "medium", {"temperature": 1}),
    ],
)
def test_thinking_gets_room_and_its_makers_sampling(ollama, model, think, sent, options):
    Agent(model, think=think).ask("Hi")
    assert (ollama.requests[0]["think"], ollama.requests[0]["options"].items() >= options.items()) == (sent, True)


def test_think_on_a_model_that_cannot_says_so(ollama, cli):
    assert "cannot think" in cli("-m", "tiny:1b", "--think", "Hi").err


@pytest.mark.parametrize(
    "message",
    [
        {"content": "Maybe 2 + 2 = 5.\nNo, I mixed that up.\n</think>\n\nHello."},
        {"thinking": "Maybe 2 + 2 = 5.\nNo, I mixed that up.", "content": "Hello."},
    ],
)
def test_reasoning_is_kept_and_is_neither_cut_short_nor_the_answer(ollama, message):
    ollama.script({"message": {"content": "Hm, what to say " * 3}, "done_reason": "length"}, {"message": message})
    result = Agent("qwen3:4b").ask("Hi")
    assert (result.answer, result.trace, result.thinking.endswith("mixed that up.")) == ("Hello.", [], True)


def test_reasoning_that_never_ends_is_not_the_answer(ollama):
    ollama.script({"message": {"content": "Hm, what to say"}, "done_reason": "length"})
    assert Agent("qwen3:4b").ask("Hi").stop_reason == "max_iterations"


def test_prompt_is_fitted_to_the_models_true_context(ollama):
    ollama.shown["short"] = {"model_info": {"llama.context_length": 2048}}
    with pytest.raises(AgentError, match="too long"):
        Agent("short", []).ask("word " * 2000)


def test_prompts_start_never_changes_and_roles_and_ids_suit_mistral(ollama, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{ollama.url}/v1")
    ollama.script("", calculate("6*7"), calculate("6*7"), "It is 41.", "It is 42.", "Bye.")
    agent = Agent("openai:mistral-small3.2", system="Be brief.")
    agent.ask("Thanks", agent.ask("What is 6*7?").thread)
    agent.ask("Hi")
    starts = {json.dumps([r["tools"], r["messages"][: -len(said(r["messages"]))]]) for r in ollama.requests}
    assert (len(ollama.requests), len(starts), "Be brief." in starts.pop()) == (7, 1, True)
    for request in ollama.requests:
        turns = [m["role"] for m in request["messages"][1:] if m["role"] != "tool" and not m.get("tool_calls")]
        assert turns == (["user", "assistant"] * len(turns))[: len(turns)]
        assert all(re.fullmatch(r"[a-z0-9]{9}", m["tool_call_id"]) for m in request["messages"] if m["role"] == "tool")
        assert request["chat_template_kwargs"] == {"enable_thinking": False}


def test_tools_that_would_not_fit_are_refused_before_a_thread_is_made(ollama):
    many = [
        StructuredTool.from_function(lambda: "", name=f"tool{n}", description="Does a thing. " * 40) for n in range(99)
    ]
    agent = Agent(tools=many)
    with pytest.raises(AgentError, match=r"99 tools.*--tools"):
        agent.ask("Hi")
    assert (agent.threads(), ollama.requests) == ([], [])


@pytest.mark.parametrize(("flag", "has_examples"), [("--think", False), ("--no-think", True)])
def test_model_asked_to_think_is_shown_no_examples_that_skip_it(flag, has_examples, cli, ollama):
    cli(flag, "Hi")
    assert ("assistant" in {message["role"] for message in ollama.requests[0]["messages"]}) == has_examples


@pytest.mark.parametrize(
    ("tools", "fault"),
    [
        (json.dumps, ""),
        (
            lambda tools: "{probe Probe it. {object <nil> <nil> [probe_key] map[]}}",
            "its template writes them as Go structs",
        ),
        (lambda tools: "", "its template leaves them out"),
    ],
)
def test_tools_are_judged_by_the_rendered_prompt(tools, fault):
    assert rendering.fault_with_tools(lambda messages, given: tools(given) + str(messages)) == fault


@pytest.mark.parametrize(
    ("write", "way"),
    [
        (lambda message: f"<think></think>{message['content']}", "plain"),
        (lambda message: "<think></think>" * ("thinking" in message) + message["content"], "after an empty thought"),
        (lambda message: f"<think></think>{message['content'].strip()}", ""),
    ],
    ids=["whole", "loses its think block", "loses its newline"],
)
def test_reply_is_continued_only_under_the_prompt_that_it_began_under(write, way):
    def render(messages, tools):
        return f"{messages[0]['content']}<assistant>{write(messages[1]) if messages[1:] else '<think></think>'}"

    assert rendering.continuation(render) == way


def test_busy_server_does_not_turn_schemas_off(ollama):
    ollama.script("", failure(503, "server busy"), "", '{"answer": "Hello."}')
    agent = Agent()
    with pytest.raises(AgentError, match="busy"):
        agent.ask("Hi")
    assert (agent.ask("Hi").answer, "format" in ollama.requests[-1]) == ("Hello.", True)


def test_parser_failure_in_new_words_is_asked_again(ollama):
    ollama.script(failure(200, "stray token after the third parameter"), '{"answer": "Hello."}')
    assert Agent().ask("Hi").answer == "Hello."


@pytest.mark.parametrize(
    ("can", "is_native"),
    [({}, True), ({"supports_tools": False}, False), ({"supports_tools": True, "supports_tool_calls": False}, False)],
)
def test_tools_go_in_the_prompt_where_llama_cpp_would_drop_them_or_their_calls(can, is_native, ollama, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{ollama.url}/v1")
    ollama.props = {"chat_template_caps": can}
    ollama.script("Hello.")
    Agent("openai:m").ask("Hi")
    request = ollama.requests[0]
    assert ("tools" in request, "Functions:" in request["messages"][0]["content"]) == (is_native, not is_native)


def test_option_that_a_server_refuses_is_left_out(ollama, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{ollama.url}/v1")
    ollama.script(failure(400, "chat_template is not supported for Mistral tokenizers."), "Hello.")
    assert Agent("openai:m").ask("Hi").answer == "Hello."
    assert ["chat_template_kwargs" in request for request in ollama.requests] == [True, False]


@pytest.mark.parametrize(
    "inside", ["<function=get_system_load>\n", "<function=calculator>\n<parameter=expression>\n6*7\n"]
)
def test_call_whose_tags_are_never_closed_runs(inside, ollama):
    ollama.script(f"<tool_call>\n{inside}", "Done.")
    assert [entry["status"] for entry in Agent().ask("Go on").trace] == ["ok"]
