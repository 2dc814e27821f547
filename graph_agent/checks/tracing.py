"""Where each figure in an answer came from. Only those that were worked out or looked up are asked."""

import re
from collections.abc import Iterator

from graph_agent import prompts
from graph_agent.checks.non_answers import handed_over_call, imagined_call
from graph_agent.checks.verdicts import Check, Mark, SendBack, name_of
from graph_agent.checks.working import is_a_sum, read_working
from graph_agent.parsing import prose, times
from graph_agent.state import Source
from graph_agent.turn import Turn
from graph_agent.working.evidence import Evidence, as_text, evidence_in, is_conventional, states, unexplained, vouches
from graph_agent.working.numbers import Figure, find_figures
from graph_agent.working.questions import asks_about_own_things, asks_for_advice, spelled_numbers

SIGN_IN_WORDS = re.compile(
    r"\b(below|minus|negative|loss|los[te]|less|fewer|decreas|drop|f[ae]ll|down|ago\b|s before|short|owe"
    r"|over(dr| budget)|deficit|spen[dt]|pa(y|id)|cost|expens|debit|withdr|charge|went (on|out|to))",
    re.IGNORECASE,
)
ROW_NUMBERS = re.compile(r"\brows? \d+(?:, \d+)*(?: and \d+ more)?(?= \()")
LIST_ITEM = re.compile(r"^\s*(?:[-*•]|\d+[.)]) ", re.MULTILINE)


def _counts(turn: Turn, text: str) -> Iterator[Evidence]:
    """A short list can be counted by eye: the items of a result, and those that the answer itself lists."""
    listed = len(LIST_ITEM.findall(text)) or len(re.split(r",? and |, ", text.partition(": ")[2].partition(". ")[0]))
    for item in evidence_in(turn):
        if item.origin in ("tool", "file") and not item.computed:
            items = len(LIST_ITEM.findall(item.text)) or len(item.text.strip().splitlines())
            yield item._replace(text="; ".join(str(count) for count in (items, listed) if 1 < count <= 20))


def _evidence(turn: Turn, text: str) -> Iterator[Evidence]:
    """Earlier turns are read last, and only if they are needed."""
    known = evidence_in(turn)
    if not re.search(r"\brows?\b", f"{turn.question} {text}", re.IGNORECASE):  # "row 26" is a place, not an amount
        known = [
            item._replace(text=ROW_NUMBERS.sub("", item.text)) if item.origin == "tool" else item for item in known
        ]
    for item in known:
        others = [other for other in known if other is not item]
        numbers = list(find_figures(item.arguments)) if item.computed and re.search(r"\d", turn.question) else []
        strangers = unexplained(item.arguments, others, turn.question) if numbers else []
        if strangers and len(strangers) == len(numbers):  # calculator("200 + 200") works out nothing that was asked
            strangers = unexplained(item.arguments, [*_earlier(turn)], turn.question)
        yield item._replace(origin="arguments") if strangers and len(strangers) == len(numbers) else item
    yield from _counts(turn, text)


def _earlier(turn: Turn) -> Iterator[Evidence]:
    return (item for earlier in turn.earlier_turns() for item in evidence_in(earlier))


def _source(figure: Figure, turn: Turn, text: str, evidence: list[Evidence], *, is_operand: bool) -> Source | None:
    sentence = re.split(r"[.!?]\s|\n", text[: figure.start])[-1] + re.split(r"[.!?]\s|\n", text[figure.start :])[0]
    either_sign = is_operand or bool(SIGN_IN_WORDS.search(sentence)) or text[: figure.start].endswith("- ")

    def first_in(items: Iterator[Evidence] | list[Evidence]) -> Evidence | None:
        return next((i for i in items if vouches(i, figure, f"{turn.question}\n{text}", either_sign=either_sign)), None)

    if not (found := first_in(sorted(evidence, key=lambda item: item.origin == "arguments"))):
        put_in = first_in([Evidence("arguments", as_text(r["args"]), r["id"]) for r in reversed(turn.results)])
        calls = (item for item in evidence if put_in and item.call_id == put_in.call_id and item.computed)
        is_input = is_operand or any(not states(figure, call.text, "") for call in calls)
        # A new sum's result may equal an old one by chance, but an old result may go into a new sum.
        if is_input or not is_a_sum(turn, text, on_its_own=True):
            found = first_in(_earlier(turn))
        is_aside = "\n" in text[figure.end :] and bool(turn.results) and all("equation" in r for r in turn.results)
        if not found and (is_input or is_aside) and is_conventional(figure, turn.question):
            return None
        found = found or put_in
    return Source(number=figure.text, origin=found.origin if found else "nowhere", call_id=found and found.call_id)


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


def _figures(turn: Turn, text: str) -> Iterator[tuple[Figure, bool]]:
    """Those to trace, and whether each stands in the expression of a line that was run."""
    lines = [line.equation for line in read_working(turn, text).lines if line.holds and line.equation.end]
    start = 0
    if not _is_looked_up(turn, text) and not is_a_sum(turn, text):  # knowledge, unless it ends as working does
        conclusion = re.search(r"\n\W*\w+ ?:[^\n]*\Z", text) if lines else None
        start = conclusion.start() if conclusion else len(text)
    for figure in find_figures(prose.stated(text)):
        line = next((line for line in lines if line.start <= figure.start < line.end), None)
        is_claim = line and line.claim and line.claim.start <= figure.start
        in_the_middle = line and not is_claim and figure.start > line.equals  # checked against both ends
        is_a_label = re.fullmatch(times.WEEKDAY, figure.text, re.I) and not re.search(times.DATE, turn.question, re.I)
        if (figure.start >= start or is_claim) and not in_the_middle and not is_a_label:
            yield figure, bool(line) and not is_claim


def _tools_for_one_call(turn: Turn) -> list[str]:
    """To be called at once, where there is no method to find: a look-up, or a sum on a single number."""
    if _is_about_data(turn):
        return [*turn.setup.toolbox.look_ups]
    has_one_number = len([*find_figures(turn.question), *spelled_numbers(turn.question)]) == 1
    return [name for name, _ in turn.setup.toolbox.equation_readers] if has_one_number else []


def untraced_number(turn: Turn, text: str) -> SendBack | Mark | None:
    """A figure that nothing could have produced is asked for once more, and then marked."""
    if not (figures := list(_figures(turn, text))):
        return None
    evidence, sources, first_guess = list(_evidence(turn, text)), dict[str, Source](), None
    operands = {figure.text for figure, is_operand in figures if is_operand}
    for figure, _ in figures:
        source = sources.get(figure.text) or _source(figure, turn, text, evidence, is_operand=figure.text in operands)
        if source:
            sources[figure.text] = source
            is_a_guess = source["origin"] == "nowhere" or (source["origin"] == "arguments" and figure.text in operands)
            first_guess = first_guess or (figure if is_a_guess else None)
    replaced = [source["number"] for source in sources.values() if source["origin"] == "replaced"]
    notes = [f"{number} is from a result that you replaced in a rewind, not from the tool." for number in replaced]
    mark = Mark(list(sources.values()), tuple(notes))
    if not first_guess or not turn.tools:
        return mark
    kept = text[: text.rfind("\n", 0, first_guess.start) + 1]
    lines = read_working(turn, kept).lines
    computed = [line.output for line in lines] or [i.text for i in evidence[:1] if i.computed]
    has_results = computed or turn.attempts or turn.passages
    nudge = prompts.show_the_step(first_guess.text, computed[-1:]) if has_results else prompts.SHOW_THE_WORKING
    reason = f"no tool gave {first_guess.text}"
    if not turn.results and not turn.sources_of(text) and (tools := _tools_for_one_call(turn)):
        return SendBack(prompts.call_or_answer(tools), reason, otherwise=mark, offer="call")
    return SendBack(nudge, reason, otherwise=mark, kept=kept if lines else "")
