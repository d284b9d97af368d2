"""What scripts may rely on: options, JSON keys, exit statuses, and what goes to which stream."""

import hashlib
import os
import re
from pathlib import Path

import numpy as np
import pytest
import tifffile

from harness import assert_agree
from program import PROJECT, step_options
from references import otsu
from stacks import noise, read_stack, write_stack

STACK = noise((2, 3, 4, 5, 7))
NO_CARD = os.environ | {"CUDA_VISIBLE_DEVICES": ""}


@pytest.fixture(autouse=True)
def _input(cli):
    write_stack(cli.folder / "in.tif", STACK, spacing_um=(2, 0.5, 0.25))


def test_version(cli):
    assert re.fullmatch(r"lamina-cli \d+\.\d+\.\d+\n", cli("--version").stdout)


@pytest.mark.parametrize("command", ["info", "run", "ops", "doctor"])
def test_the_manual_has_every_option_of_the_help(cli, command):
    assert command in cli("--help").stdout
    manual = (PROJECT / "docs" / "command-line.md").read_text(encoding="utf-8")
    options = re.findall(r"--[a-z][\w-]+", cli(command, "--help").stdout)
    assert options
    assert [option for option in options if option not in manual] == []


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        ("", "Name a command"),
        ("infp in.tif", "Did you mean 'info'?"),
        ("info", "INPUT"),
        ("info in.tif --jsn", "Did you mean '--json'?"),
        ("info in.tif --series 1", "no series 1"),
        ("info in.tif --series -1", "--series"),
        ("info in.tif --spacing wide", "--spacing"),
        ("info in.tif --axes Q", "Q"),
        ("run in.tif -o", "--output"),
        ("run in.tif -o a.tif -o b.tif", "--output"),
        ("run in.tif --compress", "--output"),
        ("run in.tif -o out.doc", "out.doc"),
        ("run in.tif --step gaussian sigma=2", "quotes"),
        ("run in.tif --device gpu", "auto, cpu, cuda"),
        ("run in.tif --memory lots", "512M"),
        ("run missing.tif --step gausian", "gaussian"),
        ("run in.tif -o out.tif --save-recipe ./out.tif", "same file"),
        ("run in.tif --save-recipe in.tif --overwrite", "same file"),
        ("run in.tif -o out.tif --step median --table t.csv", "makes a table"),
        ("run in.tif -o out.tif --step threshold --table t.csv", "makes a table"),
    ],
)
def test_a_wrong_call(cli, call, advice):
    assert advice in cli.refusal(*call.split(), status=2)


@pytest.mark.parametrize("command", ["info", "run"])
@pytest.mark.parametrize("contents", [None, b"", b"words, not pixels"], ids=["missing", "empty", "text"])
def test_an_input_that_is_no_image(cli, command, contents):
    if contents is not None:
        (cli.folder / "bad.tif").write_bytes(contents)
    assert "bad.tif" in cli.refusal(command, "bad.tif", status=1)


def test_a_file_that_is_cut_short_needs_allow_partial(cli):
    stack = noise((10, 32, 32))
    path = write_stack(cli.folder / "cut.tif", stack)
    os.truncate(path, path.stat().st_size // 2)
    assert "cut.tif" in cli.refusal("run", "cut.tif", "-o", "out.tif", status=1)
    assert "warning" in cli("run", "cut.tif", "-o", "out.tif", "--allow-partial").stderr
    assert_agree(read_stack(cli.folder / "out.tif"), stack[:, :, :5])


def test_info_as_json(cli):
    info = cli.json("info", "in.tif")
    wanted = {"shape": [2, 3, 4, 5, 7], "dtype": "uint16", "spacing": [2, 0.5, 0.25], "unit": "um"}
    assert {key: info[key] for key in wanted} == wanted
    assert "sha256" not in info
    assert (
        cli.json("info", "in.tif", "--sha256")["sha256"]
        == hashlib.sha256(STACK.astype("<u2").tobytes()).hexdigest()
    )


def test_info_for_people(cli):
    done = cli("info", "in.tif")
    assert "7 x 5 x 4, 3 channels, 2 time points" in done.stdout
    assert done.stderr == ""


def test_what_a_file_does_not_say_is_null_until_it_is_given(cli):
    tifffile.imwrite(cli.folder / "plain.tif", noise((6, 5, 7))[0, 0], metadata=None)
    info = cli.json("info", "plain.tif")
    assert (info["shape"], info["spacing"], info["unit"]) == ([1, 1, 6, 5, 7], None, None)
    info = cli.json("info", "plain.tif", "--axes", "T2Z", "--spacing", "2,0.5,0.5nm")
    assert (info["shape"], info["spacing"], info["unit"]) == ([2, 1, 3, 5, 7], [2, 0.5, 0.5], "nm")


def test_series_count_from_zero(cli):
    second = noise((3, 9), "uint8")
    tifffile.imwrite(cli.folder / "two.tif", noise((5, 7))[0, 0, 0], metadata=None)
    tifffile.imwrite(cli.folder / "two.tif", second[0, 0, 0], metadata=None, append=True)
    assert len(cli.json("info", "two.tif")["series"]) == 2
    cli("run", "two.tif", "--series", "1", "-o", "out.tif")
    assert_agree(read_stack(cli.folder / "out.tif"), second)


def test_run_without_steps_converts_in_silence(cli, device):
    done = cli("run", "in.tif", "-o", "out.tif", "--device", device)
    assert (done.stdout, done.stderr) == ("", "")
    assert_agree(read_stack(cli.folder / "out.tif"), STACK)


def test_compress_loses_nothing(cli):
    stack = STACK.repeat(20, axis=3).repeat(20, axis=4)
    write_stack(cli.folder / "in.tif", stack)
    cli("run", "in.tif", "-o", "out.tif", "--compress")
    assert_agree(read_stack(cli.folder / "out.tif"), stack)
    assert (cli.folder / "out.tif").stat().st_size < stack.nbytes / 2


def test_converting_leaves_the_gpu_alone(cli):
    assert cli.json("run", "in.tif", "-o", "out.tif")["device"] == "cpu"


def test_run_reports_without_saving(cli, device):
    report = cli.json("run", "in.tif", "--device", device, *step_options("median enabled=false", "threshold"))
    assert list(cli.files()) == ["in.tif"]
    assert (report["device"], report["dtype"], report["kind"]) == (device, "uint8", "mask")
    assert 0 < report["peak_memory_bytes"] <= report["memory_budget_bytes"]
    median, threshold = report["steps"]
    assert (median["op"], median["values"], median["seconds"]) == ("median", [], 0)
    assert threshold["seconds"] > 0
    levels = {(t, c): otsu(STACK[t, c], STACK.dtype) for t, c in np.ndindex(2, 3)}
    assert threshold["values"] == [
        {"t": t, "c": c, "threshold": level, "foreground": np.mean(STACK[t, c] > level)}
        for (t, c), level in levels.items()
    ]


def test_values_are_reported_for_the_chosen_channels_alone(cli):
    write_stack(cli.folder / "in.tif", noise((3, 1, 5, 7), "uint8"))
    (step,) = cli.json("run", "in.tif", "--step", "threshold value=9 channels=1")["steps"]
    assert step["values"] == [{"t": 0, "c": 1, "threshold": 9}]


def test_a_conversion_is_told(cli):
    write_stack(cli.folder / "in.tif", noise((5, 7), "float64"))
    assert "float32" in cli("run", "in.tif", "-o", "out.tif", "--step", "median").stderr
    assert "float32" in cli.json("run", "in.tif", "--step", "median")["steps"][0]["notes"][0]


@pytest.mark.parametrize("option", ["-o", "--save-recipe", "--table"])
@pytest.mark.parametrize("name", ["old.tif", "no-folder/new.tif"])
def test_a_file_that_cannot_be_written_is_refused_before_any_work(cli, option, name):
    (cli.folder / "old.tif").write_text("precious")
    doomed = ["--step", "threshold", "--memory", "1", "--device", "cuda"]
    assert name in cli.refusal("run", "in.tif", option, name, *doomed, status=1, env=NO_CARD)


def test_overwrite_replaces_files(cli):
    for name in ("out.tif", "r.json"):
        (cli.folder / name).write_text("old")
    cli("run", "in.tif", "-o", "out.tif", "--save-recipe", "r.json", "--overwrite")
    assert_agree(read_stack(cli.folder / "out.tif"), STACK)
    assert "lamina_recipe" in (cli.folder / "r.json").read_text()


def test_without_a_card_auto_takes_the_cpu_and_doctor_says_why(cli):
    assert "CUDA" in cli.refusal("run", "in.tif", "-o", "out.tif", "--device", "cuda", status=1, env=NO_CARD)
    assert '"device":"cpu"' in cli("run", "in.tif", "--step", "median", "--json", env=NO_CARD).stdout
    assert re.search(r"--device cuda +not available\. \w+", cli("doctor", env=NO_CARD).stdout)


def test_a_result_that_cannot_be_printed_is_a_failure(cli):
    with Path("/dev/full").open("w") as full:
        assert "standard output" in cli("info", "in.tif", stdout=full, status=1).stderr


def test_ops_lists_every_parameter(cli):
    text = cli("ops").stdout
    for operation in cli.json("ops"):
        assert f"\n  {operation['name']}\n" in text
        assert all(f" {parameter['name']}=" in text for parameter in operation["parameters"])


def test_the_page_of_operations_is_current(cli):
    page = (PROJECT / "docs" / "operations.md").read_text(encoding="utf-8")
    assert page == cli("ops", "--markdown").stdout, (
        "Run: build/bin/lamina-cli ops --markdown > docs/operations.md"
    )


@pytest.mark.parametrize("option", ["--table", "--save-recipe"])
def test_text_never_replaces_an_image(cli, option):
    for name in ("in.tif", "flat.tif"):
        write_stack(cli.folder / name, noise((2, 5, 6)))
    steps = ("--step", "math with=file:flat.tif", "--step", "measure")
    assert "is an image" in cli.refusal("run", "in.tif", *steps, option, "flat.tif", "--overwrite", status=2)


def test_the_frame_interval_can_be_corrected(cli):
    write_stack(cli.folder / "in.tif", noise((3, 5, 6)))
    for text, seconds in {"2.5": 2.5, "40ms": 0.04, "5 min": 300, "1e-3s": 0.001}.items():
        cli("run", "in.tif", "--axes", "T", "--interval", text, "-o", "out.tif", "--overwrite")
        assert cli.json("info", "out.tif")["frame_interval_s"] == seconds
    for text in ("0", "-1", "5um", "soon"):
        assert "not a frame interval" in cli.refusal("info", "in.tif", f"--interval={text}", status=2)
    cli("batch", "in.tif", "--axes", "T", "--interval", "3", "--format", "tif", "-o", "all", "--prepare")
    cli("cluster", "task", "all", 0)
    assert cli.json("info", "all/in.tif")["frame_interval_s"] == 3
