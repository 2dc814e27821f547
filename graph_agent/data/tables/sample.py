"""A table's columns with what is known of each, and the cells that it was learnt from."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from graph_agent.parsing.times import MONTH_LABEL

Kind = Literal["text", "date", "whole", "real"]
Role = Literal["", "amount", "signed", "balance", "reading", "period", "span", "key", "place", "row"]

FEW = 12  # values, in a column that sorts rows into kinds

ADDED_TAX = "vat|gst|hst|sales tax"  # that goes on top of a price, where income tax comes off
PIECES = re.compile(r"\b(qty|quantity|units|on hand|in stock|menge|anzahl|aantal)\b")
# A column's name, in words, where each period has a column.
PERIOD = re.compile(
    rf"(week|wk|day|month|q|quarter) ?\d+|(\d\d? )?({MONTH_LABEL})( ?\d+)?|"
    r"(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?|\d{1,4} \d\d? \d{1,4}( 00 00 00)?",
    re.IGNORECASE,
)


@dataclass
class Column:
    name: str
    declared: str = ""
    link: str = ""  # its REFERENCES clause
    sql: str = ""  # what one of our added columns is made of
    short_name: str = ""  # invoicedate, for invoice_date under InvoiceDate. Both work, and SELECT * gives this one
    about: str = ""
    kind: Kind = "text"
    role: Role = ""
    is_shown: bool = True
    is_dull: bool = False  # empty, constant or full of codes: described only to a question about it
    is_aside: bool = False  # part of a summary beside the table
    is_secret: bool = False
    summed_as: str = ""  # the added column that a sum or an average of this one must take instead
    after: str = ""  # the fee that has been taken off it
    taken_from: str = ""  # the column that has it before that fee
    is_before_tax: bool = False  # that fee is a tax on top of it
    has_its_minus: bool = False  # a fee that is written as a negative number
    times: str = ""  # the quantity, where this is the price of one
    for_all: str = ""  # the quantity, where this is what all of it comes to
    made_of: str = ""  # the column of a record's lines that adds up to this one
    parts: list[str] = field(default_factory=list)  # the columns beside it that add up to it in each row
    read_as: str = ""  # the added column that has its value in every row
    doubt: str = ""  # for a query that uses it
    has_lists: bool = False  # as a form writes the boxes that were ticked: Cakes, Raffle
    stands_for: str = ""  # the column of which this is the fuller name
    currency: str = ""  # the column that says which it is in, where the rows differ in that
    part_of: str = ""  # the date that a month is taken from, or the charge that an amount is still owed on
    months: list[str] = field(default_factory=list)  # of its dates, in order, as 2026-03
    empty_for: dict[str, list[str]] = field(default_factory=dict)  # by column, the values whose rows never have it
    has_times: bool = False  # of day, after its dates
    share_filled: float = 1
    values: list[str] = field(default_factory=list)  # the commonest first
    has_all_values: bool = False
    has_repeats: bool = False
    highest: float = 0  # of its numbers
    is_a_status: bool = False  # it says how far each row has got, as booked or done
    voids: list[Any] = field(default_factory=list)  # values that mark a row as something that did not happen
    transfers: list[Any] = field(default_factory=list)  # or as money that stayed the user's own
    refunds: list[Any] = field(default_factory=list)  # or as a sale taken back, with a minus

    @property
    def has_gaps(self) -> bool:
        return self.share_filled < 1

    @property
    def is_unnamed(self) -> bool:
        return self.name.startswith("column_")

    @property
    def is_named_by_the_file(self) -> bool:
        return not self.sql or bool(self.stands_for)


def items_of(value: str) -> list[str]:
    return re.split(r" ?[,;|] ?|(?<=[a-z]):(?=[A-Z])", value)


class Sample(NamedTuple):
    title: str
    columns: list[Column]
    cells: dict[str, list[Any]]
    is_a_series: bool = False  # of several files, each row with the name of its own in `file`

    def of_kind(self, *kinds: Kind) -> list[Column]:
        return [column for column in self.columns if column.kind in kinds]

    @property
    def amounts(self) -> list[Column]:
        return [column for column in self.columns if column.role == "amount"]

    def filled(self, column: Column) -> list[Any]:
        return [cell for cell in self.cells[column.name] if cell is not None]
