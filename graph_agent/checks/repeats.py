"""A model that does the same thing again."""

from graph_agent import prompts
from graph_agent.checks.verdicts import Cut, Refuse, SendBack, on_calls, watching
from graph_agent.parsing.prose import repetition_starts
from graph_agent.state import Call
from graph_agent.turn import Turn

CUT_SHORT = "The model kept repeating itself, so its answer was cut short."
LONGEST_CHAIN = 6  # of equals signs


@on_calls
def repeated_call(turn: Turn, call: Call) -> Refuse | None:
    """The same call, with nothing changed since, would give the same result. One that failed gets one more try."""
    if turn.traits(call).get("repeatable"):
        return None
    failures = 0
    for earlier in reversed(turn.attempts):
        status = earlier.get("status", "ok")
        if not turn.is_same(call, earlier):
            if not turn.traits(earlier).get("readOnlyHint"):
                return None
        elif status == "ok" or (failures := failures + (status == "failed")) > 1:
            return Refuse(prompts.REPEATED)
    return None


def _before_the_loop(turn: Turn, text: str) -> str | None:
    done, _, line = text.rpartition("\n")
    if turn.opinions and line.count("=") > LONGEST_CHAIN:  # it may count on and on, and a first solution is at hand
        return done
    end = repetition_starts(text)
    was_asked_for = text[-60:].split()[1:-1] and all(word in turn.question for word in text[-60:].split()[1:-1])
    return None if end is None or was_asked_for or text.count("```") % 2 else text[:end].rstrip()


@watching(lambda turn, text: _before_the_loop(turn, text) is not None)
def going_round(turn: Turn, text: str) -> SendBack | None:
    """At temperature 0, a reply that has begun to repeat itself does so up to the token limit."""
    if (kept := _before_the_loop(turn, text)) is None:
        return None
    return SendBack(prompts.DO_NOT_REPEAT, "the reply was going round", otherwise=Cut(kept, CUT_SHORT))
