import subprocess
import sys
import zipfile

import pytest

pytestmark = pytest.mark.heavy


def test_the_wheel_has_every_file_of_the_packages(checkout_copy, tmp_path):
    files = {str(path.relative_to(checkout_copy)) for path in checkout_copy.glob("*/**/*.*")}
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, checkout_copy]
    subprocess.run(build, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    assert files <= set(zipfile.ZipFile(wheel).namelist())
