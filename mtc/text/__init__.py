"""Words, signs, references and dates in plain text: pure functions."""
