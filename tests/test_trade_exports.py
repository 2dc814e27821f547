"""What accounting programs, banks and logbooks leave to their reader: run-together headings, tax and short forms."""

import pytest
from rig import ask, folder, gives, query, run, sent, stubborn
from test_queries import block

from graph_agent import Agent
from graph_agent.parsing.words import has_a_short_form, stems

NETS = [200, 350, 120, 90, 410, 60, 150, 80]
INVOICES = "ContactName,InvoiceDate,Total,TaxTotal,AmountDue,Quantity,UnitAmount\n" + "".join(
    f"{['Moss', 'Fern'][n % 2]},2026-03-{n + 13},{net * 1.2:.2f},{net * 0.2:.2f},{n % 2 * 10},{n % 2 + 1},"
    f"{net / (n % 2 + 1):.2f}\n"
    for n, net in enumerate(NETS)
)


def table(root, content, question, sql):
    return ask(question, block(sql), "Done.", workspace=folder(root, {"t.csv": content})).table


@pytest.mark.parametrize("name", ["amount_due", "amountdue", "AmountDue"])
def test_run_together_heading_is_queried_with_its_words_apart_or_not(name, tmp_path):
    assert gives(query(tmp_path, INVOICES, f"SELECT sum({name}) FROM t"), "40")


def test_select_all_keeps_the_run_together_names(tmp_path):
    assert query(tmp_path, INVOICES, "SELECT * FROM t")["output"].startswith('["contactname", "invoicedate", "total"')


def test_series_of_exports_with_run_together_headings_is_one_table(tmp_path):
    desk = folder(tmp_path, {"sales-01.csv": INVOICES, "sales-02.csv": INVOICES.replace("-03-", "-04-")})
    sql = "SELECT sum(amount_due), count(contactname) FROM sales"
    assert ask("What is due?", block(sql), "Done.", workspace=desk).table["rows"] == [[80, 16]]


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("OrderID,UnitPrice,Qty", "unit_price"),
        ("Day,PayPal,Cash", "paypal"),
        ("Day,kWh,pH", "kwh"),
        ("Day,PayPal fee,eBay fee", "paypal_fee"),
        ("NetPay,Net Pay,GrossPay", "netpay"),
    ],
)
def test_words_are_set_apart_only_in_a_header_that_is_written_that_way(header, name, tmp_path):
    model = stubborn("Done.")
    Agent(model, workspace=folder(tmp_path, {"t.csv": f"{header}\n1,2,3\n4,5,6\n"})).ask("What is my total?")
    assert f"\n  {name}," in sent(model)


@pytest.mark.parametrize(
    ("question", "value"),
    [("What did I bill excluding VAT?", 1460), ("What did I bill before tax?", 1460), ("What did I bill?", 1752)],
)
def test_tax_is_taken_off_a_gross_total_when_that_is_asked(question, value, tmp_path):
    assert table(tmp_path, INVOICES, question, "SELECT sum(total) FROM t")["rows"] == [[value]]


def test_tax_is_added_to_a_net_total_when_that_is_asked(tmp_path):
    content = "Job,Amount,VAT\n" + "".join(f"Job {n},{net},{net * 0.2}\n" for n, net in enumerate(NETS))
    assert table(tmp_path, content, "What did I bill including VAT?", "SELECT sum(amount) FROM t")["rows"] == [[1752]]


@pytest.mark.parametrize("column", ["before_tax", "with_tax"])
def test_tax_with_no_round_rate_adds_no_column(column, tmp_path):
    rows = "".join(f"Job {n},{net},{net * 0.2 - 11.3:.2f}\n" for n, net in enumerate(NETS))
    assert query(tmp_path, f"Job,Amount,Tax\n{rows}", f"SELECT {column} FROM t")["status"] == "failed"


def logbook(header, row):
    starts = [5000, 5040, 5100, 5135, 5300, 5312, 5390, 5400]
    rows = (row(n, start, start + [40, 60, 35, 20, 12, 78, 10, 25][n]) for n, start in enumerate(starts))
    return f"Date,{header}\n" + "".join(f"2026-03-{n + 13},{cells}\n" for n, cells in enumerate(rows))


TRIPS = logbook("Odo start,Odo end", lambda n, start, end: f"{start},{end}")


@pytest.mark.parametrize(
    "total", ["sum(distance)", "sum(odo_end)", "sum(odo_end - odo_start)", "sum(odo_end) - sum(odo_start)"]
)
def test_trip_is_its_end_less_its_start_and_not_the_gap_to_the_next(total, tmp_path):
    assert table(tmp_path, TRIPS, "How far did I drive?", f"SELECT {total} FROM t")["rows"] == [[280]]


def test_logbook_with_its_own_distance_is_totalled_by_that(tmp_path):
    content = logbook("From,To,Miles", lambda n, start, end: f"{start},{end},{end - start}")
    assert table(tmp_path, content, "How far did I drive?", 'SELECT sum("to") FROM t')["rows"] == [[280]]


@pytest.mark.parametrize("header", ["Opening bal,Closing bal", "Start value,End value", "B/F,C/F"])
def test_money_that_only_grows_is_no_meter(header, tmp_path):
    content = logbook(header, lambda n, start, end: f"{start},{end}")
    assert query(tmp_path, content, "SELECT used FROM t")["status"] == "failed"


def test_day_and_night_readings_are_two_meters(tmp_path):
    content = logbook("Night reading,Day reading", lambda n, start, end: f"{start},{2 * start}")
    assert gives(query(tmp_path, content, "SELECT sum(day_reading_used) FROM t"), "800")


@pytest.mark.parametrize(
    ("text", "word", "is_short"),
    [
        ("AMZN Mktp US", "amazon", True),
        ("Farmers Mkt", "market", True),
        ("Mgmt fee", "management", True),
        ("COSTCO WHSE", "warehouse", True),
        ("GST", "guest", False),
        ("Mat hire", "market", False),
        ("Market", "market", False),
        ("Arts", "apartments", False),
        ("Dry cleaning", "delivery", False),
        ("Mrs Oak", "members", False),
    ],
)
def test_short_form_has_only_the_consonants_of_its_word(text, word, is_short):
    assert has_a_short_form(text, word) == is_short


PAYEES = ["AMZN Mktp", "Hill Roofing", "Parker Bros", '"Okafor, Jun"', "Tesco"]
PAID = "Date,Payee,Amount\n" + "".join(f"2026-0{5 + n // 5}-{n + 13},{PAYEES[n % 5]},{n + 1}\n" for n in range(10))


@pytest.mark.parametrize(
    ("question", "where", "value"),
    [
        ("What did I spend on Amazon?", "payee = 'Amazon'", 7),
        ("What did the roofer cost?", "1", 9),
        ("What did I pay Jun?", "payee = 'Okafor, Jun'", 13),
        ("What did I pay in Jun?", "1", 40),
        ("What did I pay to park?", "1", 55),
    ],
)
def test_payee_is_known_by_a_short_form_a_trade_or_a_first_name(question, where, value, tmp_path):
    assert table(tmp_path, PAID, question, f"SELECT sum(amount) FROM t WHERE {where}")["rows"] == [[value]]


@pytest.mark.parametrize("question", ["Tesco is what percent of the amount?", "What percent of the amount is Tesco?"])
def test_part_of_a_share_may_be_named_first(question, tmp_path):
    sql = "SELECT 100.0 * sum(amount) / sum(amount) FROM t WHERE payee = 'Tesco'"
    assert round(table(tmp_path, PAID, question, sql)["rows"][0][0], 2) == 27.27


GOODS = "Qty,Product,Cost price,Sale price,Paid\n" + "".join(
    f"{count},{['Cut & Finish,6,10', 'Wax,2,3'][n % 2]},{'yes' * (n > 0)}\n"
    for n, count in enumerate([1, 3, 6, 1, 1, 4, 5, 1])
)


@pytest.mark.parametrize(
    ("question", "sql", "value"),
    [
        ("How much profit did I make?", "SELECT sum(sale_price - cost_price) FROM t", 61),
        ("How much profit did I make?", "SELECT sum(amount - cost_price) FROM t", 61),
        ("What is the mean price?", "SELECT sum(sale_price) / count(*) FROM t", 6.5),
        ("What did I take?", "SELECT sum(sale_price) FROM t", 157),
        ("What did I take?", "SELECT sum(amount) FROM t", 157),
        ("What would one of each come to?", "SELECT sum(sale_price) FROM t", 52),
        ("How many lines are open?", "SELECT count(*) FROM t WHERE paid = 'no'", 1),
        ("How many lines have I finished?", "SELECT count(*) FROM t", 8),
    ],
)
def test_price_is_for_one_and_an_empty_tick_is_no(question, sql, value, tmp_path):
    result = ask(question, block(sql), "Done.", workspace=folder(tmp_path, {"t.csv": GOODS}))
    assert (result.table["rows"], result.answer) == ([[value]], "Done.")


@pytest.mark.parametrize(("column", "answer"), [("sale_price", "Done. Weighted by qty it is 7.14."), ("qty", "Done.")])
def test_average_of_prices_comes_with_the_weighted_one(column, answer, tmp_path):
    sql, desk = f"SELECT avg({column}) FROM t", folder(tmp_path, {"t.csv": GOODS})
    assert ask("What is the average?", block(sql), "Done.", workspace=desk).answer == answer


TRADES = "Action,Fund,Total\n" + "".join(
    f"{action},{fund},{n + 1}\n"
    for n, (action, fund) in enumerate([("Market buy", "Oak"), ("Market sell", "Oak"), ("Market buy", "Elm")] * 2)
)


@pytest.mark.parametrize(
    ("question", "where", "value", "is_warned_of"),
    [
        ("What have I bought of Oak?", "fund = 'Oak'", 5, False),
        ("What have I sold of Oak?", "fund = 'Oak'", 7, False),
        ("What is the total for Oak?", "fund = 'Oak'", 12, True),
        ("What is the total for Elm?", "fund = 'Elm'", 9, False),
    ],
)
def test_buying_and_selling_are_not_added_up_in_silence(question, where, value, is_warned_of, tmp_path):
    sql = f"SELECT sum(total) FROM t WHERE {where}"
    result = ask(question, block(sql), "Done.", workspace=folder(tmp_path, {"t.csv": TRADES}))
    assert (result.table["rows"], "opposite kinds" in str(result.notes)) == ([[value]], is_warned_of)


def test_register_has_the_hours_from_arrival_to_collection(tmp_path):
    content = "Child,Arrived,Collected,Lunch\nAda,08:30,17:00,Y\nBo,09:00,15:00,N\n"
    assert gives(query(tmp_path, content, "SELECT sum(hours) FROM t"), "14.5")


@pytest.mark.parametrize(
    "forms", ["class classes", "tray trays", "play plays played", "delivery deliveries", "fee fees"]
)
def test_forms_of_a_word_have_one_stem(forms):
    assert len(stems(forms)) == 1


@pytest.mark.parametrize(
    ("state", "count"),
    [
        *((void, 2) for void in ("Rained off", "CANC", "Pro forma", "Duplicate")),
        ("Duplicate key", 3),
        ("NSF", 3),
    ],
)
def test_row_that_did_not_happen_is_left_out_in_each_trade_s_word(state, count, tmp_path):
    jobs = f"Fee,Kind\n5,Done\n6,Done\n7,{state}\n"
    assert table(tmp_path, jobs, "How many are there?", "SELECT count(*) FROM t")["rows"] == [[count]]


MONTHS = {f"sales 2026-0{n}.csv": f"Date,Item,Qty,Total\n2026-0{n}-13,Mug,1,{n}0\n" for n in (1, 2)}


@pytest.mark.parametrize(
    ("name", "content", "total", "is_warned_of"),
    [
        ("sales 2026-03.csv", "Date,Item,Qty,Till,Total\n2026-03-13,Mug,1,2,5\n", 35, False),
        ("sales 2026-03.csv", "Total,Date,Qty,Item\n5,2026-03-13,1,Mug\n", 35, False),
        ("sales 2025-12.csv", "Date,Item,Total\n2025-12-13,Mug,5\n", 35, False),
        ("sales 2026-03.csv", "Date,Item,Qty,Gross\n2026-03-13,Mug,1,5\n", 30, True),
        ("sales 2026-03 final.csv", "Date,Item,Qty,Total\n2026-03-13,Mug,1,5\n", 30, True),
        ("sales 2026.csv", "Item,Total\nMug,30\n", 30, False),
        ("sales targets.csv", "Date,Item,Qty,Total\n2026-03-13,Mug,1,5\n", 30, False),
    ],
)
def test_export_that_differs_from_its_series_is_counted_or_named(name, content, total, is_warned_of, tmp_path):
    desk = folder(tmp_path, MONTHS | {name: content})
    entry = run("query_database", {"sql": "SELECT sum(total) FROM sales"}, workspace=desk)
    assert (entry["data"]["rows"], name in str(entry["notes"])) == ([[total]], is_warned_of)
