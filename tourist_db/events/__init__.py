"""What is on: events, their repeats, and the files that they come in."""
