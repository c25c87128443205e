import os

import pytest


def missing(program):
    """Skip a test for want of a program, except in CI, which installs them all."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
