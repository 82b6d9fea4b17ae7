"""Bytes to text."""

import chardet

# What a Polish office receives. Among all that chardet knows, a short note can pass for Baltic or Turkish.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1250", "cp852")
# The only Polish letters that ISO-8859-2 puts elsewhere than Windows-1250. Offered without them, it can read ą as š.
_ISO_LETTERS = "ĄŚŹąśź".encode("iso8859-2")


def encoding_of(sample: bytes) -> str:
    likely = (*_ENCODINGS, "iso8859-2") if any(letter in sample for letter in _ISO_LETTERS) else _ENCODINGS
    found = chardet.detect(sample, max_bytes=len(sample) or 1, include_encodings=likely, no_match_encoding=None)
    # What follows an ASCII sample may not be ASCII.
    return (found["encoding"] or "ascii").replace("ascii", "utf-8")


def decode(data: bytes) -> str:
    return data.decode(encoding_of(data), errors="replace")
