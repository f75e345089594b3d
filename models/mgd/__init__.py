"""The MGD detector's classifiers."""
