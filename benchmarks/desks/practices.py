"""Three people who ask in their own words, which are seldom those of their files."""

import datetime

from desk import NOT_THERE, having, mean, month_named, top, total


def physio(d):
    fees = {"Initial Assessment": 78, "Follow Up 30": 52, "Sports Massage 60": 65, "Dry Needling": 45}
    people = [f"{a}, {b}" for a in ["Adeyemi", "Brandt", "Costa", "Dunphy", "Eriksen"] for b in ["Jo", "Nils", "Uma"]]
    visits = d.days("2026-01-05", "2026-06-26", 310)
    for r in visits:
        r.update(type=d.pick(dict(zip(fees, [2, 7, 3, 1], strict=True))), patient=d.random.choice(people))
        r.update(
            who=d.pick({"Hana Voss": 3, "Piers Okafor": 2}), state=d.pick({"Arrived": 16, "DNA": 1, "Late Cxl": 1})
        )
        r.update(payer=d.pick({"Self": 5, "Bupa": 2, "AXA Health": 1}), fee=fees[r["type"]])
    d.csv(
        "Appointments_export_2026-06-30.csv",
        [
            ["Appt ID", "Start", "Patient", "Practitioner", "Appointment Type", "Attendance", "Funding", "Fee"],
            *(
                [
                    88100 + n,
                    f"{r['day']:%d %b %Y} {d.random.randint(8, 17):02}:30",
                    *(r[key] for key in ("patient", "who", "type", "state", "payer")),
                    f"£{r['fee']:.2f}",
                ]
                for n, r in enumerate(visits)
            ),
        ],
        encoding="utf-8-sig",
    )
    sellers = {
        "Vivomed": "Consumables",
        "Crisp Linen Co": "Laundry",
        "Meta Ads": "Marketing",
        "Printhouse": "Marketing",
        "Octopus": "Utilities",
    }
    bills = d.days("2026-01-02", "2026-06-28", 44)
    for r in bills:
        r.update(seller=d.random.choice([*sellers]), net=d.amount(18, 240), what=None)
        r["head"] = sellers[r["seller"]]
    bills[20].update(seller="Plinth Medical", head="Equipment", net=1149.0, what="electric treatment couch")
    for r in bills:
        r["vat"] = round(r["net"] * 0.2, 2)
        r["gross"] = round(r["net"] + r["vat"], 2)
    d.xlsx(
        "clinic outgoings.xlsx",
        Sheet1=[
            ["Outgoings 2026"],
            [],
            ["Date", "Paid to", "Heading", "Net", "VAT", "Gross", "Comment"],
            *([r[key] for key in ("day", "seller", "head", "net", "vat", "gross", "what")] for r in bills),
            [None, "TOTAL", None, *(total(bills, key) for key in ("net", "vat", "gross"))],
        ],
    )
    d.note(
        "room licence.md",
        """
# Licence to occupy: Suite 4, Maltings Health Centre

## Fee
The licensee pays £865 a calendar month in advance. It is reviewed each 1 October.

## Hours
The building is open from 7am to 9pm on weekdays, and until 1pm on Saturdays.

## Ending the licence
Either side may end it with twelve weeks' written notice.

## Parking
Two bays, numbers 11 and 12, go with the suite.
""",
    )
    d.note(
        "associate terms - Piers.txt",
        "Agreed 2 Jan 2026\n\nPiers keeps 55% of the fees for the patients he has seen.\nHe finds his own indemnity "
        "cover.\nHoliday: give Hana four weeks' warning.\n",
    )
    d.note("todo.txt", "renew HCPC by 30 April\nmarketing: no more than 3,000 this year\nalarm code changed to 7731\n")
    seen = having(visits, state="Arrived")
    d.ask("table", "Appointments", "how many no-shows did we have?", len(having(visits, state="DNA")))
    d.ask(
        "table",
        "Appointments",
        "How many massages did Piers actually do?",
        len(having(seen, who="Piers Okafor", type="Sports Massage 60")),
    )
    d.ask(
        "table",
        "Appointments",
        "What did we take in fees in March from people who turned up?",
        total(seen, "fee", month=3),
    )
    d.ask(
        "table",
        "Appointments",
        "what share of appointments are paid by insurers?",
        100 * len(having(visits, payer=("Bupa", "AXA Health"))) / len(visits),
    )
    d.ask("table", "Appointments", "Which month was busiest?", month_named(top(visits, "month"), 2026))
    d.ask(
        "table",
        "Appointments",
        "How many different people has Hana had in her diary?",
        len({r["patient"] for r in having(visits, who="Hana Voss")}),
    )
    d.ask("table", "Appointments", "what do we charge for dry needling?", 45)
    d.ask(
        "table",
        "outgoings",
        "How much has gone on advertising, including VAT?",
        total(bills, "gross", head="Marketing"),
    )
    d.ask("table", "outgoings", "what did the new couch cost before VAT?", 1149)
    d.ask(
        "table",
        "outgoings",
        "Who have I paid the most, leaving out equipment?",
        top([r for r in bills if not r["what"]], "seller", "gross"),
    )
    d.ask(
        "table", "outgoings", "how much VAT did I pay in the first three months?", total(bills, "vat", month=(1, 2, 3))
    )
    d.ask(
        "follow-up",
        "Appointments",
        "and with AXA?",
        len(having(visits, payer="AXA Health", month=5)),
        before="How many appointments were booked through Bupa in May?",
    )
    d.ask("document", "licence", "how much is the rent on the room?", 865)
    d.ask("document", "licence", "Can I see patients on a Saturday afternoon at 3?", r"1 ?pm|\bno\b")
    d.ask(
        "mixed",
        "Appointments+associate",
        "What has Piers earned from the patients who arrived?",
        0.55 * total(seen, "fee", who="Piers Okafor"),
    )
    d.ask("absent", "", "How much did I spend on training courses?", NOT_THERE)
    d.ask("absent", "", "what's Uma Costa's date of birth?", NOT_THERE)


def driver(d):
    trips = d.days("2026-03-02", "2026-08-30", 420)
    for r in trips:
        r.update(kind=d.pick({"Standard": 7, "XL": 2, "Airport": 1}), km=round(d.random.uniform(1.5, 32), 1))
        r.update(end=d.pick({"completed": 14, "rider_cancelled": 1}), tip=d.pick({0: 6, 2: 2, 3.5: 1, 5: 1}))
        r.update(
            fare=round(3.2 + r["km"] * 1.45, 2),
            minutes=int(r["km"] * 2) + 4,
            zone=d.pick({"CBD": 5, "Northside": 3, "Bayview": 2}),
        )
        if r["end"] != "completed":
            r.update(fare=0, tip=0, km=0, minutes=0)
        r["cut"] = round(r["fare"] * 0.25, 2)
        r["paid"] = round(r["fare"] - r["cut"] + r["tip"], 2)
    keys = ("kind", "zone", "end", "km", "minutes", "fare", "cut", "tip", "paid")
    d.csv(
        "driver_trips.csv",
        [
            [
                "trip_uuid",
                "request_ts",
                "product",
                "pickup_area",
                "trip_status",
                "distance_km",
                "duration_min",
                "fare",
                "commission",
                "gratuity",
                "driver_payout",
            ],
            *(
                [
                    f"{d.random.randrange(16**12):012x}",
                    f"{r['day']}T{d.random.randint(5, 23):02}:14:09+10:00",
                    *(r[key] for key in keys),
                ]
                for r in trips
            ),
        ],
    )
    shops = {
        "AMPOL FOODARY": (48, 82),
        "BP CONNECT": (45, 80),
        "LINKT TOLL": (20, 50),
        "SPARKLE CAR WASH": (12, 25),
        "COLES": (15, 130),
    }
    card = d.days("2026-03-01", "2026-08-31", 95)
    for r in card:
        r["shop"] = d.random.choice([*shops])
        r["cost"] = d.amount(*shops[r["shop"]])
    card[40].update(shop="BOB JANE T-MARTS TYRES", cost=612.0)
    d.csv(
        "Transactions (2).csv",
        [
            [f"{r['day']:%d/%m/%Y}", f"-{r['cost']:.2f}", f"{r['shop']} {d.random.randint(1000, 9999)} BRISBANE AU"]
            for r in card[::-1]
        ],
    )
    odometer, jobs = 81200, []
    for day, work, cost in [
        ("2025-09-12", "Minor service", 289),
        ("2025-12-03", "Front brake pads", 340),
        ("2026-03-18", "Major service", 655),
        ("2026-05-22", "Battery", 219),
        ("2026-07-29", "Minor service", 305),
    ]:
        odometer += d.random.randint(5000, 9000)
        jobs.append([datetime.date.fromisoformat(day), odometer, work, "Kedron Auto", cost])
    d.xlsx("Camry.xlsx", Servicing=[["When", "Odo", "Work done", "Where", "$"], *jobs])
    d.note(
        "car insurance.txt",
        "REDGUM INSURANCE - comprehensive, rideshare use\nPolicy RG-5512907, renews 14 November 2026\n"
        "Premium $1,940 a year\nBasic excess $900. Windscreen: nil excess, once a year.\n"
        "Hire car for up to 21 days after a not-at-fault accident.\nClaims line 1300 555 014\n",
    )
    d.note(
        "tax notes.md",
        "# From the accountant\n\n- Keep receipts for five years\n- Claim 88 cents for each "
        "work km\n- BAS is due 28 October\n",
    )
    done = having(trips, end="completed")
    d.ask("table", "trips", "How much did I get in tips?", total(trips, "tip"))
    d.ask("table", "trips", "how many rides did I finish in June?", len(having(done, month=6)))
    d.ask("table", "trips", "What did the app keep from my fares in April?", total(trips, "cut", month=4))
    d.ask("table", "trips", "how far is my average airport run?", mean(done, "km", kind="Airport"))
    d.ask(
        "table",
        "trips",
        "Which area paid me the most, and how much?",
        total(trips, "paid", zone=top(trips, "zone", "paid")),
        top(trips, "zone", "paid"),
    )
    d.ask("table", "trips", "How many passengers left a tip?", len([r for r in trips if r["tip"]]))
    d.ask("table", "trips", "what do I take home per km?", total(trips, "paid") / total(trips, "km"))
    d.ask("table", "trips", "How many hours did I spend on trips in July?", total(trips, "minutes", month=7) / 60)
    d.ask(
        "table",
        "Transactions",
        "what have I spent on petrol at Ampol and BP?",
        total(card, "cost", shop=("AMPOL FOODARY", "BP CONNECT")),
    )
    d.ask("table", "Transactions", "How much were tolls in May?", total(card, "cost", shop="LINKT TOLL", month=5))
    d.ask("table", "Camry", "When was the car last serviced?", "29(th)? July|July 29|2026-07-29")
    d.ask("table", "Camry", "what has the mechanic cost me in 2026?", 655 + 219 + 305)
    d.ask(
        "follow-up",
        "trips",
        "how many trips was that?",
        len(having(done, kind="XL")),
        before="What was I paid for completed XL trips?",
    )
    d.ask("document", "insurance", "what do I have to pay myself if I crash?", 900)
    d.ask(
        "mixed",
        "trips+tax",
        "How much can I claim for the km on my August trips, in dollars?",
        0.88 * total(trips, "km", month=8),
    )
    d.ask("absent", "", "What's my driver rating?", NOT_THERE)
    d.ask("absent", "", "How much did I pay in parking fines?", NOT_THERE)


def wedding(d):
    names = [
        f"{a} {b}"
        for a in ["Abi", "Ben", "Cleo", "Dev", "Esme", "Finn", "Gia", "Hal"]
        for b in ["Ames", "Boyd", "Cruz", "Dale", "Egan", "Frey", "Gunn", "Hale", "Ince"]
    ]
    guests = [
        {"name": name, "side": d.pick({"Bride": 5, "Groom": 4}), "rsvp": d.pick({"Y": 7, "N": 1, "": 2})}
        for name in names
    ]
    for r in guests:
        r.update(party=d.pick({1: 4, 2: 5, 4: 1}), meal="", diet="", table="")
        if r["rsvp"] == "Y":
            r.update(
                meal=d.pick({"Beef": 4, "Hake": 3, "Risotto (v)": 2}),
                diet=d.pick({"": 10, "GF": 2, "nut allergy": 1}),
                table=d.random.randint(1, 9),
            )
    guests[30].update(rsvp="Y", meal="Hake", table=7)
    costs = [
        ("Venue", "Larch Barn", 6800, 3400, "2027-03-01"),
        ("Catering", "Fig & Fennel", 7450, 1500, "2027-04-10"),
        ("Photography", "Ola Reyes", 1950, 500, "2027-04-24"),
        ("Flowers", "Stem Studio", 1120, 0, "2027-04-17"),
        ("Music", "The Night Owls", 1400, 350, "2027-05-01"),
        ("Music", "String duo", 480, 480, None),
        ("Attire", "Dress - Ivory Room", 1690, 1690, None),
        ("Attire", "Suits - Marlow Hire", 620, 100, "2027-04-30"),
        ("Cake", "Crumb", 395, 100, "2027-04-20"),
        ("Stationery", "Papercut", 312.5, 312.5, None),
    ]
    d.xlsx(
        "Wedding master.xlsx",
        Guests=[
            ["Name", "Side", "No. in party", "RSVP", "Main", "Dietary", "Table"],
            *([r[key] or None for key in ("name", "side", "party", "rsvp", "meal", "diet", "table")] for r in guests),
        ],
        Suppliers=[
            ["Item", "Who", "Quote", "Paid so far", "Balance due by"],
            *([*row[:4], row[4] and datetime.date.fromisoformat(row[4])] for row in costs),
            ["Total", None, sum(r[2] for r in costs), sum(r[3] for r in costs)],
        ],
    )
    gifts = d.days("2026-09-01", "2026-12-15", 37)
    for r, name in zip(gifts, d.random.sample(names, 37), strict=True):
        r.update(
            name=name,
            fund=d.pick({"Honeymoon flights": 4, "Safari day": 2, "New sofa": 2}),
            sum=d.pick({25: 2, 50: 4, 75: 2, 100: 2, 150: 1}),
            thanked=d.pick({"TRUE": 2, "FALSE": 1}),
        )
    gifts[11]["sum"] = 500
    d.csv(
        "registry-contributions.csv",
        [
            ["Received", "From", "Gift", "Contribution (GBP)", "Thank-you sent"],
            *(
                [f"{r['day']:%B} {r['day'].day}, {r['day'].year}", r["name"], r["fund"], r["sum"], r["thanked"]]
                for r in gifts
            ),
        ],
    )
    d.note(
        "Larch Barn terms.md",
        "# Larch Barn: hire terms for 15 May 2027\n\n## Numbers\nThe barn seats 130, and holds 180 in the evening.\n\n"
        "## Drinks\nYou may bring your own wine. Corkage is £12 a bottle.\n\n## "
        "Noise\nAmplified music stops at 11.30pm. "
        "Carriages at midnight.\n\n## Decorations\nNo naked flames. Confetti must be dried petals.\n",
    )
    d.note(
        "our plan.txt",
        "We said 21,000 all in, and not a penny more.\nRegistrar: Mrs Pell, 01632 960 "
        "118\nRehearsal is on the Thursday at 5.\n",
    )
    coming = having(guests, rsvp="Y")
    d.ask("table", "master", "How many people are coming, counting everyone in their party?", total(coming, "party"))
    d.ask("table", "master", "how many invitations haven't been answered?", len(having(guests, rsvp="")))
    d.ask("table", "master", "How many chose the fish?", len(having(guests, meal="Hake")))
    d.ask("table", "master", "how many of the groom's invites said no?", len(having(guests, side="Groom", rsvp="N")))
    d.ask("table", "master", f"where is {guests[30]['name']} sitting?", 7)
    d.ask("table", "master", "How much do we still have to pay?", sum(r[2] - r[3] for r in costs))
    d.ask("table", "master", "what's left to pay the photographer?", 1450)
    d.ask("table", "master", "What's the most expensive thing after the food?", "Venue|Larch")
    d.ask("table", "master", "when is the florist's bill due?", "17(th)? April|April 17|2027-04-17")
    d.ask("table", "registry", "How much have people given towards the safari?", total(gifts, "sum", fund="Safari day"))
    d.ask("table", "registry", "who was the most generous?", gifts[11]["name"])
    d.ask("table", "registry", "How many thank-yous do we still need to write?", len(having(gifts, thanked="FALSE")))
    d.ask("follow-up", "master", "and how much of that is paid?", 830, before="What does the music cost altogether?")
    d.ask("document", "terms", "Can we have candles?", r"\bno\b|not|n't")
    d.ask("document", "terms", "when does the band have to finish?", "11[.:]30")
    d.ask("mixed", "master+plan", "How far over our limit are the quotes?", sum(r[2] for r in costs) - 21000)
    d.ask("absent", "", "How much were the rings?", NOT_THERE)


DESKS = (physio, driver, wedding)
