"""Moves to words and suggestions."""
