import pytest
from ansible_collections.edgeml.jetson.plugins.plugin_utils._settings.names import misspellings

from simulator import PROJECT


@pytest.mark.parametrize("role", sorted(path.name for path in PROJECT.glob("roles/*")))
def test_any_name_with_a_roles_prefix_is_noticed(role):
    names = [f"jetson_{role}_quux", f"JETSON_{role.upper()}_QUUX_OF_A_LATER_RELEASE"]
    assert misspellings(names) == dict.fromkeys(names)


def test_a_name_that_only_starts_with_a_roles_letters_is_the_host_projects_own():
    assert misspellings(["jetson_detector_model", "jetson_playbooks_folder", "jetson_swapped_in_on"]) == {}
