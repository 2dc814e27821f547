"""A run in words, step by step. `show`, the notebook and the page all render these same entries."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from langchain_core.messages import BaseMessage, HumanMessage

from graph_agent.state import (
    Decision,
    ExecuteStep,
    ModelStep,
    Pending,
    Preview,
    Result,
    Retry,
    Source,
    State,
    StepRecord,
    ValidateStep,
    is_unverified,
)
from graph_agent.turn import Turn
from graph_agent.views.escaping import visible
from graph_agent.views.text import UNVERIFIED, annotated, call_text, repair_text

# Format 1 stored only these names. A later retry carries its reason.
FAULTS = {
    "malformed": "the server could not parse the model's call",
    "cut_off": "the reply was cut off at the token limit",
    "empty": "the reply was empty",
    "announced": "the reply spoke of a call but made none",
    "invented_tool": "the model invented a tool",
    "refused": "the model pleaded a lack of tools",
    "untraced": "the reply has a number that no tool gave",
    "no_tool_fits": "no tool fits the question",
    "invalid_call": "the call was not valid",
    "failed_call": "the call failed",
    "runaway": "the model keeps calling, with one request left",
    "stale": "the calculation was made before its number was converted",
    "unconverted": "the question mixes units, and nothing converted them",
    "repeated_call": "the call was a repeat",
}
OFFERS = {"tools": "any reply allowed", "call": "held to a schema", "answer": "only an answer allowed"}
ENDINGS = {"length": "cut off at the token limit", "stopped_early": "stopped early", "malformed": "not parsed"}


class Run(NamedTuple):
    thread: str
    state: State
    pending: list[Pending]
    decided: Sequence[Decision] = ()  # on the other calls of a reply that still waits
    undone: Mapping[str, str] = {}  # what `undo` said, by call


class Piece(NamedTuple):
    text: str
    step: int | None = None  # the one that gave this number
    is_marked: bool = False
    cell: str = ""  # the id of its cell on the page


class Fact(NamedTuple):
    label: str
    text: str
    tone: Literal["plain", "code", "good", "repair", "warn", "quiet", "answer"] = "plain"
    step: int | None = None  # another step that this one refers to
    pieces: Sequence[Piece] = ()  # the text again, cut at its numbers
    query: Result | None = None  # whose rows stand for the text, where a table can be shown
    lines: str = ""  # with a line's number after it, that line's id on the page


class Entry(NamedTuple):
    number: int
    node: str
    outcome: str  # the label of the edge that it leaves by, or "waiting", or "unfinished"
    questions: list[str]  # on the first step of a turn: its own, after any that the model never replied to
    summary: str
    facts: list[Fact]

    @property
    def question(self) -> str | None:
        return "\n".join(self.questions) or None

    def __str__(self) -> str:
        asked = [f"> {question}" for question in self.questions]
        facts = [f"{fact.label}: {fact.text}".replace("\n", "\n       ") for fact in self.facts]
        return "\n".join([*asked, "\n     ".join([f"{self.number:>3}. {self.node} ({self.outcome})", *facts])])


def reason_of(retry: Retry) -> str:
    return f"{retry['reason']} ({retry['fault']})" if "reason" in retry else FAULTS[retry["fault"]]


def _model_facts(step: ModelStep) -> Iterator[Fact]:
    for call in step["calls"]:
        yield Fact("Called", f"{call['name']} {call['arguments']}", "code")
    if step["text"] or not step["calls"]:
        yield Fact("Went on" if step.get("continued") else "Wrote", step["text"] or "(nothing)")
    if forks := step.get("forks"):
        nearly = (f"{step['text'][: fork['at']][-20:]}[{fork['token']}] at odds of {fork['odds']}" for fork in forks)
        yield Fact("Nearly wrote", "\n".join(" ".join(each.split()) for each in nearly), "quiet")
    if step["thinking"]:
        yield Fact("Thought", step["thinking"], "quiet")
    if step["ending"] in ENDINGS:
        yield Fact("Reply", ENDINGS[step["ending"]], "quiet" if step["ending"] == "stopped_early" else "warn")
    yield from (Fact("Note", note, "warn") for note in step["notes"])
    if step.get("by_code"):
        yield Fact("Request", "none: code wrote this", "quiet")
        return
    read = step["input_tokens"] or "uncounted"  # the server counts them in a last chunk
    cost = f"{read} tokens in, {step['output_tokens']} out, {step['seconds']:.1f} s"
    yield Fact("Request", f"{OFFERS[step['offer']]}; {cost}", "quiet")


class _Reader:
    """Goes through the steps in order, and remembers each call so that a later step can speak of it."""

    def __init__(self, undone: Mapping[str, str]) -> None:
        self.undone = undone
        self.calls: dict[str, str] = {}
        self.previews: dict[str, Preview] = {}
        self.reading = ""  # of the turn's latest query
        self.made_at: dict[str | None, int] = {}  # the step of each result, and of each file that was looked up

    def facts_of(self, step: StepRecord, number: int) -> Iterator[Fact]:
        if step["node"] == "model":
            return _model_facts(step)
        if step["node"] == "human_approval":
            return self.decisions(step["decisions"])
        self.previews |= step.get("previews", {})
        return self._verdict(step) if step["node"] == "validate" else self._results(step, number)

    def _verdict(self, step: ValidateStep) -> Iterator[Fact]:
        for call in step.get("calls", []):
            text = self.calls[call["id"]] = call_text(call["tool"], call["args"])
            if refusal := call["refusal"]:
                yield Fact(f"Refused ({refusal['kind']})", f"{text}\n{refusal['text']}", "warn")
            else:
                yield Fact(("Working" if "equation" in call else "Valid") + ", guarded" * call["guarded"], text, "code")
            yield from (Fact("Repaired", repair_text(repair), "repair") for repair in call["repairs"])
        if (retry := step.get("retry")) and "opinion" in retry:
            yield Fact("Set aside", retry["opinion"]["answer"])
            yield Fact("Solving again", retry["reason"], "quiet")
        elif retry:
            self.reading = "" if "view" in retry else self.reading
            label = {"sent back": "Sent back", "go on": "Cut"}.get(step["outcome"], "Fault")
            yield Fact(label, reason_of(retry), "repair" if label == "Cut" else "warn")
            if kept := retry.get("kept"):
                yield Fact("Kept", kept.strip())
            if step["outcome"] not in ("limit", "go on"):
                yield Fact("Next request", f"{OFFERS[retry['offer']]}. {retry['nudge']}".strip(), "quiet")
        if "answer" in step:
            pieces = [self._piece(text, source) for text, source in annotated(step["answer"], step.get("sources", []))]
            yield Fact("Answer", step["answer"], "answer", pieces=pieces)
            if self.reading:
                yield Fact("Reading", self.reading, "good")
            self.reading = ""
        yield from dict.fromkeys(map(self._source, step.get("sources", [])))
        yield from (Fact("Note", note, "warn") for note in step.get("notes", []))
        has_warned = step.get("notes") or any(map(is_unverified, step.get("sources", [])))
        if (checks := step.get("checks")) and (has_warned or "answer" not in step):
            yield Fact("Checks", ", ".join(checks), "quiet")

    def _piece(self, text: str, source: Source | None) -> Piece:
        if not source or source["origin"] in ("question", "reason"):
            return Piece(visible(text))
        cell = "-".join(map(str, ["cell", source["call_id"], *source["cell"]])) if "cell" in source else ""
        if "line" in source:
            cell = "-".join(map(str, ["line", self.made_at.get(source["call_id"]), *source["line"]]))
        return Piece(text, self.made_at.get(source["call_id"]), is_unverified(source), cell)

    def _source(self, source: Source) -> Fact:
        number, origin = source["number"], source["origin"]
        step, call = self.made_at.get(source["call_id"]), self.calls.get(source["call_id"] or "", source["call_id"])
        if origin in ("tool", "file"):
            return Fact(number, f"from {call or 'what was looked up'}", "good", step)
        if origin == "question":
            return Fact(number, "from your edit" if source["call_id"] else "from the question", "quiet")
        if origin == "reason":
            return Fact(number, "from the reason that you gave", "quiet")
        if origin == "replaced":
            return Fact(number, f"from the result that you replaced, of {call}", "warn", step)
        return Fact(number, UNVERIFIED + (f": the model put it into {call}" if call else ""), "warn", step)

    def decisions(self, decisions: Sequence[Decision]) -> Iterator[Fact]:
        for decision in decisions:
            call = self.calls[decision["call_id"]]
            if decision["type"] == "approve":
                yield Fact("Always approved" if decision.get("always") else "Approved", call, "good")
            elif decision["type"] == "edit":
                yield Fact("Edited", f"{call}\n→ {call_text(decision['tool'], decision['args'])}", "good")
            else:
                yield Fact("Rejected", f"{call}\n{decision.get('reason', '')}".strip(), "warn")
            if (preview := self.previews.get(decision["call_id"])) and preview["text"]:
                yield Fact("Shown before the edit" if decision["type"] == "edit" else "Shown", preview["text"], "code")

    def _results(self, step: ExecuteStep, number: int) -> Iterator[Fact]:
        for at, passage in enumerate(step.get("passages", [])):
            self.made_at[", ".join(passage["sources"])] = number
            view = passage.get("view", 0)
            label = f"Kept for attempt {view + 1}" if view else "Looked up"
            yield Fact(label, passage["text"], "quiet" if view else "plain", lines=f"line-{number}-{at}")
        if step.get("passages") == []:
            yield Fact("Looked up", "nothing matched the question", "quiet")
        if step["outcome"] == "results" and not step["results"] and "passages" not in step:
            yield Fact("Resumed", "after the limit, with as many model calls again", "quiet")
        for call_id in dict.fromkeys([*step.get("uncertain", []), *step.get("previews", {})]):
            if call_id in step.get("uncertain", []):
                yield Fact("May have run", f"{self.calls[call_id]} was cut short by a crash", "warn")
            else:
                yield Fact("Not run", f"{self.calls[call_id]}: the file has changed since it was shown", "warn")
        for result in step["results"]:
            self.made_at[result["id"]], is_ok = number, result["status"] == "ok"
            label = "Your result" if result.get("replaced") else "Result" if is_ok else result["status"].capitalize()
            yield Fact(
                label, result["output"], "good" if is_ok else "warn", query=result if "reading" in result else None
            )
            if result.get("reading"):
                self.reading = result["reading"]
                yield Fact("Reading", result["reading"], "good")
            yield Fact("Of", f"{call_text(result['tool'], result['args'])}, {result['seconds']:.2f} s", "quiet")
            if (preview := self.previews.get(result["id"])) and preview["text"] and is_ok:
                yield Fact("Change", preview["text"], "code")
            if result["id"] in self.undone:
                yield Fact("Undone", self.undone[result["id"]], "repair")
            yield from (Fact("Note", note, "warn") for note in result.get("notes", []))


def _entry(number: int, node: str, outcome: str, asked: Sequence[BaseMessage], facts: list[Fact]) -> Entry:
    facts = [fact._replace(text=visible(fact.text, exact=fact.tone == "code")) for fact in facts]
    summary = f"{facts[0].label}: {' '.join(facts[0].text[:200].split())}" if facts else outcome
    questions = [visible(message.text) for message in asked if isinstance(message, HumanMessage)]
    return Entry(number, node, outcome, questions, summary, facts)


def timeline(run: Run) -> list[Entry]:
    """An entry for each step, and then one for the approval that the run waits for, or for its unfinished end."""
    messages, steps = run.state.get("messages", []), run.state.get("steps", [])
    reader, entries, seen = _Reader(run.undone), [], 0
    for number, step in enumerate(steps, 1):
        facts = [*reader.facts_of(step, number)]
        entries.append(_entry(number, step["node"], step["outcome"], messages[seen : step["seen"]], facts))
        seen = step["seen"]
    if run.pending:
        facts = []
        for pending in run.pending:
            facts.append(Fact("Waits", call_text(pending["tool"], pending["args"]), "code"))
            facts += [Fact("Effect", pending["description"], "code")] * bool(pending["description"])
        entries.append(
            _entry(len(steps) + 1, "human_approval", "waiting", [], [*facts, *reader.decisions(run.decided)])
        )
    elif not Turn(run.state).finished:
        fact = Fact(
            "Unfinished",
            "The turn stands here, after a rewind, a failure or an interruption. Resume it to go on.",
            "warn",
        )
        entries.append(_entry(len(steps) + 1, "stopped", "unfinished", messages[seen:], [fact]))
    return entries
