"""A conversation with a customer about their orders and the policy."""
