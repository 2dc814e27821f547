"""A right line is never made wrong."""

import pytest
from rig import ask, gives, run, warned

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
