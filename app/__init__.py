"""The server: HTTP routes, the dialogue manager, language and storage."""
