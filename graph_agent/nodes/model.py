"""The `model` node: one request to the chat model."""

from contextlib import aclosing, closing
from typing import Any, cast

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import RunnableConfig

from graph_agent.errors import UsageError
from graph_agent.nodes.answers import EarlyStop
from graph_agent.nodes.reply import Reply
from graph_agent.nodes.request import Requests
from graph_agent.state import State
from graph_agent.tools.toolbox import Toolbox
from graph_agent.turn import Turn


class Model:
    def __init__(self, model: BaseChatModel, toolbox: Toolbox, max_iterations: int) -> None:
        if max_iterations < 1:
            raise UsageError("max_iterations must be 1 or more.")
        self.toolbox, self.max_iterations = toolbox, max_iterations
        self.requests = Requests(model, toolbox)

    def __call__(self, state: State, config: RunnableConfig) -> State:
        reply = self._begin(state)
        with reply, closing(cast("Any", reply.request.model.stream(reply.request.messages, config))) as chunks:
            for chunk in chunks:
                if reply.add(chunk):
                    break
        return reply.update()

    async def run_async(self, state: State, config: RunnableConfig) -> State:
        reply = self._begin(state)
        with reply:
            async with aclosing(cast("Any", reply.request.model.astream(reply.request.messages, config))) as chunks:
                async for chunk in chunks:
                    if reply.add(chunk):
                        break
        return reply.update()

    def _begin(self, state: State) -> Reply:
        turn = Turn(state)
        return Reply(
            self.requests.next_in(turn), EarlyStop(turn, self.toolbox, self.max_iterations), len(turn.messages)
        )
