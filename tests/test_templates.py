"""What each kind of template makes of our requests, by a real Ollama's own rendering. Any small weights will do.

OLLAMA_HOST=... AGENT_MODEL=... pytest -m live -n 0 tests/test_templates.py
"""

import json
import os
import re

import httpx
import pytest
from rig import folder

from graph_agent import Agent
from graph_agent.models.ollama_chat import OllamaChat
from graph_agent.models.server import ollama_url

pytestmark = pytest.mark.live

LAST = "{{ $last := eq (len (slice $.Messages $n)) 1 }}"
CALL = '<tool_call>{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}</tool_call>'


def template(tools="", in_last_question="", thought="", opening=""):
    calls = "{{ range .ToolCalls }}" + CALL + "{{ end }}" if tools or in_last_question else ""
    return (
        f"[system]{{{{ .System }}}}{tools}[end]{{{{ range $n, $_ := .Messages }}}}{LAST}"
        f'{{{{ if eq .Role "assistant" }}}}[assistant]{thought}{{{{ .Content }}}}{calls}'
        "{{ if not $last }}[end]{{ end }}"
        f'{{{{ else if ne .Role "system" }}}}[{{{{ .Role }}}}]{in_last_question}{{{{ .Content }}}}[end]'
        f"{{{{ if $last }}}}[assistant]{opening}{{{{ end }}}}{{{{ end }}}}{{{{ end }}}}"
    )


# Each has the habit of a family's published template, in our own markup. A renderer is Ollama's code for that family.
KINDS = {
    "json": {"template": template("{{ range .Tools }}{{ json .Function }}{{ end }}")},
    "like-qwen3": {
        "template": template(
            "{{ range .Tools }}{{ .Function }}{{ end }}",
            thought="{{ if and $last .Thinking }}<think>{{ .Thinking }}</think>\n\n{{ end }}",
            opening="{{ if not $.Think }}<think>\n\n</think>\n\n{{ end }}",
        )
    },
    "like-llama3": {
        "template": template(in_last_question='{{ if and $.Tools $last (eq .Role "user") }}{{ json $.Tools }}{{ end }}')
    },
    "like-gemma3": {"template": template()},
    "qwen3.5": {"renderer": "qwen3.5", "parser": "qwen3.5"},
    "qwen3-coder": {"renderer": "qwen3-coder", "parser": "qwen3-coder"},
    "gemma4": {"renderer": "gemma4", "parser": "gemma4"},
}


@pytest.fixture(params=KINDS)
def model(request):
    assert os.environ.get("OLLAMA_HOST"), "Name the server in OLLAMA_HOST."
    name = f"graph-agent-test-{request.param}"
    with httpx.Client(base_url=ollama_url(), timeout=120, trust_env=False) as server:
        made = {"model": name, "from": os.environ["AGENT_MODEL"], "stream": False, **KINDS[request.param]}
        server.post("/api/create", json=made).raise_for_status()
        yield name
        server.request("DELETE", "/api/delete", json={"model": name})


@pytest.fixture
def prompts_for(model, monkeypatch):
    """Runs a turn on scripted replies, and gives each request as the model would have seen it."""

    def run(question, *replies, **options):
        prompts, script = [], iter(replies)

        def render(self, messages, stop=None, **kwargs):
            body = self._body(messages, stop, **kwargs) | {"stream": False, "_debug_render_only": True}
            prompts.append(self._ask("/api/chat", body)["_debug_info"]["rendered_template"])
            yield self._chunk({"message": {"content": next(script)}, "done": True, "done_reason": "stop"})

        monkeypatch.setattr(OllamaChat, "_iterate_over_stream", render)
        with Agent(model, embedding_model="none", **options) as agent:
            agent.ask(question)
        assert not [prompt for prompt in prompts if re.search(r"<nil>|\bmap\[|\{object ", prompt)]
        return prompts

    return run


def test_tools_are_whole_in_the_first_request_and_after_a_result(prompts_for):
    call = json.dumps({"name": "convert_units", "parameters": {"value": 3, "from_unit": "mile", "to_unit": "km"}})
    first, second = prompts_for("What are 3 miles in km?", call, "4.83 km.")
    assert ["end_date" in first, "end_date" in second, "4.828032" in second] == [True] * 3


def test_corrected_line_is_continued_where_it_was_begun_or_else_in_a_new_turn(prompts_for):
    question, line = "What is 123 * 457, halved?", "The product is 123 * 457 = 56211"
    first, second = prompts_for(question, "The product is 123 * 457 = 56200\nHalf", "Half is 56211 / 2 = 28105.5")
    opening = first.rpartition(question)[2]
    goes_on = second in (f"{first}{line}\n", f'{first}{{"answer": "{line}\\n')
    assert goes_on or (line in second and second.endswith(opening))


def test_table_and_its_result_reach_the_model(prompts_for, tmp_path):
    desk = folder(tmp_path, {"jobs.csv": "Client,Fee\nAda,1207\nBo,2101\n"})
    query = "```sql\nSELECT sum(fee) FROM jobs\n```"
    first, second = prompts_for("What are my fees in total?", query, "3308.", workspace=desk)
    assert ["CREATE TABLE jobs" in first, "CREATE TABLE jobs" in second, "[3308]" in second] == [True] * 3
