"""Code reads the period of a question, and holds the query to it."""

import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rig import ask, folder
from test_queries import block

from graph_agent.data.finding.spans import Calendar
from graph_agent.working.respelling import respellings

MONTHS = [f"{2025 + month // 12}-{month % 12 + 1:02}" for month in range(3, 21)]  # April 2025 to September 2026
CALENDAR = Calendar(MONTHS, today=datetime.date(2026, 12, 29))
SALES = (
    "Sold,Paid,Who,Units\n2026-01-05 09:00,2026-02-01,Ann,1\n2026-03-15 17:30,2026-03-20,Bo,2\n"
    "2026-03-31 12:00,2026-04-02,Cy,4\n2026-04-10 08:00,2026-06-01,Ann,8\n2026-07-01 10:00,2026-07-02,Di,16\n"
)


@pytest.mark.parametrize(
    ("words", "spans"),
    [
        ("in November", "2025-11-01 2025-11-30"),
        ("spending for may?", "2026-05-01 2026-05-31"),
        ("the first half of March", "2026-03-01 2026-03-15"),
        ("the last week of June", "2026-06-24 2026-06-30"),
        ("the second half of 2025", "2025-07-01 2025-12-31"),
        ("the last quarter of 2025", "2025-10-01 2025-12-31"),
        ("the first three months of the year", "2026-01-01 2026-03-31"),
        ("before April", "None 2026-03-31"),
        ("after April", "2026-05-01 None"),
        ("since 1 April", "2026-04-01 None"),
        ("up to the end of May", "None 2026-05-31"),
        ("from March onwards", "2026-03-01 None"),
        ("March onwards", "2026-03-01 None"),
        ("in March or earlier", "None 2026-03-31"),
        ("later than March", "2026-04-01 None"),
        ("no later than March", "None 2026-03-31"),
        ("prior to March", "None 2026-02-28"),
        ("starting from March", "2026-03-01 None"),
        ("days in the month of March", "2026-03-01 2026-03-31"),
        ("from November to February", "2025-11-01 2026-02-28"),
        ("from Dec 2025 to March", "2025-12-01 2026-03-31"),
        ("between 3 March and 9 April", "2026-03-03 2026-04-09"),
        ("from 1 to 15 March", "2026-03-01 2026-03-15"),
        ("the difference between March and April", "2026-03-01 2026-03-31 2026-04-01 2026-04-30"),
        ("Q1 or Q2", "2026-01-01 2026-03-31 2026-04-01 2026-06-30"),
        ("in 2025, what did June cost", "2025-06-01 2025-06-30"),
        ("this year, in 2025", "2025-01-01 2025-12-31"),
        ("June last year", "2025-06-01 2025-06-30"),
        ("March 1-15", "2026-03-01 2026-03-15"),
        ("between March 1 and 15, 2026", "2026-03-01 2026-03-15"),
        ("from March 1st to the 15th", "2026-03-01 2026-03-15"),
        ("between the 1st and the 15th of May", "2026-05-01 2026-05-15"),
        ("on 1 and 15 March", "2026-03-01 2026-03-01 2026-03-15 2026-03-15"),
        ("what went on March 1 to 15 customers", "2026-03-01 2026-03-01"),
        ("the week of 4 March", "2026-03-02 2026-03-08"),
        ("the week of Sunday 1 March", "2026-03-01 2026-03-07"),
        ("w/c 4 March", "2026-03-04 2026-03-10"),
        ("the week ending March 8", "2026-03-02 2026-03-08"),
        ("June '25", "2025-06-01 2025-06-30"),
        ("quarter 2", "2026-04-01 2026-06-30"),
        ("year to date", "2026-01-01 2026-12-31"),
        ("yesterday", "2026-12-28 2026-12-28"),
        ("my may total", "2026-05-01 2026-05-31"),
        ("March & June", "2026-03-01 2026-03-31 2026-06-01 2026-06-30"),
        ("was March busier than June", "2026-03-01 2026-03-31 2026-06-01 2026-06-30"),
        ("the last 30 days", "2026-11-30 2026-12-29"),
    ],
)
def test_period_is_read(words, spans):
    assert [str(day) for span in CALENDAR.period_in(words).spans for day in span] == spans.split()


@pytest.mark.parametrize(
    "words",
    [
        "May I ask what I spent",
        "orders over 2000",
        "last quarter",
        "the tax year 2025/26",
        "the year ending March 2026",
        "the 6 months to June",
        "mid March",
        "before the first of March",
        "since the middle of March",
        "the last weekend in May",
        "in March, up to the 10th?",
        "in March 26",
        "on 03/04/2026",
        "on 31 June",
        "the day before yesterday",
        "the March invoice, paid in April",
    ],
)
def test_period_with_two_readings_is_left_to_the_model(words):
    assert not CALENDAR.period_in(words).spans


@pytest.mark.parametrize(
    ("question", "where", "units"),
    [
        ("How many units in the first half of March?", "month = '2026-03'", 2),
        ("How many units in the second quarter?", "month BETWEEN '2026-01' AND '2026-06'", 8),
        ("How many units before April?", "month <= '2026-04'", 7),
        ("How many units outside of March?", "month = '2026-03'", 25),
        ("How many units in 2026?", "month = '2026-07'", 31),
        ("How many units were paid for in April?", "paid >= '2026-04-01'", 4),
        ("How many units were paid in June?", "1", 8),
        ("How many units up to Easter?", "sold <= '2026-03-31'", 7),
        ("How many units went to anyone except Ann and Cy?", "1", 18),
        ("How many units in April and the month before?", "month IN ('2026-03', '2026-04')", 14),
    ],
)
def test_query_is_held_to_the_period(question, where, units, tmp_path):
    sql, desk = f"SELECT sum(units) FROM sales WHERE {where}", folder(tmp_path, {"sales.csv": SALES})
    assert ask(question, block(sql), "That is it.", workspace=desk).table["rows"] == [[units]]


@pytest.mark.parametrize(
    ("question", "where", "units"),
    [
        ("How many units did April buy?", "who = 'April'", 9),
        ("How many units did June buy in March?", "who = 'June Moss'", 2),
        ("How many units in April?", "1", 8),
    ],
)
def test_person_with_the_name_of_a_month_is_no_period(question, where, units, tmp_path):
    desk = folder(tmp_path, {"sales.csv": SALES.replace("Ann", "April").replace("Bo", "June Moss")})
    result = ask(question, block(f"SELECT sum(units) FROM sales WHERE {where}"), "That is it.", workspace=desk)
    assert result.table["rows"] == [[units]]


WORDS = (
    "in|since|before|after|from|to|and|between|the end of|outside of|first half of|last week of|last quarter|Q4|H2|"
    "last year|this month|last 0 days|last 99 months of the year|March|Feb|may|29 Feb|31 Dec 9999|1 Jan 0001|0 May|"
    "week of|w/e|yesterday|March 1-45|2025|1-15 March|30-2 May|2026-02-30|13/13/2026|5:23|pace|5'11|7.25pm"
)


@given(st.lists(st.sampled_from(WORDS.split("|")), max_size=6).map(" ".join))
def test_no_question_breaks_the_calendar(words):
    assert all(not first or not last or first <= last for first, last in CALENDAR.period_in(words).spans)
    assert all(written in words for written in respellings(words))
