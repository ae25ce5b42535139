"""Tables with their labels in a row above, rewritten as a label and a value to each line."""

import re

from .labels import LABEL
from .tidy import ABILITY

_LABEL = re.compile(rf"(?i){LABEL}")
_RULE = re.compile(r"[-=+:| ]*+")
_YES = re.compile(r"(?i)y(?:es)?|p(?:rime|rimary)?|\[?x\]?|true|[*✓✔☑●]")
_LONGEST_ROW = 400


def without_tables(text: str) -> str:
    """A text as it was typed, but with its tables of labelled columns as lines."""
    lines: list[str] = []
    header: list[str] = []
    separator = header_line = ""
    for line in text.split("\n"):
        if header and line.strip() and _RULE.fullmatch(line):
            continue
        cells = _cells(line, separator) if header else []
        if header and len(cells) == len(header) and re.search(r"\d", line) and _fits(cells, separator):
            lines += _row(header, cells)
            header_line = ""
            continue
        # A header that no row follows was an ordinary line.
        lines += [header_line] if header_line else []
        separator, header = _header(line)
        header_line = line if header else ""
        lines += [] if header else [line]
    return "\n".join([*lines, header_line])


def _cells(line: str, separator: str) -> list[str]:
    if len(line) > _LONGEST_ROW:
        return []
    if separator == " ":
        return re.findall(r"\S++(?: \([^()]{1,9}\))?", line)
    cells = re.split(
        r" {2,}" if separator == "  " else re.escape(separator),
        line.strip(" ").removeprefix("|").removesuffix("|"),
    )
    return [cell.strip(' "') if cell.strip() == "*" else cell.strip(' *_"') for cell in cells]


def _header(line: str) -> tuple[str, list[str]]:
    """The separator and the labels of a line that heads a table, or no labels."""
    if len(line) <= _LONGEST_ROW and not re.search(r"[\d:]", line):
        for separator in ("|", "\t", ";", ",", "  ", " "):
            cells = _cells(line, separator)
            known = [bool(_LABEL.fullmatch(cell)) for cell in cells]
            if len(cells) > 1 and (
                all(known) or (separator != " " and known[1] and 2 * sum(known) > len(known))
            ):
                return separator, cells
    return "", []


def _fits(cells: list[str], separator: str) -> bool:
    """Whether cells are a row. Mere spaces or commas may part words too, so they need more proof."""
    if separator == " ":
        return all(re.match(r"[+-]?d?\d", cell) for cell in cells)
    return separator in "|\t" or not any(re.search(r"(?i)[a-z]{2}:? \d.{0,9}$", cell) for cell in cells[1:2])


def _row(header: list[str], cells: list[str]) -> list[str]:
    named = {label.lower(): cell for label, cell in zip(header, cells, strict=True)}
    if _LABEL.fullmatch(cells[0]) and not re.fullmatch(r"(?i)weapons?|name", header[0]):
        # Each row is one statistic, as in a table of abilities.
        value = named.get("total") or named.get("score") or cells[1]
        is_prime = any(label.startswith("prim") and _YES.fullmatch(cell) for label, cell in named.items())
        return [
            f"{cells[0]}: {value}" + (" (prime)" if is_prime and re.match(f"(?i){ABILITY}", cells[0]) else "")
        ]
    pairs = [f"{label}: {cell}" for label, cell in zip(header, cells, strict=True) if cell]
    if re.fullmatch(r"(?i)weapons?|attacks?|name", header[0]) and not re.search(
        r"(?i)\b(?:hp|ac|hit p|hearts|class|level|race)", " ".join(header)
    ):
        # A weapon's bonus is not its owner's BtH.
        return [", ".join([f"Weapon: {cells[0]}", *pairs[1:]]).replace("BtH:", "To hit:")]
    return ["", *pairs] if "name" in named else pairs
