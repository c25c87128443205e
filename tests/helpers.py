import time
from dataclasses import replace

from cicerone.wire.policies import Provenance
from policy_store import file_format


def eventually(check, seconds=60):
    """The first true result of `check`."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return result


def refusal(response, status):
    """The `detail` of a problem with this status."""
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["status"] == status
    return response.json()["detail"]


def policy_file(server, seed):
    """A sound policy whose checksum depends on the seed."""
    policy = file_format.read(server.client.policies.export("handcrafted"))
    return file_format.write(replace(policy, provenance=Provenance(algorithm="test", seed=seed)))
