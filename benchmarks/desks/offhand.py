"""Folders whose owners ask offhand, in the words of their trade and not in those of the export."""

import datetime

from desk import NOT_THERE, having, mean, month_named, top, total


def cleaner(d):
    prices = {"Recurring - Weekly": 120, "Recurring - Biweekly": 145, "Deep Clean": 310, "Move-Out": 385}
    homes = {"Okonkwo, Ada": "Elmhurst", "Brandt, Silas": "Oak Park", "Tran, Mai": "Oak Park"}
    homes |= {"Ferreira, Joao": "Berwyn", "Lindqvist Dental": "Elmhurst", "Haas, Greta": "Cicero"}
    jobs = d.days("2025-01-06", "2025-09-30", 260)
    for r in jobs:
        r.update(client=d.random.choice([*homes]), kind=d.pick(dict(zip(prices, (6, 5, 2, 1), strict=True))))
        r.update(crew=d.pick({"Team A": 3, "Team B": 2}), state=d.pick({"Paid": 16, "Past Due": 2, "Canceled": 2}))
        r.update(city=homes[r["client"]], price=prices[r["kind"]] + d.pick({0: 4, 25: 1}))
        r.update(minutes=d.random.randrange(90, 330, 15), tip=d.pick({0: 4, 10: 1, 20: 1}) * (r["state"] == "Paid"))
    heading = (
        "Job #,Visit date,Client name,Service city,Line item,Assigned to,Time on site (min),Total ($),Tip ($),Status"
    )
    lines = (
        [
            *(1040 + n, f"{r['day']:%b %d, %Y}"),
            *(r[k] for k in ("client", "city", "kind", "crew", "minutes", "price", "tip", "state")),
        ]
        for n, r in enumerate(jobs)
    )
    d.csv("Visits Report_2025-10-01.csv", [heading.split(","), *lines])
    shops = {"COSTCO WHSE #0388": "Merchandise", "SPEEDWAY 04471": "Gas/Automotive", "ULINE SHIP SUPPLIES": "Other"}
    shops |= {"NEXT INSURANCE": "Insurance", "GOOGLE *ADS8841": "Advertising", "JIFFY LUBE #212": "Gas/Automotive"}
    card = d.days("2025-01-03", "2025-09-29", 120)
    for r in card:
        r.update(shop=d.pick(dict(zip(shops, (4, 6, 2, 1, 2, 1), strict=True))), out=d.amount(18, 190))
    lines = [[r["day"], "4471", r["shop"], shops[r["shop"]], f"{r['out']:.2f}", ""] for r in card]
    lines += [[f"2025-{m:02}-25", "4471", "AUTOPAY PYMT", "Payment/Credit", "", "1200.00"] for m in range(1, 10)]
    heading = "Transaction Date,Card No.,Description,Category,Debit,Credit"
    d.csv("2025-10-01_transaction_download.csv", [heading.split(","), *sorted(lines, key=lambda r: str(r[0]))[::-1]])
    d.note(
        "client policy.md",
        "# Client policy\n\n**Lockouts.** If we cannot get in within 20 minutes, there is a $60 trip charge.\n\n"
        "**Rescheduling.** Tell us by noon two business days ahead.\n\n"
        "**Guarantee.** Report anything we missed within 24 hours and we will re-clean it free.\n\n"
        "We do not move furniture over 35 lb, or clean up after pets.\n",
    )
    d.note(
        "keys and codes.txt",
        "Brandt - garage keypad 7719, dog is friendly (Moose)\nTran - key under blue pot\n"
        "Lindqvist Dental - after 6pm only, alarm 240816\n\nads: no more than $2,500 for the year\n",
    )
    done, book, bank = having(jobs, state=("Paid", "Past Due")), "Visits", "transaction"
    d.ask("table", book, "how much have the deep cleans earned us?", total(done, "price", kind="Deep Clean"))
    d.ask("table", book, "what's sitting unpaid right now?", total(jobs, "price", state="Past Due"))
    d.ask("table", book, "which suburb do we work in most?", top(done, "city"))
    d.ask(
        "table",
        book,
        "how many hours did Team B put in over August?",
        total(done, "minutes", crew="Team B", month=8) / 60,
    )
    d.ask("table", book, "what has the dentist paid us so far?", total(jobs, "price", client=[*homes][4], state="Paid"))
    called_off = 100 * len(having(jobs, state="Canceled")) / len(jobs)
    d.ask("table", book, "what percent of visits get called off?", called_off)
    d.ask(
        "table",
        book,
        "how long does a move-out take us on average, in minutes?",
        mean(done, "minutes", kind="Move-Out"),
    )
    regular = total(done, "price", kind=tuple(prices)[:2])
    d.ask("table", book, "How much of our revenue is from the regulars, weekly and biweekly together?", regular)
    d.ask("table", book, "who tips best overall?", top(jobs, "client", "tip").partition(",")[0])
    d.ask("table", bank, "what did I put on the card in May?", total(card, "out", month=5))
    d.ask("table", bank, "how much on gas, not the oil changes?", total(card, "out", shop="SPEEDWAY 04471"))
    before = "How many cleans did we do for Greta Haas?"
    d.ask("follow-up", book, "and what did they come to?", total(done, "price", client="Haas, Greta"), before=before)
    before = "What have I spent at Costco?"
    summer = total(card, "out", shop="COSTCO WHSE #0388", month=(6, 7, 8))
    d.ask("follow-up", bank, "just June through August", summer, before=before)
    left = abs(2500 - total(card, "out", shop="GOOGLE *ADS8841"))
    d.ask("mixed", f"{bank}+keys", "how am I doing against what I allowed for ads?", left)
    d.ask("document", "policy", "what do we charge if nobody lets us in?", 60)
    d.ask("document", "keys", "how do I get into Silas's place?", "7719")
    d.ask("document", "policy", "how long does a customer have to complain?", "24 hours")
    d.ask("absent", "", "how much did we make on window washing?", NOT_THERE)
    d.ask("absent", "", "what's Mai Tran's email?", NOT_THERE)


def reseller(d):
    goods = {"Levi's 501 Jeans W32": "Clothing", "Barbour Wax Jacket L": "Clothing", "Canon AE-1 Body": "Cameras"}
    goods |= {
        "Pyrex Casserole Dish": "Kitchenware",
        "Game Boy Color Teal": "Video Games",
        "Le Creuset Pan": "Kitchenware",
    }
    sales = d.days("2025-02-01", "2025-07-31", 170)
    for r in sales:
        r.update(item=d.random.choice([*goods]), price=d.amount(14, 160), post=d.pick({0: 1, 3.49: 3, 6.99: 2}))
        r.update(type=d.pick({"Order": 14, "Refund": 1}), country=d.pick({"GB": 12, "DE": 2, "US": 2, "IE": 1}))
        r["gross"] = round(r["price"] + r["post"], 2)
        r["fee"] = round(r["gross"] * 0.128 + 0.3, 2)
        r["net"] = round(r["gross"] - r["fee"], 2)
    heading = "Transaction creation date,Type,Order number,Buyer username,Post to country,Item title,Item subtotal,"
    heading += "Postage and packaging,Gross transaction amount,Final value fee,Net amount"
    lines = []
    for n, r in enumerate(sales):
        sign = -1 if r["type"] == "Refund" else 1
        figures = (f"{sign * x:.2f}" for x in (r["price"], r["post"], r["gross"], -r["fee"], r["net"]))
        order, buyer = f"{n % 27 + 1:02}-1{3000 + n}-{70211 + 13 * n}", f"buyer_{d.random.randrange(100, 999)}"
        lines.append([f"{r['day']:%d %b %Y}", r["type"], order, buyer, r["country"], r["item"], *figures])
    top_lines = [["Transaction report"], ["Seller", "attic_finds"], ["Start date", "01/02/2025"], []]
    d.csv("Transaction_report_20250201_20250731.csv", [*top_lines, heading.split(","), *lines], encoding="utf-8-sig")
    finds = d.days("2025-01-10", "2025-07-20", 64)
    for r in finds:
        r.update(where=d.pick({"Car boot": 5, "Oxfam": 3, "Auction": 1, "FB Marketplace": 2}), cost=d.amount(2, 45))
        r.update(what=d.random.choice(["coat", "camera", "dish", "console", "boots", "lamp"]))
        r["state"] = d.pick({"sold": 6, "listed": 3, "not listed yet": 1})
    trips = d.days("2025-01-10", "2025-07-20", 30)
    for r in trips:
        r.update(miles=d.random.randint(4, 70), why=d.pick({"sourcing": 3, "post office": 2}))
    d.xlsx(
        "stock & miles.xlsx",
        Stock=[
            ["Bought", "What", "From", "Paid", "Where it's at"],
            *([r[k] for k in ("day", "what", "where", "cost", "state")] for r in finds),
        ],
        Miles=[["Date", "Reason", "Miles"], *([r[k] for k in ("day", "why", "miles")] for r in trips)],
    )
    d.note(
        "tax stuff.txt",
        "UTR 48210 77356\nreturn due online 31 Jan\ncan claim 45p a mile for the car\n"
        "bookkeeper: Nasreen, 07700 900412, charges 180 for the return\n",
    )
    d.note(
        "listing template.md",
        "## Postage\nDispatched within 2 working days by Evri. Anything over £100 goes Special Delivery.\n\n"
        "## Returns\n30 days, buyer pays return postage unless the item is faulty.\n",
    )
    sold, back, report = having(sales, type="Order"), having(sales, type="Refund"), "Transaction"
    d.ask("table", report, "how many things did I sell in April?", len(having(sold, month=4)))
    d.ask("table", report, "how much have I had to give back to buyers, gross?", total(back, "gross"))
    d.ask("table", report, "what did I clear after fees and refunds?", total(sold, "net") - total(back, "net"))
    d.ask(
        "table",
        report,
        "what do the Barbours go for on average, before postage?",
        mean(sold, "price", item=[*goods][1]),
    )
    d.ask("table", report, "how many orders went abroad?", len(sold) - len(having(sold, country="GB")))
    d.ask("table", report, "how many orders went to Germany?", len(having(sold, country="DE")))
    d.ask("table", report, "best month for sales?", month_named(top(sold, "month", "gross"), 2025))
    d.ask("table", report, "what percentage of orders had free postage?", 100 * len(having(sold, post=0)) / len(sold))
    d.ask(
        "table",
        "stock",
        "how much money is tied up in stuff that hasn't sold?",
        total(finds, "cost") - total(finds, "cost", state="sold"),
    )
    d.ask("table", "stock", "where do I pick up most of my stock?", top(finds, "where"))
    d.ask("table", "stock", "what have I spent in charity shops?", total(finds, "cost", where="Oxfam"))
    before = "How many Game Boys have I sold?"
    dearest = max(r["price"] for r in having(sold, item=[*goods][4]))
    d.ask("follow-up", report, "what's the most one went for, without postage?", dearest, before=before)
    before = "How many miles did I drive for sourcing?"
    d.ask("follow-up", "stock", "and the post runs?", total(trips, "miles", why="post office"), before=before)
    d.ask("mixed", "stock+tax", "what can I put down for mileage on my return?", 0.45 * total(trips, "miles"))
    d.ask("document", "tax", "what's my tax reference?", "48210")
    d.ask("document", "template", "who pays if someone sends something back?", "buyer")
    d.ask("document", "tax", "what does my accountant cost?", 180)
    d.ask("absent", "", "how much did I make on Vinted?", NOT_THERE)
    d.ask("absent", "", "what's my feedback score?", NOT_THERE)


def nurse(d):
    rates = {"Day": 28.5, "Night": 36.0, "Weekend": 41.25}
    places = ["St Brigid's - ED", "St Brigid's - Ward 4", "Larchfield Care Home", "Mercy Hospice"]
    shifts = d.days("2025-01-02", "2025-10-31", 150)
    for r in shifts:
        r.update(place=d.pick(dict(zip(places, (4, 3, 3, 1), strict=True))), hours=d.pick({7.5: 2, 11.5: 3}))
        r["kind"] = "Weekend" if r["day"].weekday() > 4 else d.pick({"Day": 3, "Night": 2})
        r["state"] = d.pick({"Paid": 14, "Awaiting approval": 1, "Cancelled by client": 2})
        r["pay"] = round(r["hours"] * rates[r["kind"]], 2)
    heading = "Booking Ref,Shift Date,Location,Rate Type,Hrs Claimed,Rate,Gross,Timesheet Status"
    lines = (
        [
            *(f"BK{88100 + 7 * n}", f"{r['day']:%a %d/%m/%Y}", r["place"], r["kind"], r["hours"]),
            *(f"€{rates[r['kind']]:.2f}", f"€{r['pay']:,.2f}", r["state"]),
        ]
        for n, r in enumerate(shifts)
    )
    d.csv("MyShifts (2).csv", [heading.split(","), *lines], encoding="cp1252")
    claims = d.days("2025-01-05", "2025-10-20", 44)
    cover = {"GP visit": (60, 30), "Physiotherapy": (70, 35), "Dental": (95, 25), "Consultant": (220, 110)}
    for r in claims:
        r.update(kind=d.random.choice([*cover]), who=d.pick({"Aoife": 3, "Cian": 2, "Niamh": 2}))
        r.update(result=d.pick({"Settled": 7, "Declined": 1}), cost=cover[r["kind"]][0] + d.pick({0: 2, 10: 1}))
        r["back"] = cover[r["kind"]][1] * (r["result"] == "Settled")
    d.xlsx(
        "health claims.xlsx",
        Claims=[
            ["Claims history - policy 5520194"],
            [],
            ["Treatment date", "Member", "Benefit", "Receipt amount", "Benefit paid", "Outcome"],
            *([r[k] for k in ("day", "who", "kind", "cost", "back", "result")] for r in claims),
        ],
    )
    d.note(
        "agency handbook.txt",
        "TIMESHEETS\nSubmit by 10am Monday to be paid that Friday.\n\n"
        "CANCELLATION\nIf the client cancels with under 2 hours' notice you are paid for 4 hours.\n\n"
        "HOLIDAY PAY\nHoliday pay accrues at 8% of gross pay.\n\n"
        "OUT OF HOURS\nThe on-call desk is 01 555 0148.\n",
    )
    d.note(
        "certs.md",
        "- NMBI pin 204418, renew by 31 January\n- BLS expires 14 March 2026\n- manual handling good until Sept 2027\n"
        "- Garda vetting done 2024\n",
    )
    worked, file = having(shifts, state=("Paid", "Awaiting approval")), "MyShifts"
    d.ask("table", file, "how many nights have I done?", len(having(worked, kind="Night")))
    d.ask("table", file, "what did I earn at St Brigid's altogether?", total(worked, "pay", place=tuple(places[:2])))
    d.ask("table", file, "how much am I waiting on?", total(shifts, "pay", state="Awaiting approval"))
    d.ask("table", file, "how much did I lose to cancellations?", total(shifts, "pay", state="Cancelled by client"))
    d.ask(
        "table",
        file,
        "what's my average hourly rate over everything I worked?",
        total(worked, "pay") / total(worked, "hours"),
    )
    d.ask("table", file, "which month did I work the most hours?", month_named(top(worked, "month", "hours"), 2025))
    share = 100 * total(worked, "pay", kind="Weekend") / total(worked, "pay")
    d.ask("table", file, "how much of my pay comes from weekends, as a percentage?", share)
    d.ask(
        "table",
        file,
        "how many long shifts, the 11.5 hour ones, did I do at the nursing home?",
        len(having(worked, hours=11.5, place=places[2])),
    )
    d.ask(
        "table",
        "claims",
        "how much are we out of pocket on medical stuff after what the insurer paid?",
        total(claims, "cost") - total(claims, "back"),
    )
    d.ask("table", "claims", "how many claims got turned down?", len(having(claims, result="Declined")))
    d.ask(
        "table",
        "claims",
        "what did we get back for Cian's physio?",
        total(claims, "back", who="Cian", kind="Physiotherapy"),
    )
    before = "How many hours did I work in March?"
    d.ask("follow-up", file, "and what did that pay?", total(worked, "pay", month=3), before=before)
    before = "What did I make at the hospice?"
    d.ask("follow-up", file, "Larchfield?", total(worked, "pay", place=places[2]), before=before)
    d.ask("mixed", f"{file}+handbook", "how much holiday pay have I built up?", 0.08 * total(worked, "pay"))
    d.ask("document", "handbook", "when do my hours have to be in by?", "10 ?a\\.?m")
    d.ask("document", "certs", "when does my CPR cert run out?", "14 March|March 14")
    d.ask("document", "handbook", "who do I ring at night if there's a problem?", "555 ?0148")
    d.ask("absent", "", "how much tax have I paid this year?", NOT_THERE)
    d.ask("absent", "", "how many shifts did I do in December?", NOT_THERE)


def band(d):
    rooms = {
        "The Tin Shed": "Geelong",
        "Corner Hotel": "Melbourne",
        "Bar Oussou": "Melbourne",
        "Theatre Royal": "Castlemaine",
    }
    gigs = d.days("2024-07-05", "2025-06-28", 58)
    for r in gigs:
        r.update(room=d.random.choice([*rooms]), kind=d.pick({"Headline": 4, "Support": 3, "Wedding": 1}))
        r.update(heads=d.random.randint(30, 320), fee=d.random.randrange(300, 1900, 50), fuel=d.amount(20, 140))
        r.update(sound=d.pick({0: 2, 150: 2, 220: 1}), state=d.pick({"played": 10, "postponed": 1}))
        if r["state"] != "played":
            r.update(heads=None, fuel=0, sound=0)
    rows = [
        [r["day"], r["room"], rooms[r["room"]], *(r[k] for k in ("kind", "heads", "fee", "fuel", "sound", "state"))]
        for r in gigs
    ]
    heading = ["Date", "Venue", "Town", "Slot", "Payers", "Guarantee", "Fuel", "Sound tech", "Status"]
    d.xlsx("GIGS fy25.xlsx", Sheet1=[heading, *rows])
    stores, songs = ["Spotify", "Apple Music", "YouTube (Ads)", "Tidal"], ["Saltbush", "Night Ferry", "Paper Kites"]
    plays = [
        {"when": datetime.date(2024 + (m > 5), (m + 6) % 12 + 1, 1), "store": store, "song": song, "land": land}
        for m in range(12)
        for store in stores
        for song in songs
        for land in ("AU", "US", "NZ")
    ]
    for r in plays:
        r["count"] = d.random.randint(5, 900) * (3 if r["song"] == "Night Ferry" else 1)
        r["usd"] = round(r["count"] * (0.003, 0.007, 0.001, 0.011)[stores.index(r["store"])], 2)
    heading = "Sale Month,Store,Artist,Title,Quantity,Country of Sale,Earnings (USD)"
    lines = (
        [f"{r['when']:%Y-%m}", r["store"], "Low Tide Choir", r["song"], r["count"], r["land"], r["usd"]] for r in plays
    )
    d.csv("DistroKid_1751328000.tsv", [heading.split(","), *lines], delimiter="\t")
    d.note(
        "band agreement.md",
        "# Band agreement\n\nMembers: Priya (vocals), Lachlan (bass), Tom (drums), Wen (keys).\n\n"
        "Our agent Dee takes 10% of the guarantee.\n\nAnyone leaving gives three months' notice. "
        "The van belongs to Lachlan.\n\nWe won't play a wedding for under $2,000 from July 2025.\n",
    )
    d.note(
        "rider.txt", "4 vocal mics, 2 DI boxes\n45 min soundcheck\n4 hot meals, one vegan\nload in no later than 5pm\n"
    )
    played, book, file = having(gigs, state="played"), "GIGS", "DistroKid"
    d.ask("table", book, "how many shows did we actually play?", len(played))
    d.ask(
        "table",
        book,
        "what did we make from gigs once petrol and the sound guy come out?",
        total(played, "fee") - total(played, "fuel") - total(played, "sound"),
    )
    d.ask("table", book, "biggest crowd we had?", max(r["heads"] for r in played))
    d.ask(
        "table",
        book,
        "what do we usually get for opening for someone, on average?",
        mean(played, "fee", kind="Support"),
    )
    away = len(having(played, room=("The Tin Shed", "Theatre Royal")))
    d.ask("table", book, "how many gigs did we play outside Melbourne?", away)
    d.ask("table", book, "which room has paid us the most?", top(played, "room", "fee"))
    d.ask("table", file, "how many streams has Saltbush had?", total(plays, "count", song="Saltbush"))
    d.ask("table", file, "what's our top song?", top(plays, "song", "count"))
    d.ask("table", file, "what have we earned from streaming in New Zealand?", total(plays, "usd", land="NZ"))
    d.ask("table", file, "what does Tidal pay per stream?", r"0\.01(1|09)")
    share = 100 * total(plays, "count", store="Spotify") / total(plays, "count")
    d.ask("table", file, "what share of our plays are on Spotify?", share)
    before = "How many times did we play the Corner?"
    d.ask("follow-up", book, "average turnout?", mean(played, "heads", room="Corner Hotel"), before=before)
    before = "What did we earn from Apple Music?"
    d.ask("follow-up", file, "vs YouTube?", total(plays, "usd", store="YouTube (Ads)"), before=before)
    d.ask("mixed", f"{book}+agreement", "how much has Dee made off us?", 0.1 * total(played, "fee"))
    d.ask("document", "agreement", "who owns the van?", "Lachlan")
    d.ask("document", "rider", "how long do we need to set levels before a show?", 45)
    d.ask("document", "agreement", "what's our minimum for weddings?", 2000)
    d.ask("absent", "", "how many t-shirts have we sold?", NOT_THERE)
    d.ask("absent", "", "what did we spend on rehearsal rooms?", NOT_THERE)


DESKS = [cleaner, reseller, nurse, band]
