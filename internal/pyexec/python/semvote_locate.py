"""Says where this interpreter keeps its files. It runs unconfined, and must start on any Python."""

import os
import site
import sys


def locate():  # type: () -> list[str]
    packages = site.getsitepackages()
    if site.ENABLE_USER_SITE:
        packages.append(site.getusersitepackages())
    # Not all of sys.path: an editable install would expose the user's project.
    stdlib = os.path.dirname(os.__file__)
    path = [p for p in sys.path if p in packages or (p + os.sep).startswith(stdlib + os.sep) or p.endswith("lib-dynload")]
    return [sys.version.split()[0], sys.version, sys.executable, sys.prefix, sys.base_prefix] + path


sys.stdout.write("\0".join(locate()))
