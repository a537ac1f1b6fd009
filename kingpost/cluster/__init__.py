"""Runs on many machines: Temporal says which worker goes on with a run, and when."""
