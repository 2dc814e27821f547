"""The checks that `validate` runs, in order. Each is a pure function of the turn and a call or an answer."""

from graph_agent.checks.absence import nothing_found
from graph_agent.checks.days import counted_days
from graph_agent.checks.doubts import (
    invented_constant,
    other_kind_of_figure,
    partial_total,
    second_choice,
    unmatched_subject,
)
from graph_agent.checks.hesitation import unsure_query
from graph_agent.checks.non_answers import (
    announced_call,
    claimed_change,
    empty_reply,
    example_call,
    handed_over_call,
    imagined_call,
    leftover_markup,
    pleaded_no_access,
)
from graph_agent.checks.opinions import second_opinion
from graph_agent.checks.queries import (
    faulty_query,
    left_out_rows,
    unstated_rows,
    unsupported_answer,
    written_query,
)
from graph_agent.checks.repeats import going_round, repeated_call
from graph_agent.checks.terms import unqueried_term, unused_term
from graph_agent.checks.tracing import untraced_number
from graph_agent.checks.units import carried_units
from graph_agent.checks.verdicts import Check, Note, Refuse, SendBack, on_calls
from graph_agent.checks.working import checked_working
from graph_agent.state import Call
from graph_agent.turn import Turn

__all__ = ["CHECKS", "Call", "Check", "Note", "Refuse", "SendBack", "Turn", "on_calls"]

CHECKS: tuple[Check, ...] = (
    repeated_call,
    example_call,
    faulty_query,
    written_query,
    unqueried_term,
    nothing_found,
    empty_reply,
    handed_over_call,
    leftover_markup,
    going_round,
    carried_units,
    counted_days,
    checked_working,
    announced_call,
    imagined_call,
    pleaded_no_access,
    unmatched_subject,
    unstated_rows,
    untraced_number,
    unused_term,
    second_opinion,
    unsupported_answer,
    second_choice,
    other_kind_of_figure,
    invented_constant,
    partial_total,
    claimed_change,
    left_out_rows,
    unsure_query,
)
