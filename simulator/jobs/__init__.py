"""Training and evaluation jobs, and the worker that runs them."""
