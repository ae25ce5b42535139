"""Playing from a printed card as a game master would: from its text alone, with none of its code."""

import re
from collections import Counter
from functools import cache
from html.parser import HTMLParser


class Page(HTMLParser):
    """`tables[id]` is rows of (tag, text, columns spanned), and `texts[id]` any other element's text."""

    def __init__(self, html):
        super().__init__()
        self.tables, self.texts, self.tags, self.words = {}, {}, [], []
        self._rows = self._cell = self._id = None
        self.feed(html)

    @property
    def text(self):
        return " ".join("".join(self.words).split())

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.tags.append((tag, given))
        self._id = given.get("id")
        if tag == "table":
            self._rows = self.tables[self._id] = []
        elif tag == "tr":
            self._rows.append([])
        elif tag in ("th", "td"):
            self._cell = [tag, "", int(given.get("colspan", 1))]
            self._rows[-1].append(self._cell)

    def handle_endtag(self, tag):
        self._id = None
        if tag in ("th", "td"):
            self._cell = None

    def handle_data(self, data):
        if self.tags and self.tags[-1][0] != "style":
            self.words.append(data)
        if self._cell:
            self._cell[1] += data
        elif self._id:
            self.texts[self._id] = data


def within(text, number):
    text = text.replace("−", "-")
    ends = [int(end) for end in re.findall(r"[-+]?\d+", text)]
    if "or" in text.split():
        return number >= ends[0] if "more" in text else number <= ends[0]
    return text == "any" or (bool(ends) and ends[0] <= number <= ends[-1])


@cache
def chances_of(ranges, die):
    chances = Counter()
    for face in range(1, die + 1):
        (name,) = (name for numbers, name in ranges if within(numbers, face))
        chances[name.lower()] += 1 / die
    return chances


class GameMaster:
    def __init__(self, html, duel):
        self.page, self.duel = Page(html), duel
        self.die = 100 if "roll d100" in self.page.text else 6
        self.moves = list(duel.guesses or duel.choices)

    def roll(self, ranges):
        """The chance of each name, from (numbers, name). Every face must be there once."""
        return chances_of(tuple(map(tuple, ranges)), self.die).copy()

    def rows(self, table):
        """Each row's labels, and for each roll its (numbers, name)."""
        top, names, *rows = self.page.tables[table]
        titles = [text for _, text, span in top[len(self.headings(table)) :] for _ in range(span)]
        for row in rows:
            rolls = {}
            for (_, numbers, _), title, (_, name, _) in zip(
                (cell for cell in row if cell[0] == "td"), titles, names, strict=False
            ):
                rolls.setdefault(title, []).append((numbers, name))
            if rolls:
                yield [text for tag, text, _ in row if tag == "th"], rolls

    def headings(self, table):
        top = self.page.tables[table][0]
        return [text for _, text, _ in top if not re.match("First move|Second move|Card$|Your lead:", text)]

    def plan(self, at, last):
        """{(move named, answer, script or card): chance}. `last` is the last round's Reveal, or None."""
        self.at, self.last = at, last
        self.hand = [name for card, name in enumerate(self.moves) if card not in at.spent_b]
        rows = {tuple(labels): rolls for labels, rolls in self.rows("play")}
        if len(at.spent_b) == 2:
            return {(None, None, self.hand[0]): 1}
        if at.spent_b:
            down = [self.moves[cards[0]].title() for cards in (at.spent_b, at.spent_a)]
            (rolls,) = (rolls for labels, rolls in self.rows("cases") if labels == down)
            (ranges,) = (rolls[key] for key in rolls if within(key.removeprefix("Your lead: "), -at.lead))
            return {(None, None, card): chance for card, chance in self.first(ranges).items()}
        if at.guesser == "b":
            return {
                (move, answer == "Yes", script): named * chance
                for move, named in self.roll(rows[("You hold it: name",)]["First move"]).items()
                for answer in ("Yes", "No")
                for script, chance in self.scripts(rows[(f"{move.capitalize()}? {answer}",)]).items()
            }
        if at.guesser == "a":
            rolls = rows[("The foe holds it",)]
        else:
            numbers = [self.standing(heading) for heading in self.headings("play")]
            (rolls,) = (rows[key] for key in rows if len(key) > 1 and all(map(within, key, numbers)))
        return {(None, None, script): chance for script, chance in self.scripts(rolls).items()}

    def standing(self, heading):
        side = 0 if "foe" in heading.lower() else 1
        if heading == "Round":
            return self.at.round
        if "lead" in heading:
            return -self.at.lead
        return self.duel.start.hp[side] - self.at.hp[side] if "lost" in heading else self.at.hp[side]

    def scripts(self, rolls):
        if "Card" in rolls:
            return self.first(rolls["Card"])
        seconds = self.roll(rolls["Second move"]).items()
        scripts = Counter()
        for first, first_chance in self.first(rolls["First move"]).items():
            for second, chance in seconds:
                scripts[f"{first}/{self.allowed_second(first, second, rolls)}"] += first_chance * chance
        return scripts

    def allowed_second(self, first, rolled, rolls):
        """The move rolled or, if the card says that it may not repeat the first, the next to its right."""
        if rolled != first or "two moves must differ" not in self.page.text:
            return rolled
        assert "take the next to its right" in self.page.text
        columns = [name.lower() for _, name in rolls["Second move"]]
        return columns[(columns.index(rolled) + 1) % len(columns)]

    def first(self, ranges):
        chances = self.roll(ranges)
        if habit := chances.pop("habit", 0):
            chances.update({move: habit * chance for move, chance in self.habit().items()})
        return chances

    def habit(self):
        for (_, when, _), (_, play, _) in self.page.tables["habits"]:
            offered = self.offered(play) if self.fits(when.lower()) else {}
            if kept := {move: chance for move, chance in offered.items() if move in self.hand}:
                return {move: chance / sum(kept.values()) for move, chance in kept.items()}
        raise AssertionError("no habit fits")

    def fits(self, when):
        last, at, (full_a, full_b) = self.last, self.at, self.duel.life
        won, lost = (bool(last and last.dealt == side and last.taken != side) for side in (True, False))
        share = (at.hp_b - self.duel.meter.out_at[1]) * full_a - (
            at.hp_a - self.duel.meter.out_at[0]
        ) * full_b
        facts = {
            "otherwise|always": True,
            "after the first": bool(last),
            "it is (round|bout) 1": not last,
            "only you hit|you took the last|you dealt damage": won,
            "only the foe hit|the foe took the last|you took damage": lost,
            "both or neither|the last bout tied|nobody took": bool(last) and not won and not lost,
            "you lead": at.lead < 0,
            "you trail": at.lead > 0,
            "you have a larger": share > 0,
            "you have a smaller": share < 0,
        }

        def holds(clause):
            for words, truth in facts.items():
                if re.match(words, clause):
                    return truth
            number, count = self.standing(clause), int([*re.findall(r"\d+", clause), 1][0])
            if "lost" in clause:
                return (number >= count) == ("or more" in clause)
            return (number > count) == ("over" in clause)

        return all(any(map(holds, part.split(", or "))) for part in when.split(" and "))

    def offered(self, play):
        words, _, items = play.lower().partition(": ")
        if "last" in words:
            if not self.last:
                return {}
            seen = self.duel.choices[self.last.theirs if "foe" in words else self.last.mine].split("/")[0]
            if not items:
                return {seen: 1}
        if words.startswith("roll"):
            chances = self.roll([item.split(" ", 1) for item in items.split(", ")])
            return {move: chance for move, chance in chances.items() if "last" not in words or move != seen}
        if items:
            return {to: 1 for move, to in (item.split(" → ") for item in items.split(", ")) if move == seen}
        return {words: 1}


class JoustMaster(GameMaster):
    """The same for the joust, whose rows go by who must take the steady seat."""

    def plan(self, at, last):
        """{aim/seat: chance}. `last` is the last ride's Reveal, or None."""
        self.at, self.last, self.hand = at, last, list(self.duel.openings)
        rolls, plan = self.row(), Counter()
        for aim, aim_chance in self.first(rolls["Aim"]).items():
            for seat, seat_chance in self.roll(rolls["Seat"]).items():
                plan[f"{aim}/{self.allowed_seat(aim, seat)}"] += aim_chance * seat_chance
        return plan

    def headings(self, table):
        return [text for _, text, _ in self.page.tables[table][0] if text not in ("Aim", "Seat")]

    def row(self):
        you, foe = ("yes" if is_steady else "no" for is_steady in (self.at.steady_b, self.at.steady_a))
        wanted = f"You must take the steady seat: {you}. Foe must take the steady seat: {foe}."
        title, titles = "You must take the steady seat: no. Foe must take the steady seat: no.", []
        for row in self.page.tables["play"][2:]:
            if len(row) == 1:
                title = row[0][1]
            else:
                titles.append(title)
        standing = {"Your lead": -self.at.lead, "Ride": self.at.ride, "When": 0}
        numbers = [standing[heading] for heading in self.headings("play")]
        (rolls,) = (
            rolls
            for title, (labels, rolls) in zip(titles, self.rows("play"), strict=True)
            if title == wanted and all(map(within, labels, numbers))
        )
        return rolls

    def allowed_seat(self, aim, rolled):
        """The seat rolled, or the next to its right that the card's table of moves allows."""
        if self.at.steady_b:
            return "steady-seat"
        top, *rows = ([text.lower() for _, text, _ in row] for row in self.page.tables["moves"])
        seats = [text.split()[1] for text in top[1:-1]]
        (allows,) = (row[-1] for row in rows if row[0] == aim)
        start = seats.index(rolled)
        in_turn = seats[start:] + seats[:start]
        return next(seat for seat in in_turn if allows == "any" or str(seats.index(seat) + 1) in allows)

    def fits(self, when):
        last, at = self.last, self.at
        facts = {
            "otherwise": True,
            "after the first ride": bool(last),
            "it is ride 1, or neither gained": not (last and (last.dealt or last.taken)),
            "you gained on the foe last ride": bool(last and last.dealt),
            "the foe gained on you last ride": bool(last and last.taken),
            "you must take the steady seat": at.steady_b,
            "you may take any seat": not at.steady_b,
        }
        return facts[when]

    def offered(self, play):
        words, _, items = play.lower().partition(": ")
        if words != "answer the foe’s last seat":
            return super().offered(play)
        answers = dict(item.split(" → ") for item in items.split(", "))
        return {answers[self.duel.choices[self.last.theirs].split("/")[1]]: 1}
