import pytest
from support.workspace import PREFIX


@pytest.fixture(autouse=True)
def needs_patching():
    if not (PREFIX / "lib/libpatpatch.so.0").exists():
        pytest.skip("PAT was built without -T")
