"""Folders with no spreadsheet: printed statements, a file for each bill, lists in notes and JSON exports."""

import calendar
import json

from desk import NOT_THERE, having, month_named, top, total


def table(rows, header=(), figures=1):
    """As HTML. Its last columns are `figures`, and are set to the right."""

    def line(row, tag):
        sides = "l" * (len(row) - figures) + "r" * min(figures, len(row))
        return (
            f"<tr>{''.join(f'<{tag} class={side}>{cell}</{tag}>' for side, cell in zip(sides, row, strict=True))}</tr>"
        )

    return f"<table><thead>{line(header, 'th')}</thead>{''.join(line(row, 'td') for row in rows)}</table>"


def money(amount, sign=""):
    return f"{sign}{amount:,.2f}" if amount else ""


def rider(desk):
    card = desk.days("2025-12-15", "2026-02-14", 70)
    for row in card:
        shop = desk.pick({"TESCO STORES 3321": 3, "SHELL GARAGE LEEDS": 2, "PIZZA EXPRESS": 1, "TRAINLINE": 1})
        row |= {"shop": shop, "cost": desk.amount(4, 90)}
    lines = [[f"{r['day']:%d %b}", r["shop"], money(r["cost"])] for r in card]
    lines.insert(30, [lines[30][0], "PAYMENT RECEIVED - THANK YOU", "850.00 CR"])
    desk.pdf(
        "Visa statement.pdf",
        "<h2>Your Visa statement</h2><p>Statement date 15 February 2026</p>"
        + table([["Previous balance", "850.00"], ["Credit limit", "5,000.00"]])
        + table(lines, ["Date", "Description", "Amount (£)"])
        + table([["New balance", money(total(card, "cost"))], ["Minimum payment", "25.00"]]),
    )
    lets = desk.days("2026-01-01", "2026-09-30", 60)
    for row in lets:
        what = desk.pick({"Rent": 5, "Plumber": 1, "Management fee": 1, "Gas safety check": 1})
        out, into = (0, desk.pick({650: 1, 720: 1, 900: 1})) if what == "Rent" else (desk.amount(40, 300), 0)
        row |= {"flat": desk.pick({"Flat 1": 1, "Flat 2": 1, "12 Mill Road": 1}), "what": what, "out": out, "in": into}
    lines = [[f"{r['day']:%d/%m/%Y}", r["flat"], r["what"], money(r["out"]), money(r["in"])] for r in lets]
    lines.append(["", "", "Totals", money(total(lets, "out")), money(total(lets, "in"))])
    desk.pdf("agent statement 2026.pdf", table(lines, ["Date", "Property", "Details", "Paid out", "Paid in"], 2))
    pony, note = desk.days("2026-01-01", "2026-06-30", 48), "# Pony costs 2026\n\nFarrier is Sam, 07700 900123.\n"
    for row in pony:
        what = desk.pick({"farrier": 1, "hay": 2, "vet visit": 1, "bedding, 4 bales": 1, "lesson with Jo": 2})
        row |= {"what": what, "cost": desk.pick({35: 1, 42.5: 1, 80: 1, 18.75: 1})}
        note += "" if f"{row['day']:## %B}" in note else f"\n{row['day']:## %B}\n\n"
        note += f"- {row['day'].day} {row['day']:%b} - {what} {money(row['cost'], '£').removesuffix('.00')}\n"
    desk.note("pony.md", note)
    trips, runs = desk.days("2026-03-01", "2026-05-31", 40), desk.days("2026-02-01", "2026-05-31", 40)
    for trip, run in zip(trips, runs, strict=True):
        trip |= {
            "to": desk.pick({"Leeds office": 2, "York depot": 1, "Hull site": 1}),
            "miles": int(desk.amount(12, 140)),
        }
        run |= {"km": round(desk.amount(3, 12), 1), "how": desk.pick({"felt good": 2, "knee sore": 1})}
    lines = "".join(f"{r['day']}   {r['to']:<13}   {r['miles']:>5}\n" for r in trips)
    desk.note("mileage.txt", f"Work mileage\n\nDate         Where           Miles\n{'-' * 34}\n{lines}")
    desk.note("running.txt", "".join(f"{r['day']:%d/%m/%Y} ran {r['km']} km, {r['how']}\n" for r in runs))
    desk.ask(
        "table", "Visa", "How much did I spend at Tesco on the Visa?", total(card, "cost", shop="TESCO STORES 3321")
    )
    desk.ask("table", "Visa", "What went on the card in January?", total(card, "cost", month=1))
    desk.ask("document", "Visa", "What's the minimum payment on my Visa?", 25)
    desk.ask("table", "agent", "How much rent has Flat 2 brought in?", total(lets, "in", flat="Flat 2"))
    desk.ask("table", "agent", "What have plumbers cost me?", total(lets, "out", what="Plumber"))
    desk.ask("table", "pony", "How much have I spent on hay?", total(pony, "cost", what="hay"))
    desk.ask("table", "pony", "What did the pony cost me in April?", total(pony, "cost", month=4))
    desk.ask("table", "pony", "How many times has the farrier been?", len(having(pony, what="farrier")))
    desk.ask("document", "pony", "What's the farrier's number?", "07700")
    desk.ask("table", "mileage", "How many miles did I drive in April?", total(trips, "miles", month=4))
    desk.ask("table", "mileage", "How many trips did I make to Hull?", len(having(trips, to="Hull site")))
    desk.ask("table", "running", "How far did I run in March?", total(runs, "km", month=3))
    desk.ask("table", "running", "What was my longest run?", max(run["km"] for run in runs))


def filer(desk):
    bills = [{"month": month, "kwh": int(desk.amount(150, 420)), "gas": desk.amount(20, 110)} for month in range(1, 10)]
    for bill in bills:
        power = round(bill["kwh"] * 0.245 + 16.2, 2)
        bill["due"] = round((power + bill["gas"]) * 1.05, 2)
        charges = {"Electricity": power, "Gas": bill["gas"], "VAT @ 5%": bill["due"] - power - bill["gas"]}
        lines = [[label, money(cost, "£")] for label, cost in (charges | {"Total due": bill["due"]}).items()]
        day = f"Bill date: 5 {calendar.month_name[bill['month']]} 2026"
        desk.pdf(
            f"Bills/energy/Brightwave_2026{bill['month']:02}05_88123.pdf",
            f"<h1>Brightwave Energy</h1>{table([['The occupier', 'Account: A-88123'], ['4 Fern Way', day]], figures=0)}"
            + table([["Electricity used", f"{bill['kwh']} kWh"], *lines])
            + "<p>Your tariff is Fixed 12M and ends on 30 November 2026. The exit fee is £50.</p>",
        )
    slips = [{"month": month, "overtime": desk.pick({0: 2, 120.5: 1, 210: 1})} for month in range(1, 9)]
    for slip in slips:
        gross = 2400 + slip["overtime"]
        slip["tax"], insurance = round((gross - 1047.5) * 0.2, 2), round((gross - 1048) * 0.08, 2)
        slip["net"] = round(gross - slip["tax"] - insurance, 2)
        lines = [
            ["Basic pay", "2,400.00", "Income tax", money(slip["tax"])],
            ["Overtime" if slip["overtime"] else "", money(slip["overtime"]), "National Insurance", money(insurance)],
            ["Gross pay", money(gross), "Net pay", money(slip["net"])],
        ]
        desk.pdf(
            f"payslips/Payslip {calendar.month_abbr[slip['month']]} 2026.pdf",
            f"<h2>Harlow Foods Ltd</h2><p>Pay date: 25/{slip['month']:02}/2026<br>Tax code: 1257L</p>"
            + table(lines, ["Payments", "", "Deductions", ""], 0),
        )
    invoices = desk.days("2026-02-01", "2026-09-30", 14)
    for number, row in enumerate(invoices, 101):
        jobs = desk.random.sample(["Logo design", "Flyer", "Website update", "Photo edit"], 2)
        prices = {job: desk.pick({40: 1, 75: 1, 120: 1, 260: 1}) for job in jobs}
        row |= {"to": desk.pick({"Moss & Co": 1, "Fern Studio": 1, "Oak Dental": 1}), "total": sum(prices.values())}
        desk.note(
            f"invoices sent/INV-{number} {row['to']}.md",
            f"# Invoice\n\n**Invoice no:** INV-{number}\n**Date:** {row['day']:%d %B %Y}\n**Bill to:** {row['to']}\n\n"
            "| Item | Price |\n|---|---|\n"
            + "".join(f"| {job} | £{price}.00 |\n" for job, price in prices.items())
            + f"| **Total** | **£{row['total']}.00** |\n\nPlease pay within 14 days.\n",
        )
    decisions = ["Agreed to repaint the hall in blue.", "Summer fair set for 20 June.", "New keyholder is Priya."]
    decisions += ["Boiler quote accepted from Hart Heating.", "Hire rate goes up to £18 an hour."]
    for month, decision in enumerate(decisions, 1):
        head = f"Hall committee\nDate: {month + 9} {calendar.month_name[month]} 2026\nPresent: Ann, Bo, Priya\n"
        desk.note(f"minutes/2026-{month:02}.txt", f"{head}Bank balance: £{3000 + month * 111}.50\n\n{decision}\n")
    desk.ask("table", "Brightwave", "How much have my energy bills come to?", total(bills, "due"))
    desk.ask("table", "Brightwave", "How much electricity did I use from January to March?", total(bills[:3], "kwh"))
    desk.ask("table", "Brightwave", "Which month was my gas dearest?", month_named(top(bills, "month", "gas"), 2026))
    desk.ask("document", "Brightwave", "When does my tariff end?", "30 November|November 30")
    desk.ask("table", "Brightwave", "What was the June energy bill?", bills[5]["due"])
    desk.ask("table", "Payslip", "How much tax have I paid so far?", total(slips, "tax"))
    desk.ask("table", "Payslip", "What have I earned in overtime?", total(slips, "overtime"))
    desk.ask("document", "Payslip", "What's my tax code?", "1257L")
    desk.ask("table", "Payslip", "What was my take-home pay in March?", slips[2]["net"])
    desk.ask("table", "INV-", "How much have I invoiced Fern Studio?", total(invoices, "total", to="Fern Studio"))
    desk.ask("table", "INV-", "How many invoices did I send in Q2?", len(having(invoices, month=(4, 5, 6))))
    desk.ask("document", "INV-", "How long do clients have to pay?", 14)
    desk.ask("document", "2026-01.txt", "What colour did the committee agree to paint the hall?", "blue")
    desk.ask("document", "2026-04.txt", "Who did we go with for the boiler?", "Hart")


def student(desk):
    card = desk.days("2026-03-01", "2026-05-31", 75)
    for row in card:
        shop = desk.pick({"TRADER JOE S #552 PORTLAND OR": 3, "LYFT *RIDE": 2, "POWELLS BOOKS": 1, "CHIPOTLE 1187": 2})
        row |= {"shop": shop, "cost": desk.amount(6, 70)}
    for month in (3, 4, 5):
        own, header = having(card, month=month), ["Trans Date", "Post Date", "Description", "Amount"]
        lines = [[f"{r['day']:%m/%d}", f"{r['day']:%m/%d}", r["shop"], money(r["cost"], "$")] for r in own]
        lines.append(["", "", "Total purchases", money(total(own, "cost"), "$")])
        desk.pdf(
            f"discover/Statement-2026{month:02}.pdf",
            f"<h2>Discover card</h2><p>Closing date {month:02}/30/2026</p>"
            + table([["Credit line", "$2,500.00"], ["Purchase APR", "24.99%"]])
            + f"<h3>Payments and credits</h3>{table([[f'{month:02}/03'] * 2 + ['ONLINE PAYMENT', '-$600.00']], header)}"
            + f"<h3>Purchases</h3>{table(lines, header)}",
        )
    phone = [
        {"month": month, "data": round(desk.amount(2, 14), 1), "extra": desk.pick({0: 2, 10: 1})}
        for month in range(1, 8)
    ]
    for bill in phone:
        bill["due"] = round(35 + bill["extra"] + desk.amount(3, 5), 2)
        top_line = [["5521-09", f"{calendar.month_abbr[bill['month']]} 18, 2026", money(bill["due"], "$")]]
        lines = [["Monthly plan", "$35.00"], ["Data add-on", f"${bill['extra']}.00"]]
        desk.pdf(
            f"phone/mint_{bill['month']:02}_26.pdf",
            f"<h2>Mint Mobile</h2>{table(top_line, ['Account', 'Statement date', 'Amount due'], 0)}"
            + table([*lines, ["Taxes and fees", money(bill["due"] - 35 - bill["extra"], "$")]])
            + f"<p>You used {bill['data']} GB this cycle. Late payments cost $7.</p>",
        )
    sits = desk.days("2026-01-05", "2026-06-28", 30)
    for row in sits:
        row |= {
            "for": desk.pick({"the Hardys": 3, "Mrs Kwan": 2, "Ruiz twins": 1}),
            "hours": desk.pick({2: 1, 3.5: 1, 4: 1}),
        }
        row["pay"] = row["hours"] * 18
    lines = (f"{r['day']:%a %b} {r['day'].day} – {r['for']} – {r['hours']} hrs – ${r['pay']:g}\n" for r in sits)
    desk.note("babysitting.txt", f"Babysitting 2026 ($18/hr, Hardys' alarm code 4471)\n\n{''.join(lines)}")
    plays = desk.days("2026-01-01", "2026-04-30", 120)
    for row in plays:
        row |= {"sport": desk.pick({"Ride": 2, "Swim": 1, "Yoga": 1}), "minutes": int(desk.amount(20, 95))}
    records = [
        {"id": 9000 + n, "type": r["sport"], "start_date": f"{r['day']}T17:30:00Z", "stats": {"minutes": r["minutes"]}}
        for n, r in enumerate(plays)
    ]
    desk.note("activities.json", json.dumps({"athlete": {"id": 7}, "activities": records}, indent=1))
    books = [
        {"course": desk.pick({"BIO 211": 1, "CHEM 104": 1, "HIST 330": 1}), "cost": desk.amount(9, 140)}
        for _ in range(16)
    ]
    lines = [[f"Reader {n}", r["course"], money(r["cost"], "$")] for n, r in enumerate(books, 1)]
    desk.note("bookstore order.html", f"<h1>Campus bookstore</h1>{table(lines, ['Title', 'Course', 'Price'])}")
    desk.ask("table", "Statement", "How much have I spent on Lyft?", total(card, "cost", shop="LYFT *RIDE"))
    desk.ask("table", "Statement", "what did I put on my Discover in April?", total(card, "cost", month=4))
    desk.ask("table", "Statement", "How many times did I eat at Chipotle?", len(having(card, shop="CHIPOTLE 1187")))
    desk.ask("document", "Statement", "What's my APR?", 24.99)
    desk.ask("table", "mint", "What has my phone cost me so far?", total(phone, "due"))
    desk.ask("table", "mint", "How much was the phone bill in May?", phone[4]["due"])
    desk.ask("table", "mint", "How much have I paid for extra data?", total(phone, "extra"))
    desk.ask("table", "mint", "How many GB did I use altogether?", total(phone, "data"))
    desk.ask("table", "babysitting", "How much did I make babysitting in March?", total(sits, "pay", month=3))
    desk.ask(
        "table", "babysitting", "How many hours have I sat for Mrs Kwan?", total(sits, "hours", **{"for": "Mrs Kwan"})
    )
    desk.ask("document", "babysitting", "What's the Hardys' alarm code?", "4471")
    desk.ask("table", "activities", "How many swims did I do in February?", len(having(plays, sport="Swim", month=2)))
    desk.ask("table", "activities", "Total minutes of yoga?", total(plays, "minutes", sport="Yoga"))
    desk.ask("table", "bookstore", "What did the chem books cost?", total(books, "cost", course="CHEM 104"))
    desk.ask("absent", "", "How much is my rent?", NOT_THERE)


DESKS = [rider, filer, student]
