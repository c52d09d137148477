"""How the service is doing."""

import os

from sqlalchemy.exc import SQLAlchemyError
from sqlmodel import select

from yoursprotop.errors import Unavailable
from yoursprotop.schemas.cluster import Cluster
from yoursprotop.service.running import Service
from yoursprotop.store.tables import MemberRow

ANSWER_SECONDS = 5


def cluster(service: Service) -> Cluster:
    return Cluster(
        nodes=service.pool.described(),
        missing=service.pool.missing(),
        queues=[lane.described() for lane in service.jobs.lanes],
        failures=service.jobs.failures(),
    )


def require_ready(service: Service) -> None:
    """Fails unless a split could be stored and run right now."""
    try:
        with service.workspace.database.reading() as session:
            session.exec(select(MemberRow.id).limit(1)).one()
    except SQLAlchemyError as error:
        raise Unavailable("The database does not answer.") from error
    if not os.access(service.workspace.shelf.path, os.W_OK):
        raise Unavailable("The workspace is gone, or cannot be written to.")
    if not service.pool.answers(ANSWER_SECONDS):
        raise Unavailable(service.pool.missing() or "No worker answers.")
