"""How many requests a service is sent, and how fast."""
