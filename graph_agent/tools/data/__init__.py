"""The user's files, documents, tables and database."""
