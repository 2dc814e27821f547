"""The real chat clients against a fake server."""

import asyncio
import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import psutil
import pytest
from fake_ollama import Handler, calculate, calls, failure
from langchain_core.messages import ToolMessage
from langchain_ollama import ChatOllama
from pydantic import BaseModel, Field
from rig import said

from graph_agent import Agent, AgentError, build_graph
from graph_agent.models.server import ollama_url

REPLIES = [json.loads(line) for line in (Path(__file__).parent / "cases/replies.jsonl").read_bytes().splitlines()]
FATAL = {
    "http-404-model-missing": "ollama pull qwen3:8b.*tiny:1b",
    "http-500-out-of-memory": "9.4 GiB.*smaller model",
}


def echo(text: str) -> str:
    """Say it back."""
    return text


@pytest.mark.parametrize("case", [case for case in REPLIES if case["id"] not in FATAL], ids=lambda case: case["id"])
def test_reply_shape_runs_exactly_the_right_calls(ollama, case):
    ollama.script(case, "Done.")
    result = Agent().ask("Please help.")
    ran = [{"tool": entry["tool"], "args": entry["args"]} for entry in result.trace if entry["status"] == "ok"]
    assert ran == case["expected_calls"]
    is_answer = case["kind"] in ("not-a-call", "context-truncation")
    assert result.answer == (case["message"]["content"] if is_answer else "Done.")


@pytest.mark.parametrize("case", [case for case in REPLIES if case["id"] in FATAL], ids=lambda case: case["id"])
def test_fatal_server_error_gives_advice_and_no_retry(ollama, case):
    ollama.script(case)
    with pytest.raises(AgentError, match=FATAL[case["id"]]) as raised:
        Agent().ask("Hi")
    assert len(ollama.requests) == 1
    assert "embedder" not in str(raised.value)


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        ({"message": {"content": "Half an"}, "done_reason": None}, "broke off"),
        ({"raw": ""}, "broke off"),
        ({"raw": "<html>"}, "broke off"),
        ({"raw": "[1]\n"}, "broke off"),
        ({"delay": 30}, "timed out"),
        (failure(400, "the input length exceeds the context length"), "--context"),
        (failure(503, "busy \x1b[2J"), r"busy \x1b[2J"),
    ],
)
def test_broken_server_is_one_message_and_exit_1(ollama, cli, monkeypatch, reply, advice):
    monkeypatch.setenv("AGENT_TIMEOUT", "0.2" if "delay" in reply else "30")
    ollama.script(reply)
    ran = cli("Hi")
    assert (ran.status, ran.out) == (1, "")
    assert advice in ran.err


def test_request_sets_its_limits_and_names_the_tool(ollama):
    ollama.script(calculate("6*7"), "It is 42.")
    Agent().ask("What is 6*7?")
    first, second = ollama.requests
    assert first["options"] == {"num_ctx": 8192, "num_predict": 1024, "temperature": 0, "repeat_penalty": 1}
    assert (first["model"], first["think"], first["truncate"]) == ("qwen3:8b", False, False)
    assert (second["messages"][-1]["tool_name"], second["messages"][-1]["content"]) == ("calculator", "42")


def test_prompt_only_grows_from_call_to_call(ollama):
    ollama.script(calculate("6*7"), "It is 42.", calculate("42/2"), "It is 21.")
    agent = Agent()
    agent.ask("What is 6*7?", "t")
    agent.ask("And half of it?", "t")
    assert len(ollama.requests) == 4
    for before, after in zip(ollama.requests, ollama.requests[1:], strict=False):
        assert after["messages"][: len(before["messages"])] == before["messages"]
        assert json.dumps(after["tools"]) == json.dumps(before["tools"])


@pytest.mark.parametrize(
    "text", ['{"a": 1.10}', "[1,2] # c", "{{1}}", "007", " two\r\nlines ", "9" * 5000, "a\u2028b\x85c"]
)
def test_string_argument_arrives_byte_for_byte(ollama, text):
    ollama.script(calls(("echo", {"text": text})), "Done.", calls(("echo", {"text": text})), "Done.")
    assert Agent(tools=[echo], context=32768).ask("Say it").trace[0]["output"] == text
    graph = build_graph(ChatOllama(model="tiny:1b", base_url=ollama.url), [echo])
    assert asyncio.run(graph.ainvoke({"messages": [("user", "Say it")]}))["messages"][2].content == text


def test_stock_client_still_has_the_faults_that_we_work_around(ollama):
    ollama.script(calls(("echo", {"text": "[1]"})))
    reply = ChatOllama(model="tiny:1b", base_url=ollama.url).invoke([ToolMessage("1", tool_call_id="c", name="echo")])
    assert reply.tool_calls[0]["args"] == {"text": [1]}
    assert "tool_name" not in ollama.requests[0]["messages"][0]


def test_nested_optional_and_enum_parameters_reach_the_model(ollama):
    class Size(StrEnum):
        SMALL = "small"
        LARGE = "large"

    class Address(BaseModel):
        city: str
        floor: int | None = None

    def order(size: Size, to: Address, count: Annotated[int, Field(le=9)] = 2, note: str | None = None) -> str:
        """Order pizza."""
        return f"{count} {size.name} to {to.city}, floor {to.floor}"

    ollama.script(calls(("order", {"size": "Large", "to": '{"city": "Oslo", "floor": "3"}'})), "Ordered.")
    assert Agent(tools=[order]).ask("Pizza!").trace[0]["output"] == "2 LARGE to Oslo, floor 3"
    sent = ollama.requests[0]["tools"][0]["function"]["parameters"]["properties"]
    assert sent["size"]["enum"] == ["small", "large"]
    assert sent["to"]["properties"] == {"city": {"type": "string"}, "floor": {"type": "integer"}}
    assert sent["note"] == {"type": "string"}
    assert sent["count"]["description"] == "(default: 2, maximum: 9)"


@pytest.mark.parametrize("bad", [calls(("calculator", {})), "", failure(500, "error parsing tool call: raw='{'")])
def test_retry_after_a_failed_call_is_constrained_to_the_schema(ollama, bad):
    ollama.script(bad, '{"name": "calculator", "arguments": {"expression": "6*7"}}', "It is 42.")
    assert Agent().ask("What is 6*7?").answer == "It is 42."
    assert ["format" in request for request in ollama.requests] == [False, True, False]
    assert ollama.requests[1]["format"]["anyOf"][0]["properties"]["parameters"]["required"] == ["expression"]


def test_reply_that_is_going_back_is_not_read_to_its_end(ollama):
    ollama.script("That makes it all" + " and so on" * 300, calculate("6*7"), "It is 42.")
    agent = Agent()
    first = agent.history(agent.ask("What is 6*7?").thread)[0].record
    assert first["ending"] == "stopped_early"
    assert len(first["text"]) < 300


def test_proxy_and_tracing_settings_do_not_carry_prompts_away(ollama, monkeypatch, dead_url):
    from langchain_core.tracers.context import _tracing_v2_is_enabled
    from langsmith.utils import get_env_var

    def is_traced() -> str:
        """Look."""
        return str(_tracing_v2_is_enabled())

    for name in ("HTTP_PROXY", "ALL_PROXY", "LANGSMITH_ENDPOINT"):
        monkeypatch.setenv(name, dead_url)
    monkeypatch.setenv("LANGSMITH_TRACING", "true")
    get_env_var.cache_clear()
    ollama.script(calls(("is_traced", {})), "No.")
    try:
        assert _tracing_v2_is_enabled()
        assert Agent(tools=[is_traced]).ask("Traced?").trace[0]["output"] == "False"
    finally:
        get_env_var.cache_clear()


@pytest.mark.parametrize(
    ("written", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("box", "http://box:11434"),
        ("ollama.com", "https://ollama.com:443"),
        (":5555", "http://127.0.0.1:5555"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (' "box:1/" ', "http://box:1"),
        ("http://box", "http://box:80"),
        ("https://box/ollama/", "https://box:443/ollama"),
        ("::1", "http://[::1]:11434"),
        ("[::]:9", "http://[::1]:9"),
    ],
)
def test_ollama_host_in_every_spelling(monkeypatch, written, url):
    monkeypatch.setenv("OLLAMA_HOST", written)
    assert ollama_url() == url


@pytest.fixture
def openai(ollama, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{ollama.url}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret")
    return ollama


def test_openai_server_gets_the_same_repair_and_constrained_retry(openai, cli, tmp_path):
    openai.script(calls(("calculator", {})), '{"name": "Calculator", "arguments": {"expression": "6*7"}}', "It is 42.")
    assert cli("-m", "openai:tiny", "What is 6*7?").out.endswith("It is 42.\n")
    assert ["response_format" in request for request in openai.requests] == [False, True, False]
    assert not any(b"sk-very" in path.read_bytes() for path in (tmp_path / "home").rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (failure(401, "bad key sk-very-secret"), "Check OPENAI_API_KEY"),
        (failure(500, "oops sk-very-secret"), "oops [key]"),
        (failure(404, "model not found"), "no model 'tiny'"),
        ({"message": {"content": "Half"}, "done_reason": None}, "broke off"),
    ],
)
def test_openai_failure_gives_advice_without_the_key(openai, cli, reply, advice):
    openai.script(reply)
    ran = cli("-m", "openai:tiny", "Hi")
    assert ran.status == 1
    assert advice in ran.err
    assert "sk-very" not in ran.err


def test_replies_with_the_same_server_id_are_all_kept(openai):
    agent = Agent("openai:tiny")
    for question in "abc":
        agent.ask(question, "t")
    assert said(openai.requests[-1]["messages"]) == [
        "a",
        "Hello.",
        "b",
        "Hello.",
        "c",
    ]


def test_openai_model_goes_to_no_host_that_was_not_named(cli):
    assert "needs OPENAI_BASE_URL" in cli("-m", "openai:tiny", "Hi").err


@pytest.mark.parametrize("model", ["tiny:1b", "openai:tiny"])
def test_no_socket_stays_open_to_a_server_that_would_keep_it(openai, monkeypatch, model):
    monkeypatch.setattr(Handler, "protocol_version", "HTTP/1.1")
    openai.script("Hello.")
    with Agent(model) as agent:
        assert agent.ask("Hi").answer == "Hello."
    assert openai.server_port not in [
        socket.raddr.port for socket in psutil.Process().net_connections() if socket.raddr
    ]
