"""Help that starts with the everyday options, and the command to use when a file stands in place of one."""

import os
import shlex

import click

from streamtext.redaction import without_secrets

EVERYDAY = "Options"
SECTIONS = {
    "What to report": ("charset", "pattern", "words"),
    "Recognition": ("reader", "models", "offline"),
    "Cameras and streams": ("reconnect", "camera_size", "camera_rate"),
    "Other machines": ("mqtt", "webhook", "scheduler"),
    "Serving the page": ("host", "port", "token", "allow_sources", "upload_limit", "stun", "turn"),
    "Certificates": ("https", "certificate", "key", "ca_file", "verify"),
    "Detection": ("detector", "stride", "explain"),
    "Troubleshooting": ("trace",),
}
"""The names of the options under each heading. Any other is an everyday one."""


class SectionedCommand(click.Command):
    """A command whose help lists its options under the headings of `SECTIONS`."""

    @classmethod
    def of(cls, command: click.Command) -> "SectionedCommand":
        return cls(command.name, command.context_settings, command.callback, command.params, command.help)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        heading_of = {name: heading for heading, names in SECTIONS.items() for name in names}
        rows: dict[str, list[tuple[str, str]]] = {heading: [] for heading in (EVERYDAY, *SECTIONS)}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (row := parameter.get_help_record(ctx)):
                rows[heading_of.get(parameter.name or "", EVERYDAY)].append(row)
        for heading in filter(rows.get, rows):
            with formatter.section(heading):
                formatter.write_dl(rows[heading])


class Commands(click.Group):
    """The subcommands, listed in the order in which they were added."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.commands and (advice := advice_for(args[0])):
            ctx.fail(f"a command must come first. {advice}")
        return super().resolve_command(ctx, args)


def advice_for(spec: str) -> str | None:
    """The commands that take `spec`, if it looks like a source."""
    from streamtext.cli.terminal import printable
    from streamtext.sources.folder import STILLS
    from streamtext.sources.suffixes import is_video_name

    shown = printable(shlex.quote(without_secrets(spec)))
    if spec.lower().endswith(STILLS):
        return f"To read the picture: streamtext image {shown}"
    if is_video_name(spec) or os.path.lexists(spec) or "://" in spec or spec.startswith("camera:"):
        return f"For all its text: streamtext run {shown}; for its subtitles: streamtext subtitles {shown}"
    return None
