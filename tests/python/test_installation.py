"""What `cmake --install` puts in place, used from there."""

import shutil
import subprocess
import xml.etree.ElementTree as ET

import pytest

from program import PROJECT, Cli, find_program


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    build = find_program().parents[1]
    if not (build / "cmake_install.cmake").exists():
        pytest.skip("The programs are not in a build folder")
    first = tmp_path_factory.mktemp("installed") / "first"
    subprocess.run(["cmake", "--install", build, "--prefix", first], check=True, stdout=subprocess.DEVNULL)
    return first.rename(first.with_name("moved here"))


@pytest.mark.parametrize("name", ["picture/colour.jpg", "hdf5/plain.h5", "dicom/JPEG2000Lossless.dcm"])
def test_modules_are_found_after_a_move(cli, prefix, name):
    info = ("info", PROJECT / "tests/fuzz/samples" / name, "--sha256")
    assert Cli(prefix / "bin/lamina-cli", cli.folder).json(*info) == cli.json(*info)


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("lamina", ["--side-by-side", "LAMINA_DISPLAY"]),
        ("lamina-cli", [".SH BATCH", "--save-recipe", "--movie", ".SH CLUSTER STATUS", "--wait"]),
    ],
)
def test_man_pages_have_the_options(prefix, program, words):
    page = (prefix / f"share/man/man1/{program}.1").read_text().replace("\\-", "-")
    assert [word for word in words if word not in page] == []


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("lamina-cli re", ["render"]),
        ("lamina-cli run --out", ["--output"]),
        ("lamina-cli run --device c", ["cpu", "cuda"]),
        ("lamina-cli run --step 'gau", ["gaussian"]),
        ("lamina-cli run --recipe c", []),
        ("lamina-cli cluster s", ["status"]),
        ("lamina-cli cluster status --w", ["--wait"]),
        ("lamina-cli render --view o", ["ortho", "oblique"]),
        ("lamina --rays s", ["surface"]),
        ("lamina --theme l", ["light"]),
    ],
)
def test_completion(prefix, line, wanted):
    script = """PATH=$0/bin:$PATH; source "$0/share/bash-completion/completions/$1"
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _lamina "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    assert subprocess.check_output(["bash", "-c", script, prefix, *line.split()], text=True).split() == wanted


def test_the_desktop_entry_opens_the_types_that_are_declared(prefix):
    entry = prefix / "share/applications/lamina.desktop"
    types = [kind.attrib["type"] for kind in ET.parse(prefix / "share/mime/packages/lamina.xml").getroot()]
    assert types
    assert [kind for kind in types if f"{kind};" not in entry.read_text()] == []
    if validate := shutil.which("desktop-file-validate"):
        subprocess.run([validate, entry], check=True)
