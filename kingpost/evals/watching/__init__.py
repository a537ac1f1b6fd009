"""Watching a team at work: stats, alert rules, blind samples and the review of a rollout."""
