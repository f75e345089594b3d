"""The synchronous core, and the runner that feeds it."""
