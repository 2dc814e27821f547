"""What the notebooks share: choosing between a real model and a script."""

from collections.abc import Callable

from graph_agent.testing import ScriptedModel


def choose(name: str) -> Callable[..., str | ScriptedModel]:
    """A function from a script's replies to the model to use. A real model that is not there is an error."""
    if name == "scripted":
        print("Using the scripted model: its replies are written in the cells.")
        return lambda *replies: ScriptedModel(replies)
    print(f"Using the real model {name}: the replies written in the cells are ignored.")
    return lambda *replies: name
