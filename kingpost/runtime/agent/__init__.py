"""A model's loop: its prompt, its calls, and the checks on its answer."""
