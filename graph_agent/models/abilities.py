"""What our own chat models find out about the model behind them, by asking and by trying."""

from typing import Any, NamedTuple, NoReturn

from graph_agent.errors import AgentError, AskAgain, NoToolSupport, ServerFailure
from graph_agent.models.families import Family
from graph_agent.state import ModelStep


class Abilities(NamedTuple):
    native_tools: bool = True  # if not, the tools go into the prompt
    schemas: bool = True  # a reply can be held to a JSON schema
    can_think: bool = True
    always_thinks: bool = False
    context: int | None = None  # the most that it was trained for


class Adaptive:
    """Mixed into a chat model that declares `think`, `num_ctx` and `known`."""

    think: bool | None
    num_ctx: int | None
    known: dict[str, Any]

    def ask_about_the_model(self) -> Abilities:
        raise NotImplementedError

    def held_to(self, schema: dict[str, Any]) -> dict[str, Any]:
        """The arguments that hold a reply to `schema`."""
        raise NotImplementedError

    def with_odds(self) -> dict[str, Any]:
        """The arguments that ask for the likeliest tokens at each place."""
        return {}

    def continues(self) -> bool:
        """Whether the server writes on in a last message of the assistant's, instead of beginning another."""
        return False

    @property
    def knows_its_abilities(self) -> bool:
        return "abilities" in self.known

    def abilities(self) -> Abilities:
        if not self.knows_its_abilities:
            self.known["abilities"] = self.ask_about_the_model()
        return Abilities(*self.known["abilities"])

    def learn(self, **found: Any) -> None:
        self.known["abilities"] = self.abilities()._replace(**found)

    def learn_from(self, reply: ModelStep) -> None:
        if reply["thinking"] and reply["ending"] == "length" and not self.think:
            self.learn(always_thinks=True)

    def fail(self, error: AgentError, *, had_tools: bool, had_schema: bool) -> NoReturn:
        """Raises AskAgain if the same request could be put in a way that this server takes."""
        if isinstance(error, NoToolSupport) and had_tools:
            self.learn(native_tools=False)
        elif isinstance(error, ServerFailure) and had_schema:
            self.learn(schemas=False)
        else:
            raise error from None
        raise AskAgain

    def sampling(self, family: Family) -> dict[str, Any]:
        """Temperature 0 makes a thinking model go round, and thinking needs room."""
        context = self.num_ctx or 0
        if self.think or self.abilities().always_thinks:
            return {"num_predict": context // 2, **(family.sampling or {})}
        return {"num_predict": context // 8, "temperature": 0, **(family.plain or {})}
