"""Puts the guide's moves into English."""
