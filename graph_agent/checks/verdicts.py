"""What a check may say. None means that it has nothing to say."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from graph_agent.state import Call, Offer, Opinion, Source
from graph_agent.turn import Turn


class Refuse(NamedTuple):
    """The call does not run, and the model gets this as its result."""

    text: str
    may_retry: bool = False  # otherwise the model is then to answer


class Note(NamedTuple):
    """The answer stands, with this warning."""

    text: str


class Mark(NamedTuple):
    """The answer stands, and this is where its numbers came from."""

    sources: list[Source]
    notes: tuple[str, ...] = ()


class Cut(NamedTuple):
    """Only this much of the answer stands, with this warning."""

    kept: str
    note: str


class Say(NamedTuple):
    """Code words the answer, or adds to it. That is no warning."""

    answer: str
    is_final: bool = False  # no later check reads it
    doubt: str = ""  # a warning all the same


class TryAgain(NamedTuple):
    """The question is asked afresh, with the next view of the user's data."""

    reason: str


class SendBack(NamedTuple):
    """The model is told `nudge` and tries again. A check gets one such try for each result, and then `otherwise`."""

    nudge: str
    reason: str = ""  # for the user
    otherwise: Note | Mark | Cut | Say | TryAgain | None = None
    offer: Offer = "tools"
    kept: str = ""  # the lines that need not be written again
    always: bool = False  # such a reply is never an answer, even if the turn then ends with none


class GoOn(NamedTuple):
    """The reply is cut back to `kept`, and the model writes on from there. It stays one iteration."""

    kept: str
    reason: str


class SolveAgain(NamedTuple):
    """The answer is set aside, and the model writes another from this opening line. It stays one iteration."""

    opening: str
    reason: str


class Recall(NamedTuple):
    """An answer that was set aside stands, with this warning if there is one."""

    opinion: Opinion
    doubt: str = ""


class Run(NamedTuple):
    """These calls run first, and then the same reply is judged again."""

    calls: list[Call]


AnswerVerdict = Note | Mark | Cut | Say | TryAgain | SendBack | GoOn | SolveAgain | Recall | Run | None
AnswerCheck = Callable[[Turn, str], AnswerVerdict]
CallCheck = Callable[[Turn, Call], Refuse | None]
Check = AnswerCheck | CallCheck
Function = TypeVar("Function", bound=Check)


def on_calls(check: Function) -> Function:
    """Marks a check that is given each valid call. Any other is given the text of an answer."""
    vars(check)["on_calls"] = True
    return check


def watching(drops_the_rest: Callable[[Turn, str], bool]) -> Callable[[Function], Function]:
    """Gives a check a test on a reply's start, so that `model` need not wait for what the check would drop."""

    def decorate(check: Function) -> Function:
        vars(check)["drops_the_rest"] = drops_the_rest
        return check

    return decorate


def would_drop_the_rest(checks: Sequence[Check], turn: Turn, start: str) -> bool:
    return any(test(turn, start) for check in checks if (test := getattr(check, "drops_the_rest", None)))


def name_of(check: Check) -> str:
    return getattr(check, "__name__", type(check).__name__)
