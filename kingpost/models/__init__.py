"""The gateway that every model call passes, and embeddings."""
