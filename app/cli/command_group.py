"""The root command: help that is sorted by who needs it, and a warning for a flag that is given twice."""

from typing import Any

from typer.core import TyperGroup

from .console import warn

TOPICS = {
    "At the table": "games sheet roster play serve resume review duels rivals advise",
    "Nobles": "styles dial card",
    "Odds and house rules": "solve study matrix",
    "Agents": "grade arena suite train benchmark",
}


# The context and the formatter are of classes that Typer keeps private.
class Commands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for topic, names in TOPICS.items():
            with formatter.section(topic):
                # Wrapped, where Typer would cut a line short.
                formatter.write_dl(
                    [
                        (name.ljust(width), self.commands[name].get_short_help_str(200))
                        for name in names.split()
                    ]
                )

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        command: Any = self
        for word in args:
            command = getattr(command, "commands", {}).get(word, command)
        for option in command.params:
            if option.param_type_name == "option" and not (option.multiple or option.is_flag):
                given = [flag for word in args if (flag := word.partition("=")[0]) in option.opts]
                if len(given) > 1:
                    mend = " To add a rule, use --rule KEY=VALUE." * (given[-1] == "--rules")
                    warn(f"{given[-1]} is given more than once, and only the last counts.{mend}")
        return super().parse_args(ctx, args)
