"""From a file in the inbox to a registered document with its text."""
