"""A run in progress: what its steps share, their attempts, and what they spend."""
