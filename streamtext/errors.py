"""Every error that streamtext raises on purpose. Each message is one line that names the cause."""


class StreamtextError(Exception):
    """The base of all the others."""


class UsageError(StreamtextError, ValueError):
    """A setting or an argument is wrong."""


class SourceError(StreamtextError, OSError):
    """A video or picture cannot be opened, or broke off."""


class OutputError(StreamtextError, OSError):
    """A result cannot be written or served."""


class ModelError(StreamtextError, OSError):
    """A model cannot be found, fetched or loaded."""
