"""Suggests a class and a case. Knows no database, web or settings."""
