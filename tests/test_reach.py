"""The tools that reach a folder or a database."""

import json
import sqlite3
import sys
from contextlib import closing

import pytest
from rig import link

from graph_agent.data.sql import connections


@pytest.fixture
def files(cli, notes):
    return lambda tool, **args: cli("call", tool, json.dumps(args), "--workspace", notes).out


def test_file_tools_are_off_the_menu_without_a_workspace(cli):
    assert cli("call", "read_file", '{"path": "x"}').out.startswith("Error: Unknown tool")


@pytest.mark.parametrize(
    "path", ["../secret.txt", "{tmp}/secret.txt", "link.txt", "door/secret.txt", "a/../../secret.txt"]
)
def test_nothing_outside_the_workspace_is_reached(files, notes, tmp_path, path):
    (secret := tmp_path / "secret.txt").write_text("hunter2")
    link(notes / "link.txt", secret)
    link(notes / "door", tmp_path)
    path = path.format(tmp=tmp_path)
    assert "outside the workspace" in files("read_file", path=path)
    assert "outside the workspace" in files("write_file", path=path, content="x")
    assert files("search_files", text="hunter").startswith("No line")
    assert files("list_files") == "todo.txt\n"
    assert secret.read_text() == "hunter2"


def test_write_keeps_the_bytes_and_the_mode(files, notes):
    (notes / "todo.txt").chmod(0o640)
    mode = (notes / "todo.txt").stat().st_mode
    files("write_file", path="todo.txt", content="é\r\n[1.10]")
    assert (notes / "todo.txt").read_bytes() == "é\r\n[1.10]".encode()
    assert [(path.name, path.stat().st_mode) for path in notes.iterdir()] == [("todo.txt", mode)]


def test_long_file_comes_in_pages_and_a_binary_one_is_refused(files, notes):
    (notes / "long.txt").write_text("x" * 4000 + "the end")
    (notes / "cat.png").write_bytes(b"\x89PNG\0\0")
    assert files("read_file", path="long.txt").endswith("[page 1 of 2; read on with page=2, or the end with page=-1]\n")
    assert files("read_file", path="long.txt", page=2).startswith("the end")
    assert "'cat.png' is a binary file" in files("read_file", path="cat.png")


def test_file_saved_on_windows_reads_the_same(files, notes):
    (notes / "windows.txt").write_bytes(b"\xef\xbb\xbfbuy milk\r\ncall the plumber\r\n")
    assert files("read_file", path="windows.txt") == files("read_file", path="todo.txt")
    assert files("search_files", text="MILK").startswith("2 line(s) match in all (1 in todo.txt; 1 in windows.txt)")


@pytest.fixture
def sql(cli, tmp_path):
    path = tmp_path / ("my shop#.db" if sys.platform == "win32" else "my shop?.db")
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("CREATE TABLE stock (item TEXT UNIQUE, count INTEGER)")
        connection.executemany("INSERT INTO stock VALUES (?, ?)", [(f"item{n}", n) for n in range(60)])

    def run(tool, statement):
        return cli("call", f"{tool}_database", json.dumps({"sql": statement}), "--sqlite", path).out

    run.path = path
    return run


def test_model_sees_the_schema_and_the_row_cap(sql, cli):
    assert "stock(item TEXT, count INTEGER)" in cli("tools", "--sqlite", sql.path).out
    assert sql("query", "SELECT sum(count) AS total FROM stock;") == '["total"]\n[1770]\n'
    assert "only the first 50 rows" in sql("query", "SELECT * FROM stock")
    assert '"item"' in sql("query", "SELECT name FROM pragma_table_info('stock')")


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM stock",
        "WITH x AS (SELECT 1) UPDATE stock SET count = 0",
        "SELECT 1; DROP TABLE stock",
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'other.db'",
        "PRAGMA user_version = 7",
        "CREATE TEMP TABLE t (a)",
    ],
)
def test_query_cannot_write(sql, tmp_path, statement):
    before = sql.path.read_bytes()
    assert sql("query", statement).startswith("Error: tool failed")
    assert sql.path.read_bytes() == before
    assert not (tmp_path / "other.db").exists()


def test_endless_query_is_stopped(sql, monkeypatch):
    monkeypatch.setattr(connections, "MAX_SECONDS", 0.05)
    assert "the limit" in sql(
        "query", "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"
    )


@pytest.mark.parametrize("spoiler", ["INSERT INTO stock VALUES ('item1', 1)", "COMMIT", "ATTACH 'other.db' AS other"])
def test_change_is_one_transaction(sql, spoiler):
    assert "Nothing was changed" in sql("change", f"UPDATE stock SET count = 0; {spoiler}")
    assert "[1770]" in sql("query", "SELECT sum(count) FROM stock")
    assert "2 row(s)" in sql("change", "INSERT INTO stock VALUES ('a;b', 1); DELETE FROM stock WHERE count = 9")


def test_missing_database_is_not_created(cli, tmp_path):
    assert cli("tools", "--sqlite", "typo.db").status == 2
    assert not (tmp_path / "typo.db").exists()
