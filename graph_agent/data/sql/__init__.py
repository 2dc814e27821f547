"""Running a query, its faults, its reading in words, and the rows behind it."""
