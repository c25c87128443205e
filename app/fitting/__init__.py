"""Fits the language model and the tracker, offline. Serving never imports it."""
