"""A PDF as text, with its columns and the values of its form."""

import ctypes
import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

MAX_PAGES = 2000
NO_TEXT = "has no text; it may be a scan"
ONE_AT_A_TIME = threading.Lock()  # PDFium is not safe in threads
CHARACTER_POINTS = 5  # the width of one column of our text
GAP_POINTS = 12  # a wider space stands between two columns of a table


class Word(NamedTuple):
    text: str
    follows_a_break: bool
    left: float
    right: float
    bottom: float


def _words(page: Any) -> Iterator[Word]:
    characters = page.get_textpage()
    for found in re.finditer(r"(\s*+)(\S+)", characters.get_text_range().rstrip()):
        first, last = (min(at, characters.count_chars() - 1) for at in (found.start(2), found.end() - 1))
        left, right = characters.get_charbox(first)[0], characters.get_charbox(last)[2]
        yield Word(found[2], "\n" in found[1], left, right, characters.get_charbox(first, loose=True)[1])


def _opens_a_line(word: Word, before: Word) -> bool:
    """In a table, PDFium may break one row in two, or run two together."""
    if word.follows_a_break:
        return abs(word.bottom - before.bottom) > 1 or word.left < before.right
    return before.bottom - word.bottom > CHARACTER_POINTS and before.left - word.right > GAP_POINTS


def _lines(page: Any) -> list[str]:
    """PDFium writes one space for any gap, which would put a payment in and a payment out in one place."""
    words = list(_words(page))
    lines = [word.text for word in words[:1]]
    for before, word in pairwise(words):
        if _opens_a_line(word, before):
            lines.append(word.text)
        elif word.left - before.right > GAP_POINTS:
            lines[-1] = f"{lines[-1]}  ".ljust(min(int(word.left / CHARACTER_POINTS), 300)) + word.text
        else:
            lines[-1] += f" {word.text}"
    plain = (re.sub("[\ufb00-\ufb06]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), x) for x in lines)
    return [re.sub("[\x02\ufffe]", "", line) for line in plain]  # those mark a word broken at a line's end


def _filled_fields(pdf: Any, page: Any) -> Iterator[str]:
    from pypdfium2 import raw  # type: ignore[import-untyped]

    def text(getter: Any, annotation: Any) -> str:
        buffer = (ctypes.c_ushort * 2000)()
        getter(pdf.formenv, annotation, buffer, ctypes.sizeof(buffer))
        return bytes(buffer).decode("utf-16-le", "replace").partition("\0")[0]

    for number in range(raw.FPDFPage_GetAnnotCount(page) if pdf.formenv else 0):
        annotation = raw.FPDFPage_GetAnnot(page, number)
        if value := text(raw.FPDFAnnot_GetFormFieldValue, annotation):
            yield f"{text(raw.FPDFAnnot_GetFormFieldName, annotation)}: {value}"
        raw.FPDFPage_CloseAnnot(annotation)


def text_of_pdf(file: Path) -> str:
    """With a form feed between pages."""
    from pypdfium2 import PdfDocument

    with ONE_AT_A_TIME, closing(PdfDocument(file)) as pdf:
        if len(pdf) > MAX_PAGES:
            raise ValueError(f"more than {MAX_PAGES} pages, the limit")
        pdf.init_forms()
        pages = ["\n".join([*_lines(page), *_filled_fields(pdf, page)]) for page in pdf]
    return "\n\f".join(text or f"[page {number} {NO_TEXT}]" for number, text in enumerate(pages, 1))
