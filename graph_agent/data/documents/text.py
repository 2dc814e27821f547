"""A file's text, as its own program would show it."""

import re
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from graph_agent.data.documents.markup import text_of_email, text_of_html
from graph_agent.data.documents.pdf import NO_TEXT, text_of_pdf
from graph_agent.data.documents.word import text_of_docx
from graph_agent.data.secrets import is_secret_name, without_secrets
from graph_agent.files import MARKS, NOT_WESTERN, Text, decode

MAX_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 500_000_000


def refuse_if_larger(file: Path, limit: int) -> None:
    if file.stat().st_size > limit:
        raise ValueError(f"is larger than {limit // 10**6} MB, the limit")
    if file.suffix.lower() in (".docx", ".xlsx", ".xlsm", ".ods") and zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError(f"unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB, the limit")


def plain_text(file: Path) -> Text:
    refuse_if_larger(file, MAX_BYTES)
    with file.open("rb") as stream:
        start = stream.read(4096)
        if file.suffix.lower() in BINARY_READERS or (b"\0" in start and not start.startswith(tuple(MARKS))):
            raise ValueError("is a binary file")
        return decode(start + stream.read())


def _plain(file: Path) -> str:
    from graph_agent.data.tables.sheets import read_csv

    text = without_secrets(file, plain_text(file).text.replace("\r\n", "\n").replace("\r", "\n"))
    headings = re.split(r"[,;|\t\n]", text[:4000].replace('"', ""))
    if file.suffix.lower() in (".csv", ".tsv") and any(map(is_secret_name, headings)):
        return "\n".join(map(" | ".join, read_csv(file).rows()))
    return text


def encoding_doubts(file: Path, name: str, shown: str) -> list[str]:
    """Only where the part that is `shown` may be garbled."""
    if file.suffix.lower() in READERS or not NOT_WESTERN.search(shown):
        return []
    with suppress(OSError, ValueError):
        if not (encoding := plain_text(file).encoding).startswith(("utf", "ascii")):
            return [
                f"{name} is not UTF-8, and the encoding {encoding} was assumed. If it is garbled, save it as UTF-8."
            ]
    return []


def page_at(name: str, text: str, place: int) -> int:
    """As a PDF viewer counts them. Any other file has none, which is 0."""
    return 1 + text.count("\f", 0, place) if name.lower().endswith(".pdf") else 0


def _workbook(file: Path) -> str:
    from graph_agent.data.tables.sheets import is_a_workbook, read_csv, workbook

    sheets = workbook(file).items() if is_a_workbook(file) else [(file.stem, list(read_csv(file).rows()))]
    return "\n\n".join(f"# {name}\n" + "\n".join(" | ".join(row) for row in rows if any(row)) for name, rows in sheets)


BINARY_READERS: dict[str, Callable[[Path], str]] = {
    ".pdf": text_of_pdf,
    ".docx": lambda file: text_of_docx(file) or f"[the document {NO_TEXT}]",
    **dict.fromkeys([".xlsx", ".xlsm", ".xls", ".ods"], _workbook),
}
READERS = (
    BINARY_READERS
    | {".eml": text_of_email}
    | dict.fromkeys([".html", ".htm"], lambda file: text_of_html(file.read_bytes()))
)
UNREAD = {
    **dict.fromkeys([".doc", ".odt", ".pages", ".ppt", ".pptx", ".msg"], "Save it as PDF or DOCX"),
    **dict.fromkeys([".numbers", ".xlsb"], "Save it as XLSX or CSV"),
    **dict.fromkeys([".sqlite", ".sqlite3"], "Open it with --sqlite"),
    ".zip": "Unpack it",
}


def text_of(file: Path) -> str:
    """Raises ValueError with the rest of a sentence that begins with the file's name."""
    if way_out := UNREAD.get(file.suffix.lower()):
        raise ValueError(f"is of a kind that cannot be read. {way_out}")
    try:
        if not (reader := READERS.get(file.suffix.lower())):
            return _plain(file)
        refuse_if_larger(file, MAX_BYTES)
    except OSError as error:
        raise ValueError(f"cannot be read ({error.strerror})") from None
    try:
        return reader(file).encode(errors="replace").decode()
    except Exception as error:  # each library has errors of its own
        raise ValueError(f"cannot be read; it may be damaged or need a password ({str(error)[:100]})") from None
