"""A batch's tasks, run by hand as a workflow manager would run them. test_slurm.py has them under Slurm."""

import json
import os
import re
import resource
import shutil

import numpy as np
import pytest
import zarr
from scipy import ndimage

from clusters import assert_as_on_one_machine, results_in
from program import PROJECT, step_options
from stacks import noise, write_stack

ZARR = ("--format", "ome.zarr")
BLOCKS = ("-o", "out", "--prepare", "--split", "blocks")
MEDIAN = ("in.tif", "--step", "median radius=1", "--device", "cpu")


@pytest.fixture(autouse=True)
def no_slurm(monkeypatch):
    """Nothing here may reach a cluster that the machine belongs to."""
    monkeypatch.setenv("PATH", "")


@pytest.fixture
def stack(cli):
    stack = noise((12, 140, 33))
    write_stack(cli.folder / "in.tif", stack, spacing_um=(2, 0.5, 0.5))
    return stack


def run_tasks(cli, tasks):
    """From another folder, as on another machine."""
    for task in tasks:
        cli("cluster", "task", cli.folder / "out", task, cwd="/")


def finish(cli, *arguments):
    prepared = cli.json("batch", *arguments)
    run_tasks(cli, reversed(range(prepared["tasks"])))
    cli("cluster", "gather", "out")
    return prepared


def drafts(cli):
    return list((cli.folder / "out/.lamina-batch/cluster/drafts").glob("*/*/image"))


def test_blocks_give_what_scipy_does(cli, stack):
    assert finish(cli, *MEDIAN, *BLOCKS, "--tasks", 5)["tasks"] == 5
    image = zarr.open_group(cli.folder / "out/in.ome.zarr", mode="r")
    expected = ndimage.median_filter(stack[0, 0], 3, mode="nearest")
    assert np.array_equal(image["0"][0, 0][1:-1, 1:-1, 1:-1], expected[1:-1, 1:-1, 1:-1])
    halved = image["0"][0, 0][:, :, :32].reshape(12, 70, 2, 16, 2).sum(axis=(2, 4))
    assert np.array_equal(image["1"][0, 0][:, :, :16], (halved + 2) // 4)
    assert drafts(cli) == []


@pytest.mark.parametrize(
    ("steps", "tasks"),
    [
        (("gaussian sigma=0.6", "flat-field flat=flat.tif", "threshold value=30000"), 5),
        (("threshold method=otsu", "label", "edit-objects delete=1,1,0,0,0;1,1,0,0,1", "measure"), 4),
        (("align axis=z", "threshold method=li", "measure"), 2),
        (("threshold value=50000", "measure", "crop t=1 z=2:"), 2),
        (("reslice plane=xz", "project method=max axis=t"), 5),
    ],
    ids=["slabs", "volumes", "time points", "fewer volumes", "turned"],
)
def test_blocks_equal_one_machine(cli, device, steps, tasks):
    stack = noise((2, 2, 7, 9, 40))
    # A correction there misses, with a warning.
    stack[..., 0, 0] = 0
    write_stack(cli.folder / "in.tif", stack, spacing_um=(2, 0.5, 0.5))
    write_stack(cli.folder / "flat.tif", noise((9, 40), seed=1) // 2 + 9999)
    call = ("in.tif", *step_options(*steps), "--compress", "--device", device)
    assert finish(cli, *call, *BLOCKS, "--tasks", 5)["tasks"] == tasks
    assert_as_on_one_machine(cli, "out", *call, *ZARR)


def test_a_folder_of_slices_with_planes_beyond_the_budget(cli):
    (cli.folder / "slices").mkdir()
    for z, plane in enumerate(noise((4, 5000, 64))[0, 0]):
        write_stack(cli.folder / f"slices/z{z}.tif", plane)
    call = ("slices", "--sequences", "--step", "median radius=1", "--device", "cpu")
    assert "memory" in cli("batch", *call, "-o", "whole", "--memory", "1M", status=1).stderr
    finish(cli, *call, *BLOCKS, "--tasks", 2, "--memory", "1M")
    assert_as_on_one_machine(cli, "out", *call, *ZARR)


def test_a_task_that_dies_within_a_chunk_leaves_no_image_and_only_its_planes_are_done_again(cli, stack):
    cli("batch", *MEDIAN, *BLOCKS, "--tasks", 3)
    run_tasks(cli, [0, 2])
    with pytest.raises(AssertionError, match="ended with"):
        cli(
            "cluster",
            "task",
            "out",
            1,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)),
        )
    (draft,) = drafts(cli)
    assert 999 in [path.stat().st_size for path in draft.rglob("*") if path.is_file()]
    cli("cluster", "gather", "out", status=1)
    assert "4 of 12 planes" in (cli.folder / "out/report.txt").read_text()
    assert list(results_in(cli.folder / "out")) == ["summary.csv"]
    assert json.loads(cli("cluster", "status", "out", "--json", status=1).stdout)["done"] == 8

    kept = (draft / "0/0/0/0/0/0").stat()
    again = finish(cli, *MEDIAN, *BLOCKS, "--tasks", 2)
    assert (again["tasks"], again["to_do"]) == (2, 4)
    assert (cli.folder / "out/in.ome.zarr/0/0/0/0/0/0").stat().st_mtime_ns == kept.st_mtime_ns
    assert_as_on_one_machine(cli, "out", *MEDIAN, *ZARR)
    assert cli.json("batch", *MEDIAN, *BLOCKS)["tasks"] == 0


def test_chunks_that_have_vanished_are_made_again(cli, stack):
    cli("batch", *MEDIAN, *BLOCKS, "--tasks", 3)
    run_tasks(cli, range(3))
    shutil.rmtree(drafts(cli)[0] / "1/0/0/5")
    cli("cluster", "gather", "out", status=1)
    assert finish(cli, *MEDIAN, *BLOCKS)["to_do"] == 4
    assert_as_on_one_machine(cli, "out", *MEDIAN, *ZARR)


def test_a_gathering_that_ends_before_its_record_costs_no_block(cli, stack):
    cli("batch", *MEDIAN, *BLOCKS, "--tasks", 2)
    run_tasks(cli, range(2))
    obstacle = cli.folder / "out/.lamina-batch/records" / drafts(cli)[0].parents[1].name
    obstacle.mkdir()
    cli("cluster", "gather", "out", status=1)
    obstacle.rmdir()
    assert finish(cli, *MEDIAN, *BLOCKS)["to_do"] == 0
    assert_as_on_one_machine(cli, "out", *MEDIAN, *ZARR)


def test_a_budget_that_changes_the_result_is_told_by_every_command(cli):
    write_stack(cli.folder / "in.tif", noise((2, 1, 40, 190, 145)))
    write_stack(cli.folder / "psf.tif", noise((3, 3, 3)))
    call = ["in.tif", "--step", "deconvolve psf=psf.tif iterations=1", "--device", "cpu", "--memory"]
    call.append(re.findall(r"--memory (\w+)", cli.refusal("run", *call, "1K", status=1))[0])
    remark = "has worked in overlapping blocks"
    assert remark in cli("render", *call, "-o", "figure.png").stderr
    assert remark in cli("batch", *call, "-o", "local").stderr
    finish(cli, *call, "-o", "out", "--prepare")
    (cli.folder / "out").rename(cli.folder / "files")
    assert finish(cli, *call, *BLOCKS)["to_do"] == 80
    for folder in ("local", "files", "out"):
        (item,) = json.loads((cli.folder / folder / "report.json").read_text())["items"]
        assert [remark in warning for warning in item["warnings"]] == [True]
        assert remark in (cli.folder / folder / "report.txt").read_text()
    assert remark in cli("cluster", "gather", "out").stderr


def test_blocks_of_two_recipes_never_mix_and_the_old_image_stays_until_the_new_is_whole(cli, stack):
    finish(cli, "in.tif", *BLOCKS, *ZARR)
    old = results_in(cli.folder / "out/in.ome.zarr")
    cli("batch", "in.tif", "--step", "flip axis=x", *BLOCKS, "--tasks", 2)
    run_tasks(cli, [0])
    cli("cluster", "gather", "out", status=1)
    assert results_in(cli.folder / "out/in.ome.zarr") == old

    assert "another recipe" in cli("batch", *MEDIAN, *BLOCKS).stderr
    assert finish(cli, *MEDIAN, *BLOCKS)["to_do"] == 12
    assert_as_on_one_machine(cli, "out", *MEDIAN, *ZARR)
    assert drafts(cli) == []


def test_an_input_that_changes_between_two_tasks_gives_no_image(cli, stack):
    cli("batch", *MEDIAN, *BLOCKS, "--tasks", 2)
    run_tasks(cli, [0])
    write_stack(cli.folder / "in.tif", noise(stack.shape, seed=1))
    run_tasks(cli, [1])
    cli("cluster", "gather", "out", status=1)
    assert "has changed" in (cli.folder / "out/report.txt").read_text()
    assert not (cli.folder / "out/in.ome.zarr").exists()


def test_files_and_a_bad_one_among_them(cli, device):
    (cli.folder / "in").mkdir()
    for number in range(4):
        write_stack(cli.folder / f"in/s{number}.tif", noise((1 + number % 2, 3, 9, 11), seed=number))
    (cli.folder / "in/broken.tif").write_text("no image")
    call = ("in", *step_options("crop c=1", "threshold", "label", "measure"), "--device", device)
    prepared = cli("batch", *call, "-o", "out", "--prepare")
    assert prepared.stdout == "Prepared 4 tasks, for 4 of 5 stacks.\n"
    assert "broken.tif" in prepared.stderr
    assert cli.json("cluster", "status", "out")["state"] == "waiting"
    run_tasks(cli, [1, 3])
    assert "s0.tif failed" in cli("cluster", "task", "out", 0, status=1).stderr
    status = cli.json("cluster", "status", "out")
    assert (status["state"], status["done"], status["total"]) == ("running", 2, 5)
    assert [task["state"] for task in status["tasks"]] == ["failed", "done", "waiting", "done"]
    cli("cluster", "task", "out", 2, status=1)
    assert "broken.tif" in cli("cluster", "gather", "out", status=1).stderr
    assert_as_on_one_machine(cli, "out", *call, status=1)


def test_a_copy_of_the_folder_does_not_write_into_the_original(cli, stack):
    cli("batch", *MEDIAN, "-o", "first", "--prepare")
    shutil.copytree(cli.folder / "first", cli.folder / "out")
    run_tasks(cli, [0])
    assert (list(results_in(cli.folder / "first")), list(results_in(cli.folder / "out"))) == ([], ["in.tif"])


@pytest.mark.parametrize(
    ("grant", "budget"),
    [
        ({"SLURM_MEM_PER_NODE": "300"}, "150 MiB"),
        ({"SLURM_MEM_PER_CPU": "100", "SLURM_CPUS_ON_NODE": "4"}, "200 MiB"),
    ],
)
def test_the_budget_is_half_of_what_slurm_grants(cli, stack, grant, budget):
    cli("batch", *MEDIAN, "-o", "out", "--prepare")
    own = {name: value for name, value in os.environ.items() if not name.startswith("SLURM_")}
    assert f"budget on the CPU is {budget}" in cli("cluster", "task", "out", 0, env=own | grant).stderr


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ("--slurm --split blocks --step threshold", "Step 2 (threshold) draws on a whole volume"),
        ("--slurm --split blocks --step project", "Step 2 (project) leaves a single plane"),
        ("--slurm --split blocks --step fill-holes", "with --split files"),
        ("--slurm --split blocks --format tif", "Leave out --format"),
        ("--slurm --split blocks --tables-only", "Leave out --tables-only"),
        ("--slurm --split blocks other.tif", "takes one stack"),
        ("--slurm --split block", "Did you mean 'blocks'?"),
        ("--slurm --prepare", "excludes"),
        ("--slurm --tasks 0", "--tasks"),
        ("--slurm --slurm-memory 4000", "with a unit"),
        ("--slurm --slurm-memory 1G --memory 2G", "less than its --slurm-memory"),
        ("--slurm --slurm-option account=lab", "--account=imaging"),
        ("--slurm --slurm-option --array=0-9", "--tasks"),
        ("--slurm --slurm-gather-option=--job-name=mine", "--job-name"),
        ("--slurm-time 10", "requires --slurm"),
        ("--split blocks", "goes with --slurm"),
    ],
)
def test_a_wrong_call(cli, stack, options, advice):
    shutil.copy(cli.folder / "in.tif", cli.folder / "other.tif")
    assert advice in cli.refusal("batch", *MEDIAN, "-o", "out", *options.split(), status=2)
    assert not (cli.folder / "out").exists()


def test_calls_that_cannot_be_served(cli, stack):
    assert "was not found" in cli.refusal("batch", *MEDIAN, "-o", "out", "--slurm", status=1)
    assert "holds no tasks" in cli.refusal("cluster", "status", "out", status=1)
    assert "status, task, gather" in cli.refusal("cluster", status=2)
    assert "Did you mean '--wait'?" in cli.refusal("cluster", "status", "out", "--wat", status=2)
    assert cli("batch", *MEDIAN, *BLOCKS, "--tasks", 3, "--dry-run").stdout.startswith("Would make 3 tasks")
    assert not (cli.folder / "out").exists()

    cli("batch", *MEDIAN, *BLOCKS)
    assert "no task 1" in cli.refusal("cluster", "task", "out", 1, status=2)
    stored = cli.folder / "out/.lamina-batch/cluster/submission"
    text = stored.read_text()
    stored.write_text(text.replace('submission":1', 'submission":2'))
    assert "newer Lamina" in cli.refusal("cluster", "task", "out", 0, status=1)
    stored.write_text(text[:-9])
    assert "holds no tasks" in cli.refusal("cluster", "task", "out", 0, status=1)
    finish(cli, *MEDIAN, *BLOCKS)


def test_the_manual_has_every_option(cli):
    manual = (PROJECT / "docs" / "clusters.md").read_text(encoding="utf-8")
    helps = [cli("cluster", command, "--help").stdout for command in ("status", "task", "gather")]
    helps.append(cli("batch", "--help").stdout.split("Clusters:")[1].split("Example:")[0])
    options = set(re.findall(r"--[a-z][\w-]+", " ".join(helps))) - {"--help"}
    assert "--slurm-gpus" in options
    assert [option for option in options if option not in manual] == []


@pytest.mark.parametrize("split", ["files", "blocks"])
def test_a_task_keeps_nothing_that_a_changed_side_file_went_into(cli, stack, split):
    flat = cli.folder / "flat.tif"
    write_stack(flat, noise((1, 140, 33)))
    work = ("in.tif", "--step", "math with=file:flat.tif", "--device", "cpu", *ZARR)
    prepare = (*work, "-o", "out", "--prepare", "--split", split, "--tasks", 1)
    cli("batch", *prepare)
    original = flat.rename(cli.folder / "original.tif")
    write_stack(flat, np.ones((1, 140, 33), "uint16"))
    assert "has changed" in cli("cluster", "task", "out", 0, status=1).stderr
    original.replace(flat)
    finish(cli, *prepare)
    assert_as_on_one_machine(cli, "out", *work)


def test_the_budget_that_a_block_asks_for_is_enough(cli):
    write_stack(cli.folder / "in.tif", noise((2, 1, 6, 140, 33)))
    work = (
        "in.tif",
        *step_options("threshold", "label", "measure"),
        "--device",
        "cpu",
        *BLOCKS,
        "--tasks",
        1,
    )
    cli("batch", *work, "--memory", "1K")
    (wanted,) = re.findall(r"(\d+[KM]) or more", cli("cluster", "task", "out", 0, status=1).stderr)
    finish(cli, *work, "--memory", wanted)
    assert (cli.folder / "out/table.csv").is_file()
