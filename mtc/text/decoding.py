"""Bytes to text."""

import chardet

# What a Polish office receives. Among all that chardet knows, a short note can pass for Baltic or Turkish.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1250", "iso8859-2", "cp852")


def encoding_of(sample: bytes) -> str:
    found = chardet.detect(sample, max_bytes=len(sample) or 1, include_encodings=_ENCODINGS, no_match_encoding=None)
    # What follows an ASCII sample may not be ASCII.
    return (found["encoding"] or "ascii").replace("ascii", "utf-8")


def decode(data: bytes) -> str:
    return data.decode(encoding_of(data), errors="replace")
