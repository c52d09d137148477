"""The bytes behind a signed picture address, with no database lookup."""

import threading

from cachetools import LRUCache

from yoursprotop.data.display import patch_jpeg
from yoursprotop.data.folder import Shelf
from yoursprotop.errors import NotFound
from yoursprotop.links import WHOLE
from yoursprotop.net.geometry import box_at

CACHE_BYTES = 64 * 2**20


class Pictures:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._patches: LRUCache[tuple[str, str, str], bytes] = LRUCache(CACHE_BYTES, getsizeof=len)
        self._lock = threading.Lock()

    def remembered(self, model: str, digest: str, part: str) -> bytes | None:
        with self._lock:
            return self._patches.get((model, digest, part))

    def read(self, model: str, digest: str, part: str) -> bytes:
        """Only for an address whose signature has been checked."""
        display = self._shelf.model(model).photo(digest)
        try:
            if part == WHOLE:
                return display.read_bytes()
            content = patch_jpeg(display, box_at(*map(int, part.split("-"))))
        except FileNotFoundError:
            raise NotFound("This picture's model has been deleted.") from None
        with self._lock:
            self._patches[model, digest, part] = content
        return content

    def forget(self) -> None:
        with self._lock:
            self._patches.clear()
