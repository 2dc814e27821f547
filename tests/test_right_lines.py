"""A right line is never made wrong."""

import re

import pytest
from rig import ask, folder, gives, run, stubborn, warned

from graph_agent import Agent
from graph_agent.working.respelling import respellings

REWRITTEN = {
    "german thousands": ("Miete 1.200 € und 350 € Nebenkosten. Summe?", "1.200 € + 350 € = 1.550 €"),
    "mixed number": ("What is 2 1/2 cups times 3?", "2 1/2 × 3 = 7.5 cups"),
    "degrees": ("A triangle has angles of 50 and 60. The third?", "180° - 50° - 60° = 70°"),
    "sine in degrees": ("A 10 m ladder leans at 30 degrees. How high?", "10 × sin(30) = 5"),
    "square metres": ("30 square metres at 25 each?", r"30 \text{ m}^2 \times 25 = 750"),
    "millions": ("Revenue is $2.5M, at a 12% margin. Profit?", "$2.5M × 0.12 = $300,000"),
    "unknown h": ("A plumber charges 50 plus 40 an hour. The bill is 210. Hours?", "50 + 40h = 210"),
    "label with a dash": ("1000 at 5% for 2 years?", "Year 1 – $1,000 × 1.05 = $1,050"),
    "range": ("How much rice should I cook?", "As a rule, 2-3 people = 1 cup of dry rice."),
    "score": ("Explain football points", "A 3-1 win = 3 points."),
    "name of a rule": ("What is the 50/30/20 rule?", "50/30/20 = 50% needs, 30% wants, 20% savings."),
}


@pytest.mark.parametrize(("question", "line"), REWRITTEN.values(), ids=REWRITTEN)
def test_a_right_line_is_not_corrected_into_a_wrong_one(question, line):
    """A right line keeps its value; one that cannot be read is left alone or noted."""
    right, shown = (text.partition(" = ")[2].split()[0].strip("$°") for text in (line, ask(question, line).answer))
    assert shown == right


@pytest.mark.parametrize(("expression", "value"), [("30 m^2 * 25", "750"), ("1½ * 4", "6"), ("2.5M * 0.12", "300000")])
def test_the_calculator_is_right_or_refuses(expression, value):
    """A unit's power, a fraction sign and M are read as people mean them, or refused."""
    entry = run("calculator", {"expression": expression})
    assert entry["status"] != "ok" or gives(entry, value)


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("What do 12 stamps at 75 cents cost?", "12 × 75 cents = $9.00"),
        ("How many hours are 6 lessons of 45 minutes?", "6 × 45 minutes = 4.5 hours"),
        ("What is 47 divided by 6?", "47 ÷ 6 = 7 remainder 5"),
        ("What is 1/2 + 1/3?", "1/2 + 1/3 = 3/6 + 2/6 = 5/6"),
        ("Solve 3(x - 2) = 12", "x - 2 = 4\nx = 6"),
        ("What is 17*23?", r"17 \times 23 = \mathbf{391}"),
        ("What is 17*23?", "\\begin{align*}\n17 \\times 23 &= 340 + 51 \\\\\n&= 391\n\\end{align*}"),
        ("Was sind 19% von 1.250,50 €?", "1.250,50 × 0,19 = 237,60"),
    ],
    ids=[
        "cents to dollars",
        "minutes to hours",
        "remainder",
        "fractions",
        "algebra",
        "mathbf",
        "align",
        "both german marks",
    ],
)
def test_a_right_answer_is_neither_cut_nor_marked(question, reply):
    """Right working in a common style passes as it is."""
    result = ask(question, reply)
    assert (result.answer, warned(result)) == (reply, False)


FUEL = "A 340 mile drive, the car does 7.2 litres per 100 km, and fuel is 1.68 a litre. What does it cost?"


@pytest.mark.parametrize("line", ["340 / 7.2 = 47.22", "340 * 7.2 / 100 = 24.48", "340 / 100 = 3.4"])
def test_amount_meets_its_rate_in_the_rates_unit(line):
    result = ask(FUEL, f"Fuel: {line}\nAnswer: that.", "39.39674112 * 1.68 = 66.19\nAnswer: 66.19")
    assert ([e["output"] for e in result.trace], warned(result)) == (
        ["547.17696", "39.39674112", "66.1865250816"],
        False,
    )


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        (FUEL, "340 * 1.609 * 7.2 / 100 = 39.388"),
        ("Apples are 2.40 a kg. What do 3 kg cost?", "3 * 2.40 = 7.2"),
        ("My car does 14 km per litre. How much fuel for 350 km?", "350 / 14 = 25"),
        ("Rope is 2 a metre. I cut 8 metres into 2 parts. How long is each?", "8 / 2 = 4"),
        ("I put 30 ml in 4 litres. How many ml per litre?", "30 / 4 = 7.5"),
        ("Oats are 380 kcal per 100 g. And my 50 g?", "50 * 380 = 19000\n19000 / 100 = 190"),
        ("Days from 2027-01-09 to 2027-01-30 inclusive?", "2027-01-30 - 2027-01-09 = 21\n21 + 1 = 22"),
        ("Days from 2027-01-09 to 2027-01-30?", "2027-01-30 - 2027-01-09 = 21"),
        ("What is 5.8 l/100 km in mpg?", "5.8 l/100 km = 40.55 mpg"),
        ("How many days from 2025-12-01 to Christmas Eve?", "2025-12-24 - 2025-12-01 = 23"),
        ("What is 85 ft-lb in Nm?", "convert(85, 'ft-lb', 'Nm') = 115.24"),
        ("2027-04-25 is 2 weeks before the race. When is it?", "2027-04-25 + 2 weeks = 2027-05-09"),
        ("Double 2 3/4 cups, please. How much is it?", "2.75 * 2 = 5.5"),
        ("I have done 5 h 37 min. How many minutes is that?", "5 * 60 + 37 = 337"),
        ("Use 30 ml for 4 litres. How much for 9 litres?", "30 / 4 * 9 = 67.5"),
        ("A shelf is 14 inches, and 1 inch is 2.54 cm. In cm?", "14 * 2.54 = 35.56"),
        ("I earn 18 an hour, and worked 90 minutes. Pay?", "90 * 18 = 1620\n1620 / 60 = 27"),
    ],
)
def test_units_that_fit_are_left_alone(question, reply):
    result = ask(question, reply)
    assert (result.answer, warned(result)) == (reply, False)


def test_wrong_solution_of_an_equation_is_marked():
    assert ask("Solve 3(x - 2) = 12", "x = 7").unverified == ["7"]


@pytest.mark.parametrize(
    ("question", "reply", "shown"),
    [
        (
            "Share 340 by 7.2, and double it.",
            "Each is 340 / 7.2 = 47.2222222222\nTwice is 47.2222222222 * 2 = 94.4444444444\nAnswer: 94.4444444444.",
            "Each is 340 / 7.2 = 47.22\nTwice is 47.22 * 2 = 94.44\nAnswer: 94.44.",
        ),
        ("What is 340 / 7.2?", "340 / 7.2 = 47.2222222222", None),
        ("Halve 1 / 3, to 9 decimals.", "First 1 / 3 = 0.333333333333\nThen 0.333333333333 / 2 = 0.166666667", None),
    ],
)
def test_working_is_shown_rounded_unless_its_digits_were_asked_for(question, reply, shown):
    result = ask(question, reply)
    assert (result.answer, result.unverified, len(result.trace[0]["output"]) > 10) == (shown or reply, [], True)
    assert all(result.answer.startswith(number["number"], number["start"]) for number in result.numbers)


@pytest.mark.parametrize(
    ("line", "output"),
    [
        ("convert(9:30 am, 'Lima', 'Nairobi')", "17:30"),
        ("convert(23:00, 'UTC', 'Asia/Kolkata')", "04:30"),
        ("age(1988-11-17, 2031-11-16)", "42"),
        ("age(1988-11-17, 2031-11-17)", "43"),
        ("convert(1:30, 'hours', 'minutes')", "Error: tool failed: that is a clock time"),
        ("convert(9:30, 'Narnia', 'UTC')", "Error: tool failed: 'Narnia' is no time zone"),
    ],
)
def test_clock_time_is_converted_between_places(line, output):
    assert (
        ask("It is 9:30 am here. What time is it there?", f"It is {line} = 11:11").trace[0]["output"].startswith(output)
    )


@pytest.mark.parametrize(
    ("question", "line", "mended"),
    [
        ("A bed is 8 ft x 4 ft and 6 inches deep. Volume?", "8 * 4 * 6 inches = 192", "8 * 4 * 0.5 = 16 cubic feet"),
        ("Fuel is 2 a litre, and I get 40 mpg (UK). Cost of 200 miles?", "200 / 40 = 5\n5 * 2 = 10", "= 45.4609"),
        ("The dog eats 340 g a day, and 12 kg cost 54. And 30 days?", "340 * 30 / 12 * 54 = 45900", "= 45.9"),
        ("How long do 850 MB take at 40 Mbps?", "850 / 40 = 21.25", "6800 / 40 = 170 seconds"),
        ("It is 210 km at 84 km/h, with a 15 min stop. How long?", "210 / 84 + 15 = 17.5", "= 2.75 hours"),
        ("Oats are 380 kcal per 100 g. And my 50 g?", "50 * 380 = 19000", "50 * 380 / 100 = 190"),
        ("I worked 8:30 to 17:00 at 20 an hour. Pay?", "17:00 - 8:30 = 510 minutes\n510 * 20 = 10200", "= 170"),
        ("It ships 7 business days after 17 December 2027. When?", "2027-12-17 + 7 days = 2027-12-24", "2027-12-28"),
        ("Days from 9 to 30 Jan, so 2027-01-09 to 2027-01-30 inclusive?", "2027-01-30 - 2027-01-09 = 21", "+ 1 = 22"),
        ("The race is on 2027-04-25. What is 2 weeks before?", "2027-04-25 + 2 weeks = 2027-05-09", "= 2027-04-11"),
        ("I pour 47 glasses of 150 ml. How many cl?", "47 * 150 = 7050\n7050 ml = 70.5 cl", "= 705"),
    ],
)
def test_what_the_units_or_the_calendar_lack_is_put_in_by_code(question, line, mended):
    result = ask(question, f"{line}\nAnswer: that.", "Answer: as above.")
    assert (mended in result.answer, warned(result)) == (True, False)


@pytest.mark.parametrize(
    ("line", "outputs"),
    [
        ("The day 40 days before 2024-05-06 is 2024-03-27", ["2024-03-27"]),
        ("The day 40 days before 2024-05-06 is 2024-03-17", ["2024-03-27"]),
        ("So 3 weeks after 6 May 2024 = May 20, 2024", ["2024-05-27"]),
        ("The day 2 months and 40 days before 2024-05-06 is 2024-01-26", []),
        ("Any day more than 40 days before 2024-05-06 is 2024-03-26 or earlier", []),
        ("The fee 40 days after 2024-05-06 is 3", []),
    ],
)
def test_date_that_is_moved_in_words_is_worked_out(line, outputs):
    result = ask("Which date is 40 days, or 3 weeks, from 2024-05-06?", line, "Answer: as above.")
    assert [entry["output"][:10] for entry in result.trace] == outputs
    assert all(output in result.answer for output in outputs)


@pytest.mark.parametrize(("said", "unverified"), [("3 years and 5 months", []), ("3 years and 11 months", ["11"])])
def test_each_count_of_a_length_in_months_is_traced(said, unverified):
    reply = f"The years are floor(41 / 12) = 3\nThe rest is 41 - 3 * 12 = 5\nAnswer: {said}."
    assert ask("How many years and months are 41 months?", reply).unverified == unverified


@pytest.mark.parametrize(
    ("line", "mended"),
    [
        ("2 kg / 250 g = 8.1", "2 kg / 250 g = 8"),
        ("1850 W * 5.5 h = 10.35 kWh", "1850 W * 5.5 h = 10.175 kWh"),
        ("45 min * $20/hour = $15.50", "45 min * $20/hour = 15"),
        ("5 days * 8 = 9 hours", "5 days * 8 = 40"),
        ("2 kg * 250 = 510", "2 kg * 250 = 500"),
    ],
)
def test_slip_is_put_right_in_the_unit_that_its_writer_meant(line, mended):
    result = ask(f"What is {line.partition(' = ')[0]}?", line, "Answer: as above.")
    assert (result.answer.splitlines()[0], warned(result)) == (mended, False)


def test_factor_that_cannot_be_put_in_is_warned_of():
    result = ask("It does 40 mpg, and fuel is 2 a litre. What does a mile cost?", "2 / 40 = 0.05")
    assert "taken for one unit" in result.notes[0]


@pytest.mark.parametrize(
    "line",
    [
        "6:15 am - 2h47 = 3:28 am",
        "7h45 + 8h20 = 16 h 5 min",
        "1h 15m 9s / 13.5 = 5m 34s",
        "1.10am - 7.25pm = 5 h 45 min",
        "1:35pm + 3.5476 hours = 5:08 pm",
        "1:35pm + 3.51 hours = 5:05 pm",
        "noon - 2 h 15 min = 9:45 am",
        "Sunday 06:25 - Friday 19:40 = 34 h 45 min",
        "Saturday 19:40 + 30 hours = Monday 01:40",
        "2027-03-07 06:25 - 2027-03-05 19:40 = 34 h 45 min",
        "2027-03-05 19:40 + 30 hours = 2027-03-07 01:40",
        "22:35 + 11:50 = 10:25",
        "(17:05 - 8:20 - 45 minutes) * 18 = 144",
        "convert(1 h 42 min, 'hours', 'minutes') = 102",
        "9:20 + (7 * 25 + 6 * 10) minutes = 13:15",
        "7:50 am + 6 1/2 hours = 2:20 pm",
        "21:38 Uhr + 9 Stunden 47 Minuten = 07:25",
        "2027-01-08 + (11 * 2) weeks = 2027-06-11",
        "2026-08-31 + 3 * 6 months = 2028-02-29",
        "2027-01-05 + 10 business days = 2027-01-19",
        "2027-01-05 + 3 mois = 2027-04-05",
        "2027-01-05 + 2 yrs = 2029-01-05",
        "2027-11-21 - 2027-05-03 = 28.86 weeks",
        "2031-03-03 - 1988-11-17 = 42 years",
        "2025-08-09 - 2025-03-14 + 1 day = 149 days",
    ],
)
def test_right_line_on_times_is_run_and_stands(line):
    result = ask(f"What is {line.partition(' = ')[0]}?", line)
    assert (result.answer, [entry["status"] for entry in result.trace], warned(result)) == (line, ["ok"], False)


@pytest.mark.parametrize(
    "line", ["5 ft 10 in * 2.54 = 177.8", "1'250 + 300 = 1'550", "2031-03-03 - 1988-11-17 = 42 years 3 months"]
)
def test_line_that_cannot_be_read_whole_is_not_run_in_part(line):
    result = ask("Tell me about it.", line)
    assert (result.answer, result.trace) == (line, [])


def test_unknown_length_of_time_is_not_taken_for_days():
    assert "no length of time" in run("date_calculator", {"date": "2027-01-05 + 2 quarters"})["output"]


@pytest.mark.parametrize(
    ("question", "expression", "value"),
    [
        ("Two songs are 3:47 and 4:12. How long are both?", "3:47 + 4:12", "7 min 59 s"),
        ("I hold 5:23 per km. What do 21.1 km take?", "5:23 * 21.1", "1 h 53 min 35 s"),
        ("I start at 7:15, and run 12 km at 5:00/km. When am I back?", "7:15 + 5:00 * 12", "08:15"),
        ("Two shifts are 3:47 and 4:12. How long are both?", "3:47 + 4:12", "7 h 59 min"),
    ],
)
def test_question_says_whether_a_time_is_minutes_and_seconds(question, expression, value):
    assert value in ask(question, f"{expression} = ", "Done.").trace[0]["output"]


@pytest.mark.parametrize(
    ("question", "days"),
    [
        ("From the 27th of December 2026 to 6 January?", "2026-12-27 2027-01-06"),
        ("Due jan 22 2027, back march 9.", "2027-01-22 2027-03-09"),
        ("Wed on 18 Sept 2027. I wrote on 3 March.", "2027-09-18 2027-03-03"),
        ("Between May 3rd and November 21st 2027?", "2027-05-03 2027-11-21"),
        ("From 2/17/2024 to 10/5/2026?", "2024-02-17 2026-10-05"),
        ("From 17/2/2024 to 10/5/2026?", "2024-02-17 2026-05-10"),
        ("What weekday is 10/5/2026?", ""),
        ("What weekday is 2026-05-10?", ""),
    ],
)
def test_model_is_given_the_questions_dates_in_full(question, days):
    with Agent(model := stubborn("Fine.")) as agent:
        agent.ask(question)
    added = model.requests[0][-1].text.removeprefix(question)
    assert re.findall(r"\d{4}-\d\d-\d\d", added) == days.split()


@pytest.mark.parametrize(
    ("question", "plain"),
    [
        ("I am 13 stone 6. In kg?", ["(13 * 14 + 6) lb"]),
        ("I am 5'11\". In cm?", ["(5 * 12 + 11) inches"]),
        ("From 6.30am, at 8:47 a mile.", ["6:30 am", "8 min 47 s"]),
        ("A room is 9 ft 8 ft high, and I leave at 8:47.", []),
    ],
)
def test_measure_in_two_parts_is_respelled(question, plain):
    assert [*respellings(question).values()] == plain


@pytest.mark.parametrize(
    "line",
    [
        "12 ÷ 3/4 = 16",
        "1-1/2 cups × 2 = 3 cups",
        "91.5 * 15% + 78.4 * 20% = 29.405",
        "1850 W * 5.5 h = 10.175 kWh",
        "86.4 GB / 73 Mbps = 9468 seconds",
        "2 kg / 250 g = 8",
        "2 hours / 15 minutes = 8",
        "90 minutes × 60 km/h = 90 km",
        "45 min * $20/hour = $15",
        "$2 + 50 cents = $2.50",
        "1200 - 1450 = $250 over",
        "19.85 / 1.64 = 13 (rounded up)",
        "$100.1 - $50.9 = $49.2 million",
        "436 / 400 = 9% increase",
        "340 / 400 = 15% less",
        "1:50 * 4 = 200",
        "1:25 × 300 = 12",
    ],
)
def test_right_line_with_units_or_fractions_is_run_and_stands(line):
    result = ask(f"What is {line.partition(' = ')[0]}?", line)
    assert (result.answer, [entry["status"] for entry in result.trace], warned(result)) == (line, ["ok"], False)


@pytest.mark.parametrize(
    "line", ["100.1 - 50.9 = 48.2 million", "436 / 400 = 8% increase", "436 / 400 = 9%", "1:50 * 4 = 210"]
)
def test_wrong_line_with_a_scale_or_a_change_does_not_stand(line):
    assert line not in ask(f"What is {line.partition(' = ')[0]}?", line, "Done.").answer


def test_working_may_leave_the_millions_off_and_an_answer_may_not(tmp_path):
    notes = folder(tmp_path, {"cash.md": "Our cash flow was $100.1 million, up from $50.9 million."})
    question = "What was the change in our cash flow?"
    assert not warned(ask(question, "The change is $100.1 - $50.9 = $49.2 million.", workspace=notes))
    assert ask(question, "Our cash flow was $100.1.", workspace=notes).unverified == ["100.1"]


def test_corrected_ratio_keeps_its_percentage():
    result = ask("13 of 59 is what percent?", "It is 13 / 59 = 0.2207, or 22.07%.", "Answer: 22.03%.")
    assert ("or 22.03%" in result.answer, warned(result)) == (True, False)


@pytest.mark.parametrize("line", ["17 × 508 ≈ 8,600", "17 × 508 = about $8,640", "1830 × 508 ≈ 930,000"])
def test_estimate_stands(line):
    result = ask("Roughly what are 17, or 1830, lots of 508?", line)
    assert (result.answer, warned(result)) == (line, False)


@pytest.mark.parametrize("line", ["17 × 508 = 8,600", "17 × 508 ≈ 8,700", "17 × 508 ≈ 9,000", "17 × 508 ≈ 86,000"])
def test_round_number_that_is_no_estimate_of_the_value_is_replaced(line):
    assert ask("What is 17 times 508?", line, "Done.").answer.startswith("17 × 508 = 8636")


def test_estimate_is_not_carried_into_the_next_line():
    result = ask("What is 17 times 508, plus 45?", "17 × 508 ≈ 8,600\n8,600 + 45 = 8,645", "8636 + 45 = 8681")
    assert (result.answer, warned(result)) == ("17 × 508 = 8636\n8636 + 45 = 8681", False)
