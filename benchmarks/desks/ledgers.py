"""Five people whose tables have a status, a type and several amounts, and who ask with two or three conditions."""

import datetime

from desk import NOT_THERE, having, mean, month_named, top, total


def lines(rows, *keys):
    return [[key(row) if callable(key) else row[key] for key in keys] for row in rows]


def groomer(d):
    prices = {"Full Groom": 68, "Bath & Brush": 42, "Nail Trim": 15, "De-shed": 55, "Puppy Intro": 30}
    pets = {"Biscuit": "Cockapoo", "Odin": "Husky", "Mabel": "Poodle", "Taco": "Chihuahua", "Juno": "Cockapoo"}
    pets |= {"Rolo": "Labrador", "Pip": "Schnauzer", "Nala": "Labrador"}
    visits = d.days("2026-01-06", "2026-08-29", 280)
    for n, r in enumerate(visits):
        r.update(id=f"B-{4100 + n}", pet=d.random.choice([*pets]), by=d.pick({"Carys": 3, "Femi": 2}))
        r.update(service=d.pick(dict(zip(prices, [6, 4, 3, 2, 1], strict=True))))
        r["state"] = "Booked" if r["month"] == 8 else d.pick({"Checked out": 14, "Missed": 1, "Rescheduled": 1})
        r.update(breed=pets[r["pet"]], price=prices[r["service"]], via=d.pick({"Online": 3, "Phone": 2, "Walk-in": 1}))
        r["tip"] = d.pick({0: 4, 5: 3, 10: 1}) if r["state"] == "Checked out" else 0
    head = ["Booking #", "Appt Date", "Pet", "Breed", "Service", "Staff", "Source", "Status", "Price", "Gratuity"]
    keys = ("id", lambda r: f"{r['day']:%m/%d/%Y}", "pet", "breed", "service", "by", "via", "state")
    d.csv("bookings-report.csv", [head, *lines(visits, *keys, lambda r: f"${r['price']}.00", lambda r: r["tip"] or "")])
    sellers = {"Groomers Choice": "Shampoo & supplies", "Edge Pro": "Blade sharpening", "City Water": "Utilities"}
    sellers |= {"Yelp": "Advertising", "Duke Energy": "Utilities"}
    bills = d.days("2026-01-02", "2026-07-30", 52)
    for r in bills:
        r.update(seller=d.random.choice([*sellers]), cost=d.amount(20, 210), how=d.pick({"Visa": 3, "Checking": 2}))
        r["kind"] = sellers[r["seller"]]
    head = ["Date", "Vendor", "Category", "Paid with", "Amount"]
    d.xlsx("expenses.xlsx", Sheet1=[head, *lines(bills, "day", "seller", "kind", "how", "cost")])
    d.note("staff.txt", "Femi gets 45% of the price of each dog he finishes, plus his own tips.\nPayday is the 5th.\n")
    d.note("salon policy.md", "# Policy\n\nMatted coats: $20 extra.\n\nDogs left after 6pm are charged $12 an hour.\n")
    done = having(visits, state="Checked out")
    d.ask(
        "table",
        "bookings",
        "how much have we actually taken for full grooms?",
        total(done, "price", service="Full Groom"),
    )
    d.ask("table", "bookings", "How many dogs did Femi get through in May?", len(having(done, by="Femi", month=5)))
    d.ask("table", "bookings", "what did Carys make in tips?", total(done, "tip", by="Carys"))
    d.ask("table", "bookings", "Which breed do we see the most?", top(done, "breed"))
    d.ask("table", "bookings", "How many times did someone not turn up?", len(having(visits, state="Missed")))
    d.ask("table", "bookings", "what's still in the diary worth?", total(visits, "price", state="Booked"))
    online = 100 * len(having(visits, via="Online")) / len(visits)
    d.ask("table", "bookings", "What percent of bookings come through the website?", online)
    march = total(done, "price", month=3) + total(done, "tip", month=3)
    d.ask("table", "bookings", "What did we bring in during March, tips included?", march)
    d.ask("table", "expenses", "What have water and power cost me?", total(bills, "cost", kind="Utilities"))
    d.ask(
        "table",
        "expenses",
        "how much went on the credit card in Q2?",
        total(bills, "cost", how="Visa", month=(4, 5, 6)),
    )
    before = "How many nail trims did we complete?"
    d.ask("follow-up", "bookings", "and baths?", len(having(done, service="Bath & Brush")), before=before)
    share = 0.45 * total(done, "price", by="Femi", month=6)
    d.ask("mixed", "bookings+staff", "What is Femi's commission for June, leaving out tips?", share)
    d.ask("absent", "", "How much did I pay for insurance?", NOT_THERE)


def haulier(d):
    lanes = {"Leeds": 96, "Glasgow": 412, "Bristol": 338, "Hull": 151, "Cardiff": 371}
    loads = d.days("2025-07-01", "2025-12-19", 150)
    for n, r in enumerate(loads):
        r.update(job=7300 + n, to=d.random.choice([*lanes]), reg=d.pick({"YK21 ABX": 3, "MV70 TRN": 2}))
        r.update(client=d.pick({"Pennine Paper": 4, "Askew Timber": 3, "FreshWay Foods": 2, "Dalby Steel": 1}))
        r.update(
            km=lanes[r["to"]] + d.random.randint(0, 25), pallets=d.random.randint(2, 24), wait=d.pick({0: 5, 45: 1})
        )
        r.update(rate=round(r["km"] * d.amount(1.3, 1.9), 2), state=d.pick({"Paid": 8, "Invoiced": 3, "Aborted": 1}))
    head = ["Job", "Collected", "Customer", "Deliver to", "Vehicle", "Km", "Plts", "Rate £", "Waiting £", "Stage"]
    keys = ("job", "day", "client", "to", "reg", "km", "pallets", "rate", "wait", "state")
    d.xlsx("Job sheet H2.xlsx", Jobs=[["Jobs July to December"], [], head, *lines(loads, *keys)])
    fills = d.days("2025-07-01", "2025-12-22", 90)
    for r in fills:
        r.update(reg=d.pick({"YK21ABX": 3, "MV70TRN": 2}), product=d.pick({"DERV": 7, "ADBLUE": 2, "CAR WASH": 1}))
        r["litres"] = {"DERV": d.amount(90, 260), "ADBLUE": d.amount(10, 30), "CAR WASH": 0}[r["product"]]
        r.update(
            net=round(r["litres"] * d.amount(1.12, 1.24), 2) or 12.5,
            site=d.pick({"BP FERRYBRIDGE": 2, "ESSO TEBAY": 1}),
        )
        r.update(vat=round(r["net"] * 0.2, 2), gross=round(r["net"] + round(r["net"] * 0.2, 2), 2))
    head = ["Txn Date", "VRN", "Site", "Product", "Quantity", "Net Value", "VAT", "Gross Value"]
    keys = (lambda r: f"{r['day']:%d-%b-%y}", "reg", "site", "product", "litres", "net", "vat", "gross")
    d.csv("FuelCard_Transactions.csv", [head, *lines(fills, *keys)])
    d.note(
        "yard.txt",
        "Yard rent 640 a month.\nDiesel budget for the half year: 15,000 including VAT.\nMOT: YK21 in March.\n",
    )
    ran, diesel = having(loads, state=("Paid", "Invoiced")), having(fills, product="DERV")
    d.ask("table", "Job", "how many runs did we do up to Scotland?", len(having(ran, to="Glasgow")))
    d.ask("table", "Job", "What's Askew been billed in haulage rates?", total(ran, "rate", client="Askew Timber"))
    d.ask(
        "table",
        "Job",
        "How many pallets did we shift for the paper people?",
        total(ran, "pallets", client="Pennine Paper"),
    )
    owed = total(loads, "rate", state="Invoiced") + total(loads, "wait", state="Invoiced")
    d.ask("table", "Job", "How much is outstanding, waiting charges included?", owed)
    d.ask("table", "Job", "what do we earn per km on average, rates only?", total(ran, "rate") / total(ran, "km"))
    d.ask("table", "Job", "How far did the MV70 go in October?", total(ran, "km", reg="MV70 TRN", month=10))
    d.ask("table", "Job", "Which customer keeps us waiting most often?", top(having(ran, wait=45), "client").split()[0])
    d.ask("table", "Fuel", "How many litres of diesel did we buy?", total(diesel, "litres"))
    d.ask(
        "table",
        "Fuel",
        "how much VAT can I claim back on the fuel card for Q4?",
        total(fills, "vat", month=(10, 11, 12)),
    )
    d.ask("table", "Fuel", "What did we spend at Tebay, with VAT?", total(fills, "gross", site="ESSO TEBAY"))
    before = "What did AdBlue cost before VAT?"
    d.ask(
        "follow-up", "Fuel", "just for the YK21?", total(fills, "net", product="ADBLUE", reg="YK21ABX"), before=before
    )
    d.ask("mixed", "Fuel+yard", "How much of the diesel budget is left?", 15000 - total(diesel, "gross"))
    d.ask("absent", "", "what did we spend on tyres?", NOT_THERE)


def lab(d):
    goods = {"Taq polymerase": "Reagents", "Pipette tips 200ul": "Plastics", "Anti-GFP antibody": "Reagents"}
    goods |= {"Nitrile gloves M": "PPE", "Falcon tubes 50ml": "Plastics", "Sanger sequencing": "Services"}
    orders = d.days("2026-01-07", "2026-09-25", 170)
    for n, r in enumerate(orders):
        r.update(
            po=f"PO{26000 + n}", item=d.random.choice([*goods]), qty=d.random.randint(1, 6), each=d.amount(12, 310)
        )
        r.update(
            who=d.pick({"amartin": 3, "jzhou": 3, "pkaur": 2, "lrossi": 1}), fund=d.pick({"NIH-R01": 3, "STARTUP": 2})
        )
        r.update(seller=d.pick({"Fisher Scientific": 4, "Sigma-Aldrich": 3, "VWR": 2}), kind=goods[r["item"]])
        r.update(state=d.pick({"Received": 12, "Backordered": 1, "Requested": 1, "Denied": 1}))
        r.update(cost=round(r["qty"] * r["each"], 2), took=d.random.randint(2, 21))
        r["came"] = r["day"] + datetime.timedelta(r["took"]) if r["state"] == "Received" else ""
    head = ["PO", "Date Requested", "Requested By", "Item Name", "Type", "Vendor", "Grant ID", "Qty", "Unit Price"]
    keys = ("po", "day", "who", "item", "kind", "seller", "fund", "qty", "each", "cost", "state", "came")
    d.csv("order_requests_export.csv", [[*head, "Total Price", "Status", "Date Received"], *lines(orders, *keys)])
    slots = d.days("2026-01-08", "2026-09-24", 110)
    for r in slots:
        r.update(
            user=d.pick({"Ana Martin": 2, "Jin Zhou": 3, "Priya Kaur": 1}), hours=d.pick({1: 2, 1.5: 2, 2: 3, 4: 1})
        )
        r.update(scope=d.pick({"LSM 880 Confocal": 3, "FACSAria Sorter": 1, "Widefield": 2}))
        r["fee"] = r["hours"] * {"L": 45, "F": 90, "W": 15}[r["scope"][0]]
    head = ["Date", "User", "Instrument", "Hrs", "Charge"]
    d.xlsx("core facility usage.xlsx", Usage=[head, *lines(slots, "day", "user", "scope", "hours", "fee")])
    d.note(
        "grants.md",
        "# Grants\n\nThe R01 allows 60,000 for supplies in 2026.\n\nOrders over 2,500 need a second quote.\n",
    )
    came = having(orders, state="Received")
    d.ask(
        "table",
        "order",
        "What's the value of everything that has arrived from Sigma?",
        total(came, "cost", seller="Sigma-Aldrich"),
    )
    d.ask(
        "table", "order", "how many boxes of gloves have we had delivered?", total(came, "qty", item="Nitrile gloves M")
    )
    d.ask(
        "table",
        "order",
        "How many of Zhou's requests were turned down?",
        len(having(orders, who="jzhou", state="Denied")),
    )
    d.ask(
        "table",
        "order",
        "how long does Fisher take to deliver, on average?",
        mean(came, "took", seller="Fisher Scientific"),
    )
    d.ask("table", "order", "Who puts in the most requests?", top(orders, "who")[1:])
    d.ask(
        "table",
        "order",
        "what's the most we ever paid for one antibody?",
        max(r["each"] for r in came if "GFP" in r["item"]),
    )
    d.ask("table", "order", "How many orders over $1000 have come in?", sum(r["cost"] > 1000 for r in came))
    d.ask(
        "table",
        "core",
        "How much time has Jin spent on the confocal?",
        total(slots, "hours", user="Jin Zhou", scope="LSM 880 Confocal"),
    )
    d.ask(
        "table",
        "core",
        "what did cell sorting cost us in the first half of the year?",
        total(slots, "fee", scope="FACSAria Sorter", month=(1, 2, 3, 4, 5, 6)),
    )
    d.ask("table", "core", "Which month was the facility bill highest?", month_named(top(slots, "month", "fee"), 2026))
    before = "What did the plastics that we received cost?"
    d.ask(
        "follow-up",
        "order",
        "how much of that was on startup money?",
        total(came, "cost", kind="Plastics", fund="STARTUP"),
        before=before,
    )
    d.ask(
        "mixed",
        "order+grants",
        "Counting received orders only, what's left of the R01 supplies money?",
        60000 - total(came, "cost", fund="NIH-R01"),
    )
    d.ask("absent", "", "How much did we spend on conference travel?", NOT_THERE)


def theatre(d):
    kinds = {"Adult": 18, "Concession": 14, "Under 16": 9, "Comp": 0}
    sales = d.days("2026-02-01", "2026-11-20", 320)
    for n, r in enumerate(sales):
        r.update(
            ref=f"TS-{90210 + n}",
            show="The Crucible" if r["month"] < 5 else "Annie" if r["month"] < 9 else "Blithe Spirit",
        )
        r.update(kind=d.pick(dict(zip(kinds, [8, 4, 2, 1], strict=True))), seats=d.pick({1: 2, 2: 5, 3: 1, 4: 2}))
        r.update(slot=d.pick({"Fri 19:30": 3, "Sat 14:30": 2, "Sat 19:30": 4}), how=d.pick({"Web": 4, "Box office": 1}))
        r.update(face=r["seats"] * kinds[r["kind"]], state=d.pick({"Confirmed": 16, "Returned": 1, "Reserved": 1}))
        r.update(fee=round(0.07 * r["face"], 2) if r["how"] == "Web" else 0, gift=d.pick({0: 8, 2: 1, 5: 1}))
    head = [
        "Reference",
        "Booked",
        "Event",
        "Performance",
        "Price Band",
        "Seats",
        "Face Value",
        "Booking Fee",
        "Donation",
    ]
    keys = (
        "ref",
        lambda r: f"{r['day']:%d/%m/%Y}",
        "show",
        "slot",
        "kind",
        "seats",
        "face",
        "fee",
        "gift",
        "how",
        "state",
    )
    d.csv("ticket sales 2026.csv", [[*head, "Channel", "Booking Status"], *lines(sales, *keys)], encoding="utf-8-sig")
    costs = d.days("2026-01-10", "2026-11-15", 48)
    for r in costs:
        r.update(show="Crucible" if r["month"] < 5 else "Annie" if r["month"] < 9 else "Blithe", cost=d.amount(12, 420))
        r.update(what=d.pick({"Set": 3, "Wardrobe": 3, "Rights": 1, "Publicity": 2, "LX/Sound": 2}))
        r.update(who=d.pick({"Maggie": 3, "Tom B": 2, "Ruth": 2}), back=d.pick({"Y": 4, "N": 1}))
    head = ["Date", "Production", "Dept", "Bought by", "£", "Reimbursed?"]
    d.xlsx("production spend.xlsx", Spend=[head, *lines(costs, "day", "show", "what", "who", "cost", "back")])
    d.note(
        "committee.txt",
        "Budget for Annie agreed at 4,200.\nThe hall seats 140.\nAuditions for spring are on 12 January.\n",
    )
    sold = having(sales, state="Confirmed")
    d.ask("table", "ticket", "How many tickets did we sell for Annie?", total(sold, "seats", show="Annie"))
    d.ask("table", "ticket", "what did the matinees take at face value?", total(sold, "face", slot="Sat 14:30"))
    d.ask(
        "table",
        "ticket",
        "How many kids came to The Crucible?",
        total(sold, "seats", kind="Under 16", show="The Crucible"),
    )
    d.ask("table", "ticket", "Which show made the most from tickets?", top(sold, "show", "face").split()[-1])
    d.ask("table", "ticket", "how many free seats did we give away?", total(sold, "seats", kind="Comp"))
    d.ask("table", "ticket", "How many bookings added a donation?", sum(r["gift"] > 0 for r in sold))
    d.ask("table", "spend", "What did costumes cost for Annie?", total(costs, "cost", what="Wardrobe", show="Annie"))
    d.ask("table", "spend", "how much do we still owe Maggie?", total(costs, "cost", who="Maggie", back="N"))
    d.ask(
        "table",
        "spend",
        "What share of our spending went on the set?",
        100 * total(costs, "cost", what="Set") / total(costs, "cost"),
    )
    before = "How much did we spend on publicity?"
    d.ask("follow-up", "spend", "and on lighting?", total(costs, "cost", what="LX/Sound"), before=before)
    before = "Who has bought the most, by value?"
    d.ask(
        "follow-up",
        "spend",
        "how many receipts is that?",
        len(having(costs, who=top(costs, "who", "cost"))),
        before=before,
    )
    d.ask(
        "mixed",
        "spend+committee",
        "Did Annie stay within budget, and by how much?",
        abs(4200 - total(costs, "cost", show="Annie")),
    )
    d.ask("absent", "", "How much did the bar take?", NOT_THERE)


def carer(d):
    claims = d.days("2026-01-05", "2026-10-28", 96)
    places = {"Lakeside Family Practice": "Office Visit", "Walgreens #4411": "Pharmacy", "Quest Diagnostics": "Lab"}
    places |= {"Northshore PT": "Physical Therapy", "Bright Smiles DDS": "Dental"}
    for n, r in enumerate(claims):
        r.update(no=f"26C{7001 + n}", who=d.pick({"WALTER": 3, "IRENE": 2}), place=d.random.choice([*places]))
        r.update(
            kind=places[r["place"]],
            billed=d.amount(40, 620),
            state=d.pick({"Processed": 10, "Denied": 1, "In Review": 1}),
        )
        r["plan"] = round(r["billed"] * 0.55, 2) if r["state"] == "Processed" else 0
        r["own"] = {"Processed": round(r["billed"] * 0.15, 2), "Denied": r["billed"], "In Review": 0}[r["state"]]
    head = [
        "Claim Number",
        "Date of Service",
        "Member",
        "Provider",
        "Claim Type",
        "Billed",
        "Plan Paid",
        "Your Responsibility",
    ]
    keys = ("no", lambda r: f"{r['day']:%b %d, %Y}", "who", "place", "kind")
    money = (lambda r, key=key: f"${r[key]:,.2f}" for key in ("billed", "plan", "own"))
    d.csv("ClaimsSummary.csv", [[*head, "Claim Status"], *lines(claims, *keys, *money, "state")])
    checks = d.days("2026-06-01", "2026-10-30", 130)
    for r in checks:
        r.update(when=d.pick({"AM": 1, "PM": 1}), high=d.random.randint(112, 158), low=d.random.randint(66, 96))
        r.update(pulse=d.random.randint(56, 88), pill=d.pick({"yes": 9, "no": 1}))
    head = ["date", "time", "SYS", "DIA", "HR", "took meds"]
    d.xlsx("Dad BP.xlsx", Log=[head, *lines(checks, "day", "when", "high", "low", "pulse", "pill")])
    d.note(
        "family.txt",
        "Dad is Walter and Mom is Irene.\nOut-of-pocket maximum: 6,500 each.\nHome aide comes Tue and Fri.\n",
    )
    d.ask("table", "Claims", "what has Irene had to pay herself this year?", total(claims, "own", who="IRENE"))
    d.ask(
        "table",
        "Claims",
        "How much did insurance cover for Walter's physio?",
        total(claims, "plan", who="WALTER", kind="Physical Therapy"),
    )
    d.ask("table", "Claims", "how many claims haven't been decided yet?", len(having(claims, state="In Review")))
    d.ask(
        "table",
        "Claims",
        "What were we charged on the claims that got rejected?",
        total(claims, "billed", state="Denied"),
    )
    d.ask("table", "Claims", "What did prescriptions cost us out of pocket?", total(claims, "own", kind="Pharmacy"))
    last = having(claims, who="WALTER", kind="Dental")[-1]["day"]
    d.ask(
        "table",
        "Claims",
        "when did Walter last see the dentist?",
        rf"{last}|{last:%b}\w* {last.day}\b|\b{last.day}\w* {last:%b}",
    )
    d.ask("table", "BP", "What's Dad's average top number in the mornings?", mean(checks, "high", when="AM"))
    d.ask(
        "table",
        "BP",
        "how many readings were 140 or higher in September?",
        sum(r["high"] >= 140 for r in having(checks, month=9)),
    )
    d.ask("table", "BP", "How often did he skip his pills?", len(having(checks, pill="no")))
    d.ask("table", "BP", "what was his lowest pulse?", min(r["pulse"] for r in checks))
    before = "How many lab claims does Irene have?"
    d.ask(
        "follow-up",
        "Claims",
        "what did the plan pay on them?",
        total(claims, "plan", who="IRENE", kind="Lab"),
        before=before,
    )
    d.ask(
        "mixed",
        "Claims+family",
        "How far is Walter from his out-of-pocket maximum?",
        6500 - total(claims, "own", who="WALTER"),
    )
    d.ask("absent", "", "What is Dad's cholesterol?", NOT_THERE)


DESKS = [groomer, haulier, lab, theatre, carer]
