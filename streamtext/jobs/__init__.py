"""What particular users want from the shared stages."""
