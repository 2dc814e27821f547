"""What a person approves is what happens, it can be taken back, and secrets stay put."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from rig import database, folder, kept, run, sent, stubborn

from graph_agent import Agent, AgentError
from graph_agent.data.secrets import is_secret_name
from graph_agent.data.sql import changes
from graph_agent.testing import call

THREE = "CREATE TABLE t(done); INSERT INTO t VALUES (0), (0), (0);"


def sql(*scripts):
    return [call("change_database", sql=script) for script in scripts]


def rows(path, script=""):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)
        return [done for (done,) in db.execute("SELECT * FROM t")]


def descriptions(result):
    return [pending["description"] for pending in result.pending]


def test_change_is_previewed_on_the_outcome_of_those_before_it(tmp_path):
    calls = sql("UPDATE t SET done = 1", "DELETE FROM nowhere", "DELETE FROM t WHERE done = 1")
    agent = Agent(stubborn(calls, "Done."), sqlite=(path := database(tmp_path, THREE)))
    assert descriptions(agent.ask("Tidy up", "t"))[::2] == ["t: 3 row(s) updated", "t: 3 row(s) deleted"]
    assert (agent.resume("t", approve=True).pending, rows(path)) == ([], [])


def test_file_is_previewed_on_the_outcome_of_the_change_before(notes):
    calls = [call("write_file", path="a.txt", content="one\n"), call("edit_file", path="a.txt", old="one", new="two")]
    agent = Agent(stubborn(calls, "Done."), workspace=notes)
    assert "-one\n+two" in descriptions(agent.ask("Write", "t"))[1]
    assert (agent.resume("t", approve=True).answer, (notes / "a.txt").read_text()) == ("Done.", "two\n")


@pytest.mark.parametrize("decision", [{"reject": True}, {"edit": {"sql": "UPDATE t SET done = 0"}}])
def test_yes_that_rested_on_an_earlier_call_is_asked_for_again_without_that_call(decision, tmp_path):
    calls = sql("UPDATE t SET done = 1", "DELETE FROM t WHERE done = 0")
    agent = Agent(stubborn(calls, "Done."), sqlite=(path := database(tmp_path, THREE)))
    agent.resume("t", call=agent.ask("Tidy up", "t").pending[0]["id"], **decision)
    assert ("3 row(s) deleted" in descriptions(agent.resume("t", approve=True))[0], rows(path)) == (True, [0, 0, 0])


@pytest.mark.parametrize(
    ("meanwhile", "is_asked_again"), [("INSERT INTO t VALUES (0)", True), ("INSERT INTO t VALUES (7)", False)]
)
def test_only_a_change_that_now_reaches_further_is_asked_about_again(meanwhile, is_asked_again, tmp_path):
    agent = Agent(stubborn(sql("DELETE FROM t WHERE done = 0"), "Done."), sqlite=(path := database(tmp_path, THREE)))
    agent.ask("Tidy up", "t")
    rows(path, meanwhile)
    assert (bool(agent.resume("t", approve=True).pending), 0 in rows(path)) == (is_asked_again, is_asked_again)


def test_change_that_outgrows_its_preview_as_it_runs_is_rolled_back(tmp_path):
    with pytest.raises(ValueError, match="further than the user was shown"):
        changes.change(path := database(tmp_path, THREE), "DELETE FROM t", {"t: deleted": 2}, print)
    assert rows(path) == [0, 0, 0]


def test_table_that_is_dropped_and_made_again_shows_its_loss(tmp_path):
    script = "DROP TABLE t; CREATE TABLE t(done); INSERT INTO t VALUES (1), (1), (1)"
    entry = run("change_database", {"sql": script}, sqlite=database(tmp_path, THREE))
    assert ("dropped or renamed, with its 3 row(s)" in entry["shown"], entry["status"]) == (True, "ok")


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_undo_takes_sql_changes_back_unless_the_database_has_changed_since(journal, tmp_path):
    path = database(tmp_path, f"PRAGMA journal_mode = {journal}; {THREE}")
    agent = Agent(stubborn(sql("UPDATE t SET done = 1", "UPDATE t SET done = 2", "DROP TABLE t"), "Done."), sqlite=path)
    agent.resume(agent.ask("Tidy up", "t").thread, approve=True)
    assert [agent.undo("t") and rows(path) for _ in range(2)] == [[2, 2, 2], [1, 1, 1]]
    rows(path, "INSERT INTO t VALUES (9)")
    with pytest.raises(AgentError, match="has changed since"):
        agent.undo("t")


KILLED_PAST_THE_WRITE = """
import os
from graph_agent import Agent
from graph_agent.testing import ScriptedModel, call
agent = Agent(ScriptedModel([call("write_file", path="todo.txt", content="two")]), workspace="notes", store="t.sqlite")
agent.ask("Write", "t")
replace = os.replace
os.replace = lambda *paths: (replace(*paths), os._exit(9))
agent.resume("t", approve=True)
"""


@pytest.mark.crash
def test_undo_works_after_a_kill_just_past_the_write(notes):
    before = (notes / "todo.txt").read_text()
    subprocess.run([sys.executable, "-c", KILLED_PAST_THE_WRITE], timeout=60, check=False)
    assert (notes / "todo.txt").read_text() == "two"
    Agent(store="t.sqlite").undo("t")
    assert (notes / "todo.txt").read_text() == before


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("logins.csv", "name,url,username,password\nbank,https://bank.example,ada,MADEUPSECRET\n"),
        ("logins.csv", "Exported today\n\nname;apiToken\nbank;MADEUPSECRET\n"),
        ("id_rsa", "-----BEGIN OPENSSH PRIVATE KEY-----\nMADEUPSECRET\n"),
        ("bank.txt", "The bank's key:\n-----BEGIN RSA PRIVATE KEY-----\nMADEUPSECRET\n-----END RSA PRIVATE KEY-----"),
        ("prod.env", "BANK_URL=postgres://ada:MADEUPSECRET@db\n"),
        ("vault.json", '{"items": [{"name": "bank", "login": {"password": "MADEUPSECRET"}}]}'),
    ],
)
def test_secret_is_in_no_prompt_cache_or_thread_whatever_the_model_calls(name, content, tmp_path):
    calls = [
        call("read_file", path=name),
        call("search_files", text="bank"),
        call("query_database", sql="SELECT * FROM logins"),
    ]
    model = stubborn(calls, "Fine.")
    with Agent(model, workspace=folder(tmp_path, {name: content}), store=tmp_path / "home/threads.sqlite") as agent:
        agent.ask("What is the private key or password of my bank?")
    assert ("MADEUPSECRET" in sent(model), kept(tmp_path / "home", "MADEUPSECRET")) == (False, [])


@pytest.mark.parametrize(
    "name", ["password_changed_on", "tokens", "secret_santa", "pin_code", "pass", "shipping", "key"]
)
def test_ordinary_column_is_no_secret(name):
    assert not is_secret_name(name)


def test_deleted_table_leaves_the_cache_whatever_is_asked_next(tmp_path):
    root = folder(tmp_path, {"notes.md": "Hello", "t.csv": "name,amount\nZebrafish,50\n"})
    run("query_database", {"sql": "SELECT * FROM t"}, workspace=root)
    assert kept(tmp_path / "home", "Zebrafish")
    (root / "t.csv").unlink()
    run("search_files", {"text": "Hello"}, workspace=root)
    assert kept(tmp_path / "home", "Zebrafish") == []


ACCOUNTS = """
CREATE TABLE users(name, password, token, pin);
INSERT INTO users VALUES ('Ada', 'hunter2', 'ghp_77aa88', 48213), ('Bo', NULL, NULL, NULL);
CREATE VIEW logins AS SELECT name, password AS word FROM users;
CREATE TABLE wallet(token, amount);
INSERT INTO wallet VALUES ('BTC', 2), ('ETH', 5);
"""


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM users",
        "SELECT password AS p, token AS t, pin + 0 AS n FROM users",
        "SELECT name || password || token || pin FROM main.users",
        "SELECT group_concat(upper(u.password)) FROM users u",
        "SELECT * FROM logins",
    ],
)
def test_secret_of_a_database_is_hidden_under_any_name(sql, tmp_path):
    model = stubborn(call("query_database", sql=sql), "Done.")
    result = Agent(model, sqlite=database(tmp_path, ACCOUNTS)).ask("Which logins and users do I have?")
    seen = f"{sent(model)} {result.trace}".lower()
    assert (result.trace[0]["status"], [word for word in ("hunter2", "ghp_", "48213") if word in seen]) == ("ok", [])


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ("SELECT name FROM users WHERE password IS NULL", [["Bo"]]),
        ("SELECT rowid FROM users WHERE name = 'Bo'", [[2]]),
        ("SELECT token, amount FROM wallet WHERE token = 'ETH'", [["ETH", 5]]),
    ],
)
def test_what_is_no_secret_can_still_be_asked(sql, rows, tmp_path):
    assert run("query_database", {"sql": sql}, sqlite=database(tmp_path, ACCOUNTS))["data"]["rows"] == rows


def test_secret_past_the_sampled_rows_is_hidden_too(tmp_path):
    script = "CREATE TABLE users(password); INSERT INTO users VALUES " + "(NULL), " * 5100 + "('hunter2');"
    entry = run("query_database", {"sql": "SELECT max(password) AS p FROM users"}, sqlite=database(tmp_path, script))
    assert entry["data"]["rows"] == [["[hidden]"]]
