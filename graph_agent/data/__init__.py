"""The user's files, documents, tables and database, as a plain library: it knows no LangChain and no prompt."""
