"""What processes share: slots, rates, and which runs Temporal knows of."""
