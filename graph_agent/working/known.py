"""What a turn was told and has found, as evidence."""

import re
from collections.abc import Iterator
from decimal import Decimal

from graph_agent.files import changed_since
from graph_agent.state import Passage, Result
from graph_agent.turn import Turn, decisions_in
from graph_agent.working.evidence import Evidence, as_text, unexplained, vouches
from graph_agent.working.numbers import Figure, find_figures

FACTOR_DIGITS = 4  # 1.609 converts miles well enough, and 1.6 does not


def evidence_of(turn: Turn, result: Result) -> Evidence:
    found = turn.traits(result)
    origin = "replaced" if result.get("replaced") else "tool"
    facts = result if found.get("typed") else None
    return Evidence(origin, result["output"], result["id"], as_text(result["args"]), "computes" in found, facts)  # type: ignore[arg-type]


def _of_passage(turn: Turn, passage: Passage) -> Evidence:
    """Of a table's profile, only its dates and labels: the end of a range is no answer."""
    text, files = passage["text"], ", ".join(passage["sources"])
    if "tool" in passage:
        return Evidence("file", "; ".join(re.findall(r"'[^'\n]*'|\d{4}-\d\d-\d\d", text)), files)
    return Evidence("file", text, files, passage=turn.found.index(passage))


def _of_decisions(turn: Turn) -> Iterator[Evidence]:
    """The values that a person typed, without those that they left as the model wrote them."""
    written = {call["id"]: call["args"] for verdict in reversed(turn.verdicts) for call in verdict.get("calls", [])}
    for decision in decisions_in(turn.steps):
        kept = {figure.text for figure in find_figures(as_text(written[decision["call_id"]]))}
        changed = [figure.text for figure in find_figures(as_text(decision.get("args", {}))) if figure.text not in kept]
        yield Evidence("question", "; ".join(changed), decision["call_id"])
        yield Evidence("reason", decision.get("reason", ""), decision["call_id"])


def evidence_in(turn: Turn, *, if_unchanged: bool = False) -> list[Evidence]:
    """In falling order of credit. `if_unchanged` leaves out what was read from a file that has changed since."""

    def stands(read: Result | Passage) -> bool:
        return not (if_unchanged and changed_since(read.get("stamps", {})))

    def speaks(result: Result) -> bool:  # someone else's error may hold a fact, such as a status code
        return result["status"] == "ok" or (result["status"] == "failed" and not turn.traits(result).get("typed"))

    return [
        *(evidence_of(turn, result) for result in reversed(turn.results) if speaks(result) and stands(result)),
        Evidence("question", f"{turn.question}\n{turn.setup.system}"),
        *_of_decisions(turn),
        *(_of_passage(turn, passage) for passage in turn.passages if stands(passage)),
    ]


def earlier_evidence(turn: Turn) -> Iterator[Evidence]:
    return (item for earlier in turn.earlier_turns() for item in evidence_in(earlier, if_unchanged=True))


def is_a_factor(turn: Turn, figure: Figure) -> bool:
    """Whether it is the converter's own factor between two units that the question names."""
    toolbox = turn.setup.toolbox
    for found in filter(None, map(toolbox.foresee_sum, toolbox.conversions(turn.question[-1000:]))):
        true = Decimal(found.value)
        if any(abs(value - true) <= true.scaleb(1 - FACTOR_DIGITS) / 2 for value, _ in figure.readings):
            return True
    return False


def guessed_inputs(turn: Turn) -> dict[str, list[Figure]]:
    """By call: the numbers from the model's own head that went into it, or into a result that it builds on."""
    given = [item for item in evidence_in(turn) if not item.computed]
    computed, guessed = list[Evidence](), dict[str, list[Figure]]()
    for result in (r for r in turn.results if r["status"] == "ok" and turn.traits(r).get("computes")):
        item = evidence_of(turn, result)
        strangers = unexplained(item.arguments, given + computed, turn.question)
        before = [*earlier_evidence(turn)] if strangers else []
        strangers = [figure for figure in strangers if unexplained(figure.text, before, turn.question)]
        guessed[result["id"]] = [figure for figure in strangers if not is_a_factor(turn, figure)]
        for figure in unexplained(item.arguments, given, turn.question):
            used = [guessed[str(earlier.call_id)] for earlier in computed if vouches(earlier, figure, either_sign=True)]
            guessed[result["id"]] += sorted(used, key=len)[0] if used else []
        computed.append(item)
    return guessed
