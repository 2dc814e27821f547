"""From a file to clean rows, and their profile."""
