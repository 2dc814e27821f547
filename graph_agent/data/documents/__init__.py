"""From a file to passages, with their pages."""
