"""Split a version's most inconsistent prototype over REST, and print the new galleries' photos.

Usage: YOURSPROTOP_TOKEN=... python examples/split_with_httpx.py http://127.0.0.1:8000 demo
"""

import os
import sys
from typing import Any

import httpx

server, version = sys.argv[1:]
authorization = {"Authorization": f"Bearer {os.environ['YOURSPROTOP_TOKEN']}"}
client = httpx.Client(base_url=f"{server}/api/v1", headers=authorization, timeout=60)


def api(method: str, path: str, body: object = None, **query: str | int) -> Any:
    response = client.request(method, path, json=body, params=query)
    if response.is_error:
        sys.exit(response.json()["detail"])
    return response.json()


(mixed,) = api("GET", f"/versions/{version}/prototypes", order="inconsistency", limit=1)["items"]
session = api("POST", "/labeling-sessions", {"version": version, "prototype": mixed["id"]})

# Your own labels go here: ids from session["patches"], each to "A", "B" or "other".
api("PUT", f"/labeling-sessions/{session['id']}/labels", {"labels": session["suggested"]})

job = api("POST", f"/labeling-sessions/{session['id']}/split", {"method": "nested"}, wait=50)
if job["state"] != "done":
    sys.exit(job["error"] or f"Job {job['id']} is {job['state']}.")

split = job["result"]["version"]
print(split)
for concept, prototype in job["result"]["prototypes"].items():
    for patch in api("GET", f"/versions/{split}/prototypes/{prototype}/patches", limit=3)["items"]:
        print(concept, prototype, patch["photo"])
