"""Bytes to tables. `files` tells the format, and each other module reads one."""
