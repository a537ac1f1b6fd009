"""Bundled teams, each written as a user would write it."""
