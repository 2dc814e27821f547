"""The graph's state: the conversation, and a record of each step that made it.

Both lists only grow. Counters and routes are read from the steps of the current turn, so nothing needs resetting,
a view needs only the latest state, and a rewind is a shorter copy. All of it is LangChain messages and plain data.
"""

from collections.abc import Sequence
from itertools import takewhile
from typing import Annotated, Any, Literal, NotRequired

from langchain_core.messages import AnyMessage, BaseMessage, HumanMessage, convert_to_messages
from langgraph.channels.delta import DeltaChannel
from typing_extensions import TypedDict

FORMAT_VERSION = 3
# A snapshot stores a whole list again, and a read replays the writes since the last one.
TURNS_PER_SNAPSHOT = 80  # a turn with one call writes messages three times and steps five times
SHOWN_ROWS = 50  # of a result, to the model
KEPT_ROWS = 1000  # of a result, with its step
KEPT_CHARACTERS = 200_000  # of a result's text, and of its data as JSON

# How each node can end. These are the labels of the graph's edges.
Verdict = Literal["calls", "needs a yes", "sent back", "go on", "answer", "limit"]
Decided = Literal["decided", "edited"]
Executed = Literal["results", "working", "may have run", "file changed", "limit"]

Offer = Literal["tools", "call", "answer"]
"""What a request allows: any reply; only a well-formed call or an answer, by a schema; only an answer."""
Status = Literal["ok", "invalid", "failed", "rejected", "unknown"]
StopReason = Literal["final_answer", "max_iterations", "needs_approval"]
Origin = Literal["tool", "file", "question", "reason", "replaced", "arguments", "nowhere"]


class Settings(TypedDict, total=False):
    """What rebuilds a thread's model and tools in another process. Paths are absolute; there are no keys."""

    model: str
    model_object: bool  # `model` is the class of an object given in Python, which cannot be rebuilt
    embedded: bool
    context: int
    system: str
    think: bool
    max_iterations: int
    attempts: int
    embedding_model: str
    tools: list[str]
    ask_before: list[str]
    trust: list[str]
    workspace: str
    sqlite: str
    tools_from: list[str]
    mcp: str


class RawCall(TypedDict):
    name: str
    arguments: str  # as JSON text, which stores whatever the model wrote


class Repair(TypedDict):
    kind: str  # text_call, tool_name, arguments, argument_type or query; format 1 had more
    before: str
    after: str


class Refusal(TypedDict):
    kind: str  # unknown_tool, bad_arguments, rejected, or the name of a check
    text: str


class Term(TypedDict):
    """A rate or a limit in a note, which the question joins to a total of a table."""

    sentence: str
    measure: str  # what a rate is of. A limit has none


class Call(TypedDict):
    id: str
    tool: str
    args: dict[str, Any]
    repairs: list[Repair]
    guarded: bool
    refusal: Refusal | None  # a refused call gets this as its result and never runs
    equation: NotRequired[str]  # the expression in the model's working that it stands for
    instead_of: NotRequired[str]
    written: NotRequired[str]  # the reply with a code block that it stands for
    term: NotRequired[Term]  # that is still to be applied to that query's total


class Source(TypedDict):
    number: str
    origin: Origin
    call_id: str | None  # or the name of the file
    start: NotRequired[int]  # its place in the answer; an input that the answer only rests on has none
    cell: NotRequired[list[int]]  # its row and column in the call's rows
    line: NotRequired[list[int]]  # its passage's place among those looked up, and its line in that


class Opinion(TypedDict):
    """One attempt's answer, as the checks left it."""

    answer: str
    sources: list[Source]
    notes: list[str]


class Retry(TypedDict):
    """Why the next request is not an ordinary one, and what it says to the model."""

    fault: str  # the name of the check, or what was wrong with the reply
    offer: Offer
    nudge: str
    reason: NotRequired[str]  # for the user
    kept: NotRequired[str]  # the start of the reply, which the model goes on from
    view: NotRequired[int]  # the question is asked afresh, with these passages
    opinion: NotRequired[Opinion]  # this answer is set aside, and the question is solved again


class Decision(TypedDict):
    type: Literal["approve", "reject", "edit"]
    call_id: str
    reason: NotRequired[str]
    always: NotRequired[bool]
    tool: NotRequired[str]
    args: NotRequired[dict[str, Any]]


class Quantity(TypedDict):
    value: str  # exact: a decimal number, an ISO date or a 24-hour time
    unit: str  # date, time, a unit's name, or empty


class Rows(TypedDict):
    columns: list[str]
    rows: list[list[Any]]
    complete: bool


class Facts(TypedDict, total=False):
    """What a tool says about its result, beside the text that the model sees."""

    data: Any  # a Quantity or Rows; of someone else's tool, its artifact
    also: list[str]  # other exact values that the text states, such as the total of a list
    sources: list[str]  # the files and tables that it read
    stamps: dict[str, str]  # of those files, by path, to tell when the result is out of date
    notes: list[str]  # doubts that the user must see, whatever the model says
    reading: str  # what a query computed, in words
    behind: Rows  # the first of the rows that went into it
    remarks: list[str]  # what code adds to the answer, such as the rows that it left out
    nothing: str  # said in place of an answer, since the query found nothing
    is_absent: bool  # because its table lacks a value or a period that it looked for
    outgoing: bool  # its negative numbers are money going out


class Result(Facts):
    id: str
    tool: str
    args: dict[str, Any]
    output: str
    status: Status
    repairs: list[Repair]
    seconds: float
    replaced: NotRequired[bool]  # by a person, in a rewind
    equation: NotRequired[str]
    written: NotRequired[str]
    term: NotRequired[Term]
    instead_of: NotRequired[str]  # the wrong value that the model gave that equation
    check: NotRequired[str]  # the one that refused it


class Passage(TypedDict):
    """Looked up for the model before it replied."""

    text: str
    sources: list[str]
    tool: NotRequired[str]  # the passage only says where the answer may be, and this tool can get it
    page: NotRequired[int]  # of a PDF
    is_a_part: NotRequired[bool]  # its document has more, or has others like it, that are not shown
    nearest: NotRequired[str]  # where it is the likeliest source, its line that is nearest in meaning
    table: NotRequired[str]  # the first that it describes
    label: NotRequired[str]  # that table as the user knows it, such as by its file
    headings: NotRequired[list[str]]  # its own columns, in words
    named: NotRequired[list[str]]  # the values of that table that the question names
    told: NotRequired[list[str]]  # what the user has said about it
    strangers: NotRequired[list[str]]  # the things that the question names and that table does not have
    by_meaning: NotRequired[bool]  # nor anything near them in meaning
    has_moved_on: NotRequired[bool]  # a follow-up came here from another source, and brought only what is named
    term: NotRequired[Term]
    view: NotRequired[int]  # the attempt that it is shown in, counted from 0
    notes: NotRequired[list[str]]  # doubts about how its file was read
    stamps: NotRequired[dict[str, str]]


def term_in(passages: Sequence[Passage]) -> Term | None:
    return next((passage["term"] for passage in passages if "term" in passage), None)


class Preview(TypedDict):
    """What a guarded call would do, as it is shown to the person who decides."""

    text: str
    files: dict[str, str]  # a digest of each file that it would change, as the file then was
    failure: NotRequired[str]
    reach: NotRequired[dict[str, int]]  # how many rows each of its effects would touch


class Pending(TypedDict):
    id: str
    tool: str
    args: dict[str, Any]
    description: str  # a diff, or a warning that the call may already have run


class Fork(TypedDict):
    """A place where the model nearly wrote something else."""

    at: int  # in the reply's text
    token: str
    odds: float  # against the token that it wrote, so at most 1


class _Step(TypedDict):
    seen: int  # how many messages there were when the step began


class ModelStep(_Step):
    """The reply as it came, before any repair."""

    node: Literal["model"]
    outcome: Literal["reply"]
    offer: Offer
    reply_id: str
    continued: NotRequired[bool]  # it is the rest of the reply before it
    by_code: NotRequired[bool]  # no model was asked, since the user gave the query
    as_json: NotRequired[bool]  # it was asked to write its call or answer as JSON
    text: str
    forks: NotRequired[list[Fork]]  # of a reply with a query, where the server gives its odds
    thinking: str
    calls: list[RawCall]
    ending: Literal["complete", "length", "stopped_early", "malformed"]
    notes: list[str]
    input_tokens: int
    output_tokens: int
    seconds: float


class ValidateStep(_Step):
    node: Literal["validate"]
    outcome: Verdict
    calls: NotRequired[list[Call]]
    retry: NotRequired[Retry]
    answer: NotRequired[str]
    sources: NotRequired[list[Source]]
    notes: NotRequired[list[str]]
    checks: NotRequired[list[str]]  # the names of those that warned, or asked for these calls
    previews: NotRequired[dict[str, Preview]]


class ApprovalStep(_Step):
    node: Literal["human_approval"]
    outcome: Decided
    decisions: list[Decision]


class ExecuteStep(_Step):
    node: Literal["execute"]
    outcome: Executed
    results: list[Result]
    uncertain: NotRequired[list[str]]  # ids of calls that a crash cut short
    previews: NotRequired[dict[str, Preview]]  # of the calls to be asked about again
    passages: NotRequired[list[Passage]]
    seconds: NotRequired[float]  # of looking them up


StepRecord = ModelStep | ValidateStep | ApprovalStep | ExecuteStep


def _add_messages(messages: list[BaseMessage], writes: Sequence[Any]) -> list[BaseMessage]:
    """Append, skipping those that a client sends again along with its new question."""
    known = {message.id for message in messages}
    merged = list(messages)
    for write in writes:
        for given in write if isinstance(write, list) else [write]:
            message = given if isinstance(given, BaseMessage) else convert_to_messages([given])[0]
            if message.id is None or message.id not in known:
                known.add(message.id)
                merged.append(message)
    return merged


def _add_steps(steps: list[StepRecord], writes: Sequence[list[StepRecord]]) -> list[StepRecord]:
    return [*steps, *(step for write in writes for step in write)]


class Input(TypedDict, total=False):
    # Questions come from the caller, answers from validate, calls and their results from execute.
    messages: Annotated[list[AnyMessage], DeltaChannel(_add_messages, snapshot_frequency=3 * TURNS_PER_SNAPSHOT)]
    settings: Settings  # written by Agent


class Steps(TypedDict, total=False):
    # Each node appends one record, of the type that bears its name.
    steps: Annotated[list[StepRecord], DeltaChannel(_add_steps, snapshot_frequency=5 * TURNS_PER_SNAPSHOT)]


class State(Input, Steps, total=False):
    format_version: int  # written by model


def is_unverified(source: Source) -> bool:
    return source["origin"] in ("arguments", "nowhere")


def messages_added(step: StepRecord) -> int:
    """Working adds none: its equations are in the answer."""
    ending = step["outcome"] in ("answer", "limit")
    if step["node"] == "execute" and step["results"] and step["outcome"] != "working":
        return 1 + len(step["results"]) + ending
    return ending


def question_index(messages: Sequence[BaseMessage]) -> int:
    return next((i for i in reversed(range(len(messages))) if isinstance(messages[i], HumanMessage)), -1)


def turn_steps(state: State) -> list[StepRecord]:
    """The steps since the latest question."""
    asked_at = question_index(state.get("messages", []))
    return list(takewhile(lambda step: step["seen"] > asked_at, reversed(state.get("steps", []))))[::-1]
