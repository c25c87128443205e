"""Cicerone: wire types, the typed HTTP client and the command line."""
