"""Server-sent events, as far as the API uses them."""

from collections.abc import Iterator

KEEP_ALIVE = "keep-alive"


class EventParser:
    """Works on bytes: httpx's `iter_lines` also breaks at U+2028, which a user's text may hold."""

    def __init__(self) -> None:
        self._line = bytearray()
        self._name = ""
        self._data: list[bytes] = []

    def feed(self, chunk: bytes) -> Iterator[tuple[str, bytes]]:
        """The name and data of each event that `chunk` completes. A comment is a `KEEP_ALIVE`."""
        *ended, rest = chunk.split(b"\n")
        for end in ended:
            line = bytes(self._line + end).removesuffix(b"\r")
            self._line.clear()
            field, _, value = line.partition(b":")
            if field == b"event":
                self._name = value.strip().decode()
            elif field == b"data":
                self._data.append(value)
            elif line.startswith(b":"):
                yield KEEP_ALIVE, b""
            elif not line and self._data:
                yield self._name, b"\n".join(self._data)
                self._name, self._data = "", []
        self._line += rest
