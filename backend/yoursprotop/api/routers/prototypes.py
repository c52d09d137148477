from typing import Annotated

from fastapi import APIRouter, Query

from yoursprotop.api.dependencies import ServiceDep, VersionDep, WindowDep
from yoursprotop.schemas.base import Page, PatchId, PrototypeId
from yoursprotop.schemas.prototypes import (
    Duplicates,
    Order,
    Patch,
    PatchInPhoto,
    Prototype,
    Selection,
)

router = APIRouter(prefix="/versions/{version}", tags=["prototypes"])


@router.get("/prototypes")
def list_prototypes(
    ref: VersionDep,
    service: ServiceDep,
    window: WindowDep,
    order: Order = "id",
    search: Annotated[str, Query(max_length=200, description="Words of a name or class.")] = "",
    label: Annotated[str | None, Query(alias="class", description="Only its voters.")] = None,
    patches: Annotated[int, Query(ge=0, le=10, description="Patches to include for each.")] = 0,
) -> Page[Prototype]:
    """The prototypes that count for some class, came from a split or merge, or have a name."""
    return service.workers.at(ref).prototypes(Selection(order, search, label, patches), window)


@router.get("/prototypes/{prototype}")
def get_prototype(ref: VersionDep, prototype: PrototypeId, service: ServiceDep) -> Prototype:
    return service.workers.at(ref).prototype(prototype)


@router.get("/prototypes/{prototype}/patches")
def list_patches(
    ref: VersionDep, prototype: PrototypeId, service: ServiceDep, window: WindowDep
) -> Page[Patch]:
    """Strongest first, one for each training photo. The first ten are its gallery."""
    return service.workers.at(ref).gallery(prototype, window)


@router.get("/prototypes/{prototype}/patches/{patch}")
def get_patch(
    ref: VersionDep, prototype: PrototypeId, patch: PatchId, service: ServiceDep
) -> PatchInPhoto:
    """A patch with the prototype's activation over its whole photo."""
    return service.workers.at(ref).patch_in_photo(prototype, patch)


@router.get("/duplicates")
def list_duplicates(ref: VersionDep, service: ServiceDep, window: WindowDep) -> Page[Duplicates]:
    """Pairs of prototypes that may be worth merging, likest first."""
    return service.workers.at(ref).duplicates(window)
