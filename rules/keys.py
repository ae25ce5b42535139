"""Keys: the named values of a game's rules and of its sheets.

A game declares each key once, with its default, its range and its words. Reading files, the page's form,
the card's summary, studies, random duels and the manual's tables all work from that declaration.
"""

from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar, overload

from . import fields
from .dice import Dice, parse_dice
from .errors import InputError, located

T = TypeVar("T")

# Where a rule comes from, as the manual marks it.
PROPOSAL, RULING, OTHER_RULING, HOUSE_RULE = "Proposal", "Ruling", "Other ruling", "House rule"

# How many steps from its present value a study may move a number.
_NEARBY_STEPS = 3


class Option(NamedTuple):
    """One value of a `Choice` or a `Switch`, in words.

    Attributes:
        label: A few words for a form, which follow the key's label.
        meaning: Whole sentences for the manual.
        source: Where this reading of the rule comes from.
    """

    label: str
    meaning: str = ""
    source: str = HOUSE_RULE


class Key(Generic[T]):
    """A key of any type. Declare it as an attribute of a `Keys` class, which gives it its name.

    Args:
        label: What a form calls it.
        default: Its value when it is left out. None makes it a key that must be given.
        read: Turns what a user typed into the value, or raises InputError.
        meaning: Whole sentences for the manual.
        source: Where the rule comes from.
        needs: Other keys, with the values without which this one has no effect.
        needs_set: A rule key that must be off its default for this one to have any effect.
        always_stored: Whether a record has it even at its default. A key that an earlier release lacks is
            better left out, so that a duel which does not use it can still be read there.
        example: For a key that must be given, a value as it would stand in a TOML file.
    """

    # The values that a form offers, by their text. It is empty for a key that is typed.
    options: Mapping[str, Option] = {}
    # The numbers that a form accepts, if the key is a number.
    limits: range | None = None
    # Whether the value fits on one line, as `--rule` and a form need.
    is_one_line = True
    # Whether its text has commas in it, so that a list of its values needs another separator.
    is_list = False
    # The names of the value's parts, if it is a table whose parts can be set one by one.
    parts: tuple[str, ...] = ()

    def __init__(
        self,
        label: str,
        default: Any,
        read: Callable[[Any], T],
        *,
        meaning: str = "",
        source: str = HOUSE_RULE,
        needs: Mapping[str, Any] | None = None,
        needs_set: str | None = None,
        always_stored: bool = True,
        example: str = "1",
    ) -> None:
        self.name = ""
        self.label = label
        self.read = read
        self.default: T | None = None if default is None else read(default)
        self.meaning = meaning
        self.source = source
        self.needs = dict(needs or {})
        self.needs_set = needs_set
        self.always_stored = always_stored
        self.example = example

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> T: ...
    def __get__(self, instance: object, owner: type) -> Any:
        # An instance keeps its own value under the same name, so only the class comes here.
        return self

    @property
    def is_required(self) -> bool:
        """Whether it must be given."""
        return self.default is None

    def default_among(self, values: Mapping[str, Any]) -> T | None:
        """Its default, given the values of the keys that are declared before it."""
        return self.default

    def check_among(self, values: Mapping[str, Any]) -> None:
        """Raise InputError if its value clashes with another's. A key that is not known yet is absent."""

    def text(self, value: T) -> str:
        """A value as `--rule` takes it."""
        if isinstance(value, tuple):
            return ",".join(map(str, value))
        return str(value).lower()

    def words(self, value: T) -> str:
        """A value as a form shows it."""
        text = self.text(value)
        return self.options[text].label if text in self.options else text

    def record(self, value: T) -> Any:
        """A value as plain data that `read` takes back, or None if it need not be stored."""
        return list(value) if isinstance(value, tuple) else value

    def is_stored(self, value: T) -> bool:
        """Whether a record should have this value."""
        return self.always_stored or value != self.default

    def nearby(self, value: T) -> Iterator[tuple[float, T]]:
        """The other values that a search for a house rule may try, each after the size of that change."""
        for text in self.options:
            if text != self.text(value):
                yield 1, self.read(text)

    def draw(self, rng: Random) -> T | None:
        """A value for a random duel."""
        return self.read(rng.choice(list(self.options))) if self.options else self.default

    def part_named(self, word: object) -> str:
        """The plain spelling of a word that may name one of `parts`."""
        return fields.key_of(word)

    def part_steps(self, value: T) -> Iterator[tuple[str, int, T]]:
        """For each of `parts`: its name, 1 or -1, and the value with that part one step better or worse."""
        return iter(())


class Choice(Key[str]):
    """A key that is one word from a list.

    Args:
        label: What a form calls it.
        options: Each word with its description. The first is the default.
        more: `needs`, `needs_set` and `always_stored`, as for `Key`.
    """

    def __init__(self, label: str, options: Mapping[str, Option], **more: Any) -> None:
        self.options = dict(options)
        super().__init__(label, next(iter(options)), self._read, **more)

    def _read(self, value: object) -> str:
        # Spreadsheets and YAML turn the word `off` into false.
        return fields.one_of(*self.options)("off" if value is False and "off" in self.options else value)


class Switch(Key[bool]):
    """A key that is true or false.

    Args:
        label: What a form calls it.
        off: The description of false.
        on: The description of true.
        default: Its value when it is left out.
        more: `needs`, `needs_set` and `always_stored`, as for `Key`.
    """

    def __init__(
        self,
        label: str,
        off: Option,
        on: Option,
        *,
        default: bool = False,
        **more: Any,
    ) -> None:
        self.options = {"false": off, "true": on}
        super().__init__(label, default, fields.truth, **more)


class Number(Key[int]):
    """A key that is a whole number.

    Args:
        label: What a form calls it.
        default: Its value when it is left out. None makes it a key that must be given.
        low: The least that is allowed.
        high: The most that is allowed.
        usual: The values that studies and random duels use. By default, all that are allowed.
        below: Another key, which this one must be less than.
        like: An earlier key, whose value is this one's default.
        words: `meaning`, `source`, `needs` and `example`, as for `Key`.
    """

    def __init__(
        self,
        label: str,
        default: int | None,
        low: int,
        high: int,
        *,
        usual: range | None = None,
        below: str | None = None,
        like: str | None = None,
        **words: Any,
    ) -> None:
        self.limits = range(low, high + 1)
        self.usual = usual or self.limits
        self.below = below
        self.like = like
        super().__init__(label, default, fields.whole(low, high), **words)

    @property
    def is_required(self) -> bool:
        return self.default is None and self.like is None

    def default_among(self, values: Mapping[str, Any]) -> int | None:
        return self.default if self.like is None else values[self.like]

    def check_among(self, values: Mapping[str, Any]) -> None:
        ceiling = values.get(self.below or "")
        if ceiling is not None and values[self.name] >= ceiling:
            raise InputError(f"{values[self.name]} is not below {self.below}. Give 0 to {ceiling - 1}.")

    def nearby(self, value: int) -> Iterator[tuple[float, int]]:
        for steps in range(-_NEARBY_STEPS, _NEARBY_STEPS + 1):
            other = value + steps * self.usual.step
            if steps and other in (self.limits or ()):
                yield abs(steps), other

    def draw(self, rng: Random) -> int:
        return rng.choice(self.usual)


class DiceKey(Key[Dice]):
    """A key that is a dice expression, such as 1d8+2.

    Args:
        label: What a form calls it.
        default: Its value when it is left out. None makes it a key that must be given.
        words: `meaning`, `source`, `needs` and `example`, as for `Key`.
    """

    def __init__(self, label: str, default: str | None, **words: Any) -> None:
        super().__init__(label, default, parse_dice, **words)

    def record(self, value: Dice) -> str:
        return str(value)

    def draw(self, rng: Random) -> Dice:
        count = rng.choice((1, 1, 1, 2, 3))
        sides = rng.choice((1, 2, 4, 6, 8, 12, 20))
        return Dice(((count, sides),), rng.randint(-3, 4))


class Keys:
    """A value for each key that a subclass declares: a game's rules, or what it needs of a sheet.

    Args:
        given: Values by key, as a user would type them. A key that is left out, or None, has its default.

    Raises:
        InputError: A key is unknown, missing or wrong.
    """

    # The class's keys by name, in the order of their declaration.
    declared: ClassVar[Mapping[str, Key[Any]]] = {}

    def __init_subclass__(cls) -> None:
        own = {name: key for name, key in vars(cls).items() if isinstance(key, Key)}
        cls.declared = {**cls.declared, **own}

    def __init__(self, **given: Any) -> None:
        if not given.keys() <= self.declared.keys():
            given = fields.table(given, self.declared)
        values = vars(self)
        for name, key in self.declared.items():
            with located(name):
                value = key.default_among(values) if given.get(name) is None else key.read(given[name])
                if value is None:
                    raise InputError(f"it is missing. Add, for example, {name} = {key.example}.")
            values[name] = value
        for name, key in self.declared.items():
            with located(name):
                key.check_among(values)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{name} cannot be set. Make a copy with changed().")

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({values})"

    def unusual(self) -> dict[str, Any]:
        """The values that are not their key's default."""
        values = vars(self)
        return {
            name: values[name]
            for name, key in self.declared.items()
            if values[name] != key.default_among(values)
        }

    def changed(self, **changes: Any) -> Self:
        """A copy with these values. A default that depends on a changed key follows it."""
        return type(self)(**self.unusual() | changes)

    def applies(self, name: str) -> bool:
        """Whether a key has any effect, given the other values."""
        return self.applies_among(self.declared[name], vars(self))

    @classmethod
    def applies_among(cls, key: Key[Any], values: Mapping[str, Any]) -> bool:
        """Whether a key has any effect, if the keys of this class have these values."""
        if key.needs_set and values[key.needs_set] == cls.declared[key.needs_set].default:
            return False
        return all(values[other] == value for other, value in key.needs.items())

    def texts(self) -> dict[str, str]:
        """Each value as `--rule` takes it."""
        return {name: key.text(getattr(self, name)) for name, key in self.declared.items()}

    def record(self) -> dict[str, Any]:
        """The values as plain data, from which the class makes an equal copy."""
        values = vars(self)
        record = {
            name: key.record(values[name])
            for name, key in self.declared.items()
            if key.is_stored(values[name])
        }
        return {name: value for name, value in record.items() if value is not None}
