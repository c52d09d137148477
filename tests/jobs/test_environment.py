"""What Ray is started with. Nothing here starts it or opens a connection."""

import pytest

from yoursprotop.errors import BadInput
from yoursprotop.jobs.environment import resolved, variables
from yoursprotop.jobs.joining import join_command
from yoursprotop.settings import ClusterSettings

TOKEN = "a secret of the cluster"
# From the range that is set aside for documentation.
JOINING = ClusterSettings("192.0.2.1:6379", "192.0.2.2", cpus=8, token=TOKEN)


def test_the_join_command_names_its_own_address_and_keeps_the_token_out_of_its_arguments():
    command = join_command(resolved(JOINING), gpus=None)
    assert {"--address=192.0.2.1:6379", "--node-ip-address=192.0.2.2", "--num-cpus=8"} < set(
        command
    )
    assert not [part for part in command if TOKEN in part or "--num-gpus" in part]
    assert "--num-gpus=0" in join_command(JOINING, gpus=0)
    environment = variables(JOINING)
    assert (environment["RAY_AUTH_MODE"], environment["RAY_AUTH_TOKEN"]) == ("token", TOKEN)
    assert environment["RAY_USAGE_STATS_ENABLED"] == "0"


def test_rays_own_parser_takes_the_join_commands_arguments():
    import yoursprotop.jobs.cluster  # noqa: F401, I001 (must come before Ray)
    from ray.scripts.scripts import start

    command = join_command(JOINING, gpus=2)
    parsed = start.make_context("start", command[command.index("start") + 1 :]).params
    assert (parsed["node_ip_address"], parsed["num_gpus"], parsed["block"]) == (
        "192.0.2.2",
        2,
        True,
    )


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
