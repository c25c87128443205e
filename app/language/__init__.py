"""Words to scored acts, and moves to words."""
