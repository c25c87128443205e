"""Recording simulated dialogues, and fitting visitors to real ones."""
