"""A PDF as text, with its columns and the values of its form."""

import ctypes
import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

MAX_PAGES = 2000
NO_TEXT = "has no text; it may be a scan"
ONE_AT_A_TIME = threading.Lock()  # PDFium is not safe in threads
CHARACTER_POINTS = 5  # the width of one column of our text
GAP_POINTS = 12  # a wider space stands between two columns of a table


def _lines(page: Any) -> Iterator[str]:
    """PDFium writes one space for any gap, which would put a payment in and a payment out in one place."""
    characters = page.get_textpage()
    for found in re.finditer(r"[^\r\n]+", characters.get_text_range()):
        line, right = "", None
        for word in re.finditer(r"\S+", found[0]):
            first, last = (
                min(found.start() + at, characters.count_chars() - 1) for at in (word.start(), word.end() - 1)
            )
            left = characters.get_charbox(first)[0]
            if right is not None:
                line = (
                    f"{line}  ".ljust(min(int(left / CHARACTER_POINTS), 300))
                    if left - right > GAP_POINTS
                    else f"{line} "
                )
            line, right = line + word[0], characters.get_charbox(last)[2]
        plain = re.sub("[\ufb00-\ufb06]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), line)
        yield from [re.sub("[\x02\ufffe]", "", plain)] if line else []  # those mark a word broken at a line's end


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
