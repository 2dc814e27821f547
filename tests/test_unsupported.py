"""An answer about a table, with no query behind it, is never shown as plain fact."""

import pytest
from rig import ask, folder, warned

TILL = "Day,Name,Amount\n2026-03-02,Oak,12.50\n2026-04-09,Elm,8.25\n"


@pytest.mark.parametrize(
    ("question", "reply", "is_warned"),
    [("Did Oak or Elm take more?", "Elm took more.", True), ("Is oak a hardwood?", "Yes, it is.", False)],
)
def test_winner_with_no_query_behind_it_is_no_plain_fact(question, reply, is_warned, tmp_path):
    desk = folder(tmp_path, {"till.csv": TILL})
    assert warned(ask(question, reply, workspace=desk)) == is_warned


@pytest.mark.parametrize(("reply", "is_warned"), [("Elm took more.", True), ("Oak opens on Sundays.", False)])
def test_guess_is_no_plain_fact_after_the_model_has_gone_on_to_the_notes(reply, is_warned, tmp_path):
    desk = folder(tmp_path, {"till.csv": TILL, "note.txt": "Oak opens on Sundays."})
    result = ask("Did Oak or Elm take more?", "The table has no column for stalls.", reply, workspace=desk, attempts=3)
    assert (result.answer, warned(result)) == (reply, is_warned)
