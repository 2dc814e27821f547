"""What a query was written for."""

import re
from typing import NamedTuple


class Question(NamedTuple):
    text: str
    table: str = ""  # the first that the model was shown
    before: str = ""  # the questions that it follows on from
    query: str = ""  # behind the answer that it follows on from
    told: str = ""  # what the user has said that the data means
    winner: str = ""  # the label in that query's one row

    @property
    def whole(self) -> str:
        return f"{self.before} {self.text}".lower()

    @property
    def asking(self) -> str:
        """Without what it tells first. "I moved in March" may or may not be a condition."""
        return re.sub(r"^(?:(?:I|We|My|Our)\b[^.?!]*\w{3}[.!] +)+(?=[A-Z].*\?)", "", self.text)
