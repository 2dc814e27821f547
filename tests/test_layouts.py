"""Sheets as people lay them out by hand, and where the same look means something else."""

import datetime

import openpyxl
import pytest
from rig import ask, database, folder, run, sent, stubborn
from test_queries import block

from graph_agent import Agent

FILES = {
    "plan.csv": ",Q1,,Q2,\nTeam,Budget,Actual,Budget,Actual\nSales,100,110,120,90\nOps,200,190,210,230\n",
    "marks.csv": "Pupil,Maths,Maths,Art,Art\n,Autumn,Spring,Autumn,Spring\nAnn,61,70,55,58\nBo,72,68,80,85\n",
    "assets.csv": 'Item,As of,As of\n,"June 30, 2025","June 30, 2024"\nOwned:,,\nCash,62,45\n'
    "Stock,30,35\nVans,9,7\nLand,$—,$—\n",
    "budget.csv": "Item,Plan,Spent\nHome,,\nRent,900,900\nGas,90,104\n,,\nFood,,\nShops,400,452\nCafes,100,161\n",
    "kitty.csv": "Income\nDate,From,Amount\n2026-01-13,Subs,400\n2026-01-20,Raffle,120\n\n"
    "Expenses\nDate,To,Amount\n2026-01-14,Hall,80\n2026-01-21,Ink,35\n",
    "report.csv": ",Date,Amount\nAcme,,\n,2026-01-13,100\n,2026-01-15,50\nTotal for Acme,,150\n"
    "Birch,,\n,2026-01-14,70\n,2026-01-19,30\nTotal for Birch,,100\n",
    "work.csv": "Date,Client,Task,Hours\n2026-02-03,Acme,Logo,2\n,,Call,1\n,Birch,Site,3\n2026-02-14,Acme,Logo,4\n"
    ",,Print,8\n2026-03-02,Cole,Menu,16\n,,Photos,32\n",
    "flow.csv": "Line,Jan,Feb,Mar\nSales,1200.50,1400,1100\nRent,-500,-500,-500\nWages,-450.25,-470,-430\n",
    "bills.csv": "Bill,2026-01-01,2026-02-01,2026-03-01\nGas,80,75,60\nWater,30,30,31\n",
    "years.csv": "Line,2025,2024,2025 target\nSales,1224,900,7\nRent,-500.50,-400,8\nFees,-20.25,-30,9\nFees,0,0,0\n",
    "register.csv": "Name,2026-01-07,2026-01-14,2026-01-21\nAnn,x,x,\nBo,,X,\nCy,x,x,x\n",
    "crops.csv": "Crop,Weight\nBeans,450 g\nBeans,1.2 kg\nKale,6 kg\nPeas,300g\n",
    "trip.csv": "What,Amount,Currency,Cost in GBP\nHotel,120,EUR,100\nTrain,45,GBP,45\nTaxi,24,EUR,20\n",
    "paid.csv": "Id,Date,Amount\nT1001,2026-01-13,120\nT1002,2026-01-14,45\nT1002,2026-01-14,45\nT1003,2026-01-16,22\n",
    "form.csv": 'Name,Helps with\nAnn,Cakes\nBo,"Cakes, Raffle"\nCy,Gate\nDi,"Raffle, Gate"\n',
    "clients.csv": "Client,Fee\nAcme,1\nACME Ltd,2\nAcme Ltd.,4\nAcme Tools,8\nA+,16\nA,32\n",
    "till.csv": "Type,Item,Amount\nSale,Mug,12\nSale,Vase,40\nRefund,Mug,12\nSale,Bowl,18\n",
    "owed.csv": "Client,Paid on\n" + "Ann,2026-01-20\n" * 4 + "Bo,unpaid\n",
    "week.csv": "Who,Mon,Tue,Wed\nAnn,8,8,4\nBo,8,hol,8\nCy,1,2,3\nDi,4,4,4\n",
    "water.csv": "Date,Reading\n" + "".join(f"2026-0{n}-28,{n * n + 10 * n}\n" for n in range(1, 9)),
    "gas.csv": "Date,Reading\n"
    + "".join(f"2026-0{n}-28,{value}\n" for n, value in enumerate([800, 830, 850, 890, 5, 25, 55, 65], 1)),
    "slips.csv": "Date,Pay YTD\n" + "".join(f"2026-0{n}-01,{n * n + 99 * n}\n" for n in range(1, 9)),
    "moves.csv": "Part,Way,Qty\nBolt,IN,50\nBolt,OUT,20\nNut,IN,30\nNut,OUT,5\n",
    "bank.csv": "Date,Category,Amount\n2026-01-13,Food,-20.50\n2026-01-14,Transfer,-200\n2026-01-15,Pay,900\n",
    # These only look like those.
    "subs.csv": "Name,Paid,On\nAnn,,\nBo,20,2026-01-02\nCy,20,2026-01-03\nDi,,\nEd,20,2026-01-05\nFlo,20,2026-01-06\n",
    "gifts.csv": "Donor,Gift,Way\nAnn,5,Cash\n,7,Box\nBo,9,Cash\nCy,11,Card\nDi,13,Card\n,15,Box\nEd,17,Cash\n",
    "card.csv": "Posted,Shop,Amount\n2026-01-02,Oak,5\n2026-01-03,Elm,7\n2026-02-04,Ash,9\n,Fir,11\n,Yew,13\n",
    "coffee.csv": "Date,What,Amount\n2026-01-13,Latte,3\n2026-01-13,Latte,3\n2026-01-14,Tea,2\n2026-01-15,Bun,4\n",
    "towns.csv": 'Name,Town\nAnn,Paris\nBo,"Paris, Texas"\nCy,"Troy, Ohio"\nDi,Rome\n',
    "pulse.csv": "Date,Reading\n"
    + "".join(f"2026-0{n}-28,{value}\n" for n, value in enumerate([60, 62, 65, 70, 61, 64, 66, 71], 1)),
    "fares.csv": "Type,Fare\nSingle,3\nReturn,5\nRefund,7\nSingle,3\n",
    "dogs.csv": "Dog,Abandoned,Cancelled\nRex,1,0\nFly,0,0\nJet,0,1\nTip,0,0\nMax,0,0\n",
    "joined.csv": "Joined,Name,Paid\n2026-01-13,Ann,20\n,Bo,\n2026-01-14,Cy,20\n2026-01-15,Di,20\n",
    "ages.csv": "Name,Year,2025\nAnn,2025,7\nBo,2024,9\nCy,2025,11\n",
}


def answered(tmp_path, question, sql, line="{}"):
    name = sql.partition(" FROM ")[2].split()[0] + ".csv"
    text = "".join(f"{line.format(each)}\n" for each in FILES[name].splitlines())
    return ask(question, block(sql), "Done.", workspace=folder(tmp_path, {name: text}))


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ("SELECT sum(q2_actual), sum(budget) FROM plan", [[320, 300]]),
        ("SELECT art_spring FROM marks WHERE pupil = 'Bo'", [[85]]),
        ("SELECT sum(as_of_june_30_2024) FROM assets", [[87]]),
        ("SELECT count(*), sum(spent) FROM budget WHERE section = 'Food'", [[2, 613]]),
        ("SELECT section, sum(amount) FROM kitty GROUP BY 1", [["Expenses", 115], ["Income", 520]]),
        ("SELECT sum(amount) FROM report WHERE section = 'Birch'", [[100]]),
        ("SELECT sum(hours) FROM work WHERE client = 'Acme'", [[15]]),
        ("SELECT month, sum(hours) FROM work GROUP BY 1", [["2026-02", 18], ["2026-03", 48]]),
        ("SELECT date FROM work WHERE task = 'Photos'", [["2026-03-02"]]),
        ("SELECT name, total FROM register", [["Ann", 2], ["Bo", 1], ["Cy", 3]]),
        ("SELECT sum(weight) FROM crops WHERE crop = 'Beans'", [[1.65]]),
        ("SELECT 2025 - '2024', 2025_target FROM years WHERE line = 'Sales'", [[324, 7]]),
        ("SELECT sum(amount) FROM trip", [[144, "EUR"], [45, "GBP"]]),
        ("SELECT sum(amount) FROM paid", [[187]]),
        ("SELECT count(*) FROM form WHERE helps_with = 'Cakes'", [[2]]),
        ("SELECT sum(fee) FROM clients WHERE client = 'Acme'", [[7]]),
        ("SELECT sum(fee) FROM clients GROUP BY client ORDER BY 1", [[7], [8], [16], [32]]),
        ("SELECT sum(amount) FROM till", [[70]]),
        ("SELECT client FROM owed WHERE paid_on IS NULL", [["Bo"]]),
        ("SELECT total FROM week WHERE who = 'Bo'", [[16]]),
        ("SELECT sum(reading) FROM water", [[133]]),
        ("SELECT sum(reading) FROM gas", [[150]]),
        ("SELECT sum(pay_ytd) FROM slips", [[856]]),
        ("SELECT CAST(hours AS INTEGER) / 4 FROM work WHERE task = 'Site'", [[0.75]]),
        ("SELECT count(*) FROM dogs", [[4]]),
        ("SELECT avg(reading) FROM pulse", [[64.875]]),
        ("SELECT sum(fare) FROM fares", [[18]]),
        ("SELECT name FROM subs WHERE paid IS NULL", [["Ann"], ["Di"]]),
        ("SELECT name FROM joined WHERE paid IS NULL", [["Bo"]]),
        ('SELECT sum(gift) FROM gifts WHERE way = "cash"', [[31]]),
        ('SELECT sum(gift) FROM gifts WHERE way IN ("cash", "box")', [[53]]),
        ('SELECT item FROM budget WHERE plan = "spent"', [["Rent"]]),
        ("SELECT sum(gift) FROM gifts WHERE donor = 'Ann'", [[5]]),
        ("SELECT count(posted) FROM card", [[3]]),
        ("SELECT sum(amount) FROM coffee", [[12]]),
        ("SELECT count(*) FROM towns WHERE town = 'Paris'", [[1]]),
        ("SELECT sum(cost_in_gbp) FROM trip", [[165]]),
        ("SELECT sum(2025) FROM ages WHERE year = 2025", [[18]]),
        ("SELECT count(*) FROM ages WHERE year IN (2025, '2025')", [[2]]),
    ],
)
def test_query_gets_what_a_person_reads_in_the_sheet(sql, rows, tmp_path):
    result = answered(tmp_path, "Und?", sql)
    assert result.table["rows"] == rows
    assert not any("taken as empty" in note for note in result.notes)


@pytest.mark.parametrize("line", [",{}", "{},,", ",,{},"])
@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ("SELECT sum(q2_actual) FROM plan", [[320]]),
        ("SELECT section, sum(amount) FROM kitty GROUP BY 1", [["Expenses", 115], ["Income", 520]]),
        ("SELECT sum(hours) FROM work WHERE client = 'Acme'", [[15]]),
        ("SELECT name FROM subs WHERE paid IS NULL", [["Ann"], ["Di"]]),
    ],
)
def test_empty_columns_beside_a_table_change_nothing(sql, rows, line, tmp_path):
    assert answered(tmp_path, "Und?", sql, line).table["rows"] == rows


@pytest.mark.parametrize(
    ("name", "sql", "rows"),
    [
        ("work.csv", "SELECT sum(hours) FROM work WHERE client = 'Acme'", [[15]]),
        ("subs.csv", "SELECT name FROM subs WHERE paid IS NULL", [["Ann"], ["Di"]]),
    ],
)
def test_title_in_the_margin_changes_nothing(name, sql, rows, tmp_path):
    text = "Spring 2026\n\n" + "".join(f",{line}\n" for line in FILES[name].splitlines())
    result = ask("Und?", block(sql), "Done.", workspace=folder(tmp_path, {name: text}))
    assert (result.table["rows"], "row 1 (a title)" in result.trace[0]["output"]) == (rows, True)


def test_margin_keeps_the_columns_numbers_and_a_late_note_in_it(tmp_path):
    rows = ",Oak,5\n" * 300
    desk = folder(tmp_path, {"plain.csv": rows, "noted.csv": f"{rows}check,Elm,7\n"})
    sql = "SELECT (SELECT sum(column_3) FROM plain), sum(column_3), max(column_1) FROM noted"
    assert ask("Und?", block(sql), "Done.", workspace=desk).table["rows"] == [[1500, 1507, "check"]]


def test_sum_of_several_currencies_comes_with_no_total(tmp_path):
    assert "189" not in answered(tmp_path, "What did it cost?", "SELECT sum(amount) FROM trip").trace[0]["output"]


def test_duplicate_is_never_left_out_in_silence(tmp_path):
    answer = answered(tmp_path, "What was paid?", "SELECT sum(amount) FROM paid").answer
    assert "leaves out 1 row where entry is a duplicate, which would add 45" in answer


def test_exports_that_overlap_count_a_payment_once(tmp_path):
    rows = [f"T100{day},2026-01-{day:02},{2**day}\n" for day in range(1, 7)]
    files = {f"pay {n}.csv": "Id,Date,Amount\n" + "".join(part) for n, part in ((1, rows[:4]), (2, rows[2:]))}
    result = ask("What was paid?", block("SELECT sum(amount) FROM pay"), "Done.", workspace=folder(tmp_path, files))
    assert (result.table["rows"], result.notes) == ([[126]], [])


def test_label_is_not_carried_from_one_file_into_the_next(tmp_path):
    files = {
        "log 1.csv": "Who,Task,Hours\nAnn,Dig,1\n,Sow,2\n,Hoe,4\nBo,Dig,8\n,Mow,16\n",
        "log 2.csv": "Who,Task,Hours\nCy,Dig,32\n,Sow,64\nDi,Hoe,128\n,Mow,256\n",
    }
    sql = "SELECT who, sum(hours) FROM log GROUP BY who"
    result = ask("Hours by person?", block(sql), "Done.", workspace=folder(tmp_path, files))
    assert result.table["rows"] == [["Ann", 7], ["Bo", 24], ["Cy", 96], ["Di", 384]]


def test_month_whose_heading_is_a_date_is_found(tmp_path):
    assert answered(tmp_path, "My bills in February?", "SELECT sum(total) FROM bills").table["rows"] == [[105]]


@pytest.mark.parametrize(("name", "column"), [("flow.csv", "jan"), ("years.csv", '"2025"'), ("moves.csv", "way")])
def test_amount_of_a_period_or_of_things_is_not_shown_as_money(name, column, tmp_path):
    Agent(model := stubborn("Done."), workspace=folder(tmp_path, {name: FILES[name]})).ask("What was my total?")
    assert f"  {column},  -- " in sent(model)
    assert "money_out" not in sent(model)


def test_all_columns_are_still_the_files_own(tmp_path):
    entry = run("query_database", {"sql": "SELECT * FROM plan"}, workspace=folder(tmp_path, FILES))
    assert entry["data"]["columns"] == ["team", "budget", "actual", "budget_4", "actual_5"]


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ("SELECT sum(order.limit) FROM order", [[12]]),
        ("SELECT from, to FROM order WHERE group = 'B' ORDER BY limit DESC LIMIT 1", [["Ely", "Rye"]]),
        ("SELECT group, count(*) FROM order GROUP BY group ORDER BY group", [["A", 1], ["B", 1]]),
        ("SELECT * FROM order WHERE to = 'from order, to'", []),
        ('SELECT sum("limit")', [[12]]),
    ],
)
def test_name_that_is_a_keyword_gets_its_quotes(sql, rows, tmp_path):
    files = {"order.csv": "From,To,Group,Limit\nAyr,Ely,A,5\nEly,Rye,B,7\n"}
    result = ask("And my order?", block(sql), "Done.", workspace=folder(tmp_path, files))
    assert (result.trace[0]["status"], result.trace[0]["data"]["rows"]) == ("ok", rows)


def test_new_meter_is_warned_of(tmp_path):
    assert "starts again once" in answered(tmp_path, "My gas?", "SELECT sum(reading) FROM gas").notes[0]


@pytest.mark.parametrize(("step", "is_a_reading"), [(1, False), (37, True)])
def test_job_number_is_no_meter_though_it_rises_for_each_customer(step, is_a_reading, tmp_path):
    rows = [
        f"2026-03-{n + 1:02},{who},{7300 + n * step + n % 2 * (step > 1)}" for n, who in enumerate("ABCDBADCCABDDACB")
    ]
    model = stubborn("Done.")
    Agent(model, workspace=folder(tmp_path, {"jobs.csv": "\n".join(["Day,Van,Job", *rows])})).ask(
        "How many jobs had I?"
    )
    assert ("running reading" in sent(model)) == is_a_reading


def test_transfer_is_counted_and_named(tmp_path):
    result = answered(tmp_path, "What did I spend?", "SELECT sum(money_out) FROM bank")
    assert result.table["rows"] == [[220.5]]
    assert result.answer.endswith("This counts rows where category is Transfer. Without them it is 20.5.")


def book(root, names, header, row):
    sheets = openpyxl.Workbook()
    sheets.remove(sheets.active)
    for number, name in enumerate(names):
        sheet = sheets.create_sheet(name)
        for cells in (header, [*row, 2**number], [*row, 10 * 2**number]):
            sheet.append(cells)
    sheets.save(root / "costs.xlsx")
    return root / "costs.xlsx"


@pytest.mark.parametrize(
    ("names", "question", "total"),
    [
        (["Flat 1", "Flat 2", "Cottage"], "What were my costs?", 77),
        (["Flat 1", "Flat 2", "Cottage"], "What were my costs at Flat 2?", 22),
        (["Flat 1", "Flat 2", "Flat 3"], "What were my costs at Flat 3?", 44),
        (["Jan", "Feb", "Mar"], "What were my costs in March?", 44),
    ],
)
def test_sheets_with_one_header_are_one_table(names, question, total, tmp_path):
    dated = ([], []) if "Jan" in names else (["Date"], ["2026-01-05"])
    workspace = book(tmp_path, names, [*dated[0], "Item", "Cost"], [*dated[1], "Paint"])
    result = ask(question, block("SELECT sum(cost) FROM data"), "Done.", workspace=workspace)
    assert (result.table["rows"], result.notes) == ([[total]], [])


def test_month_in_a_files_name_is_found_where_its_rows_have_no_date(tmp_path):
    files = {"spend jan.csv": "Item,Cost\nMilk,1\nBus,2\n", "spend feb.csv": "Item,Cost\nMilk,4\nBus,8\n"}
    sql = block("SELECT sum(cost) FROM spend")
    assert ask("What did I spend in February?", sql, "Done.", workspace=folder(tmp_path, files)).table["rows"] == [[12]]


@pytest.mark.parametrize("names", [["Income", "Expenses", "Float"], ["Ann", "Bo"]])
def test_sheets_that_may_be_opposites_stay_apart(names, tmp_path):
    workspace = book(tmp_path, names, ["Item", "Cost"], ["Paint"])
    assert run("query_database", {"sql": "SELECT * FROM costs"}, workspace=workspace)["status"] == "failed"


@pytest.mark.parametrize(
    ("where", "is_warned_of"),
    [("job = 'Roof'", False), ("job = 'Gate'", True), ("quote > 400", True), ("job != 'Roof'", True)],
)
def test_unreadable_cell_is_warned_of_only_where_it_may_count(where, is_warned_of, tmp_path):
    files = {"jobs.csv": "Job,Quote\nRoof,1200\nFence,450\nGate,about 2k\nShed,800\n"}
    entry = run(
        "query_database", {"sql": f"SELECT sum(quote) FROM jobs WHERE {where}"}, workspace=folder(tmp_path, files)
    )
    assert bool(entry["notes"]) == is_warned_of


@pytest.mark.parametrize(
    ("sql", "is_named"),
    [
        ("SELECT shop_id, count(*) FROM sales GROUP BY 1 ORDER BY 2 DESC LIMIT 1", True),
        ("SELECT * FROM sales WHERE amount = 7", True),
        ("SELECT amount FROM sales WHERE amount = 2", False),
    ],
)
def test_key_in_a_result_comes_with_its_name(sql, is_named, tmp_path):
    script = """CREATE TABLE shops(id INTEGER PRIMARY KEY, name TEXT); INSERT INTO shops VALUES (1, 'Oak'), (2, 'Elm');
    CREATE TABLE sales(amount, shop_id REFERENCES shops); INSERT INTO sales VALUES (2, 1), (7, 2), (9, 2);"""
    assert (
        "shop_id 2 is 'Elm'" in run("query_database", {"sql": sql}, sqlite=database(tmp_path, script))["output"]
    ) == is_named


def test_series_among_a_workbooks_sheets_keeps_its_name(tmp_path):
    workspace = book(tmp_path, ["Flat 1", "Flat 2", "Cottage"], ["Item", "Cost"], ["Paint"])
    entry = run("query_database", {"sql": "SELECT sum(cost) FROM costs_flat"}, workspace=workspace)
    assert entry["data"]["rows"] == [[33]]


@pytest.mark.parametrize("form", ["%b", "%B", "%b %Y"])
def test_total_across_a_year_has_every_month(form, tmp_path):
    months = ",".join(f"{datetime.date(2026, number, 1):{form}}" for number in range(1, 13))
    desk = folder(
        tmp_path, {"costs.csv": f"Item,{months}\nGas,{','.join(str(2**n) for n in range(12))}\nTea{',1' * 12}\n"}
    )
    result = run("query_database", {"sql": "SELECT total FROM costs"}, workspace=desk)
    assert result["data"]["rows"] == [[4095], [12]]


@pytest.mark.parametrize(("names", "is_described"), [(["Apr", "May", "Jun"], False), (["Ann", "May", "Bo"], True)])
def test_sheet_that_only_repeats_the_month_of_its_dates_is_not_described(names, is_described, tmp_path):
    workspace = book(tmp_path, names, ["Date", "Item", "Cost"], ["2026-05-05", "Paint"])
    Agent(model := stubborn("No idea."), workspace=workspace).ask("What did paint cost me?")
    assert ("sheet,  --" in model.requests[0][-1].text) == is_described
