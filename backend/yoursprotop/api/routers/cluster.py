from fastapi import APIRouter

from yoursprotop.api.dependencies import OWNER_ONLY, ServiceDep
from yoursprotop.schemas.cluster import Cluster
from yoursprotop.service import status

router = APIRouter(tags=["cluster"], dependencies=[OWNER_ONLY])


@router.get("/cluster")
def get_cluster(service: ServiceDep) -> Cluster:
    """The nodes with their GPUs and slots, the queues, and the latest failures."""
    return status.cluster(service)
