"""From a question to ranked sources."""
