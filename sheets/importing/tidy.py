"""Undoing what PDFs, web pages and Markdown do to a text.

Every pattern in this package repeats a bounded number of times or never backtracks, so that reading
takes time in proportion to the text's length.
"""

import html
import re
import unicodedata

# Characters that are replaced one by one.
_SWAPS = {
    **dict.fromkeys("\n\u2028\f\v\x85", "\n"),
    "\u2029": "\n\n",
    # A soft hyphen is kept for now, since the line break after it must go with it.
    "\xad": "\xad",
    **dict.fromkeys("\u2010\u2011", "-"),
    "½": "1/2",
    "¼": "1/4",
    "×": "x",
    "|": " ",
    # The lines of a drawn box, and what makes a character an emoji.
    **dict.fromkeys(map(chr, range(0x2500, 0x25A0)), " "),
    **dict.fromkeys("\ufe0e\ufe0f", ""),
    **dict.fromkeys("❤🖤💗💖💙💚💛💜🧡", "♥"),
    **dict.fromkeys("·∙", ";"),
    # The mark of a footnote would join the number before it.
    **dict.fromkeys("⁰¹²³⁴⁵⁶⁷⁸⁹†‡", ""),
}
ABILITY = (
    r"(?:str(?:ength)?|dex(?:terity)?|con(?:stitution)?|int(?:elligence|el)?|wis(?:dom)?|cha(?:risma|r)?|chr)"
)
# Patterns with their replacements, which are applied in this order.
_MARKUP = (
    # A soft hyphen, with its line break.
    (r"\xad ?\n? ?", ""),
    # HTML: the ends of lines and cells, footnotes, and then the other tags.
    (r"(?i)<br ?/?>|</(?:p|div|li|tr|h\d)>", "\n"),
    (r"(?i)</t[dh]>", " "),
    (r"(?i)<sup>\d{1,2}</sup>|\[\^\w{1,9}\]", ""),
    (r"(?i)</?(?:[biup]|em|strong|su[pb]|span|div|li|[uo]l|t[dhr]|table|h\d|a)(?: [^<>\n]{0,200})?>", ""),
    # Markdown: links, quotations, fences and rules, headings, and the marks of a list.
    (r"\[([^\[\]\n]{1,80})\]\((?:https?:|#)[^()\s]{0,200}\)", r"\1"),
    (r"(?m)^ ?(?:> ?)++", ""),
    (r"(?m)^ ?(?:```\w*+|[-=:+~*#_.<>/ ]{3,}+)$", ""),
    (r"(?m)^ ?#{1,6} ([^\n]*+)", r"\n\1\n"),
    # The borders around a heading, the dots that lead to a value, and a forum's tags.
    (r"(?m)^ ?[-=~#<>+]{2,}+ ?(?=[^\W\d])|(?<![-=~#<>+])[-=~#<>+]{2,}+ ?$", ""),
    (r"(?<=[A-Za-z:]) ?\.{3,}+ ?(?=[\dA-Z+])", ": "),
    (r"(?i)\[/?(?:[biu]|center|size|color|code|spoiler)(?:=[#\w]{1,20})?\]", ""),
    (r"::", ":"),
    # A star between numbers multiplies. It must not vanish as emphasis does.
    (r"(?<=\d)(?:\*| \* )(?=\d)", "x"),
    (
        r"(?m)^ ?(?:[-*•●▪◦‣►➤–+]|\d{1,2}[.)](?= [*_]{0,3}[A-Z]\w{0,30}+(?<!AC)(?<!HP)(?<!His)(?<!Her)"
        r"(?<!He)(?<!She))) ",
        "",
    ),
    # Emphasis goes first, so that a star which is left beside an ability is the mark of a prime.
    (r"(?<![\w*])\*(?=[\w(+])([^*]{1,400}+)(?<!\s)\*(?![\w*])", r"\1"),
    (
        rf"(?i)\b({ABILITY})(?:(:? ?\d{{1,2}}(?: ?\([+-]\d\))?)\*(?![\w*])|\*(:? ?\d{{1,2}})\b)",
        r"\1\2\3 (starred)",
    ),
    # What is left of the markup, and spare spaces.
    (r"[*_`^\\]++", ""),
    (r" ++", " "),
    (r" ?\n ?", "\n"),
    (r" [;•] ", "; "),
    # A word that was hyphenated at the end of a line is joined. Any other hyphen is kept.
    (r"(?<=[a-zß-ÿ])-(?:\n{1,2}| )(?=[a-zß-ÿ])|(?<=[A-Z]{2})-\n(?=[A-Z]{2})", ""),
    (r"(?<=\w)([-–])\n(?=\w)", r"\1"),
)

# "♥♥", "Hearts: ♥♥", "♥ x2", "2 ♥" or "♥: 2".
_DRAWN_HEARTS = re.compile(
    r"(?:\b(?i:hearts?|hp|health|hit points)[: ]{0,2}(?:(?P<before>\d\d?) \(?)?|(?:^|(?<=[(,] )|"
    r"(?<=\())(?P<times>\d\d?) ?x? ?)?"
    r"(?P<drawn>(?:[♥♡]|<3(?!\d))(?: ?(?:[♥♡]|<3)){0,99}+)(?:(?: ?x ?|: ?| )(?P<after>\d\d?)(?![\w/]|"
    r" (?i:hp|hit|act)))?",
    re.MULTILINE,
)

_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_COUNTS = [*_UNITS.split(), "seventeen", "eighteen", "nineteen", "twenty"]
_NTHS = [*_ORDINALS.split(), *(word + "th" for word in _COUNTS[12:19]), "twentieth"]
_NUMBERS = {word: number for words in (_COUNTS, _NTHS) for number, word in enumerate(words, 1)}
_TENS = {
    "twenty": 20,
    "thirty": 30,
    "forty": 40,
    "fifty": 50,
    "sixty": 60,
    "seventy": 70,
    "eighty": 80,
    "ninety": 90,
}
# "thirty-eight" or "fifth", but not the "two" of "two-handed".
_NUMBER_WORD = re.compile(
    rf"\b(?:({'|'.join(_TENS)})[ -]?)?({'|'.join(_NUMBERS | _TENS)})(?:\b|(?=level))(?![ -]?hand)"
)
_PUNCTUATION = str.maketrans(
    dict.fromkeys("−‒–—―", "-") | dict.fromkeys("‘’", "'") | dict.fromkeys('“”„"', "")
)

# A pipe in the wrong encoding turns the dash of a range such as 2-12 into a question mark or stray letters.
LOST_DASH = re.compile(r"(?<=\d)(?![−‒–—―])[?\x80-\U0010ffff]{1,3}(?<![−‒–—―’”])(?=\d)")


def _plain_letter(letter: str) -> str:
    if letter in _SWAPS:
        return _SWAPS[letter]
    kind = unicodedata.category(letter)
    # Unicode's categories: Cf is invisible formatting, Cs half an emoji, Cc a control code and Nd a digit.
    if kind in ("Cf", "Cs"):
        return ""
    if kind == "Cc" or letter.isspace():
        return " "
    if kind == "Nd":
        return str(unicodedata.digit(letter))
    simple = unicodedata.normalize("NFKC", letter)
    return simple if len(simple) <= 3 else letter


def tidy(text: str) -> str:
    """A text without ligatures, markup or hyphenation, but with its lines and capitals."""
    # These are a terminal's codes for colours.
    text = re.sub(r"\x1b\[[\d;]{0,20}m", "", text)
    text = re.sub(r"&#?\w{2,7};", lambda entity: html.unescape(entity[0]), text)
    # Letter by letter: normalising a whole text is quadratic in a run of accents.
    text = text.translate({ord(letter): _plain_letter(letter) for letter in set(text)})
    text = re.sub(r" ++", " ", text)
    for pattern, replacement in _MARKUP:
        text = re.sub(pattern, replacement, text)
    return _DRAWN_HEARTS.sub(_hearts_in_words, text).strip()


def _hearts_in_words(found: re.Match[str]) -> str:
    drawn = found["drawn"]
    # Beside full hearts, an empty one has been lost.
    count = drawn.count("♥") or drawn.count("♡") or drawn.count("<3")
    number = found["times"] or found["before"] or (count == 1 and found["after"]) or count
    space = " " if text_before(found.string, found.start(), 1).isalnum() else ""
    return f"{space}Hearts {number}"


def plain(text: str) -> str:
    """A tidy text as the readers want it: one line, in lower case, with numbers in digits."""
    text = re.sub(r"\n(?=[A-Z][A-Za-z. ]{0,24}:)", _line_end, text)
    text = LOST_DASH.sub("-", text).translate(_PUNCTUATION).lower()
    # The wrong encoding turns "8ᵗʰ level" into "8?? level".
    text = re.sub(r"(?<=\d)\?{2,6}(?=[ -]l)", "th", " ".join(text.split()))
    # The dots of "h.p." and "str." would pass for the ends of sentences.
    text = re.sub(r"\b(h|a)\.([pcd])\b\.?", r"\1\2", text)
    text = re.sub(r"\b(str|dex|con|int|wis|cha|lvl|dmg|dam|hp|ac)\.(?= ?[\d,:]| and\b)", r"\1", text)
    return _NUMBER_WORD.sub(_in_digits, text)


def _line_end(found: re.Match[str]) -> str:
    """A labelled line starts a new statement, unless its label is the end of a wrapped one."""
    label = found.string[found.end() : found.end() + 10].lower()
    is_marked = found.string.endswith((":", ";"), 0, found.start())
    return " " if is_marked or label.startswith(("attributes", "points", "are", "dice")) else "; "


def _in_digits(found: re.Match[str]) -> str:
    number = _TENS.get(found[1], 0) + (_NUMBERS | _TENS)[found[2]]
    return f"{number}th" if found[2] in _NTHS else str(number)


def text_before(text: str, place: int, length: int) -> str:
    """Up to `length` characters before a place. Searching only so far back keeps reading quick."""
    return text[max(place - length, 0) : place]


def labels_first(text: str, label: str) -> str:
    """Turn "38 hp 17 ac" into "hp 38, ac 17,", or 17 would be read as the hp. `label` is a pattern."""
    pair = rf"(\d{{1,4}}) ?({label})\b"
    chain = rf"(?<![\w/+-])(?:{pair} ){{1,5}}{pair}(?![ :=]{{0,3}}\d)"
    return re.sub(chain, lambda found: re.sub(pair, r"\2 \1,", found[0]), text)
