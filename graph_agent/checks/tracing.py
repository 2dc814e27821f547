"""Where each figure in an answer came from. Only those that were worked out or looked up are asked."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import product

from graph_agent import prompts
from graph_agent.checks.non_answers import handed_over_call, imagined_call
from graph_agent.checks.verdicts import Check, GoOn, Mark, SendBack, name_of
from graph_agent.checks.working import Line, is_a_sum, read_working
from graph_agent.parsing import prose, times
from graph_agent.state import Source
from graph_agent.turn import Turn
from graph_agent.working.evidence import (
    Evidence,
    as_text,
    has_without_its_scale,
    held_in,
    is_conventional,
    states,
    vouches,
)
from graph_agent.working.known import earlier_evidence, evidence_in, guessed_inputs, is_a_factor
from graph_agent.working.numbers import Figure, find_figures, fraction_at, reading
from graph_agent.working.questions import asks_about_own_things, asks_for_advice, spelled_numbers

SAYS_LESS = re.compile(
    r"\b(below|minus|negative|loss|los[te]|less|fewer|decreas|drop|f[ae]ll|down|ago\b|s before|short|owe"
    r"|over(dr| budget)|deficit|spen[dt]|pa(y|id)|cost|expens|debit|withdr|charge)",
    re.IGNORECASE,
)
SAYS_MORE = re.compile(r"\b(profit|gain|earn|receiv|income|surplus|saved|ahead|in credit)", re.IGNORECASE)
ASSUMING = re.compile(r"\b(assum\w+|suppos\w+|let's say)\b[^\n]{0,200}\Z", re.IGNORECASE)
# Of the calendar and of units, which may be assumed.
FIXED_COUNT = re.compile(r"[157]|12|24|28|3[01]|52|60|100|365(\.25)?|1,?000|1,?024|3\.14\d*")
ROW_NUMBER = re.compile(r"\brows? #|first # rows")  # with # for the figure
LIST_ITEM = re.compile(r"^\s*(?:[-*•]|\d+[.)]) ", re.MULTILINE)


def _counts(evidence: list[Evidence], text: str) -> Iterator[Evidence]:
    """A short list can be counted by eye: the items of a text that was read, and those that the answer lists."""
    listed = len(LIST_ITEM.findall(text)) or len(re.split(r",? and |, ", text.partition(": ")[2].partition(". ")[0]))
    for item in evidence:
        if item.origin in ("tool", "file") and not item.computed:
            is_a_query = "reading" in (item.facts or {})
            items = 0 if is_a_query else len(LIST_ITEM.findall(item.text)) or len(item.text.strip().splitlines())
            yield replace(item, text="; ".join(str(n) for n in (items, listed) if 1 < n <= 20), facts=None)


class Tracer:
    """Finds the source of each figure of one answer."""

    def __init__(self, turn: Turn, text: str, working: list[Line]) -> None:
        self.turn, self.text, self.guessed = turn, text, guessed_inputs(turn)
        known = [replace(item, origin="arguments") if self._is_idle(item) else item for item in evidence_in(turn)]
        if turn.opinions:  # each solution rests on its own working, and not on the guesses of one that was set aside
            own = {line.result.call_id for line in working} | {result["id"] for result in turn.own_results}
            known = [item for item in known if not item.computed or item.call_id in own]
        self.evidence = sorted([*known, *_counts(known, text)], key=lambda item: item.origin == "arguments")

    def _is_idle(self, item: Evidence) -> bool:
        """calculator("200 + 200") works out nothing that was asked."""
        guessed = {figure.text for figure in self.guessed.get(str(item.call_id), [])}
        inputs = {figure.text for figure in find_figures(item.arguments)}
        return bool(inputs) and inputs <= guessed and bool(re.search(r"\d", self.turn.question))

    def _vouching(self, items: Iterable[Evidence], figure: Figure, *, is_operand: bool) -> Iterator[Evidence]:
        before, after = self.text[: figure.start], self.text[figure.start :]
        sentence = re.split(r"[.!?]\s|\n", before)[-1] + re.split(r"[.!?]\s|\n", after)[0]
        says_more = bool(SAYS_MORE.search(sentence))
        says_less = is_operand or before.endswith("- ") or (bool(SAYS_LESS.search(sentence)) and not says_more)
        for item in items:
            is_outgoing = bool(item.facts and item.facts.get("outgoing")) and not says_more
            if vouches(item, figure, f"{self.turn.question}\n{self.text}", either_sign=says_less or is_outgoing) or (
                is_operand and has_without_its_scale(item, figure)
            ):
                yield item

    def _elsewhere(self, figure: Figure, *, is_operand: bool) -> Evidence | None:
        """For a figure that no evidence of this turn has. None if a method may simply bring it in."""
        turn = self.turn
        inputs = [Evidence("arguments", as_text(result["args"]), result["id"]) for result in reversed(turn.results)]
        put_in = next(self._vouching(inputs, figure, is_operand=is_operand), None)
        calls = (item for item in self.evidence if put_in and item.call_id == put_in.call_id and item.computed)
        is_input = is_operand or any(not states(figure, call) for call in calls)
        # A new sum's result may equal an old one by chance, but an old result may go into a new sum.
        may_be_old = is_input or not is_a_sum(turn, self.text, on_its_own=True)
        if may_be_old and (old := next(self._vouching(earlier_evidence(turn), figure, is_operand=is_operand), None)):
            return old
        is_aside = "\n" in self.text[figure.end :] and turn.has_only_working
        is_assumed = ASSUMING.search(self.text[: figure.start]) and not FIXED_COUNT.fullmatch(figure.text)
        is_brought_in = (is_conventional(figure, turn.question) and not is_assumed) or is_a_factor(turn, figure)
        if (is_input or is_aside) and is_brought_in:
            return None
        return put_in or Evidence("nowhere", "")

    def source(self, figure: Figure, line: Line | None, nth: int | None, *, is_operand: bool) -> Source | None:
        """`line` is the one whose value it is. Where the answer says a number several times, this is the `nth`."""
        vouching = list(self._vouching(self.evidence, figure, is_operand=is_operand))
        calls = [item for item in reversed(vouching) if item.origin == "tool"]
        own = [item for item in vouching if line and item.call_id == line.result.call_id and item in calls]
        in_turn = calls[nth : nth + 1] if nth is not None else []
        if not (found := next(iter(own + in_turn + vouching), None) or self._elsewhere(figure, is_operand=is_operand)):
            return None
        source = Source(number=figure.text, origin=found.origin, call_id=found.call_id, start=figure.start)
        if cell := found.cell_of(figure):
            source["cell"] = cell
        if found in vouching and (place := found.line_of(figure)):
            source["line"] = place
        return source

    def hidden_guesses(self, sources: list[Source]) -> list[Source]:
        """The guessed inputs of the results that the answer uses, where it does not show them."""
        used = [str(source["call_id"]) for source in sources if source["origin"] == "tool"]
        guesses = {figure.text: call_id for call_id in used for figure in self.guessed.get(call_id, [])}
        shown = {source["number"] for source in sources}
        return [
            Source(number=n, origin="arguments", call_id=call_id) for n, call_id in guesses.items() if n not in shown
        ]


def _was_sent_back(turn: Turn, check: Check) -> bool:
    return any(verdict.get("retry", {}).get("fault") == name_of(check) for verdict in turn.verdicts)


def _is_about_data(turn: Turn) -> bool:
    points_at_data = any("tool" in passage for passage in turn.passages) or _was_sent_back(turn, handed_over_call)
    is_for_a_look_up = bool(turn.setup.toolbox.look_ups) and (points_at_data or asks_about_own_things(turn.question))
    return is_for_a_look_up and not asks_for_advice(turn.question)


def _is_looked_up(turn: Turn, text: str) -> bool:
    """Or should have been."""
    made_a_call = any("equation" not in result for result in turn.results)
    return made_a_call or _was_sent_back(turn, imagined_call) or _is_about_data(turn) or bool(turn.sources_of(text))


def _apart(figure: Figure) -> Iterator[Figure]:
    """2 years and 3 months has no one value, so each of its counts is traced."""
    if figure.readings or not re.fullmatch(times.COMPOUND_LENGTH, figure.text, re.IGNORECASE):
        yield figure
        return
    for count in re.finditer(r"\d+(\.\d+)?", figure.text):
        yield Figure(count[0], figure.start + count.start(), figure.start + count.end(), (reading(Decimal(count[0])),))


def _with_fractions(turn: Turn, text: str) -> Iterator[Figure]:
    """5/6 is one figure where a calculation gave that value, and else two."""
    end = 0
    for figure in (part for whole in find_figures(text) for part in _apart(whole)):
        if figure.start >= end:
            fraction = fraction_at(text, figure.start)
            is_a_result = fraction and any(states(fraction, item) for item in evidence_in(turn) if item.computed)
            is_a_value = not re.match(r" ?[=≈]", text[figure.start + (fraction.end if fraction else 0) :])
            if fraction and is_a_result and is_a_value:
                figure = fraction._replace(start=figure.start, end=figure.start + fraction.end)
            end = figure.end
            yield figure


def _solves_its_equation(turn: Turn, text: str) -> bool:
    """The steps of algebra cannot be run, but its last value can be put into the question."""
    asked = re.search(
        r"([-+*/^()\d. ]*(?<![A-Za-z])([a-z])\b[-+*/^()\d. a-z]*?)=([-+*/^()\d. xyzn]*[\d)xyzn])", turn.question[-200:]
    )
    found = re.findall(rf"\b{asked[2]} ?= ?(-?[\d.]*\d)", text) if asked else []
    if not asked or not found:
        return False
    difference = re.sub(rf"(?<![a-z]){asked[2]}\b", f"({found[-1]})", f"({asked[1]}) - ({asked[3]})")
    left_over = turn.setup.toolbox.foresee_sum(difference)
    return left_over is not None and left_over.value == "0"


def _figures(turn: Turn, text: str, working: list[Line]) -> Iterator[tuple[Figure, Line | None, bool]]:
    """Those to trace, each with the line whose value it is, and whether it stands in a line's expression."""
    lines = [line for line in working if line.holds]
    start = 0
    if not _is_looked_up(turn, text) and not is_a_sum(turn, text):  # knowledge, unless it ends as working does
        conclusion = re.search(r"\n\W*\w+ ?:[^\n]*\Z", text) if lines else None
        start = conclusion.start() if conclusion else len(text)
    for figure in _with_fractions(turn, prose.stated(text)):
        run = next((line for line in lines if line.equation.start <= figure.start < line.equation.end), None)
        line = run and run.equation
        is_claim = line and line.claim and line.claim.start <= figure.start
        in_the_middle = line and not is_claim and figure.start > line.equals  # checked against both ends
        is_a_label = re.fullmatch(times.WEEKDAY, figure.text, re.I) and not re.search(times.DATE, turn.question, re.I)
        is_a_place = ROW_NUMBER.search(
            f"{text[max(0, figure.start - 6) : figure.start]}#{text[figure.end : figure.end + 5]}"
        )
        if (figure.start >= start or is_claim) and not in_the_middle and not is_a_label and not is_a_place:
            yield figure, run if is_claim else None, bool(line) and not is_claim


def _tools_for_one_call(turn: Turn) -> list[str]:
    """To be called at once, where there is no method to find: a look-up, or a sum on a single number."""
    if _is_about_data(turn):
        return [*turn.setup.toolbox.look_ups]
    has_one_number = len([*find_figures(turn.question), *spelled_numbers(turn.question)]) == 1
    return [name for name, _ in turn.setup.toolbox.equation_readers] if has_one_number else []


def _step_done_in_the_head(turn: Turn, guess: Figure, lines: list[Line], said: str) -> str:
    """The line for it, if the last result and one unused number give about that in just one way.

    That number is from the question, or after a query it may be a rate or a budget that was `said` before the guess.
    """
    rows = turn.last_query["data"]["rows"] if turn.last_query and not lines else []
    last = lines[-1].output if lines else str(rows[0][0]) if len(rows) == 1 == len(rows[0]) else ""
    if not guess.readings or not re.fullmatch(r"[\d.]+", last):
        return ""
    used = {value for line in lines for value in held_in(line.equation.expression).values} | {0, 1}
    givens = set(held_in(f"{turn.question}\n{said}" if rows else turn.question).values) - used
    givens -= {value for figure in find_figures(said) if figure.percent and rows for value, _ in figure.readings}
    forms = ["{last} / {given}", "{last} * {given}", *(["{last} - {given}", "{given} - {last}"] if rows else [])]
    steps = []
    for given, form in product(givens, forms):
        if found := turn.setup.toolbox.foresee_sum(step := form.format(last=last, given=given)):
            value = Decimal(found.value)
            if abs(value - guess.readings[0].value) <= abs(value) / 200:
                steps.append(prompts.next_step(step, found.value))
    return steps[0] if len(steps) == 1 else ""


def untraced_number(turn: Turn, text: str) -> SendBack | GoOn | Mark | None:
    """A figure that nothing could have produced is asked for once more, and then marked."""
    working = read_working(turn, text).lines
    if not (figures := list(_figures(turn, text, working))) or _solves_its_equation(turn, text):
        return None
    tracer, sources, first_guess = Tracer(turn, text, working), list[Source](), None
    operands = {figure.text for figure, _, is_operand in figures if is_operand}
    times_said, so_far = Counter(figure.text for figure, _, _ in figures), Counter[str]()
    for figure, line, _ in figures:
        nth = so_far[figure.text] if times_said[figure.text] > 1 and figure.text not in operands else None
        so_far[figure.text] += 1
        if source := tracer.source(figure, line, nth, is_operand=figure.text in operands):
            sources.append(source)
            is_a_guess = source["origin"] == "nowhere" or (source["origin"] == "arguments" and figure.text in operands)
            first_guess = first_guess or (figure if is_a_guess else None)
    replaced = dict.fromkeys(source["number"] for source in sources if source["origin"] == "replaced")
    notes = [f"{number} is from a result that you replaced in a rewind, not from the tool." for number in replaced]
    mark = Mark(sources + tracer.hidden_guesses(sources), tuple(notes))
    if not first_guess or not turn.tools:
        return mark
    kept = text[: text.rfind("\n", 0, first_guess.start) + 1]
    lines = read_working(turn, kept).lines
    if step := _step_done_in_the_head(turn, first_guess, lines, text[: first_guess.start]):
        return GoOn(kept + step, f"the model worked out {first_guess.text} in its head")
    computed = [line.output for line in lines] or [i.text for i in tracer.evidence[:1] if i.computed]
    has_results = computed or turn.attempts or turn.passages
    nudge = prompts.show_the_step(first_guess.text, computed[-1:]) if has_results else prompts.SHOW_THE_WORKING
    reason = f"no tool gave {first_guess.text}"
    # Said of any other figure, this makes a model plead that it lacks a fact which the question gives.
    opens_the_working = first_guess.text in operands and not lines and re.fullmatch(r"[\d,]+", first_guess.text)
    if (opens_the_working or ASSUMING.search(text[: first_guess.start])) and not turn.passages and not turn.attempts:
        return SendBack(prompts.ask_for_it(first_guess.text), reason, otherwise=mark, kept=kept if lines else "")
    has_looked = turn.queries or turn.attempts or turn.sources_of(kept)
    if not has_looked and any("table" in passage for passage in turn.passages):
        return SendBack(prompts.WRITE_THE_QUERY, reason, otherwise=mark)
    if not turn.results and not turn.sources_of(text) and (tools := _tools_for_one_call(turn)):
        return SendBack(prompts.call_or_answer(tools), reason, otherwise=mark, offer="call")
    return SendBack(nudge, reason, otherwise=mark, kept=kept if lines else "")
