"""Fits the scorers that choose the note which answers a question."""
