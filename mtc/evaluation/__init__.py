"""Replays a history through the engine and measures the suggestions."""
