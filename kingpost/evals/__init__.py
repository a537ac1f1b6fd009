"""Suites, metrics, gates, comparisons and load tests."""
