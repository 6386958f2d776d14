"""Reads `cargo metadata`, and fails if a package allows a lower version than the one that is locked.

Cargo passes over a version that was yanked, but an old lock file can still hold it.
"""

import json
import sys

metadata = json.load(sys.stdin)
locked = {(each["name"], each["version"].split("+")[0]) for each in metadata["packages"]}
members = [each for each in metadata["packages"] if each["id"] in metadata["workspace_members"]]
if not members:
    sys.exit("error: the workspace has no packages")

for package in members:
    for dependency in package["dependencies"]:
        lowest = ".".join((dependency["req"].lstrip("^=").split(".") + ["0", "0"])[:3])
        if "path" not in dependency and (dependency["name"], lowest) not in locked:
            sys.exit(f"error: {package['name']} allows {dependency['name']} {lowest}, which is not tried; raise it")
