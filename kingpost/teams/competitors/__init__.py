"""A brief on what competitors charge in a product category."""
