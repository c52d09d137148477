"""Every route: called in every role, and with what Schemathesis makes of the OpenAPI document.

A new route fails here until it is given a rule.
"""

import json
import random
from collections import defaultdict
from functools import cache

import pytest
import schemathesis
from fastapi.routing import iter_route_contexts

from harness.server import Server
from tests.calls import MODEL, Calls
from tests.study.people import Study
from yoursprotop.api.main import create_app

METRICS_TOKEN = "only-for-scraping"
ROLES = ("nobody", "impostor", "revoked", "monitor", "participant", "member", "owner", "maker")
IN = "in"
# For each rule, the status that turns a role away. The maker is the member whose ids are used.
RULES = {
    #               nobody impostor revoked monitor participant member owner maker
    "anyone":       (IN,   IN,      IN,     IN,     IN,         IN,    IN,   IN),
    "signature":    (403,  403,     403,    403,    403,        403,   403,  403),
    "participant":  (401,  401,     401,    401,    IN,         401,   401,  401),
    "members":      (401,  401,     401,    401,    401,        IN,    IN,   IN),
    "maker":        (401,  401,     401,    401,    401,        404,   404,  IN),
    "owner":        (401,  401,     401,    401,    401,        403,   IN,   403),
    "monitor":      (401,  401,     401,    IN,     401,        403,   IN,   403),
}  # fmt: skip
ROUTES = {
    "anyone": """
        alive ready openapi custom_swagger_ui_html swagger_ui_redirect static-offline-docs
        get_invitation join_study""",
    "signature": "get_picture",
    "participant": "get_step answer_step withdraw",
    "members": """
        get_me get_my_storage list_jobs list_labelings list_models get_model list_skipped
        list_epochs download_curves draw_curves list_versions""",
    # In this order, since the last two delete what the others use.
    "maker": """
        get_version share_version change_version get_metrics list_classes compare_versions
        download_bundle list_prototypes get_prototype list_patches get_patch list_duplicates
        predict list_mistakes get_test_photo start_labeling get_labeling put_labels preview_split
        split_prototype get_job cancel_job delete_labeling delete_version""",
    "owner": """
        fit_model delete_model get_cluster list_members add_member revoke_member
        rotate_owner_token get_storage set_quota list_studies create_study get_study_defaults
        get_study redesign_study update_study delete_study preview_study list_participants
        withdraw_participant get_resume_link make_personal_model make_consensus get_annotations
        start_simulation clear_simulation get_results download_answers download_dataset
        download_codebook download_payments download_markdown_table download_latex_table""",
    "monitor": "scrape",
}
RULE_OF = {name: rule for rule, names in ROUTES.items() for name in names.split()}


@pytest.fixture(scope="module")
def server(copy_workspace):
    """One of their own, so that no other test depends on what these leave."""
    variables = {"YOURSPROTOP_METRICS_TOKEN": METRICS_TOKEN}
    with Server(copy_workspace(), "--workers", "1", environment=variables) as running:
        yield running


def scene(server, maker):
    """Ids by the names that routes give them. The version, session and job are `maker`'s own."""
    split = maker.split_of()
    made = maker.change(split)
    version, prototype = made["version"], made["prototypes"]["A"]
    asked = {"version": version, "prototype": prototype}
    study = Study(server, prototypes=1)
    person = study.join()
    session = maker("POST", "/labeling-sessions", json=asked)["id"]
    patches = [patch["id"] for patch in maker.patches(prototype, version, limit=4)]
    labels = dict(zip(patches, "AABB", strict=False))
    maker("PUT", f"/labeling-sessions/{session}/labels", json={"labels": labels})
    return person, {
        "model": MODEL,
        "version": version,
        "job": version,
        "prototype": prototype,
        "patch": patches[0],
        "photo": "0",
        "session": session,
        "member": server.call("POST", "/members", json={"name": "Spare"})["id"],
        "study": study.created["id"],
        "participant": person.id,
        "step": person.step["id"],
    }


def routes():
    """With those that the OpenAPI document leaves out."""
    return [
        (route.name, min(route.methods or ["GET"]), route.path)
        for route in iter_route_contexts(create_app().routes)
    ]


def test_every_route_has_one_rule():
    assert sorted(name for name, _, _ in routes()) == sorted(RULE_OF)


def test_every_route_lets_in_the_roles_of_its_rule_and_no_other(server, member):
    person, ids = scene(server, member)
    other, revoked = (server.call("POST", "/members", json={"name": "Bo"}) for _ in range(2))
    server.call("DELETE", f"/members/{revoked['id']}")
    tokens = [None, "made up", revoked["token"], METRICS_TOKEN, person.token, other["token"]]
    clients = [*map(server.client, tokens), server.api, member.http]
    bodies = {
        "start_labeling": {"version": ids["version"], "prototype": ids["prototype"]},
        "share_version": {"shared": False},
    }

    def outcome(client, rule, name, method, path):
        # Other routes get ids that name nothing, so whoever is let in changes nothing.
        address = path.format_map(ids if rule == "maker" else defaultdict(lambda: "0"))
        address = f"{server.url}{address}"
        answer = client.request(method, address, json=bodies.get(name), follow_redirects=True)
        refusals = (401, 403, 404) if rule == "maker" else (401, 403)
        refused = answer.status_code in refusals or answer.is_server_error
        return answer.status_code if refused else IN

    by_name = {name: (method, path) for name, method, path in routes()}
    found, expected = {}, {}
    for name, rule in RULE_OF.items():
        for role, client, wanted in zip(ROLES, clients, RULES[rule], strict=True):
            found[name, role] = outcome(client, rule, name, *by_name[name])
            expected[name, role] = wanted
    assert found == expected


CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
)
REAL_SHARE = 0.9  # of ids, since a made-up one gets no further than a 404
SETTINGS = {
    "seed": 0,
    "cache": {"enabled": False},
    "checks": {"enabled": False, **{name: {"enabled": True} for name in CHECKS}},
    "generation": {"max-examples": 10, "database": "none"},
    "phases": {"coverage": {"unexpected-methods": []}},
    "suppress-health-check": ["all"],
}


def without_tuples(node):
    """Schemathesis turns a tuple into a form that it then rejects. This one means the same."""
    if prefix := node.pop("prefixItems", None):
        assert prefix == prefix[:1] * node["minItems"] == prefix[:1] * node["maxItems"]
        node["items"] = prefix[0]
    return node


schemathesis.serializer.alias("application/zip", "application/octet-stream")
document = schemathesis.openapi.from_dict(
    json.loads(json.dumps(create_app().openapi()), object_hook=without_tuples),
    config=schemathesis.Config.from_dict(SETTINGS),
)


@pytest.fixture(scope="module")
def scene_for(server):
    """Routes that change a scene get one each."""
    return cache(lambda _: scene(server, Calls(server.api)))


def made_real(fields, ids, chance):
    if isinstance(fields, dict):
        for name in sorted(fields.keys() & ids.keys()):
            if chance.random() < REAL_SHARE:
                fields[name] = ids[name]


def made_harmless(case, name):
    if name == "fit_model":
        case.query = {**(case.query or {}), "name": MODEL}  # which is taken, so no fit starts
    if name == "delete_model" and case.path_parameters["model"] == MODEL:
        case.path_parameters["model"] = "another"
    heavy = {"start_simulation": "participants", "change_version": "count"}.get(name)
    if heavy and isinstance(case.body, dict) and case.body.get(heavy) in range(2, 1001):
        case.body[heavy] = 1


@document.parametrize()
def test_no_request_gets_a_server_error_or_an_answer_off_its_schema(case, server, scene_for):
    name = case.operation.definition.raw["operationId"]
    person, ids = scene_for(None if case.method.upper() == "GET" else name)
    chance = random.Random(ascii((name, case.path_parameters, case.query, case.body)))
    made_real(case.path_parameters, ids, chance)
    made_real(case.query, {"before": MODEL}, chance)
    made_real(case.body, {key: ids[key] for key in ("version", "prototype")}, chance)
    made_harmless(case, name)
    token = person.token if RULE_OF[name] == "participant" else server.token
    case.call_and_validate(base_url=server.url, headers={"Authorization": f"Bearer {token}"})
