"""Folders whose questions come with a qualifier: actually paid, apart from one kind, only the finished ones."""

import datetime

from desk import NOT_THERE, having, mean, month_named, top, total


def salon(d):
    prices = {"Cut & Finish": 48, "Full Head Foils": 115, "Root Tint": 62, "Gents Cut": 24, "Blow Dry": 30}
    groups = dict(zip(prices, ["Cutting", "Colour", "Colour", "Cutting", "Styling"], strict=True))
    clients = [f"{a} {b}" for a in ("Ama", "Bea", "Cal", "Dot", "Eve", "Fay") for b in ("Quill", "Rudd", "Sayer")]
    visits = d.days("2025-01-02", "2025-06-30", 520)
    for r in visits:
        r.update(service=d.random.choice([*prices]), by=d.pick({"Marisol": 4, "Kit": 3, "Yolanda": 2}))
        r.update(status=d.pick({"Completed": 22, "Cancelled": 2, "No-show": 1}), client=d.random.choice(clients))
        r.update(group=groups[r["service"]], price=prices[r["service"]], via=d.pick({"Online": 3, "Offline": 2}))
        r["tip"] = d.pick({0: 5, 2: 1, 5: 2}) if r["status"] == "Completed" else 0
    heading = "Appt. ref.,Client,Team member,Status,Scheduled date,Category,Service,Channel,Net sales,Tip"
    lines = (
        [
            *(f"#{0xA3F100 + 37 * n:X}", r["client"], r["by"], r["status"], f"{r['day']:%d %b %Y}, {n % 8 + 9}:30"),
            *(r["group"], r["service"], r["via"], f"{r['price']:.2f}", r["tip"] or ""),
        ]
        for n, r in enumerate(visits)
    )
    d.csv("report_appointment-list_2025-07-01.csv", [heading.split(","), *lines], encoding="utf-8-sig")
    goods = {"Bond Repair No.3": (14.2, 28), "Silver Shampoo 300ml": (6.1, 16), "Heat Shield": (5.4, 14.5)}
    shelf = d.days("2025-01-02", "2025-06-30", 70)
    for r in shelf:
        r.update(item=d.random.choice([*goods]), qty=d.pick({1: 5, 2: 2}), by=d.pick({"Marisol": 1, "Kit": 2}))
        r["cost"], r["sell"] = goods[r["item"]]
        r.update(taken=r["qty"] * r["sell"], profit=r["qty"] * (r["sell"] - r["cost"]))
    bills = d.days("2025-01-02", "2025-06-30", 48)
    kinds = {"Salon Services": "Stock", "Wella UK": "Stock", "Octopus": "Utilities", "Crisp Linen": "Laundry"}
    for r in bills:
        r.update(to=d.random.choice([*kinds]), amount=d.amount(35, 320), paid=d.pick({"yes": 6, "": 1}))
        r["kind"] = kinds[r["to"]]
    d.xlsx(
        "Salon books.xlsx",
        Retail=[
            ["Date", "Product", "Qty", "Cost price", "Sale price", "Sold by"],
            *([r[k] for k in ("day", "item", "qty", "cost", "sell", "by")] for r in shelf),
        ],
        Bills=[
            ["Date", "Supplier", "What for", "£", "Paid?"],
            *([r[k] for k in ("day", "to", "kind", "amount", "paid")] for r in bills),
        ],
    )
    d.note(
        "Lease - 14 Corn St.md",
        "# Lease of 14 Corn Street\n\nLandlord: Pellam Estates. Term: five years from 24 June 2023.\n\n"
        "## Rent\nThe rent is £13,200 a year, payable in four equal parts on the usual quarter days.\n\n"
        "## Break\nThe tenant may end the lease on 24 June 2026 by giving six months' notice in writing.\n\n"
        "## Repairs\nThe tenant keeps the shopfront and interior in repair. The landlord maintains the roof.\n",
    )
    d.note(
        "team.txt",
        "Kit is self-employed and keeps 45% of their completed services\nYolanda: Tue, Thu, Sat only\n"
        "Marisol holiday 11-22 Aug\npatch test at least 48h before any colour\nlate cancel = half the price\n",
    )
    done, book = having(visits, status="Completed"), "appointment"
    d.ask("table", book, "how much did colour actually bring in?", total(done, "price", group="Colour"))
    lost = total(visits, "price", status="No-show")
    d.ask("table", book, "What did people not turning up cost me?", lost)
    d.ask(
        "table",
        book,
        "who's my busiest stylist and how many did they do?",
        top(done, "by"),
        len(having(done, by="Marisol")),
    )
    d.ask("table", book, "what's Kit's average ticket, finished appointments only", mean(done, "price", by="Kit"))
    share = 100 * len(having(visits, via="Online")) / len(visits)
    d.ask("table", book, "What share of all bookings were made online, cancelled ones too?", share)
    d.ask("table", book, "tips for Yolanda in Q2?", total(done, "tip", by="Yolanda", month=(4, 5, 6)))
    both = total(done, "price", month=3) + total(done, "tip", month=3)
    d.ask("table", book, "March takings including tips?", both)
    d.ask("table", "books", "How much profit have I made on products?", total(shelf, "profit"))
    d.ask("table", "books", "how many bottles of the purple shampoo went?", total(shelf, "qty", item=[*goods][1]))
    d.ask("table", "books", "What do I still have to pay suppliers?", total(bills, "amount", paid=""))
    rest = total(bills, "amount", kind=("Utilities", "Laundry"))
    d.ask("table", "books", "what have the bills come to apart from stock?", rest)
    before = "How many foils did we do in May?"
    may = total(done, "price", service="Full Head Foils", month=5)
    d.ask("follow-up", book, "worth how much?", may, before=before)
    before = "What have I spent with Wella?"
    d.ask("follow-up", "books", "and on electricity?", total(bills, "amount", to="Octopus"), before=before)
    d.ask("mixed", f"{book}+team", "What's Kit's cut for February?", 0.45 * total(done, "price", by="Kit", month=2))
    d.ask("document", "lease", "how much is each rent payment?", 3300)
    d.ask("document", "lease", "Who has to fix a leak in the roof?", "landlord|Pellam")
    d.ask("absent", "", "what do I pay Marisol an hour?", NOT_THERE)
    d.ask("absent", "", "How much did we take for nails?", NOT_THERE)


def investor(d):
    funds = {"VWRL": ("Vanguard FTSE All-World", 104), "ULVR": ("Unilever", 46), "NG": ("National Grid", 10)}
    moves = d.days("2024-04-08", "2025-04-04", 130)
    for r in moves:
        r["action"] = d.pick(
            {"Market buy": 6, "Market sell": 1, "Deposit": 3, "Dividend (Ordinary)": 2, "Interest on cash": 2}
        )
        r.update(ticker="", name="", shares="", price="", stamp="")
        r["total"] = d.pick({250: 3, 500: 2}) if r["action"] == "Deposit" else d.amount(0.2, 3)
        if r["action"].startswith(("Market", "Dividend")):
            r["ticker"] = d.random.choice([*funds])
            r["name"], usual = funds[r["ticker"]]
            is_a_trade = r["action"].startswith("Market")
            r.update(shares=d.amount(1, 4), price=round(usual * d.amount(0.9, 1.1) / (1 if is_a_trade else 60), 2))
            r["total"] = round(r["shares"] * r["price"], 2)
    heading = "Action,Time,Ticker,Name,No. of shares,Price / share,Total,Currency (Total)"
    lines = (
        [
            r["action"],
            f"{r['day']} 14:{n % 50 + 10}:07",
            *(r[k] for k in ("ticker", "name", "shares", "price", "total")),
            "GBP",
        ]
        for n, r in enumerate(moves)
    )
    d.csv("from_2024-04-06_to_2025-04-05_MTc0.csv", [heading.split(","), *lines])
    slips = [{"month": (n + 3) % 12 + 1, "day": datetime.date(2024 + (n > 8), (n + 3) % 12 + 1, 28)} for n in range(12)]
    for n, r in enumerate(slips):
        r.update(basic=3400 if n < 9 else 3570, bonus={2: 900, 8: 1500}.get(n, 0))
        r.update(gross=r["basic"] + r["bonus"], pension=r["basic"] * 0.05)
        r.update(tax=round((r["gross"] - 1047.5) * 0.2, 2), ni=round((r["gross"] - 1048) * 0.08, 2))
        r["net"] = round(r["gross"] - r["tax"] - r["ni"] - r["pension"], 2)
    d.xlsx(
        "payslips 24-25.xlsx",
        Sheet1=[
            ["Pay date", "Basic", "Bonus", "PAYE", "NI", "Pension (me)", "Take home"],
            *([r[k] or None for k in ("day", "basic", "bonus", "tax", "ni", "pension", "net")] for r in slips),
        ],
    )
    d.note(
        "money plan.md",
        "# Plan\n\nISA allowance is 20,000 a year. Keep 6,000 in the rainy day account.\n\n"
        "## Mortgage\nFixed at 4.19% with Skipton until 30 September 2027. I can overpay 10% of the balance a year.\n\n"
        "## Pension\nWork puts in 7% of basic if I put in 5%. Provider is Aviva, member no. TK-5521907.\n",
    )
    buys, sells, file = having(moves, action="Market buy"), having(moves, action="Market sell"), "from_2024"
    paid_in, dividends = total(moves, "total", action="Deposit"), having(moves, action="Dividend (Ordinary)")
    d.ask("table", file, "How much have I put into the account?", paid_in)
    d.ask("table", file, "what did I get in dividends from National Grid?", total(dividends, "total", ticker="NG"))
    held = total(buys, "shares", ticker="ULVR") - total(sells, "shares", ticker="ULVR")
    d.ask("table", file, "How many Unilever shares do I hold, bought minus sold?", held)
    d.ask("table", file, "which holding have I spent the most on?", "Vanguard|VWRL")
    d.ask("table", file, "how many trades did I make, buys and sells together?", len(buys) + len(sells))
    income = total(dividends, "total") + total(moves, "total", action="Interest on cash")
    d.ask("table", file, "dividends plus interest for the year?", income)
    lowest = min(r["price"] for r in having(buys, ticker="VWRL"))
    d.ask("table", file, "What's the cheapest I ever bought VWRL at?", lowest)
    d.ask("table", "payslips", "How much income tax did I pay?", total(slips, "tax"))
    d.ask("table", "payslips", "what did I earn before deductions, bonuses included?", total(slips, "gross"))
    d.ask("table", "payslips", "When did I get my raise?", month_named(1, 2025))
    usual = mean(having(slips, bonus=0), "net")
    d.ask("table", "payslips", "average take home in the months with no bonus", usual)
    before = "How much did I spend buying Unilever?"
    d.ask(
        "follow-up",
        file,
        "and how much did I get back from selling?",
        total(sells, "total", ticker="ULVR"),
        before=before,
    )
    d.ask(
        "follow-up",
        "payslips",
        "what about NI?",
        total(slips, "ni"),
        before="How much went into my pension from my pay?",
    )
    d.ask("mixed", f"{file}+plan", "How much of my ISA allowance is left?", 20000 - paid_in)
    d.ask("document", "plan", "when does my fix run out?", "30 September 2027|September 30, 2027")
    d.ask("absent", "", "What's my portfolio worth today?", NOT_THERE)
    d.ask("absent", "", "how much student loan did I repay?", NOT_THERE)


def minder(d):
    children = {"Otis B": "Bellamy", "Wren B": "Bellamy", "Idris K": "Khan", "Posy L": "Lowther"}
    days = d.days("2025-01-06", "2025-04-30", 210)
    for r in days:
        r.update(
            child=d.random.choice([*children]), start=d.pick({8: 3, 8.5: 2, 9: 1}), end=d.pick({15: 1, 17: 3, 17.5: 2})
        )
        r.update(mark=d.pick({"": 14, "sick": 1}), lunch=d.pick({"Y": 3, "N": 1}))
        r["hours"] = 0 if r["mark"] else r["end"] - r["start"]

    def clock(row, key):
        return "" if row["mark"] else f"{int(row[key]):02}:{int(row[key] % 1 * 60):02}"

    lines = (
        [
            f"{r['day']:%a %d/%m/%Y}",
            r["child"],
            clock(r, "start"),
            clock(r, "end"),
            "" if r["mark"] else r["lunch"],
            r["mark"],
        ]
        for r in days
    )
    d.csv("register.csv", [["Date", "Child", "Arrived", "Collected", "Lunch", "Notes"], *lines])
    parties = {"ALDI": "GROCERIES", "Baker Ross": "EQUIPMENT", "Tumble Town": "OUTINGS", "Morton Michel": "INSURANCE"}
    bank, balance = d.days("2025-01-02", "2025-04-30", 96), 840
    for r in bank:
        r["who"] = d.pick(
            {"ALDI": 6, "Baker Ross": 2, "Tumble Town": 3, "J BELLAMY": 2, "S KHAN": 2, "KENT CC": 1, "Me": 1}
        )
        r["kind"] = parties.get(r["who"], "PERSONAL" if r["who"] == "Me" else "REVENUE")
        r["amount"] = d.amount(180, 620) if r["kind"] == "REVENUE" else -400 if r["who"] == "Me" else -d.amount(6, 60)
        r["ref"] = {"KENT CC": "EY FUNDING", "Me": "drawings", "J BELLAMY": "Otis+Wren", "S KHAN": "Idris fees"}.get(
            r["who"], ""
        )
        r["balance"] = balance = round(balance + r["amount"], 2)
    heading = "Date,Counter Party,Reference,Amount (GBP),Balance (GBP),Spending Category"
    lines = ([f"{r['day']:%d/%m/%Y}", *(r[k] for k in ("who", "ref", "amount", "balance", "kind"))] for r in bank)
    d.csv("StarlingStatement_2025-01-01_2025-04-30.csv", [heading.split(","), *lines])
    for year, rate in ((2023, "5.50"), (2025, "6.20")):
        d.note(
            f"Parent contract {year}.txt",
            f"CHILDMINDING AGREEMENT {year}\n\nFees. Care is £{rate} an hour. A cooked lunch is £2.50.\n\n"
            "Absence. Days that a child misses through illness are charged at half. Mine are not charged.\n\n"
            "Lateness. After 6pm, £5 is due for every quarter of an hour.\n\n"
            "Ending. Four weeks' notice on either side.\n",
        )
    d.note("kids.txt", "Idris - no egg! epipen in the red bag\nPosy - gran (Maureen) collects Fridays, 07700 900412\n")
    came, file = having(days, mark=""), "starling"
    d.ask(
        "table",
        "register",
        "How many hours did I have Posy in February?",
        total(days, "hours", child="Posy L", month=2),
    )
    d.ask("table", "register", "how many days was Idris off ill?", len(having(days, child="Idris K", mark="sick")))
    d.ask("table", "register", "How many lunches did I cook in March?", len(having(came, lunch="Y", month=3)))
    twins = total(days, "hours", child=("Otis B", "Wren B"))
    d.ask("table", "register", "total hours for Otis and Wren together", twins)
    late = len(having(came, end=17.5))
    d.ask("table", "register", "How many pickups were after 5pm?", late)
    d.ask("table", file, "What have the Bellamys paid me?", total(bank, "amount", who="J BELLAMY"))
    d.ask("table", file, "how much funding came from the council?", total(bank, "amount", who="KENT CC"))
    costs = -total(bank, "amount", kind=tuple(parties.values()))
    d.ask("table", file, "What were my expenses, leaving out what I paid myself?", costs)
    d.ask("table", file, "what do I spend on food in a typical month?", -total(bank, "amount", who="ALDI") / 4)
    d.ask("table", file, "how much was in the account at the end of April?", balance)
    before = "How much did I spend on outings?"
    d.ask(
        "follow-up",
        file,
        "what was the dearest one?",
        -min(r["amount"] for r in having(bank, kind="OUTINGS")),
        before=before,
    )
    before = "How many hours did Idris do in January?"
    d.ask("follow-up", "register", "Posy?", total(days, "hours", child="Posy L", month=1), before=before)
    due = 6.2 * total(days, "hours", child="Posy L", month=4)
    d.ask("mixed", "register+contract 2025", "What do Posy's hours in April come to at my rate?", due)
    d.ask("document", "kids", "what's Idris allergic to?", "egg")
    d.ask("document", "contract 2025", "what do I charge if a parent is half an hour late?", 10)
    d.ask("absent", "", "When is Wren's birthday?", NOT_THERE)


DESKS = [salon, investor, minder]
