"""The root command: help that is sorted by who needs it, and a warning for a flag that is given twice."""

from typing import Any

from typer.core import TyperGroup

from .console import warn

TOPICS = {
    "At the table": "games sheet roster play serve resume review duels rivals advise",
    "Nobles": "styles dial card",
    "Odds and house rules": "solve study matrix",
    "Agents": "grade arena suite train convert benchmark",
}
# Long enough that Typer never cuts a command's summary short.
_SUMMARY_LIMIT = 200


class Commands(TyperGroup):
    """The group of all commands. Contexts and formatters are `Any`, as Typer keeps their classes private."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """List the commands in the help under their topics."""
        width = max(map(len, self.commands))
        for topic, names in TOPICS.items():
            summaries = [
                (name.ljust(width), self.commands[name].get_short_help_str(_SUMMARY_LIMIT))
                for name in names.split()
            ]
            with formatter.section(topic):
                formatter.write_dl(summaries)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Parse as usual, after a warning for each flag whose earlier value Typer would drop in silence."""
        for option in self._command_named_in(args).params:
            takes_one_value = option.param_type_name == "option" and not (option.multiple or option.is_flag)
            if takes_one_value:
                _warn_if_repeated(option.opts, args)
        return super().parse_args(ctx, args)

    def _command_named_in(self, args: list[str]) -> Any:
        """The command that the words lead to, through any groups."""
        command: Any = self
        for word in args:
            subcommands = getattr(command, "commands", {})
            command = subcommands.get(word, command)
        return command


def _warn_if_repeated(spellings: list[str], args: list[str]) -> None:
    flags = [word.partition("=")[0] for word in args]
    given = [flag for flag in flags if flag in spellings]
    if len(given) > 1:
        mend = " To add a rule, use --rule KEY=VALUE." if given[-1] == "--rules" else ""
        warn(f"{given[-1]} is given more than once, and only the last counts.{mend}")
