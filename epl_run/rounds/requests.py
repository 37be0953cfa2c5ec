"""Read the lines in which a server logs the requests that it has answered."""

import re
from typing import NamedTuple

from epl_run import redact
from epl_run.project import short_key

# Example: INFO:     127.0.0.1:50312 - "GET /cart?id=7 HTTP/1.1" 500 Internal Server Error
# Example: [GIN] 2026/03/01 - 09:30:00 | 200 |  41.2µs | 127.0.0.1 | GET      "/cart"
# Example: {"method":"POST","url":"/cart","status":201}
# Near miss: GET the newest version from the site
_ASKED = (
    r"\b(?P<method>GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)"
    r"""[\s",]+(?:"?(?:url|uri|path)"?[=:] ?"?)?(?:https?://[^\s/]+)?(?P<target>/[^\s"]*)"""
)
# Example:  HTTP/1.1" 500 145
# Near miss:  served to 127.0.0.1 in 250 ms
_STATUS = r"(?<![\w./-])(?<!\d:)(?P<status>[1-5]\d\d)(?![\w./-]| ?[mµn]s\b| ?(?:B|bytes)\b)"
# Some servers give the status on a later line.
# Example: Completed 200 OK in 12ms
# Example: {"res":{"statusCode":500},"msg":"request completed"}
_STATUS_ALONE = r"""(?:^\s*Completed |\bstatus(?:_?[Cc]ode)?"?[=:] ?)(?P<status>[1-5]\d\d)\b"""
NO_STATUS = 0


class Request(NamedTuple):
    method: str
    target: str
    status: int

    @property
    def has_failed(self) -> bool:
        return self.status >= 500

    @property
    def has_worked(self) -> bool:
        """A page that redirects may only be asking for a login, and 304 shows that nothing was made."""
        is_accepted_form = self.status in (302, 303) and self.has_a_body
        return 200 <= self.status < 300 or is_accepted_form

    @property
    def has_a_body(self) -> bool:
        return self.method in ("POST", "PUT", "PATCH")

    @property
    def key(self) -> str:
        """What is stored of it. An address may hold a token, or a person's data."""
        return short_key(f"{self.method} {redact.mask(self.target)}")


class RequestLog:
    def __init__(self) -> None:
        self._unanswered: Request | None = None

    def read(self, line: str) -> Request | None:
        if request := request_in(line):
            self._unanswered = request if request.status == NO_STATUS else None
            return request
        if self._unanswered and (found := re.search(_STATUS_ALONE, line)):
            request = self._unanswered._replace(status=int(found["status"]))
            self._unanswered = None
        return request


def request_in(line: str) -> Request | None:
    asked = re.search(_ASKED, line)
    if not asked:
        return None
    found = re.search(_STATUS, line[asked.end() :]) or re.search(_STATUS, line[: asked.start()])
    return Request(asked["method"], asked["target"], int(found["status"]) if found else NO_STATUS)
