"""Numbers that are no amounts and words that are no values. Taken for one, they would spoil a right query."""

import pytest
from rig import ask, folder
from test_queries import block

from graph_agent.data.finding.strangers import things_in


def table(heading, row):
    return "\n".join([heading, *map(row, range(10))])


FILES = {
    "jobs.csv": table("Order,Client,Qty,Unit price", lambda n: f"{7001 + n},{['Oak', 'Elm'][n % 2]},{n % 3 + 1},2.5"),
    "stays.csv": table("Guestno,Room,Nights", lambda n: f"{n * 7},{[12, 14, 21][n % 3]},{n % 4 + 1}"),
    "lessons.csv": table("Day,Pupil,Fee", lambda n: f"2026-0{n % 3 + 3}-1{n},{['April', 'Ben'][n // 6]},20"),
    "gifts.csv": "Giver,Cause,Sum\nUna,Winter appeal,5\nUna,Plumbing fund,7\nCol,Shop.com,9\nUna,Shop.com,1\n",
}


@pytest.fixture
def desk(tmp_path):
    return folder(tmp_path, FILES)


@pytest.mark.parametrize(
    ("question", "sql", "value"),
    [
        ("How many orders did Oak place?", "SELECT count(*) FROM jobs WHERE client = 'Oak'", 5),
        ("What are the jobs worth?", "SELECT sum(amount) FROM jobs", 47.5),
        ("How many rooms were let?", "SELECT count(*) FROM stays", 10),
        ("How many guests stayed?", "SELECT count(*) FROM stays", 10),
        ("How many nights were let?", "SELECT count(*) FROM stays", 23),
        ("How many lessons did April have?", "SELECT count(*) FROM lessons WHERE pupil = 'April'", 6),
        ("How many lessons did Ben have in April?", "SELECT count(*) FROM lessons WHERE pupil = 'Ben'", 1),
        ("How often does Una appear?", "SELECT count(*) FROM gifts WHERE giver = 'Una'", 3),
        ("What do Una's gifts come to?", "SELECT sum(sum) FROM gifts WHERE giver = 'Una'", 13),
        ("What did Una give for the plumber?", "SELECT sum(sum) FROM gifts WHERE giver = 'Una'", 7),
    ],
)
def test_query_is_mended_only_for_the_real_thing(question, sql, value, desk):
    assert ask(question, block(sql), "Done.", workspace=desk).table["rows"] == [[value]]


@pytest.mark.parametrize(("first", "each", "is_summed"), [(1, 1, False), (1, 2, True), (2015, 2, False)])
def test_run_of_numbers_is_an_amount_only_if_it_is_small_and_repeats(first, each, is_summed, tmp_path):
    values = [*range(first, first + 10)] * each
    desk = folder(tmp_path, {"t.csv": "Who,Eggs\n" + "".join(f"Ada,{value}\n" for value in values)})
    result = ask("How many eggs are there?", block("SELECT count(*) FROM t"), "Done.", workspace=desk)
    assert result.table["rows"] == [[sum(values) if is_summed else len(values)]]


@pytest.mark.parametrize(
    ("sql", "reply", "added"),
    [
        ("SELECT giver FROM gifts", "Una did.", " The query also gave Col."),
        ("SELECT giver FROM gifts", "Una and Col did.", ""),
        ("SELECT giver FROM gifts ORDER BY sum DESC", "Col did.", ""),
        ("SELECT giver, sum(sum) FROM gifts GROUP BY giver", "Una did.", ""),
    ],
)
def test_first_of_a_bare_list_does_not_pass_for_all_of_it(sql, reply, added, desk):
    assert ask("Who was a giver?", block(sql), reply, workspace=desk).answer == reply + added


@pytest.mark.parametrize(
    ("question", "things"),
    [
        ("List my gifts in descending order", ["gifts"]),
        ("Give me a rundown of my gifts", ["gifts"]),
        ("What am I owed at the moment, as a rough guess?", []),
        ("What did I spend on presents?", ["presents"]),
        ("Did I get a rundown cottage?", ["rundown"]),
        ("How much heavier are lambs than kids?", []),
        ("How much water is left?", ["water"]),
    ],
)
def test_way_of_showing_is_no_thing_that_a_table_may_lack(question, things):
    assert things_in(question, has_meaning=True) == things


@pytest.mark.parametrize(("name", "is_lacking"), [("charity", False), ("papers", True)])
def test_folder_s_own_name_is_no_thing_that_it_lacks(name, is_lacking, tmp_path):
    desk = folder(tmp_path, {f"{name}/gifts.csv": FILES["gifts.csv"]}) / name
    result = ask("What is my sum of gifts at the charity?", block("SELECT sum(sum) FROM gifts"), "22.", workspace=desk)
    assert any("called charity" in note for note in result.notes) == is_lacking
