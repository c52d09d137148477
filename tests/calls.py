"""The REST calls that many tests make."""

import io
import zipfile

MODEL = "creatures"


def problem(response, status):
    """The cause that a problem document of this status gives."""
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["status"] == status
    return response.json()["detail"]


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as entries:
        for name, content in files.items():
            entries.writestr(name, content)
    return archive.getvalue()


class Calls:
    def __init__(self, http):
        self.http = http

    def __call__(self, method, path, **request):
        response = self.http.request(method, path, **request)
        assert response.is_success, response.text
        return response.json()

    def get(self, path, **query):
        return self("GET", path, params=query)

    def prototypes(self, version=MODEL, **query):
        return self.get(f"/versions/{version}/prototypes", limit=1000, **query)["items"]

    def patches(self, prototype, version=MODEL, limit=10):
        return self.get(f"/versions/{version}/prototypes/{prototype}/patches", limit=limit)["items"]

    def split_of(self, version=MODEL, rank=0, **options):
        """A change that splits an important prototype by its first four patches."""
        prototype = self.prototypes(version, order="importance")[rank]["id"]
        patches = (patch["id"] for patch in self.patches(prototype, version, limit=4))
        labels = dict(zip(patches, "AABB", strict=True))
        return {"kind": "split", "prototype": prototype, "labels": labels, **options}

    def change(self, change, version=MODEL):
        job = self("POST", f"/versions/{version}/changes?wait=60", json=change)
        assert job["state"] == "done", job
        return job["result"]

    def predict(self, photo, version=MODEL):
        return self("POST", f"/versions/{version}/predictions", files={"photo": photo.read_bytes()})
