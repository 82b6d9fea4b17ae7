"""One reader a format. Each is imported when its format is first met."""
