from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, PROCESS_COLLECTOR, generate_latest

from yoursprotop.api.dependencies import MONITOR_OR_OWNER, ServiceDep
from yoursprotop.service.metrics import ServiceMetrics

router = APIRouter(dependencies=[MONITOR_OR_OWNER], include_in_schema=False)


@router.get("/metrics")
def scrape(request: Request, service: ServiceDep) -> Response:
    sources = request.app.state.requests.registry, ServiceMetrics(service), PROCESS_COLLECTOR
    return Response(b"".join(map(generate_latest, sources)), media_type=CONTENT_TYPE_PLAIN_0_0_4)
