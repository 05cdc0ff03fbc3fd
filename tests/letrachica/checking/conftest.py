import pytest

from tests.support.checking import serving


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server"), check_max_mb=3) as running:
        yield running
