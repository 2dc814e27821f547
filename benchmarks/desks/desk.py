"""What the made-up folders share: writing their files, and their questions with answers that code works out."""

import calendar
import csv
import datetime
import io
import json
import os
import random
import subprocess
import tempfile
from collections import Counter

import openpyxl

NOT_THERE = r"\b(no|not|cannot|unable|nothing|none)\b|n['’]t\b"
PRINTED = "<meta charset=utf-8><style>body {font: 10pt sans-serif} table {width: 100%} td, th {padding: 5px}"
PRINTED += "th {text-align: left} .r {text-align: right}</style>"


def total(rows, column, **equal):
    return round(sum(row[column] for row in having(rows, **equal)), 2)


def having(rows, **equal):
    """A value that is a tuple allows any of its items."""
    return [r for r in rows if all(r[k] in v if isinstance(v, tuple) else r[k] == v for k, v in equal.items())]


def mean(rows, column, **equal):
    return total(rows, column, **equal) / len(having(rows, **equal))


def top(rows, label, column=None):
    sums = Counter()
    for row in rows:
        sums[row[label]] += row[column] if column else 1
    (first, most), (_, second) = sums.most_common(2)
    assert most > second
    return first


def month_named(number, year):
    return f"{calendar.month_name[number]}|{year}-{number:02}"


class Desk:
    def __init__(self, folder, task_file):
        self.folder, self.task_file, self.tasks, self.sources = folder, task_file, [], {}
        self.random = random.Random(folder.name)

    def days(self, first, last, count):
        """Rows to build on, in order of time."""
        first, last = map(datetime.date.fromisoformat, (first, last))
        days = (first + datetime.timedelta(self.random.randint(0, (last - first).days)) for _ in range(count))
        return [{"day": day, "month": day.month} for day in sorted(days)]

    def amount(self, low, high):
        return round(self.random.uniform(low, high), 2)

    def pick(self, weights):
        return self.random.choices([*weights], [*weights.values()])[0]

    def note(self, name, text, encoding="utf-8"):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(text.lstrip("\n").encode(encoding))

    def csv(self, name, rows, delimiter=",", encoding="utf-8"):
        csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
        self.note(name, text.getvalue(), encoding)

    def xlsx(self, name, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        self.folder.mkdir(parents=True, exist_ok=True)
        book.save(self.folder / name)

    def pdf(self, name, html):
        """As Chromium prints it."""
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(suffix=".html") as page:
            page.write((PRINTED + html).encode())
            page.flush()
            options = ["--headless", "--no-sandbox", "--no-pdf-header-footer", f"--print-to-pdf={self.folder / name}"]
            subprocess.run(["chromium", *options, page.name], capture_output=True, check=True)

    def ask(self, kind, source, question, *answers, before=None):
        """`source` is a part of the name of each file that is needed, joined by +. A text answer is a pattern."""
        task = {"id": f"{self.folder.name}-{len(self.tasks) + 1:02}", "kind": kind, "question": question}
        task["workspace"] = os.path.relpath(self.folder, self.task_file.parent)
        if numbers := [round(answer, 6) for answer in answers if not isinstance(answer, str)]:
            task["numbers"] = numbers
        if patterns := [answer for answer in answers if isinstance(answer, str)]:
            task["pattern"] = patterns[0]
        self.tasks.append(task | ({"before": [before]} if before else {}))
        self.sources[task["id"]] = source

    def save(self):
        self.task_file.write_text("".join(json.dumps(task, ensure_ascii=False) + "\n" for task in self.tasks), "utf-8")
