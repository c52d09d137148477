"""Creating, changing and deleting a study."""

from typing import Any

from sqlalchemy import true
from sqlmodel import col

from yoursprotop.errors import Conflict
from yoursprotop.schemas.studies import Annotations, NewStudy, StudyProtocol, StudyUpdate
from yoursprotop.service import versions
from yoursprotop.service.running import Service
from yoursprotop.service.studies.erasure import erasing, require_lasting
from yoursprotop.service.studies.records import OpenStudy, study_in
from yoursprotop.store.study_tables import ParticipantRow, StudyRow
from yoursprotop.store.tables import OWNER
from yoursprotop.store.workspace import Workspace


def find(workspace: Workspace, id: str) -> OpenStudy:
    with workspace.database.reading() as transaction:
        return study_in(transaction, id)


def create(service: Service, asked: NewStudy) -> OpenStudy:
    row = StudyRow(**_prepared(service, asked))
    with service.workspace.database.writing() as transaction:
        require_lasting(transaction, row.version_id)
        transaction.add(row)
    return OpenStudy(row)


def redesign(service: Service, id: str, asked: NewStudy) -> OpenStudy:
    """Previews and simulated participants go, since their answers fit only the old protocol."""
    fields = _prepared(service, asked)
    with erasing(service.workspace, service.jobs) as eraser:
        study = study_in(eraser.transaction, id)
        if study.row.frozen:
            raise Conflict(
                "A participant has joined, so the protocol is frozen. Create another study."
            )
        require_lasting(eraser.transaction, fields["version_id"])
        eraser.remove(study, true())
        study.row.sqlmodel_update(fields)
    return OpenStudy(study.row)


def update(workspace: Workspace, id: str, asked: StudyUpdate) -> OpenStudy:
    with workspace.database.writing() as transaction:
        row = study_in(transaction, id).row
        row.name, row.state = asked.name or row.name, asked.state or row.state
        row.cap = asked.cap if "cap" in asked.model_fields_set else row.cap
    return OpenStudy(row)


def annotations(service: Service, study: OpenStudy) -> Annotations:
    return service.workers.at(study.ref).annotations(list(study.materials), study.protocol.detector)


def clear_simulated(service: Service, id: str) -> None:
    with erasing(service.workspace, service.jobs) as eraser:
        eraser.remove(study_in(eraser.transaction, id), col(ParticipantRow.cohort) == "simulated")


def delete(service: Service, id: str) -> None:
    with erasing(service.workspace, service.jobs) as eraser:
        study = study_in(eraser.transaction, id)
        eraser.remove(study, true())
        eraser.transaction.delete(study.row)


def _prepared(service: Service, asked: NewStudy) -> dict[str, Any]:
    ref = versions.find(service.workspace, OWNER, asked.version)
    materials = service.workers.at(ref).materials(
        asked.prototypes, asked.count, asked.method, asked.detector
    )
    return {
        "name": asked.name,
        "model_id": ref.model,
        "version_id": ref.version,
        "cap": asked.cap,
        "protocol": asked.model_dump(mode="json", include=set(StudyProtocol.model_fields)),
        "materials": materials.model_dump(mode="json"),
    }
