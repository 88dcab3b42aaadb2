import pytest

from sangdam.runtime import Runtime


@pytest.fixture(scope="session")
def runtime():
    """The real runtime, for tests marked `models`."""
    return Runtime()
