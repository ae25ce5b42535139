"""Telling a name from the words around it."""

import re

from .labels import LABEL
from .levels import CLASS
from .vitals import AC, HD, HP

LONGEST_HEADING = 300
PRONOUN = r"(?:he|she|it|they|his|her|its|their|this|these|each)\b"
# The start of a sentence that goes on about the same character: "He wears", "Class: Bard", "HP 9".
CONTINUES = re.compile(
    rf"{PRONOUN}|{LABEL}\b ?[:=+\d]|(?:{HP}|{AC}|{HD}|primes|pa|saves|wields|carries|wears)\b|"
    r"(?:vital|prime|primary|significant)\s(?:stat|attr|abil)|armed\swith|attacks\swith",
    re.IGNORECASE,
)
# What follows a name: punctuation, a verb such as "is", a level or a statistic.
_NAME_END = re.compile(
    r"[(\[:;]|\s[-–]\s|—|\s\+\d|,|\s(?:is|are|was|has|have)\s|(?:['’]s?\s)?\bvital\sstat|"
    rf"\b(?:level|lvl|\d{{1,2}}(?:st|nd|rd|th)[\s/-]{{1,2}}(?:l|\d)|\d{{1,4}}\s(?:{HP}|{AC}|{HD})"
    rf"\b(?![\s:]{{0,2}}\d)|{HP}\b|{AC}\b|{HD}\b|hearts?:? \d|\d hearts?\b|effort:? d?\d)",
    re.IGNORECASE,
)
# Words in lower case that may be a part of a name.
SMALL_WORDS = frozenset(("of", "the", "de", "du", "la", "le", "von", "van", "der", "di", "ap", "and"))


def name_before(heading: str) -> str:
    """The name in a heading. In prose such as "It is held by Sir Kay" it is the last capitalised words."""
    heading = re.sub(r"^[ .,;:]{0,4}(?:and |or )?", "", heading)
    # In "Room 4: Sir Kay" the name follows the colon, but in "Kay: 5th level knight" it comes before.
    if not re.match(r"(?i)name ?:", heading) and not re.search(r": (?:\d|[a-z])", heading):
        heading = heading.rpartition(": ")[2]
    words = heading.partition(",")[0].split()
    is_prose = sum(word[0].islower() and word not in SMALL_WORDS for word in words) > 1
    if is_prose:
        start = len(words)
        while start and (words[start - 1][0].isupper() or words[start - 1] in SMALL_WORDS):
            start -= 1
        while start < len(words) and words[start] in SMALL_WORDS:
            start += 1
        if start < len(words):
            return " ".join(words[start:])
        # Some have no name, as in "The gate is held by two guards".
        if noun := re.search(r" (?:an?|the|his|her|two|three|four|\d{1,3}) ([\w -]{1,40})$", heading):
            return noun[1]
    return name_at_start(heading)


def name_at_start(line: str) -> str:
    """The name that a line starts with, or nothing if it starts with none."""
    line = re.sub(r"(?i)^name\b ?[:=]? ?", "", line[:LONGEST_HEADING])
    if CONTINUES.match(line):
        return ""
    name = _NAME_END.split(line, maxsplit=1)[0]
    # A count, as in "Guards x3", is no part of the name.
    name = re.sub(r" x ?\d{1,3}$", "", name.strip(" .-–=~")).strip()[:200]
    # Nor is a class with its level, unless they are all that there is.
    career = rf"(?i:(?:human |elf |dwarf )?{CLASS} \d{{1,2}})|(?:F|C|T|MU|Ftr|Thf)\d{{1,2}}"
    return re.sub(rf"(?<=\w) (?:{career})$", "", name)
