"""Steps that refer to each other and to files, and recipes on disk."""

import json
import shutil

import numpy as np
import pytest

from harness import CLOSE, assert_agree
from program import step_options
from references import median
from stacks import noise, read_stack, write_stack

STACK = noise((2, 3, 4, 9, 11)) // 4


def test_steps_take_earlier_results_by_name(cli, device):
    steps = ["median as=clean", "math op=multiply value=2 from=source", "math op=add with=clean:2"]
    clean = median((1, 1, 1))(STACK, STACK.dtype)
    assert_agree(cli.process(STACK, *steps, device=device), 2 * STACK + clean[:, 2:])


def test_channels_limits_a_step(cli, device):
    wanted = STACK.copy()
    wanted[:, [0, 2]] += 7
    assert_agree(cli.process(STACK, "math op=add value=7 channels=0,2", device=device), wanted)


@pytest.mark.parametrize("dtype", ["uint8", "int8", "uint32"])
def test_a_limited_step_that_makes_floats_converts_the_other_channels(cli, device, dtype):
    stack = (abs(STACK) % 100).astype(dtype)
    wanted = stack.astype("float32")
    wanted[:, 1] /= 64
    assert_agree(cli.process(stack, "convert dtype=float32 range=0,64 channels=1", device=device), wanted)
    wanted[:, 1] = cli.process(stack, "dog sigma=1", device=device)[:, 1]
    assert_agree(cli.process(stack, "dog sigma=1 channels=1", device=device), wanted, CLOSE)


def test_a_step_that_is_off_hands_its_input_on(cli, device):
    steps = ["math op=add value=1", "project as=off enabled=false", "math op=add from=source with=off"]
    assert_agree(cli.process(STACK, *steps, device=device), 2 * STACK + 1)


def test_one_picture_of_another_type_serves_for_all_slices(cli, device):
    dark = noise((9, 11), "uint8")
    write_stack(cli.folder / "dark frame.tif", dark)
    result = cli.process(STACK, 'math op=add with="file:dark frame.tif"', device=device)
    assert_agree(result, STACK + dark)


@pytest.mark.parametrize(
    ("step", "status", "advice"),
    [
        ("gausian", 2, "Did you mean 'gaussian'?"),
        ("gaussian sgima=1", 2, "Did you mean 'sigma'?"),
        ("median from=nowhere", 2, "as=nowhere"),
        ("gaussian sigma=1um", 2, "--spacing"),
        ("median channels=3", 2, "channel 3"),
        ("project channels=0", 2, "channels"),
        ("distance channels=0", 2, "channels"),
        ("math op=add with=source:3", 2, "channel 3"),
        ("math op=add with=file:small.tif", 2, "does not fit"),
        ("math op=add with=file:missing.tif", 1, "missing.tif"),
    ],
)
def test_a_step_that_cannot_run_is_named(cli, step, status, advice):
    write_stack(cli.folder / "in.tif", STACK)
    write_stack(cli.folder / "small.tif", noise((2, 2)))
    steps = step_options("median", step)
    message = cli.refusal("run", "in.tif", "-o", "out.tif", "--save-recipe", "r.json", *steps, status=status)
    assert "Step 2" in message
    assert advice in message


def test_a_saved_recipe_has_the_defaults_and_gives_the_same_file(cli):
    write_stack(cli.folder / "in.tif", STACK)
    steps = step_options("gaussian sigma=0,2,2", "threshold")
    cli("run", "in.tif", "-o", "first.tif", "--save-recipe", "r.json", *steps)
    assert json.loads((cli.folder / "r.json").read_text()) == {
        "lamina_recipe": 1,
        "steps": [
            {"op": "gaussian", "sigma": "0,2,2"},
            {"op": "threshold", "method": "otsu", "below": False},
        ],
    }
    cli("run", "in.tif", "-o", "second.tif", "--recipe", "r.json")
    assert (cli.folder / "second.tif").read_bytes() == (cli.folder / "first.tif").read_bytes()


@pytest.mark.parametrize("name", ["first.tif", "first.ome.tif"])
def test_a_saved_stack_serves_as_its_recipe(cli, name):
    write_stack(cli.folder / "in.tif", STACK)
    cli("run", "in.tif", "-o", name, "--step", "math op=add value=3 as=größer")
    cli("run", name, "-o", "converted.tif")
    cli("run", "in.tif", "-o", "second.tif", "--recipe", "converted.tif", "--step", "math op=add with=größer")
    assert_agree(read_stack(cli.folder / "second.tif"), 2 * (STACK + 3))
    assert "holds no recipe" in cli.refusal("run", "in.tif", "--recipe", "in.tif", status=2)


def test_a_recipe_finds_its_files_from_anywhere(cli):
    (cli.folder / "old").mkdir()
    (cli.folder / "elsewhere").mkdir()
    write_stack(cli.folder / "in.tif", STACK)
    write_stack(cli.folder / "old" / "dark.tif", np.full((9, 11), 5, "uint16"))
    cli("run", "in.tif", "--step", "math op=add with=file:old/dark.tif", "--save-recipe", "old/r.json")
    shutil.move(cli.folder / "old", cli.folder / "new")

    elsewhere = cli.folder / "elsewhere"
    cli(
        "run",
        "../in.tif",
        "-o",
        "a.tif",
        "--recipe",
        "../new/r.json",
        "--save-recipe",
        "r.json",
        cwd=elsewhere,
    )
    cli("run", "in.tif", "-o", "elsewhere/b.tif", "--recipe", "elsewhere/r.json")
    cli("run", "in.tif", "-o", "elsewhere/c.tif", "--recipe", "elsewhere/a.tif")
    for name in ("a.tif", "b.tif", "c.tif"):
        assert_agree(read_stack(elsewhere / name), STACK + 5)


def test_a_missing_recipe_fails_and_a_wrong_one_is_a_wrong_call(cli):
    write_stack(cli.folder / "in.tif", STACK)
    assert "r.json" in cli.refusal("run", "in.tif", "--recipe", "r.json", status=1)
    (cli.folder / "r.json").write_text('{"lamina_recipe": 2, "steps": []}', encoding="utf-16")
    assert "newer Lamina" in cli.refusal("run", "in.tif", "--recipe", "r.json", status=2)
