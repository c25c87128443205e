"""Fits the language model. The server never imports this."""
