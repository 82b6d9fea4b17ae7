"""Loads an office's past: cases and their documents, from any source that can list them."""
