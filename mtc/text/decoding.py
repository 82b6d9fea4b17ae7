"""Bytes to text."""

import chardet

# What a Polish office receives. Among all that chardet knows, a short note can pass for Baltic or Turkish.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1250", "iso8859-2", "cp852")


def decode(data: bytes) -> str:
    found = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS, no_match_encoding="cp1250")
    return data.decode(found["encoding"] or "utf-8", errors="replace")
