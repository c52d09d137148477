"""What Ray is started with. Nothing here starts it or opens a connection."""

import pytest

from yoursprotop.errors import BadInput
from yoursprotop.jobs.cluster import join_arguments
from yoursprotop.jobs.environment import resolved, variables
from yoursprotop.settings import ClusterSettings

TOKEN = "a secret of the cluster"
# From the range that is set aside for documentation.
JOINING = ClusterSettings("192.0.2.1:6379", "192.0.2.2", cpus=8, token=TOKEN)


def test_rays_own_parser_takes_the_join_commands_arguments_and_the_token_is_not_among_them():
    from ray.scripts.scripts import start

    arguments = join_arguments(resolved(JOINING), gpus=0)
    assert TOKEN not in " ".join(arguments)
    parsed = start.make_context("start", arguments).params
    expected = {"address": "192.0.2.1:6379", "node_ip_address": "192.0.2.2", "block": True}
    assert parsed.items() >= {**expected, "num_cpus": 8, "num_gpus": 0}.items()
    environment = variables(JOINING)
    assert (environment["RAY_AUTH_MODE"], environment["RAY_AUTH_TOKEN"]) == ("token", TOKEN)


def test_a_cluster_of_one_machine_is_held_to_loopback_with_a_new_token_each_time():
    first, second = variables(ClusterSettings()), variables(ClusterSettings())
    assert first["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] == "0"
    assert first["RAY_AUTH_TOKEN"] != second["RAY_AUTH_TOKEN"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (ClusterSettings(node_address="192.0.2.2"), "YOURSPROTOP_CLUSTER_TOKEN"),
        (ClusterSettings("127.0.0.1:6379", token="short"), "at least 16"),
        (ClusterSettings("127.0.0.1", token=TOKEN), "not HOST:PORT"),
        (ClusterSettings("192.0.2.1:6379", token=TOKEN), "--node-address"),
        (ClusterSettings(node_address="0.0.0.0", token=TOKEN), "no machine's address"),
    ],
)
def test_settings_that_would_be_open_or_make_ray_look_for_an_address_are_refused(settings, cause):
    with pytest.raises(BadInput, match=cause):
        resolved(settings)
