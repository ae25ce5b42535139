"""Sheets and cards of many lines, with a statistic to a line, among headings, lists and notes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from .characters import Block
from .companions import COMPANION
from .labels import LABEL, STATISTIC, is_heading, names_nobody
from .levels import CLASS
from .names import name_at_start
from .tidy import ABILITY
from .vitals import AC, ARMOUR, HD, HP, stats_in
from .weapon_names import WEAPON

_VITAL_LINE = re.compile(
    rf"(?i)(?:(?:max(?:imum)?\.?|current|total) )?(?:{HP}|{AC}|{HD}|hearts?|health|effort)\b(?! (?:is|are|"
    rf"of)\b)|"
    rf"[\d./]{{1,4}} (?:{HP}|hearts?)\b"
)
_LABELLED_LINE = re.compile(rf"(?i){LABEL}\b[^:]{{0,20}}:|{STATISTIC} [+-]?\d")
_NAME_LABEL = re.compile(
    r"(?i)(?:^|(?<=[;,] )|(?<!player)(?<!player's)(?<!player’s) (?=[a-z ]{4,15}:))"
    r"(?:(?:(?:character|char\.?|pc|hero|full)(?:['’]s)? )?name\b(?: ?[:=-])?|^(?:character|pc|hero) ?:) ?"
)
_NEXT_LABEL = re.compile(rf"(?i)[ ,;]{{1,2}}(?:{LABEL}(?: ?[&/] ?{LABEL})?|played by|[a-z]{{2,12}}) ?:")
# Sections whose numbers are not the character's own.
_OTHERS = re.compile(
    rf"(?i)(?:animal )?(?:{COMPANION}|henchm[ae]n|hirelings?|followers?|retainers?|squire|animals)"
    r"(?: (?:&|and) [a-z]{3,12})?(?: ?[:(]| -|$)"
)
_ROLES = re.compile(r"(?i)animal|mount|steed|familiar|companion|pet|hench|hireling|follower|retainer")
_ASIDES = re.compile(
    r"(?i)(?:(?:known |prepared )?spells?(?: [a-z ]{1,16})?|spellbook|background|backstory|history|biography|"
    r"personality|appearance|story|(?:class|racial|special) (?:abilities|features|traits))(?::|$)"
)
_LONGEST_TITLE = 80


@dataclass
class _Sheet:
    """One character's lines, those `set_aside` as not their own, and which vital `stats` the lines give."""

    lines: list[str] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)
    stats: set[str] = field(default_factory=set)


def is_sheet(text: str) -> bool:
    """Whether a tidy text gives its statistics line by line, and not in a run of prose."""
    lines = text.split("\n")
    # A line of wrapped prose may happen to start with a label, after a comma or in lower case.
    starts = [
        line
        for above, line in pairwise(["", *lines])
        if ":" in line[:16] or len(line) < 12 or not (above.endswith(",") or line[:1].islower())
    ]
    has_vital = any(_VITAL_LINE.match(line) for line in starts)
    return len(lines) > 1 and (has_vital or sum(bool(_LABELLED_LINE.match(line)) for line in starts) > 1)


def is_companions(above: str) -> bool:
    """Whether the last lines of a sheet lead into a mount's or a henchman's statistics."""
    lines = [line for line in above[-200:].split("\n") if line][-2:]
    return any(_OTHERS.match(line) for line in lines)


def sheet_blocks(text: str) -> Iterator[Block]:
    """Each character in a text for which `is_sheet` holds."""
    sheets = _split(text)
    for sheet in sheets:
        name, place, doubt = _name(sheet.lines, is_alone=len(sheets) == 1)
        lines = list(sheet.lines)
        if name:
            # The name is kept out of the body, or "Dagger Jack" would carry one.
            lines[place] = lines[place].replace(name, "", 1)
        yield Block(name, _joined(lines), name, set_aside=tuple(sheet.set_aside), doubt=doubt)


def _own_lines(text: str) -> Iterator[tuple[str, bool]]:
    """Each line, with whether it is about the character's own statistics."""
    section = None
    has_hp = has_class = is_begun = False
    for line in text.split("\n"):
        opens = next((kind for kind in (_OTHERS, _ASIDES) if kind.match(line)), None)
        is_bare = bool(opens and opens.fullmatch(line))
        if opens is _OTHERS and not has_class and not _ROLES.match(line):
            # This is a beast's own card.
            opens = None
        if opens:
            section = opens if is_bare or (opens is _OTHERS and has_hp and not stats_in(line)) else None
            is_begun = False
        elif section is _ASIDES:
            section = None if _ends_an_aside(line, is_begun) else section
            is_begun = is_begun or bool(line)
        elif section:
            section = None if _ends_a_companion(line, is_begun) else section
            is_begun = is_begun or bool(stats_in(line))
        is_own = not (opens or section)
        has_hp = has_hp or (is_own and "hp" in stats_in(line))
        has_class = has_class or bool(re.search(rf"(?i)\b(?:level|class:|{CLASS} \d)", line))
        yield line, is_own


def _ends_an_aside(line: str, is_begun: bool) -> bool:
    """Whether a line ends a section such as Spells, which `is_begun` once it has any text."""
    is_label = _LABELLED_LINE.match(line) and not re.match(r"(?i)level|lvl|range|damage|save", line)
    return bool(is_heading(line) or is_label or _VITAL_LINE.match(line) or (is_begun and not line))


def _ends_a_companion(line: str, is_begun: bool) -> bool:
    """Whether a line ends a section such as Mount, which `is_begun` once it has given statistics."""
    if is_begun:
        return not line or is_heading(line)
    describes_it = _VITAL_LINE.match(line) or re.match(r"(?i)name|type|class|race|level", line)
    return bool(is_heading(line) or (_LABELLED_LINE.match(line) and not describes_it))


def _split(text: str) -> list[_Sheet]:
    """The text's characters. Another starts at a name, if a vital statistic then comes for a second time."""
    sheets = [_Sheet()]
    searched_to = 0
    for line, is_own in _own_lines(text):
        sheet = sheets[-1]
        if not is_own:
            sheet.set_aside += [line] if re.search(r"\d", line) else []
            continue
        sheet.lines.append(line)
        stats = _stats_of(line)
        if stats & sheet.stats:
            start = _start_of_next(sheet.lines, searched_to)
            if start is not None:
                sheets.append(_Sheet(sheet.lines[start:]))
                del sheet.lines[start:]
        if stats:
            sheets[-1].stats |= stats
            searched_to = len(sheets[-1].lines)
    whole = sheets[:1]
    for sheet in sheets[1:]:
        # One statistic that comes again, as an armour's AC may, does not make a second character.
        has_enough = (
            len(sheet.stats) > 1 or sheet.stats == whole[-1].stats or _NAME_LABEL.match(sheet.lines[0])
        )
        if has_enough:
            whole.append(sheet)
        else:
            whole[-1].lines += sheet.lines
            whole[-1].set_aside += sheet.set_aside
    return whole


def _stats_of(line: str) -> set[str]:
    """The vital statistics that a line sets out. One that prose only mentions does not count."""
    stats = stats_in(line)
    is_set_out = len(stats) > 1 or _VITAL_LINE.match(line) or re.search(r"(?:HP|Hearts):? \d", line)
    return stats if is_set_out else set()


def _start_of_next(lines: list[str], first: int) -> int | None:
    """The place of the line, from `first` on, that most likely names the next character."""
    places = range(first, len(lines))
    labelled = [place for place in places if _NAME_LABEL.match(lines[place])]
    titles = [place for place in places if (name := _title(lines[place])) and not _is_gear(name)]
    after_blank = [place for place in titles if not lines[place - 1]]
    descriptions = [place for place in places if not lines[place - 1] and _is_only_words(lines[place])]
    return (labelled or after_blank or titles or descriptions or [None])[-1]


def _is_only_words(line: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z]{2,20}(?: [A-Za-z]{2,20})?", line)) and not is_heading(line)


def _title(line: str) -> str:
    """The name in a line that may be a character's title, or nothing."""
    if (
        _LABELLED_LINE.match(line)
        or _VITAL_LINE.match(line)
        or re.match(r"(?i)played by|chapter|appendix|session|by |.{0,60}\bcampaign$", line)
    ):
        return ""
    is_sentence = line.endswith((".", "!", "?")) and len(re.findall(r" [a-z]", line)) > 1
    has_label = re.match(r"[^:(,]{1,30}: \D", line) and "level" not in line.lower()
    if not stats_in(line) and (len(line) > _LONGEST_TITLE or is_sentence or has_label):
        return ""
    name = name_at_start(re.sub(r"(?i)['’]s (?:character )?sheet$", "", line))
    return "" if names_nobody(name) or not name[:1].isalpha() else name


def _is_gear(name: str) -> bool:
    return bool(WEAPON.fullmatch(name.lower()) or re.fullmatch(rf"(?i)(?:\w+ )?{ARMOUR}", name))


def _name(lines: list[str], *, is_alone: bool) -> tuple[str, int, str]:
    """A sheet's name, the place of its line, and a note if another line could have been the name."""
    for place, line in enumerate(lines):
        if label := _NAME_LABEL.search(line[:200]):
            value = line[label.end() : label.end() + 200]
            if not value and place + 1 < len(lines) and _title(lines[place + 1]):
                return _title(lines[place + 1]), place + 1, ""
            name = re.split(r"[;(]|, (?=\d|[a-z])", _NEXT_LABEL.split(" " + value)[0])[0].strip(" ,")
            if name:
                return name, place, ""
    titles: list[tuple[str, int]] = []
    for place, line in enumerate(lines):
        line = re.sub(r"(?i)^[\w& ]{0,30}(?:sheet|record) ?[:–—-] ?", "", line)
        if name := _title(line):
            titles.append((name, place))
        if stats_in(line) or (titles and (is_heading(line) or _LABELLED_LINE.match(line))):
            break
    if not titles:
        # A monster that has hit dice may have no more of a name than "Dwarf" or "Knight".
        first = next(filter(None, lines), "")
        is_monster = any(re.match(rf"(?i){HD}\b|(?:\d )?hearts?\b", line) for line in lines)
        has_level = any(re.search(r"(?i)\blevel\b", line) for line in lines)
        if is_monster and not has_level and _is_only_words(first):
            return first, lines.index(first), ""
        return "", 0, ""
    opening = [title for title in titles if title[1] == 0 or not lines[title[1] - 1]] or titles
    name, place = titles[0] if is_alone else opening[-1]
    others = [other for other, _ in titles if other != name and not names_nobody(other)]
    return name, place, f"took {name}, and not {others[0]}." if others else ""


def _joined(lines: list[str]) -> str:
    """The lines, with a mark at the end of each that the next does not go on with."""
    lines = [line for line in lines if line]
    marked = []
    for line, below in zip(lines, [*lines[1:], ""], strict=False):
        is_listed_prime = re.fullmatch(rf"(?i){ABILITY}", below) and not re.search(r"\d", line)
        is_wrapped = below[:1].islower() and len(line) > 30
        is_row_of_labels = is_heading(line) or re.fullmatch(rf"(?i)(?:{ABILITY} ?){{6}}", line)
        if re.fullmatch(rf"(?i){ABILITY}", line):
            marked.append(line if is_listed_prime or below[:1] in "+-0123456789" else line + ";")
        elif is_row_of_labels:
            marked.append(line.rstrip(":") + ":")
        elif is_listed_prime or is_wrapped or line.endswith((",", ":", ";", ".")):
            marked.append(line)
        else:
            marked.append(line + ";")
    return "\n".join(marked)
