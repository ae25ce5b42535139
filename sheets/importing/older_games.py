"""The shorthand of older games, and the marks of games whose numbers mean something else."""

import re

from .characters import Draft
from .tidy import text_before
from .vitals import AC, LINK

_SCORE_LETTERS = {
    **dict.fromkeys(("S", "St"), "Str"),
    **dict.fromkeys(("I", "In"), "Int"),
    **dict.fromkeys(("W", "Wi"), "Wis"),
    **dict.fromkeys(("D", "De", "Dx"), "Dex"),
    **dict.fromkeys(("C", "Co", "Cn"), "Con"),
    "Ch": "Cha",
}
_LETTER = "|".join(sorted({*_SCORE_LETTERS, *map(str.upper, _SCORE_LETTERS)}, reverse=True))
_SCORE = rf"\b({_LETTER})[:.]? ?(\d\d?(?:/\d\d|\(\d\d\))?)(?![\w/]| ?[-–+] ?\d)"
# Two or more scores in a row, or a strength alone. One "D 13" could be anything.
_SCORES = re.compile(rf"(?:{_SCORE}[,;]?\s){{1,5}}{_SCORE}|(?<=[,;] )(?=S:? 1\d){_SCORE}")

_CLASS_LETTERS = {
    letters: name
    for name, spellings in {
        "fighter": "F Ft Ftr Fgt Fi FM",
        "cleric": "C Cl Clr Cle Clc",
        "thief": "T Th Thf",
        "wizard": "M MU M-U Mu Mag W Wz Wiz",
        "paladin": "P Pa Pal",
        "ranger": "R Ra Rgr Ran Rng",
        "druid": "Dr Dru Drd",
        "illusionist": "I Il",
        "assassin": "A As Asn Ass",
        "bard": "B Bd Brd",
        "barbarian": "Bar Barb Bbn",
        "knight": "K Kn Kt Knt",
        "monk": "Mk Mo Mnk",
    }.items()
    for spelling in spellings.split()
    for letters in {spelling, spelling.upper() if len(spelling) > 2 else spelling}
}
_CLASS = "|".join(sorted(_CLASS_LETTERS, key=lambda letters: (-len(letters), letters)))
# "F4", "Thf 6" or "F/MU 4/3". A single letter must touch its level, and a word needs no level at all.
_CAREER = re.compile(
    rf"(?<![\w#-])(?:(?P<several>(?:(?:{_CLASS})/){{1,2}}(?:{_CLASS})) ?(?=\d\d?\b)|"
    rf"(?P<one>{_CLASS})(?:-?|(?<=\w\w)(?<!As)\.? )(?=[1-9]\d?\b(?![-–+]\d))|(?P<word>MU|M-U|Thf|Ftr)\b)"
)
# After these words, a letter and a number are a saving throw or a place.
_NOT_A_CAREER = re.compile(
    r"(?i)\b(?:saves?|sv|as|room|area|module|map|see|table|in|type|tt|treasure|size|sz|al)\b[ :.]{0,3}$"
)

# Phrases that show a block to be for another game.
_OTHER_GAMES = {
    "fifth-edition D&D": r"passive (?:perception|wisdom)|proficiency bonus|melee weapon attack|"
    r"challenge \d{1,2}(?:/\d)? \(",
    "third-edition D&D or Pathfinder": r"flat-?footed \d|\bfort:? \+\d{1,2}[,;] ref:? \+|\bcm[bd] \+?\d",
}
_OWN_MARKS = re.compile(r"\b(?:bth|primes?|primary attributes?)\b")
_THAC0 = re.compile(r"\bthac[0o]\b")
_OLDER_MARKS = re.compile(
    r"\bmv\b|# ?att?\b|\bno\.? (?:of )?att|\bml:? \d|\b(?:saves?|sv)(?: as)?:? [a-z]{1,2} ?\d|"
    r"\bmove(?:ment)?:? (?:\d{2,3}' ?\(\d|(?:3|6|9|12|15|18)\b(?! ?m))"
)
# Two armour classes, as in "ac 5 [14]", which may be one of each kind.
_BOTH_KINDS = re.compile(rf"\b{AC}{LINK}(-?\d\d?)(?: ?[(\[/]| or )(\d\d?)\b")
# An armour class that counts down starts here, and the two kinds add up to twice this.
_UNARMOURED = 10


def spelt_out(text: str) -> str:
    """A tidy text with words for the likes of "F4" and "S 16, D 13"."""
    # Anywhere but at the very start, "D5" is a die.
    text = re.sub(r"\A( ?\(?)D(?=\d\d?[;,)])", r"\1Dr", text)
    # "Two F2s" are two fighters.
    text = re.sub(r"\b([FCT]\d\d?)'?s\b", r"\1", text)
    return _CAREER.sub(_career_in_words, _SCORES.sub(_scores_in_words, text))


def _scores_in_words(found: re.Match[str]) -> str:
    pairs = re.findall(_SCORE, found[0])
    # "F4 C3" is two classes, and "D 3" may be damage.
    if not any(int(re.split(r"\D", score)[0]) > 8 for _, score in pairs):
        return found[0]
    words = [_SCORE_LETTERS[letters.title()] for letters, _ in pairs]
    if words.count("Con") == 2:
        # Some write C for both constitution and charisma, in that order.
        words[len(words) - 1 - words[::-1].index("Con")] = "Cha"
    return ", ".join(f"{word} {score}" for word, (_, score) in zip(words, pairs, strict=True))


def _career_in_words(found: re.Match[str]) -> str:
    if _NOT_A_CAREER.search(text_before(found.string, found.start(), 14)):
        return found[0]
    letters = found["several"] or found["one"] or found["word"]
    return "/".join(_CLASS_LETTERS[each] for each in letters.split("/")) + " "


def other_game(text: str) -> str | None:
    """The game that a plain text is for, if it is one that cannot be read."""
    if _OWN_MARKS.search(text):
        return None
    return next((game for game, sign in _OTHER_GAMES.items() if re.search(sign, text)), None)


def check_ac_ascends(text: str, has_shorthand: bool, draft: Draft) -> None:
    """Take back the draft's armour class, if its plain text is from a game where a low one is good."""
    armour = draft.values.get("ac")
    both = _BOTH_KINDS.search(text)
    if armour is None or (both and int(both[1]) + int(both[2]) in (19, 20) and int(both[2]) >= int(both[1])):
        return
    is_marked = _THAC0.search(text) or _OLDER_MARKS.search(text)
    if (is_marked and armour <= _UNARMOURED) or (has_shorthand and armour < _UNARMOURED - 1):
        # Of several, the lowest is the armed one.
        armour = min(armour, int(both[1])) if both else armour
        draft.cannot_read(
            "ac",
            f"AC {armour} looks to be from an older D&D, where a low AC is good. Give the ascending one: "
            f"{2 * _UNARMOURED} less that number, which is {2 * _UNARMOURED - armour}",
        )
    elif armour < _UNARMOURED - 1:
        draft.note("ac", f"took {armour} as it stands, though it may be from a game where a low AC is good.")
