"""Keeps untrusted text from steering a terminal."""


def printable(text: str) -> str:
    """`text` on one line, with control characters spelled out."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def about(name: str, message: object) -> str:
    """`message`, printable, and with the `name` of the source that it is about unless it has that already."""
    return printable(str(message) if name in str(message) else f"{name}: {message}")
