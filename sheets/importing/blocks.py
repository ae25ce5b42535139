"""Finding each character's name and statistics in a page of an adventure."""

import re
from collections.abc import Iterator

from .characters import Block
from .index_card import is_index_card
from .levels import CLASS
from .names import CONTINUES, LONGEST_HEADING, PRONOUN, SMALL_WORDS, name_at_start, name_before
from .player_sheets import is_companions, is_sheet, sheet_blocks
from .tidy import plain, text_before
from .vitals import brackets, stats_in

_OPENS_WITH_PRONOUN = re.compile(rf"\s?{PRONOUN}", re.IGNORECASE)
# The start of a description under a name: "Human Barbarian 4", "a 5th level knight".
_DESCRIBES = re.compile(
    r"(?:an? )?(?:(?:fe)?male|human|el(?:f|ven)|dwar(?:f|ven)|gnome|halfling|half-?(?:elf|orc)|"
    r"lawful|chaotic|"
    rf"neutral|[lnc][gne]|small|medium|large|{CLASS}(?= \d|,|$))\b|an? \d",
    re.IGNORECASE,
)
# A full stop after an initial, or after a title such as "Capt", ends no sentence.
_ABBREVIATIONS = "".join(
    rf"(?<!\b{word}\.)" for word in ("[A-Z]", "[SDM][tr]", "Mrs", "Sgt", "Lt", "Capt", "Col", "No")
)
# The space after a sentence, or before the next character in "Kay: HP 20; Bo: HP 4".
_SENTENCE_END = re.compile(
    rf"(?<=[.!?]){_ABBREVIATIONS} (?=[A-ZÀ-Þ“\"])|(?<=;) (?=[A-Z][\w ]{{1,30}}[:,] (?i:hp|ac|hd)\b)"
)
_HONORIFIC = re.compile(r"(?:Sir|Ser|Dame|Lord|Lady|Baron(?:ess)?|Count(?:ess)?|Duke|Duchess|Captain)\b")


def find_blocks(text: str) -> Iterator[Block]:
    """Each character's block in a tidy text, in order.

    Most stand in brackets after a name. The text between those may hold others, which have no brackets.
    """
    spans = [(start, end) for start, end in brackets(text) if _is_block(text[start + 1 : end - 1])]
    if spans and is_sheet(above := text[: spans[0][0]]) and stats_in(above):
        # A mount's block on a player's sheet does not end the sheet.
        spans = [(start, end) for start, end in spans if not is_companions(text_before(text, start, 200))]
    # A block is held back until the text that follows it is known.
    held: Block | None = None
    read_to = 0
    for start, end in spans:
        gap, heading = _cut_heading(text[read_to:start])
        if held:
            yield _with_rest_of_paragraph(held, gap)
        yield from _loose_blocks(gap, least_stats=2)
        held = Block(name_before(heading), text[start + 1 : end - 1], heading)
        read_to = end
    if held:
        yield _with_rest_of_paragraph(held, text[read_to:])
    # In the prose around bracketed blocks, a door's hit points must not make a character.
    yield from _loose_blocks(text[read_to:], least_stats=2 if spans else 1)


def _with_rest_of_paragraph(block: Block, following: str) -> Block:
    """The block with the rest of its paragraph, unless that has someone else's statistics."""
    rest = following.partition("\n\n")[0]
    return block if stats_in(rest) else block._replace(after=rest)


def _is_block(inside: str) -> bool:
    """Whether the text inside a pair of brackets describes a character."""
    stats = stats_in(inside)
    if not stats:
        # One with only a level is listed too, as unreadable, so that nobody goes missing in silence.
        return bool(re.match(r"(?i)\s?(?:s?he\sis|they\sare|this)\s[^.]{0,60}level\b", inside))
    return len(stats) > 1 or bool(_OPENS_WITH_PRONOUN.match(inside) or re.search(r"(?i)level|vital", inside))


def _cut_heading(gap: str) -> tuple[str, str]:
    """The text before the last sentence or line, and that sentence or line."""
    gap = gap.rstrip(" \n.:;,-–—")
    lines = gap[-LONGEST_HEADING:].split("\n")
    heading = _SENTENCE_END.split(lines[-1])[-1]
    if heading == lines[-1] and len(lines) > 1:
        above = _SENTENCE_END.split(lines[-2])[-1]
        if _is_wrapped_name(above, heading):
            heading = f"{above} {heading}"
    return gap[: len(gap) - len(heading)], heading


def _is_wrapped_name(above: str, below: str) -> bool:
    """Whether a name begins on the line `above`, and goes on in the line `below`."""
    if not above or above[-1] in ".!?:)" or stats_in(above):
        return False
    breaks_in_a_phrase = above.rsplit(" ", 1)[-1] in SMALL_WORDS or above.endswith(",") or below[:1].islower()
    has_title_above = bool(_HONORIFIC.match(above)) and not _HONORIFIC.match(below)
    ends_an_epithet = above.startswith("The ") and " " not in below
    return breaks_in_a_phrase or has_title_above or ends_an_epithet


def _loose_blocks(text: str, *, least_stats: int) -> Iterator[Block]:
    """The blocks without brackets that give at least so many of hp, ac and hd.

    A new character starts at a name that is followed by a statistic which the last one already has.
    """
    if is_sheet(text):
        for block in sheet_blocks(text):
            if len(stats_in(block.body)) >= least_stats or is_index_card(plain(block.body), has_ac=True):
                yield block
        return
    parts: list[str] = []
    stats_so_far: set[str] = set()
    for part, opens_paragraph in _named_parts(text):
        stats = stats_in(part)
        if stats & stats_so_far:
            if len(stats_so_far) >= least_stats:
                yield _loose_block(parts)
            parts, stats_so_far = [], set()
        if parts and not stats_so_far and (opens_paragraph or stats) and not _is_label(part):
            # What came before was prose, or a chapter's heading.
            parts = []
        is_later_prose = opens_paragraph and stats_so_far and not stats and not _is_label(part)
        if not is_later_prose:
            parts.append(part)
        stats_so_far |= stats
    if len(stats_so_far) >= least_stats:
        yield _loose_block(parts)


def _is_label(part: str) -> bool:
    """Whether a part starts with a label, as "Languages: Common" does and "Kay: HP 9" does not."""
    line = part[:LONGEST_HEADING].partition("\n")[0]
    return (
        bool(re.match(r"(?!Name)[\w ]{1,24}: ", line, re.IGNORECASE))
        and not stats_in(line)
        and "level" not in line
    )


def _loose_block(parts: list[str]) -> Block:
    text = "\n".join(parts)
    name = name_at_start(text.partition("\n")[0])
    # The name is kept out of the body, or "Dagger Jack" would carry one.
    body = text.replace(name, "", 1)
    return Block(name, body, name)


def _named_parts(text: str) -> Iterator[tuple[str, bool]]:
    """The text, cut wherever a new name may start, with whether each part opens a paragraph."""
    part: list[str] = []
    opens_paragraph = True
    follows_blank_line = True
    for line in text.split("\n"):
        for sentence in _SENTENCE_END.split(line) if line else ():
            if part and _starts_a_part(sentence, part, follows_blank_line):
                yield "\n".join(part), opens_paragraph
                part = []
                opens_paragraph = follows_blank_line
            part.append(sentence)
            follows_blank_line = False
        follows_blank_line = not line
    if part:
        yield "\n".join(part), opens_paragraph


def _starts_a_part(sentence: str, part: list[str], follows_blank_line: bool) -> bool:
    """Whether a sentence may start with a new name, and does not just go on with the `part` before it."""
    if not sentence[0].isalpha() or sentence[0].islower() or CONTINUES.match(sentence):
        return False
    is_under_title = len(part) == 1 and len(part[0]) < 60 and not stats_in(part[0])
    if is_under_title:
        # There, a sentence that gives no number describes the character of the title.
        has_no_number = sentence[-1] == "." and not re.search(r"\d", sentence)
        return not (has_no_number or _DESCRIBES.match(sentence))
    last_letter = part[-1][-1]
    follows_unfinished_line = not follows_blank_line and (last_letter == "," or last_letter.islower())
    looks_like_a_name = bool(re.match(r"[^:(,]{1,60}[:(,]", sentence)) or len(sentence.split()) <= 4
    return looks_like_a_name or not follows_unfinished_line
