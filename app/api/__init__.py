"""Thin HTTP routes, authentication, limits and error replies."""
