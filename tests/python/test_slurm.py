"""batch --slurm, against a real Slurm that scripts/slurm starts on loopback."""

import fcntl
import json
import os
import shutil
from contextlib import contextmanager

import pytest

from clusters import (
    MAX_ARRAY_SIZE,
    SLURM_VARIABLES,
    assert_as_on_one_machine,
    private_slurm,
    results_in,
    wait_until,
)
from program import step_options
from stacks import noise, write_stack

COUNT = ("in", *step_options("threshold", "label", "measure"), "--device", "cpu")
SMOOTH = ("in/s0.tif", *step_options("gaussian sigma=1", "median"), "--device", "cpu", "--format", "ome.zarr")
HELD = "--slurm-option=--hold"


@pytest.fixture(scope="session")
def cluster():
    with private_slurm() as slurm:
        yield slurm


@pytest.fixture(autouse=True)
def slurm(cluster, monkeypatch):
    for name in [name for name in os.environ if name.startswith(SLURM_VARIABLES)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("SLURM_CONF", cluster.environment["SLURM_CONF"])
    yield cluster
    if jobs := cluster.queued():
        cluster("scancel", *jobs)
        wait_until(lambda: not cluster.queued())


def add_stacks(cli, names, shape=(3, 9, 11)):
    (cli.folder / "in").mkdir()
    for seed, name in enumerate(names):
        write_stack(cli.folder / "in" / f"{name}.tif", noise(shape, seed=seed))


def submit(cli, *arguments, folder="out"):
    return cli.json("batch", *arguments, "-o", folder, "--slurm")


def status(cli, *options, folder="out", status=0):
    return json.loads(cli("cluster", "status", folder, "--json", *options, status=status).stdout)


def states(report):
    return [task["state"] for task in report["tasks"]]


@contextmanager
def stalled(cli, slurm, jobs, task, room_bytes):
    """Releases held jobs. One task's log is a pipe, so that it stands still once it has said that much."""
    name = slurm.job(jobs["gather_job"])["JobName"]
    log = cli.folder / "out/.lamina-batch/cluster" / name / f"task-{task}.log"
    os.mkfifo(log)
    pipe = os.open(log, os.O_RDWR)
    try:
        os.write(pipe, bytes(fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 4096) - room_bytes))
        slurm("scontrol", "release", f"{jobs['array_job']},{jobs['gather_job']}")
        wait_until(log.with_suffix(".lock").exists)
        yield
    finally:
        os.close(pipe)


def kill_and_wait(cli, slurm, job):
    slurm("scancel", "--batch", "--signal=KILL", job)
    return status(cli, "--wait", status=1)


def test_more_files_than_an_array_has_tasks_and_one_task_killed(cli, slurm):
    add_stacks(cli, [f"s{number}" for number in range(2 * MAX_ARRAY_SIZE)])
    jobs = submit(cli, *COUNT, HELD)
    assert (jobs["tasks"], jobs["to_do"]) == (MAX_ARRAY_SIZE, 6)
    # There is room for the task's first line, and not for the one after its first stack.
    with stalled(cli, slurm, jobs, 1, room_bytes=100):
        wait_until(lambda: states(now := status(cli)) == ["done", "running", "done"] and now["done"] == 5)
        assert "2 done, 1 running" in cli("cluster", "status", "out").stdout
        assert status(cli)["gather"]["reason"] == "Dependency"
        assert "running already" in cli("cluster", "task", "out", 1, status=1).stderr
        ended = kill_and_wait(cli, slurm, f"{jobs['array_job']}_1")
    assert (ended["state"], states(ended), ended["done"]) == ("failed", ["done", "failed", "done"], 5)
    assert "Slurm ended it" in ended["tasks"][1]["reason"]
    assert "task-1.log" in cli("cluster", "status", "out", status=1).stdout
    report = json.loads((cli.folder / "out/report.json").read_text())
    assert (report["done"], report["pending"]) == (5, 1)

    before = {path: path.stat().st_mtime_ns for path in (cli.folder / "out").glob("*.tif")}
    again = submit(cli, *COUNT)
    assert (again["tasks"], again["to_do"]) == (1, 1)
    assert status(cli, "--wait")["state"] == "done"
    assert {path: path.stat().st_mtime_ns for path in before} == before
    assert_as_on_one_machine(cli, "out", *COUNT)

    idle = submit(cli, *COUNT)
    assert (idle["tasks"], idle["array_job"], idle["gather_job"]) == (0, None, None)
    assert status(cli)["state"] == "done"


def test_blocks_and_one_task_killed(cli, slurm):
    add_stacks(cli, ["s0"], shape=(12, 130, 20))
    call = (*SMOOTH, "--split", "blocks", "--tasks", 99)
    jobs = submit(cli, *call, HELD)
    assert jobs["tasks"] == MAX_ARRAY_SIZE
    with stalled(cli, slurm, jobs, 0, room_bytes=0):
        ended = kill_and_wait(cli, slurm, f"{jobs['array_job']}_0")
    assert (states(ended), ended["done"], ended["total"]) == (["failed", "done", "done"], 8, 12)
    assert list(results_in(cli.folder / "out")) == ["summary.csv"]

    assert submit(cli, *call)["to_do"] == 4
    assert status(cli, "--wait")["done"] == 12
    assert_as_on_one_machine(cli, "out", *SMOOTH)


def test_blocks_whose_gathering_was_cancelled_need_only_that(cli, slurm):
    add_stacks(cli, ["s0"], shape=(12, 130, 20))
    call = (*SMOOTH, "--split", "blocks", "--tasks", 2)
    slurm("scancel", submit(cli, *call, "--slurm-gather-option=--hold")["gather_job"])
    ended = status(cli, "--wait", status=1)
    assert (states(ended), ended["gather"]["reason"]) == (["done", "done"], "Slurm ended it as CANCELLED.")
    assert submit(cli, *call)["array_job"] is None
    assert status(cli, "--wait")["state"] == "done"
    assert_as_on_one_machine(cli, "out", *SMOOTH)


def test_options_reach_slurm_and_the_budget_follows_the_memory(cli, slurm):
    add_stacks(cli, ["s0", "s1"])
    options = (
        "--slurm-partition other --slurm-gpus 1 --slurm-cores 2 --slurm-time 1:30:00 --slurm-memory 600M"
    )
    others = "--slurm-option --comment=mine --slurm-gather-option=--time=7"
    jobs = submit(cli, *COUNT, *options.split(), HELD, *others.split())
    task, gather = slurm.job(jobs["array_job"]), slurm.job(jobs["gather_job"])
    both = {"Partition": "other", "MinMemoryNode": "600M", "Comment": "mine"}
    assert task.items() >= (both | {"ArrayTaskId": "0-1", "TimeLimit": "01:30:00", "CPUs/Task": "2"}).items()
    assert gather.items() >= (both | {"TimeLimit": "00:07:00", "CPUs/Task": "1"}).items()
    assert task["TresPerNode"].endswith("gpu:1")
    assert "TresPerNode" not in gather
    assert gather["Dependency"].startswith(f"afterany:{jobs['array_job']}_*")

    slurm("scontrol", "release", f"{jobs['array_job']},{jobs['gather_job']}")
    ended = status(cli, "--wait")
    assert "budget on the CPU is 300 MiB" in (cli.folder / ended["tasks"][0]["log"]).read_text()
    assert_as_on_one_machine(cli, "out", *COUNT)


def test_a_second_submission_is_refused_while_jobs_are_queued(cli, slurm, monkeypatch):
    add_stacks(cli, ["s0", "s1"])
    jobs = submit(cli, *COUNT, HELD)
    queued = slurm.queued()
    # This would hide the jobs from a plain squeue.
    monkeypatch.setenv("SQUEUE_PARTITION", "other")
    for way in ("--slurm", "--prepare", "--overwrite"):
        refusal = cli.refusal("batch", *COUNT, "-o", "out", way, status=1)
        assert f"scancel {jobs['array_job']} {jobs['gather_job']}" in refusal
    assert slurm.queued() == queued
    waiting = status(cli)
    assert (waiting["state"], states(waiting)) == ("waiting", ["waiting"] * 2)
    assert waiting["tasks"][1]["job"] == f"{jobs['array_job']}_1"

    slurm("scancel", jobs["gather_job"], jobs["array_job"])
    assert states(status(cli, "--wait", status=1)) == ["failed"] * 2
    assert submit(cli, *COUNT, HELD)["tasks"] == 2


def test_waiting_outlasts_a_question_that_gets_no_answer(cli, slurm, monkeypatch):
    add_stacks(cli, ["s0"])
    jobs = submit(cli, *COUNT, HELD)
    squeue = cli.folder / "squeue"
    squeue.write_text(f"""#!/bin/sh
        echo >>asked
        [ "$(wc -l <asked)" = 2 ] || exec {shutil.which("squeue")} "$@"
        scontrol release {jobs["array_job"]},{jobs["gather_job"]}
        exit 1
    """)
    squeue.chmod(0o755)
    monkeypatch.setenv("PATH", str(cli.folder), prepend=os.pathsep)
    assert status(cli, "--wait")["state"] == "done"


@pytest.mark.parametrize(
    ("options", "exit_status", "advice"),
    [
        ("--slurm-partition nowhere", 1, "nvalid partition"),
        (f"{HELD} --slurm-gather-option=--partition=nowhere", 1, "nvalid partition"),
        ("--split blocks", 2, "Step 1 (threshold)"),
    ],
)
def test_a_refusal_leaves_nothing_in_the_queue(cli, slurm, options, exit_status, advice):
    add_stacks(cli, ["s0"])
    done = cli("batch", *COUNT, "-o", "out", "--slurm", *options.split(), status=exit_status)
    assert advice in done.stderr
    assert slurm.queued() == []


@pytest.mark.parametrize("folder", ["o ut'$(touch x)\"%j%\r\n#SBATCH --hold\n`id`*", "back\\slash%a"])
def test_names_stay_names(cli, folder):
    names = ["a b", 'it\'s "so"', "$HOME;$(touch y)`touch z`", "100%a", "two\nlines", "-rf", "\\é"]
    add_stacks(cli, names)
    (cli.folder / "bin $'%").mkdir()
    cli.program = shutil.copy(cli.program, cli.folder / "bin $'%")
    submit(cli, *COUNT, folder=folder)
    ended = status(cli, "--wait", folder=folder)
    assert "is done" in (cli.folder / ended["tasks"][2]["log"]).read_text()
    assert {path.name for path in cli.folder.iterdir()} == {"in", "bin $'%", folder}
    assert {path.stem for path in (cli.folder / folder).glob("*.tif")} == set(names)
    assert_as_on_one_machine(cli, folder, *COUNT)
