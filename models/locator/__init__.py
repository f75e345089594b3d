"""The line locator."""
