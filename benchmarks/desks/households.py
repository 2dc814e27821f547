"""A club, a smallholding, and a household abroad."""

import datetime

from desk import NOT_THERE, having, mean, month_named, top, total


def club(d):
    firsts, lasts = "Ada Bo Cal Di Eli Fay Gus Hal Ivy".split(), "Moss Reed Vale Wren Yeo Zell".split()  # noqa: SIM905
    members = [{"name": f"{first} {last}"} for first in firsts for last in lasts]
    for r in members:
        r.update(
            kind=d.pick({"Adult": 5, "Junior": 3, "Social": 1}),
            year=d.random.randint(2015, 2026),
            paid=d.pick({"Y": 4, "N": 1}),
        )
        r.update(sub={"Adult": 120, "Junior": 45, "Social": 25}[r["kind"]])
    lines = [
        [r["name"], r["kind"].lower() if at % 11 == 0 else r["kind"], r["year"], r["sub"], r["paid"]]
        for at, r in enumerate(members)
    ]
    d.xlsx("Members 2026.xlsx", Members=[["Name", "Class", "Joined", "Subs due", "Paid"], *lines])
    outgoing, bank, balance = (
        ("COUNCIL PITCH HIRE", "KITBAG LTD", "LEAGUE FEES", "REFEREE"),
        d.days("2026-01-02", "2026-09-29", 130),
        2400,
    )
    for r in bank:
        r.update(
            what=d.pick(dict(zip((*outgoing, "BAR TAKINGS", "SUBS", "RAFFLE"), (3, 1, 1, 3, 4, 3, 1), strict=True)))
        )
        amount = 40 if r["what"] == "REFEREE" else d.amount(25, 260)
        r.update(out=amount * (r["what"] in outgoing), came=amount * (r["what"] not in outgoing))
        r.update(balance=(balance := round(balance + r["came"] - r["out"], 2)))
    lines = [
        [
            f"{r['day']:%d %b %Y}",
            f"{r['what']} REF{d.random.randint(1000, 9999)}",
            r["out"] or "",
            r["came"] or "",
            f"{r['balance']:,.2f}",
        ]
        for r in bank
    ]
    d.csv(
        "Statement Download 2026-Sep-30.csv",
        [
            ["Account Name:", "Community Account"],
            ["Sort code:", "30-12-80"],
            [],
            ["Date", "Transactions", "Paid out", "Paid in", "Balance"],
            *lines,
        ],
    )
    d.note(
        "constitution.md",
        "# Rules\n\n## Meetings\nThe AGM is held each November. Twelve voting members make a quorum.\n\n## Money\n"
        "Any payment over £500 needs two signatures.\n\n## Juniors\nA junior is under 18 on 1 September.\n",
    )
    d.note(
        "minutes/2026-03.txt",
        "Committee, 10 March 2026\n\nAgreed a kit budget of £1,400 for the year.\n"
        "Fay Reed takes over as welfare officer.\n",
    )
    d.note(
        "minutes/2026-07.txt",
        "Committee, 14 July 2026\n\nThe floodlight quote came to £6,850. The county will give a grant of £2,500.\n"
        "Training moves to Thursdays at 7 pm.\n",
    )
    d.ask("table", "Members", "How many juniors do we have?", len(having(members, kind="Junior")))
    d.ask("table", "Members", "How much is outstanding in subs?", total(members, "sub", paid="N"))
    d.ask("table", "Members", "How many people joined before 2020?", sum(r["year"] < 2020 for r in members))
    d.ask("table", "Members", "What year did Gus Vale join?", having(members, name="Gus Vale")[0]["year"])
    d.ask(
        "table",
        "Members",
        "What proportion of members have paid, as a percentage?",
        100 * len(having(members, paid="Y")) / len(members),
    )
    d.ask("table", "Statement", "What has pitch hire cost us?", total(bank, "out", what="COUNCIL PITCH HIRE"))
    d.ask(
        "table",
        "Statement",
        "How much did the bar take between April and June?",
        total(bank, "came", what="BAR TAKINGS", month=(4, 5, 6)),
    )
    d.ask("table", "Statement", "How much is in the bank now?", balance)
    d.ask("table", "Statement", "How many times did we pay a ref?", len(having(bank, what="REFEREE")))
    d.ask(
        "table",
        "Statement",
        "What is our biggest expense overall?",
        top(bank, "what", "out").split()[-2 if "PITCH" in top(bank, "what", "out") else 0],
    )
    d.ask("table", "Statement", "What were total outgoings in May?", total(bank, "out", month=5))
    d.ask(
        "follow-up",
        "Members",
        "How many of them haven't paid?",
        len(having(members, kind="Junior", paid="N")),
        before="How many juniors do we have?",
    )
    d.ask(
        "follow-up",
        "Statement",
        "And what came in?",
        total(bank, "came", month=5),
        before="What were total outgoings in May?",
    )
    d.ask("document", "constitution", "How many people need to turn up for the AGM to count?", r"twelve|\b12\b")
    d.ask("document", "2026-03", "Who's in charge of welfare?", "Fay Reed")
    d.ask("document", "2026-07", "What night is training?", "Thursday")
    d.ask("mixed", "2026-07", "How much do we have to find ourselves for the floodlights?", 4350)
    d.ask(
        "mixed",
        "Statement+2026-03",
        "How much of the kit budget is left after what we paid Kitbag?",
        abs(1400 - total(bank, "out", what="KITBAG LTD")),
    )
    d.ask("absent", "", "What did we pay for insurance?", NOT_THERE)
    d.ask("absent", "", "What is Ivy Moss's email?", NOT_THERE)


def farm(d):
    log = [
        {"day": (day := datetime.date(2026, 1, 1) + datetime.timedelta(at)), "month": day.month} for at in range(151)
    ]
    for at, r in enumerate(log):
        r.update(
            eggs=d.random.randint(14, 24) + at // 9,
            low=round(d.random.uniform(-7, 3) + at / 16, 1),
            rain=d.pick({0: 5, 1.5: 2, 4.2: 2, 11: 1}),
        )
    d.csv(
        "daily log.tsv",
        [
            ["Day", "Eggs", "Night low °C", "Rain mm"],
            *([f"{r['day']:%d.%m.%Y}", r["eggs"], r["low"], r["rain"]] for r in log),
        ],
        "\t",
    )
    lambs = [
        {
            "tag": f"UK{at:04}",
            "breed": d.pick({"Texel": 3, "Suffolk": 2, "Shetland": 1}),
            "sex": d.pick({"ewe": 1, "ram": 1}),
            "kg": round(d.random.uniform(2.6, 6.4), 1),
        }
        for at in range(301, 343)
    ]
    d.xlsx(
        "lambing.xlsx",
        Spring=[
            ["Lambing 2026"],
            [],
            ["Tag", "Breed", "Sex", "Birth weight (kg)"],
            *([*r.values()] for r in lambs),
            ["Average", None, None, round(mean(lambs, "kg"), 2)],
        ],
    )
    feed = d.days("2026-01-04", "2026-05-28", 30)
    for r in feed:
        r.update(what=(what := d.pick({"Layers pellets": 3, "Ewe nuts": 2, "Hay": 2})), bags=d.random.randint(2, 12))
        r.update(each={"Layers pellets": 13.25, "Ewe nuts": 11.8, "Hay": 5.5}[what])
        r.update(cost=r["bags"] * r["each"])
    d.csv(
        "feed.csv",
        [["bought", "feed", "units", "price per unit"], *([r["day"], r["what"], r["bags"], r["each"]] for r in feed)],
    )
    d.note(
        "vet.txt",
        "Dale Farm Vets, out of hours 01632 960 877.\n\n"
        "Ewes wormed 2 March. No meat to be sold for 28 days after worming.\n"
        "Hens: red mite powder monthly in summer.\n",
    )
    d.note("gate sales.md", "Eggs go at the gate for £0.30 each. The honesty box is emptied on Sundays.\n")
    d.note(
        "field rent.txt",
        "The bottom field (6 acres) is rented from the estate at £85 an acre a year, until Michaelmas 2028. No pigs.\n",
    )
    d.ask("table", "daily", "How many eggs did we get in March?", total(log, "eggs", month=3))
    d.ask("table", "daily", "What was the coldest night?", str(abs(min(r["low"] for r in log))).removesuffix(".0"))
    d.ask("table", "daily", "How many nights were below freezing?", sum(r["low"] < 0 for r in log))
    d.ask("table", "daily", "Which was the wettest month?", month_named(top(log, "month", "rain"), 2026))
    d.ask("table", "daily", "On average how many eggs a day in May?", mean(log, "eggs", month=5))
    d.ask("table", "lambing", "How many lambs were born?", len(lambs))
    d.ask("table", "lambing", "What did the Texel lambs weigh on average?", mean(lambs, "kg", breed="Texel"))
    d.ask("table", "lambing", "How many ram lambs were over 5 kg?", sum(r["kg"] > 5 for r in having(lambs, sex="ram")))
    d.ask("table", "feed", "How much have I spent on feed?", total(feed, "cost"))
    d.ask("table", "feed", "How many bales of hay did I buy?", total(feed, "bags", what="Hay"))
    d.ask("table", "feed", "What did the chicken feed cost in all?", total(feed, "cost", what="Layers pellets"))
    d.ask(
        "follow-up",
        "daily",
        "How does April compare?",
        total(log, "eggs", month=4),
        before="How many eggs did we get in March?",
    )
    d.ask(
        "follow-up",
        "lambing",
        "and the Suffolks?",
        mean(lambs, "kg", breed="Suffolk"),
        before="What did the Texel lambs weigh on average?",
    )
    d.ask("document", "vet", "What's the emergency number for the vet?", "960 ?877")
    d.ask("document", "vet", "How long is the withdrawal period after worming?", 28)
    d.ask("document", "field", "Can I keep pigs in the bottom field?", r"\b(no|not|cannot)\b|n't")
    d.ask("mixed", "field", "What's the yearly rent on the field?", 510)
    d.ask("mixed", "daily+gate", "What would February's eggs have made at the gate?", total(log, "eggs", month=2) * 0.3)
    d.ask("absent", "", "How much honey did we harvest?", NOT_THERE)
    d.ask("absent", "", "How many eggs did we get in October?", NOT_THERE)


def abroad(d):
    def german(amount):
        return f"{amount:,.2f}".translate(str.maketrans(",.", ".,"))

    kinds = {
        "REWE": "Groceries",
        "Lidl": "Groceries",
        "Deutsche Bahn": "Travel",
        "dm-drogerie": "Household",
        "Bäckerei Müller": "Eating out",
    }
    bank = d.days("2025-01-02", "2025-12-30", 300)
    for r in bank:
        r.update(
            who=(who := d.pick(dict(zip(kinds, (5, 3, 1, 2, 3), strict=True)))),
            kind=kinds[who],
            out=d.amount(3, 14 if "Müller" in who else 95),
            came=0,
        )
    for month in range(1, 13):
        fixed = [
            ("Hausverwaltung Kranz", "Rent", 940 if month < 8 else 985, 0),
            ("Nordlicht GmbH", "Salary", 0, 3120.45),
            ("FitBox", "Sport", 29.9, 0),
        ]
        bank += [
            {"day": datetime.date(2025, month, 1), "month": month, "who": who, "kind": kind, "out": out, "came": came}
            for who, kind, out, came in fixed
        ]
    bank.sort(key=lambda r: r["day"], reverse=True)
    lines = [[f"{r['day']:%d.%m.%y}", r["who"], r["kind"], german(r["came"] - r["out"]), "EUR"] for r in bank]
    d.csv("Umsätze_2025.csv", [["Buchungstag", "Empfänger", "Kategorie", "Betrag", "Währung"], *lines], ";", "cp1252")
    runs = d.days("2025-03-01", "2025-10-30", 64)
    for r in runs:
        r.update(kind=d.pick({"Run": 3, "Ride": 1}))
        r.update(km=d.amount(4, 16) if r["kind"] == "Run" else d.amount(18, 60), minutes=d.random.randint(25, 140))
    d.csv(
        "activities.csv",
        [
            ["Activity Date", "Activity Type", "Distance (km)", "Moving Time (min)"],
            *([f"{r['day']} 07:30:00", r["kind"], r["km"], r["minutes"]] for r in runs),
        ],
    )
    d.note(
        "flat.md",
        "# The flat\n\nDeposit: 2,820 euros, held by the management.\n"
        "Notice: three months, by the third working day of a month.\n"
        "Quiet hours are from 22:00 to 07:00 and all Sunday.\nCaretaker: Herr Lenz, ground floor.\n",
    )
    d.note(
        "visa.txt",
        "Residence permit runs out on 30 September 2027. Book the renewal 12 weeks before.\n"
        "Tax ID is in the blue folder.\n",
        "utf-16",
    )
    d.note("budget.txt", "Plan for 2025: no more than 5,000 on groceries, and put 400 a month aside.\n")
    d.ask(
        "table",
        "Umsätze",
        "How much did I spend on groceries last year, in 2025?",
        total(bank, "out", kind="Groceries"),
    )
    d.ask("table", "Umsätze", "What did I spend in total in July?", total(bank, "out", month=7))
    d.ask("table", "Umsätze", "How much rent have I paid?", total(bank, "out", kind="Rent"))
    d.ask("table", "Umsätze", "When did my rent go up?", month_named(8, 2025))
    d.ask("table", "Umsätze", "How much did trains cost me?", total(bank, "out", kind="Travel"))
    d.ask("table", "Umsätze", "How often did I go to the bakery?", len(having(bank, kind="Eating out")))
    d.ask("table", "Umsätze", "How much more came in than went out?", total(bank, "came") - total(bank, "out"))
    d.ask("table", "Umsätze", "What's my average shop at Lidl?", mean(bank, "out", who="Lidl"))
    d.ask("table", "activities", "How far did I run in total?", total(runs, "km", kind="Run"))
    d.ask("table", "activities", "What was my longest bike ride?", max(r["km"] for r in runs))
    d.ask("table", "activities", "How many workouts did I do in June?", len(having(runs, month=6)))
    d.ask(
        "follow-up", "Umsätze", "and at REWE?", mean(bank, "out", who="REWE"), before="What's my average shop at Lidl?"
    )
    d.ask(
        "follow-up",
        "activities",
        "How many runs was that?",
        len(having(runs, kind="Run")),
        before="How far did I run in total?",
    )
    d.ask("document", "flat", "How much was the deposit?", 2820)
    d.ask("document", "visa", "When does my visa expire?", "30 September 2027|September 30, 2027")
    d.ask("document", "flat", "Can I drill on a Sunday?", "quiet")
    d.ask("document", "flat", "Who is the janitor?", "Lenz")
    d.ask(
        "mixed",
        "Umsätze+budget",
        "By how much did I miss my grocery budget?",
        abs(total(bank, "out", kind="Groceries") - 5000),
    )
    d.ask("absent", "", "How much did I spend at IKEA?", NOT_THERE)
    d.ask("absent", "", "What's my passport number?", NOT_THERE)


DESKS = [club, farm, abroad]
