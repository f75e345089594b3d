"""Where results go. An output is a callable that takes each `Result`; one that holds a file is a context manager."""
