"""Finds inputs, opens containers and gives the documents in them."""
