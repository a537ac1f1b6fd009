"""Thirty ordinary shop requests on a real model, through Kingpost and through `create_agent`."""
