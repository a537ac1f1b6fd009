"""Postgres as the database."""
