"""Whatever in a block looks like a statistic, and is not among those that are read."""

import re

from .characters import Draft
from .tidy import ABILITY
from .vitals import AC, HD, HP

# Labels that mean a statistic even with no colon.
_KNOWN = (
    r"mv|move(?:ment)?|speed|init(?:iative)?|xp|morale|ml|sr|mr|dr|thac[0o]|#at|attacks?|atk|to[ -]hit|melee|"
    r"ranged|saves?|sv|defen[cs]e|def|armou?r|target|touch|flat-?footed|damage bonus|wounds|stun|actions|d"
)
_VALUE = r"[+-]?\d{1,6}(?:,\d{3})?(?:/[+-]?\d{1,3})?(?![\w-])"
_STATISTIC = re.compile(
    rf"(?<![\w#])(?:(?:{_KNOWN}) |(?:[a-z]{{1,15}} ){{0,2}}[a-z#]{{1,15}} ?[:=] ?){_VALUE}|"
    r"(?<![\w+-])[+-]\d{1,2} (?:to |on )?(?:damage|dmg|ac|hp|saves?|attacks?|init(?:iative)?|(?:vs\.?|"
    r"against) [a-z]{3,12})\b"
)
# A label in capitals, such as "SAN 40".
_CAPITALS = re.compile(rf"(?<!#)\b[A-Z]{{2,4}} {_VALUE}")
# Labels that are read, or that are about the person and not about a fight.
_NOT_LEFT_OVER = re.compile(
    rf"\b(?:{HP}|{AC}|{HD}|{ABILITY}|hearts?|bth|bab|level|lvl|class|race|damage|dmg|dam|weapons?|are|is|and|"
    r"(?:bonus|base|basic) to hit|attack bonus|max(?:imum)?|"
    r"current|age|height|weight|[gscpe]p|gold|coins?|money)"
    r"\b ?[:=]? ?[+-]?\d"
)
_CARDS_OWN = re.compile(r"\b(?:rolls?|stats?|effort|tools|basic|guns?|magic|energy|ultimate|all)\b|^[+-]")


def list_leftovers(text: str, plain_text: str, draft: Draft, *, is_card: bool) -> None:
    """Add to a draft's unused parts, from a block's tidy `text` and its `plain_text`.

    The bonuses on an Index Card RPG card (`is_card`) are listed by their own reader.
    """
    capitals = [] if text.isupper() else [found.lower() for found in _CAPITALS.findall(text)]
    listed = " ".join(part[:200] for part in draft.unused[:100])
    for part in [*_STATISTIC.findall(plain_text), *capitals]:
        is_read = _NOT_LEFT_OVER.search(part) or (is_card and _CARDS_OWN.search(part))
        is_damage = re.fullmatch(r"d:? [1-6]", part)
        if not is_read and not is_damage and part not in listed:
            draft.unused.append(part)
