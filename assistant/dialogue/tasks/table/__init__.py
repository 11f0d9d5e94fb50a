"""Services that the user adds: a schema and a table of records, with no code of their own."""
