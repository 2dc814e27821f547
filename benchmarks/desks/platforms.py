"""Three people whose tables come from platforms, with many columns, several amounts and mixed kinds of row."""

import calendar
import datetime

from desk import NOT_THERE, having, mean, month_named, top, total


def host(d):
    nightly = {"Harbour Loft - sea view, sleeps 4": 118, "The Bothy (dog friendly)": 74}
    loft, bothy = nightly
    guests = [
        f"{a} {b}"
        for a in ["Noor", "Emil", "Rosa", "Tariq", "Wanda", "Hugh", "Suki", "Lars"]
        for b in ["Abt", "Cole", "Diaz", "Eze", "Fry", "Gill", "Holt", "Ito"]
    ]
    d.random.shuffle(guests)
    stays, lines = d.days("2025-01-03", "2025-12-20", 58), []
    for number, r in enumerate(stays):
        r.update(place=d.pick({loft: 3, bothy: 2}), nights=d.pick({2: 5, 3: 4, 4: 2, 7: 1}), guest=guests[number])
        r["nights"] = 12 if number == 31 else r["nights"]
        r.update(cleaning=45 if r["place"] == loft else 30)
        r["gross"] = nightly[r["place"]] * r["nights"] + r["cleaning"]
        r.update(fee=round(r["gross"] * 0.03, 2), net=round(r["gross"] * 0.97, 2))
        day, end = (f"{r['day'] + datetime.timedelta(n):%m/%d/%Y}" for n in (0, r["nights"]))
        booked = f"{r['day'] - datetime.timedelta(d.random.randint(3, 90)):%m/%d/%Y}"
        lines += [
            [day, end, "Payout", *[""] * 7, "Transfer to Checking 4471", "GBP", "", r["net"], "", "", "", 2025],
            [
                day,
                "",
                "Reservation",
                f"HM{d.random.randrange(16**8):08X}",
                booked,
                day,
                end,
                r["nights"],
                r["guest"],
                r["place"],
                "",
                "GBP",
                r["net"],
                "",
                r["fee"],
                r["cleaning"],
                r["gross"],
                2025,
            ],
        ]
    heading = (
        "Date,Arriving by date,Type,Confirmation code,Booking date,Start date,End date,Nights,Guest,Listing,Details,"
        "Currency,Amount,Paid out,Service fee,Cleaning fee,Gross earnings,Earnings year"
    )
    d.csv("earnings_01_2025-12_2025.csv", [heading.split(","), *lines[::-1]], encoding="utf-8-sig")
    kinds = ["Laundry", "Cleaner", "Electricity", "Broadband", "Welcome baskets", "Repairs"]
    costs = {kind: [32 if kind == "Broadband" else d.amount(15, 190) for _ in range(12)] for kind in kinds}
    readings, day = [], [41210, 18044]
    for month in range(1, 13):
        day = [day[0] + d.random.randint(150, 420), day[1] + d.random.randint(60, 200)]
        readings.append([datetime.date(2025, month, 28), *day, "estimated" if month == 8 else None])
    d.xlsx(
        "running costs.xlsx",
        Costs=[
            ["Running costs 2025, both places"],
            [],
            ["What", *calendar.month_abbr[1:], "Total"],
            *([kind, *row, round(sum(row), 2)] for kind, row in costs.items()),
        ],
        Electric=[["Read", "Loft kWh", "Bothy kWh", "Notes"], *readings],
    )
    d.note(
        "guest book info.md",
        "# Staying with us\n\n## Arriving\nYou can let yourself in from 4pm. The key safe is left "
        "of the porch. Please be out "
        "by 10:30 on your last morning, so that Morag can turn the place round.\n\n## Dogs\nUp to "
        "two are welcome at the "
        "Bothy, for £15 each a stay. None at the Loft, sorry: the stairs are shared.\n\n## "
        "Rubbish\nGrey bin goes out on "
        "Tuesday night. Glass goes to the bank behind the lifeboat station.\n\n## If something "
        "breaks\nText us first. For a "
        "leak, ring Callum on 01632 960 733. The stopcock is under the kitchen sink.\n\n## Changing "
        "your plans\nYou get "
        "everything back up to 14 days before you arrive, and half after that.\n",
    )
    d.note(
        "plans.txt",
        "2025\n- want 20,000 from the lets after the platform's cut\n- licence runs out 30 Sept "
        "2026\n- set aside 22% of gross for tax\n",
    )
    d.ask(
        "table",
        "earnings",
        "How much did the Bothy bring in, after the platform's fee?",
        total(stays, "net", place=bothy),
    )
    d.ask("table", "earnings", "how many bookings did I have?", len(stays))
    d.ask("table", "earnings", "How many nights was the loft let in total?", total(stays, "nights", place=loft))
    d.ask("table", "earnings", "What did I pay in service fees?", total(stays, "fee"))
    d.ask("table", "earnings", "Who stayed the longest?", stays[31]["guest"])
    d.ask("table", "earnings", "how long does the average guest stay", mean(stays, "nights"))
    d.ask(
        "table",
        "earnings",
        "What percentage of my bookings were for the Bothy?",
        100 * len(having(stays, place=bothy)) / len(stays),
    )
    d.ask("table", "costs", "What did laundry cost me over the summer, June to August?", sum(costs["Laundry"][5:8]))
    d.ask("table", "costs", "What were my running costs in March?", sum(row[2] for row in costs.values()))
    d.ask("table", "costs", "How much electricity did the Bothy use in November?", readings[10][2] - readings[9][2])
    d.ask(
        "follow-up",
        "earnings",
        "and the loft?",
        total(stays, "nights", place=loft, month=7),
        before="How many nights was the Bothy booked in July?",
    )
    d.ask("document", "guest book", "What time is checkout?", "10[:.]30")
    d.ask("mixed", "earnings+plans", "How much should I put by for tax?", 0.22 * total(stays, "gross"))
    d.ask("absent", "", "What's my average review score?", NOT_THERE)


def charity(d):
    donors = [
        "Ana Bell",
        "Col Dunn",
        "Eve Ford",
        "Gil Hart",
        "Ida Jett",
        "Kit Lamb",
        "Mo Nash",
        "Oli Penn",
        "Quin Ross",
        "Sam Tull",
        "Una Vick",
        "Wyn York",
        "Zed Ash",
        "Bea Crow",
    ]
    rows, balance, lines = d.days("2025-04-06", "2026-03-28", 170), 210.0, []
    for number, r in enumerate(rows):
        r["type"] = d.pick(
            {"Donation Payment": 10, "Subscription Payment": 6, "General Withdrawal": 1, "Payment Refund": 1}
        )
        r["name"] = "" if "Withdrawal" in r["type"] else d.pick(dict.fromkeys(donors, 1))
        r["item"] = (
            d.pick({"Winter appeal": 2, "Van fund": 2, "Where most needed": 3}) if "Donation" in r["type"] else ""
        )
        r["gross"] = {"Su": 8, "Ge": -150, "Pa": -10}.get(r["type"][:2]) or (
            750
            if number > 90 and all(o.get("gross") != 750 for o in rows)
            else d.pick({10: 4, 20: 4, 25: 2, 50: 2, 100: 1})
        )
        r["fee"] = -round(r["gross"] * 0.014 + 0.2, 2) if r["gross"] > 0 else 0
        net = round(r["gross"] + r["fee"], 2)
        balance = round(balance + net, 2)
        email = r["name"] and f"{r['name'].split()[0].lower()}@example.org"
        lines.append(
            [
                f"{r['day']:%d/%m/%Y}",
                f"{d.random.randint(7, 22):02}:{d.random.randint(0, 59):02}:00",
                "GMT",
                r["name"],
                r["type"],
                "Completed",
                "GBP",
                f"{r['gross']:.2f}",
                f"{r['fee']:.2f}",
                f"{net:.2f}",
                email,
                "give@example.org",
                f"{d.random.randrange(16**14):014X}",
                r["item"],
                "",
                "",
                f"{balance:,.2f}",
                "Credit" if net > 0 else "Debit",
            ]
        )
    heading = (
        "Date,Time,TimeZone,Name,Type,Status,Currency,Gross,Fee,Net,From Email Address,To Email Address,Transaction ID,"
        "Item Title,Invoice Number,Receipt ID,Balance,Balance Impact"
    )
    d.csv("Download.CSV", [heading.split(","), *lines], encoding="utf-8-sig")
    helpers = ["Achebe, Tom", "Birch, Lena", "Costa, Rui", "Doyle, Fran", "Engel, Pia", "Fox, Jude", "Grant, Isla"]
    shifts = [datetime.date(2026, 1, 6) + datetime.timedelta(7 * week) for week in range(12)]
    rota = [
        {"who": who, "day": day, "mark": d.pick({"Y": 7, "N": 1 + 5 * (who == "Fox, Jude"), "S": 1})}
        for who in helpers
        for day in shifts
    ]
    meanings = {"Y": "Attended", "N": "No show", "S": "Sick"}
    d.csv(
        "rota_export.csv",
        [
            ["Volunteer", "Shift Date", "Code", "Description", "Hours"],
            *(
                [r["who"], f"{r['day']:%d/%m/%Y}", r["mark"], meanings[r["mark"]], 3 if r["mark"] == "Y" else 0]
                for r in rota
            ),
        ],
    )
    goods = {
        "Tinned tomatoes": 40,
        "Pasta 500g": 60,
        "UHT milk": 48,
        "Teabags": 20,
        "Nappies size 4": 12,
        "Rice 1kg": 30,
        "Cereal": 25,
    }
    shelves = [{"item": item, "least": least, "has": d.random.randint(4, 90)} for item, least in goods.items()]
    wards = ["Eastgate", "Millfield", "St Anne's", "Riverside"]
    parcels = {ward: [d.random.randint(8, 70) for _ in range(4)] for ward in wards}
    d.xlsx(
        "Pantry.xlsx",
        Shelves=[["Item", "Counted", "Reorder level"], *([r["item"], r["has"], r["least"]] for r in shelves)],
        Parcels=[
            ["Parcels given out"],
            ["Ward", "Week 1", "Week 2", "Week 3", "Week 4"],
            *([ward, *counts] for ward, counts in parcels.items()),
        ],
    )
    d.note(
        "trustees minutes 12 Feb.txt",
        "Trustees' meeting, 12 February 2026\nPresent: Lena (chair), Rui, Pia. Apologies: "
        "Tom.\n\n1. The van. The garage wants "
        "6,500 for the refrigerated one. We agreed to buy once the van fund covers it.\n\n2. "
        "Spending. Anything above 250 needs "
        "two signatures. Volunteers can claim 30p a mile.\n\n3. The hall. The church will put the "
        "hire up from 35 to 40 a "
        "session in April.\n\n4. Next meeting: 14 May, 7pm, at Pia's.\n",
    )
    gifts = having(rows, type="Donation Payment")
    d.ask(
        "table",
        "Download",
        "How much has the winter appeal raised, before fees?",
        total(rows, "gross", item="Winter appeal"),
    )
    d.ask("table", "Download", "how much have we lost to fees?", -total(rows, "fee"))
    d.ask("table", "Download", "What was our largest donation, and who from?", 750, having(rows, gross=750)[0]["name"])
    d.ask(
        "table", "Download", "How much did we withdraw to the bank?", -total(rows, "gross", type="General Withdrawal")
    )
    d.ask(
        "table",
        "Download",
        "Which month had the most donations by value?",
        month_named(month := top(gifts, "month", "gross"), 2025 + (month < 4)),
    )
    d.ask(
        "table",
        "Download",
        "How many different people donated to the van fund?",
        len({r["name"] for r in having(rows, item="Van fund")}),
    )
    d.ask(
        "table", "rota", "How many shifts did Jude Fox not show up for?", len(having(rota, who="Fox, Jude", mark="N"))
    )
    d.ask("table", "rota", "who's been off sick the most?", top(having(rota, mark="S"), "who").split(",")[0])
    d.ask(
        "table", "Pantry", "How many items are below their reorder level?", sum(r["has"] < r["least"] for r in shelves)
    )
    d.ask("table", "Pantry", "How many parcels went to Millfield altogether?", sum(parcels["Millfield"]))
    d.ask(
        "follow-up",
        "Download",
        "how many gifts was that?",
        len(having(rows, item="Van fund")),
        before="How much has the van fund raised?",
    )
    d.ask("document", "minutes", "what's the mileage rate for helpers?", r"30 ?p|0\.30?\b")
    d.ask(
        "mixed",
        "Download+minutes",
        "How much more does the van fund need to buy the van?",
        6500 - total(rows, "gross", item="Van fund"),
    )
    d.ask("absent", "", "How much Gift Aid have we claimed?", NOT_THERE)


def designer(d):
    projects = {
        "Rebrand": "Kestrel Gin",
        "Label range": "Kestrel Gin",
        "Website": "Moss & Daughter",
        "Annual report": "Tern Trust",
        "Admin": "",
    }
    entries = d.days("2026-01-05", "2026-06-26", 150)
    for r in entries:
        r.update(project=d.pick(dict(zip(projects, (4, 2, 4, 2, 2), strict=True))), minutes=d.random.randint(4, 50) * 5)
        r.update(
            client=projects[r["project"]],
            hours=r["minutes"] / 60,
            what=d.pick({"sketches": 2, "amends": 3, "call": 1, "artwork": 2}),
        )
    d.csv(
        "Detailed_time_entries_2026-01-01_to_2026-06-30.csv",
        [
            [
                "User",
                "Email",
                "Client",
                "Project",
                "Task",
                "Description",
                "Billable",
                "Start date",
                "Start time",
                "End date",
                "Duration",
                "Tags",
            ],
            *(
                [
                    "Me",
                    "me@example.org",
                    r["client"],
                    r["project"],
                    "",
                    r["what"],
                    "Yes" if r["client"] else "No",
                    r["day"],
                    "09:30:00",
                    r["day"],
                    f"{r['minutes'] // 60:02}:{r['minutes'] % 60:02}:00",
                    "",
                ]
                for r in entries
            ),
        ],
    )
    invoices, lines, items = d.days("2026-01-10", "2026-06-25", 22), [], []
    for number, r in enumerate(invoices, 101):
        own = [
            {"what": what, "sum": d.random.randint(3, 30) * 25}
            for what in d.random.sample(
                ["Design time", "Print management", "Stock photos", "Font licence"], d.pick({1: 2, 2: 3, 3: 2})
            )
        ]
        r.update(client=d.pick({"Kestrel Gin": 3, "Moss & Daughter": 2, "Tern Trust": 2}), total=total(own, "sum"))
        r.update(status="Voided" if number == 108 else d.pick({"Paid": 3, "Awaiting Payment": 1}))
        items += own if r["status"] != "Voided" else []
        due = r["total"] if r["status"] == "Awaiting Payment" else 0
        days = [f"{r['day'] + datetime.timedelta(n):%d %b %Y}" for n in (0, 30)]
        lines += [
            [
                r["client"],
                f"INV-{number:04}",
                *days,
                r["total"],
                due,
                line["what"],
                1,
                line["sum"],
                line["sum"],
                200,
                "GBP",
                r["status"],
            ]
            for line in own
        ]
    heading = (
        "ContactName,InvoiceNumber,InvoiceDate,DueDate,Total,InvoiceAmountDue,Description,"
        "Quantity,UnitAmount,LineAmount,AccountCode,Currency,Status"
    )
    d.csv("SalesInvoices_Studio_2026-Jul-01.csv", [heading.split(","), *lines])
    shops = {
        "ADOBE *CREATIVE CLD": 52.0,
        "TRAINLINE.COM": 0,
        "SQ *GROUNDWORK COFFEE": 0,
        "WEWORK UK": 180.0,
        "CASS ART": 0,
        "UBER *TRIP": 0,
    }
    spends, balance, lines = d.days("2026-01-02", "2026-06-29", 110), 900.0, []
    for r in spends:
        r.update(
            shop=d.pick({**dict(zip(shops, (1, 3, 6, 1, 2, 3), strict=True)), "": 2}),
            state=d.pick({"COMPLETED": 14, "REVERTED": 1}),
        )
        r["out"] = shops[r["shop"]] or d.amount(3, 60) if r["shop"] else -400
        balance = round(balance - r["out"] * (r["state"] == "COMPLETED"), 2)
        when = f"{r['day']} {d.random.randint(8, 20):02}:15:00"
        lines.append(
            [
                "CARD_PAYMENT" if r["shop"] else "TOPUP",
                "Current",
                when,
                when if r["state"] == "COMPLETED" else "",
                r["shop"] or "Top-Up by *2210",
                -r["out"],
                0,
                "GBP",
                r["state"],
                balance if r["state"] == "COMPLETED" else "",
            ]
        )
    d.csv(
        "account-statement_2026_en_8f3a1c.csv",
        [
            [
                "Type",
                "Product",
                "Started Date",
                "Completed Date",
                "Description",
                "Amount",
                "Fee",
                "Currency",
                "State",
                "Balance",
            ],
            *lines,
        ],
    )
    d.note(
        "how I work.md",
        "# Terms\n\nMy time is £55 an hour, or £40 for charities (Tern Trust is one). A quote "
        "includes two rounds of amends.\n\n"
        "Invoices are due in 30 days. After that I add 4% a month.\n\nIf a job is called off after "
        "sketches, I keep 35% of the "
        "quote. The artwork is mine until the last invoice is paid.\n",
    )
    real, spent = having(invoices, status=("Paid", "Awaiting Payment")), having(spends, state="COMPLETED")
    d.ask(
        "table",
        "time",
        "How many hours have I put into the website?",
        sum(r["hours"] for r in having(entries, project="Website")),
    )
    d.ask("table", "time", "Which client takes up most of my time?", top(entries, "client", "hours"))
    d.ask(
        "table",
        "time",
        "how many non-billable hours did I log in March?",
        sum(r["hours"] for r in having(entries, client="", month=3)),
    )
    d.ask("table", "Invoices", "How much have I invoiced Kestrel?", total(real, "total", client="Kestrel Gin"))
    d.ask(
        "table",
        "Invoices",
        "How many invoices are still waiting to be paid?",
        len(having(real, status="Awaiting Payment")),
    )
    d.ask("table", "Invoices", "What's my average invoice?", mean(real, "total"))
    d.ask("table", "Invoices", "How much did I bill for stock photos?", total(items, "sum", what="Stock photos"))
    d.ask("table", "statement", "what did I spend on coffee?", total(spent, "out", shop="SQ *GROUNDWORK COFFEE"))
    d.ask(
        "table",
        "statement",
        "How much went on trains and Ubers in total?",
        total(spent, "out", shop=("TRAINLINE.COM", "UBER *TRIP")),
    )
    d.ask(
        "table",
        "statement",
        "Did I spend more in April or in May?",
        "April"
        if total([r for r in spent if r["shop"]], "out", month=4)
        > total([r for r in spent if r["shop"]], "out", month=5)
        else "May",
        max(total([r for r in spent if r["shop"]], "out", month=m) for m in (4, 5)),
    )
    d.ask(
        "follow-up",
        "time",
        "what about April?",
        sum(r["hours"] for r in having(entries, project="Rebrand", month=4)),
        before="How many hours did I spend on the rebrand in February?",
    )
    d.ask("document", "how I work", "what's my kill fee?", "35")
    d.ask(
        "mixed",
        "time+how I work",
        "What is my time on the annual report worth?",
        40 * sum(r["hours"] for r in having(entries, project="Annual report")),
    )
    d.ask("absent", "", "How much did I pay my accountant?", NOT_THERE)


DESKS = (host, charity, designer)
