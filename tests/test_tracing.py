"""A right call runs as written, a good answer passes, and a wrong number does not."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rig import ask, calc, folder, stubborn, warned

from graph_agent import Agent
from graph_agent.testing import call
from graph_agent.working.evidence import Evidence, vouches
from graph_agent.working.numbers import find_figures

NOTES = {
    "shopping.md": "- eggs\n- coffee\n- soap\n- rice\n",
    "boiler.md": "Keep the pressure from 1.2 to 1.5 bar. Budget: 12,500. Next service: 2026-12-01.\n",
    "sales.csv": "id,amount\n" + "".join(f"{i},{i * 7 % 190}.5\n" for i in range(1, 201)),
}


def exactly(value):
    return Evidence("tool", "", computed=True, facts={"data": {"value": str(value), "unit": ""}})


def read(path):
    return call("read_file", path=path)


@pytest.mark.parametrize(
    ("question", "expressions"),
    [
        ("Rent is 1500 a month, up 12% on last year. What is that a year?", ["1500 * 12"]),
        ("What is $5000 after a year at 12%, compounded monthly?", ["5000 * (1 + 0.12/12)**12"]),
        ("A battery loses 3% an hour. How many percent in 8 hours?", ["3 * 8"]),
        ("How many weeks and days are 100 days?", ["100/7", "100 - 14*7"]),
        ("125 people sit 8 to a table. What do the tables cost at $40 each?", ["125/8", "16*40"]),
        ("I drive 50 miles, which is 80 km. Fuel is $1.50 plus 11 cents a litre. What do 40 litres cost?", ["1.61*40"]),
    ],
)
def test_right_expression_runs_as_written(question, expressions):
    result = ask(question, *map(calc, expressions), "Done.")
    assert ([entry["args"]["expression"] for entry in result.trace], warned(result)) == (expressions, False)


@pytest.mark.parametrize(
    ("question", "replies"),
    [
        ("How do I make a script executable?", ["Run chmod 755 script.sh."]),
        ("What does HTTP 404 mean?", ["404 is not found, while 403 means that the server refuses."]),
        ("What is the difference between HTTP 401 and 403?", ["RFC 9110 says that 401 asks for a login."]),
        ("When was the moon landing?", ["On 20 July 1969."]),
        ("Who won the 2018 World Cup?", ["France, by 4 goals to 2."]),
        ("Give me 3 tips for sleep", ["1. Sleep 7 to 9 hours.\n2. Keep it at 18 °C.\n3. No coffee after 14:00."]),
        ("Give me 5 tips for sleeping 8 hours", ["1. Keep it at 18 °C.\n2. No coffee after 14:00."]),
        ("How old is the universe?", ["About 13.8 billion years."]),
        ("3 hours 20 after 10:50 pm?", ["10:50 pm + 3 hours 20 minutes = 2:10 am"]),
        ("What is new in Python 3.12?", ["PEP 695, among others."]),
        ("How many bones has an adult?", ["206."]),
        ("What does chmod 755 mean?", ["The owner has 4 + 2 + 1 = 7, unlike with 644."]),
        ("What is on my list?", [read("shopping.md"), "There are 4 items: eggs, coffee, soap, rice."]),
        ("Welchen Druck braucht der Kessel?", [read("boiler.md"), "Zwischen 1,2 und 1,5 bar, für 12.500 Euro."]),
        ("When is the next service?", [read("boiler.md"), "On 1 December 2026."]),
        ("Which sale came to 139.5?", [read("sales.csv"), "Sale 47 came to 139.5."]),
        ("Revenue 300, costs 550. Profit?", [calc("300-550"), "You made a loss of 250."]),
        ("What percent is 30 of 120?", [calc("30/120"), "It is 25%."]),
        ("189 less 35%?", [calc("189 * 0.65"), "189 times 0.65 gives 122.85."]),
        ("What is 6*7?", [calc("6*7"), "答案是42。"]),
        ("What is 4900*2000?", [calc("4900*2000"), "9,800,000, or 9.8 million, or 9.8 × 10^6, or 9 800 000."]),
        ("97 eggs, 8 to a box. How many boxes?", [calc("ceil(97/8)"), "You need 13."]),
        ("Plan my morning", ["7:00 get up\n7:30 breakfast\n8:15 leave"]),
        ("Is 18.5 °C good for sleep?", ["Yes, 16 to 19 °C is."]),
        ("What is 5 lines of 17.50?", ["1. Take 5 * 17.50 = 87.5\n2. That is all."]),
        ("30 days after 2025-03-04?", [call("date_calculator", date="2025-03-04", days=30), "Am 3. April 2025."]),
    ],
)
def test_good_answer_is_neither_sent_back_nor_marked(question, replies, tmp_path):
    result = ask(question, *replies, workspace=folder(tmp_path, NOTES))
    assert (result.answer, result.iterations, warned(result)) == (replies[-1], len(replies), False)


@pytest.mark.parametrize(
    ("question", "replies", "number"),
    [
        ("Revenue 300, costs 550. Profit?", [calc("300-550"), "You made a profit of 250 before tax."], "250"),
        ("What percent is 30 of 120?", [calc("30/120"), "It is 0.25%."], "0.25"),
        ("What is 50*50?", [calc("50*50"), "It is $2500M."], "2500M"),
        ("How old is someone born on 3 May 1987?", ["They are 36."], "36"),
        ("Give me the total for 7 pens at 9 each", ["It is 64."], "64"),
        ("3 hours 20 after 10:50 pm?", ["10:50 pm + 3 hours 45 minutes = 2:35 am"], "3 hours 45 minutes"),
        ("What is 6*7?", [calc("6*7"), "答案是48。"], "48"),
        ("3^17?", [calc("3^17"), "12,914,016,3"], "12,914,016,3"),
        ("What is 17*23?", ["It is 381."], "381"),
        ("I buy 4 pens at 3 each and pay with 20. My change?", ["You get 9 back."], "9"),
        ("How many km is 26.2 miles?", ["About 42.5 km."], "42.5"),
        ("Square root of 76176?", ["It is 275."], "275"),
        ("Which day of the week is 9 October 2031?", ["A Tuesday."], "Tuesday"),
        ("What is 17*23?", [calc("400"), "It is 400."], "400"),
        ("What is 17*23?", [calc("100"), "It is 100."], "100"),
        ("What is 17*23?", [calc("190 + 191"), "It is 381."], "381"),
        (
            "30 days after 2025-03-04?",
            [call("date_calculator", date="2025-03-04", days=30), "It is 3 May 2025."],
            "3 May 2025",
        ),
        ("How many sales are over fifty?", [read("sales.csv"), "There are 47 of them."], "47"),
        ("What is on my list?", [read("shopping.md"), "There are 6 items."], "6"),
        ("What is the boiler budget?", ["It is 14,500."], "14,500"),
    ],
)
def test_wrong_number_is_asked_for_once_more_and_marked(question, replies, number, tmp_path):
    assert ask(question, *replies, workspace=folder(tmp_path, NOTES)).unverified == [number]


def test_no_count_is_traced_to_a_column_of_row_numbers(tmp_path):
    evidence = Evidence("tool", NOTES["sales.csv"])
    answers = [f"There are {count} of them." for count in range(3, 200, 5)]
    assert not [answer for answer in answers if vouches(evidence, next(find_figures(answer)), answer)]


@pytest.mark.parametrize(
    ("question", "replies", "unverified"),
    [
        ("What is 17*23?", ["It is 400."], ["400"]),
        ("And what was it before?", ["It was 400."], []),
        ("Halve it.", [calc("400/2"), "Half of 400 is 200."], []),
        ("Add 15 to that.", ["400 + 15 = 415"], []),
        ("Halve it.", ["It is 210."], ["210"]),
    ],
)
def test_old_result_may_go_into_a_new_sum_but_does_not_vouch_for_one(question, replies, unverified):
    agent = Agent(stubborn(calc("20*20"), "It is 400.", *replies))
    assert agent.ask(question, agent.ask("What is 20*20?").thread).unverified == unverified


@pytest.mark.parametrize(
    ("decision", "unverified"),
    [
        ({"edit": {"path": "b.txt", "content": "Population: 48213"}}, ["48213"]),
        ({"reject": True}, ["48213"]),
        ({"reject": True, "reason": "It is 48213 already"}, []),
    ],
)
def test_decision_vouches_only_for_what_the_person_typed(decision, unverified, notes):
    model = stubborn(call("write_file", path="a.txt", content="Population: 48213"), "The population is 48213.")
    agent = Agent(model, workspace=notes)
    assert agent.resume(agent.ask("Note the town's population.").thread, **decision).unverified == unverified


def test_number_in_the_users_instructions_is_theirs():
    assert not warned(ask("What is 80 with VAT?", "80 * (1 + 19%) = 95.2\nAnswer: 95.2", system="VAT is 19%."))


@given(st.decimals(1, 10**9, places=6), st.integers(0, 6), st.sampled_from([",.", ".,", " ,"]))
def test_any_rounding_of_a_result_is_traced_in_any_notation(value, places, marks):
    written = f"{value:,.{places}f}".translate(str.maketrans(",.", marks))
    if not (marks != ",." and places == 3 and written.endswith("0") and value < 1000):  # 1,500 is not taken for 1.5
        (figure,) = find_figures(f"It is about {written}." if marks == ",." else f"Das sind etwa {written}.")
        assert vouches(exactly(value), figure)


@given(st.decimals(100, 10**6, places=2), st.sampled_from(["sign", "digit", "larger", "smaller"]), st.booleans())
def test_number_off_by_a_sign_a_digit_or_a_power_of_ten_is_never_traced(value, slip, is_grouped):
    wrong = {"sign": -value, "digit": value + 10, "larger": value * 1000, "smaller": value / 1000}[slip]
    (figure,) = find_figures(f"It is {wrong:,f}." if is_grouped else f"It is {wrong:f}.")
    assert not vouches(exactly(value), figure)


@given(st.text("0123456789.,:e-%x^ h"))
def test_text_is_always_traced_to_itself(text):
    assert all(vouches(Evidence("question", f"a {text}"), figure) for figure in find_figures(f"a {text}"))


@pytest.mark.parametrize(("question", "marked"), [("Is 391 prime?", []), ("Is 397 prime?", ["391"])])
def test_sum_on_remembered_numbers_takes_no_credit_from_the_question(question, marked):
    assert ask(question, "No, since 17 * 23 = 391").unverified == marked
