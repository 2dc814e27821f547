"""Four people whose work is out of doors, and whose questions each take more than one column."""

from desk import NOT_THERE, having, mean, month_named, top, total


def campsite(d):
    rates = {"Grass tent": 18, "Electric hook-up": 27, "Shepherd's hut": 75}
    stays = d.days("2025-04-01", "2025-09-28", 210)
    for r in stays:
        r.update(pitch=d.pick(dict(zip(rates, [4, 5, 1], strict=True))), nights=d.pick({1: 3, 2: 5, 3: 3, 7: 1}))
        r.update(adults=d.pick({1: 1, 2: 6, 4: 1}), kids=d.pick({0: 4, 1: 1, 2: 2}), dog=d.pick({"Yes": 1, "No": 3}))
        r.update(via=d.pick({"Pitchup": 4, "Own site": 3, "Walk-in": 1}), state=d.pick({"Departed": 12, "No-show": 1}))
        r.update(price=rates[r["pitch"]] * r["nights"], people=r["adults"] + r["kids"])
        r["cut"] = round(r["price"] * 0.15, 2) if r["via"] == "Pitchup" else 0
        r["kept"] = r["price"] - r["cut"]
    heading = "Ref,Arrival,Nights,Unit,Adults,Children,Dog,Source,Booking value,Commission,Status"
    keys = ["nights", "pitch", "adults", "kids", "dog", "via", "price", "cut", "state"]
    lines = ([f"BK{n + 7100}", f"{r['day']:%d-%b-%y}", *(r[k] for k in keys)] for n, r in enumerate(stays))
    d.csv("arrivals report.csv", [heading.split(","), *lines])
    d.note(
        "season.txt", "Hoping for 14,000 in bookings this season.\nThe tourist levy is 1.25 for each night booked.\n"
    )
    came = having(stays, state="Departed")
    d.ask("table", "arrivals", "What were the hut bookings worth?", total(came, "price", pitch="Shepherd's hut"))
    d.ask("table", "arrivals", "How many people stayed in August, kids included?", total(came, "people", month=8))
    d.ask(
        "table",
        "arrivals",
        "What do I keep from Pitchup once they've had their cut?",
        total(came, "kept", via="Pitchup"),
    )
    dogs = 100 * len(having(came, dog="Yes")) / len(came)
    d.ask("table", "arrivals", "Of those who turned up, what percent brought a dog?", dogs)
    d.ask("table", "arrivals", "how many stayed a week or longer", len(having(came, nights=7)))
    more = total(came, "price", pitch="Electric hook-up") - total(came, "price", pitch="Grass tent")
    d.ask("table", "arrivals", "How far ahead of tents are the hook-ups, in booking value?", more)
    d.ask("table", "arrivals", "What's my average take per night booked?", total(came, "price") / total(came, "nights"))
    d.ask("table", "arrivals", "What did no-shows lose me?", total(stays, "price", state="No-show"))
    direct = total(came, "price", via=("Own site", "Walk-in"))
    d.ask("table", "arrivals", "Booking value of everything that didn't come through Pitchup?", direct)
    d.ask(
        "table",
        "arrivals",
        "When were we busiest, by nights? Which month I mean",
        month_named(top(came, "month", "nights"), 2025),
    )
    before = "How many nights did walk-ins stay in total?"
    d.ask("follow-up", "arrivals", "what did they pay?", total(came, "price", via="Walk-in"), before=before)
    d.ask(
        "mixed", "arrivals+season", "What does the tourist levy come to for the season?", 1.25 * total(came, "nights")
    )
    d.ask("absent", "", "How much firewood did we sell?", NOT_THERE)


def boat(d):
    prices = {"Brown crab": 2.4, "Lobster": 16, "Velvet crab": 3.1, "Mackerel": 1.8}
    landings = d.days("2025-03-03", "2025-10-30", 150)
    for r in landings:
        r.update(kind=d.random.choice([*prices]), buyer=d.pick({"Keltic Seafare": 3, "The Creel": 1, "Quay stall": 1}))
        r.update(kg=round(d.amount(6, 40 if r["kind"] == "Lobster" else 160), 1))
        r.update(price=round(prices[r["kind"]] * d.amount(0.8, 1.2), 2), settled=d.pick({"settled": 6, "awaiting": 1}))
        r["worth"] = round(r["kg"] * r["price"], 4)
    trips = d.days("2025-03-03", "2025-10-30", 70)
    for r in trips:
        r.update(ground=d.pick({"Inner Sound": 3, "The Stacks": 2, "North Bank": 2}), crew=d.pick({"Euan": 2, None: 1}))
        r.update(pots=d.random.randint(120, 300), lost=d.pick({0: 7, 1: 2, 4: 1}), fuel=d.random.randint(35, 120))
    d.xlsx(
        "Morven 2025.xlsx",
        Landings=[
            ["Landed", "Species", "Weight kg", "£/kg", "Sold to", "Payment"],
            *([r[k] for k in ("day", "kind", "kg", "price", "buyer", "settled")] for r in landings),
        ],
        Trips=[
            ["Date", "Ground", "Crew", "Creels hauled", "Creels lost", "Diesel (l)"],
            *([r[k] for k in ("day", "ground", "crew", "pots", "lost", "fuel")] for r in trips),
        ],
    )
    d.note("harbour.txt", "Red diesel is 0.92 a litre at the pier.\nA new creel costs 68.\nEuan gets 90 a trip.\n")
    d.ask("table", "Morven", "What did the lobster fetch altogether?", total(landings, "worth", kind="Lobster"))
    crab = total(landings, "kg", kind=("Brown crab", "Velvet crab"))
    d.ask("table", "Morven", "total weight of crab, both sorts", crab)
    d.ask("table", "Morven", "How much money am I waiting on?", total(landings, "worth", settled="awaiting"))
    best = max(r["price"] for r in having(landings, kind="Lobster"))
    d.ask("table", "Morven", "What's the best price I got for lobster?", best)
    part = 100 * total(landings, "kg", buyer="Keltic Seafare") / total(landings, "kg")
    d.ask("table", "Morven", "By weight, Keltic take what percentage of my catch?", part)
    d.ask("table", "Morven", "How many trips did I do on my own, with no crew?", len(having(trips, crew=None)))
    d.ask(
        "table",
        "Morven",
        "Which ground burns the most diesel on an average trip?",
        max({r["ground"] for r in trips}, key=lambda g: mean(trips, "fuel", ground=g)),
    )
    d.ask("table", "Morven", "On how many trips did I lose gear?", sum(r["lost"] > 0 for r in trips))
    d.ask("table", "Morven", "How many separate days did I land anything?", len({r["day"] for r in landings}))
    before = "How many kilos of mackerel did I land?"
    d.ask(
        "follow-up", "Morven", "only June and July", total(landings, "kg", kind="Mackerel", month=(6, 7)), before=before
    )
    d.ask("mixed", "Morven+harbour", "What will it cost to replace the creels I lost?", 68 * total(trips, "lost"))
    d.ask("absent", "", "What was the wind speed on my last trip?", NOT_THERE)


def gardener(d):
    rates = {"Mrs Lindqvist": 24, "Abbey Court flats": 30, "Dr Osei": 26, "The Old Forge": 26}
    visits = d.days("2025-02-03", "2025-10-31", 160)
    for r in visits:
        r.update(who=d.random.choice([*rates]), work=d.pick({"Mowing": 5, "Hedges": 2, "Planting": 2, "Clearance": 1}))
        r.update(
            hours=d.pick({1.5: 3, 2: 4, 3.5: 2, 6: 1}), tip=d.pick({0: 5, 12: 1}), billed=d.pick({"Yes": 7, "No": 1})
        )
        r["pay"] = r["hours"] * rates[r["who"]]
    heading = ["Client", "Task", "Start date", "Duration", "Billable rate (GBP)", "Tip fee", "Invoiced"]
    lines = (
        [
            r["who"],
            r["work"],
            r["day"],
            f"{int(r['hours']):02}:{int(r['hours'] % 1 * 60):02}:00",
            rates[r["who"]],
            r["tip"] or "",
            r["billed"],
        ]
        for r in visits
    )
    d.csv("Time_Report_Detailed.csv", [heading, *lines])
    kinds = {"Plants": "Larch Nursery", "Fuel": "Esso", "Tools": "Stihl Centre", "Insurance": "Simply Business"}
    costs = d.days("2025-02-01", "2025-10-31", 64)
    for r in costs:
        r.update(kind=d.pick(dict(zip(kinds, [4, 5, 2, 1], strict=True))), net=d.amount(14, 240))
        r["vat"] = 0 if r["kind"] == "Insurance" else round(r["net"] * 0.2, 2)
        r["gross"] = r["net"] + r["vat"]
    lines = ([r["day"], kinds[r["kind"]], r["kind"], r["net"], r["vat"]] for r in costs)
    d.xlsx("receipts.xlsx", Receipts=[["Date", "Bought from", "For", "Ex VAT", "VAT"], *lines])
    d.note("aims.md", "# 2025\n- Keep tool spending to 900 before VAT.\n- Chainsaw ticket runs out in March 2027.\n")
    d.ask(
        "table", "Time", "What's the work at Abbey Court come to so far?", total(visits, "pay", who="Abbey Court flats")
    )
    d.ask("table", "Time", "How many hours haven't I invoiced yet?", total(visits, "hours", billed="No"))
    d.ask(
        "table",
        "Time",
        "Who takes up most of my time, and how many hours is it?",
        total(visits, "hours", who=top(visits, "who", "hours")),
    )
    d.ask(
        "table",
        "Time",
        "how much of my time goes on mowing, in %",
        100 * total(visits, "hours", work="Mowing") / total(visits, "hours"),
    )
    d.ask("table", "Time", "How many times did I have to pay at the tip?", len(having(visits, tip=12)))
    last = max(r["day"] for r in having(visits, who="Dr Osei", work="Hedges"))
    d.ask(
        "table",
        "Time",
        "When did I last do Dr Osei's hedges?",
        f"{last}|{last.day}(st|nd|rd|th)? {last:%b}|{last:%B} {last.day}",
    )
    d.ask(
        "table",
        "Time",
        "Did I work more hours in May or September, and how many more?",
        abs(total(visits, "hours", month=5) - total(visits, "hours", month=9)),
    )
    d.ask("table", "receipts", "What did plants cost me with the VAT on?", total(costs, "gross", kind="Plants"))
    d.ask("table", "receipts", "VAT paid April to June?", total(costs, "vat", month=(4, 5, 6)))
    d.ask(
        "table", "receipts", "What's the most I've paid on one receipt, including VAT?", max(r["gross"] for r in costs)
    )
    before = "How many hours did I do for Mrs Lindqvist?"
    d.ask("follow-up", "Time", "and what's that in money?", total(visits, "pay", who="Mrs Lindqvist"), before=before)
    d.ask(
        "mixed",
        "receipts+aims",
        "How does my tool spending compare with my limit?",
        abs(total(costs, "net", kind="Tools") - 900),
    )
    d.ask("absent", "", "What did I pay for the van?", NOT_THERE)


def stables(d):
    horses = {"Biscuit": "Pony", "Major": "Horse", "Tansy": "Pony", "Orion": "Horse", "Clover": "Cob"}
    prices = {"Private 30": 32, "Private 60": 55, "Group": 26, "Hack": 40}
    riders = ["Amy T", "Ben R", "Cara M", "Dot W", "Eli S", "Fay K", "Gus P", "Hana L", "Ivo D"]
    rides = d.days("2025-01-04", "2025-08-31", 300)
    for r in rides:
        r.update(horse=d.random.choice([*horses]), kind=d.random.choice([*prices]), rider=d.random.choice(riders))
        r.update(by=d.pick({"Jo": 3, "Petra": 2}), how=d.pick({"card": 6, "cash": 2, "voucher": 1, "owes": 1}))
        r.update(price=prices[r["kind"]], note=d.pick({"": 15, "cancelled - weather": 1}))
    keys = ["rider", "horse", "kind", "by", "price", "how", "note"]
    lines = ([f"{r['day']:%a %d/%m/%Y}", *(r[k] for k in keys)] for r in rides)
    d.csv(
        "diary.csv",
        [["When", "Rider", "Mount", "Lesson", "Instructor", "£", "Paid by", "Notes"], *lines],
        encoding="cp1252",
    )
    bills = d.days("2025-01-06", "2025-08-28", 52)
    for r in bills:
        r.update(horse=d.random.choice([*horses]), who=d.pick({"Farrier": 4, "Vet": 2, "Dentist": 1}))
        r["cost"] = d.amount(45, 480 if r["who"] == "Vet" else 110)
        r["back"] = round(r["cost"] - 150, 2) if r["cost"] > 250 else 0
        r["own"] = r["cost"] - r["back"]
    lines = ([r["day"], r["horse"], r["who"], r["cost"], r["back"] or None] for r in bills)
    d.xlsx("horse care.xlsx", Bills=[["Date", "Horse", "Seen by", "Bill", "Insurer paid"], *lines])
    d.note("yard.txt", "Petra is paid 14 for each lesson that she takes.\nHay comes on the first Monday.\n")
    ridden = having(rides, note="")
    d.ask("table", "diary", "Which horse gets ridden the most?", top(ridden, "horse"))
    d.ask(
        "table",
        "diary",
        "Takings from private lessons, either length?",
        total(ridden, "price", kind=("Private 30", "Private 60")),
    )
    d.ask("table", "diary", "How much does Cara still owe?", total(ridden, "price", rider="Cara M", how="owes"))
    weekend = [r for r in ridden if r["day"].weekday() > 4]
    d.ask("table", "diary", "How many lessons were at weekends?", len(weekend))
    d.ask(
        "table", "diary", "what did the weather cost me in lost lessons", total(rides, "price") - total(ridden, "price")
    )
    d.ask(
        "table",
        "diary",
        "How many more lessons has Jo taken than Petra?",
        len(having(ridden, by="Jo")) - len(having(ridden, by="Petra")),
    )
    d.ask("table", "diary", "What do I take in a typical month?", total(ridden, "price") / 8)
    d.ask(
        "table",
        "care",
        "What have the vet's bills cost me after the insurance paid out?",
        total(bills, "own", who="Vet"),
    )
    d.ask(
        "table",
        "care",
        "Which horse has been dearest to look after, and what were its bills?",
        total(bills, "cost", horse=top(bills, "horse", "cost")),
    )
    d.ask("table", "care", "What does shoeing usually cost?", mean(bills, "cost", who="Farrier"))
    before = "What have Major's bills come to?"
    d.ask(
        "follow-up",
        "care",
        "without the vet?",
        total(bills, "cost", horse="Major", who=("Farrier", "Dentist")),
        before=before,
    )
    d.ask(
        "mixed",
        "diary+yard",
        "What do I owe Petra for her lessons in March?",
        14 * len(having(ridden, by="Petra", month=3)),
    )
    d.ask("absent", "", "How old is Biscuit?", NOT_THERE)


DESKS = [campsite, boat, gardener, stables]
