"""Bills, invoices and payslips, each in a file of its own."""

import pytest
from rig import ask, folder, gives, run
from test_queries import block
from test_within import tables

TOTAL = "SELECT sum(total_due), count(*) FROM bills"
LAYOUTS = {
    "txt": "Water Co\nAccount: W-1        Bill date: {day}\nVAT @ 5%     £1.00\nTotal due    £{total}\n",
    "md": "# Water Co\n\n**Bill date:** {day}\n\n| Item | Price |\n|---|---|\n| **Total due** | **£{total}** |\n",
    "html": "<p>Bill date: {day}</p><table><tr><td>Total due</td><td>£{total}</td></tr></table>",
    "eml": "From: Water Co\nSubject: Your bill\n\nBill date: {day}\nTotal due £{total}\n",
}


def bills(ending="txt", months=range(1, 6), more=""):
    texts = {month: LAYOUTS[ending].format(day=f"{month + 12}/0{month}/2026", total=f"{month}0.50") for month in months}
    return {f"bills/2026/{month:02}.{ending}": text + more.format(month=month) for month, text in texts.items()}


def asked(root, files, sql=TOTAL):
    return run("query_database", {"sql": sql}, workspace=folder(root, files))


@pytest.mark.parametrize("ending", ["txt", "md", "html", "eml"])
def test_bills_are_one_table(ending, tmp_path):
    files = {name: text.replace("£", "$") for name, text in bills(ending).items()}
    entry = asked(tmp_path, files, f"{TOTAL} WHERE month >= '2026-02'")
    assert gives(entry, "142")
    assert not entry["notes"]


def test_table_follows_a_changed_a_new_and_a_deleted_bill(tmp_path):
    assert gives(asked(tmp_path, bills()), "152.5")
    assert gives(
        asked(tmp_path, {"bills/2026/03.txt": bills()["bills/2026/03.txt"].replace("30.50", "31.75")}), "153.75"
    )
    assert gives(asked(tmp_path, bills(months=[6])), "214.25")
    (tmp_path / "workspace/bills/2026/02.txt").unlink()
    assert gives(asked(tmp_path, {}), "193.75")


def test_figure_for_the_year_to_date_does_not_replace_the_bills_own(tmp_path):
    assert gives(asked(tmp_path, bills(more="So far this year\nTotal due    £{month}00.00\n")), "152.5")


@pytest.mark.parametrize(
    ("content", "cause"), [(bills()["bills/2026/02.txt"], "count once"), ("Nothing to pay this month.", "left out")]
)
def test_file_that_is_not_counted_is_named(content, cause, tmp_path):
    entry = asked(tmp_path, bills() | {"bills/2026/09.txt": content})
    assert gives(entry, "152.5")
    assert cause in entry["notes"][0]
    assert "09.txt" in entry["notes"][0]


def test_two_kinds_in_one_folder_stay_apart(tmp_path):
    slips = {
        f"bills/2026/pay {n}.txt": f"Paid on: 2026-0{n}-25\nTax: 2{n}.00\nTotal due: 900.00\n" for n in range(1, 5)
    }
    assert tables(tmp_path, bills() | slips) == ["bills", "bills_pay"]
    assert gives(asked(tmp_path, {}), "152.5")


@pytest.mark.parametrize(
    "files",
    [
        bills(months=[1, 2, 3]),
        {f"{n}.md": f"title: Walk {n}\ndate: 2026-03-0{n}\ntags: out\n\nIt cost £{n} to park.\n" for n in range(1, 9)},
        {f"{word}.txt": f"{word} fee: £5.00\n{word} day: Monday\n" for word in ("Gym", "Pool", "Choir", "Chess")},
    ],
    ids=["too few", "no money under a label", "other labels"],
)
def test_other_documents_make_no_table(files, tmp_path):
    assert tables(tmp_path, files) == []


def test_secret_field_is_hidden_in_the_table(tmp_path):
    entry = asked(tmp_path, bills(more="Password: hunter2\n"), "SELECT * FROM bills")
    assert "[hidden]" in entry["output"]
    assert "hunter2" not in entry["output"]


def test_labels_may_stand_over_their_values(tmp_path):
    layout = "Account    Bill date     Total due\n5521-09    2026-0{0}-18    ${0}0.50\nPlan    $9.00\n"
    assert gives(asked(tmp_path, {f"bills/{n}.txt": layout.format(n) for n in range(1, 6)}), "152.5")


def test_first_of_several_lines_is_not_taken_for_the_bills_own(tmp_path):
    files = bills(more="Units    Rate    Cost\n{month}    1.00    {month}.00\n7    2.00    14.00\n")
    assert "no such column" in asked(tmp_path, files, "SELECT sum(cost) FROM bills")["output"]


@pytest.mark.parametrize(("count", "is_warned"), [(3, False), (40, True)])
def test_total_from_some_of_the_bills_is_warned_of(count, is_warned, tmp_path):
    text = "Bill number: {0}\nTotal due: $9.00\nThe garden tap ran for 1{0} hours."
    desk = folder(tmp_path, {f"bills/{n}.txt": text.format(n) for n in range(count)})
    answer = "The garden tap ran 10 + 11 + 12 = 33\nAnswer: The garden tap ran for 33 hours."
    notes = ask("How long does the garden tap run?", answer, workspace=desk).notes
    assert any("files like it" in note for note in notes) == is_warned


def test_invoices_for_different_things_are_one_table(tmp_path):
    jobs = ["Logo: £5.00\nFlyer: £5.00", "Photos: £5.00\nWebsite: £5.00"]
    files = {f"bills/INV-{n}.txt": f"No: {n}\nTo: Moss\n{jobs[n % 2]}\nTotal due: £10.00" for n in range(8)}
    assert gives(asked(tmp_path, files, "SELECT sum(total_due) FROM bills_inv"), "80")


@pytest.mark.parametrize(
    ("figure", "expected"),
    [
        ("sum(due + rent + water)", 366),
        ("sum(water) + sum(due)", 366),
        ("sum(due + late_fee)", 372),
        ("sum(rent + water)", 366),
    ],
)
def test_total_is_not_added_to_its_own_parts(figure, expected, tmp_path):
    content = "Due,Rent,Water,Late fee\n" + "".join(f"{100 + 11 * n},100,{11 * n},{n}\n" for n in (1, 2, 3))
    desk = folder(tmp_path, {"t.csv": content})
    assert ask("What did I pay?", block(f"SELECT {figure} FROM t"), "Done.", workspace=desk).table["rows"] == [
        [expected]
    ]


def test_quotes_among_the_invoices_are_left_out_and_said(tmp_path):
    names = [*(f"Invoice {n}" for n in range(5)), "Quote 7"]
    desk = folder(tmp_path, {f"bills/{name}.txt": f"To: {name[-1]} High St\nTotal due: £10.00" for name in names})
    result = ask("What have I billed?", block("SELECT sum(total_due) FROM bills"), "It is 50.", workspace=desk)
    assert result.table["rows"] == [[50]]
    assert "quote" in result.answer
