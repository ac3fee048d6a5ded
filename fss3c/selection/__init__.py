"""Selectors, one to a file: each keeps some columns of a table and can say why."""
