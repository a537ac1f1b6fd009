"""What the graph needs when Studio, a parent graph or a user's own code calls it."""
