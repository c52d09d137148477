"""One try at a job, as the scheduler sees it, and how a call to a worker can end."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from yoursprotop.errors import Unavailable, UserError
from yoursprotop.jobs.cluster import ray
from yoursprotop.progress import Unwanted
from yoursprotop.schemas.cluster import Placement
from yoursprotop.schemas.resources import Progress

POLL_SECONDS = 0.2


class WorkerLost(Unavailable):
    """The worker or its node died. The work is idempotent, so another can try."""


@dataclass
class Attempt:
    id: str
    wanted: Callable[[], bool]
    progress: Progress | None = None
    placement: Placement | None = None

    def require_wanted(self) -> None:
        if not self.wanted():
            raise Unwanted


def ended(call: Any, seconds: float = POLL_SECONDS) -> bool:
    return bool(ray.wait([call], timeout=seconds)[0])


def result(call: Any) -> Any:
    """What a remote call returned, or the error that it raised as if it had run here."""
    try:
        return ray.get(call)
    except ray.exceptions.RayTaskError as error:
        if isinstance(error.cause, UserError | OSError | Unwanted):
            raise error.cause from None
        raise
    except ray.exceptions.OutOfMemoryError as error:
        raise WorkerLost("The worker was stopped, as its machine ran out of memory.") from error
    except (ray.exceptions.OutOfDiskError, ray.exceptions.ObjectStoreFullError) as error:
        raise Unavailable("The worker's machine has no room left for Ray's results.") from error
    except ray.exceptions.RayError as error:
        raise WorkerLost("The worker stopped before it finished.") from error
