"""Printed statements, and lists in notes whose lines begin with a date."""

import datetime
import os
from pathlib import Path

import pytest
from rig import ask, folder, gives, run, stubborn
from test_exports import pdf
from test_queries import block
from test_within import tables

from graph_agent import Agent
from graph_agent.data.documents.text import text_of

DAYS = [datetime.date(2025, 12, 20) + datetime.timedelta(3 * n) for n in range(14)]
ITEMS = [(day, ["hay", "farrier"][n % 2], 10.25 + n) for n, day in enumerate(DAYS)]
HAY = "SELECT sum(amount), min(date), max(date) FROM t WHERE description = 'hay'"


def listed(line, title="Costs to January 2026"):
    return f"{title}\n\n" + "".join(f"{line.format(day=day, what=what, cost=cost)}\n" for day, what, cost in ITEMS)


def asked(root, content, sql=HAY, name="t.txt"):
    return run("query_database", {"sql": sql}, workspace=folder(root, {name: content}))


@pytest.mark.parametrize("name", ["t.txt", "t.md"])
@pytest.mark.parametrize(
    "line",
    [
        "{day} {what} {cost}",
        "- {day:%d %b} - {what} £{cost}",
        "* **{day:%a %d %B}**: £{cost} {what}",
        "{day:%b %d, %Y}: {what}, ${cost}",
        "{day:%m/%d} {what} {cost}",
        "{day:%d/%m} {what} {cost} EUR",
    ],
)
def test_list_in_a_note_is_a_table(line, name, tmp_path):
    entry = asked(tmp_path, listed(line), name=name)
    assert all(gives(entry, value) for value in ("113.75", "2025-12-20", "2026-01-25"))
    assert not entry["notes"]


def test_newest_first_turns_the_year_back(tmp_path):
    title, _, *lines = listed("{day:%d %b} {what} {cost}").splitlines()
    assert gives(asked(tmp_path, "\n".join([title, *reversed(lines)])), "2025-12-20")


def test_year_that_is_nowhere_is_that_of_the_file_with_a_warning(tmp_path):
    desk = folder(tmp_path, {"t.txt": listed("{day:%d %b} {what} {cost}", title="Costs. The card expires in 2031")})
    os.utime(desk / "t.txt", (saved := datetime.datetime(2024, 6, 15).timestamp(), saved))
    entry = run("query_database", {"sql": HAY}, workspace=desk)
    assert gives(entry, "2023-12-20")
    assert "no year" in entry["notes"][0]


def test_figures_with_a_unit_have_their_own_column(tmp_path):
    entry = asked(tmp_path, listed("{day} {cost} litres of {what} for £20"), "SELECT sum(litres), sum(amount) FROM t")
    assert gives(entry, "234.5")
    assert gives(entry, "280")


@pytest.mark.parametrize(
    ("line", "cause"), [("  and oats £7.50", "no date are left out"), ("2026-01-02 hay £4 and £5", "not a number")]
)
def test_line_that_is_not_counted_is_warned_of(line, cause, tmp_path):
    content = listed("{day} {what} £{cost}").replace("2026-01-04", f"{line}\n2026-01-04")
    entry = asked(tmp_path, content, "SELECT sum(amount) FROM t")
    assert gives(entry, "234.5")
    assert cause in entry["notes"][0]


@pytest.mark.parametrize(
    "content",
    [listed("{day} saw the {what} at 10am"), "".join(f"1.{n} The fee is £{n}0.00\n" for n in range(1, 20))],
    ids=["a diary", "clauses"],
)
def test_other_lists_stay_notes(content, tmp_path):
    assert tables(tmp_path, {"t.txt": content}) == []


def printed(root, lines):
    """Each line has its cells by where they start on the page."""
    drawn = (
        f"BT /F 9 Tf {left} {740 - 14 * n} Td ({cell}) Tj ET"
        for n, line in enumerate(lines)
        for left, cell in zip((40, 120, 330, 420), line, strict=False)
        if cell
    )
    (root / "desk").mkdir()
    pdf(root / "desk/t.pdf", " ".join(drawn).encode())
    return root / "desk"


HEADER = ["Date", "Details", "Paid out", "Paid in"]
PRINTED = [[f"{day:%d %b}", what, *([f"{cost}", ""] if what == "hay" else ["", "50.00"])] for day, what, cost in ITEMS]
BOTH_WAYS = "SELECT sum(money_out), sum(money_in), count(DISTINCT date) FROM t"


def test_printed_statement_is_read_by_its_columns(tmp_path):
    top, end = (
        [["Statement of 2 February 2026"], ["Limit", "", "900.00"]],
        [["Total", "", "113.75"], ["Fee", "", "9.00"]],
    )
    desk = printed(tmp_path, [*top, HEADER, *PRINTED[:7], ["Page 1 of 2"], HEADER, *PRINTED[7:], *end])
    entry = run("query_database", {"sql": BOTH_WAYS}, workspace=desk)
    assert all(gives(entry, value) for value in ("113.75", "350", "14"))
    assert not entry["notes"]


@pytest.mark.parametrize(("dittos", "is_warned"), [(1, True), (5, False)])
def test_amount_with_no_date_is_of_the_day_above(dittos, is_warned, tmp_path):
    desk = printed(tmp_path, [["January 2026"], HEADER, PRINTED[0], *[["", "oats", "1.00"]] * dittos, *PRINTED[1:]])
    entry = run("query_database", {"sql": BOTH_WAYS}, workspace=desk)
    assert gives(entry, str(113.75 + dittos))
    assert gives(entry, "14")
    assert bool(entry["notes"]) == is_warned


def test_printed_amounts_with_no_header_are_no_table(tmp_path):
    entry = run("query_database", {"sql": "SELECT * FROM t"}, workspace=printed(tmp_path, PRINTED))
    assert "no such table" in entry["output"]


@pytest.mark.parametrize(
    ("gifts", "equation", "is_warned"),
    [(200, "11 + 12 + 13 = 36", True), (3, "11 + 12 + 13 = 36", False), (200, "11 + 12 = 23", False)],
)
def test_total_from_part_of_a_document_is_warned_of(gifts, equation, is_warned, tmp_path):
    content = "Gifts to the choir: 11, 12 and 13 at the concert.\n\n" + "Another friend gave something later.\n" * gifts
    answer = f"The gifts are {equation}\nAnswer: The gifts at the concert come to {equation[-2:]}."
    result = ask("What were the gifts to the choir?", answer, workspace=folder(tmp_path, {"choir.txt": content}))
    assert any("Not all of choir.txt" in note for note in result.notes) == is_warned


@pytest.mark.parametrize(("name", "is_the_card"), [("visa.txt", True), ("pony.txt", False)])
def test_visa_statement_is_the_card(name, is_the_card, tmp_path):
    desk = folder(tmp_path, {name: listed("{day} {what} {cost}")})
    result = ask(
        "How much did I spend on the card?", block(f"SELECT sum(amount) FROM {name[:4]}"), "234.5", workspace=desk
    )
    assert (not result.notes and "nothing called" not in result.answer) == is_the_card


@pytest.mark.parametrize(("title", "sign"), [("Credit limit", ""), ("Overdraft credit limit", "-")])
def test_purchases_are_money_out_on_a_card_and_on_an_account_with_a_limit(title, sign, tmp_path):
    rows = [[f"{day}", what, f"{sign}${cost * 3:.2f}"] for day, what, cost in ITEMS]
    paid = ["2026-01-30", "Online", "$90.00" if sign else "-$90.00"]
    desk = printed(tmp_path, [[title], ["Date", "Details", "Amount"], *rows, paid])
    entry = run("query_database", {"sql": "SELECT sum(money_out), sum(money_in) FROM t"}, workspace=desk)
    assert "[703.5, 90" in entry["output"]


def test_rows_that_pdfium_breaks_or_runs_together_are_read_by_their_place():
    statement = Path(__file__).parents[1] / "benchmarks/tasks/desks/student/discover/Statement-202604.pdf"
    *_, before, last, total = (" ".join(line.split()) for line in text_of(statement).split("\n"))
    assert (before, last) == ("04/29 04/29 LYFT *RIDE $48.03", "04/29 04/29 LYFT *RIDE $51.89")
    assert total == "Total purchases $947.14"


def test_run_is_a_word_of_the_running_log(tmp_path):
    desk = folder(tmp_path, dict.fromkeys(["driving.txt", "running.txt"], listed("{day} {what} {cost} km")))
    with Agent(model := stubborn("Your files do not say."), workspace=desk) as agent:
        agent.ask("How far did I run in January?")
    assert "CREATE TABLE running" in model.requests[0][-1].text


def test_deposits_and_withdrawals_in_sections_are_told_apart(tmp_path):
    header, rows = ["Date", "Details", "Amount"], [[f"{day}", what, f"{cost * 3}"] for day, what, cost in ITEMS]
    lines = [["Get a credit card"], ["Deposits"], header, *rows[:2], ["Withdrawals"], header, *rows[2:9]]
    desk = printed(tmp_path, [*lines, ["Withdrawals (continued)"], header, *rows[9:]])
    entry = run("query_database", {"sql": "SELECT section, count(*) FROM t GROUP BY 1"}, workspace=desk)
    assert '["Deposits", 2]\n["Withdrawals", 12]' in entry["output"]


@pytest.mark.parametrize(("one", "other", "has_sections"), [("Income", "Expenses", True), ("March", "April", False)])
def test_headings_of_a_list_are_its_sections_unless_they_are_months(one, other, has_sections, tmp_path):
    lines = listed("{day} {what} £{cost}", title=f"## {one}").splitlines()
    content = "\n".join([*lines[:4], f"## {other}", *lines[4:]])
    assert gives(asked(tmp_path, content, "SELECT count(*) FROM t WHERE section = 'Income'"), "2") == has_sections


@pytest.mark.parametrize("is_last", [True, False])
def test_entry_of_two_lines_is_one_row_wherever_its_amount_stands(is_last, tmp_path):
    lines = [["January 2026"], HEADER]
    for at, (day, what, cost) in enumerate(ITEMS):
        first, second = ["" if at % 3 == 1 else f"{day:%d %b}", "CARD PAYMENT"], ["", what]
        (second if is_last else first).append(f"{cost}")
        lines += [first, second]
    lines += [[f"{DAYS[-1]:%d %b}", "oats", "1.00"]] * 5
    sql = "SELECT sum(paid_out), count(*) FROM t WHERE details = 'CARD PAYMENT hay'"
    assert "[113.75, 7]" in run("query_database", {"sql": sql}, workspace=printed(tmp_path, lines))["output"]


def test_month_that_is_there_as_csv_and_as_pdf_counts_once_with_no_warning(tmp_path):
    desk = printed(tmp_path, [["January 2026"], HEADER, *PRINTED])
    (desk / "t.pdf").rename(desk / "bank-01.pdf")
    for month in ("01", "02"):
        (desk / f"bank-{month}.csv").write_text(f"{','.join(HEADER)}\n2026-{month}-20,hay,5.50,\n")
    entry = run("query_database", {"sql": "SELECT sum(paid_out) FROM bank"}, workspace=desk)
    assert gives(entry, "11")
    assert not entry["notes"]
