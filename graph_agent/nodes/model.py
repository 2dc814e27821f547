"""The `model` node: one request to the chat model."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing, closing
from functools import partial
from typing import Any, cast

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import RunnableConfig

from graph_agent.checks.verdicts import Check, would_drop_the_rest
from graph_agent.errors import UsageError
from graph_agent.nodes.by_code import reply_by_code
from graph_agent.nodes.reply import Reply
from graph_agent.nodes.request import Requests, blank_reply
from graph_agent.state import FORMAT_VERSION, State
from graph_agent.tools.base import traits
from graph_agent.turn import Setup, Turn


class Model:
    def __init__(self, model: BaseChatModel, setup: Setup, checks: Sequence[Check]) -> None:
        if setup.max_iterations < 1:
            raise UsageError("max_iterations must be 1 or more.")
        self.setup, self.checks = setup, checks
        self.requests = Requests(model, setup)
        self.repeatable = {name for name, tool in setup.toolbox.tools.items() if traits(tool).get("repeatable")}

    def _by_code(self, state: State) -> State | None:
        turn = Turn(state, self.setup)
        if (text := reply_by_code(turn)) is None:
            return None
        step = blank_reply(turn, "tools")
        step.update({"text": text, "by_code": True})
        return {"steps": [step], "format_version": FORMAT_VERSION}

    def __call__(self, state: State, config: RunnableConfig) -> State:
        if update := self._by_code(state):
            return update
        while True:
            reply = self._begin(state)
            with reply, closing(cast("Any", reply.request.model.stream(reply.request.messages, config))) as chunks:
                any(map(reply.add, chunks))
            if not reply.must_ask_again:
                return reply.update()

    async def run_async(self, state: State, config: RunnableConfig) -> State:
        if update := self._by_code(state):
            return update
        while True:
            needs_the_server = self.requests.would_ask_the_server(Turn(state))
            reply = await asyncio.to_thread(self._begin, state) if needs_the_server else self._begin(state)
            with reply:
                async with aclosing(cast("Any", reply.request.model.astream(reply.request.messages, config))) as chunks:
                    async for chunk in chunks:
                        if reply.add(chunk):
                            break
            if not reply.must_ask_again:
                return reply.update()

    def _begin(self, state: State) -> Reply:
        turn = Turn(state, self.setup)
        request = self.requests.next_in(turn)
        # The turn as validate will find it, with this request counted.
        turn.replies = [*turn.replies, request.step]
        return Reply(request, partial(would_drop_the_rest, self.checks, turn), self.repeatable)
