"""The half of `model` that puts a request together.

Its start (the system prompt, the tools and the examples) is the same in every request, so that the server reads it
once. Whatever depends on the turn comes after the history.
"""

import json
from collections.abc import Callable
from typing import NamedTuple
from uuid import uuid4

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from langchain_core.runnables import Runnable

from graph_agent import prompts
from graph_agent.cards import card_for
from graph_agent.errors import UsageError
from graph_agent.models.abilities import Abilities, Adaptive
from graph_agent.models.schemas import reply_schema
from graph_agent.nodes.fitting import estimate_tokens, fit, size_of
from graph_agent.nodes.history import conversation, examples, in_words, taking_turns
from graph_agent.state import ModelStep, Offer, Retry
from graph_agent.tools.base import traits
from graph_agent.turn import Setup, Turn, kept_by

TEMPLATE_TOKENS = 300  # what a chat template and a nudge add to the prompt
ROOM_FOR_EXAMPLES = 4096  # a smaller context goes without
LEAST_ROOM = 50  # for a question
ORDINARY = Retry(fault="", offer="tools", nudge="")
# Left free after a failed query, a small model writes the corrected one out for the user to run.
AFTER_FAILURE = Retry(fault="", offer="call", nudge=prompts.CORRECT_THE_CALL)


def _look_up_failed(turn: Turn) -> bool:
    last = turn.results[-1] if turn.results and turn.steps[-1]["node"] == "execute" else None
    return bool(last and last["status"] == "failed" and "written" not in last and "look_up" in turn.traits(last))


def _may_write_a_query(turn: Turn) -> bool:
    return not turn.last_query and any("table" in passage for passage in turn.passages)


def blank_reply(turn: Turn, offer: Offer) -> ModelStep:
    return ModelStep(
        node="model",
        outcome="reply",
        seen=len(turn.messages),
        offer=offer,
        reply_id=uuid4().hex,
        text="",
        thinking="",
        calls=[],
        ending="complete",
        notes=[],
        input_tokens=0,
        output_tokens=0,
        seconds=0,
    )


class Request(NamedTuple):
    model: Runnable[LanguageModelInput, AIMessage]
    messages: list[BaseMessage]
    step: ModelStep  # as far as it is known before the reply
    kept: str  # the lines that the reply goes on from
    opening: str  # the start of the JSON that it goes on in
    thinks_in_the_text: bool
    learn_from: Callable[[ModelStep], None]


class Requests:
    def __init__(self, model: BaseChatModel, setup: Setup) -> None:
        self.model, self.toolbox = model, setup.toolbox
        self.adaptive = model if isinstance(model, Adaptive) else None
        self.with_tools = model.bind_tools(self.toolbox.offered) if self.toolbox.tools else model
        self.context: int | None = getattr(model, "num_ctx", None)
        works_aloud = bool(self.toolbox.equation_readers)
        briefings = (traits(tool).get("briefing", "") for tool in self.toolbox.tools.values())
        self.system = prompts.system(
            works_aloud=works_aloud, has_data=self.toolbox.has_data, briefings=briefings, instructions=setup.system
        )
        has_room = (self.context or ROOM_FOR_EXAMPLES) >= ROOM_FOR_EXAMPLES
        thinks = bool(self.adaptive and self.adaptive.think)  # after examples with no reasoning, a model skips its own
        self.examples = [*examples(self.toolbox)] if works_aloud and has_room and not thinks else []
        definitions = json.dumps(self.toolbox.offered, separators=(",", ":"))
        self.fixed_tokens = estimate_tokens(self.system + definitions) * 2 // 3 + size_of(self.examples)
        self._budget(self.context)

    def _budget(self, context: int | None, *, thinks: bool = False) -> int | None:
        """The tokens left for the conversation, if the context's size is known."""
        if not context:
            return None
        if (budget := context - context // 8 - self.fixed_tokens - TEMPLATE_TOKENS) < LEAST_ROOM:
            raise UsageError(
                f"The {len(self.toolbox.tools)} tools and the instructions need about {self.fixed_tokens} tokens, too "
                f"many for a context of {context}. Choose fewer with --tools (`graph-agent tools` lists them), or "
                "raise --context."
            )
        # A thinking reply may fill half. In a small context the question comes first, and the reply is cut short.
        return max(budget - context * 3 // 8, budget // 4) if thinks else budget

    def would_ask_the_server(self, turn: Turn) -> bool:
        return bool(self.adaptive and (not self.adaptive.knows_its_abilities or (turn.retry or ORDINARY).get("kept")))

    def _history(self, turn: Turn, abilities: Abilities, notes: list[str]) -> list[BaseMessage]:
        history = conversation(turn)
        thinks = bool(self.adaptive and self.adaptive.think) or abilities.always_thinks
        budget = self._budget(min(filter(None, [self.context, abilities.context]), default=None), thinks=thinks)
        if budget is None:
            return history
        history, dropped, shortened = fit(history, budget)
        if dropped:
            history[0] = HumanMessage(f"{prompts.turns_left_out(dropped)}\n\n{history[0].text}")
            notes.append("The oldest turns did not fit the model's context and were left out of the request.")
        if shortened:
            notes.append("A long tool output was shortened to fit the model's context.")
        return history

    def _card(self, turn: Turn) -> list[BaseMessage]:
        """For a thread's first question, so that it stands between the prompt's fixed start and all that follows."""
        card = card_for(turn.messages[0].text) if self.examples and self.toolbox.is_for_sums and turn.messages else None
        return [HumanMessage(card.question), AIMessage(card.working)] if card else []

    def next_in(self, turn: Turn) -> Request:
        retry, notes = turn.retry or (AFTER_FAILURE if _look_up_failed(turn) else ORDINARY), list[str]()
        abilities = self.adaptive.abilities() if self.adaptive else Abilities(schemas=False)
        tools_in_words = bool(self.toolbox.tools) and not abilities.native_tools
        kept, nudge = retry.get("kept", ""), retry["nudge"]
        goes_on = bool(kept) and not nudge
        same_message = goes_on and self.adaptive is not None and self.adaptive.continues()
        is_constrained = abilities.schemas and not same_message and (tools_in_words or retry["offer"] != "tools")
        if goes_on and not same_message:
            nudge = prompts.GO_ON_SOLVING if "opinion" in retry else prompts.GO_ON
        if is_constrained and not tools_in_words:
            forms = [prompts.AS_A_CALL] * (retry["offer"] == "call") + [prompts.AS_AN_ANSWER]
            nudge = " ".join([nudge, *forms]).strip()

        # A nudge lives in the request alone, so the stored conversation holds only what the user said.
        messages = [*self.examples, *self._card(turn), *self._history(turn, abilities, notes)]
        messages += [AIMessage(kept)] * bool(kept) + [HumanMessage(nudge)] * bool(nudge)
        system, model, opening = self.system, self.with_tools, ""
        if tools_in_words:
            system, model = f"{system}\n\n{prompts.tool_list(self.toolbox.offered)}", self.model
            messages = [*in_words(messages)]
            if same_message:
                messages[-1], opening = AIMessage(messages[-1].text.removesuffix('"}')), '{"answer": "'
        if is_constrained and self.adaptive:
            schema = reply_schema({} if retry["offer"] == "answer" else self.toolbox.schemas)
            model = model.bind(**self.adaptive.held_to(schema))
        elif self.adaptive and _may_write_a_query(turn):
            model = model.bind(**self.adaptive.with_odds())

        step = blank_reply(turn, retry["offer"])
        step["notes"] = notes
        if goes_on:
            step["continued"] = True
        if is_constrained or tools_in_words:
            step["as_json"] = True
        learn = self.adaptive.learn_from if self.adaptive else lambda step: None
        messages = [SystemMessage(system), *taking_turns(messages)]
        return Request(model, messages, step, kept_by(retry), opening, abilities.always_thinks, learn)
