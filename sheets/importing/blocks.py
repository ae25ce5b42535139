"""Finding each character's name and statistics in a page of an adventure."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .levels import CLASS
from .vitals import AC, HD, HP

_STAT = re.compile(rf"(?<![a-z])(?:(?P<hp>{HP}|h\.p)|(?P<ac>{AC}|a\.c)|(?P<hd>{HD}))(?![a-z])", re.IGNORECASE)
_PRONOUN = r"(?:he|she|it|they|his|her|its|their|this|these|each)\b"
_OPENING = re.compile(rf"\s?{_PRONOUN}", re.IGNORECASE)
_LABELS = (
    r"class|level|lvl|race|alignment|al|disposition|size|type|move|movement|mv|speed|bth|pa|"
    r"primes?|saves?|sv|"
    r"attacks?|atk|damage|dmg|weapons?|armou?r|gear|equipment|possessions|special|sa|spells|treasure|xp|"
    r"abilities|attributes|stats|statistics|no\.|number|str|dex|con|int|wis|cha|strength|dexterity|"
    r"constitution|intelligence|wisdom|charisma"
)
_CONTINUES = re.compile(
    rf"{_PRONOUN}|(?:{_LABELS})\b ?[:=+\d]|(?:{HP}|{AC}|{HD}|primes|pa|saves|wields|carries|wears)\b|"
    r"(?:vital|prime|primary|significant)\s(?:stat|attr|abil)|armed\swith|attacks\swith",
    re.IGNORECASE,
)
_DESCRIBES = re.compile(
    r"(?:an? )?(?:(?:fe)?male|human|el(?:f|ven)|dwar(?:f|ven)|gnome|halfling|half-?(?:elf|orc)|"
    r"lawful|chaotic|"
    rf"neutral|[lnc][gne]|small|medium|large|{CLASS}(?= \d|,|$))\b|an? \d",
    re.IGNORECASE,
)
_ABBREVIATIONS = "".join(
    rf"(?<!\b{word}\.)" for word in ("[A-Z]", "[SDM][tr]", "Mrs", "Sgt", "Lt", "Capt", "Col", "No")
)
_SENTENCE_END = re.compile(
    rf"(?<=[.!?]){_ABBREVIATIONS} (?=[A-ZÀ-Þ“\"])|(?<=;) (?=[A-Z][\w ]{{1,30}}[:,] (?i:hp|ac|hd)\b)"
)
_NAME_END = re.compile(
    r"[(\[:;]|\s[-–]\s|—|,|\s(?:is|are|was|has|have)\s|(?:['’]s?\s)?\bvital\sstat|"
    rf"\b(?:level|lvl|\d{{1,2}}(?:st|nd|rd|th)[\s/-]{{1,2}}(?:l|\d)|\d{{1,4}}\s(?:{HP}|{AC}|{HD})"
    rf"\b(?![\s:]{{0,2}}\d)|{HP}\b|{AC}\b|{HD}\b)",
    re.IGNORECASE,
)
_SMALL_WORDS = frozenset(("of", "the", "de", "du", "la", "le", "von", "van", "der", "di", "ap", "and"))
_HONORIFIC = re.compile(r"(?:Sir|Ser|Dame|Lord|Lady|Baron(?:ess)?|Count(?:ess)?|Duke|Duchess|Captain)\b")
_LONGEST_HEADING = 300


class Block(NamedTuple):
    name: str
    body: str
    heading: str = ""
    """What stands before the brackets, which may hold the class and level."""
    after: str = ""
    """The rest of the paragraph."""


def stats_in(text: str) -> set[str]:
    """Which of hp, ac and hd a text gives, each with a number close by."""
    return {
        str(found.lastgroup)
        for found in _STAT.finditer(text)
        if re.search(r"\d", text[max(found.start() - 2, 0) : found.end() + 16])
    }


def brackets(text: str) -> Iterator[tuple[int, int]]:
    """The outermost pairs of brackets. One that is never closed is passed over."""
    opened: list[int] = []
    pairs: list[tuple[int, int]] = []
    for mark in re.finditer(r"[()\[\]]", text):
        if mark[0] in "([":
            opened.append(mark.start())
        elif opened:
            start = opened.pop()
            while pairs and pairs[-1][0] > start:
                pairs.pop()
            pairs.append((start, mark.end()))
    return iter(pairs)


def find_blocks(text: str) -> Iterator[Block]:
    """Most stand in brackets after a name; what lies between those may hold others, without brackets."""
    spans = [(start, end) for start, end in brackets(text) if _is_block(text[start + 1 : end - 1])]
    held, at = None, 0
    for start, end in [*spans, (len(text), len(text))]:
        gap, heading = _cut_heading(text[at:start]) if start < end else (text[at:], "")
        if held:
            after = "" if stats_in(rest := gap.partition("\n\n")[0]) else rest
            yield held._replace(after=after)
        yield from _loose_blocks(gap, strict=bool(spans))
        held, at = Block(_name_before(heading), text[start + 1 : end - 1], heading), end


def _is_block(inside: str) -> bool:
    stats = stats_in(inside)
    if not stats:  # listed all the same, so that nobody goes missing in silence
        return bool(re.match(r"(?i)\s?(?:s?he\sis|they\sare|this)\s[^.]{0,60}level\b", inside))
    return len(stats) > 1 or bool(_OPENING.match(inside) or re.search(r"(?i)level|vital", inside))


def _cut_heading(gap: str) -> tuple[str, str]:
    """The text before the last sentence or line, and that sentence or line."""
    gap = gap.rstrip(" \n.:;,-–—")
    lines = gap[-_LONGEST_HEADING:].split("\n")
    heading = _SENTENCE_END.split(lines[-1])[-1]
    if heading == lines[-1] and len(lines) > 1 and (above := _SENTENCE_END.split(lines[-2])[-1]):
        broken = above.rsplit(" ", 1)[-1] in _SMALL_WORDS or above.endswith(",") or heading[:1].islower()
        titled = _HONORIFIC.match(above) and not _HONORIFIC.match(heading)
        short = above.startswith("The ") and " " not in heading
        if (broken or titled or short) and above[-1] not in ".!?:)" and not stats_in(above):
            heading = f"{above} {heading}"
    return gap[: len(gap) - len(heading)], heading


def _name_before(heading: str) -> str:
    """In running prose, as in "The gate is held by Sir Kay", the name is the last capitalised words."""
    heading = re.sub(r"^[ .,;:]{0,4}(?:and |or )?", "", heading)
    if not re.match(r"(?i)name ?:", heading):
        heading = heading.rpartition(": ")[2] if not re.search(r": (?:\d|[a-z])", heading) else heading
    words = heading.partition(",")[0].split()
    if sum(word[0].islower() and word not in _SMALL_WORDS for word in words) > 1:
        start = len(words)
        while start and (words[start - 1][0].isupper() or words[start - 1] in _SMALL_WORDS):
            start -= 1
        while start < len(words) and words[start] in _SMALL_WORDS:
            start += 1
        if start < len(words):
            return " ".join(words[start:])
        if noun := re.search(r" (?:an?|the|his|her|two|three|four|\d{1,3}) ([\w -]{1,40})$", heading):
            return noun[1]
    return _name_at_start(heading)


def _name_at_start(line: str) -> str:
    line = re.sub(r"(?i)^name\b ?[:=]? ?", "", line[:_LONGEST_HEADING])
    if _CONTINUES.match(line):
        return ""
    name = _NAME_END.split(line, maxsplit=1)[0]
    return re.sub(r" x ?\d{1,3}$", "", name.strip(" .-–")).strip()[:200]


def _loose_blocks(text: str, *, strict: bool) -> Iterator[Block]:
    """A new character starts at a name that is followed by a statistic which the last one already has.

    With `strict`, the text is prose around other blocks, where a door's hit points make no character.
    """
    parts: list[str] = []
    have: set[str] = set()
    for part, new_paragraph in _named_parts(text):
        stats = stats_in(part)
        if parts and stats & have:
            if len(have) > strict:
                yield _loose_block(parts)
            parts, have = [], set()
        if not have and parts and (new_paragraph or stats) and not _is_label(part):
            parts = []  # what came before was prose, or a chapter's heading
        if stats or not have or not new_paragraph or _is_label(part):
            parts.append(part)
        have |= stats
    if len(have) > strict:
        yield _loose_block(parts)


def _is_label(part: str) -> bool:
    """As "Languages: Common" is, and "Kay: HP 9" is not."""
    line = part[:_LONGEST_HEADING].partition("\n")[0]
    return (
        bool(re.match(r"(?!Name)[\w ]{1,24}: ", line, re.IGNORECASE))
        and not stats_in(line)
        and "level" not in line
    )


def _loose_block(parts: list[str]) -> Block:
    text = "\n".join(parts)
    name = _name_at_start(text.partition("\n")[0])
    # The name is kept out of the body, or "Dagger Jack" would carry one.
    body = text.replace(name, "", 1)
    return Block(name, body, name)


def _named_parts(text: str) -> Iterator[tuple[str, bool]]:
    """The text, cut before each line or sentence that may start with a name."""
    part: list[str] = []
    opens_paragraph = blank = True
    for line in text.split("\n"):
        for sentence in _SENTENCE_END.split(line) if line else ():
            under_title = len(part) == 1 and len(part[0]) < 60 and not stats_in(part[0])
            wrapped = (
                bool(part)
                and not blank
                and (part[-1][-1] == "," or part[-1][-1].islower())
                and not (re.match(r"[^:(,]{1,60}[:(,]", sentence) or len(sentence.split()) <= 4)
            )
            named = sentence[0].isalpha() and not sentence[0].islower() and not _CONTINUES.match(sentence)
            # Under a title, a sentence that gives no statistic describes that character.
            describes = under_title and (
                _DESCRIBES.match(sentence) or (sentence[-1] == "." and not re.search(r"\d", sentence))
            )
            if part and named and not describes and not (wrapped and not under_title):
                yield "\n".join(part), opens_paragraph
                part, opens_paragraph = [], blank
            part.append(sentence)
            blank = False
        blank = not line
    if part:
        yield "\n".join(part), opens_paragraph
