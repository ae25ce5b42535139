"""The words that label a line or head a section of a sheet, and so are nobody's name."""

import re

from .levels import CLASS
from .tidy import ABILITY
from .vitals import AC, HD, HP

# The labels of a character's numbers, and then those of the other lines of a sheet.
STATISTIC = (
    rf"(?:(?:max(?:imum)?\.? |current |total )?{HP}(?: max(?:imum)?| current)?|{AC}|{HD}|hearts?|bth|bab|"
    rf"{ABILITY}|"
    r"level|lvl|damage|dmg|effort|rolls|defen[cs]e|to[ -]hit|(?:attack |hit )?bonus|primes?|pa|saves?|sv|"
    r"move(?:ment)?|mv|speed|init(?:iative)?|xp|attacks?|atk|basic|ultimate)"
)
LABEL = (
    rf"(?:{STATISTIC}|(?:character |player(?:['’]s)? )?name|player|character|class(?:es)?|race|alignment|"
    rf"(?-i:AL)|al(?=:)|"
    r"disposition|size|type|weapons?|armou?r|shield|gear|equipment|possessions|special|sa|spells|treasure|"
    r"abilit(?:y|ies)|attributes?|stats?|statistics|number|experience|deity|age|sex|gender|height|weight|"
    r"languages?|life ?form|bio ?form|world|story|loot|campaign|score|mod(?:ifier)?|value|range|notes?|"
    r"title|pronouns|short name|base|total|guns?|magic|energy)"
)
_HEADING_WORDS = (
    r"combat|info(?:rmation)?|details|general|personal|vitals?|scores|saving|throws|skills|features|traits|"
    r"racial|inventory|items|money|wealth|coins?|background|backstory|history|description|appearance|"
    r"personality|biography|bio|sheet|record|castles|crusades|c&c|icrpg|index|card|rpg|cast|npcs?|pcs?|"
    r"monsters|heroes|characters|party|actions?|powers|offen[cs]es?|defen[cs]es|defensive|melee|ranged|"
    r"missile|"
    r"health|encumbrance|other|misc(?:ellaneous)?|summary|overview|core|main|primary|secondary|known|"
    r"prepared|"
    r"carried|equipped|worn|tools|efforts|page|basics|identity|profile|block|master|edition|official|my"
)
_DESCRIPTION_WORDS = (
    rf"{CLASS}|(?:fe)?male|human|el(?:f|ven)|dwar(?:f|ven)|gnome|halfling|half-?(?:elf|orc)|half|lawful|"
    rf"chaotic|"
    r"warrior|hunter|neutral|good|evil|[lnc][gne]|small|medium|large|\d{1,2}(?:st|nd|rd|th)?"
)
# One word of a line that names nobody.
_NO_NAME = re.compile(rf"(?i)(?:{LABEL}|{_HEADING_WORDS}|{_DESCRIPTION_WORDS}|and|of|the|an?)\b|[\W_]")
_HEADING = re.compile(rf"(?i)(?:(?:{LABEL}|{_HEADING_WORDS}|and)\b[ &/,:]{{0,3}}){{1,5}}")


def is_heading(line: str) -> bool:
    """Whether a line only heads a section, as "Weapons & Armour" does."""
    return bool(_HEADING.fullmatch(line.strip("[]() ")))


def names_nobody(words: str) -> bool:
    """Whether some words are only labels, headings, a race, a class or a border."""
    read_to = 0
    while found := _NO_NAME.match(words, read_to):
        read_to = found.end()
    return read_to == len(words)
