"""English as it is spoken: what to expect, when a turn sounds finished, how to read aloud."""
