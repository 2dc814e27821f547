"""Scoring a model on a file of tasks."""

from graph_agent.evaluation.running import evaluate

__all__ = ["evaluate"]
