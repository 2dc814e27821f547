"""A Word document as text, with its automatic numbers and its tables."""

import io
import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from graph_agent.data.documents.markup import text_of_html

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split()  # noqa: SIM905


def _value(element: Element | None, path: str, default: str = "") -> str:
    found = None if element is None else element.find("/".join(W + part for part in path.split("/")))
    return default if found is None else found.get(f"{W}val", default)


def _numeral(count: int, form: str) -> str:
    if form.endswith("Letter") and 0 < count <= 26:
        return chr((96 if form.startswith("lower") else 64) + count)
    if form.endswith("Roman") and 0 < count <= len(ROMAN):
        return ROMAN[count - 1] if form.startswith("lower") else ROMAN[count - 1].upper()
    return str(count)


def _write_numbers(document: Element, numbering: Element, styles: Element) -> None:
    """Word keeps a clause's number nowhere: it counts as it shows. mammoth would begin again after each paragraph."""
    kinds = {kind.get(f"{W}abstractNumId"): kind.findall(f"{W}lvl") for kind in numbering.iter(f"{W}abstractNum")}
    lists = {each.get(f"{W}numId"): kinds.get(_value(each, "abstractNumId"), []) for each in numbering.iter(f"{W}num")}
    by_style = {style.get(f"{W}styleId"): style for style in styles.iter(f"{W}style")}
    counts: dict[str, list[int]] = {}
    for paragraph in document.iter(f"{W}p"):
        style = by_style.get(_value(paragraph, "pPr/pStyle"))
        key, depth = (
            _value(paragraph, f"pPr/numPr/{part}", _value(style, f"pPr/numPr/{part}", "0"))
            for part in ("numId", "ilvl")
        )
        levels, at = lists.get(key, []), int(depth)
        if at >= len(levels) or _value(levels[at], "numFmt") in ("bullet", "none"):
            continue
        before, starts = counts.get(key, []), [int(_value(level, "start", "1")) for level in levels]
        counts[key] = [*before[:at], before[at] + 1] if len(before) > at else before + starts[len(before) : at + 1]
        label = _value(levels[at], "lvlText")
        for number, (count, level) in enumerate(zip(counts[key], levels, strict=False), 1):
            label = label.replace(f"%{number}", _numeral(count, _value(level, "numFmt")))
        run = Element(f"{W}r")
        ElementTree.SubElement(run, f"{W}t").text = f"{label} "
        paragraph.insert(1, run)


def _with_numbers(file: Path) -> io.BytesIO:
    with zipfile.ZipFile(file) as original, zipfile.ZipFile(numbered := io.BytesIO(), "w") as copy:
        parts = {name: original.read(name) for name in original.namelist() if re.search(r"\.(xml|rels)$", name)}
        if parts.keys() >= {"word/numbering.xml", "word/document.xml"}:
            document, *rest = (
                ElementTree.fromstring(parts.get(f"word/{name}.xml", b"<none/>"))
                for name in ("document", "numbering", "styles")
            )
            _write_numbers(document, *rest)
            parts["word/document.xml"] = ElementTree.tostring(document)
        for name, content in parts.items():
            copy.writestr(name, content)
    return numbered


def text_of_docx(file: Path) -> str:
    import mammoth

    return text_of_html(
        mammoth.convert_to_html(_with_numbers(file), convert_image=lambda image: []).value, numbers=False
    )
