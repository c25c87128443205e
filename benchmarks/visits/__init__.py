"""Whole visits played against a server, and graded from the raw venue files. See README.md."""
