"""The table in a PDF statement. It is one only if its own running balance proves every row."""

import re
from decimal import Decimal

from graph_agent.data.tables.columns import DAY, is_value

MONEY = r"[-−]?[$€£]?\d{1,3}(?:[.,']?\d{3})*[.,]\d\d(?:-| ?[CD]R)?"
ROW = re.compile(rf"(?P<day>{DAY.pattern}) +(?P<text>.*?)(?: +(?P<amount>{MONEY}))? +(?P<balance>{MONEY})")
OPENING = re.compile(rf".*[^\W\d].* (?P<balance>{MONEY})")
LEAST_ROWS = 3


def _value(money: str) -> Decimal:
    cents = Decimal(re.sub(r"\D", "", money)) / 100
    return -cents if re.search("[-−]|DR", money) else cents


def statement_rows(text: str) -> list[list[str]]:
    """With a header, and each amount signed by what it did to the balance. Empty where that fails."""
    rows, balance = [["date", "description", "amount", "balance"]], None
    for line in (line.strip()[:300] for line in re.split(r"[\n\f]", text)):
        row = ROW.fullmatch(line)
        if row and is_value(row["day"]) and row["amount"]:
            change = _value(row["balance"]) - balance if balance is not None else None
            if change is None or abs(change) != abs(_value(row["amount"])):
                return []
            balance = _value(row["balance"])
            rows.append([row["day"], row["text"], f"{change:.2f}", f"{balance:.2f}"])
        elif not rows[1:] and (opening := OPENING.fullmatch(line)):
            balance = _value(opening["balance"])
    return rows if len(rows) > LEAST_ROWS else []
