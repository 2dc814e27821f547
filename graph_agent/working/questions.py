"""What a question asks for, and so whether a new number in its answer was worked out, looked up or remembered."""

import re

from graph_agent.parsing import prose, times
from graph_agent.working.numbers import Figure, find_figures

TAIL = 600  # what comes before is material, not the question
SHORT_REPLY = 300
OPERATION = re.compile(r"[\d)] ?[*×÷^+] ?[\d(]|\d [-/x] \d|\d ?% \w+ [$€£]?\d|√|\d[²³!]\s*[?=]|sqrt\(")
OPERATION_WORD = re.compile(
    r"\b(times|plus|minus|divide\w*|multipl\w+|add|subtract|root|squared|cubed|factorial|half|halve|double|twice|triple"
    r"|percent\w*|average|mean of|total|sum of|split|how (many|much))\b",
    re.IGNORECASE,
)
CALENDAR = re.compile(r"\b(day of the week|weekday|(what|which) da(y|te)|today's date|how (old|long))\b", re.IGNORECASE)
OWN_THINGS = re.compile(
    r"\b(my|our|I|we|(?<!tell )(?<!give )me|(?-i:us)|mein\w*|ich|mon|mes|mis?|mijn|ik|takings|outgoings)\b",
    re.IGNORECASE,
)
ADVICE = re.compile(
    r"\b(should|why|explain|suggest|recommend|advice|write(?![ -](off|down))"
    r"|how (do|can|to)(?!.*\bcompare\b)|ideas?(?! (how m|wh))|help me(?! (work out|find out|count|add up|total|see)\b)"
    # These are also things that people keep records of.
    r"|(?<!my )(?<!our )(?<!the )tips? (for|on|to|about)|(any|some|good) tips|draft (an?|me|the|my)|an? (\w+ )?recipe"
    r"|recipes? for)\b|^\W*(please )?(plan\b|(give|suggest)(?!.*\b(my|our|the|total)\b).*\b(tips?|recipes?)\b)"
    r"|\bwhat does\b.*\bmean\b",
    re.IGNORECASE,
)
# "How much should I charge?" and "Who left a tip?" have an answer in the user's files, if anywhere.
ASKS_FOR_A_FACT = re.compile(
    r"\b(how (much|many)( \w+){0,2}|when|what \w+) should\b|\bwhat should(?= (the|my|our)\b.* (be|cost|come to)\b)"
    r"|\bwhat( \w+)? (does|did) (the|my|our)( \w+){1,2} (recommend|suggest|give)\b"
    r"|^\W*((at|by|for|from|in|on|to|with) )?"
    r"(how (much|many|often)|who|when|which|what (did|was|were|ha[sv]e?)|total|average)\b(?!.*\byou\b)[^.?]*",
    re.IGNORECASE,
)
REQUEST = re.compile(r"\W*(please )?(give|write|plan|list|name|suggest|recommend|explain|describe)\b", re.IGNORECASE)
YES_OR_NO = re.compile(r"\W*(is|are|does)\b", re.IGNORECASE)
WORDS = dict(enumerate("zero one two three four five six seven eight nine ten eleven twelve".split()))  # noqa: SIM905
WORDS |= {15: "fifteen", 20: "twenty", 30: "thirty", 40: "forty", 50: "fifty", 100: "hundred", 1000: "thousand"}


def spelled_numbers(text: str) -> list[int]:
    words = set(re.findall(r"[a-z]+", text.lower()))
    return [value for value, word in WORDS.items() if word in words]


def asks_about_own_things(question: str) -> bool:
    return bool(OWN_THINGS.search(question[-TAIL:]))


def asks_for_advice(question: str) -> bool:
    return bool(ADVICE.search(ASKS_FOR_A_FACT.sub("", question[-TAIL:])))


def _is_amount(figure: Figure, text: str) -> bool:
    """Not a year, and not part of a name such as HTTP 404 or Python 3.12."""
    before, after = text[: figure.start], text[figure.end :]
    is_year = re.fullmatch(r"(1[5-9]|20)\d\d", figure.text) and not re.search(r"[$€£]$", before)
    in_a_name = re.search(r"[\w,] [A-Z]\w* ([\d.]+,? (and|or|vs\.?|to) )?$", before)
    has_a_unit = re.match(r" ?[%€$£]| [A-Z]", after)
    return (
        bool(re.search(r"\d", figure.text)) and not is_year and not (in_a_name and figure.readings and not has_a_unit)
    )


def sets_a_sum(question: str, reply: str, *, mixes_units: bool, follows_a_sum: bool) -> bool:
    material, _, asked = question.rpartition("</input>")
    asked = prose.without_code(asked[-TAIL:])
    amounts = [figure for figure in find_figures(asked) if _is_amount(figure, asked)]
    count = len(amounts) + len([value for value in spelled_numbers(asked) if value > 1])
    is_dated = re.search(rf"{times.DATE}|\b(today|tomorrow|yesterday)\b", asked, re.IGNORECASE)
    if OPERATION.search(asked) or (amounts and mixes_units) or (is_dated and CALENDAR.search(asked)):
        return True
    if OPERATION_WORD.search(asked) and (count or follows_a_sum or material):
        return len(reply) < SHORT_REPLY or count > 1 or bool(material)
    # Two small counts, as in a 3 day trip for 2 people, may be a request for prose.
    if any(not re.fullmatch(r"\d|1[0-2]", figure.text) or figure.percent for figure in amounts):
        if count > 1:
            return len(reply) < 3 * SHORT_REPLY
        return 0 < len(reply) < SHORT_REPLY and not (
            asks_for_advice(asked) or REQUEST.match(asked) or YES_OR_NO.match(asked)
        )
    return count > 1 and len(reply) < SHORT_REPLY and not REQUEST.match(asked)


def needs_a_method(question: str) -> bool:
    """It has several figures, and does not itself say how they go together, as 17 * 23 and 15% of 80 do."""
    asked = question[-TAIL:]
    count = len([*find_figures(asked)]) + len([value for value in spelled_numbers(asked) if value > 1])
    return count > 1 and not (OPERATION.search(asked) and len(re.findall(r"[^\W\d]{2,}", asked)) < 8)
