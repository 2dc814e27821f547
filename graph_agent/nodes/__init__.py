"""The four nodes. Each is a callable from the state to its update, with an async twin where it waits."""

from graph_agent.nodes.execute import Execute
from graph_agent.nodes.human_approval import HumanApproval
from graph_agent.nodes.model import Model
from graph_agent.nodes.validate import Validate

__all__ = ["Execute", "HumanApproval", "Model", "Validate"]
