"""Folders with several tables and several notes on one subject, so that most questions have a near rival."""

import datetime

from desk import NOT_THERE, having, mean, month_named, top, total


def dollars(amount):
    return f"{'-' * (amount < 0)}${abs(amount):,.2f}"


def truck(d):
    menu = {"Birria Taco": 4.5, "Al Pastor Taco": 4, "Veggie Burrito": 11, "Elote": 5, "Horchata": 3.5, "Jarritos": 3}
    groups = dict(zip(menu, ["Tacos", "Tacos", "Burritos", "Sides", "Drinks", "Drinks"], strict=True))
    sales = d.days("2025-04-01", "2025-09-30", 900)
    for r in sales:
        r.update(item=d.pick(dict(zip(menu, [6, 4, 2, 2, 3, 1], strict=True))), qty=d.pick({1: 4, 2: 4, 3: 3, 6: 1}))
        r.update(spot=d.pick({"Lowell Brewing": 4, "Farmers Mkt": 3, "Tech Park": 2}), group=groups[r["item"]])
        r.update(event=d.pick({"Payment": 40, "Refund": 1}), hour=d.random.randint(11, 20))
        r["qty"] *= -1 if r["event"] == "Refund" else 1
        r["gross"] = menu[r["item"]] * r["qty"]
        r["off"] = round(r["gross"] * d.pick({0: 9, 0.1: 1}), 2) if r["qty"] > 0 else 0
        r["net"] = round(r["gross"] - r["off"], 2)
        r["tax"] = round(r["net"] * 0.0825, 2)
    heading = "Date,Time,Category,Item,Qty,Gross Sales,Discounts,Net Sales,Tax,Event Type,Location"
    lines = (
        [
            *(f"{r['day']:%m/%d/%Y}", f"{r['hour']}:{d.random.randint(10, 59)}:00", r["group"], r["item"], r["qty"]),
            *map(dollars, (r["gross"], -r["off"], r["net"], r["tax"])),
            *(r["event"], r["spot"]),
        ]
        for r in sales
    )
    d.csv("items-2025-04-01-2025-10-01.csv", [heading.split(","), *lines], encoding="utf-8-sig")
    shops = {
        "Restaurant Depot": ("beef chuck, pork, onions", "Food"),
        "La Reyna Tortilleria": ("tortillas", "Food"),
        "AmeriGas": ("propane refill", "Fuel"),
        "Valero": ("diesel", "Fuel"),
        "WebstaurantStore": ("boats, napkins, forks", "Packaging"),
    }
    costs = d.days("2025-04-01", "2025-09-30", 110)
    for r in costs:
        r.update(shop=d.random.choice([*shops]), cost=d.amount(12, 70), card=d.pick({"Biz Visa": 5, "my own cash": 1}))
        r["what"], r["kind"] = shops[r["shop"]]
    costs[40].update(shop="Ruiz Auto", what="generator carburetor", kind="Repairs", cost=318.4)
    costs[77].update(shop="Ruiz Auto", what="brake pads + rotors", kind="Repairs", cost=642.75)
    d.xlsx(
        "receipts.xlsx",
        Sheet1=[
            ["Truck costs 2025"],
            [],
            ["Date", "Where", "What", "Type", "Cost", "Paid w/"],
            *([r[k] for k in ("day", "shop", "what", "kind", "cost", "card")] for r in costs),
        ],
    )
    wages = {"Okafor, Jun": 17, "Pruitt, Dana": 18.5, "Salas, Memo": 16}
    shifts = d.days("2025-04-01", "2025-09-30", 90)
    for r in shifts:
        r.update(who=d.random.choice([*wages]), hours=d.pick({4: 2, 5.5: 2, 7.25: 1}), tips=d.amount(4, 38))
        r["pay"] = round(r["hours"] * wages[r["who"]], 2)
    heading = "Employee,Clockin date,Regular hours,Hourly wage,Total labor cost,Declared cash tips"
    lines = (
        [r["who"], f"{r['day']:%-m/%-d/%y}", r["hours"], *map(dollars, (wages[r["who"]], r["pay"], r["tips"]))]
        for r in shifts
    )
    d.csv("timecards.csv", [heading.split(","), *lines])
    for year, rent, notice in ((2024, 425, 30), (2025, 480, 45)):
        d.note(
            f"paperwork/commissary {year}.txt",
            f"EASTSIDE SHARED KITCHEN: VENDOR AGREEMENT\nTerm: January 1 to December 31, {year}\n\n"
            f"1. Dues. Vendor pays ${rent} on the first of each month. After the fifth, $35 is added.\n\n"
            "2. Access. Dues cover 20 hours of prep time a month, overnight parking and greywater disposal.\n\n"
            f"3. Termination. Either party may end this agreement on {notice} days' written notice.\n",
        )
    d.note(
        "paperwork/health permit.md",
        "# Mobile food unit permit MFU-30917\n\nIssued 03/12/2025. Valid through 03/11/2026.\n\n"
        "Hot foods are held at 135 F or above, and cold foods at 41 F or below.\n\n"
        "Inspector: R. Villanueva, (512) 555-0174. Reinspection fee: $140.\n",
    )
    d.note(
        "stuff to remember.txt",
        "brewery wants 6% of net sales from their lot, settle up end of season\n"
        "market stall is 45 a day, bring own power\nMemo can't do Sundays\nlockbox on the cage: 4471\n",
    )
    sold = having(sales, event="Payment")
    d.ask("table", "items", "what were my net sales in July?", total(sales, "net", month=7))
    d.ask("table", "items", "How much sales tax did I collect in Q3?", total(sales, "tax", month=(7, 8, 9)))
    d.ask("table", "items", "Which spot brings in the most?", top(sales, "spot", "net"))
    d.ask("table", "items", "how much did I give away in discounts", total(sales, "off"))
    d.ask("table", "items", "How many refunds have there been?", len(sales) - len(sold))
    part = 100 * total(sales, "net", group="Drinks") / total(sales, "net")
    d.ask("table", "items", "Drinks are what percent of net sales?", part)
    d.ask("table", "receipts", "What has propane cost me so far?", total(costs, "cost", shop="AmeriGas"))
    d.ask("table", "receipts", "how much was the brake job?", 642.75)
    mine = total(costs, "cost", card="my own cash")
    d.ask("table", "receipts", "How much did I pay out of my own pocket?", mine)
    d.ask(
        "table",
        "timecards",
        "How many hours did Dana work in June?",
        total(shifts, "hours", who="Pruitt, Dana", month=6),
    )
    d.ask("table", "timecards", "What does Jun make an hour?", 17)
    d.ask("table", "timecards", "what did staff cost me in August?", total(shifts, "pay", month=8))
    before = "What were net sales at the brewery?"
    d.ask("follow-up", "items", "and the market?", total(sales, "net", spot="Farmers Mkt"), before=before)
    before = "How much did I spend on food in May?"
    d.ask("follow-up", "receipts", "what about the whole season?", total(costs, "cost", kind="Food"), before=before)
    cut = 0.06 * total(sales, "net", spot="Lowell Brewing")
    d.ask("mixed", "items+stuff", "What do I owe the brewery for the season?", cut)
    d.ask("document", "commissary 2025", "what's my rent at the shared kitchen?", 480)
    d.ask("document", "permit", "When do I have to renew the health permit?", r"03/11/2026|March 11|2026-03-11")
    d.ask("document", "stuff", "what's the code for the cage", "4471")
    d.ask("absent", "", "How much is the truck insured for?", NOT_THERE)
    d.ask("absent", "", "How many quesadillas did I sell?", NOT_THERE)


def photographer(d):
    prices = {"Wedding - full day": 3400, "Family session": 380, "Headshots": 220, "Product shoot (per hour)": 160}
    clients = ["Banksia Realty", "Priya & Tom Nair", "Gelato Forte", "H. Lindqvist", "Coastal Dental", "Mei Tanaka"]
    jobs = d.days("2024-07-01", "2025-06-28", 84)
    for r in jobs:
        r.update(what=d.pick(dict(zip(prices, [1, 4, 4, 3], strict=True))), who=d.random.choice(clients))
        r.update(state=d.pick({"Paid": 14, "Awaiting Payment": 3, "Voided": 1, "Draft": 1}))
        r["qty"] = d.random.randint(2, 6) if "hour" in r["what"] else 1
        r["net"] = r["qty"] * prices[r["what"]]
        r.update(gst=r["net"] / 10, gross=r["net"] * 11 / 10)
    heading = (
        "ContactName,InvoiceNumber,InvoiceDate,DueDate,Total,TaxTotal,InvoiceAmountPaid,InvoiceAmountDue,"
        "Description,Quantity,UnitAmount,Currency,Status"
    )
    lines = (
        [
            *(r["who"], f"INV-{n + 212:04}", f"{r['day']:%d/%m/%Y}", f"{r['day'] + datetime.timedelta(14):%d/%m/%Y}"),
            *(f"{r['gross']:.4f}", f"{r['gst']:.4f}", f"{r['gross'] * (r['state'] == 'Paid'):.4f}"),
            f"{r['gross'] * (r['state'] in ('Awaiting Payment', 'Draft')):.4f}",
            *(r["what"], r["qty"], prices[r["what"]], "AUD", r["state"]),
        ]
        for n, r in enumerate(jobs)
    )
    d.csv("SalesInvoices_FY25.csv", [heading.split(","), *lines])
    trips, reading = d.days("2024-07-01", "2025-06-28", 120), 61240
    for r in trips:
        r.update(km=d.random.randint(6, 190), use=d.pick({"B": 3, "P": 2}), start=reading)
        r["why"] = d.random.choice(["shoot", "client meeting", "print lab"] if r["use"] == "B" else ["shops", "Mum's"])
        reading += r["km"]
    lines = ([f"{r['day']:%d/%m/%y}", r["start"], r["start"] + r["km"], r["why"], r["use"]] for r in trips)
    d.csv("car logbook.csv", [["Date", "Odo start", "Odo end", "Purpose", "Business/Private"], *lines])
    gear = [
        ["Sony A7 IV", "Body", "2022-11-04", 3899, "S01-4471902", "Y"],
        ["Sony A7 III (backup)", "Body", "2019-05-20", 2650, "S01-2209845", "Y"],
        ["FE 24-70 f/2.8 GM II", "Lens", "2023-02-11", 3299, "1830044", "Y"],
        ["FE 85 f/1.8", "Lens", "2020-08-30", 749, "2291173", "N"],
        ["Sigma 35 f/1.4", "Lens", "2024-09-14", 1199, "56120987", "N"],
        ["Godox AD200 x2", "Lighting", "2021-03-02", 1058, None, "Y"],
        ["MacBook Pro 14", "Computer", "2024-12-27", 3199, "C02FK1", "Y"],
        ["Manfrotto 055", "Support", "2018-01-15", 389, None, "N"],
    ]
    d.xlsx(
        "Gear.xlsx",
        Kit=[["Item", "Kind", "Bought", "Paid", "Serial", "On policy?"], *gear, ["TOTAL", None, None, 16442]],
    )
    d.note(
        "wedding terms.md",
        "# Wedding photography terms\n\n## Securing the date\nA non-refundable retainer of $850 holds your date. "
        "The balance falls due 21 days before the wedding.\n\n## Coverage\nA full day is ten hours. Further time is "
        "$290 an hour.\n\n## Delivery\nYour gallery will be ready within eight weeks, and stays online for a year.\n\n"
        "## Travel\nThe first 100 km are included.\n",
    )
    d.note(
        "insurance/schedule 2025.txt",
        "Aperture Cover, policy PH-771204\nPeriod: 1 March 2025 to 1 March 2026\nPublic liability: $20,000,000\n"
        "Equipment sum insured: $14,500\nExcess: $400 each claim\nTheft from an unattended vehicle is excluded.\n",
    )
    d.note("tax notes.txt", "Accountant: Farah Doyle 0491 570 156\nCar: claim 0.88 per business km\nBAS is quarterly\n")
    real = having(jobs, state=("Paid", "Awaiting Payment"))
    d.ask("table", "Sales", "How much is outstanding?", total(jobs, "gross", state="Awaiting Payment"))
    d.ask("table", "Sales", "how many weddings did I invoice?", len(having(real, what="Wedding - full day")))
    d.ask(
        "table",
        "Sales",
        "What has the dentist actually paid me?",
        total(jobs, "gross", who="Coastal Dental", state="Paid"),
    )
    d.ask(
        "table", "Sales", "How much GST did I charge from October to December?", total(real, "gst", month=(10, 11, 12))
    )
    d.ask("table", "Sales", "what did I bill for the year excluding GST?", total(real, "net"))
    hours = total(real, "qty", what="Product shoot (per hour)")
    d.ask("table", "Sales", "How many hours of product work have I billed?", hours)
    d.ask("table", "Sales", "who owes me the most?", top(having(jobs, state="Awaiting Payment"), "who", "gross"))
    d.ask("table", "logbook", "How many km did I drive for work?", total(trips, "km", use="B"))
    part = 100 * total(trips, "km", use="B") / total(trips, "km")
    d.ask("table", "logbook", "what's my business use percentage for the car?", part)
    d.ask("table", "Gear", "What have I spent on lenses?", 3299 + 749 + 1199)
    d.ask("table", "Gear", "what's the serial number of my backup camera", "S01-2209845")
    d.ask("table", "Gear", "What's the value of the gear that isn't insured?", 749 + 1199 + 389)
    before = "How much did I invoice Banksia in total?"
    d.ask("follow-up", "Sales", "how many invoices was that?", len(having(real, who="Banksia Realty")), before=before)
    before = "How far did I drive in March?"
    d.ask("follow-up", "logbook", "just the private trips", total(trips, "km", month=3, use="P"), before=before)
    d.ask("mixed", "logbook+tax", "How much can I claim for the car?", 0.88 * total(trips, "km", use="B"))
    d.ask("document", "terms", "What deposit do couples pay?", 850)
    d.ask("document", "terms", "how long do I have to get wedding photos to the client?", r"(eight|8) weeks")
    d.ask("document", "schedule", "Am I covered if my camera is stolen from the car?", r"\bno\b|not |exclu")
    d.ask("absent", "", "What's my ABN?", NOT_THERE)
    d.ask("absent", "", "How much did I spend on Instagram ads?", NOT_THERE)


def family(d):
    shops = {
        "TRADER JOE S #552": ("Groceries", 30, 160),
        "COSTCO WHSE #0113": ("Groceries", 90, 310),
        "COSTCO GAS #0113": ("Gas", 35, 70),
        "AMZN Mktp US*": ("Shopping", 8, 120),
        "DOORDASH*THAI BASIL": ("Food & Drink", 28, 66),
        "STARBUCKS STORE 0841": ("Food & Drink", 5, 14),
        "CHEWY.COM": ("Shopping", 40, 85),
        "WALGREENS #3310": ("Health & Wellness", 6, 48),
    }
    card = d.days("2025-01-02", "2025-08-30", 330)
    for r in card:
        r.update(shop=d.random.choice([*shops]), type="Sale")
        r.update(kind=shops[r["shop"]][0], cost=d.amount(*shops[r["shop"]][1:]))
    for month in range(1, 9):
        day = {"day": datetime.date(2025, month, 19), "month": month}
        card.append(
            day | {"shop": "Payment Thank You-Mobile", "type": "Payment", "kind": "", "cost": -d.amount(2200, 3000)}
        )
        card.append(day | {"shop": "Disney Plus", "type": "Sale", "kind": "Entertainment", "cost": 15.99})
    lines = (
        [
            *(f"{r['day']:%m/%d/%Y}", f"{r['day'] + datetime.timedelta(2):%m/%d/%Y}"),
            r["shop"] + (f"{d.random.getrandbits(32):08X}" if r["shop"].endswith("*") else ""),
            *(r["kind"], r["type"], f"{-r['cost']:.2f}", ""),
        ]
        for r in sorted(card, key=lambda r: r["day"], reverse=True)
    )
    heading = "Transaction Date,Post Date,Description,Category,Type,Amount,Memo"
    d.csv("Chase4417_Activity20250901.CSV", [heading.split(","), *lines])
    doctors = ["Maple Pediatrics", "Summit Physical Therapy", "Quest Diagnostics", "Northside Urgent Care"]
    claims = d.days("2025-01-06", "2025-08-25", 46)
    for r in claims:
        r.update(who=d.pick({"ELENA R": 3, "MARCUS R": 2, "THEO R": 3}), doctor=d.random.choice(doctors))
        r.update(billed=d.amount(110, 620), state=d.pick({"Processed": 9, "Denied": 1}))
        r["plan"] = round(r["billed"] * 0.45, 2) if r["state"] == "Processed" else 0
        r["ours"] = round(r["billed"] * 0.15, 2) if r["state"] == "Processed" else 0
    heading = "Claim #,Date of Service,Member,Provider,Amount Billed,Plan Paid,Your Responsibility,Claim Status"
    lines = (
        [
            f"25{n * 7919 + 100003}",
            f"{r['day']:%b %d, %Y}",
            r["who"],
            r["doctor"],
            *map(dollars, (r["billed"], r["plan"], r["ours"])),
            r["state"],
        ]
        for n, r in enumerate(claims)
    )
    d.csv("health/ClaimsSummary.csv", [heading.split(","), *lines])
    d.csv(
        "car/odyssey service.csv",
        [
            ["date", "miles", "work done", "shop", "$"],
            ["2/10/24", "71,204", "oil change", "Jiffy Lube", "64.99"],
            ["6/22/24", "76,880", "4 new tires + alignment", "Discount Tire", "912.40"],
            ["8/3/24", "78,015", "oil change, cabin filter", "Jiffy Lube", "98.50"],
            ["12/14/24", "82,330", "battery", "AAA", "214.00"],
            ["3/8/25", "85,102", "oil change", "Honda dealer", "79.95"],
            ["7/19/25", "89,671", "timing belt & water pump", "Honda dealer", "1,486.20"],
        ],
    )
    d.note(
        "health/benefits summary.txt",
        "Silver PPO, plan year 2025\n\nDeductible: $1,500 individual, $3,000 family\n"
        "Out-of-pocket maximum: $6,800 family\nPrimary care: $25 copay\nSpecialist: $55 copay\n"
        "Emergency room: $350, waived if admitted\nPhysical therapy: up to 30 visits per member each year\n",
    )
    d.note(
        "school/Theo 2025-26.md",
        "# Birchwood Elementary\n\nTeacher: Ms. Adeyemi, room 14\n\nThe bell rings at 8:10. Dismissal is at 2:55, "
        "and at 1:30 on Wednesdays.\n\nAftercare is $19 a day. Late pickup costs $1 a minute after 6 pm.\n",
    )
    d.note("budget.txt", "2025 plan\neating out: 300/month\ngroceries: 1,400/month\nvacation fund: 4,000 by June\n")
    spent = having(card, type="Sale")
    d.ask("table", "Chase", "how much have we spent on Amazon?", total(spent, "cost", shop="AMZN Mktp US*"))
    d.ask("table", "Chase", "What did we put on the card in April?", total(spent, "cost", month=4))
    d.ask("table", "Chase", "Costco total, not counting gas?", total(spent, "cost", shop="COSTCO WHSE #0113"))
    d.ask("table", "Chase", "What's our average monthly grocery bill?", total(spent, "cost", kind="Groceries") / 8)
    d.ask("table", "Chase", "How much have I paid off the card this year?", -total(card, "cost", type="Payment"))
    orders = having(spent, shop="DOORDASH*THAI BASIL")
    d.ask("table", "Chase", "what does a DoorDash order usually run us?", mean(orders, "cost"))
    d.ask("table", "Chase", "Which month was the most expensive?", month_named(top(spent, "month", "cost"), 2025))
    d.ask("table", "Claims", "What's our share of Theo's medical bills?", total(claims, "ours", who="THEO R"))
    d.ask("table", "Claims", "How much has insurance covered so far?", total(claims, "plan"))
    d.ask("table", "Claims", "what do the denied claims add up to", total(claims, "billed", state="Denied"))
    d.ask("table", "odyssey", "When was the last oil change?", r"3/8/25|March 8|2025-03-08|8 March")
    d.ask("table", "odyssey", "What was the mileage when we got the tires?", 76880)
    before = "How much did we spend at Starbucks?"
    times = len(having(spent, shop="STARBUCKS STORE 0841"))
    d.ask("follow-up", "Chase", "how many times did we go?", times, before=before)
    before = "How many claims does Elena have?"
    d.ask(
        "follow-up",
        "Claims",
        "and what was billed for them?",
        total(claims, "billed", who="ELENA R", state="Processed"),
        before=before,
    )
    over = total(spent, "cost", kind="Food & Drink", month=5) - 300
    d.ask("mixed", "Chase+budget", "How did May's Food & Drink compare with our eating out budget?", abs(over))
    d.ask("document", "benefits", "what do I pay if we go to the ER?", 350)
    d.ask("document", "Theo", "What time is pickup on Wednesday?", "1:30")
    d.ask("document", "Theo", "who's Theo's teacher", "Adeyemi")
    d.ask("absent", "", "What's the interest rate on the card?", NOT_THERE)
    d.ask("absent", "", "How much was the mortgage in March?", NOT_THERE)


DESKS = [truck, photographer, family]
