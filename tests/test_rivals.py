"""Where a note and a table both fit a question, and where a query has more or less in it than the question."""

import re

import pytest
from rig import ask, folder, stubborn
from test_queries import block

from graph_agent import Agent
from graph_agent.data.documents.index import Hit
from graph_agent.data.finding.ranking import Ranked
from graph_agent.data.finding.views import views_for
from graph_agent.data.tables.profile import Profile

ITEMS = ["Ramen Bowl with Chopstick Rest", "Large Serving Bowl in Green", "Mug", "Vase", "Rest for a bowl of soup"]
KINDS = ["Online", "Market", "Shop", "Sale"]
SALES = "Date,Item,Kind,Buyer,Coupon,Posted,Amount\n" + "".join(
    f"2025-{n // 4 + 10}-{n % 4 * 4 + 15},{ITEMS[n % 4]},{KINDS[n // 3]},{['Ada', 'Bo'][n % 2]},{'TEN' * (n < 3)},"
    f"{'Yes' if n < 9 else 'No'},{n + 1}\n"
    for n in range(12)
)
TOTAL = "SELECT sum(amount) FROM studio"


@pytest.mark.parametrize(
    ("question", "sql", "value"),
    [
        ("What did bowls bring in?", f"{TOTAL} WHERE item LIKE '%Bowl%' AND item LIKE '%Ramen Bowl%'", 33),
        ("What did ramen bowls bring in?", f"{TOTAL} WHERE item LIKE '%Ramen Bowl%'", 15),
        ("What did I spend on mugs?", f"{TOTAL} WHERE kind = 'Shop' AND item = 'Mug'", 21),
        ("What did I spend on mugs?", f"{TOTAL} WHERE kind = 'Sale' AND item = 'Mug'", 11),
        ("What did I spend on mugs indoors?", f"{TOTAL} WHERE kind = 'Shop' AND item = 'Mug'", 7),
        ("How many were posted?", "SELECT count(*) FROM studio WHERE posted", 9),
        ("How many were posted?", "SELECT sum(CASE WHEN posted THEN 1 ELSE 0 END) FROM studio", 9),
        ("How many were posted?", "SELECT sum(posted) FROM studio", 9),
        ("How many were posted?", "SELECT count(*) FROM studio WHERE posted = TRUE", 9),
        ("How many are waiting?", "SELECT count(*) FROM studio WHERE posted = 0", 3),
        ("How many are waiting?", "SELECT count(*) FROM studio WHERE NOT posted", 3),
        ("How many are waiting?", "SELECT count(*) FROM studio WHERE posted = 'No'", 3),
        ("How many mugs were posted?", "SELECT sum(CASE WHEN posted = 'Yes' THEN 1 END) FROM studio", 2),
        ("What did I sell without the coupon TEN?", f"{TOTAL} WHERE coupon != 'TEN'", 72),
        ("What did I sell with a coupon?", f"{TOTAL} WHERE coupon != 'None'", 6),
        ("What did I sell with other coupons?", f"{TOTAL} WHERE coupon NOT IN ('SIX') AND coupon IS NOT NULL", 6),
        ("What did I sell over the months?", f"{TOTAL} WHERE month IN ('2025-10', '2025-12')", 78),
        ("What did I sell in the first and last months?", f"{TOTAL} WHERE month IN ('2025-10', '2025-12')", 52),
        ("What did I sell, mugs too?", TOTAL, 78),
        ("What did I sell before Christmas?", TOTAL, 66),
        ("What did I sell for Christmas?", TOTAL, 78),
    ],
)
def test_query_is_held_to_its_question(question, sql, value, tmp_path):
    result = ask(question, block(sql), "Done.", workspace=folder(tmp_path, {"studio.csv": SALES}))
    assert result.table["rows"] == [[value]]


@pytest.mark.parametrize(
    ("question", "value", "is_warned_of"),
    [
        ("What do mugs cost me a month?", 70, False),
        ("What do mugs cost me in total, at one a month?", 210, False),
        ("What do I pay for mugs?", 210, True),
        ("What did I pay for mugs?", 210, False),
    ],
)
def test_total_is_not_taken_for_the_usual_amount(question, value, is_warned_of, tmp_path):
    desk = folder(tmp_path, {"studio.csv": re.sub(r"(?<=\d)\n", "0\n", SALES)})
    result = ask(question, block(f"{TOTAL} WHERE item = 'Mug'"), f"It is {value}.", workspace=desk)
    assert (result.table["rows"], "the usual amount" in str(result.notes)) == ([[value]], is_warned_of)


def test_list_of_every_month_is_no_cause_for_doubt(tmp_path):
    sql = f"{TOTAL} WHERE month IN ('2025-10', '2025-11', '2025-12')"
    assert not ask("My sales each year?", block(sql), "78.", workspace=folder(tmp_path, {"studio.csv": SALES})).notes


def first_shown(root, question, note):
    model = stubborn("No idea.")
    Agent(model, workspace=folder(root, {"studio.csv": SALES, "terms.txt": note})).ask(question)
    return "terms.txt" in model.requests[0][-1].text, "CREATE TABLE" in model.requests[0][-1].text


@pytest.mark.parametrize(("whose", "is_shown"), [("Ada", True), ("Cleo", False)])
def test_note_on_someone_else_gives_way_to_the_table(whose, is_shown, tmp_path):
    note = f"Agreement with {whose}\n\nThe buyer pays a fee."
    assert first_shown(tmp_path, "What amount does the buyer Ada pay a week?", note) == (is_shown, not is_shown)


@pytest.mark.parametrize(
    ("question", "shown"),
    [("What's my studio buyer rent?", (True, True)), ("What's my total buyer rent?", (False, True))],
)
def test_notes_are_shown_for_a_fact_and_not_for_a_total(question, shown, tmp_path):
    assert first_shown(tmp_path, question, "A shelf at the studio is 165 a month.") == shown


def tables_shown(root, question, files):
    model = stubborn("Your files do not say.")
    Agent(model, workspace=folder(root, files), attempts=3).ask(question)
    shown = (re.findall(r"CREATE TABLE (\w+)", request[-1].text) for request in model.requests)
    return [*dict.fromkeys(" ".join(names) for names in shown if names)]


def amounts(rows):
    return "Day,Amount\n" + "".join(f"2025-03-{n % 28 + 1:02},{n * 7 % 31}\n" for n in range(rows))


@pytest.mark.parametrize(
    ("question", "order"),
    [("What is my total amount?", ["stall", "fair"]), ("What is my total amount at the fair?", ["fair"])],
)
def test_tables_that_fit_alike_come_one_at_a_time_and_the_longer_first(question, order, tmp_path):
    shown = tables_shown(tmp_path, question, {"fair.csv": amounts(8), "stall.csv": amounts(80)})
    assert shown[: len(order)] == order


@pytest.mark.parametrize(("leaning", "shown"), [(3, (1, 0)), (0, (1, 1)), (-4, (0, 1))])
def test_table_and_note_come_together_only_in_doubt(leaning, shown):
    ranked = [Ranked(11, Profile("studio"), 0.5, 1), Ranked(10, Hit("terms.txt", 1, "Mugs go."), 0.5, 1)]
    first = views_for("Mugs?", ranked, leaning, is_personal=False, is_advice=False)[0]
    assert (len(first.tables), len(first.passages)) == shown


@pytest.mark.parametrize(("leaning", "is_tried"), [(7, True), (0, False)])
def test_second_table_is_tried_behind_a_note_only_for_a_question_on_rows(leaning, is_tried):
    note = Ranked(12, Hit("terms.txt", 1, "Mugs go."), 0.5, 1)
    ranked = [note, Ranked(8, Profile("studio"), 0.5, 1), Ranked(7, Profile("fair"), 0.5, 1)]
    views = views_for("Mugs?", ranked, leaning, is_personal=False, is_advice=False)
    assert any(table.name == "fair" for view in views for table in view.tables) == is_tried
