"""The manual's examples run, and its links lead somewhere."""

import re
import runpy
import shlex

import pytest
from conftest import ROOT

from graph_agent.cli.arguments import build_parser

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [block for page in PAGES for block in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)]


@pytest.mark.parametrize("code", blocks("python"), ids=range(len(blocks("python"))))
def test_python_example_holds(code, tmp_path):
    assert "assert " in code
    (tmp_path / "example.py").write_text(code, "utf-8")
    runpy.run_path("example.py")


@pytest.mark.parametrize(
    "example", [e for block in blocks("console") for e in block.split("$ graph-agent ")[1:]], ids=lambda e: e[:20]
)
def test_console_example_prints_what_is_shown(cli, example):
    command, _, shown = example.partition("\n")
    if command == "--help":  # argparse's layout differs between Pythons, and its words do not
        assert set(shown.replace(",", " ").split()) == set(build_parser().format_help().replace(",", " ").split())
    else:
        assert cli(*shlex.split(command)).out == shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_picture_of_the_graph_is_current(cli, tmp_path):
    cli("draw", "-o", "graph.svg")
    drawn, shown = (
        re.findall(r">([^<>\n]+)</text>", (folder / "graph.svg").read_text()) for folder in (tmp_path, ROOT / "docs")
    )
    assert sorted(drawn) == sorted(shown)
