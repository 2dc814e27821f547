import io
import shutil
import socket
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from rich.console import Console

from graph_agent import Agent, AgentError
from graph_agent.testing import ScriptedModel, call
from graph_agent.views.terminal import TerminalDisplay

HOSTILE = "</script><img src=x onerror=\"document.title='owned'\">"


@pytest.fixture
def agent(notes):
    script = [
        "About 40.",
        'calculator(expression="6*7")',
        f"42 {HOSTILE}",
        call("write_file", path="a", content=HOSTILE),
    ]
    agent = Agent(ScriptedModel(script), workspace=notes)
    agent.ask("6*7?", "t")
    agent.ask(f"Save {HOSTILE}", "t")
    return agent


def test_every_edge_is_drawn_with_its_reason(cli):
    cli("draw", "-o", "graph.mmd")
    assert [line.strip() for line in Path("graph.mmd").read_text().splitlines() if "-->" in line] == [
        "START -->|question| model",
        "START -->|look first| execute",
        "model --> validate",
        "validate -->|calls| execute",
        "validate -->|needs a yes| human_approval",
        "validate -->|sent back| model",
        "validate -->|go on| model",
        "validate -->|answer| END",
        "validate -->|limit| END",
        "human_approval -->|decided| execute",
        "human_approval -->|edited| validate",
        "execute -->|results| model",
        "execute -->|working| validate",
        "execute -->|may have run| human_approval",
        "execute -->|file changed| human_approval",
        "execute -->|limit| END",
    ]


def test_pictures_and_notebook_views_need_no_network(agent, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", None)
    agent.draw("graph.png")
    agent.draw("graph.svg")
    assert Path("graph.png").read_bytes().startswith(b"\x89PNG")
    assert "needs a yes" in " ".join("".join(ElementTree.parse("graph.svg").getroot().itertext()).split())
    assert "human_approval" in agent._repr_mimebundle_()["image/svg+xml"]
    assert agent.graph._repr_mimebundle_() == agent._repr_mimebundle_()


def test_run_shows_how_often_each_edge_was_taken_and_where_it_waits(agent):
    picture = agent.draw(thread="t")
    assert all(text in picture for text in ("│ ×4", " sent back ×1 ", " limit ─", "human_approval (waiting)"))


def test_without_graphviz_the_text_forms_work_and_the_fix_is_named(cli, agent, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    assert ("validate" in cli("draw").out, cli("draw", "-o", "graph.dot").status) == (True, 0)
    assert "Install pygraphviz" in cli("draw", "-o", "graph.svg").err
    assert "Step 1: execute" in agent.history("t")[0]._repr_html_()


def test_model_text_stays_text_in_html(agent):
    agent.draw("run.html", "t")
    pages = [
        Path("run.html").read_text("utf-8"),
        agent.resume("t")._repr_html_(),
        *(s._repr_html_() for s in agent.history("t")),
    ]
    assert not any("<img src=x" in page for page in pages)
    assert "&lt;img src=x" in pages[0]


def test_terminal_streams_a_draft_and_drops_it_when_it_is_sent_back():
    def screen():
        console = Console(file=io.StringIO())
        console.print(display._render())
        return console.file.getvalue()

    display = TerminalDisplay()
    display.on_text("[bold]About 40")
    assert "[bold]About 40" in screen()
    display.on_step({"node": "validate", "outcome": "sent back", "retry": {"fault": "untraced"}})
    assert ("About 40" in screen(), "again" in screen()) == (False, True)


def on_a_terminal(*replies, question="What is 6*7?"):
    display, screen = TerminalDisplay(), io.StringIO()
    display._console = Console(file=screen, width=60)
    with display:
        result = Agent(ScriptedModel(replies)).ask(question, observer=display)
    display.finish(result.to_dict())
    return screen.getvalue()


def test_terminal_renders_markdown_and_links_working_to_its_calls():
    shown = on_a_terminal("2*3*7 = 42\nAnswer: **42** <b>&#x202e;")
    assert "[tool 1] calculator({'expression': '2*3*7'}) -> 42\n2*3*7 = 42⟨1⟩\nAnswer: 42 <b>&#x202e;\n" in shown
    assert ("unaided" in shown, "unaided" in on_a_terminal("Hello.", question="Hi")) == (False, True)


def test_notebook_links_each_number_to_its_call():
    result = Agent(ScriptedModel(["6 * 7 = 42"])).ask("6*7?")
    assert all(f'="{mark}call-{result.trace[0]["id"]}"' in result._repr_html_() for mark in ("#", ""))


def page_of(agent):
    agent.draw("run.html", "t")
    return Path("run.html").read_text("utf-8")


def test_page_has_a_long_question_whole_and_a_turn_that_failed():
    agent = Agent(ScriptedModel(["The disk."]))
    agent.ask("INFO fine\n" * 300 + "the middle\n" + "INFO fine\n" * 300 + "What failed?", "t")
    with pytest.raises(AgentError):
        agent.ask("And why?", "t")
    page = page_of(agent)
    assert all(part in page for part in ("What failed?</p>", "the middle", "<details>", "Turn 2</small>And why?"))
    assert '<p class="status">unfinished</p>' in page


def test_page_shows_one_of_two_approvals_and_keeps_the_diff(notes):
    writes = [call("write_file", path=path, content="tea\n") for path in ("todo.txt", "b")]
    agent = Agent(ScriptedModel([writes, "Done."]), workspace=notes)
    agent.resume("t", approve=True, call=agent.ask("Write", "t").pending[0]["id"])
    assert "<dt>Approved</dt>" in page_of(agent)
    agent.resume("t", reject=True)
    assert ("-call the plumber" in page_of(agent), 'class="status"' in page_of(agent)) == (True, False)


def test_error_shows_in_a_notebook_as_advice_for_python(agent):
    with pytest.raises(AgentError) as raised:
        agent.ask("Something else", "t")
    assert raised.value._render_traceback_()[0].endswith("agent.resume('t', approve=True), or reject=True")


@pytest.mark.service
@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_page_in_a_browser(agent, width, scheme):
    from playwright.sync_api import expect, sync_playwright

    agent.draw("run.html", "t")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, requests = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(Path("run.html").absolute().as_uri())

        def shown():
            return page.locator(".node.active").text_content().strip(), page.locator("section:visible").inner_text()

        assert (shown()[0].split(), page.locator("header .status").inner_text()) == (
            ["human_approval", "(waiting)"],
            "waiting for approval",
        )
        for key in ("Home", "ArrowRight", "ArrowRight"):
            page.keyboard.press(key)
        assert (shown()[0], "no tool gave" in shown()[1]) == ("validate", True)
        page.locator("nav button").nth(7).click()
        assert HOSTILE in shown()[1]
        page.locator("section:visible a").first.click()  # from the answer's 42 to the call that gave it
        assert shown()[0] == "execute"
        page.reload()
        assert shown()[0] == "execute"
        page.go_back()
        expect(page.locator("section:visible")).to_contain_text("Step 8 of")
        page.keyboard.press("End")
        assert shown()[0].split() == ["human_approval", "(waiting)"]
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        brightness = page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))")
        assert (brightness < 128, page.title(), len(requests)) == (scheme == "dark", "graph-agent: t", 2)
