from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import FileResponse
from starlette.types import Receive, Scope, Send

from yoursprotop.api.dependencies import Caller, ServiceDep, VersionDep, WindowDep
from yoursprotop.api.waiting import NOT_YET, IdempotencyKey, WaiterDep
from yoursprotop.schemas.base import Body, Page
from yoursprotop.schemas.changes import Change
from yoursprotop.schemas.resources import Job, Version
from yoursprotop.schemas.scores import ClassSummary, Comparison, Metrics
from yoursprotop.service import versions

router = APIRouter(prefix="/versions/{version}", tags=["versions"])


class _SentOnce(FileResponse):
    """Deletes its file however the download ends, which a background task would not."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            Path(self.path).unlink(missing_ok=True)


class Sharing(Body):
    shared: bool


@router.get("")
def get_version(ref: VersionDep, caller: Caller, service: ServiceDep) -> Version:
    return versions.version(service.workspace, caller, ref)


@router.patch("")
def share_version(ref: VersionDep, body: Sharing, caller: Caller, service: ServiceDep) -> Version:
    """Show one of your versions to every member, or make it private again."""
    return versions.share(service.workspace, caller, ref, body.shared)


@router.post("/changes", responses=NOT_YET)
async def change_version(
    ref: VersionDep,
    change: Change,
    caller: Caller,
    service: ServiceDep,
    waiter: WaiterDep,
    key: IdempotencyKey = None,
) -> Job:
    """Split, rename, remove or merge prototypes. The result is a new version of your own."""
    return await waiter.submitted(lambda: service.change(caller, ref, change, key))


@router.get("/metrics")
def get_metrics(ref: VersionDep, service: ServiceDep) -> Metrics:
    """Accuracy on the test photos, and the purity of the galleries."""
    return service.workers.at(ref).metrics()


@router.get("/classes")
def list_classes(ref: VersionDep, service: ServiceDep, window: WindowDep) -> Page[ClassSummary]:
    """Each class with its accuracy and its commonest confusions."""
    return service.workers.at(ref).class_summaries(window)


@router.get("/comparison")
def compare_versions(
    ref: VersionDep,
    before: Annotated[str, Query(description="Another version of the same model.")],
    caller: Caller,
    service: ServiceDep,
) -> Comparison:
    """What differs from another version, with the change in accuracy."""
    other = versions.find_beside(service.workspace, caller, before, ref)
    return service.workers.at(ref).compare(other.version)


@router.get(
    "/bundle",
    response_class=FileResponse,
    responses={200: {"content": {"application/octet-stream": {}}}},
)
def download_bundle(ref: VersionDep, caller: Caller, service: ServiceDep) -> FileResponse:
    """The version as one safetensors file, for `yoursprotop.load`."""
    return _SentOnce(service.export(caller, ref), filename=f"yoursprotop-{ref.version}.safetensors")
