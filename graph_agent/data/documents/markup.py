"""A web page or an email as text."""

import email
import email.policy
import re
from pathlib import Path
from typing import Any


def _rows(table: Any) -> str:
    """A cell that is merged downwards is said again in each of its rows."""
    lines, carried = [], dict[int, tuple[str, int]]()
    for row in table.select("tr"):
        cells, own = list[str](), row.find_all(["td", "th"], recursive=False)
        while own or len(cells) in carried:
            if len(cells) in carried:
                text, rows_left, width = *carried.pop(len(cells)), 1
            else:
                cell = own.pop(0)
                rows_left, width = (
                    min(int(span), 1000) if (span := cell.get(key, "")).isdecimal() else 1
                    for key in ("rowspan", "colspan")
                )
                text = cell.get_text(" ", strip=True)
            if rows_left > 1:
                carried[len(cells)] = text, rows_left - 1
            cells += [text, *[""] * (width - 1)]
        lines.append(f"| {' | '.join(cells)} |".replace("|  |", "| |"))
    return "\n".join(lines) + "\n"


def text_of_html(html: str | bytes, *, numbers: bool = True) -> str:
    """Without `numbers`, the items of an ordered list already have theirs."""
    from bs4 import BeautifulSoup

    page = BeautifulSoup(html, "html.parser")
    for unseen in page.select("script, style"):
        unseen.decompose()
    for box in page.select("input[type=checkbox]"):
        box.replace_with("[x]" if box.has_attr("checked") else "[ ]")
    for table in reversed(page.select("table")):
        table.replace_with(_rows(table))
    for listing in page.select("ul, ol" if numbers else "ul"):
        for number, item in enumerate(listing.find_all("li", recursive=False), 1):
            item.insert(0, f"{number}. " if listing.name == "ol" else "- ")
    for block in page.select("p, div, li, br, title, h1, h2, h3, h4, h5, h6"):
        block.insert_after("\n")
    return re.sub(r"\n\s*\n", "\n\n", page.get_text()).strip()


def text_of_email(file: Path) -> str:
    message = email.message_from_bytes(file.read_bytes(), policy=email.policy.default)
    lines = [f"{name}: {message[name]}" for name in ("From", "To", "Date", "Subject") if message[name]]
    lines += [f"Attached, and not read: {part.get_filename()}" for part in message.iter_attachments()]
    if body := message.get_body(("plain", "html")):
        lines += ["", text_of_html(body.get_content()) if body.get_content_subtype() == "html" else body.get_content()]
    return "\n".join(lines).replace("\r\n", "\n")
