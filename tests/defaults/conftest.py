import pytest


@pytest.fixture
def owner(server):
    return server.connect().owner
