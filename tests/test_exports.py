"""An ordinary file is read right, or the user is told why not."""

import datetime
import io
import re
import zipfile

import openpyxl
import pytest
from pypdf import PdfReader
from rig import ask, database, folder, gives, gives_or_says_why, query, run, sent, stubborn, warned, workbook

from graph_agent import Agent
from graph_agent.testing import call

BANK = "Date,Payee,Amount\n2024-12-30,Oak,10\n2025-03-14,Oak,12\n2025-04-02,Elm,30\n"


def packed(parts):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return out.getvalue()


LOST = {
    "balance on": (
        "Date,Text,Amount\n2025-03-14,Deposit on sofa,-100\n2025-03-20,Balance on sofa,-650\n2025-03-21,Oak,-5\n",
        "-755",
    ),
    "label written once": ("Region,Amount\nNorth,10\n,20\n,30\nSouth,5\n", "65"),
    "average row": ("Name,Amount\nAda,10\nBo,20\nCy,30\nTotal,60\nAverage,20\n", "60"),
    "CR on a card statement": (
        "Date,Payee,Amount\n2025-03-14,Oak,100.00\n2025-03-15,Refund,30.00 CR\n2025-03-16,Elm,20.00\n",
        "90",
    ),
}


@pytest.mark.parametrize(("content", "total"), LOST.values(), ids=LOST)
def test_a_total_is_right_or_the_user_is_warned(content, total, tmp_path):
    """No real row is lost, and no summary row or refund is added in, without a note."""
    entry = query(tmp_path, content, "SELECT sum(amount) FROM t")
    assert gives(entry, total) or entry["notes"]


def test_a_total_in_the_table_beside_does_not_take_a_row(tmp_path):
    """With two tables side by side, one's total leaves the other's row in."""
    rows = [
        ["Expense", "Cost", None, "Income", "Amount"],
        ["Rent", 800, None, "Wages", 2000],
        ["Food", 200, None, "Gift", 50],
    ]
    rows += [["Fuel", 90, None, "Total", 2050], ["Gym", 30]]
    entry = run("query_database", {"sql": "SELECT sum(cost) FROM t"}, workspace=workbook(tmp_path, rows))
    assert gives(entry, "1120") or entry["notes"]


def test_a_last_row_with_only_a_name_is_counted(tmp_path):
    """The newest guest, whose other cells are still empty, is not a remark."""
    entry = query(
        tmp_path, "Name,Email,Paid\nAda,ada@example.org,5\nBo,bo@example.org,6\nCy,,\n", "SELECT count(*) FROM t"
    )
    assert "[3]" in entry["output"] or entry["notes"]


@pytest.mark.parametrize(
    ("content", "value"),
    [
        ("Date,Sort Code,Amount\n14/03/2025,30-12-80,5\n15/03/2025,30-12-80,6\n", "30-12-80"),
        ("Release,Bugs\n1.2.10,3\n1.3.11,4\n", "1.2.10"),
        ("Section,Title\n1.1,Rent\n1.9,Pets\n1.10,Keys\n", "1.10"),
        ("Name,Date of birth\nAda,14/03/58\nBo,21/07/85\n", "1958-03-14"),
    ],
    ids=["sort code", "version", "section 1.10", "born in 58"],
)
def test_a_cell_is_not_retyped_into_another_value(content, value, tmp_path):
    """A code stays as written, and nobody is born in 2058, or a note says so."""
    entry = query(tmp_path, content, "SELECT * FROM t")
    assert value in entry["output"] or entry["notes"]


def test_ticked_cells_can_be_counted(tmp_path):
    """A workbook's TRUE equals SQL's TRUE, or the user is warned."""
    entry = run(
        "query_database",
        {"sql": "SELECT sum(paid = TRUE) FROM t"},
        workspace=workbook(tmp_path, [["Name", "Paid"], ["Ada", True], ["Bo", False]]),
    )
    assert gives(entry, "1") or entry["notes"]


def test_hours_over_a_day_sort_as_lengths(tmp_path):
    """In a timesheet, 37:30 is more than 8:00."""
    rows = [["Name", "Hours"], ["Ada", datetime.timedelta(hours=37.5)], ["Bo", datetime.timedelta(hours=8)]]
    entry = run(
        "query_database", {"sql": "SELECT name FROM t ORDER BY hours DESC LIMIT 1"}, workspace=workbook(tmp_path, rows)
    )
    assert "Ada" in entry["output"] or entry["notes"]


@pytest.mark.parametrize("payee", ["OAK  STORES", "OAK\xa0STORES"], ids=["two spaces", "no-break space"])
def test_a_value_matches_as_the_model_was_shown_it(payee, tmp_path):
    """The comparison that is handed to the model finds the rows."""
    root = folder(tmp_path, {"bank.csv": f"Payee,Amount\n{payee},-5\n{payee},-6\nElm,-1\n"})
    model = stubborn("I do not know.")
    Agent(model, workspace=root).ask("What did I pay Oak Stores?")
    hint = sent(model).partition("bank.payee = ")[2].split("'")[1]
    assert gives(
        run("query_database", {"sql": f"SELECT sum(amount) FROM bank WHERE payee = '{hint}'"}, workspace=root),
        "-11",
    )


def test_a_folders_first_table_can_be_queried_in_an_open_chat(tmp_path):
    """A CSV saved into the folder during a chat is a table."""
    root = folder(tmp_path, {"notes.md": "Hello\n"})
    with Agent(
        stubborn("Hello.", call("query_database", sql="SELECT sum(amount) FROM t"), "Done."), workspace=root
    ) as agent:
        first = agent.ask("Hi")
        root = folder(tmp_path, {"t.csv": "name,amount\nAda,50\n"})
        assert agent.ask("Add up t.csv", first.thread).trace[0]["status"] == "ok"


@pytest.mark.parametrize(
    ("where", "value"),
    [("date < '2025-04-01'", "-12"), ("strftime('%Y-%m', date) = '2025-04'", "-35")],
    ids=["before", "month"],
)
def test_a_date_without_separators_is_a_date(where, value, tmp_path):
    """A date column of 20250314 becomes ISO text, so that a filter by date picks the right rows."""
    content = "Date,Payee,Amount\n20250314,Oak,-12.00\n20250402,Elm,-30.00\n20250419,Fir,-5.00\n"
    assert gives(query(tmp_path, content, f"SELECT sum(amount) FROM t WHERE {where}"), value)


def test_a_cast_to_date_does_not_drop_the_filter(tmp_path):
    """CAST('2025-04-01' AS DATE), which SQLite makes 2025, gives the right rows or is named."""
    entry = query(tmp_path, BANK, "SELECT sum(amount) FROM t WHERE date >= CAST('2025-04-01' AS DATE)")
    assert gives_or_says_why(entry, "30", r"\bcast\b|date\(")


def test_subtracting_dates_is_not_subtracting_years(tmp_path):
    """One date minus another gives the days between them, or an error or note that points to julianday."""
    assert gives_or_says_why(query(tmp_path, BANK, "SELECT max(date) - min(date) AS days FROM t"), "93", "julianday")


def test_a_second_line_belongs_to_its_transaction(tmp_path):
    """A line with only a description continues the row above, or a note says that such lines are there."""
    content = "Date,Description,Out,In\n"
    content += "".join(
        f"2025-03-1{n},CARD PURCHASE,{n}.50,\n,{shop}\n"
        for n, shop in enumerate(["Oak Cabs", "Elm Deli", "Oak Cabs", "Fir Books"], 1)
    )
    entry = query(tmp_path, content, "SELECT sum(out) FROM t WHERE description LIKE '%Oak Cabs%'")
    assert gives(entry, "5") or entry["notes"]


@pytest.mark.parametrize(
    ("encoding", "payee"), [("gbk", "城南书店"), ("cp1251", "Аптека у моста"), ("cp1250", "Řeznictví Čech")]
)
def test_another_code_page_is_not_silently_garbled(encoding, payee, tmp_path):
    """Text that is not Windows-1252 is decoded right, or a note says that the encoding was guessed."""
    content = f"Payee;Amount\n{payee};-12,50\n{payee};-3,00\n".encode(encoding)
    entry = query(tmp_path, content, "SELECT payee FROM t")
    assert payee in entry["output"] or re.search("encoding|UTF-8|1252", f"{entry['output']} {entry['notes']}")


def test_months_can_head_columns(tmp_path):
    """A budget with dates as its headings keeps them as column names, and the heading is no row of data."""
    book = openpyxl.Workbook()
    for row in [
        ["Item", *(datetime.date(2025, month, 1) for month in (1, 2, 3))],
        ["Rent", 500, 500, 520],
        ["Food", 210, 190, 230],
    ]:
        book.active.append(row)
    book.save(tmp_path / "budget.xlsx")
    entry = run("query_database", {"sql": "SELECT * FROM budget"}, workspace=tmp_path)
    assert ("2025" in entry["output"].splitlines()[0], "[2 rows]" in entry["output"]) == (True, True)


def test_an_old_workbook_is_read_or_refused_with_a_way_out(tmp_path):
    """An .xls workbook that cannot be read is not just "a binary file": the error says to save it as XLSX or CSV."""
    root = folder(tmp_path, {"bank.xls": bytes.fromhex("d0cf11e0a1b11ae1") + bytes(1016)})
    assert re.search(r"(?i)xlsx|csv|damaged", run("read_file", {"path": "bank.xls"}, workspace=root)["output"])


def test_numbered_clauses_keep_their_numbers(tmp_path):
    """Word's automatic numbers are read, so that "clause 2" can be found."""
    w = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    item = (
        '<w:p><w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr><w:r><w:t>{}</w:t></w:r></w:p>'
    )
    level = '<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>'
    parts = {
        "word/document.xml": f"<w:document {w}><w:body>{item.format('Rent is due monthly.')}"
        f"{item.format('No pets.')}</w:body></w:document>",
        "word/numbering.xml": f'<w:numbering {w}><w:abstractNum w:abstractNumId="0">{level}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>',
    }
    output = run("read_file", {"path": "lease.docx"}, workspace=folder(tmp_path, {"lease.docx": packed(parts)}))[
        "output"
    ]
    assert re.search(r"2\W+No pets", output)


def test_sql_in_a_code_fence_runs(tmp_path):
    """A query that the model wrapped in a Markdown fence runs without another round."""
    assert gives(query(tmp_path, BANK, "```sql\nSELECT sum(amount) FROM t;\n```"), "52")


def test_a_spreadsheet_that_is_no_table_is_mentioned(tmp_path):
    """A bank's text export named .xls is a table, or the user is told that it was not read as one."""
    root = folder(tmp_path, {"bank.xls": BANK.replace(",", "\t")})
    result = ask("How much did I spend?", "I found no spending in your files.", workspace=root)
    assert warned(result) or gives(run("query_database", {"sql": "SELECT sum(amount) FROM bank"}, workspace=root), "52")


def test_a_share_is_not_cut_to_a_whole_number(tmp_path):
    """SQLite divides whole numbers to a whole number: 1 of 3 is not 0%."""
    entry = query(tmp_path, BANK, "SELECT sum(payee = 'Elm') / count(*) * 100 FROM t")
    assert "33.3" in entry["output"] or entry["notes"] or entry["status"] != "ok"


@pytest.mark.parametrize(
    "name", ["Receipt 2026-05-09 at 9.41.00\u202fAM.txt", "議事録\u30002026.txt", "my\xa0notes.txt"]
)
def test_a_file_with_a_unicode_space_is_seen(tmp_path, name):
    entry = run("search_files", {"text": "boiler"}, workspace=folder(tmp_path, {name: "The boiler was serviced."}))
    assert "boiler" in entry["output"], entry


def pdf(path, content, form=b""):
    def stream(head, data):
        return b"<<%s /Length %d>>\nstream\n%s\nendstream" % (head, len(data), data)

    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R"
        b"/Resources<</Font<</F 5 0 R>>/XObject<</X 6 0 R>>>>>>",
        stream(b"", content),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/MacRomanEncoding>>",
        stream(b"/Type/XObject/Subtype/Form/BBox[0 0 612 792]/Resources<</Font<</F 5 0 R>>>>", form),
    ]
    out, offsets = b"%PDF-1.4\n", []
    for number, body in enumerate(objects, 1):
        offsets.append(len(out))
        out += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    table = b"xref\n0 7\n0000000000 65535 f \n" + b"".join(b"%010d 00000 n \n" % at for at in offsets)
    path.write_bytes(out + table + b"trailer<</Size 7/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF" % len(out))
    return path


HEAD, BODY = b"BT /F 12 Tf 72 720 Td (Statement) Tj ET ", b"BT /F 12 Tf 72 600 Td (Amount due 412.50) Tj ET"


@pytest.mark.parametrize(
    ("content", "form"),
    [(HEAD + b"BT /F 12 Tf 0 1 -1 0 300 100 Tm (Amount due 412.50) Tj ET", b""), (HEAD + b"/X Do", BODY)],
    ids=["rotated", "xobject"],
)
def test_pdf_text_is_not_lost(tmp_path, content, form):
    assert "412.50" in PdfReader(pdf(tmp_path / "a.pdf", content, form)).pages[0].extract_text()
    entry = run("read_file", {"path": "a.pdf"}, workspace=tmp_path)
    assert "412.50" in entry["output"], (entry["output"], entry["notes"])


def test_pdf_ligatures_are_searchable(tmp_path):
    pdf(tmp_path / "a.pdf", b"BT /F 12 Tf 72 720 Td (The of\\336ce opens at nine) Tj ET")
    assert "nine" in run("search_files", {"text": "office"}, workspace=tmp_path)["output"]


def test_docx_cells_merged_downwards_keep_their_columns(tmp_path):
    def cell(text, merge=""):
        return f"<w:tc><w:tcPr>{merge}</w:tcPr><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:tc>"

    rows = [
        cell("Region") + cell("Paid") + cell("Owed"),
        cell("North", '<w:vMerge w:val="restart"/>') + cell(10) + cell(20),
        cell("", "<w:vMerge/>") + cell(30) + cell(40),
    ]
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as z:
        z.writestr(
            "word/document.xml",
            '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body><w:tbl>'
            + "".join(f"<w:tr>{r}</w:tr>" for r in rows)
            + "</w:tbl></w:body></w:document>",
        )
    output = run("read_file", {"path": "a.docx"}, workspace=tmp_path)["output"]
    assert len({line.count("|") for line in output.splitlines()}) == 1, output


def test_csv_with_a_long_cell(tmp_path):
    root = folder(tmp_path, {"t.csv": "id,body\n1,a\n2," + "x" * 140_000 + "\n"})
    entry = run("query_database", {"sql": "SELECT count(*) FROM t"}, workspace=root)
    assert "quote" not in entry["output"], entry["output"]


def test_an_rtree_table_can_be_read(tmp_path):
    db = database(tmp_path, "CREATE VIRTUAL TABLE t USING rtree(a, b, c); INSERT INTO t VALUES (7, 1, 2);")
    assert gives(run("query_database", {"sql": "SELECT a FROM t"}, sqlite=db), "7")


def lines_as_pdf(path, lines):
    return pdf(
        path, b" ".join(b"BT /F 10 Tf 72 %d Td (%s) Tj ET" % (700 - 14 * n, line) for n, line in enumerate(lines))
    )


@pytest.mark.parametrize(("last_balance", "is_a_table"), [(b"135.00", True), (b"136.00", False)])
def test_statement_in_a_pdf_is_a_table_only_if_its_balance_proves_it(last_balance, is_a_table, tmp_path):
    rows = [b"Brought forward 100.00", b"14/03/2025 Oak 10.00 90.00", b"15/03/2025 Pay 50.00 140.00"]
    lines_as_pdf(tmp_path / "bank.pdf", [*rows, b"16/03/2025 Elm 5.00 " + last_balance])
    assert gives(run("query_database", {"sql": "SELECT sum(amount) FROM bank"}, workspace=tmp_path), "35") == is_a_table


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<style>p {}</style><p>The fee is &pound;40.</p>"),
        (
            "a.eml",
            "Subject: Fee\nContent-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n"
            "The fee is =C2=A340.",
        ),
    ],
)
def test_page_and_email_are_documents(name, content, tmp_path):
    output = run("read_file", {"path": name}, workspace=folder(tmp_path, {name: content}))["output"]
    assert (output.endswith("The fee is £40."), "{" in output) == (True, False)


@pytest.mark.parametrize(
    ("last", "total"), [("Итого,,165", "165"), ("Dee,York,166", "331"), ("Average,,55", "165"), ("Dee,York,55", "220")]
)
def test_summary_row_proves_itself_by_its_arithmetic(last, total, tmp_path):
    entry = query(tmp_path, f"Name,Town,Paid\nAda,York,40\nBo,Hull,50\nCy,Bath,75\n{last}\n", "SELECT sum(paid) FROM t")
    assert (gives(entry, total), entry["notes"]) == (True, [])


@pytest.mark.parametrize(
    ("content", "value"),
    [
        ("Invoice no,Sum\n20250101,1\n20250102,2\n", "20250101"),
        ("Date,Sum\n14.03.25,1\n15.03.25,2\n", "2025-03-14"),
        ("Nap,Sum\n2019.04.19.,1\n2019.04.20.,2\n", "2019-04-19"),
        ("Posted,Sum\n20091224120000[0:GMT],1\n20091225120000[0:GMT],2\n", "2009-12-24"),
        ("Date,Sum\n45730,1\n45736,2\n", "2025-03-14"),
        ("Paid to date,Sum\n45730,1\n45736,2\n", "45730"),
        ("Opens,Sum\n08:30,1\n23:15,2\n", "08:30"),
        ("Payee,Sum\nCafé Müller,1\n".encode("cp1252"), "Café Müller"),
    ],
)
def test_cell_with_one_reading_keeps_it_and_gets_no_note(content, value, tmp_path):
    entry = query(tmp_path, content, "SELECT * FROM t")
    assert (str(entry["data"]["rows"][0][0]), entry["notes"]) == (value, [])


@pytest.mark.parametrize(
    ("text", "encoding", "is_noted"),
    [("Аренда", "cp1251", True), ("Аренда", "utf-8", False), ("Аренда", "utf-16", False), ("Café", "cp1252", False)],
)
def test_note_that_may_be_garbled_says_which_encoding_was_assumed(text, encoding, is_noted, tmp_path):
    notes = folder(tmp_path, {"rent.txt": f"The rent is 900. {text}".encode(encoding)})
    found = [
        ask("What is my rent?", "It is 900.", workspace=notes).notes,
        run("read_file", {"path": "rent.txt"}, workspace=notes)["notes"],
        run("search_files", {"text": "rent"}, workspace=notes)["notes"],
    ]
    assert ["windows-1252 was assumed" in " ".join(each) for each in found] == [is_noted] * 3
