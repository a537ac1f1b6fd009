"""Telling people of requests and alerts: the outbox's delivery, its channels and its words."""
