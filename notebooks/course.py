"""What the notebooks share: choosing between a real model and a script."""

from collections.abc import Callable
from typing import Any

from langchain_core.messages import BaseMessage
from langchain_core.outputs import ChatResult

from graph_agent.testing import ScriptedModel

Script = dict[str, list[Any]]


class CourseModel(ScriptedModel):
    """Picks its reply by where the conversation stands, so a cell gives the same result each time that it is run.

    A script maps a question to its replies. A reply may be a function of the last message.
    """

    script: Script

    def _generate(self, messages: list[BaseMessage], *args: Any, **kwargs: Any) -> ChatResult:
        asked = [(at, q) for at, m in enumerate(messages) for q in self.script if m.type == "human" and q in m.text]
        reply = "I am only a script, with no reply to that. Add one, or set MODEL to a real model."
        if asked:
            at, question = asked[-1]
            replies, later = self.script[question], messages[at + 1 :]
            place = sum(message.type == "ai" for message in later) + (not messages[at].text.endswith(question))
            if place < len(replies) or messages[-1].type == "tool":
                reply = replies[min(place, len(replies) - 1)]
        return ScriptedModel([reply(messages[-1].text) if callable(reply) else reply])._generate(messages)


def choose(name: str) -> Callable[[Script], str | CourseModel]:
    """A function from a script to the model to use. A real model that is not there is an error."""
    if name == "scripted":
        print("Using the scripted model: its replies are written in the cells.")
        return lambda script: CourseModel(script=script)
    print(f"Using the real model {name}: the replies written in the cells are ignored.")
    return lambda script: name
