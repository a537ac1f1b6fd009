"""Reading many runs at once."""
