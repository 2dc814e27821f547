"""Telling a reply's own words from what it only shows. Blanking keeps every offset."""

import re

CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
NUMBERING = re.compile(
    r"^[ \t>*#]{0,8}\d{1,2}[.)](?=[ *]+\S)(?! \w+ \d{4})|\bstep \d{1,2}\b[ :.-]{0,3}", re.IGNORECASE | re.MULTILINE
)
QUOTED = re.compile(
    r"""^ {0,3}>.*|"[^"\n]{0,300}"|[“„«][^”“»\n]{0,300}[”“»]|(?<!\w)'[^'\n]{0,300}'(?!\w)""", re.MULTILINE
)


def blank(match: re.Match[str]) -> str:
    return re.sub(r".", " ", match[0])


def without_code(text: str) -> str:
    return CODE.sub(blank, text)


def stated(text: str) -> str:
    """Without code and the numbers of a list's items. A number alone in backticks is stated."""
    numbered = {0}

    def item(match: re.Match[str]) -> str:
        number = int(re.findall(r"\d+", match[0])[0])
        numbered.add(number)
        return blank(match) if number - 1 in numbered or "step" in match[0].lower() else match[0]

    own_words = CODE.sub(lambda code: code[0] if re.fullmatch(r"`[-$€£]?[\d.,]+%?`", code[0]) else blank(code), text)
    return NUMBERING.sub(item, own_words)


def repetition_starts(text: str) -> int | None:
    """Where `text` begins to say the same thing over and over until its end, if it does."""
    period = len(text) - 30 - text.rfind(text[-30:], 0, -1)
    length = max(4 * period, 200)
    if length > len(text) or text[-length:-period] != text[period - length :] or not re.search(r"\w", text[-period:]):
        return None
    start = len(text) - length
    while start and text[start - 1] == text[start - 1 + period]:
        start -= 1
    return start + period
