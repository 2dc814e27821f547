"""A run in words, step by step. `show`, the notebook and the page all render these same entries."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from langchain_core.messages import HumanMessage

from graph_agent.state import ApprovalStep, ExecuteStep, Fault, ModelStep, Pending, State, StepRecord, ValidateStep
from graph_agent.views.escaping import visible
from graph_agent.views.text import UNVERIFIED, call_text

FAULTS: dict[Fault, str] = {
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
OFFERS = {"tools": "tools on offer", "call": "only a call allowed", "answer": "no tools on offer"}
ENDINGS = {"length": "cut off at the token limit", "stopped_early": "stopped early", "malformed": "not parsed"}
REPAIRS = {
    "tool_name": "Repaired the name",
    "arguments": "Repaired the arguments",
    "argument_type": "Repaired a type",
    "percent": "Restored a percent sign",
    "factor": "Restored a conversion factor",
    "rounded_number": "Restored a rounded result",
}


class Run(NamedTuple):
    thread: str
    state: State
    pending: list[Pending]


class Fact(NamedTuple):
    label: str
    text: str
    tone: Literal["plain", "code", "good", "warn", "quiet"] = "plain"
    step: int | None = None  # another step that this one refers to


class Entry(NamedTuple):
    number: int
    node: str
    outcome: str  # the label of the edge that it leaves by, or "waiting"
    question: str | None  # on the first step of a turn
    summary: str
    facts: list[Fact]

    def __str__(self) -> str:
        asked = [f"> {self.question}"] if self.question else []
        facts = [f"{fact.label}: {fact.text}".replace("\n", "\n       ") for fact in self.facts]
        return "\n".join([*asked, "\n     ".join([f"{self.number:>3}. {self.node} ({self.outcome})", *facts])])


def _model_facts(step: ModelStep) -> Iterator[Fact]:
    for call in step["calls"]:
        yield Fact("Called", f"{call['name']} {call['arguments']}", "code")
    if step["text"] or not step["calls"]:
        yield Fact("Wrote", step["text"] or "(nothing)")
    if step["thinking"]:
        yield Fact("Thought", step["thinking"], "quiet")
    if step["ending"] in ENDINGS:
        yield Fact("Reply", ENDINGS[step["ending"]], "warn")
    yield from (Fact("Note", note, "warn") for note in step["notes"])
    cost = f"{step['input_tokens']} tokens in, {step['output_tokens']} out, {step['seconds']:.1f} s"
    yield Fact("Request", f"{OFFERS[step['offer']]}; {cost}", "quiet")


def _validate_facts(step: ValidateStep, ran: dict[str | None, tuple[int, str]]) -> Iterator[Fact]:
    for call in step.get("calls", []):
        text = call_text(call["tool"], call["args"])
        if refusal := call["refusal"]:
            yield Fact("Refused", f"{text}\n{refusal['text']}", "warn")
        else:
            yield Fact("Valid, guarded" if call["guarded"] else "Valid", text, "code")
        for repair in call["repairs"]:
            if repair["kind"] == "text_call":
                yield Fact("Rescued", "the call was written as text", "good")
            else:
                yield Fact(REPAIRS[repair["kind"]], f"{repair['before']} → {repair['after']}", "good")
    if retry := step.get("retry"):
        yield Fact("Sent back" if step["outcome"] == "sent back" else "Fault", FAULTS[retry["fault"]], "warn")
        if step["outcome"] != "limit":
            yield Fact("Next request", f"{OFFERS[retry['offer']]}. {retry['nudge']}".strip(), "quiet")
    if "answer" in step:
        yield Fact("Answer", step["answer"])
    for source in step.get("sources", []):
        number, call_made = ran.get(source["call_id"], (None, "a tool"))
        if source["origin"] == "tool":
            yield Fact(source["number"], f"from {call_made}", "good", number)
        elif source["origin"] == "question":
            yield Fact(source["number"], "from your edit" if source["call_id"] else "from the question", "quiet")
        else:
            supplied = f": the model put it into {call_made}" if source["origin"] == "arguments" else ""
            yield Fact(source["number"], UNVERIFIED + supplied, "warn", number)
    yield from (Fact("Note", note, "warn") for note in step.get("notes", []))


def _approval_facts(step: ApprovalStep, calls: dict[str, str]) -> Iterator[Fact]:
    for decision in step["decisions"]:
        call = calls[decision["call_id"]]
        if decision["type"] == "approve":
            yield Fact("Always approved" if decision.get("always") else "Approved", call, "good")
        elif decision["type"] == "edit":
            yield Fact("Edited", f"{call}\n→ {call_text(decision['tool'], decision['args'])}", "good")
        else:
            yield Fact("Rejected", f"{call}\n{decision.get('reason', '')}".strip(), "warn")


def _execute_facts(step: ExecuteStep, calls: dict[str, str]) -> Iterator[Fact]:
    for call_id in step.get("uncertain", []):
        yield Fact("May have run", f"{calls[call_id]} was cut short by a crash", "warn")
    for result in step["results"]:
        label = "Your result" if result.get("replaced") else "Result" if result["status"] == "ok" else result["status"]
        yield Fact(label.capitalize(), result["output"], "good" if result["status"] == "ok" else "warn")
        yield Fact("Of", f"{call_text(result['tool'], result['args'])}, {result['seconds']:.2f} s", "quiet")


def _entry(number: int, node: str, outcome: str, question: str | None, facts: list[Fact]) -> Entry:
    facts = [fact._replace(text=visible(fact.text, exact=fact.tone == "code")) for fact in facts]
    summary = f"{facts[0].label}: {' '.join(facts[0].text[:200].split())}" if facts else outcome
    return Entry(number, node, outcome, question and visible(question), summary, facts)


def timeline(run: Run) -> list[Entry]:
    messages, steps = run.state.get("messages", []), run.state.get("steps", [])
    calls: dict[str, str] = {}
    ran: dict[str | None, tuple[int, str]] = {}

    def facts_of(step: StepRecord, number: int) -> Iterator[Fact]:
        if step["node"] == "model":
            return _model_facts(step)
        if step["node"] == "validate":
            calls.update({call["id"]: call_text(call["tool"], call["args"]) for call in step.get("calls", [])})
            return _validate_facts(step, ran)
        if step["node"] == "human_approval":
            return _approval_facts(step, calls)
        ran.update({result["id"]: (number, calls[result["id"]]) for result in step["results"]})
        return _execute_facts(step, calls)

    entries, seen = [], 0
    for number, step in enumerate(steps, 1):
        asked = [message.text for message in messages[seen : step["seen"]] if isinstance(message, HumanMessage)]
        entries.append(
            _entry(number, step["node"], step["outcome"], "\n".join(asked) or None, [*facts_of(step, number)])
        )
        seen = step["seen"]
    if run.pending:
        waiting = [
            Fact(label, text, "code")
            for pending in run.pending
            for label, text in (
                ("Waits", call_text(pending["tool"], pending["args"])),
                ("Effect", pending["description"]),
            )
            if text
        ]
        entries.append(_entry(len(steps) + 1, "human_approval", "waiting", None, waiting))
    return entries
