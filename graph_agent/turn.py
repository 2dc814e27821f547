"""What the steps of the current turn add up to."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from graph_agent.config import DEFAULT_MAX_ITERATIONS
from graph_agent.parsing.words import draws_on
from graph_agent.state import (
    Call,
    Decision,
    ModelStep,
    Opinion,
    Preview,
    Result,
    Retry,
    State,
    StepRecord,
    question_index,
    term_in,
    turn_steps,
)
from graph_agent.tools.base import Traits, traits
from graph_agent.tools.toolbox import Toolbox

REMEMBERED_TURNS = 20


class Setup(NamedTuple):
    """What a graph was built with."""

    toolbox: Toolbox
    max_iterations: int = DEFAULT_MAX_ITERATIONS
    system: str = ""
    attempts: int = 1


NO_SETUP = Setup(Toolbox([]))


def decisions_in(steps: Iterable[StepRecord]) -> Iterator[Decision]:
    return (decision for step in steps if step["node"] == "human_approval" for decision in step["decisions"])


def results_in(steps: Iterable[StepRecord]) -> list[Result]:
    return [result for step in steps if step["node"] == "execute" for result in step["results"]]


def kept_by(retry: Retry | None) -> str:
    """The start of the next reply."""
    return retry.get("kept", "") if retry else ""


def joined(kept: str, rest: str) -> str:
    said = set(kept.splitlines()) - {""}
    return (kept + "".join(line for line in rest.splitlines(keepends=True) if line.rstrip() not in said)).strip()


class Turn:
    """A reading of the state from the latest question on."""

    def __init__(self, state: State, setup: Setup = NO_SETUP) -> None:
        self.state, self.setup = state, setup
        self.tools, self.schemas = setup.toolbox.tools, setup.toolbox.schemas
        self.messages = state.get("messages", [])
        self.steps = turn_steps(state)
        self.replies: list[ModelStep] = [step for step in self.steps if step["node"] == "model"]
        self.verdicts = [step for step in self.steps if step["node"] == "validate"]
        runs = [step for step in self.steps if step["node"] == "execute"]
        self.results = results_in(runs)
        self.found = [passage for run in runs for passage in run.get("passages", [])]
        # Each attempt begins afresh: with another view of the user's data, or as another solution of a sum.
        self.restarts = [step for step in self.verdicts if step.get("retry", {}).keys() & {"view", "opinion"}]
        self.view = max((step["retry"].get("view", 0) for step in self.restarts), default=0)
        self.opinions = [step["retry"]["opinion"] for step in self.restarts if "opinion" in step["retry"]]
        self.passages = [passage for passage in self.found if passage.get("view", 0) == self.view]
        self.own_results = results_in(self.steps[self.steps.index(self.restarts[-1]) if self.restarts else 0 :])
        self.queries = [result for result in self.own_results if "reading" in result or "written" in result]
        self.draft = Opinion(answer="", sources=[], notes=[])  # the present reply, as validate's checks have left it
        # The model's own calls that ran. validate adds those of the present reply as it clears them.
        self.attempts: list[Call | Result] = [
            result
            for result in (self.own_results if self.opinions else self.results)
            if result["status"] in ("ok", "failed", "unknown") and "equation" not in result
        ]

    @cached_property
    def question(self) -> str:
        return self.messages[question_index(self.messages)].text if self.messages else ""

    def earlier_turns(self) -> Iterator["Turn"]:
        """The latest first."""
        turn = self
        for _ in range(REMEMBERED_TURNS):
            if (asked_at := question_index(turn.messages)) <= 0:
                return
            steps = turn.state.get("steps", [])
            turn = Turn(
                {"messages": turn.messages[:asked_at], "steps": steps[: len(steps) - len(turn.steps)]}, self.setup
            )
            yield turn

    @property
    def iterations(self) -> int:
        return sum(not reply.get("continued") and not reply.get("by_code") for reply in self.replies)

    @property
    def calls_left(self) -> int:
        """Going on after the limit brings a fresh allowance."""
        limits = sum(step["outcome"] == "limit" for step in self.steps)
        return self.setup.max_iterations * (1 + limits) - self.iterations

    @property
    def has_another_view(self) -> bool:
        """Of the user's data, with room to query it and to answer."""
        is_allowed = self.view + 1 < self.setup.attempts and self.calls_left >= 1
        following = [passage for passage in self.found if passage.get("view") == self.view + 1]
        needs = 2 if any("table" in passage for passage in following) else 1
        return bool(following) and is_allowed and self.calls_left >= needs

    @property
    def has_only_working(self) -> bool:
        """Something ran, and all of it was an equation."""
        return bool(self.results) and all("equation" in result for result in self.results)

    @property
    def told(self) -> list[str]:
        """The user's instructions, and what they have said about the tables that are shown."""
        return [self.setup.system, *(fact for passage in self.passages for fact in passage.get("told", []))]

    @property
    def last_query(self) -> Result | None:
        return next((result for result in reversed(self.queries) if "reading" in result), None)

    @property
    def finished(self) -> bool:
        return bool(self.steps) and self.steps[-1]["outcome"] in ("answer", "limit")

    @property
    def stopped_in_progress(self) -> bool:
        """It met the limit while its calls were still bringing results."""
        runs = [step for step in self.steps[-4:] if step["node"] == "execute"]
        is_stopped = bool(self.steps) and self.steps[-1]["outcome"] == "limit"
        return is_stopped and any(result["status"] == "ok" for run in runs for result in run["results"])

    @property
    def retry(self) -> Retry | None:
        """What the latest verdict asks of the next request."""
        return self.verdicts[-1].get("retry") if self.verdicts else None

    @property
    def text(self) -> str:
        """The latest reply, after the lines that it went on from. A model that starts over does not say them twice."""
        kept, text = "", ""
        for step in self.steps:
            if step["node"] == "validate":
                kept = kept_by(step.get("retry"))
            elif step["node"] == "model":
                text = joined(kept, step["text"])
        return text

    def may_send_back(self, fault: str) -> bool:
        """Once for each fault, and once more after each new result. A second opinion is not worth that."""
        if self.opinions:
            return False
        for step in reversed(self.steps):
            if (
                step["node"] == "validate"
                and step["outcome"] != "go on"
                and step.get("retry", {}).get("fault") == fault
            ):
                return False
            if (
                step["node"] == "execute"
                and step["outcome"] == "results"
                and any(r["status"] == "ok" for r in step["results"])
            ):
                break
        return self.calls_left > 0

    def traits(self, call: Call | Result) -> Traits:
        return traits(self.tools.get(call["tool"]))

    def is_same(self, one: Call | Result, other: Call | Result) -> bool:
        def essence(call: Call | Result) -> dict[str, Any]:
            respaced = self.traits(call).get("computes")  # a model that repeats a sum often respaces it
            return {k: v.replace(" ", "") if respaced and isinstance(v, str) else v for k, v in call["args"].items()}

        return one["tool"] == other["tool"] and essence(one) == essence(other)

    def stands(self, result: Result) -> bool:
        """It worked, and is not a query of an attempt that was given up."""
        return result["status"] == "ok" and ("reading" not in result or result in self.queries)

    def sources_of(self, answer: str) -> list[str]:
        """The files and tables that its calls read, and those of the passages that it draws on."""
        read = [name for result in self.results if self.stands(result) for name in result.get("sources", [])]
        has_a_term = bool(read and term_in(self.passages))
        used = (passage for passage in self.passages if has_a_term or draws_on(self.question, answer, passage["text"]))
        return list(dict.fromkeys([*read, *(name for passage in used for name in passage["sources"])]))

    @property
    def calls(self) -> list[Call]:
        """Those of the latest reply that validate has judged."""
        return self.verdicts[-1].get("calls", []) if self.verdicts else []

    @property
    def open_calls(self) -> list[Call]:
        answered = {result["id"] for result in self.results}
        return [call for call in self.calls if call["id"] not in answered]

    def decisions_on(self, call: Call | Result) -> list[Decision]:
        return [decision for decision in decisions_in(self.steps) if decision["call_id"] == call["id"]]

    def was_rejected(self, call: Call | Result) -> bool:
        return any(decision["type"] == "reject" for decision in self.decisions_on(call))

    def was_edited(self, call: Call) -> bool:
        return any(decision["type"] == "edit" for decision in self.decisions_on(call)[-1:])

    def previews_of(self, call: Call) -> list[Preview]:
        steps = (step for step in self.steps if step["node"] == "validate" or step["node"] == "execute")
        return [step["previews"][call["id"]] for step in steps if call["id"] in step.get("previews", {})]

    def was_cut_short(self, call: Call) -> bool:
        return any(call["id"] in step.get("uncertain", []) for step in self.steps if step["node"] == "execute")

    def may_have_run(self, call: Call) -> bool:
        """A crash cut this call short, or the same call timed out."""
        same = (r for r in self.results if (r["tool"], r["args"]) == (call["tool"], call["args"]))
        return self.was_cut_short(call) or any(result["status"] == "unknown" for result in same)

    def needs_decision(self, call: Call) -> bool:
        if not call["guarded"] or call["refusal"]:
            return False
        for step in reversed(self.steps):  # a yes is used up by a crash in the attempt, or by a change to the file
            if step["node"] == "execute" and call["id"] in (*step.get("uncertain", []), *step.get("previews", {})):
                return True
            if step["node"] == "human_approval" and any(d["call_id"] == call["id"] for d in step["decisions"]):
                return False
        return self.may_have_run(call) or call["tool"] not in self._always_allowed()

    def _always_allowed(self) -> set[str]:
        return {decision["tool"] for decision in decisions_in(self.state["steps"]) if decision.get("always")}
