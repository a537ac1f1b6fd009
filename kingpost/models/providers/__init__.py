"""How a request is put to each kind of provider, and how its reply is read."""
