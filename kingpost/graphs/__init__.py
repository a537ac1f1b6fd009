"""The graph: its state and its edges."""
