"""Durable, guarded teams of agents on LangGraph."""
