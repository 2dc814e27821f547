"""Long logs, wide exports and sheets with summaries, and where the same look means something else."""

import datetime

import pytest
from rig import ask, database, folder, run, sent, stubborn
from test_queries import block

from graph_agent import Agent
from graph_agent.data.tables import catalog

SPENT = [("Food", 10), ("Rent", 500), ("Food", 25), ("Gas", 40), ("Food", 15), ("Gas", 30), ("Food", 5), ("Food", 1)]
DATED = "Date,Kind,Cost\n" + "".join(f"2026-01-1{n},{kind},{cost}\n" for n, (kind, cost) in enumerate(SPENT))
UNDATED = "Kind,Cost\n" + "".join(f"{kind},{cost}\n" for kind, cost in SPENT)
SIDE = [",Kind,Total", ",Food,56", ",Rent,500", ",Gas,70"]
READINGS = [5000 + 40 * n + n % 7 for n in range(28)]


def beside(side):
    return "\n".join(f"{row},{more}" for row, more in zip(DATED.splitlines(), [*side, *[",,"] * 9], strict=False))


def log(values):
    return "Date,Mileage\n" + "".join(f"2026-02-{n:02},{value}\n" for n, value in enumerate(values, 1))


FILES = {
    "club.csv": "Stall,Refreshments,Amount refunded\nFair,12.50,0.50\nQuiz,7.25,1.25\n",
    "card.csv": "Date,Card,Type,Sum\n2026-01-13,4417,DEBIT,30.50\n2026-01-14,2101,DEBIT,4\n2026-01-15,4417,CREDIT,20\n",
    "visa.csv": "Date,Shop,Amount,\n2026-01-13,Oak,30.50,\n2026-01-14,Elm,4,\n2026-01-15,Thanks,20,CR\n",
    "amex.csv": "Date,Type,Amount\n2026-01-13,DEBIT,30.50\n2026-01-14,DEBIT,4\n2026-01-15,CREDIT,-20\n",
    "app.csv": "Date,Type,Amount\n2026-01-13,Expense,30.50\n2026-01-14,Transfer,99\n2026-01-15,Income,20\n",
    "bare.csv": "2026-01-13,Oak,-30.50,\n2026-01-14,Elm,-4.00,\n2026-01-15,Pay,,+20.00\n",
    "fuel.csv": "Date,Litres,Price\n2026-01-13,40,1.5\n2026-01-20,10,1.6\n2026-01-27,30,1.5\n2026-02-03,20,1.4\n",
    "till.csv": "Item,Qty,Price\nMug,1,8\nVase,1,30\nMug,3,8\nVase,2,30\nMug,1,8\n",
    "lunch.csv": "Day,Time in,Lunch out,Lunch in,Time out\nMon,09:00,12:00,12:30,17:00\nTue,09:00,,,13:00\n",
    "split.csv": "Day,In,Out,In,Out\nMon,08:00,12:00,14:00,17:00\nTue,08:00,13:00,,\n",
    "noon.csv": "Day,Start,End\nMon,9:00,5:30\nTue,8:00,12:00\n",
    "weeks.csv": "Date,Total\n2026-01-13,5:30:00\n2026-01-14,6:00:00\nTotal hours,11:30:00\n2026-01-20,2:00:00\n",
    "runs.csv": "Date,Time\n2026-01-13 07:10:22,01:30:00\n2026-01-14 18:03:41,00:45:00\n",
    "due.csv": "Client,Paid on\nAnn,20/01/2026\nBo,unpaid\nCy,unpaid\nDi,03/02/2026\n",
    "shares.csv": "Date,Amount\n01/15/2026 as of 01/13/2026,5\n01/20/2026,7\n",
    "typed.csv": log([*READINGS[:9], 53610, *READINGS[10:]]),
    "below.csv": DATED + ",,\n,Food,56\n,Rent,500\n,Gas,70\n,Total,626\n",
    "kinds.csv": UNDATED + ",\nFood,56\nRent,500\nGas,70\n",
    "cum.csv": "Note,Date,Plan,Done\n" + ",2026-01-13,15,22\n" * 3 + "cum,,45,66\nspare,,4,\n",
    "side.csv": beside(SIDE),
    "off.csv": "Item,Discount\nMug,'-1.50'\nVase,'-2\nBowl,Not Available\nCup,0\n",
    "form.csv": "Who,Date,What,Hours\nAnn,2026-01-13,Logo,2\nAnn,2026-01-14,Site,4\n" + "Ann,,,0\n" * 5,
    "sleep.csv": "Start,End\n2026-01-13 22:30:00,2026-01-14 07:00:00\n2026-01-15 00:15:00,2026-01-15 06:15:00\n",
    "shared.csv": "What,Cost,Ann,Bo,Cy\nTaxi,30.30,20.20,-10.10,-10.10\nTea,9.30,-3.10,6.20,-3.10\n",
    "rides.csv": "Ride,Elapsed time\nPark,1800\nHills,5400\n",
    "away.csv": "Day,Start,End\nMon,9:00,5:30\nTue,OFF,OFF\nWed,sick,\nThu,8:00,12:00\n",
    "unsure.csv": "Day,Start,End\n" + "Mon,09:00,12:00\n" * 3 + "Tue,09:00,forgot\n",
    "timed.csv": "Task,Duration\n" + "Logo,1h 30m\n" * 3 + "Site,TBC\n",
    "walks.csv": "Walk,Length\nA,4 km\nB,5 km\nC,?\nD,9 km\n",
    "payees.csv": "Date,Payee,Amount\n2026-01-13,Pay,900\n"
    + "".join(f"2026-01-1{n},{who},-{cost}\n" for who, cost in (("Gym", 30), ("Tea", 2)) for n in range(6)),
    "newest.csv": "Date,Mileage\n" + "".join(f"2026-02-{14 + n // 2},{READINGS[n]}\n" for n in range(9, -1, -1)),
    "tipped.csv": "Pupil,Fee,Paid\n" + "Ann,20,20\n" * 18 + "Bo,20,25\nCy,20,\n",
    "dotted.csv": "Day,Start,Finish,Break\nMon,8.30,17.00,30\nTue,9.00,12.45,0\n",
    "army.csv": "Day,Time in,Time out\nMon,0830,1700\nTue,2200,0015\n",
    "shifts.csv": "Day,Shift,Break\nMon,9:00-5:30,30\nTue,OFF,\nWed,10pm to 6am,60\n",
    "logged.csv": "Task,Duration\nLogo,0:45\nSite,1:30\nCall,0:15\n",
    "weekly.csv": "Week,Pay\nw/c 19/01/2026,5\nWeek ending 8 Feb 2026,7\n",
    # These only look like those.
    "decimal.csv": "Day,Start,End\nMon,8.5,17\nTue,9,12.5\n",
    "pages.csv": "Book,Start,End\nEmma,115,130\nKim,145,203\n",
    "songs.csv": "Song,Duration\nOne,3:45\nTwo,4:32\nSix,2:10\n",
    "days.csv": "Name,Monday shift,Friday shift\nAnn,09:00-17:00,10:00-14:00\n",
    "slots.csv": "Day,Start,End\nMon,09:00,12:00\nTue,early,late\nWed,late,close\n",
    "mixed.csv": "Walk,Length\nA,4 km\nB,5 km\nC,about 2\nD,9 km\n",
    "films.csv": "Film,Duration\nUp,96\nHeat,170\n",
    "teas.csv": "Date,What,Cost\n2026-01-13,Bun,4\n" + ",Tea,2\n" * 3,
    "dry.csv": "Rain,Snow\n4,1\n" + "0,0\n" * 3,
    "bought.csv": "Item,Qty,Price\nMug,1,8\nVase,1,30\nMug,3,24\nVase,2,60\nMug,1,8\n",
    "rota.csv": "Day,Planned start,Planned end,Actual start,Actual end\nMon,09:00,17:00,09:00,18:00\n",
    "night.csv": "Day,Start,End\nMon,22:00,06:00\nTue,09:00,08:00\n",
    "trades.csv": "Date,Time\n2026-01-13 07:10:22,08:10:22\n2026-01-14 18:03:41,19:03:41\n",
    "later.csv": DATED + ",,\n,Food,56\n,Gas,70\n",
    "sheet.csv": "Line,Sum\nCash,40\nStock,50\nVan,10\n,\nLoan,70\nEquity,30\n",
    "income.csv": beside([",From,Received", ",Job,900", ",Gift,20"]),
    "steps.csv": log([5000 + 900 * (n % 5) + n for n in range(28)]),
}


def rows(tmp_path, sql):
    name = f"{sql.partition(' FROM ')[2].split()[0]}.csv"
    entry = run("query_database", {"sql": sql}, workspace=folder(tmp_path, {name: FILES[name]}))
    return entry["data"]["rows"] if entry["status"] == "ok" else None


def shown(question, **options):
    with Agent(model := stubborn("Done."), **options) as agent:
        agent.ask(question)
    return sent(model).rpartition("<found>")[2]


@pytest.mark.parametrize(
    ("sql", "row"),
    [
        ("SELECT max(refreshments), max(amount_refunded) FROM club", [12.5, 1.25]),
        *((f"SELECT sum(money_out), sum(money_in) FROM {t}", [34.5, 20]) for t in ("card", "visa", "amex", "bare")),
        ("SELECT sum(money_out), sum(money_in) FROM app", [30.5, 20]),
        ("SELECT sum(amount) FROM fuel", [149]),
        ("SELECT sum(amount) FROM till", [130]),
        ("SELECT sum(hours) FROM lunch", [11.5]),
        ("SELECT sum(hours) FROM split", [12]),
        ("SELECT sum(hours) FROM noon", [12.5]),
        ("SELECT sum(hours) FROM weeks", [13.5]),
        ("SELECT sum(hours) FROM runs", [2.25]),
        ("SELECT max(paid_on), count(paid_on) FROM due", ["2026-02-03", 2]),
        ("SELECT min(date) FROM shares", ["2026-01-15"]),
        ("SELECT sum(used) FROM typed", [READINGS[-1] - READINGS[0]]),
        ("SELECT sum(cost) FROM below", [626]),
        ("SELECT sum(cost) FROM kinds", [626]),
        ("SELECT sum(done) FROM cum", [66]),
        ("SELECT sum(discount) FROM off", [-3.5]),
        ("SELECT count(*), avg(hours) FROM form", [2, 3]),
        ("SELECT sum(hours) FROM sleep", [14.5]),
        ("SELECT sum(hours) FROM rides", [2]),
        ("SELECT sum(hours), count(hours) FROM away", [12.5, 2]),
        ("SELECT sum(hours) FROM unsure", [9]),
        ("SELECT sum(hours) FROM timed", [4.5]),
        ("SELECT avg(length_km) FROM walks", [6]),
        ("SELECT sum(money_out), sum(money_in) FROM payees", [192, 900]),
        ("SELECT sum(used), min(used) FROM newest", [READINGS[9] - READINGS[0], 34]),
        ("SELECT sum(still_owed) FROM tipped", [15]),
        ("SELECT sum(hours) FROM dotted", [11.75]),
        ("SELECT sum(hours) FROM army", [10.75]),
        ("SELECT sum(hours) FROM shifts", [15]),
        ("SELECT sum(hours) FROM logged", [2.5]),
        ("SELECT min(week), max(month) FROM weekly", ["2026-01-19", "2026-02"]),
        ("SELECT count(*) FROM teas", [4]),
        ("SELECT count(*) FROM dry", [4]),
        ("SELECT sum(hours) FROM rota", [8]),
        ("SELECT sum(hours) FROM night", [31]),
        ("SELECT sum(cost) FROM later", [752]),
        ("SELECT count(*) FROM sheet", [5]),
    ],
)
def test_sheet_is_read_as_its_keeper_means_it(sql, row, tmp_path):
    assert rows(tmp_path, sql) == [row]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT amount FROM bought",
        "SELECT hours FROM trades",
        "SELECT used FROM steps",
        "SELECT hours FROM films",
        "SELECT money_out FROM shared",
        *(f"SELECT hours FROM {table}" for table in ("slots", "decimal", "pages", "songs", "days")),
        "SELECT length_km FROM mixed",
    ],
)
def test_lookalike_gets_no_such_column(sql, tmp_path):
    assert rows(tmp_path, sql) is None


@pytest.mark.parametrize(
    ("name", "total", "warning"),
    [("typed", "used", "out of order"), ("below", "cost", ""), ("unsure", "hours", "'forgot'"), ("away", "hours", "")],
)
def test_only_what_arithmetic_leaves_open_is_warned_of(name, total, warning, tmp_path):
    desk = folder(tmp_path, {"t.csv": FILES[f"{name}.csv"]})
    notes = run("query_database", {"sql": f"SELECT sum({total}) FROM t"}, workspace=desk)["notes"]
    assert [warning in note for note in notes] == [True] * bool(warning)


@pytest.mark.parametrize(("name", "column", "is_shown"), [("side", "total", False), ("income", "received", True)])
def test_summary_at_the_side_is_kept_from_the_model(name, column, is_shown, tmp_path):
    desk = folder(tmp_path, {"t.csv": FILES[f"{name}.csv"]})
    assert (f"  {column}," in shown("What is my total cost of food?", workspace=desk)) == is_shown


@pytest.mark.parametrize(("column", "totals"), [("net", [9, 19]), ("fee", [1, 1]), ("value", [25])])
def test_currency_holds_for_the_figures_after_it_up_to_a_rate(column, totals, tmp_path):
    desk = folder(
        tmp_path, {"t.csv": "Who,Currency,Gross,Fee,Net,Rate,Value\nAnn,EUR,10,1,9,0.9,8\nBo,USD,20,1,19,0.8,17\n"}
    )
    result = ask("What do they come to?", block(f"SELECT sum({column}) FROM t"), "Done.", workspace=desk)
    assert [row[0] for row in result.table["rows"]] == totals


TAGS = ["Tea", "Walk", "Tea:Walk", "Walk:Tea"]
ORDERS = "Order ID,Status,Tags,Fare,Currency,Total\nA0,Cancelled,Tea,5,EUR,60\n" + "".join(
    f"A{n % 7},Done,{TAGS[n % 4]},5,{'EUR' if n < 11 else 'USD'},\n" for n in range(1, 12)
)


@pytest.mark.parametrize(
    ("question", "sql", "value"),
    [
        ("How many orders were booked?", "SELECT count(*) FROM t", 7),
        ("How many lines were booked?", "SELECT count(*) FROM t", 12),
        ("How often was tea booked?", "SELECT count(*) FROM t WHERE tags = 'Tea'", 9),
    ],
)
def test_export_with_a_row_for_each_item_is_counted_by_what_is_asked(question, sql, value, tmp_path):
    result = ask(question, block(sql), "Done.", workspace=folder(tmp_path, {"t.csv": ORDERS}))
    assert result.table["rows"] == [[value]]


def test_total_in_one_currency_says_what_its_cancelled_rows_come_to(tmp_path):
    sql, desk = "SELECT sum(fare) FROM t WHERE order_id = 'A0'", folder(tmp_path, {"t.csv": ORDERS})
    assert "which would add 5." in ask("What was A0?", block(sql), "It was 5.", workspace=desk).answer


def test_named_columns_of_one_sign_each_keep_their_names(tmp_path):
    till = "Date,Sales,Refunds\n2026-01-13,30.50,\n2026-01-14,,-4.25\n2026-01-15,20.75,\n"
    assert "  refunds," in shown("What were my refunds?", workspace=folder(tmp_path, {"till.csv": till}))


def test_lone_total_beside_the_rows_is_kept_from_the_model(tmp_path):
    assert "  total" not in shown("What is the total fare?", workspace=folder(tmp_path, {"t.csv": ORDERS}))


DAYS = [datetime.date(2024, 10, 1) + datetime.timedelta(n // 24) for n in range(24 * 365)]
LONG = "Date,Tariff,Consumption\n" + "".join(f"{day},{'Flexi' if day.month == 9 else 'Fixed'},0.5\n" for day in DAYS)
IN_A_DATABASE = """CREATE TABLE power AS WITH RECURSIVE n(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM n WHERE n < 8759)
SELECT date('2024-10-01', '+' || (n / 24) || ' days') AS date, iif(n > 8000, 'Flexi', 'Fixed') AS tariff FROM n"""


@pytest.mark.parametrize("kept_as", ["file", "series", "database"])
def test_long_table_is_described_to_its_end(kept_as, tmp_path):
    header, *lines = LONG.splitlines(keepends=True)
    parts = {f"power {n}.csv": header + "".join(lines[n * 2920 : (n + 1) * 2920]) for n in range(3)}
    options = {"workspace": folder(tmp_path, parts if kept_as == "series" else {"power.csv": LONG})}
    options = {"sqlite": database(tmp_path, IN_A_DATABASE)} if kept_as == "database" else options
    text = shown("How much power did I use on the Flexi tariff in September?", **options)
    assert "8760 rows" in text
    assert "tariff = 'Flexi'; month = '2025-09'" in text


def test_year_is_not_guessed_from_the_start_of_a_table_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(catalog, "CLOSELY_READ_BYTES", 1000)
    sql = "SELECT sum(consumption) FROM power WHERE month = '2025-09'"
    result = ask("What did I use in September?", block(sql), "Done.", workspace=folder(tmp_path, {"power.csv": LONG}))
    assert result.table["rows"] == [[360]]


@pytest.mark.parametrize(("asked", "count"), [("What was my consumption", 1), ("Show each hour's consumption", 720)])
def test_what_was_used_in_a_period_is_its_total(asked, count, tmp_path):
    sql = "SELECT consumption FROM power WHERE month = '2025-09'"
    result = ask(f"{asked} in September?", block(sql), "Done.", workspace=folder(tmp_path, {"power.csv": LONG}))
    assert len(result.table["rows"]) == count


@pytest.mark.parametrize(
    ("question", "sql", "row"),
    [
        ("What is my average daily use?", "SELECT avg(consumption) FROM power", [12]),
        ("Which month had the highest power use?", "SELECT month, max(consumption) FROM power", [372]),
        ("Which month had the highest peak?", "SELECT month, max(consumption) FROM power", [0.5]),
    ],
)
def test_use_of_a_day_or_a_month_is_the_total_of_its_rows(question, sql, row, tmp_path):
    result = ask(question, block(sql), "Done.", workspace=folder(tmp_path, {"power.csv": LONG}))
    assert result.table["rows"][0][-1:] == row


@pytest.mark.parametrize(("column", "is_told"), [("rating", True), ("copies", False)])
def test_average_is_also_given_without_zeros_that_may_mean_none_was_given(column, is_told, tmp_path):
    desk = folder(tmp_path, {"t.csv": "Book,Rating,Copies\nEmma,4,4\nKim,0,0\nNana,2,2\n"})
    answer = ask(f"What is my average {column}?", block(f"SELECT avg({column}) FROM t"), "2.", workspace=desk).answer
    assert ("is 0. Without them it is 3." in answer) == is_told


GOODS = [
    "Jumbo Vacuum Storage Bag " + "for clothes " * 12,
    "Vacuum flask",
    "Bin bags",
    *(f"Lamp no {n}" for n in range(40)),
]


@pytest.mark.parametrize(
    ("question", "total"),
    [
        ("How much have I spent on vacuum bags?", 1),
        ("What did I pay for bags in total?", 2),
        ("How much have I spent on everything?", 43),
        ("How much have I spent on bags and lamps?", 43),
    ],
)
def test_thing_bought_is_found_among_many_long_descriptions(question, total, tmp_path):
    desk = folder(tmp_path, {"t.csv": "Product,Cost\n" + "".join(f"{name},1\n" for name in GOODS)})
    assert ask(question, block("SELECT sum(cost) FROM t"), "Done.", workspace=desk).table["rows"] == [[total]]


def test_wide_export_keeps_its_dates_and_kinds_and_drops_its_empty_columns(tmp_path):
    figures = [f"Figure of some length {n}" for n in range(80)]
    lines = [[*figures, "Number of runs", "Tags", "Type", "Date"]]
    for n in range(20):
        cells = [str(n * n + at) for at in range(80)]
        lines.append([*cells, "", f"goals-{2024 + n % 2}", ["Run", "Walk"][n % 2], f"202{5 + n % 2}-01-13"])
    desk = folder(tmp_path, {"log.csv": "\n".join(map(",".join, lines))})
    text = shown("How many runs did I log in 2025?", workspace=desk)
    assert "type,  -- 'Run', 'Walk'" in text
    assert "names: log.type = 'Run'; month BETWEEN '2025-01' AND '2025-12'\n" in text
    assert "number_of_runs" not in text
    assert "characters left out" not in text


REPORT = ",2026,2025\n,in thousands,\nSales,130,100\nRent,(40),(30)\n"


@pytest.mark.parametrize(
    ("content", "is_read"),
    [
        (REPORT, True),
        ("Sales:,130\nRent:,40\nLeft over:,90\n", True),
        ("Line,Jan 2026,Feb 2026,Mar 2026\nSales,130,100,9\nRent,40,30,8\n", False),
        ("Line,Plan,Spent\nSales,130,100\nRent,40,30\n", False),
        (REPORT + "".join(f"Line {n},{n},1\n" for n in range(30)), False),
    ],
)
def test_short_report_is_shown_as_it_is_laid_out(content, is_read, tmp_path):
    text = shown("How much were my sales?", workspace=folder(tmp_path, {"t.csv": content}))
    assert (" | 130" in text, "CREATE TABLE" in text) == (is_read, not is_read)


def test_figure_worked_out_from_a_report_is_traced_to_it(tmp_path):
    reply = "The rise is 130 - 100 = 30\nAnswer: Sales rose by 30."
    result = ask("How much did my sales rise?", reply, workspace=folder(tmp_path, {"t.csv": REPORT}))
    assert (result.unverified, result.notes, result.sources) == ([], [], ["t.csv"])


def test_report_is_queried_without_a_warning_if_reading_it_gives_nothing(tmp_path):
    replies = "The table has no column for sales.", block("SELECT \"2026\" FROM t WHERE column_1 = 'Sales'"), "130."
    result = ask("What were my sales in 2026?", *replies, workspace=folder(tmp_path, {"t.csv": REPORT}), attempts=3)
    assert (result.table["rows"], result.notes) == ([[130]], [])


@pytest.mark.parametrize(
    ("heading", "note", "count"),
    [("Notes", "Cancelled - rain", 14), ("Notes", "rescheduled from Monday", 15), ("Title", "Cancelled - rain", 15)],
)
def test_row_that_its_note_calls_off_is_left_out_among_many_notes(heading, note, count, tmp_path):
    lessons = f"Fee,{heading}\n20,{note}\n" + "".join(f"20,Page {n}\n" for n in range(14))
    desk = folder(tmp_path, {"t.csv": lessons})
    result = ask("How many lessons?", block("SELECT count(*) FROM t"), "Done.", workspace=desk)
    assert (result.table["rows"], "This leaves out 1 row" in result.answer) == ([[count]], count == 14)


@pytest.mark.parametrize(
    ("kind", "other", "is_told"),
    [
        ("Groceries", "Grocries", True),
        ("Flat A", "Flat B", False),
        ("Insured", "Uninsured", False),
        ("Jon", "John", False),
    ],
)
def test_total_says_what_a_misspelt_label_would_add(kind, other, is_told, tmp_path):
    desk = folder(tmp_path, {"t.csv": f"Kind,Cost\n{kind},5\n{other},7\n{kind},9\n"})
    entry = run("query_database", {"sql": f"SELECT sum(cost) FROM t WHERE kind = '{kind}'"}, workspace=desk)
    told = [f"This leaves out 1 row where kind is {other}, which would add 7.", "With it the figure is 21."]
    assert (entry["data"]["rows"], entry["remarks"]) == ([[14]], told * is_told)
