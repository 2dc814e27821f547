"""Worked cards for methods that a small model gets wrong.

The first whose cue is in the question is shown, as an earlier turn. The cues are English.
"""

import re
from typing import NamedTuple


class Card(NamedTuple):
    cue: str
    question: str
    working: str


CARDS = [
    Card(
        r"(working|business|work) ?days?\b.*\b(after|later|from now|deadline|due|take)"
        r"|(in|within|takes?) \d+ (working|business)",
        "A part ordered on 7 March 2024 takes 8 working days. When does it come?",
        "It comes on add_workdays(2024-03-07, 8) = 2024-03-19\nAnswer: On 19 March 2024.",
    ),
    Card(
        r"(working|business|work) ?days|weekdays",
        "How many working days are there from 4 March 2024 to 22 March 2024?",
        "With both ends counted there are workdays(2024-03-04, 2024-03-22) = 15\nAnswer: 15 working days.",
    ),
    Card(
        r"\b(first|second|third|fourth|last|1st|2nd|3rd|4th) (mon|tues|wednes|thurs|fri|satur|sun)day (of|in)\b",
        "When are the second and the last Friday of August 2024?",
        "The second is nth_weekday(2024-08-01, 2, Friday) = 2024-08-09\n"
        "The last is nth_weekday(2024-08-01, -1, Friday) = 2024-08-30\nAnswer: 9 August and 30 August.",
    ),
    Card(
        r"^(?=.*\b(every|each|a) (\S+ )?(\w*day|week|month|hour|minute)s?\b)(?=.*\b(first|start\w*|begin\w*)\b)"
        r"(?=.*\b(when|date|what time|which day)\b.*\b(last|final|\w+th|third)\b)",
        "A paper comes every 5 days, the first on 2 May 2024. When does the last of 12 come?",
        "The first needs no wait, so there is one gap fewer than there are papers.\n"
        "The gaps are 12 - 1 = 11\nThe last comes on 2024-05-02 + 11 * 5 days = 2024-06-26\nAnswer: On 26 June 2024.",
    ),
    Card(
        r"(\d[:.]\d\d ?([ap]m)? ?(-|–|to|until) ?\d\d?[:.]\d\d.*){2}",
        "The pump ran 6:15-11:50 and 21:40-2:05. How long in all?",
        "I take each start from its end, and then add the lengths.\n"
        "The first is 11:50 - 6:15 = 335 minutes (5 h 35 min)\nThe second is 2:05 - 21:40 = 265 minutes (4 h 25 min)\n"
        "Together that is 5 h 35 min + 4 h 25 min = 600 minutes (10 h)\nAnswer: 10 hours.",
    ),
    Card(
        r"\b(inclusive|both (days|dates|ends)|(including|counting) (both|the first))",
        "A fair runs from 28 May 2024 to 9 June 2024, both days included. How many days?",
        "Subtracting leaves out the first day, so I add 1.\n"
        "The days are 2024-06-09 - 2024-05-28 + 1 = 13\nAnswer: 13 days.",
    ),
    Card(
        r"^(?=.*\b(years?,? (and )?months|months,? (and )?days)\b)(.*?\b(19|20)\d\d\b){2}",
        "How long is it from 12 June 2021 to 3 March 2024, in years, months and days?",
        "The whole months are months_between(2021-06-12, 2024-03-03) = 32\nThe years are floor(32 / 12) = 2\n"
        "The months left are 32 - 2 * 12 = 8\nThe days left are 2024-03-03 - (2021-06-12 + 32 months) = 20\n"
        "Answer: 2 years, 8 months and 20 days.",
    ),
    Card(
        r"^(?=.*\bhow many (\w+ )?months\b)(.*?\b(19|20)\d\d\b){2}",
        "How many months are there from 12 June 2021 to 3 March 2024?",
        "In whole months that is months_between(2021-06-12, 2024-03-03) = 32\nAnswer: 32 months.",
    ),
    Card(
        r"\d ?(cm|m|metres?|meters?)\b.*\b(feet|ft) (and|&) in(ches)?\b",
        "What is 163 cm in feet and inches?",
        "The inches are convert(163, 'cm', 'inch') = 64.173228\nThe whole feet are floor(64.173228 / 12) = 5\n"
        "The inches left are 64.173228 - 5 * 12 = 4.173228\nAnswer: 5 feet 4.2 inches.",
    ),
    Card(
        r"\b((mon|tues|wednes|thurs|fri|satur|sun)day\b,? (at )?\d.*){2}\bhow (long|many hours)",
        "The power went on Saturday at 21:30 and came back on Monday at 8:10 am. How long was it off?",
        "I take the start from the end, each with its day.\n"
        "It was off for Monday 8:10 am - Saturday 21:30 = 2080 minutes (34 h 40 min)\nAnswer: 34 h 40 min.",
    ),
    Card(
        r"\b(hours?) (ahead|behind)|\b(utc|gmt)\b",
        "A ship sails at 21:15 and takes 6 h 20 min. The port is 2 hours behind. What is the local time on arrival?",
        "I add the journey, and then take off the hours that the port is behind.\n"
        "By the first clock it is 21:15 + 6 h 20 min = 03:35\n"
        "By the port's clock it is 03:35 - 2 hours = 01:35\nAnswer: 01:35.",
    ),
    Card(
        r"(\d:\d\d|\d ?[ap]m\b).*\bwhat (local )?time (is|will|would|does)\b.*\b(in|for) (?-i:[A-Z])"
        r"|\d ?([ap]m )?(?-i:[ECMP][SD]?T|CES?T|BST|JST)\b.*\b(in|to)\b",
        "A call is at 9:30 am in Lima. What time is it in Nairobi?",
        "In Nairobi it is convert(9:30 am, 'Lima', 'Nairobi') = 17:30\nAnswer: 17:30 in Nairobi.",
    ),
    Card(
        r"\b(loan|mortgage|borrow\w*)\b.*\b(monthly|a month|per month|each month|repayments?)\b",
        "What is the monthly payment on 9000 over 4 years at 6% a year?",
        "I find the monthly rate and the number of payments, and then use the annuity formula.\n"
        "The monthly rate is 6% / 12 = 0.005\nThe payments are 4 * 12 = 48\n"
        "Each is 9000 * 0.005 / (1 - (1 + 0.005)^(-48)) = 211.365261431\nAnswer: 211.37 a month.",
    ),
    Card(
        r"%.*\b(before|without|excluding|ex|net of|original|pre-?)[ -]?(the )?(vat|tax|gst|discount|sale|price|rise)"
        r"|\b(includ\w+|incl\.?|after|with) (a |the )?[\d.]+ ?% (vat|tax|gst|discount|off)\b.*\b(was|vat|tax|gst)\b",
        "A kettle is 46 with 15% tax in it, and a pan is 34 after 20% off. What was each before, and how much is tax?",
        "Each price already has its percentage in it, so I divide.\n"
        "The kettle before tax is 46 / (1 + 15%) = 40\nIts tax is 46 - 40 = 6\n"
        "The pan before the discount is 34 / (1 - 20%) = 42.5\nAnswer: 40, with 6 of tax, and 42.50.",
    ),
    Card(
        r"\d ?[mg]bps\b|\d ?[mg]bit|megabits?",
        "How many minutes does 3 GB take at 40 Mbps?",
        "The speed is in bits and the size in bytes, so I convert the size.\n"
        "The size in megabits is convert(3, 'GB', 'megabit') = 24000\n"
        "The seconds are 24000 / 40 = 600\nThe minutes are 600 / 60 = 10\nAnswer: 10 minutes.",
    ),
    Card(
        r"^(?=.*(mpg|miles (per|to the|a) gallon))(?=.*\b100 ?k)(?!(\D*+[\d.]++){3})",
        "What is 6.4 litres per 100 km in US mpg, and 52 UK mpg in litres per 100 km?",
        "In mpg it is convert(6.4, 'l/100km', 'mpg') = 36.75\n"
        "In litres per 100 km it is convert(52, 'uk mpg', 'l/100km') = 5.43\nAnswer: 36.75 mpg, and 5.43 litres.",
    ),
    Card(
        r"^(?=.*\d:\d\d ?(min ?)?(/|per |an? )(km|mi))(?=.*\b(mph|km/?h|kph|speed)\b)",
        "A boat takes 4:48 per km. What is its speed in km/h, and in mph?",
        "A pace is the minutes for one km, so the speed is an hour over that.\nThe minutes are 4 + 48 / 60 = 4.8\n"
        "In km/h it is 60 / 4.8 = 12.5\nIn mph it is convert(12.5, 'km/h', 'mph') = 7.77\n"
        "Answer: 12.5 km/h, or 7.77 mph.",
    ),
    Card(
        r"^(?=.*\b(by|(rise|drop|change|difference|swing) of) [\d.]+ ?(°|deg|[CF]\b))(?=.*\b(fahrenheit|°? ?F)\b)",
        "A room cools by 5 degrees Celsius, and an oven heats by 45 F. What is each change on the other scale?",
        "A change has no 32 in it: each Celsius degree is 1.8 of Fahrenheit's.\n"
        "The room's is 5 * 1.8 = 9\nThe oven's is 45 / 1.8 = 25\nAnswer: 9 F, and 25 C.",
    ),
    Card(
        r"^(?=.*\b(deep|depth)\b)(?=.*\blit(re|er)s?\b)(?=.*\b(round|across|diameter|radius)\b)",
        "A round vat is 1.4 m across and 50 cm deep. How many litres does it hold?",
        "I put the lengths in one unit, find the volume, and convert that.\n"
        "The depth in metres is convert(50, 'cm', 'm') = 0.5\n"
        "The cubic metres are pi * (1.4 / 2)^2 * 0.5 = 0.769690200129\n"
        "The litres are convert(0.769690200129, 'cubic metre', 'litre') = 769.6902\nAnswer: About 770 litres.",
    ),
    Card(
        r"\bmargin\b",
        "A mug costs me 9. What price gives a 40% margin, and what is the margin if I sell it for 12?",
        "A margin is a share of the price, not of the cost.\nThe price is 9 / (1 - 40%) = 15\n"
        "The margin at 12, in percent, is (12 - 9) / 12 * 100 = 25\nAnswer: 15, and 25%.",
    ),
    Card(
        r"^(?=.*\b(born|birth))(?=.*\b(how old|what age)\b)(?!.*\b(days|weeks|months)\b)",
        "Kim was born on 20 October 1990. How old is she on 5 April 2024?",
        "In whole years that is age(1990-10-20, 2024-04-05) = 33\nAnswer: She is 33.",
    ),
    Card(
        r"(\d:\d\d|\d ?[ap]m\b).*\b(when|what time)\b( \w+){1,5} (leave|set off|go in|put|start cooking|get up)\b",
        "The ferry goes at 11:10. I must be there 30 minutes before, and the walk is 1 h 5 min. When do I set off?",
        "I work back from the ferry, and take off each length of time.\n"
        "I must be there at 11:10 - 30 minutes = 10:40\nI set off at 10:40 - 1 h 5 min = 09:35\nAnswer: At 09:35.",
    ),
    Card(
        r"\b(euros?|pounds?|dollars?|yen|pesos?|francs?|[A-Z]{3}) (to the|per|for (a|one|each)) "
        r"(euro|pound|dollar|franc|usd|eur|gbp)\b",
        "The rate is 11.5 kronor to the euro. What are 80 euros in kronor, and 690 kronor in euros?",
        "Each euro is 11.5 kronor, so from euros I multiply, and to euros I divide.\n"
        "The kronor are 80 * 11.5 = 920\nThe euros are 690 / 11.5 = 60\nAnswer: 920 kronor, and 60 euros.",
    ),
    Card(
        r"\d ?(k?w|(kilo)?watts?)\b.*\bkwh\b|\bkwh\b.*\d ?(k?w|(kilo)?watts?)\b",
        "A 600 W pump runs 45 minutes a day. A kWh is 0.20. What do 10 days cost?",
        "A kWh is kilowatts times hours, so I need both in those units.\nThe kilowatts are 600 / 1000 = 0.6\n"
        "The hours are 45 / 60 * 10 = 7.5\nThe cost is 0.6 * 7.5 * 0.20 = 0.9\nAnswer: 0.90.",
    ),
    Card(
        r"\bwalls\b",
        "A shed is 5 m by 2 m and 2.2 m high. A tin covers 9 square metres. How many tins do its walls take?",
        "The walls are the way round times the height, and tins are whole.\n"
        "The way round is 2 * (5 + 2) = 14\nThe walls are 14 * 2.2 = 30.8\n"
        "The tins are ceil(30.8 / 9) = 4\nAnswer: 4 tins.",
    ),
    Card(
        r"\bhow many (\w+ )?(packs?|packets?|boxes|bags|tins|cans|rolls|bottles|buses|vans|cartons|crates|trips)\b",
        "I need 130 screws, and they come in tubs of 24. How many tubs?",
        "Tubs are whole, so I divide and round up.\nThe tubs are ceil(130 / 24) = 6\nAnswer: 6 tubs.",
    ),
]


def card_for(question: str) -> Card | None:
    asked = " ".join(question[-600:].split())
    return next((card for card in CARDS if re.search(r"\d", asked) and re.search(card.cue, asked, re.IGNORECASE)), None)
