"""A worker's model and tools as LangChain objects, for an agent that its code runs."""
