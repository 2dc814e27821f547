"""Three more who ask in their own words: a repairer, a brewer and a school's treasurer."""

import datetime

from desk import NOT_THERE, having, mean, month_named, top, total


def bikes(d):
    work = {"Puncture": (8, 14), "Full service": (70, 95), "Brake bleed": (25, 40), "Wheel true": (15, 30)}
    jobs = d.days("2026-02-02", "2026-07-31", 190)
    for r in jobs:
        r.update(work=d.random.choice([*work]), by=d.pick({"Mags": 3, "Theo": 2}), wait=d.random.randint(0, 6))
        r.update(
            labour=d.random.randint(*work[r["work"]]),
            parts=d.amount(0, 60),
            bike=d.pick({"Road": 3, "MTB": 3, "E-bike": 2, "Kids": 1}),
        )
        r.update(
            stage=d.pick({"Collected": 15, "Awaiting parts": 1, "Estimate declined": 1}),
            all=round(r["labour"] + r["parts"], 2),
        )
    d.csv(
        "workshop tickets.csv",
        [
            ["Ticket", "Booked in", "Ready", "Bike", "Job", "Mech", "Labour", "Parts", "Stage"],
            *(
                [
                    f"W-{700 + n}",
                    f"{r['day']:%d.%m.%y}",
                    f"{r['day'] + datetime.timedelta(r['wait']):%d.%m.%y}" if r["stage"] == "Collected" else "",
                    r["bike"],
                    r["work"],
                    r["by"],
                    r["labour"],
                    f"{r['parts']:.2f}".replace(".", ","),
                    r["stage"],
                ]
                for n, r in enumerate(jobs)
            ),
        ],
        delimiter=";",
    )
    stock = [
        ("TB-700", "Inner tube 700c", 64, 30, 2.1, 6),
        ("TB-29", "Inner tube 29in", 18, 30, 2.4, 7),
        ("CH-11", "Chain 11sp", 9, 6, 14.5, 29),
        ("BP-D", "Disc pads", 22, 20, 6.8, 16),
        ("LK-U", "D-lock", 3, 5, 19, 42),
        ("HL-M", "Helmet M", 7, 4, 21, 49),
        ("LT-F", "Front light", 2, 8, 9.9, 24),
    ]
    d.xlsx("stock.xlsx", Shelf=[["SKU", "Description", "On hand", "Reorder at", "Trade €", "RRP €"], *stock])
    sums = d.days("2026-02-01", "2026-07-31", 60)
    for r in sums:
        r.update(who=d.pick({"SUMUP PAYOUT": 5, "MADISON CYCLES": 2, "ELECTRIC IRELAND": 1, "ZURICH INS": 1}))
        r["sum"] = d.amount(300, 900) if "SUMUP" in r["who"] else d.amount(60, 420)
    d.csv(
        "AIB current.csv",
        [
            ["Posted Transactions Date", "Description1", "Debit Amount", "Credit Amount"],
            *(
                [f"{r['day']:%d/%m/%Y}", r["who"], *(["", r["sum"]] if "SUMUP" in r["who"] else [r["sum"], ""])]
                for r in sums
            ),
        ],
    )
    d.note(
        "shop rules.md",
        "# Counter notes\n\n## Guarantee\nOur work is covered for 90 days.\n\n## Bikes left "
        "with us\nAfter two weeks we "
        "charge €3 a day for storage. After six months we may sell.\n\n## Club "
        "members\nWheelers members get 15% off labour.\n",
    )
    d.note(
        "bonus.txt",
        "Theo gets 10% of the labour on his collected jobs, paid in August.\nMadison rep: Aoife, 087 555 0142\n",
    )
    done = having(jobs, stage="Collected")
    d.ask("table", "tickets", "how many flat tyres have we fixed and handed back?", len(having(done, work="Puncture")))
    d.ask(
        "table",
        "tickets",
        "What did collected jobs bring in during May, labour and parts together?",
        total(done, "all", month=5),
    )
    d.ask("table", "tickets", "How many bikes are waiting for parts?", len(having(jobs, stage="Awaiting parts")))
    d.ask("table", "tickets", "how many days does a job take on average?", mean(done, "wait"))
    d.ask(
        "table",
        "tickets",
        "What percentage of tickets were electric bikes?",
        100 * len(having(jobs, bike="E-bike")) / len(jobs),
    )
    d.ask("table", "tickets", "which mechanic had more tickets?", top(jobs, "by"))
    d.ask("table", "stock", "What is my stock worth at cost?", round(sum(r[2] * r[4] for r in stock), 2))
    d.ask("table", "stock", "how many inner tubes have I got?", 82)
    d.ask("table", "stock", "How many lines need reordering?", 3)
    d.ask("table", "stock", "what do I make on a helmet?", 28)
    d.ask("table", "AIB", "What have I paid for insurance?", total(sums, "sum", who="ZURICH INS"))
    d.ask(
        "follow-up",
        "AIB",
        "and in June?",
        total(sums, "sum", who="SUMUP PAYOUT", month=6),
        before="How much did SumUp pay us in March?",
    )
    d.ask("document", "rules", "how long is the warranty on a repair?", 90)
    d.ask("mixed", "tickets+bonus", "What is Theo's bonus?", 0.1 * total(done, "labour", by="Theo"))
    d.ask("absent", "", "How much rent do I pay?", NOT_THERE)


def brewer(d):
    beers = {"Low Tide Pale": 96, "Blackwater Stout": 108, "Haze Craze IPA": 124, "Harbour Lager": 92}
    pubs = {"The Anchor": 5, "Fox & Goose": 3, "Tap Room 21": 3, "Rugby Club": 1}
    sales = d.days("2025-04-01", "2026-03-31", 230)
    for r in sales:
        r.update(
            beer=d.random.choice([*beers]),
            pub=d.pick(pubs),
            kegs=d.random.randint(1, 6),
            kind=d.pick({"Invoice": 18, "Credit Note": 1}),
        )
        r["kegs"] *= 1 if r["kind"] == "Invoice" else -1
        r.update(
            sum=r["kegs"] * beers[r["beer"]], settled=d.pick({"Paid": 8, "Overdue": 1}) if r["kegs"] > 0 else "Paid"
        )
    d.csv(
        "Sales by Customer Detail.csv",
        [
            ["Saltmarsh Brewing Ltd"],
            ["Sales by Customer Detail"],
            ["April 2025 - March 2026"],
            [],
            [
                "Date",
                "Transaction Type",
                "No.",
                "Customer",
                "Product/Service",
                "Qty",
                "Sales Price",
                "Amount",
                "A/R Paid",
            ],
            *(
                [
                    f"{r['day']:%d/%m/%Y}",
                    r["kind"],
                    2000 + n,
                    r["pub"],
                    f"Keg 30L:{r['beer']}",
                    r["kegs"],
                    f"{beers[r['beer']]:.2f}",
                    f"{r['sum']:,.2f}",
                    r["settled"],
                ]
                for n, r in enumerate(sales)
            ),
            ["TOTAL", "", "", "", "", total(sales, "kegs"), "", f"{total(sales, 'sum'):,.2f}", ""],
        ],
    )
    brews = d.days("2025-04-01", "2026-03-20", 46)
    for r in brews:
        r.update(
            beer=d.random.choice([*beers]),
            litres=d.random.randrange(420, 620, 5),
            abv=round(d.random.uniform(3.9, 6.1), 1),
            fate=d.pick({"packaged": 12, "dumped": 1}),
            tank=d.pick({"FV1": 1, "FV2": 1, "FV3": 1}),
        )
    brews[17].update(abv=7.4, beer="Blackwater Stout", fate="packaged")
    brews[5]["fate"] = brews[30]["fate"] = "dumped"
    d.xlsx(
        "brew log.xlsx",
        Log=[
            ["Gyle", "Brewed", "Beer", "Vessel", "Vol (L)", "ABV %", "Outcome"],
            *(
                [101 + n, *(r[key] for key in ("day", "beer", "tank", "litres", "abv", "fate"))]
                for n, r in enumerate(brews)
            ),
        ],
    )
    d.note("trade terms 2024.txt", "Trade terms, 2024\nPayment within 30 days.\nA lost keg is charged at £60.\n")
    d.note(
        "trade terms 2026.txt",
        "Trade terms, from January 2026\nPayment within 21 days.\nA lost keg is charged at "
        "£85.\nWe deliver on Tuesdays and Fridays, free for three kegs or more.\n",
    )
    d.note(
        "targets.md",
        "# 2025/26\n\nAim: £90,000 of sales.\n\nHop contract: 180 kg of Citra with Faram, to be drawn by September.\n",
    )
    d.ask("table", "Sales", "Who's our best customer?", top(sales, "pub", "sum"))
    d.ask(
        "table",
        "Sales",
        "how many kegs of stout did we sell, net of returns?",
        total(sales, "kegs", beer="Blackwater Stout"),
    )
    d.ask("table", "Sales", "How much are we owed?", total(sales, "sum", settled="Overdue"))
    d.ask("table", "Sales", "what was turnover in December?", total(sales, "sum", month=12))
    d.ask("table", "Sales", "How much did we give back in credit notes?", -total(sales, "sum", kind="Credit Note"))
    d.ask("table", "Sales", "what's a keg of the IPA?", 124)
    d.ask(
        "table",
        "Sales",
        "How much more did the Anchor spend with us than the rugby club?",
        total(sales, "sum", pub="The Anchor") - total(sales, "sum", pub="Rugby Club"),
    )
    d.ask("table", "brew log", "how much beer went down the drain?", total(brews, "litres", fate="dumped"))
    d.ask("table", "brew log", "What's the strongest beer we've made?", 7.4, "Stout")
    d.ask("table", "brew log", "how many batches of lager did we brew?", len(having(brews, beer="Harbour Lager")))
    d.ask("table", "brew log", "What's the average batch size?", mean(brews, "litres"))
    d.ask(
        "follow-up",
        "Sales",
        "what about the Fox?",
        total(sales, "sum", pub="Fox & Goose", settled="Overdue"),
        before="How much is overdue from Tap Room 21?",
    )
    d.ask("document", "2026", "what do we charge if a pub loses a keg?", 85)
    d.ask("mixed", "Sales+targets", "How far short of our sales aim were we?", abs(90000 - total(sales, "sum")))
    d.ask("absent", "", "How much beer duty did we pay?", NOT_THERE)


def school(d):
    events = {"Summer Fair": 5, "Quiz Night": 2, "Uniform Sale": 2, "Disco": 3}
    money = d.days("2025-09-04", "2026-07-17", 120)
    for r in money:
        r.update(
            event=d.pick(events),
            way=d.pick({"Income": 3, "Expenditure": 2}),
            how=d.pick({"Cash": 2, "BACS": 3, "Card": 2}),
            sum=d.amount(8, 380),
        )
        r["what"] = d.random.choice(
            ["tickets", "raffle", "refreshments"] if r["way"] == "Income" else ["prizes", "hall hire", "supplies"]
        )
    money[70].update(event="Grants to school", way="Expenditure", what="playground climbing frame", sum=2750.0)
    d.xlsx(
        "PTA cash book 25-26.xlsx",
        Cashbook=[
            ["Date", "Event", "Details", "In/Out", "Method", "Amount"],
            *([r[key] for key in ("day", "event", "what", "way", "how", "sum")] for r in money),
        ],
    )
    parents = [
        f"{a} {b}"
        for a in ["Asha", "Bo", "Cal", "Dee", "Eli", "Flo"]
        for b in ["Kerr", "Lund", "Moss", "Nair", "Orr", "Pike", "Quin"]
    ]
    forms = d.days("2026-05-01", "2026-05-28", len(parents))
    for r, name in zip(forms, parents, strict=True):
        r.update(
            name=name,
            year=d.pick({"Reception": 2, "Year 1": 2, "Year 2": 1, "Year 3": 2}),
            stall=d.pick({"BBQ": 2, "Tombola": 3, "Face painting": 1, "Gate": 2}),
            hours=d.pick({1: 3, 2: 4, 3: 1}),
            dbs=d.pick({"Yes": 3, "No": 2}),
        )
    d.csv(
        "Fair helpers (Responses) - Form Responses 1.csv",
        [
            [
                "Timestamp",
                "Your name",
                "Which class is your child in?",
                "Where would you like to help?",
                "How many hours can you give?",
                "Do you have a DBS check?",
            ],
            *(
                [
                    f"{r['day'].month}/{r['day'].day}/{r['day'].year} 19:42:11",
                    *(r[key] for key in ("name", "year", "stall", "hours", "dbs")),
                ]
                for r in forms
            ),
        ],
    )
    d.note(
        "AGM minutes.md",
        "# AGM, 24 September 2025\n\n## Officers\nRuth Imber was elected chair, and Sam Teale "
        "treasurer.\n\n## Spending\nAny "
        "payment above £250 needs two signatures. We keep £1,500 in reserve.\n\n## Goal\nThe "
        "meeting agreed to try to take "
        "£16,000 this year.\n\n## Next meeting\n12 November, in the library.\n",
    )
    into, out = having(money, way="Income"), having(money, way="Expenditure")
    d.ask(
        "table",
        "cash book",
        "What profit did the summer fair make?",
        round(total(into, "sum", event="Summer Fair") - total(out, "sum", event="Summer Fair"), 2),
    )
    d.ask("table", "cash book", "how much did raffles raise?", total(into, "sum", what="raffle"))
    d.ask("table", "cash book", "What did we pay for the climbing frame?", 2750)
    d.ask("table", "cash book", "Which event brought in the most?", top(into, "event", "sum"))
    d.ask("table", "cash book", "how much cash did we take?", total(into, "sum", how="Cash"))
    d.ask(
        "table",
        "cash book",
        "In which month did we spend the most?",
        month_named(top(out, "month", "sum"), 2026).replace("2026-", "202.-"),
    )
    d.ask("table", "helpers", "How many volunteers do we have for the barbecue?", len(having(forms, stall="BBQ")))
    d.ask("table", "helpers", "how many helpers aren't DBS checked?", len(having(forms, dbs="No")))
    d.ask("table", "helpers", "How many hours have Reception parents offered?", total(forms, "hours", year="Reception"))
    d.ask("table", "helpers", "what is Dee Moss helping with?", having(forms, name="Dee Moss")[0]["stall"])
    d.ask(
        "follow-up",
        "cash book",
        "and the disco?",
        total(out, "sum", event="Disco"),
        before="What did we spend on the quiz night?",
    )
    d.ask("document", "minutes", "who looks after the money?", "Teale")
    d.ask(
        "mixed",
        "cash book+minutes",
        "How far is our income from this year's goal?",
        round(abs(16000 - total(into, "sum")), 2),
    )
    d.ask("absent", "", "How many children are at the school?", NOT_THERE)
    d.ask("absent", "", "what did the Christmas pantomime cost?", NOT_THERE)


DESKS = (bikes, brewer, school)
