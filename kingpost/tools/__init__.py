"""The gateway that every tool call passes, and ready-made tools."""
