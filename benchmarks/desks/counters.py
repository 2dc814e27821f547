"""Four people who ask in long sentences, with conditions and asides, about a till, a job book, a register and a car."""

import datetime

from desk import NOT_THERE, having, mean, month_named, top, total


def florist(d):
    prices = {"Hand-tied bouquet": 42, "Sympathy wreath": 85, "Orchid (potted)": 28, "Single rose": 4.5, "Card": 3}
    groups = dict(zip(prices, ["Bouquets", "Funeral", "Plants", "Stems", "Sundries"], strict=True))
    sales = d.days("2025-01-02", "2025-06-28", 420)
    for r in sales:
        r.update(item=d.pick(dict(zip(prices, [6, 1, 3, 4, 3], strict=True))), qty=d.pick({1: 7, 2: 2, 3: 1}))
        r.update(by=d.pick({"Maren": 4, "Joss": 3, "Oyin": 2}), channel=d.pick({"Shop": 5, "Phone": 2, "Website": 2}))
        r.update(gross=prices[r["item"]] * r["qty"], state=d.pick({"Complete": 22, "Voided": 1}))
        r["off"] = round(r["gross"] * d.pick({0: 8, 0.1: 1}), 2)
        r.update(net=r["gross"] - r["off"], van=0 if r["channel"] == "Shop" else 6.5)
    heading = "Date,Time,Category,Item,Qty,Gross Sales,Discounts,Net Sales,Delivery,Channel,Served By,State"
    lines = (
        [
            f"{r['day']:%d/%m/%Y}",
            f"{d.random.randint(9, 16)}:{d.random.randint(10, 59)}",
            groups[r["item"]],
            r["item"],
            r["qty"],
            *(f"£{r[k]:.2f}" for k in ("gross", "off", "net", "van")),
            r["channel"],
            r["by"],
            r["state"],
        ]
        for r in sales
    )
    d.csv("till items Jan-Jun.csv", [heading.split(","), *lines], encoding="utf-8-sig")
    boxes = d.days("2025-01-06", "2025-06-25", 48)
    for r in boxes:
        r.update(firm=d.pick({"Van Dalen BV": 3, "Fen Growers": 2, "Covent Stems": 2}), stems=d.pick({50: 2, 80: 1}))
        r.update(flower=d.pick({"Roses": 3, "Tulips": 2, "Lilies": 2, "Eucalyptus": 1}), each=d.amount(0.4, 1.9))
        r.update(binned=d.random.randint(0, 14), paid=d.pick({"Y": 5, "": 1}), cost=round(r["stems"] * r["each"], 2))
    keys = ["day", "firm", "flower", "stems", "each", "binned", "paid"]
    heading = ["Arrived", "Wholesaler", "Flower", "Stems", "Per stem", "Binned", "Paid?"]
    d.xlsx("market buying.xlsx", Sheet1=[["Flower buying 2025"], [], heading, *([r[k] for k in keys] for r in boxes)])
    d.note("things to remember.txt", "Keep flower buying under 3,000 for the half year.\nVan MOT due 9 October.\n")
    good = having(sales, state="Complete")
    d.ask("table", "till", "What did we take on funeral work, after discounts?", total(good, "net", item=[*prices][1]))
    d.ask("table", "till", "how much did I give away in discounts all told?", total(good, "off"))
    orchids = total(good, "qty", item="Orchid (potted)", month=(3, 4))
    d.ask("table", "till", "How many orchids went out the door in March and April together?", orchids)
    by = top(good, "by", "net")
    d.ask("table", "till", "Who's sold the most by value, and what did it come to, net?", total(good, "net", by=by), by)
    online = 100 * total(good, "net", channel="Website") / total(good, "net")
    d.ask("table", "till", "How much of our net sales is online, as a percentage?", online)
    saturdays = total([r for r in good if r["day"].weekday() == 5], "net")
    d.ask("table", "till", "What were net sales on Saturdays?", saturdays)
    gap = abs(total(good, "net", month=5) - total(good, "net", month=2))
    d.ask("table", "till", "What's the gap between February's net sales and May's?", gap)
    d.ask("table", "till", "how many sales got voided?", len(sales) - len(good))
    d.ask("table", "market", "What have I spent with Fen Growers?", total(boxes, "cost", firm="Fen Growers"))
    d.ask("table", "market", "How much do I still owe the wholesalers?", total(boxes, "cost", paid=""))
    waste = 100 * total(boxes, "binned", flower="Tulips") / total(boxes, "stems", flower="Tulips")
    d.ask("table", "market", "What percentage of the tulips I bought ended up in the bin?", waste)
    lilies, before = total(boxes, "binned", flower="Lilies"), "How many rose stems did we throw away?"
    d.ask("follow-up", "market", "and lilies?", lilies, before=before)
    d.ask("mixed", "market+things", "Am I over my flower budget, and by how much?", abs(total(boxes, "cost") - 3000))
    d.ask("absent", "", "What's the rent on the shop?", NOT_THERE)


def sparks(d):
    kinds = {"Rewire": (1800, 4200), "Consumer unit": (380, 640), "EV charger": (700, 1100), "Call-out": (60, 180)}
    people = ["Mrs Achebe", "Brook Lettings", "D. Castellan", "St Ebba's School", "Mr Finch", "Gull Inn", "H. Imrie"]
    jobs = d.days("2025-01-06", "2025-11-20", 96)
    for r in jobs:
        r.update(kind=d.pick(dict(zip(kinds, [1, 3, 3, 6], strict=True))), who=d.random.choice(people))
        r.update(labour=round(d.amount(*kinds[r["kind"]])), town=d.pick({"Alnwick": 3, "Amble": 2, "Rothbury": 1}))
        r.update(parts=d.amount(5, r["labour"] / 2), hours=max(1, round(r["labour"] / d.amount(40, 60))))
        r.update(stage=d.pick({"Paid": 12, "Invoiced": 3, "Quote only": 2, "Cancelled": 1}), wait=d.pick({9: 2, 34: 1}))
        r.update(bill=round(r["labour"] + r["parts"], 2))
    heading = ["Job", "Done", "Customer", "Town", "Type of work", "Hrs", "Labour £", "Materials £", "Stage", "Paid on"]
    lines = (
        [
            f"J-{n + 401}",
            *(r[k] for k in ("day", "who", "town", "kind", "hours", "labour", "parts", "stage")),
            r["day"] + datetime.timedelta(r["wait"]) if r["stage"] == "Paid" else None,
        ]
        for n, r in enumerate(jobs)
    )
    d.xlsx("Job book.xlsx", Jobs=[heading, *lines])
    shops = {"CEF ALNWICK": 5, "SCREWFIX DIRECT": 4, "SHELL AMBLE": 3, "BP ROTHBURY": 2, "GREGGS": 3}
    card = d.days("2025-01-02", "2025-11-28", 170)
    for r in card:
        r.update(shop=d.pick(shops))
        r["spent"] = d.amount(3, 9) if r["shop"] == "GREGGS" else d.amount(25, 260)
    lines = ([f"{r['day']:%d %b %Y}", f"{r['shop']} {d.random.randint(1000, 9999)}", -r["spent"]] for r in card)
    repaid = ([f"28 {m} 2025", "PAYMENT RECEIVED - THANK YOU", 1500] for m in ("Mar", "Jun", "Sep"))
    d.csv("Transactions_4417.csv", [["Transaction Date", "Details", "Value"], *lines, *repaid])
    d.note("rates.md", "# Rates\nThe van is claimed at 45p a mile.\n\nI put by 25% of paid labour for tax.\n")
    done, paid = having(jobs, stage=("Paid", "Invoiced")), having(jobs, stage="Paid")
    owed = total(jobs, "bill", stage="Invoiced")
    d.ask("table", "Job", "How much have I invoiced that's not been paid yet, labour and materials?", owed)
    d.ask("table", "Job", "how many car chargers have I fitted?", len(having(done, kind="EV charger")))
    lettings = total(done, "bill", who="Brook Lettings")
    d.ask("table", "Job", "What have I billed the letting agents in total, parts included?", lettings)
    d.ask("table", "Job", "What does my labour work out at per hour?", total(done, "labour") / total(done, "hours"))
    d.ask("table", "Job", "Where do I get most of my jobs?", top(done, "town"))
    d.ask("table", "Job", "How many people took more than a month to pay, by job?", len(having(paid, wait=34)))
    d.ask("table", "Job", "what's the labour on all my open quotes worth?", total(jobs, "labour", stage="Quote only"))
    usual = mean(done, "hours", kind="Consumer unit")
    d.ask("table", "Job", "How long does a consumer unit usually take me? Finished jobs only", usual)
    d.ask("table", "Job", "Which month did I put in the most hours?", month_named(top(done, "month", "hours"), 2025))
    fuel = total(card, "spent", shop=("SHELL AMBLE", "BP ROTHBURY"))
    d.ask("table", "Transactions", "What's gone on fuel? That's Shell and BP", fuel)
    big = len([r for r in having(card, shop="SCREWFIX DIRECT") if r["spent"] > 200])
    d.ask("table", "Transactions", "How many times did I spend over £200 in one go at Screwfix?", big)
    before = "How much labour did I charge on call-outs?"
    amble = total(done, "labour", kind="Call-out", town="Amble")
    d.ask("follow-up", "Job", "just the Amble ones", amble, before=before)
    d.ask("mixed", "Job+rates", "How much should I have put by for tax?", 0.25 * total(paid, "labour"))
    d.ask("absent", "", "How many miles did I drive in June?", NOT_THERE)


def dance(d):
    fees = {"Ballet Gr 2": 96, "Tap Juniors": 84, "Street 11+": 90, "Adult Salsa": 110}
    teachers = dict(zip(fees, ["Miss Orla", "Miss Orla", "Kwame", "Inés"], strict=True))
    first, last = ["Ada", "Bo", "Cleo", "Dev", "Esme", "Fin", "Gia", "Hal"], ["Nash", "Oake", "Pike", "Quill", "Roe"]
    pupils, places = [f"{a} {b}" for a in first for b in last], []
    for term in ("Spring", "Summer", "Autumn"):
        for who in d.random.sample(pupils, 32):
            r = {"term": term, "who": who, "class": d.random.choice([*fees]), "how": d.pick({"BACS": 3, "Cash": 1})}
            r.update(fee=fees[r["class"]], off=d.pick({0: 4, 10: 1}))
            r["due"] = r["fee"] - r["off"]
            r["paid"] = d.pick({r["due"]: 8, 40: 1, 0: 1})
            places.append(r | {"owed": r["due"] - r["paid"]})
    lines = (
        [*(r[k] for k in ("term", "who", "class", "fee")), r["off"] or "", r["paid"] or "", r["how"] * bool(r["paid"])]
        for r in places
    )
    heading = ["Term", "Pupil", "Class", "Fee", "Sibling disc.", "Received", "Method"]
    d.csv("fees 2025.csv", [heading, *lines], delimiter=";")
    nights = d.days("2025-01-07", "2025-12-12", 130)
    for r in nights:
        r.update({"class": d.random.choice([*fees]), "hall": d.pick({"St Mark's": 2, "Corn Exchange": 1})})
        r.update(ran=d.pick({"yes": 14, "no - snow": 1}), minutes=d.pick({45: 1, 60: 2, 90: 1}))
        r.update(came=d.random.randint(4, 15) if r["ran"] == "yes" else None, by=teachers[r["class"]])
        r["hire"] = (18 if r["hall"] == "St Mark's" else 26) * r["minutes"] / 60
    keys = ["day", "class", "by", "hall", "minutes", "came", "hire", "ran"]
    heading = ["Date", "Class", "Teacher", "Venue", "Mins", "Present", "Hall hire", "Went ahead"]
    d.xlsx("register.xlsx", Sessions=[heading, *([r[k] for k in keys] for r in nights)])
    d.note("staff.txt", "Kwame is freelance, at 32 an hour.\nMiss Orla is salaried.\nThe show is on 6 December.\n")
    ran = having(nights, ran="yes")
    d.ask("table", "fees", "How much is still outstanding in fees, allowing for discounts?", total(places, "owed"))
    d.ask(
        "table",
        "fees",
        "what did I collect in cash in the summer term",
        total(places, "paid", term="Summer", how="Cash"),
    )
    d.ask("table", "fees", "How many different pupils have we had this year?", len({r["who"] for r in places}))
    d.ask(
        "table",
        "fees",
        "How many autumn places have had nothing paid at all?",
        len(having(places, term="Autumn", paid=0)),
    )
    best = top(places, "class", "paid")
    d.ask(
        "table", "fees", "Which class has brought in the most, and how much?", total(places, "paid", **{"class": best})
    )
    children = total(places, "paid") - total(places, "paid", **{"class": "Adult Salsa"})
    d.ask("table", "fees", "Leaving the adults aside, what have I received?", children)
    d.ask("table", "register", "How many turn up to tap on average?", mean(ran, "came", **{"class": "Tap Juniors"}))
    d.ask("table", "register", "How many classes were called off?", len(nights) - len(ran))
    hours = total(ran, "minutes", by="Miss Orla") / 60
    d.ask("table", "register", "How many hours did Miss Orla actually teach?", hours)
    hire = total(nights, "hire", hall="Corn Exchange", month=(7, 8, 9, 10, 11, 12))
    d.ask("table", "register", "What did the Corn Exchange cost from July on, including snowed-off nights?", hire)
    before = "How much did I receive for the spring term?"
    d.ask(
        "follow-up",
        "fees",
        "how much of that was ballet?",
        total(places, "paid", term="Spring", **{"class": next(iter(fees))}),
        before=before,
    )
    wage = 32 * total(ran, "minutes", by="Kwame") / 60
    d.ask("mixed", "register+staff", "What has Kwame earned for the classes that went ahead?", wage)
    d.ask("absent", "", "How many pupils passed their ballet exam?", NOT_THERE)


def solar(d):
    days = [datetime.date(2025, 1, 1) + datetime.timedelta(n) for n in range(273)]
    power = [
        {"day": day, "month": day.month, "made": round(d.amount(1, 4) * min(day.month, 13 - day.month), 1)}
        for day in days
    ]
    for r in power:
        r.update(sold=round(r["made"] * d.amount(0.2, 0.6), 1), bought=round(d.amount(2, 14), 1))
    heading = ["Date", "PV Yield(kWh)", "Feed-in(kWh)", "From Grid(kWh)"]
    lines = ([f"{r['day']:%Y.%m.%d}", r["made"], r["sold"], r["bought"]] for r in power)
    d.csv("PlantReport_20251001.csv", [["Plant: 14 Weir Road"], ["Report type: daily"], [], heading, *lines])
    charges, miles = d.days("2025-01-03", "2025-09-28", 74), 18200
    for r in charges:
        miles += d.random.randint(70, 190)
        r.update(where=d.pick({"Home": 5, "Ionity M6": 1, "Tesco Pod Point": 1}), kwh=round(d.amount(14, 48), 1))
        r.update(miles=miles, cost=round(r["kwh"] * {"H": 0.07, "I": 0.74, "T": 0.44}[r["where"][0]], 2))
    lines = ([f"{r['day']:%b %d, %Y}", r["where"], f"{r['kwh']} kWh", f"£{r['cost']:.2f}", r["miles"]] for r in charges)
    d.csv("car/charging history.csv", [["Started", "Location", "Energy added", "Cost", "Odometer"], *lines])
    d.note("tariff.txt", "Octavo Energy, since January 2025\nExport is paid at 15p per kWh.\nDay rate 27p per kWh.\n")
    d.ask("table", "Plant", "How much did the panels generate in June?", total(power, "made", month=6))
    kept = total(power, "made") - total(power, "sold")
    d.ask("table", "Plant", "How much of our own solar did we use ourselves, i.e. made but not exported?", kept)
    d.ask(
        "table",
        "Plant",
        "On how many days did we make more than we bought?",
        sum(r["made"] > r["bought"] for r in power),
    )
    d.ask("table", "Plant", "What was the best day's output?", max(r["made"] for r in power))
    rise = total(power, "bought", month=1) - total(power, "bought", month=7)
    d.ask("table", "Plant", "How different was our grid import in January compared with July?", abs(rise))
    away = total(charges, "cost") - total(charges, "cost", where="Home")
    d.ask("table", "charging", "What have I spent charging away from home?", away)
    dear = total(charges, "cost", where="Ionity M6") / total(charges, "kwh", where="Ionity M6")
    d.ask("table", "charging", "What does a kWh cost me at Ionity?", dear)
    d.ask("table", "charging", "How far have I driven since the first charge in the log?", miles - charges[0]["miles"])
    home = 100 * total(charges, "kwh", where="Home") / total(charges, "kwh")
    d.ask("table", "charging", "What share of the car's energy came from charging at home?", home)
    before = "How much did we export in the second quarter?"
    d.ask("follow-up", "Plant", "and the third?", total(power, "sold", month=(7, 8, 9)), before=before)
    d.ask(
        "mixed", "Plant+tariff", "What are we due for what we exported in August?", 0.15 * total(power, "sold", month=8)
    )
    d.ask("absent", "", "How full is the house battery?", NOT_THERE)


DESKS = [florist, sparks, dance, solar]
