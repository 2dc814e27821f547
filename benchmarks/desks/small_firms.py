"""Folders of small firms and one household, with questions as they are typed in a hurry."""

import calendar

from desk import NOT_THERE, having, mean, month_named, top, total


def garage(d):
    work = {"WOF": 70, "Full Service": 289, "Brake Pads": 240, "Cambelt": 860, "Tyres x2": 330, "Diagnostic": 95}
    jobs = d.days("2025-04-01", "2025-11-28", 300)
    for r in jobs:
        r.update(work=d.pick(dict(zip(work, (8, 5, 3, 1, 3, 2), strict=True))), by=d.pick({"Hemi": 3, "Dario": 2}))
        r.update(make=d.pick({"TOYOTA": 5, "MAZDA": 3, "FORD": 2, "SUBARU": 1}), hours=d.pick({0.5: 2, 1.5: 3, 4: 1}))
        r.update(labour=r["hours"] * 90, parts=0 if r["work"] in ("WOF", "Diagnostic") else d.amount(40, 420))
        r.update(state=d.pick({"Closed": 20, "Estimate": 2, "Warranty": 1}), pay=d.pick({"EFTPOS": 6, "Account": 2}))
        r["sum"] = round(r["labour"] + r["parts"], 2)
    heading = "RO#;Opened;Rego;Make;Job Desc;Tech;Labour Hrs;Labour $;Parts $;Invoice Total;Pay Method;RO Status"
    lines = (
        [
            *(f"RO-{5200 + n}", f"{r['day']:%d/%m/%y}", f"K{'ABCDEFG'[n % 7]}T{d.random.randint(100, 999)}"),
            *(r[k] for k in ("make", "work", "by", "hours", "labour", "parts", "sum", "pay", "state")),
        ]
        for n, r in enumerate(jobs)
    )
    d.csv("RepairOrders_export.csv", [heading.split(";"), *lines], delimiter=";")
    sellers = {"Repco": "Parts", "BNT": "Parts", "Bridgestone": "Tyres", "Mercury": "Power", "WasteCo": "Oil disposal"}
    bills = d.days("2025-04-01", "2025-11-28", 90)
    for r in bills:
        r.update(to=d.random.choice([*sellers]), net=d.amount(60, 900), state=d.pick({"Paid": 7, "Authorised": 1}))
        r.update(gst=round(r["net"] * 0.15, 2), kind=sellers[r["to"]])
        r["gross"] = round(r["net"] + r["gst"], 2)
    heading = ["Date", "From", "Account", "Subtotal", "GST", "Total", "Status"]
    rows = [[r[k] for k in ("day", "to", "kind", "net", "gst", "gross", "state")] for r in bills]
    last = ["Total", None, None, *(total(bills, k) for k in ("net", "gst", "gross"))]
    d.xlsx("Bills_Apr-Nov.xlsx", Report=[["Kowhai Motors Ltd"], ["Payable Invoice Summary"], [], heading, *rows, last])
    d.note(
        "terms of trade.txt",
        "Workmanship is guaranteed for 12 months or 20,000 km.\nAccounts are due on the 20th of the month following.\n"
        "Vehicles not collected within 7 days incur storage at $15 per day.\n"
        "A courtesy car is free with any cambelt.\n",
    )
    d.note(
        "workshop.md",
        "## Hoist\nCertified to 4 March 2026 (LiftSafe, 09 555 0172)\n\n"
        "## Apprentice\nDario's block course is 9-20 Feb\n\n"
        "## Goals\nWant 60,000 in labour by end of November\n",
    )
    real, file = having(jobs, state=("Closed", "Warranty")), "Repair"
    d.ask("table", file, "how many warrants did we do in July?", len(having(real, work="WOF", month=7)))
    d.ask("table", file, "how much labour has Hemi billed?", total(real, "labour", by="Hemi"))
    d.ask("table", file, "what's a brake job come to on average?", mean(real, "sum", work="Brake Pads"))
    d.ask("table", file, "which brand of car do we see the most?", top(real, "make"))
    d.ask("table", file, "what are the open quotes worth?", total(jobs, "sum", state="Estimate"))
    d.ask("table", file, "what percent of turnover is parts?", 100 * total(real, "parts") / total(real, "sum"))
    d.ask(
        "table",
        file,
        "slowest month by revenue?",
        month_named(min(range(4, 12), key=lambda m: total(real, "sum", month=m)), 2025),
    )
    d.ask("table", file, "how many jobs went over $500?", len([r for r in real if r["sum"] > 500]))
    d.ask("table", "Bills", "how much GST have we paid on purchases?", total(bills, "gst"))
    d.ask("table", "Bills", "what's the power cost us, incl gst?", total(bills, "gross", to="Mercury"))
    d.ask("table", "Bills", "what do we still owe suppliers, GST included?", total(bills, "gross", state="Authorised"))
    before = "How many hours has Dario logged?"
    d.ask(
        "follow-up",
        file,
        "how much of that was on Toyotas?",
        total(real, "hours", by="Dario", make="TOYOTA"),
        before=before,
    )
    before = "what's the total of our Repco bills?"
    d.ask(
        "follow-up",
        "Bills",
        "which one was the biggest?",
        max(r["gross"] for r in having(bills, to="Repco")),
        before=before,
    )
    d.ask("mixed", f"{file}+workshop", "how far short of the labour goal are we?", abs(60000 - total(real, "labour")))
    d.ask("document", "terms", "how long do we stand behind our work?", "12 months")
    d.ask("document", "workshop", "when's the lift due for its next check?", "4 March|March 4")
    d.ask("document", "terms", "a car's been left here 10 days, what's the daily charge?", 15)
    d.ask("absent", "", "how many Hondas have we had in?", NOT_THERE + r"|\b0\b")
    d.ask("absent", "", "what's the rent on the workshop?", NOT_THERE)


def trainer(d):
    people = ["Anya K", "Bram O", "Cleo W", "Dev P", "Esme R", "Fitz L", "Gus M"]
    kinds = {"1:1 60min": 55, "1:1 30min": 32, "Small group": 18, "Consultation": 0}
    seen = d.days("2026-01-05", "2026-06-27", 340)
    for r in seen:
        r.update(who=d.random.choice(people), kind=d.pick(dict(zip(kinds, (6, 3, 4, 1), strict=True))))
        r.update(
            label=d.pick({"Attended": 18, "Late Cancel": 2, "No Show": 1}), hour=d.pick({6: 3, 7: 3, 12: 1, 18: 3})
        )
        r.update(price=kinds[r["kind"]], place=d.pick({"Studio": 5, "Park": 2, "Zoom": 1}))
    heading = "Start Time,First Name,Last Name,Type,Calendar,Appointment Price,Label"
    lines = (
        [
            f"{r['day']:%B %d, %Y} {r['hour'] % 12 or 12}:00 {'am' if r['hour'] < 12 else 'pm'}",
            *r["who"].split(),
            r["kind"],
            r["place"],
            f"{r['price']:.2f}",
            r["label"],
        ]
        for r in seen
    )
    d.csv("schedule2026-06-28.csv", [heading.split(","), *lines])
    payees = {
        "PUREGYM RENT": 400,
        "INSURE4SPORT": 12.5,
        "SPOTIFY": 11.99,
        "MYPROTEIN": 0,
        "TFL TRAVEL": 0,
        "DECATHLON": 0,
    }
    moves = [r | {"to": d.random.choice([*payees][3:])} for r in d.days("2026-01-02", "2026-06-27", 70)]
    moves += [r | {"to": to} for m in range(1, 7) for to in [*payees][:3] for r in d.days(*[f"2026-{m:02}-03"] * 2, 1)]
    for r in moves:
        r["out"] = payees[r["to"]] or d.amount(3, 70)
    payouts = [r | {"to": "STRIPE PAYOUT", "out": -d.amount(250, 600)} for r in d.days("2026-01-09", "2026-06-26", 25)]
    lines = (
        [f"{r['day']:%d/%m/%Y}", r["to"], f"{-r['out']:.2f}"] for r in sorted(moves + payouts, key=lambda r: r["day"])
    )
    d.csv("StarlingStatement.csv", [["Date", "Counter Party", "Amount (GBP)"], *lines])
    d.note(
        "client notes.md",
        "### Anya\nLeft knee ACL 2023, no jumping. Training for Bath half on 15 March.\n\n"
        "### Bram\nBeta blockers, go by effort and not heart rate.\n\n### Esme\nDue in October. Nothing lying flat.\n",
    )
    d.note(
        "t&cs.txt",
        "Blocks of 10 must be used within 4 months.\nLess than 24h notice = full price.\n"
        "Refer a friend and get one session free.\n",
    )
    came, book, bank = having(seen, label="Attended"), "schedule", "Starling"
    d.ask("table", book, "how many sessions did Cleo actually show up to?", len(having(came, who="Cleo W")))
    d.ask("table", book, "who flakes the most?", top(having(seen, label=("Late Cancel", "No Show")), "who").split()[0])
    d.ask("table", book, "what did the group classes bring in?", total(came, "price", kind="Small group"))
    d.ask("table", book, "how many online sessions have I run?", len(having(came, place="Zoom")))
    d.ask("table", book, "how many evening sessions have I done?", len(having(came, hour=18)))
    d.ask("table", book, "what's my no-show rate?", 100 * len(having(seen, label="No Show")) / len(seen))
    d.ask("table", book, "income from one-to-ones in Q1?", total(came, "price", kind=tuple(kinds)[:2], month=(1, 2, 3)))
    d.ask("table", book, "how many different clients have I got?", 7)
    d.ask("table", bank, "what am I paying for the gym each month?", 400)
    d.ask("table", bank, "how much has Stripe paid out to me since April?", -total(payouts, "out", month=(4, 5, 6)))
    d.ask("table", bank, "total outgoings excluding the gym rent?", total(moves, "out") - 2400)
    before = "what did I spend on the tube?"
    d.ask("follow-up", bank, "and on supplements?", total(moves, "out", to="MYPROTEIN"), before=before)
    before = "How much has Dev spent with me?"
    d.ask("follow-up", book, "over how many sessions?", len(having(came, who="Dev P")), before=before)
    d.ask(
        "table",
        bank,
        "did more come in than went out in May, and by how much?",
        abs(total(moves + payouts, "out", month=5)),
    )
    d.ask("document", "client notes", "anything I need to avoid with Anya?", "jump")
    d.ask("document", "client notes", "which client is pregnant?", "Esme")
    d.ask("document", "t&cs", "when does a 10 pack expire?", "(4|four) months")
    d.ask("absent", "", "how much does Gus weigh?", NOT_THERE)
    d.ask("absent", "", "what did I spend on advertising?", NOT_THERE)


def parish(d):
    funds = {"General": 8, "Roof Appeal": 3, "Food Bank": 2}
    givers = ["M Adeyemi", "Mr & Mrs Pryce", "J Okafor", "Anonymous", "R Whitlock", "S Banerjee"]
    gifts = d.days("2025-01-05", "2025-12-28", 280)
    for r in gifts:
        r.update(who=d.random.choice(givers), fund=d.pick(funds), amount=d.pick({10: 4, 20: 4, 50: 2, 250: 1}))
        r.update(how=d.pick({"Standing order": 5, "Envelope": 3, "Contactless": 2}))
        r["aid"] = "N" if r["who"] in ("Anonymous", "R Whitlock") else "Y"
    lets = d.days("2025-01-06", "2025-12-19", 110)
    hirers = {"Little Acorns Toddlers": 12, "Zumba with Kaz": 18, "AA": 5, "Private party": 25}
    for r in lets:
        r.update(who=d.pick(dict(zip(hirers, (4, 4, 3, 1), strict=True))), hours=d.pick({1: 2, 2: 3, 4: 1}))
        r.update(rate=hirers[r["who"]], paid=r["day"] if d.random.random() < 0.85 else None)
        r["due"] = r["rate"] * r["hours"]
    d.xlsx(
        "St Anne's 2025.xlsx",
        Giving=[
            ["Date", "Donor", "Fund", "Method", "Gift Aid?", "Amount"],
            *([r[k] for k in ("day", "who", "fund", "how", "aid", "amount")] for r in gifts),
        ],
        Hall=[
            ["Date", "Hirer", "Hrs", "£/hr", "Date paid"],
            *([r[k] for k in ("day", "who", "hours", "rate", "paid")] for r in lets),
        ],
    )
    months = calendar.month_abbr[1:]
    costs = {
        name: [d.amount(low, 2 * low) for _ in months]
        for name, low in (("Gas", 150), ("Electric", 60), ("Organist", 90), ("Cleaning", 70))
    }
    d.csv("running costs.csv", [["", *months], *([name, *each] for name, each in costs.items())])
    d.note(
        "PCC minutes Nov.txt",
        "Present: Rev Imogen Hale, T Pryce (warden), J Okafor (treasurer)\n\n"
        "1. The roof appeal target is 18,000. Slaters can start after Easter.\n"
        "2. Agreed that cheques above 500 need two signatures.\n3. Gift Aid adds 25% of eligible giving.\n"
        "4. Next meeting 13 January, 7.30 in the vestry.\n",
    )
    book, bills = "Anne", "running"
    d.ask("table", book, "how much has been given to the food bank?", total(gifts, "amount", fund="Food Bank"))
    d.ask(
        "table",
        book,
        "who's our most generous giver, leaving out anonymous?",
        top([r for r in gifts if r["who"] != "Anonymous"], "who", "amount").split()[-1],
    )
    d.ask("table", book, "how much giving is eligible for gift aid?", total(gifts, "amount", aid="Y"))
    d.ask(
        "table",
        book,
        "what proportion of giving comes by card tap?",
        100 * total(gifts, "amount", how="Contactless") / total(gifts, "amount"),
    )
    d.ask("table", book, "what did the hall bring in, paid or not?", total(lets, "due"))
    d.ask("table", book, "how much hall money is still to come in?", total(lets, "due", paid=None))
    d.ask(
        "table", book, "how many hours did the toddler group use?", total(lets, "hours", who="Little Acorns Toddlers")
    )
    d.ask(
        "table",
        book,
        "what did the Pryces give in the second half of the year?",
        total(gifts, "amount", who=givers[1], month=tuple(range(7, 13))),
    )
    d.ask(
        "table",
        bills,
        "what did gas and electric come to for the year?",
        round(sum(costs["Gas"] + costs["Electric"]), 2),
    )
    d.ask("table", bills, "what does the organist cost in an average month?", sum(costs["Organist"]) / 12)
    d.ask("table", bills, "total running costs in December?", round(sum(each[11] for each in costs.values()), 2))
    before = "how much came in through envelopes?"
    d.ask(
        "follow-up",
        book,
        "only for the roof",
        total(gifts, "amount", how="Envelope", fund="Roof Appeal"),
        before=before,
    )
    before = "How many times did Zumba book the hall?"
    d.ask(
        "follow-up",
        book,
        "have they paid for all of them? how many not?",
        len(having(lets, who="Zumba with Kaz", paid=None)),
        before=before,
    )
    d.ask(
        "mixed",
        f"{book}+minutes",
        "how much more do we need for the roof?",
        18000 - total(gifts, "amount", fund="Roof Appeal"),
    )
    d.ask("mixed", f"{book}+minutes", "how much Gift Aid can we claim?", 0.25 * total(gifts, "amount", aid="Y"))
    d.ask("document", "minutes", "who's the vicar?", "Imogen|Hale")
    d.ask("document", "minutes", "can I sign a 700 cheque on my own?", r"\b(no|two)\b")
    d.ask("absent", "", "how much did we spend on flowers?", NOT_THERE)
    d.ask("absent", "", "what's the average Sunday attendance?", NOT_THERE)


DESKS = [garage, trainer, parish]
