"""Folders of two trades, where many questions follow on from another."""

from desk import NOT_THERE, having, mean, month_named, top, total


def caterer(d):
    menus = {"Canapes": 14, "Buffet": 22, "BBQ": 27, "3-Course Plated": 58}
    hosts = ["Harlow & Finch LLP", "Meridian Bank", "Ruiz Family", "Northgate School", "Patel Wedding"]
    events = d.days("2025-01-10", "2025-12-20", 96)
    for r in events:
        r.update(host=d.random.choice(hosts), menu=d.random.choice([*menus]), pax=d.random.randrange(20, 160, 5))
        r.update(stage=d.pick({"Delivered": 12, "Lost": 2, "Cancelled": 1}), lead=d.pick({"Referral": 3, "Web": 2}))
        r.update(value=r["pax"] * menus[r["menu"]], staff=max(1, r["pax"] // 25))
        r["food"] = round(r["value"] * d.amount(0.25, 0.4), 2) if r["stage"] == "Delivered" else None
    heading = ["Event date", "Client", "Menu", "Pax", "£/head", "Value", "Food cost", "Staff", "Source", "Stage"]
    for r in events:
        r["each"] = menus[r["menu"]]
    keys = ("day", "host", "menu", "pax", "each", "value", "food", "staff", "lead", "stage")
    d.xlsx("Events 2025 FINAL.xlsx", Sheet1=[heading, *([r[k] for k in keys] for r in events)])
    crew = {"Oksana": 13.5, "Jerome": 12.6, "Li Wei": 16}
    shifts = d.days("2025-01-10", "2025-12-20", 180)
    for r in shifts:
        r.update(who=d.random.choice([*crew]), start=d.random.randint(8, 16), hours=d.random.randint(3, 7))
        r.update(role=d.pick({"Kitchen": 2, "Front of house": 3, "Driver": 1}))
        r["cost"] = round(r["hours"] * crew[r["who"]], 2)
    lines = (
        [r["who"], f"{r['day']:%d/%m/%Y}", f"{r['start']}:00", f"{r['start'] + r['hours']}:00", r["role"], r["cost"]]
        for r in shifts
    )
    d.csv("Deputy_timesheets.csv", [["Employee", "Date", "Start", "End", "Area", "Cost"], *lines])
    d.note(
        "booking terms.md",
        "A 30% deposit secures the date. Final numbers are due 10 days before.\n\n"
        "Cancel inside 14 days and the full amount is payable.\n\nTravel beyond 25 miles is 90p a mile.\n",
    )
    d.note("kitchen.txt", "fridge must stay under 5C\nEHO rating 5, inspected 2 May 2025\nfish man Tues + Fri\n")
    done, book, rota = having(events, stage="Delivered"), "Events", "Deputy"
    d.ask("table", book, "how many people did we feed this past June?", total(done, "pax", month=6))
    d.ask("table", book, "what did the law firm spend with us?", total(done, "value", host=hosts[0]))
    d.ask("table", book, "how much business did we lose to someone else?", total(events, "value", stage="Lost"))
    margin = total(done, "value") - total(done, "food")
    d.ask("table", book, "what's left after food costs on the events we did?", margin)
    d.ask("table", book, "most popular menu?", top(done, "menu"))
    d.ask("table", book, "typical headcount for a barbecue?", mean(done, "pax", menu="BBQ"))
    d.ask("table", book, "what was our turnover?", total(done, "value"))
    d.ask(
        "table", rota, "what was the wage bill in the last quarter of 2025?", total(shifts, "cost", month=(10, 11, 12))
    )
    d.ask(
        "table", rota, "how many hours did Jerome spend driving?", total(shifts, "hours", who="Jerome", role="Driver")
    )
    before = "Which client brought in the most?"
    best = top(done, "host", "value")
    d.ask("follow-up", book, "how many events was that?", len(having(done, host=best)), before=before)
    before = "how many buffets did we do?"
    d.ask("follow-up", book, "what about sit-down dinners?", len(having(done, menu=[*menus][3])), before=before)
    before = "How much has Oksana been paid?"
    d.ask("follow-up", rota, "for how many hours", total(shifts, "hours", who="Oksana"), before=before)
    before = "what did kitchen staff cost in March?"
    d.ask("follow-up", rota, "and the month after?", total(shifts, "cost", role="Kitchen", month=4), before=before)
    before = "How much deposit do we take?"
    d.ask("follow-up", "terms", "and when do they have to confirm numbers?", "(10|ten) days", before=before)
    before = "How much came from referrals?"
    share = 100 * total(done, "value", lead="Referral") / total(done, "value")
    d.ask("follow-up", book, "what's that as a share of the total?", share, before=before)
    d.ask("document", "kitchen", "when did the health inspector last come?", "2 May|May 2")
    d.ask("absent", "", "how much did we spend on wine?", NOT_THERE)


def removals(d):
    sizes = {"Studio": 280, "2 bed": 620, "3 bed": 940, "Office": 1500, "Single item": 75}
    jobs = d.days("2025-03-01", "2025-10-31", 150)
    for r in jobs:
        r.update(size=d.random.choice([*sizes]), van=d.pick({"Luton 1": 3, "Luton 2": 2, "Transit": 2}))
        r.update(start=d.pick({"Leeds": 5, "York": 2}), end=d.pick({"Leeds": 4, "Hull": 1, "London": 1, "York": 1}))
        r.update(price=sizes[r["size"]] + d.random.randrange(0, 100, 10), packing=d.pick({0: 3, 120: 1, 260: 1}))
        r.update(state=d.pick({"Done": 12, "Quoted": 3, "Cancelled": 1}), stars=d.pick({5: 5, 4: 2, 2: 1, "": 3}))
        r["stars"] = r["stars"] if r["state"] == "Done" else ""
    heading = "Move Date,Size,Collect From,Deliver To,Vehicle,Move Price,Packing,Review,Job Status"
    keys = ("size", "start", "end", "van", "price", "packing", "stars", "state")
    d.csv("jobs-export.csv", [heading.split(","), *([f"{r['day']:%d-%b-%y}", *(r[k] for k in keys)] for r in jobs)])
    fills = d.days("2025-03-01", "2025-10-31", 84)
    for r in fills:
        r.update(van=d.pick({"Luton 1": 3, "Luton 2": 2, "Transit": 2}), what=d.pick({"Diesel": 9, "AdBlue": 1}))
        r.update(litres=d.amount(30, 75) if r["what"] == "Diesel" else 10, ppl=d.amount(138, 152))
        r["gross"] = round(r["litres"] * r["ppl"] / 100, 2)
    for quarter, months in (("Mar-Jun", (3, 4, 5, 6)), ("Jul-Oct", (7, 8, 9, 10))):
        lines = ([r[k] for k in ("day", "van", "what", "litres", "ppl", "gross")] for r in having(fills, month=months))
        d.csv(f"fuelcard {quarter}.csv", [["Txn Date", "Vehicle", "Product", "Volume", "PPL", "Gross"], *lines])
    d.note(
        "insurance summary.txt",
        "Goods in transit: up to 25,000 per load, excess 250.\nJewellery and cash are not covered.\n"
        "Claims line 0330 555 0190. Renews 1 April.\n",
    )
    d.note("vans.txt", "Luton 1 YK19 HRT - MOT 12 Feb\nLuton 2 YD21 OPA - MOT 30 June, tail lift sticks\n")
    done, book, card = having(jobs, state="Done"), "jobs", "fuelcard"
    d.ask("table", book, "how many moves went to London?", len(having(done, end="London")))
    d.ask("table", book, "how many jobs started in York?", len(having(done, start="York")))
    d.ask("table", book, "what did we take in all, packing included?", total(done, "price") + total(done, "packing"))
    packed = 100 * len([r for r in done if r["packing"]]) / len(done)
    d.ask("table", book, "what percent of customers pay for packing?", packed)
    d.ask("table", book, "how many bad reviews, under 3 stars?", len(having(done, stars=2)))
    d.ask("table", book, "best month for move fees?", month_named(top(done, "month", "price"), 2025))
    d.ask("table", book, "what did the two Lutons earn in move fees?", total(done, "price", van=("Luton 1", "Luton 2")))
    d.ask(
        "table",
        card,
        "how many litres of diesel did the Transit burn?",
        total(fills, "litres", van="Transit", what="Diesel"),
    )
    d.ask("table", card, "total fuel bill?", total(fills, "gross"))
    before = "what's the average price of an office move?"
    d.ask("follow-up", book, "and a three bedroom?", mean(done, "price", size="3 bed"), before=before)
    before = "how many quotes never turned into jobs?"
    d.ask(
        "follow-up", book, "what were they worth, without packing?", total(jobs, "price", state="Quoted"), before=before
    )
    before = "What did we spend on fuel in August?"
    d.ask("follow-up", card, "which van used most of that?", top(having(fills, month=8), "van", "gross"), before=before)
    before = "how many jobs did Luton 2 do?"
    d.ask("follow-up", card, "and what did its fuel cost?", total(fills, "gross", van="Luton 2"), before=before)
    before = "how many studio moves were there in May?"
    d.ask("follow-up", book, "ok and for the whole year?", len(having(done, size="Studio")), before=before)
    d.ask("document", "insurance", "if we break a sofa how much do we pay ourselves?", 250)
    d.ask("document", "vans", "what's wrong with the newer Luton?", "tail ?lift")
    d.ask("absent", "", "how many miles did the Transit do?", NOT_THERE)


DESKS = [caterer, removals]
