"""Documents read as they are shown, found by their words, changed only as shown, and taken back."""

import re
import shutil
from pathlib import Path

import pytest
from pypdf import PdfWriter
from rig import ask, folder, link, run, stubborn, warned

from graph_agent import Agent, AgentError
from graph_agent.data import workspace
from graph_agent.data.documents import index as search
from graph_agent.data.documents import text as documents
from graph_agent.testing import call

FILES = Path(__file__).with_name("files")
ENCODINGS = {
    "cp1252": lambda text: text.encode("cp1252"),
    "utf-8-sig": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: f"\ufeff{text}".encode("utf-16-be"),
}
WINDOWS = "Café 5 €\r\nHerr Müller zahlt\r\nmilk\r\n"
HOME = {
    "boiler.md": "# Boiler\n\nLast serviced in May by Northgate. Part PX-5521.\n",
    "wifi.md": "Wifi password: otter-4417\n",
    "car.md": "# Car\n\nRed, and serviced yearly.\n",
    "旅行.md": "東京のホテルは駅の前です。\n",
    "app.log": "ERROR disk\nINFO fine\n" * 437 + "ERROR wifi password\nthe last line\n",
    "cat.png": b"\x89PNG\0\0",
}


@pytest.fixture
def home(tmp_path):
    return folder(tmp_path, HOME)


def found(root, text, **more):
    return run("search_files", {"text": text, **more}, workspace=root)["output"]


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("tracked.docx", r"rent is 875 pounds"),
        ("form.pdf", r"PX-5521"),
        ("statement.pdf", r"Hill Ltd {4,}60\.00"),
        ("totals.xlsx", r"Rent \| 100"),
    ],
)
def test_document_is_read_as_it_is_shown(name, pattern, notes):
    shutil.copy(FILES / name, notes)
    assert re.search(pattern, run("read_file", {"path": name}, workspace=notes)["output"])


def test_scanned_and_damaged_documents_say_so(notes):
    writer = PdfWriter()
    writer.add_blank_page(100, 100)
    writer.write(notes / "scan.pdf")
    (notes / "bad.docx").write_text("junk")
    assert "page 1 has no text" in run("read_file", {"path": "scan.pdf"}, workspace=notes)["output"]
    assert re.search(r"Not searched: bad.docx \(cannot be read.*scan.pdf \(a page has no text", found(notes, "milk"))


@pytest.mark.parametrize("encode", ENCODINGS.values(), ids=ENCODINGS)
def test_windows_text_is_read_found_and_changed_with_no_other_byte_touched(encode, tmp_path):
    root = folder(tmp_path, {"a.txt": encode(WINDOWS)})
    assert run("read_file", {"path": "a.txt"}, workspace=root)["output"] == WINDOWS.replace("\r", "")
    assert "a.txt:1:" in found(root, "Müller")
    for tool, args, text in [
        ("edit_file", {"old": "zahlt\nmilk", "new": "zahlt\nthé"}, WINDOWS.replace("milk", "thé")),
        ("append_file", {"text": "rye"}, WINDOWS.replace("milk", "thé") + "rye\r\n"),
        ("write_file", {"content": "é\nb\n"}, "é\r\nb\r\n"),
    ]:
        run(tool, {"path": "a.txt", **args}, workspace=root)
        assert (root / "a.txt").read_bytes() == encode(text)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ({"old": "silk", "new": ""}, "nearest line is 'milk'"),
        ({"old": "l", "new": ""}, "4 times"),
        ({"old": "milk", "new": "茶"}, "has no '茶'"),
    ],
)
def test_edit_that_cannot_work_is_not_put_to_the_person(args, cause, tmp_path):
    entry = run("edit_file", {"path": "a.txt", **args}, workspace=folder(tmp_path, {"a.txt": WINDOWS.encode("cp1252")}))
    assert (entry["shown"], cause in entry["output"]) == ("", True)


@pytest.mark.parametrize(
    ("kept", "summary"), [(190, "1,000 lines become 190. Warning: 810"), (999, "1,000 lines become 999.\n")]
)
def test_approval_opens_with_a_summary_that_warns_of_a_large_loss(kept, summary, tmp_path):
    lines = [f"line {n}\n" for n in range(1000)]
    root = folder(tmp_path, {"a.txt": "".join(lines)})
    assert run("write_file", {"path": "a.txt", "content": "".join(lines[:kept])}, workspace=root)["shown"].startswith(
        f"a.txt: {summary}"
    )


@pytest.mark.parametrize("decision", [{"approve": True}, {"edit": {"path": "todo.txt", "content": "b"}}])
def test_file_that_changed_after_its_diff_was_shown_is_asked_about_again(decision, notes):
    agent = Agent(stubborn(call("write_file", path="todo.txt", content="b"), "Done."), workspace=notes)
    agent.ask("Write", "t")
    (notes / "todo.txt").write_text("precious\n")
    shown = agent.resume("t", **decision).pending[0]["description"]
    assert ("has changed" in shown, "-precious" in shown, (notes / "todo.txt").read_text()) == (
        True,
        True,
        "precious\n",
    )
    assert (agent.resume("t", approve=True).answer, (notes / "todo.txt").read_text()) == ("Done.", "b")


def test_undo_takes_changes_back_one_by_one_unless_the_file_has_changed(notes, cli, tmp_path):
    before = (notes / "todo.txt").read_bytes()
    changes = [call("append_file", path="todo.txt", text="tea"), call("write_file", path="new.txt", content="a")]
    with Agent(stubborn(changes, "Done."), workspace=notes, store=tmp_path / "home/threads.sqlite") as agent:
        agent.resume(agent.ask("Write", "t").thread, approve=True)
        (notes / "new.txt").write_text("mine")
        with pytest.raises(AgentError, match="has changed since"):
            agent.undo("t")
    (notes / "new.txt").write_text("a")
    assert (cli("undo", "t").status, (notes / "new.txt").exists()) == (0, False)
    assert (cli("undo", "t").status, (notes / "todo.txt").read_bytes()) == (0, before)
    assert "no file change" in cli("undo", "t").err


def test_delete_removes_the_kept_copies(notes):
    agent = Agent(stubborn(call("write_file", path="todo.txt", content=""), "Done."), workspace=notes, store="t.sqlite")
    agent.resume(agent.ask("Write", "t").thread, approve=True)
    agent.delete("t")
    assert not any(b"YnV5IG1pbGsK" in path.read_bytes() for path in Path().glob("t.sqlite*") if path.is_file())


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("boiler service", "boiler.md"),
        ("what's PX-5521?", "boiler.md"),
        ("red zeppelin", "car.md"),
        ("ホテル", "旅行.md"),
        ("orthgat", "boiler.md"),
    ],
)
def test_search_ranks_passages_by_words_in_any_form(text, first, home):
    assert re.search(r"\n(\S+):\d+: ", found(home, text))[1] == first


def test_search_gives_the_whole_count_and_names_what_it_skipped(home):
    assert found(home, "error").startswith("438 line(s) match in all (438 in app.log)")
    assert found(home, "disk errors").startswith("437 line(s)")
    assert "cat.png (is a binary file)" in found(home, "error")
    assert found(home, "error", path="car.md").startswith("No line matches")


def test_index_reads_only_what_changed_and_forgets_what_was_deleted(home, tmp_path, monkeypatch):
    found(home, "otter")
    read = []
    monkeypatch.setattr(search, "text_of", lambda file: read.append(file.name) or documents.text_of(file))
    (home / "wifi.md").unlink()
    (home / "car.md").write_text("Blue")
    assert ("car.md:1: Blue" in found(home, "blue"), read) == (True, ["car.md"])
    assert not any(b"otter" in path.read_bytes() for path in (tmp_path / "home").rglob("*.sqlite"))


def test_end_of_a_log_can_be_read_and_a_huge_file_is_refused(home, monkeypatch):
    assert "the last line" in run("read_file", {"path": "app.log", "page": -1}, workspace=home)["output"]
    monkeypatch.setattr(documents, "MAX_BYTES", 100)
    assert "the limit" in run("read_file", {"path": "app.log"}, workspace=home)["output"]


def test_best_passages_come_with_the_question_as_a_step_of_execute(home):
    agent = Agent(model := stubborn("It is otter-4417."), workspace=home)
    result = agent.ask("What's the wifi password?")
    assert (result.sources, result.trace, result.iterations, warned(result)) == (["wifi.md"], [], 1, False)
    assert [step.node for step in agent.history(result.thread)] == ["execute", "model", "validate"]
    system, question = model.requests[0][0].text, model.requests[0][-1].text
    assert ("otter" in system, "otter-4417" in question, "ERROR" in question) == (False, True, False)


def test_passage_that_the_answer_does_not_use_is_no_source(home):
    result = ask("Which planet is red, and how many moons has it?", "Mars, which has 2.", workspace=home)
    assert (result.sources, warned(result)) == ([], False)


def test_nothing_is_looked_up_if_searching_needs_a_yes(home):
    Agent(model := stubborn("No idea."), workspace=home, ask_before=["all"]).ask("What's the wifi password?")
    assert "otter" not in str(model.requests)


def test_link_that_loops_leads_nowhere_outside(tmp_path):
    inside = folder(tmp_path, {"inside/a.txt": "a", "outside/secret.txt": "hidden text"}) / "inside"
    link(inside / "loop", "loop")
    (inside / "out").symlink_to(inside.parent / "outside")
    (inside / "bait.txt").symlink_to("loop/../out/secret.txt")
    for path in ("loop/../out/secret.txt", "bait.txt"):
        assert "outside the workspace" in run("read_file", {"path": path}, workspace=inside)["output"]
    assert found(inside, "hidden").startswith("No line matches")


def test_what_other_code_kept_about_a_folder_is_erased(tmp_path, monkeypatch):
    code = shutil.copytree(Path(workspace.__file__).parent, tmp_path / "code")
    monkeypatch.setattr(workspace, "__file__", str(code / "workspace.py"))
    monkeypatch.setattr(workspace, "_cache_version", workspace._cache_version.__wrapped__)
    notes = workspace.Workspace(folder(tmp_path, {"a.txt": "Hello"}))
    before = notes.cache_file("tables")
    assert notes.cache_file("tables") == before
    (code / "tables" / "money.py").write_text("# another release")
    assert (notes.cache_file("tables").exists(), before.exists()) == (True, False)
