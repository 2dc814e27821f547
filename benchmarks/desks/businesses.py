"""Four small businesses."""

from desk import NOT_THERE, having, mean, month_named, top, total


def cafe(d):
    menu = {"Flat white": 3.4, "Latte": 3.6, "Tea": 2.5, "Brownie": 3.2, "Cheese toastie": 6.5, "Soup": 5.8}
    till = d.days("2026-01-05", "2026-04-30", 420)
    for r in till:
        r.update(item=d.pick(dict(zip(menu, (9, 6, 4, 4, 3, 2), strict=True))), qty=d.pick({1: 6, 2: 3, 3: 1}))
        r.update(total=round(menu[r["item"]] * r["qty"], 2), tender=d.pick({"Card": 4, "Cash": 1}))
        r.update(state=d.pick({"Completed": 16, "Voided": 1}), staff=d.pick({"Ola": 3, "Ben": 2, "Priya": 2}))
    lines = [
        [f"{r['day']:%d/%m/%Y}", r["item"], r["qty"], f"£{r['total']:.2f}", r["tender"], r["staff"], r["state"]]
        for r in till
    ]
    d.csv(
        "till export (3).csv",
        [["Item sales report"], [], ["Date", "Item", "Qty", "Gross Sales", "Tender", "Server", "State"], *lines],
        encoding="utf-8-sig",
    )
    goods = {
        "Millbrook Dairy": "milk",
        "Ember Roasters": "coffee beans",
        "Crust & Co": "bread",
        "PackRight": "cups and lids",
    }
    bills = d.days("2026-01-02", "2026-04-28", 46)
    for r in bills:
        r.update(who=d.pick(dict.fromkeys(goods, 1)), net=d.amount(18, 140), paid=d.pick({"yes": 4, "": 1}))
    lines = [[r["day"], r["who"], goods[r["who"]], r["net"], r["paid"]] for r in bills]
    d.xlsx(
        "Supplier bills.xlsx",
        Bills=[
            ["Bills 2026"],
            ["Dated", "Supplier", "For", "Amount", "Paid?"],
            *lines,
            ["Total", None, None, total(bills, "net")],
        ],
    )
    d.note(
        "lease notes.txt",
        "Unit 4, Canal Yard\n\nRent is £1,150 a month, due on the 25th.\n"
        "Break clause: we can leave after 1 March 2027 with six months' written notice.\n"
        "The landlord looks after the roof and drains. Glass and the shopfront are ours.\n",
    )
    d.note(
        "kitchen/allergens.md",
        "# Allergens\n\n- Brownie: egg, milk, hazelnuts\n- Cheese toastie: gluten, milk, mustard\n- Soup: celery\n",
    )
    d.note(
        "kitchen/machine.md",
        "# Espresso machine\n\nEngineer: Baristech, 01632 960 114.\n"
        "Last serviced 9 February 2026. Change the water filter every 12 weeks.\n",
    )
    d.note("card reader 2025.txt", "Card reader terms, 2025 (ended 31 December)\nFee: 1.95% of each card payment.\n")
    d.note(
        "card reader 2026.txt",
        "Card reader terms from 1 January 2026\nFee: 1.5% of each card payment. Payouts take 2 working days.\n",
    )
    sold = having(till, state="Completed")
    d.ask("table", "till", "How much did we take in February?", total(sold, "total", month=2))
    d.ask("table", "till", "What's our best seller?", top(sold, "item", "qty"))
    d.ask("table", "till", "how many brownies have we sold", total(sold, "qty", item="Brownie"))
    d.ask(
        "table",
        "till",
        "What share of takings was cash?",
        100 * total(sold, "total", tender="Cash") / total(sold, "total"),
    )
    d.ask("table", "till", "Which month was the busiest by sales?", month_named(top(sold, "month", "total"), 2026))
    d.ask("table", "till", "How many sales were voided?", len(till) - len(sold))
    d.ask("table", "till", "What did Priya ring up in March?", total(sold, "total", staff="Priya", month=3))
    d.ask("table", "bills", "How much have I spent on milk?", total(bills, "net", who="Millbrook Dairy"))
    d.ask("table", "bills", "What do I still owe suppliers?", total(bills, "net", paid=""))
    d.ask(
        "table",
        "bills",
        "What was the largest bill from Ember?",
        max(r["net"] for r in having(bills, who="Ember Roasters")),
    )
    d.ask("follow-up", "till", "and April?", total(sold, "total", month=4), before="How much did we take in February?")
    d.ask(
        "follow-up",
        "bills",
        "How many deliveries was that?",
        len(having(bills, who="Crust & Co")),
        before="What has bread cost us so far?",
    )
    d.ask("document", "lease", "How much is the rent?", 1150)
    d.ask("document", "lease", "Who pays if a window gets broken?", r"\b(ours|we|you|tenant)\b")
    d.ask("document", "allergens", "Are there nuts in the brownie?", "hazelnut")
    d.ask("document", "machine", "Who do I ring when the coffee machine breaks?", "Baristech")
    d.ask("document", "reader 2026", "What percentage does the card reader charge me?", 1.5)
    d.ask(
        "mixed",
        "till+reader 2026",
        "What did card fees cost us in January?",
        total(sold, "total", tender="Card", month=1) * 0.015,
    )
    d.ask("absent", "", "How much did we take in August?", NOT_THERE)
    d.ask("absent", "", "What's the alarm code?", NOT_THERE)


def shop(d):
    goods = {"Linen apron": 34, "Tea towel set": 18.5, "Oven glove": 14, "Bread bag": 16.75, "Table runner": 42}
    orders = d.days("2025-07-01", "2025-12-31", 260)
    for number, r in enumerate(orders, 5001):
        r.update(id=number, item=d.pick(dict(zip(goods, (5, 6, 3, 2, 1), strict=True))), qty=d.pick({1: 7, 2: 2, 4: 1}))
        r.update(total=goods[r["item"]] * r["qty"], post=d.pick({4.5: 3, 9.95: 1, 0: 2}))
        r.update(
            land=d.pick({"United States": 6, "Canada": 2, "Germany": 1, "Australia": 1}),
            status=d.pick({"Shipped": 14, "Cancelled": 1}),
        )
    for month in range(7, 13):
        lines = [
            [
                f"{r['day']:%m/%d/%y}",
                r["id"],
                r["item"],
                r["qty"],
                f"{r['total']:.2f}",
                r["post"],
                r["land"],
                r["status"],
            ]
            for r in having(orders, month=month)
        ]
        d.csv(
            f"exports/SoldOrders2025-{month}.csv",
            [
                ["Sale Date", "Order ID", "Item Name", "Quantity", "Item Total", "Shipping", "Ship Country", "Status"],
                *lines,
            ],
        )
    stock = [
        ("Linen apron", 12, 11.2),
        ("Tea towel set", 40, 5.9),
        ("Oven glove", 3, 4.35),
        ("Bread bag", 27, 3.8),
        ("Table runner", 8, 15.6),
    ]
    d.xlsx("stock take.xlsx", Sheet1=[["Product", "On hand", "Cost each"], *stock])
    d.note(
        "shop policies.md",
        "# Policies\n\n## Returns\nBuyers may send unused items back within 21 days. They pay the postage.\n\n"
        "## Custom orders\nEmbroidery adds $8 and five working days.\n\n## Free shipping\n"
        "On domestic orders over $60.\n",
    )
    d.note(
        "suppliers.txt",
        "Fabric: Baltic Flax, minimum order 25 metres, $13.40 a metre. Lead time about 3 weeks.\n"
        "Labels: Stitchmark, reorder code SM-2291.\n",
    )
    d.note("goals.txt", "Target for the second half of 2025: $9,000 in item sales.\nTry a craft fair in spring.\n")
    sent = having(orders, status="Shipped")
    d.ask("table", "SoldOrders", "What were my total item sales?", total(sent, "total"))
    d.ask("table", "SoldOrders", "How many orders went to Canada?", len(having(sent, land="Canada")))
    d.ask(
        "table",
        "SoldOrders",
        "how many aprons did i sell in november",
        total(sent, "qty", item="Linen apron", month=11),
    )
    d.ask("table", "SoldOrders", "Which product brought in the most money?", top(sent, "item", "total"))
    d.ask("table", "SoldOrders", "What's my average order value, without shipping?", mean(sent, "total"))
    d.ask("table", "SoldOrders", "How much did buyers pay for shipping in Q4?", total(sent, "post", month=(10, 11, 12)))
    d.ask("table", "SoldOrders", "What was my best month?", month_named(top(sent, "month", "total"), 2025))
    d.ask("table", "SoldOrders", "What percent of orders got cancelled?", 100 - 100 * len(sent) / len(orders))
    d.ask("table", "SoldOrders", "What was in order 5123?", orders[122]["item"])
    d.ask("table", "stock", "What am I closest to running out of?", "oven glove")
    d.ask("table", "stock", "What is my stock worth at cost?", sum(count * cost for _, count, cost in stock))
    d.ask(
        "follow-up",
        "SoldOrders",
        "What about Germany?",
        len(having(sent, land="Germany")),
        before="How many orders went to Canada?",
    )
    d.ask(
        "follow-up",
        "SoldOrders",
        "And how much money was that?",
        total(sent, "total", item="Bread bag"),
        before="How many bread bags have I sold?",
    )
    d.ask("document", "policies", "How long do customers have to return something?", 21)
    d.ask("document", "policies", "What do I charge for embroidery?", 8)
    d.ask("document", "suppliers", "Where do I buy my linen?", "Baltic")
    d.ask("mixed", "suppliers", "What does the smallest fabric order cost?", 335)
    d.ask("mixed", "SoldOrders+goals", "How far off my sales target was I?", abs(9000 - total(sent, "total")))
    d.ask("absent", "", "How many orders went to Japan?", NOT_THERE + r"|\b0\b")
    d.ask("absent", "", "How much did I spend on advertising?", NOT_THERE)


def builder(d):
    jobs = d.days("2025-01-10", "2025-12-15", 54)
    for r in jobs:
        r.update(
            who=d.pick(
                {"Mrs Adeyemi": 2, "Halden Lettings": 5, "St Bride's School": 2, "Mr Kowal": 1, "The Anchor Inn": 2}
            )
        )
        r.update(
            work=d.pick({"Fencing": 3, "Bathroom refit": 1, "Roof repair": 2, "Plastering": 3}),
            price=d.random.randrange(240, 4200, 5),
        )
        r.update(stage=d.pick({"Paid": 7, "Invoiced": 2, "Quote only": 2}), days=d.random.randint(1, 9))
    lines = [
        [f"J{at}", r["day"], r["who"], r["work"], r["days"], r["price"], r["stage"]] for at, r in enumerate(jobs, 101)
    ]
    hours = d.days("2025-09-01", "2025-11-28", 70)
    for r in hours:
        r.update(who=d.pick({"Dec": 1, "Marek": 1, "Sol": 1}), hours=d.pick({8: 5, 7.5: 2, 4: 1, 9.5: 1}))
    d.xlsx(
        "Work 2025.xlsx",
        Jobs=[["Job", "Start", "Customer", "Work", "Days on site", "Price", "Stage"], *lines],
        Timesheet=[["Day", "Lad", "Hrs"], *([r["day"], r["who"], r["hours"]] for r in hours)],
    )
    account = d.days("2025-01-03", "2025-12-20", 120)
    for r in account:
        r.update(
            what=d.pick({"Timber": 4, "Plasterboard": 3, "Cement": 2, "Skip hire": 1, "Screws & fixings": 3}),
            sum=d.amount(9, 380),
        )
        r.update(side=d.pick({"D": 9, "C": 1}))
    lines = [
        [
            f"{r['day']:%Y%m%d}",
            f"{r['what']} {'inv' if r['side'] == 'D' else 'return'} {d.random.randint(10000, 99999)}",
            f"{r['sum']:.2f}",
            r["side"],
        ]
        for r in account
    ]
    d.csv("merchant account.csv", [["Date", "Details", "Value", "D/C"], *lines])
    d.note(
        "rates.txt", "Day rate to customers: 260\nMarek gets 17.50 an hour, Sol 14, Dec 12.\nCall-out at weekends: 95\n"
    )
    d.note(
        "van.txt",
        "Transit, MOT due 14 August 2026.\nInsured with Tradecover, policy TC-448120, excess 350.\nTyres: 215/65 R16\n",
    )
    d.note(
        "terms.md",
        "# Terms\n\n1. Quotes hold for 45 days.\n2. A deposit of 30% is due before materials are ordered.\n"
        "3. Workmanship is guaranteed for two years.\n4. Invoices are due in 14 days.\n",
    )
    done, bought = having(jobs, stage=("Paid", "Invoiced")), having(account, side="D")
    d.ask(
        "table",
        "Work",
        "How much work have I done for Halden Lettings, in money?",
        total(done, "price", who="Halden Lettings"),
    )
    d.ask("table", "Work", "How much is invoiced but not paid yet?", total(jobs, "price", stage="Invoiced"))
    d.ask("table", "Work", "whats the average price of a fencing job", mean(done, "price", work="Fencing"))
    d.ask("table", "Work", "How many quotes never turned into work?", len(jobs) - len(done))
    d.ask("table", "Work", "Who was my biggest single job for?", max(done, key=lambda r: r["price"])["who"].split()[-1])
    d.ask("table", "Work", "How many roof jobs did I do?", len(having(done, work="Roof repair")))
    d.ask("table", "Work", "How many hours did Marek do in October?", total(hours, "hours", who="Marek", month=10))
    d.ask("table", "Work", "Which of the lads worked the most hours?", top(hours, "who", "hours"))
    d.ask(
        "table", "merchant", "How much did I spend on timber, before any returns?", total(bought, "sum", what="Timber")
    )
    d.ask("table", "merchant", "How much was credited back by the merchant?", total(account, "sum", side="C"))
    d.ask("table", "merchant", "What did I buy from the merchant in June, in total?", total(bought, "sum", month=6))
    d.ask(
        "follow-up",
        "Work",
        "and Sol?",
        total(hours, "hours", who="Sol", month=10),
        before="How many hours did Marek do in October?",
    )
    d.ask(
        "follow-up",
        "Work",
        "How many jobs is that?",
        len(having(jobs, stage="Invoiced")),
        before="How much is invoiced but not paid yet?",
    )
    d.ask("document", "terms", "How long is a quote good for?", 45)
    d.ask("document", "van", "When does the van need its MOT?", "14 August|August 14")
    d.ask("document", "terms", "What warranty do I give?", r"(two|2).year")
    d.ask(
        "mixed",
        "Work+rates",
        "What do I owe Sol in wages for November?",
        total(hours, "hours", who="Sol", month=11) * 14,
    )
    d.ask("mixed", "terms", "What deposit should I ask for on a 2,400 job?", 720)
    d.ask("absent", "", "What's Mrs Adeyemi's address?", NOT_THERE)
    d.ask("absent", "", "How much did I spend on diesel?", NOT_THERE)


def tutor(d):
    pupils = {
        "Amara": "Piano",
        "Jonas": "Piano",
        "Lucy B": "Violin",
        "Lucy T": "Piano",
        "Wen": "Violin",
        "Felix": "Theory",
    }
    lessons = d.days("2025-09-02", "2026-02-27", 190)
    for r in lessons:
        r.update(who=d.pick(dict(zip(pupils, (5, 3, 2, 2, 4, 1), strict=True))), minutes=d.pick({30: 3, 45: 2, 60: 2}))
        r.update(what=pupils[r["who"]], fee=r["minutes"] * 0.9, status=d.pick({"Taught": 9, "Cancelled": 1}))
    lines = [
        [f"{r['day']:%b %d, %Y}", r["who"], r["what"], r["minutes"], f"${r['fee']:.2f}", r["status"]] for r in lessons
    ]
    d.csv("lessons.csv", [["When", "Student", "Subject", "Length (min)", "Fee", "Outcome"], *lines])
    shops = {
        "SHEETMUSICPLUS": "Merchandise",
        "CHEVRON": "Gas",
        "ZOOM.US": "Services",
        "TRADER JOE S": "Groceries",
        "SAFEWAY": "Groceries",
    }
    card = d.days("2025-09-01", "2026-02-28", 110)
    for r in card:
        r.update(shop=d.pick(dict(zip(shops, (2, 3, 1, 4, 3), strict=True))), sum=d.amount(8, 90))
        r.update(kind=shops[r["shop"]])
    lines = [[r["day"], f"{r['shop']} #{d.random.randint(100, 999)}", r["kind"], r["sum"]] for r in card]
    lines += [
        [having(card, month=m)[-1]["day"], "AUTOPAY PAYMENT - THANK YOU", "", -total(card, "sum", month=m)]
        for m in (9, 10, 11, 12, 1)
    ]
    d.csv(
        "Card_Activity.CSV",
        [
            ["Trans. Date", "Description", "Category", "Amount"],
            *([f"{day:%m/%d/%Y}", *rest] for day, *rest in sorted(lines, reverse=True)),
        ],
    )
    miles = [41210, 41688, 42231, 42640, 42955, 43502, 43969]
    firsts = ["2025-09-01", "2025-10-01", "2025-11-01", "2025-12-01", "2026-01-01", "2026-02-01", "2026-03-01"]
    d.csv("car.csv", [["date", "odometer"], *zip(firsts, miles, strict=True)])
    d.note(
        "Studio policy 2024.txt",
        "Studio policy 2024-25\n\nCancel at least 24 hours ahead or the lesson is charged.\nLate payment fee: $10.\n",
    )
    d.note(
        "Studio policy 2025.txt",
        "Studio policy 2025-26\n\nCancel at least 48 hours ahead or the lesson is charged.\nLate payment fee: $15.\n"
        "Siblings get 10% off.\n",
    )
    d.note(
        "recital.md",
        "# Spring recital\n\n"
        "Saturday 18 April at Grace Hall, doors at 2 pm. The hall costs $180 and the tuner $120.\n"
        "Amara plays the Clementi sonatina, and Wen the Seitz concerto.\n",
    )
    d.note("tax.txt", "Mileage can be claimed at $0.70 a mile.\nQuarterly estimate due April 15.\n")
    taught = having(lessons, status="Taught")
    d.ask("table", "lessons", "How much did I earn in October?", total(taught, "fee", month=10))
    d.ask("table", "lessons", "How many lessons has Wen had?", len(having(taught, who="Wen")))
    d.ask("table", "lessons", "How many hours of violin did I teach?", total(taught, "minutes", what="Violin") / 60)
    d.ask("table", "lessons", "Who cancels most often?", top(having(lessons, status="Cancelled"), "who"))
    d.ask(
        "table",
        "lessons",
        "When was Felix's last lesson?",
        "{0:%Y-%m-%d}|{0:%B} {0.day}\\b|\\b{0.day} {0:%B}".format(having(taught, who="Felix")[-1]["day"]),
    )
    d.ask("table", "lessons", "How much income did cancellations cost me?", total(lessons, "fee", status="Cancelled"))
    d.ask("table", "lessons", "How many different students do I have?", 6)
    d.ask("table", "Card", "What did I put on the card in December?", total(card, "sum", month=12))
    d.ask("table", "Card", "How much went on groceries?", total(card, "sum", kind="Groceries"))
    d.ask("table", "Card", "How much have I spent on sheet music?", total(card, "sum", shop="SHEETMUSICPLUS"))
    d.ask("table", "car.csv", "How many miles did I drive in total?", miles[-1] - miles[0])
    d.ask(
        "follow-up",
        "lessons",
        "and in January?",
        total(taught, "fee", month=1),
        before="How much did I earn in October?",
    )
    d.ask(
        "follow-up",
        "Card",
        "What was the most I paid there in one go?",
        max(r["sum"] for r in having(card, shop="CHEVRON")),
        before="How much did I spend at Chevron?",
    )
    d.ask("document", "policy 2025", "How much notice do parents need to give to cancel?", 48)
    d.ask("document", "recital", "What is Amara playing at the concert?", "Clementi")
    d.ask("document", "policy 2025", "Is there a discount for brothers and sisters?", 10)
    d.ask("mixed", "recital", "What will the recital cost me altogether?", 300)
    d.ask("mixed", "car.csv+tax", "How much can I claim for the miles I drove in October?", (miles[2] - miles[1]) * 0.7)
    d.ask("absent", "", "How much did I earn in June?", NOT_THERE)
    d.ask("absent", "", "When is Jonas's birthday?", NOT_THERE)


DESKS = [cafe, shop, builder, tutor]
