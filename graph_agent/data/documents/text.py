"""A file's text, as its own program would show it."""

import logging
import re
import zipfile
from collections.abc import Callable
from pathlib import Path

from graph_agent.data.secrets import is_secret_name, without_secrets
from graph_agent.files import MARKS, Text, decode

MAX_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_PAGES = 2000
NO_TEXT = "has no text; it may be a scan"


def refuse_if_larger(file: Path, limit: int) -> None:
    if file.stat().st_size > limit:
        raise ValueError(f"is larger than {limit // 10**6} MB, the limit")
    if file.suffix.lower() in (".docx", ".xlsx") and zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError(f"unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB, the limit")


def plain_text(file: Path) -> Text:
    refuse_if_larger(file, MAX_BYTES)
    with file.open("rb") as stream:
        start = stream.read(4096)
        if file.suffix.lower() in READERS or (b"\0" in start and not start.startswith(tuple(MARKS))):
            raise ValueError("is a binary file")
        return decode(start + stream.read())


def _plain(file: Path) -> str:
    from graph_agent.data.tables.sheets import read_csv

    text = without_secrets(file, plain_text(file).text.replace("\r\n", "\n").replace("\r", "\n"))
    headings = re.split(r"[,;|\t\n]", text[:4000].replace('"', ""))
    if file.suffix.lower() in (".csv", ".tsv") and any(map(is_secret_name, headings)):
        return "\n".join(map(" | ".join, read_csv(file).rows()))
    return text


def _pdf(file: Path) -> str:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it reports each flaw that it reads past
    reader = PdfReader(file)
    if len(reader.pages) > MAX_PAGES:
        raise ValueError(f"more than {MAX_PAGES} pages, the limit")
    pages = []
    for number, page in enumerate(reader.pages, 1):
        text = page.extract_text(extraction_mode="layout") if "/Contents" in page else ""
        lines = [line.rstrip() for line in text.splitlines() if line.strip()]
        pages.append("\n".join(lines) or f"[page {number} {NO_TEXT}]")
    fields = (reader.get_fields() or {}).items()
    filled = [f"{name}: {str(field['/V']).removeprefix('/')}" for name, field in fields if field.get("/V")]
    return "\n\n".join([*pages, "\n".join(filled)]).strip()


def _docx(file: Path) -> str:
    import mammoth
    from bs4 import BeautifulSoup

    with file.open("rb") as stream:
        page = BeautifulSoup(mammoth.convert_to_html(stream, convert_image=lambda image: []).value, "html.parser")
    for box in page.select("input"):
        box.replace_with("[x]" if box.has_attr("checked") else "[ ]")
    for row in reversed(page.select("tr")):
        cells = [
            cell.get_text(" ", strip=True) + " |" * (int(str(cell.get("colspan", "1"))) - 1)
            for cell in row.find_all(["td", "th"], recursive=False)
        ]
        row.replace_with(f"| {' | '.join(cells)} |\n")
    for item in page.select("li"):
        item.insert(0, "- ")
    for block in page.select("p, li, br, h1, h2, h3, h4, h5, h6"):
        block.insert_after("\n")
    return page.get_text().strip() or f"[the document {NO_TEXT}]"


def _xlsx(file: Path) -> str:
    from graph_agent.data.tables.sheets import workbook

    sheets = workbook(file).items()
    return "\n\n".join(f"# {name}\n" + "\n".join(" | ".join(row) for row in rows if any(row)) for name, rows in sheets)


READERS: dict[str, Callable[[Path], str]] = {".pdf": _pdf, ".docx": _docx, ".xlsx": _xlsx}


def text_of(file: Path) -> str:
    """Raises ValueError with the rest of a sentence that begins with the file's name."""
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
