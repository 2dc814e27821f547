"""Work done beside a job or a degree, kept in one app's export, a sheet of one's own and a few letters."""

import datetime

from crowded import dollars
from desk import NOT_THERE, having, mean, month_named, top, total


def potter(d):
    wares = {
        "Speckled Stoneware Mug, 12oz Handmade Coffee Cup": 28,
        "Ramen Bowl with Chopstick Rest - Matte Black": 42,
        "Mini Bud Vase | Wheel Thrown Pottery": 19,
        "Large Serving Bowl, Celadon Glaze": 74,
        "Ceramic Spoon Rest": 14,
    }
    mug, ramen, _, serving, _ = wares
    buyers = [
        f"{a} {b}" for a in ("Ana", "Cole", "Ruth", "Imani", "Piet", "Sol") for b in ("Wu", "Hart", "Osei", "Lang")
    ]
    sold = d.days("2025-01-04", "2025-11-28", 190)
    for r in sold:
        r.update(item=d.pick(dict(zip(wares, [7, 3, 3, 1, 3], strict=True))), qty=d.pick({1: 6, 2: 3, 4: 1}))
        r.update(land=d.pick({"United States": 12, "Canada": 2, "Germany": 1}), coupon=d.pick({"": 6, "THANKS10": 1}))
        r.update(buyer=d.random.choice(buyers), worth=wares[r["item"]] * r["qty"], wait=d.random.randint(1, 6))
        r["post"] = 7.5 if r["land"] == "United States" else 19
    for r in sold[-4:]:
        r["wait"] = None
    heading = "Sale Date,Item Name,Buyer,Quantity,Price,Coupon Code,Order Shipping,Item Total,Date Shipped,Ship Country"
    lines = (
        [
            *(f"{r['day']:%m/%d/%y}", r["item"], r["buyer"], r["qty"], f"{wares[r['item']]:.2f}", r["coupon"]),
            *(r["post"], r["worth"], r["wait"] and f"{r['day'] + datetime.timedelta(r['wait']):%m/%d/%Y}", r["land"]),
        ]
        for r in reversed(sold)
    )
    d.csv("SoldOrderItems2025.csv", [heading.split(","), *lines])
    firings = d.days("2025-01-04", "2025-11-28", 44)
    for r in firings:
        r.update(kind=d.pick({"bisque": 1, "glaze": 1}), pots=d.random.randint(18, 46), lost=d.pick({0: 4, 1: 3, 3: 1}))
        r["kwh"] = d.random.randint(28, 39) if r["kind"] == "bisque" else d.random.randint(44, 61)
    bought = d.days("2025-01-04", "2025-11-28", 38)
    for r in bought:
        r["what"], r["shop"] = d.random.choice(
            [("B-mix clay 50lb", "Clay Planet"), ("glaze materials", "Clay Planet"), ("boxes + foam", "Uline")]
        )
        r["cost"] = d.amount(30, 140)
    bought[20].update(what="new kiln elements", shop="Skutt", cost=286.5)
    d.xlsx(
        "studio.xlsx",
        Firings=[
            ["Date", "Firing", "Pieces in", "Cracked", "kWh"],
            *([r[k] for k in ("day", "kind", "pots", "lost", "kwh")] for r in firings),
        ],
        Supplies=[
            ["Date", "Item", "From", "Amount"],
            *([r[k] for k in ("day", "what", "shop", "cost")] for r in bought),
        ],
    )
    d.note(
        "shop policies.txt",
        "Returns are accepted within 21 days of delivery. The buyer pays return postage.\n\n"
        "If a piece arrives broken, send a photo within 48 hours for a replacement.\n\n"
        "Custom orders take five to six weeks, with half paid up front.\n",
    )
    d.note("glazes.md", "# Celadon\ncone 6, hold 10 min, dip 3 seconds\n\n# Matte black\ncone 5, no hold, two coats\n")
    d.note("studio share.txt", "Shelf and wheel at Mudworks: 165 a month.\nI pay Lorna 0.21 per kWh for the kiln.\n")
    d.ask("table", "Sold", "how many mugs have I sold?", total(sold, "qty", item=mug))
    d.ask("table", "Sold", "What did bowls bring in, both kinds?", total(sold, "worth", item=(ramen, serving)))
    d.ask("table", "Sold", "What were my sales in October, without shipping?", total(sold, "worth", month=10))
    d.ask("table", "Sold", "How many orders went abroad?", len(having(sold, land=("Canada", "Germany"))))
    d.ask("table", "Sold", "how many orders haven't shipped yet", 4)
    d.ask("table", "Sold", "How long do I take to ship, on average?", mean(sold[:-4], "wait"))
    d.ask("table", "Sold", "How often was a coupon used?", len(having(sold, coupon="THANKS10")))
    d.ask("table", "Sold", "what was my best month?", month_named(top(sold, "month", "worth"), 2025))
    part = 100 * total(firings, "lost") / total(firings, "pots")
    d.ask("table", "studio", "What percent of my pieces crack?", part)
    d.ask("table", "studio", "How much power does a glaze firing take on average?", mean(firings, "kwh", kind="glaze"))
    d.ask("table", "studio", "what have I spent on clay?", total(bought, "cost", what="B-mix clay 50lb"))
    d.ask("table", "studio", "What did the kiln elements cost?", 286.5)
    before = "How much did Canadians spend on items?"
    d.ask("follow-up", "Sold", "and Germans?", total(sold, "worth", land="Germany"), before=before)
    before = "How many bisque firings did I do?"
    pots = total(firings, "pots", kind="bisque")
    d.ask("follow-up", "studio", "how many pieces went through them?", pots, before=before)
    d.ask("mixed", "studio+share", "What do I owe Lorna for electricity this year?", 0.21 * total(firings, "kwh"))
    d.ask("document", "policies", "How long does a customer have to send something back?", 21)
    d.ask("document", "glazes", "what cone is the black fired to?", 5)
    d.ask("document", "share", "What's my studio rent?", 165)
    d.ask("absent", "", "What's my average review rating?", NOT_THERE)
    d.ask("absent", "", "How many teapots did I sell?", NOT_THERE)


def translator(d):
    rates = {"Nordlicht Verlag": 48, "Kanzlei Brandt": 65, "MedTrans GmbH": 55, "": 0}
    entries = d.days("2025-01-07", "2025-06-27", 260)
    for r in entries:
        r.update(client=d.pick(dict(zip(rates, [4, 2, 3, 2], strict=True))), minutes=d.random.randrange(20, 260, 5))
        r["task"] = d.pick({"Translation": 5, "Proofreading": 2, "Call": 1}) if r["client"] else "Admin"
        r.update(hours=r["minutes"] / 60, billable="Yes" if r["client"] and r["task"] != "Call" else "No")
        r["worth"] = round(r["hours"] * rates[r["client"]], 2) if r["billable"] == "Yes" else 0
    heading = "User,Client,Description,Billable,Start date,Start time,Duration,Amount (EUR)"
    lines = (
        [
            *("me", r["client"], r["task"], r["billable"], r["day"], f"{d.random.randint(8, 17):02}:00:00"),
            *(f"{r['minutes'] // 60:02}:{r['minutes'] % 60:02}:00", r["worth"] or ""),
        ]
        for r in entries
    )
    d.csv("time_entries_2025-01-01_to_2025-06-30.csv", [heading.split(","), *lines], encoding="utf-8-sig")
    payees = {
        "REWE SAGT DANKE": (9, 80),
        "DB Vertrieb GmbH": (19, 120),
        "DM DROGERIE": (4, 35),
        "Cafe Kranich": (3, 16),
    }
    bank = d.days("2025-01-02", "2025-06-29", 170)
    for r in bank:
        r["who"] = d.random.choice([*payees])
        r["sum"] = -d.amount(*payees[r["who"]])
    for month in range(1, 7):
        fixed = {"Hausverwaltung Roth": -840, "Techniker Krankenkasse": -412.3, "DeepL SE": -24.99}
        paid = {client: d.amount(700, 2400) for client in rates if client}
        day = {"day": datetime.date(2025, month, 3), "month": month}
        bank += [day | {"who": who, "sum": amount} for who, amount in (fixed | paid).items()]
    lines = (
        [
            f"{r['day']:%d.%m.%Y}",
            r["who"],
            "Gutschrift" if r["sum"] > 0 else "Lastschrift",
            f"{r['sum']:.2f}".replace(".", ","),
        ]
        for r in sorted(bank, key=lambda r: r["day"])
    )
    d.csv("Umsaetze.csv", [["Buchungstag", "Auftraggeber/Empfänger", "Buchungstext", "Betrag"], *lines], ";", "cp1252")
    for year, days, rate in ((2023, 45, "0.11"), (2025, 30, "0.13")):
        d.note(
            f"contracts/MedTrans framework {year}.md",
            f"# Framework agreement, {year}\n\nInvoices are settled within {days} days of receipt.\n\n"
            f"Where work is priced by the word, the rate is EUR {rate}. Rush jobs carry a surcharge of 25%.\n\n"
            "Source files are deleted 90 days after delivery.\n",
        )
    d.note(
        "admin.txt",
        "VAT ID DE318824705\nVAT return is due on the 10th after each quarter\n"
        "Goal: 500 billable hours in the first half\nSteuerberaterin: Frau Keller, 030 5557 2190\n",
    )
    hours = total(entries, "hours", client="Kanzlei Brandt")
    d.ask("table", "time", "How many hours did I work for the law firm?", hours)
    d.ask("table", "time", "how much of my time was non-billable, in hours?", total(entries, "hours", billable="No"))
    d.ask("table", "time", "What was my work in March worth?", total(entries, "worth", month=3))
    d.ask("table", "time", "Which client took up the most time?", top(entries, "client", "hours"))
    part = 100 * total(entries, "hours", task="Proofreading") / total(entries, "hours")
    d.ask("table", "time", "What share of my hours goes on proofreading?", part)
    d.ask(
        "table", "time", "On how many days did I work in February?", len({r["day"] for r in having(entries, month=2)})
    )
    d.ask(
        "table", "Umsaetze", "How much has Nordlicht paid into my account?", total(bank, "sum", who="Nordlicht Verlag")
    )
    d.ask("table", "Umsaetze", "what did I spend on trains?", -total(bank, "sum", who="DB Vertrieb GmbH"))
    d.ask("table", "Umsaetze", "What does DeepL cost me a month?", 24.99)
    out = -sum(r["sum"] for r in having(bank, month=5) if r["sum"] < 0)
    d.ask("table", "Umsaetze", "How much left my account in May?", out)
    d.ask("table", "Umsaetze", "Income minus spending over the half year?", abs(total(bank, "sum")))
    before = "How many hours did I do for MedTrans in April?"
    worth = total(entries, "worth", client="MedTrans GmbH", month=4)
    d.ask("follow-up", "time", "what's that in euros?", worth, before=before)
    before = "What did I spend at REWE in January?"
    d.ask(
        "follow-up",
        "Umsaetze",
        "and the month after?",
        -total(bank, "sum", who="REWE SAGT DANKE", month=2),
        before=before,
    )
    gap = abs(500 - total(entries, "hours", billable="Yes"))
    d.ask("mixed", "time+admin", "How far off my billable hours goal was I?", gap)
    d.ask("document", "2025", "How quickly does MedTrans have to pay?", 30)
    d.ask("document", "2025", "what do I add for urgent work?", 25)
    d.ask("document", "admin", "What's my tax adviser's number?", "5557 ?2190")
    d.ask("absent", "", "How many words did I translate in June?", NOT_THERE)
    d.ask("absent", "", "How many hours did I log in September?", NOT_THERE)


def researcher(d):
    lines_of = {
        "Travel": ["Amtrak to field site", "Hotel, 2 nights", "Conference airfare"],
        "Participant Costs": ["Gift cards"],
        "Supplies": ["Audio recorder batteries", "Printing, consent forms"],
        "Services": ["Transcription"],
    }
    spend = d.days("2024-09-03", "2025-05-28", 96)
    for r in spend:
        r.update(line=d.random.choice([*lines_of]), cost=d.amount(18, 340))
        r.update(
            what=d.random.choice(lines_of[r["line"]]), state=d.pick({"Reimbursed": 9, "Submitted": 2, "Rejected": 1})
        )
    lines = (
        [f"ER{n + 88410}", f"{r['day']:%d-%b-%Y}", r["line"], r["what"], dollars(r["cost"]), r["state"]]
        for n, r in enumerate(spend)
    )
    heading = ["Report ID", "Expense Date", "Budget Category", "Memo", "Amount", "Approval Status"]
    d.csv("grant/expense detail.csv", [["Award 24-1187: expense detail"], ["Run on 06/02/2025"], [], heading, *lines])
    people = d.days("2024-10-01", "2025-04-30", 58)
    for r in people:
        r.update(site=d.pick({"Dayton": 3, "Toledo": 2, "Zoom": 2}), age=d.random.randint(19, 78))
        r.update(state=d.pick({"completed": 8, "withdrew": 1, "no show": 1}), sex=d.pick({"F": 3, "M": 2}))
        is_done = r["state"] == "completed"
        r.update(
            length=d.random.randint(32, 95) if is_done else None, typed=d.pick({"x": 3, None: 1}) if is_done else None
        )
    d.xlsx(
        "interview tracker.xlsx",
        Sheet1=[
            ["PID", "Interview date", "Site", "Age", "Gender", "Outcome", "Length (min)", "Transcribed"],
            *(
                [f"P{n + 1:03}", *(r[k] for k in ("day", "site", "age", "sex", "state", "length", "typed"))]
                for n, r in enumerate(people)
            ),
        ],
    )
    d.note(
        "grant/award letter.txt",
        "We are pleased to award $18,500 for the period 1 September 2024 to 31 August 2025.\n\n"
        "Travel is capped at $5,000. Moving more than 10% between categories needs prior approval.\n\n"
        "A final report is due 60 days after the period ends. Your program officer is Dr. Nadia Brandt.\n",
    )
    d.note(
        "IRB approval.md",
        "# Protocol 2024-0562\n\nApproved to enroll up to 70 adults. Approval lapses on 14 August 2025.\n\n"
        "Each completed interview is compensated with $40.\n\nRecordings are destroyed three years after closure.\n\n"
        "Report any adverse event within five working days.\n",
    )
    d.note("advisor meetings.txt", "3 Mar: stop recruiting in Toledo\n7 Apr: chapter 2 draft by 30 June\n")
    done, real = having(people, state="completed"), having(spend, state=("Reimbursed", "Submitted"))
    d.ask("table", "expense", "How much have I spent on transcription?", total(real, "cost", line="Services"))
    d.ask("table", "expense", "how much am I still waiting to get back?", total(spend, "cost", state="Submitted"))
    d.ask("table", "expense", "What did hotels come to?", total(real, "cost", what="Hotel, 2 nights"))
    d.ask("table", "expense", "Which category has eaten the most money?", top(real, "line", "cost"))
    d.ask(
        "table",
        "expense",
        "What did I spend before Christmas?",
        total(real, "cost", month=(9, 10, 11, 12))
        - sum(r["cost"] for r in real if r["month"] == 12 and r["day"].day > 24),
    )
    d.ask("table", "expense", "how many claims got turned down", len(having(spend, state="Rejected")))
    d.ask("table", "tracker", "How many interviews have I actually done?", len(done))
    d.ask("table", "tracker", "How many hours of audio do I have?", total(done, "length") / 60)
    d.ask("table", "tracker", "how many finished interviews still need transcribing?", len(having(done, typed=None)))
    d.ask("table", "tracker", "Average age of the women who completed?", mean(done, "age", sex="F"))
    d.ask("table", "tracker", "How many people dropped out?", len(having(people, state="withdrew")))
    before = "How many completed interviews were in Dayton?"
    d.ask("follow-up", "tracker", "how long were they on average?", mean(done, "length", site="Dayton"), before=before)
    before = "What have I spent on supplies?"
    d.ask("follow-up", "expense", "and on gift cards", total(real, "cost", what="Gift cards"), before=before)
    d.ask("mixed", "expense+award", "How much of the grant is left?", 18500 - total(real, "cost"))
    d.ask("document", "IRB", "When does my ethics approval run out?", r"14 August|August 14")
    d.ask("document", "IRB", "what do participants get paid?", 40)
    d.ask("document", "award", "Who's my contact at the funder?", "Brandt")
    d.ask("absent", "", "What's the average income of my participants?", NOT_THERE)
    d.ask("absent", "", "When is my defense?", NOT_THERE)


DESKS = [potter, translator, researcher]
