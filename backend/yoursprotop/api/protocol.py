"""HTTP with a limit on a request's address and headers, which uvicorn's fast parser lacks."""

from http import HTTPStatus

from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from yoursprotop.api.problems import problem

MOST_HEAD_BYTES = 64 * 2**10


class BoundedHttp(HttpToolsProtocol):
    _held = 0  # bytes that came since the parser last handed something on

    def data_received(self, data: bytes | memoryview) -> None:
        self._held += len(data)
        super().data_received(bytes(data))
        if self._held > MOST_HEAD_BYTES and not self.transport.is_closing():
            self._refuse()

    def on_headers_complete(self) -> None:
        self._held = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._held = 0
        super().on_body(body)

    def _refuse(self) -> None:
        status = HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE
        detail = f"The address and headers pass the limit of {MOST_HEAD_BYTES // 2**10} KiB."
        answer = problem(status, detail, {"Connection": "close"})
        headers = b"".join(b"%s: %s\r\n" % header for header in answer.raw_headers)
        self.transport.write(STATUS_LINE[status] + headers + b"\r\n" + answer.body)
        self.transport.close()
