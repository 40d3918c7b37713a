"""Platforms to make recipes for, and what a recipe's signs make of a log."""

import re

from ansible_collections.edgeml.jetson.plugins.plugin_utils._builds.recipe import Platform

NANO = Platform("aarch64", "32.7", "2.27", "3.6", "10.2", "5.3")
TX2 = NANO._replace(capability="6.2")
XAVIER_4 = NANO._replace(capability="7.2")
XAVIER_5 = Platform("aarch64", "35.4", "2.31", "3.8", "11.4", "7.2")
ORIN_5 = XAVIER_5._replace(capability="8.7")
ORIN = Platform("aarch64", "36.4", "2.35", "3.10", "12.6", "8.7")
THOR = Platform("aarch64", "38.2", "2.39", "3.12", "13.0", "11.0")


def stopped_because(recipe, log):
    """The log must reach the end of the configure summary."""
    lines = log.splitlines()
    end = [bool(re.search(recipe.signs_end, line)) for line in lines].index(True)
    bad = [sign for sign in recipe.bad_signs if any(re.search(sign.pattern, line) for line in lines)]
    lacking = [sign for sign in recipe.good_signs if not any(re.search(sign.pattern, line) for line in lines[:end])]
    return next((sign.meaning for sign in bad + lacking), None)
