"""What a team remembers, in the database."""
