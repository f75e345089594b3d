"""Messages fit for a terminal, which untrusted text must not steer."""

import logging


def printable(text: str) -> str:
    """`text` on one line, with control characters spelled out."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def say_once(module: str) -> None:
    """Drops the repeats among the messages of `module`."""
    said = set[str]()

    def is_new(record: logging.LogRecord) -> bool:
        new = (message := record.getMessage()) not in said
        said.add(message)
        return new

    logging.getLogger(module).addFilter(is_new)


def about(name: str, message: object) -> str:
    """`message`, printable, and with the `name` of the source that it is about unless it has that already."""
    return printable(str(message) if name in str(message) else f"{name}: {message}")
