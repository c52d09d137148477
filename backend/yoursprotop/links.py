"""Picture addresses that work with no header: each is signed, and for that picture alone."""

import hmac
import time
from dataclasses import dataclass, field

from yoursprotop.errors import Forbidden

PICTURES = "/api/v1/pictures"
WHOLE = "whole"
# An address stays the same for a day, so browsers can cache it, and then works for one more.
PERIOD = 24 * 3600


@dataclass(frozen=True)
class PictureLinks:
    key: bytes = field(repr=False)

    def photo(self, model: str, digest: str) -> str:
        return self._address(f"{model}/{digest}/{WHOLE}")

    def patch(self, model: str, digest: str, corner: tuple[int, int]) -> str:
        return self._address(f"{model}/{digest}/{corner[0]}-{corner[1]}")

    def seconds_left(self, picture: str, expires: int, signature: str) -> int:
        """How long a signed address stays valid, if it is."""
        if not hmac.compare_digest(signature.encode(), self._sign(picture, expires).encode()):
            raise Forbidden("This picture's address has a wrong signature.")
        if expires <= time.time():
            raise Forbidden("This picture's address has expired. Ask for its gallery again.")
        return round(expires - time.time())

    def _address(self, picture: str) -> str:
        expires = (int(time.time()) // PERIOD + 2) * PERIOD
        return f"{PICTURES}/{picture}/{expires}/{self._sign(picture, expires)}.jpg"

    def _sign(self, picture: str, expires: int) -> str:
        return hmac.digest(self.key, f"{picture}/{expires}".encode(), "sha256")[:16].hex()
