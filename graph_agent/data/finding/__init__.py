"""A question, and the sources that may answer it. The one place that ranks."""
