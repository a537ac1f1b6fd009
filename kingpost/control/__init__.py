"""Driving runs from outside the graph: starting, deciding, stopping and replaying."""
