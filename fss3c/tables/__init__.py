"""Users' files: reading a table, turning it into features, and keeping answers and results."""
