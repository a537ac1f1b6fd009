"""Checkpoints, runs, the journal, approvals and memories, in one database."""
