"""lamina-cli batch: its results, and what it does when it is run again."""

import contextlib
import csv
import json
import os
import resource
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
from scipy import ndimage

from program import TIMEOUT_S, step_options
from stacks import read_stack, write_stack

COUNTING = step_options("threshold value=200", "label connectivity=6", "measure")
BATCH = ("batch", "in", "-o", "out", *COUNTING)


def add_stack(cli, name, seed=0, shape=(3, 9, 11), **calibration):
    stack = np.random.default_rng(seed).integers(0, 256, (1, 1, 1, *shape)[-5:], dtype="uint8")
    (cli.folder / name).parent.mkdir(parents=True, exist_ok=True)
    write_stack(cli.folder / name, stack, **calibration)
    return stack


@pytest.fixture
def stacks(cli):
    return {f"s{n}.tif": add_stack(cli, f"in/s{n}.tif", n) for n in (1, 2, 10)}


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def redone(cli, *arguments):
    """Why each item was done in this run."""
    return {item["file"]: item["reason"] for item in cli.json(*arguments)["items"] if not item["reused"]}


def results(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix in (".tif", ".csv")}


def test_stacks_table_summary_and_report(cli, stacks, device):
    cli("run", "in/s1.tif", "-o", "single.tif", "--table", "single.csv", "--save-recipe", "r.json", *COUNTING)
    done = cli("batch", "in", "--recipe", "r.json", "-o", "out", "--device", device)
    out = cli.folder / "out"
    table, summary = rows_of(out / "table.csv"), rows_of(out / "summary.csv")
    assert [row["file"] for row in summary] == list(stacks)
    for (name, stack), line in zip(stacks.items(), summary, strict=True):
        labels, count = ndimage.label(stack[0, 0] > 200)
        assert np.array_equal(read_stack(out / name)[0, 0], labels)
        assert [int(row["voxels"]) for row in table if row["file"] == name] == list(
            np.bincount(labels.flat)[1:]
        )
        assert (line["status"], line["label.objects"], line["threshold.threshold"]) == (
            "done",
            str(count),
            "200",
        )
    single = rows_of(cli.folder / "single.csv")
    assert list(table[0]) == ["file", *single[0]]
    assert table[: len(single)] == [{"file": "s1.tif"} | row for row in single]
    assert (out / "s1.tif").read_bytes() == (cli.folder / "single.tif").read_bytes()

    report = json.loads((out / "report.json").read_text())
    version = cli("--version").stdout.split()[1]
    assert report["recipe"] == json.loads((cli.folder / "r.json").read_text())
    assert (report["lamina_batch_report"], report["version"], report["done"]) == (1, version, 3)
    assert {(item["version"], item["device"]) for item in report["items"]} == {(version, device)}
    assert abs(np.datetime64(report["written"][:-1]) - np.datetime64("now")) < np.timedelta64(1, "h")
    assert all(word in (out / "report.txt").read_text() for word in (version, "value=200", "s10.tif"))
    first, _, last = done.stderr.splitlines()
    assert "1/3" in first
    assert first.endswith(" left")
    assert "3/3" in last
    assert done.stdout.startswith("3 done.")


def test_bad_files_are_reported_and_the_rest_is_done(cli, stacks):
    whole = (cli.folder / "in/s2.tif").read_bytes()
    (cli.folder / "in/s2.tif").write_bytes(whole[:300])
    (cli.folder / "in/empty.tif").touch()
    done = cli(*BATCH, "gone.tif", "in/*.czi", "--json", status=1)
    items = {item["file"]: item for item in json.loads(done.stdout)["items"]}
    failed = {name for name, item in items.items() if item["status"] == "failed"}
    assert failed == {"s2.tif", "empty.tif", "gone.tif", "in/*.czi"}
    assert all(name in items[name]["error"] and items[name]["error"] in done.stderr for name in failed)
    assert {row["file"] for row in rows_of(cli.folder / "out/table.csv")} == {"s1.tif", "s10.tif"}
    assert {row["file"] for row in rows_of(cli.folder / "out/summary.csv") if row["error"]} == failed
    (cli.folder / "in/s2.tif").write_bytes(whole)
    (cli.folder / "in/empty.tif").unlink()
    assert redone(cli, *BATCH) == {"s2.tif": "new"}


def test_a_step_that_does_not_fit_one_file_fails_only_that(cli, stacks):
    add_stack(cli, "in/two.tif", shape=(2, 3, 9, 11))
    for _ in range(2):
        report = json.loads(cli("batch", "in", "-o", "out", "--step", "crop c=1", "--json", status=1).stdout)
        assert [item["status"] for item in report["items"]] == ["failed"] * 3 + ["done"]
    assert report["items"][0]["reason"] == "failed before"


def test_a_full_disk_names_the_result_and_leaves_no_part_of_it(cli, stacks):
    add_stack(cli, "in/large.tif", shape=(8, 100, 100))
    done = cli(
        *("batch", "in", "-o", "out", "--step", "median"),
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert f"{cli.folder}/out/large.tif: cannot be written" in done.stderr
    assert {path.name for path in cli.folder.glob("out/**/*.tif")} == set(stacks)
    assert not list(cli.folder.rglob("*.part"))


@contextlib.contextmanager
def running(cli, *arguments, until, held=False):
    """A batch, once a file of the pattern `until` exists. If it is `held`, it cannot get past its first item,
    because the pipe that it reports to is full."""
    reader, writer = os.pipe()
    if held:
        os.set_blocking(writer, False)
        with contextlib.suppress(BlockingIOError):
            while True:
                os.write(writer, bytes(4096))
        os.set_blocking(writer, True)
    with subprocess.Popen([cli.program, *arguments], cwd=cli.folder, stdout=writer, stderr=writer) as process:
        try:
            deadline = time.monotonic() + TIMEOUT_S
            while process.poll() is None:
                with contextlib.suppress(FileNotFoundError):
                    if any(cli.folder.glob(until)):
                        break
                assert time.monotonic() < deadline
                time.sleep(0.001)
            yield process
        finally:
            process.kill()
            os.close(reader)
            os.close(writer)


FIRST_RECORD = "out/.lamina-batch/records/[0-9a-f]*"


def test_after_a_kill_only_what_is_missing_is_done(cli, stacks):
    batch = (*BATCH, "--device", "cpu")
    with running(cli, *batch, until=FIRST_RECORD, held=True) as process:
        assert "another batch is working" in cli.refusal(*batch, status=1)
        process.send_signal(signal.SIGKILL)
        assert process.wait() == -signal.SIGKILL
    first = (cli.folder / "out/s1.tif").stat()
    assert redone(cli, *batch) == {"s2.tif": "new", "s10.tif": "new"}
    assert (cli.folder / "out/s1.tif").stat().st_ino == first.st_ino
    cli("batch", "in", "-o", "plain", *COUNTING)
    assert results(cli.folder / "out") == results(cli.folder / "plain")


@pytest.mark.parametrize(
    "until", ["out/.lamina-batch/scratch/*/*.part", "out/.lamina-batch/written/*", "out/*.tif"]
)
def test_a_kill_in_the_middle_of_a_file_leaves_nothing_in_the_way(cli, until):
    for n in range(3):
        add_stack(cli, f"in/{n}.tif", n, shape=(16, 200, 200))
    with running(cli, "batch", "in", "-o", "out", "--step", "median", until=until) as process:
        process.send_signal(signal.SIGKILL)
    for folder in ("out", "plain"):
        cli("batch", "in", "-o", folder, "--step", "median")
    assert results(cli.folder / "out") == results(cli.folder / "plain")
    assert not list(cli.folder.glob("out/.lamina-batch/scratch/*"))


def test_a_stack_without_its_record_is_made_again(cli, stacks):
    cli(*BATCH)
    lost, cut, _ = sorted(cli.folder.glob(FIRST_RECORD))
    lost.unlink()
    cut.write_bytes(cut.read_bytes()[:-9])
    before = results(cli.folder / "out")
    assert len(redone(cli, *BATCH)) == 2
    assert results(cli.folder / "out") == before


def test_what_is_outdated_is_redone(cli, stacks):
    def all_because(reason):
        return dict.fromkeys(stacks, reason)

    add_stack(cli, "in/dark.tif", 5, shape=(9, 11))
    batch = ["batch", "in", "-o", "out", "--step", "math op=subtract with=file:in/dark.tif"]
    assert redone(cli, *batch) == all_because("new")
    assert redone(cli, *batch, "--device", "cpu", "--memory", "64M", "--overwrite") == {}
    assert redone(cli, *batch, "--tables-only") == {}

    changed = add_stack(cli, "in/s2.tif", 77)
    (cli.folder / "out/s10.tif").unlink()
    assert redone(cli, *batch) == {"s2.tif": "input changed", "s10.tif": "result missing"}
    dark = add_stack(cli, "in/dark.tif", 6, shape=(9, 11))
    assert redone(cli, *batch) == all_because("side file changed")
    assert np.array_equal(read_stack(cli.folder / "out/s2.tif"), np.maximum(changed, dark) - dark)
    for more, reason in [
        (["--step", "median"], "recipe changed"),
        (["--spacing", "2,1,1um"], "options changed"),
        (["--compress"], "options changed"),
        (["--format", "ome.zarr"], "options changed"),
        (["--step", "gaussian"], "recipe changed"),
    ]:
        batch += more
        assert redone(cli, *batch) == all_because(reason)
        assert redone(cli, *batch) == {}


def test_folders_may_be_moved(cli, stacks):
    cli(*BATCH)
    (cli.folder / "in").rename(cli.folder / "raw")
    (cli.folder / "out").rename(cli.folder / "done")
    assert redone(cli, "batch", "raw", "-o", "done", *COUNTING) == {}


def test_inputs_of_one_name_keep_apart(cli):
    names = ["day1/a.tif", "day2/a.tif", "day2/A.ome.tif", "day2/a.tiff", "day2/a_tif.tif", "day2/b%03d.tif"]
    stacks = {name: add_stack(cli, name, seed) for seed, name in enumerate(names)}
    items = cli.json("batch", "day1", "day2", "day1/a.tif", "-o", "out", "--format", "tif")["items"]
    assert sorted(item["file"] for item in items) == sorted(names)
    assert len({item["output"].lower() for item in items}) == len(names)
    assert items[0]["output"] == "day1/a.tif"
    for item in items:
        assert np.array_equal(read_stack(cli.folder / "out" / item["output"]), stacks[item["file"]])


@pytest.mark.parametrize("options", [[], ["--tables-only"]])
def test_a_later_batch_does_not_replace_the_results_of_another_input(cli, options):
    for day in (1, 2):
        add_stack(cli, f"day{day}/a.tif", day)
    rest = ("-o", "out", *COUNTING, *options)
    cli("batch", "day1", *rest)
    shutil.rmtree(cli.folder / "day1")
    assert "day1/a.tif" in cli.refusal("batch", "day2", *rest, status=1)
    assert redone(cli, "batch", "day2", *rest, "--overwrite") == {"a.tif": "new"}
    add_stack(cli, "day3/b.tif")
    assert "earlier results of 1 other stack" in cli("batch", "day3", *rest).stderr


@pytest.mark.parametrize("name", ["s2.tif", "table.csv", "report.txt"])
@pytest.mark.parametrize("edited", [False, True])
def test_other_peoples_files_are_not_replaced(cli, stacks, name, edited):
    if edited:
        cli(*BATCH)
    (cli.folder / "out").mkdir(exist_ok=True)
    (cli.folder / "out" / name).write_text("precious")
    assert name in cli.refusal(*BATCH, status=1)
    cli(*BATCH, "--overwrite")
    assert (cli.folder / "out" / name).read_bytes() != b"precious"
    assert redone(cli, *BATCH) == {}


def test_tables_with_different_columns_and_units(cli):
    add_stack(cli, "in/flat.tif", shape=(9, 11))
    movie = add_stack(cli, "in/movie.tif", shape=(2, 2, 3, 9, 11), spacing_um=(2, 1, 1))
    warnings = cli(*BATCH, "--tables-only").stderr
    assert "different units" in warnings
    assert "planes, such as flat.tif, with volumes, such as movie.tif" in warnings
    assert not list(cli.folder.glob("out/*.tif"))
    table = rows_of(cli.folder / "out/table.csv")
    for name in ("flat.tif", "movie.tif"):
        cli("run", f"in/{name}", "--table", "own.csv", "--overwrite", *COUNTING)
        blank = dict.fromkeys(table[0], "NaN") | {"file": name}
        own = [blank | row for row in rows_of(cli.folder / "own.csv")]
        assert [row for row in table if row["file"] == name] == own
    assert list(table[0]) == ["file", *rows_of(cli.folder / "own.csv")[0]]
    counts = {(r["t"], r["c"]): r["label.objects"] for r in rows_of(cli.folder / "out/summary.csv")[1:]}
    assert counts == {(str(t), str(c)): str(ndimage.label(movie[t, c] > 200)[1]) for t, c in np.ndindex(2, 2)}


@pytest.mark.parametrize("name", ["threshold", "threshold_2"])
@pytest.mark.parametrize("named", range(3))
def test_no_two_steps_share_a_column(cli, stacks, name, named):
    steps = [f"threshold from=source value={value}" for value in (10, 20, 30)]
    steps[named] += f" as={name}"
    cli("batch", "in", "-o", "out", *step_options(*steps))
    row = rows_of(cli.folder / "out/summary.csv")[0]
    assert [value for key, value in row.items() if key.endswith(".threshold")] == ["10", "20", "30"]
    assert row[f"{name}.threshold"] == str(10 * named + 10)


def test_a_table_of_an_earlier_recipe_does_not_stay(cli, stacks):
    cli(*BATCH)
    assert cli.json("batch", "in", "-o", "out", "--step", "median")["table"] is None
    assert not (cli.folder / "out/table.csv").exists()


def test_names_stay_text_in_a_spreadsheet(cli):
    plain = ['a,"b"\n.tif', "µ $HOME's.tif"]
    risky = ["=1+1.tif", "-2.tif", "@x.tif", "007", "1-2", "MARCH1", "1.e5"]
    for name in plain + risky:
        add_stack(cli, f"in/{name}")
    add_stack(cli, os.fsdecode(b"in/latin\xe4.tif"))
    cli(*BATCH)
    for table in ("table.csv", "summary.csv"):
        files = {row["file"] for row in rows_of(cli.folder / "out" / table)}
        assert files == {*plain, "latinä.tif", *(f"./{name}" for name in risky)}
    assert redone(cli, *BATCH) == {}


def test_a_dry_run_writes_nothing(cli, stacks):
    cli(*BATCH)
    add_stack(cli, "in/s2.tif", 9)
    before = cli.files()
    lines = cli(*BATCH, "--dry-run").stdout.splitlines()
    assert "up to date" in lines[0]
    assert "input changed" in lines[1]
    assert lines[-1].startswith("1 to do, 2 up to date")
    assert [item["status"] for item in cli.json(*BATCH, "--dry-run")["items"]] == ["done", "pending", "done"]
    cli("batch", "in", "-o", "new", "--step", "median", "--dry-run")
    assert cli.files() == before
    assert not (cli.folder / "new").exists()


def test_a_newer_format_is_refused(cli, stacks):
    cli(*BATCH)
    next(cli.folder.glob(FIRST_RECORD)).write_text('{"lamina_batch_record": 2}\n')
    assert "newer Lamina" in cli.refusal(*BATCH, status=1)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["in", "-o", "out"], 2, "--recipe"),
        (["in", "-o", "out", "--step", "gausian"], 2, "gaussian"),
        (["in", "-o", "out", "--format", "zar"], 2, "ome.zarr"),
        (["in", "-o", "in", "--step", "median", "--overwrite"], 2, "folder of their own"),
        (["in", "-o", "in/s1.tif", "--step", "median"], 1, "is a file"),
        (["in", "-o", "out", "--step", "math with=file:dark.tif"], 1, "dark.tif"),
        (["nowhere", "-o", "out", "--step", "median"], 1, "nowhere"),
        ([".", "-o", "out", "--step", "median"], 1, "--recursive"),
    ],
)
def test_refusals(cli, stacks, arguments, status, message):
    assert message in cli.refusal("batch", *arguments, status=status)


@pytest.mark.parametrize("inputs", [("data", "data/day1"), ("data", "--recursive")])
def test_an_input_folder_is_not_passed_over_for_being_the_output(cli, inputs):
    add_stack(cli, "data/a.tif", 1)
    add_stack(cli, "data/day1/a.tif", 2)
    batch = ("batch", *inputs, *COUNTING, "-o", "data/day1", "--overwrite")
    assert "day1/a.tif" in cli.refusal(*batch, status=2)
    assert list(redone(cli, *batch, "--tables-only")) == ["a.tif", "day1/a.tif"]
    assert redone(cli, *batch, "--tables-only") == {}
    assert "day1/a.tif" in cli.refusal(*batch, status=2)


def test_a_result_is_no_input_of_its_own_folder(cli, stacks):
    cli(*BATCH)
    assert "is a result" in cli.refusal("batch", "out/s1.tif", *BATCH[2:], status=1)


def test_an_input_that_has_moved_is_known_at_its_new_place(cli, stacks):
    cli(*BATCH)
    table = (cli.folder / "out/table.csv").read_bytes()
    (cli.folder / "in").rename(cli.folder / "moved")
    moved = ("batch", "moved", *BATCH[2:])
    assert redone(cli, *moved) == {}
    assert (cli.folder / "out/table.csv").read_bytes() == table
    add_stack(cli, "in/s2.tif", 5)
    add_stack(cli, "moved/s1.tif", 6, (4, 9, 11))
    assert redone(cli, *moved) == {"s1.tif": "input changed"}


def test_moving_side_files_outdates_nothing(cli):
    add_stack(cli, "one/in/a.tif")
    add_stack(cli, "one/flat.tif", 1)
    batch = ("batch", "in", "-o", "out", "--step", "math with=file:flat.tif", "--json")
    cli(*batch, cwd=cli.folder / "one")
    moved = (cli.folder / "one").rename(cli.folder / "two")
    assert json.loads(cli(*batch, cwd=moved).stdout)["reused"] == 1


def test_stacks_of_an_earlier_run_are_named_and_stay_protected(cli):
    add_stack(cli, "in/a.tif")
    add_stack(cli, "other/a.tif", 1)
    cli(*BATCH)
    assert "a.tif is from an earlier run" in cli(*BATCH, "--step", "measure", "--tables-only").stderr
    cli(*BATCH, "--step", "crop c=4", "--tables-only", status=1)
    assert "holds the results of" in cli.refusal("batch", "other", *BATCH[2:], status=1)


def test_a_change_behind_a_link_within_a_zarr_is_noticed(cli, stacks):
    for name in ("s1", "s2"):
        cli("run", f"in/{name}.tif", "-o", f"{name}.ome.zarr")
    level = (cli.folder / "s1.ome.zarr/0").rename(cli.folder / "level")
    (cli.folder / "s1.ome.zarr/0").symlink_to(level)
    (level / "loop").symlink_to(level)
    batch = ("batch", "s1.ome.zarr", *BATCH[2:])
    cli(*batch)
    assert redone(cli, *batch) == {}
    shutil.copytree(cli.folder / "s2.ome.zarr/0/0", level / "0", dirs_exist_ok=True)
    assert list(redone(cli, *batch).values()) == ["input changed"]


def test_a_subfolder_that_a_pattern_enters_is_not_said_to_be_left_out(cli):
    add_stack(cli, "in/a.tif")
    add_stack(cli, "in/sub/b.tif")
    report = cli.json("batch", "in/**", *BATCH[2:])
    assert (report["done"], report["notes"], report["skipped"]) == (2, [], [])


@pytest.mark.parametrize("options", [(), ("--tables-only",)])
def test_a_figure_among_the_results_is_no_input(cli, stacks, options):
    (cli.folder / "in/out").mkdir()
    (cli.folder / "in/out/README").write_text("Results")
    batch = ("batch", "in", "--recursive", "-o", "in/out", *COUNTING, *options)
    assert list(redone(cli, *batch)) == list(stacks)
    cli("render", "in/s1.tif", "-o", "in/out/figure.png")
    assert redone(cli, *batch) == {}


def test_another_side_file_of_the_same_name_size_and_time_is_noticed(cli):
    add_stack(cli, "in/a.tif")
    for seed, day in enumerate("AB"):
        add_stack(cli, f"{day}/dark.tif", seed)
        os.utime(cli.folder / day / "dark.tif", (1, 1))
        reasons = redone(cli, "batch", "in", "-o", "out", "--step", f"math with=file:{day}/dark.tif")
    assert reasons == {"a.tif": "side file changed"}


def test_the_summary_marks_an_input_that_was_read_in_part(cli, stacks):
    np.save(cli.folder / "in/cut.npy", stacks["s1.tif"][0, 0])
    os.truncate(cli.folder / "in/cut.npy", (cli.folder / "in/cut.npy").stat().st_size - 5)
    for _ in ("done", "reused"):
        cli("batch", "in", "-o", "out", "--step", "threshold", "--step", "measure", "--allow-partial")
        warnings = {row["file"]: row["input_warning"] for row in rows_of(cli.folder / "out/summary.csv")}
        assert "truncated" in warnings.pop("cut.npy")
        assert set(warnings.values()) == {""}


def test_a_subfolder_of_the_output_need_not_be_readable(cli, stacks):
    (cli.folder / "out/lost+found").mkdir(mode=0, parents=True)
    as_user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    subprocess.run([*as_user, cli.program, *BATCH], cwd=cli.folder, check=True, timeout=TIMEOUT_S)
    assert {path.name for path in (cli.folder / "out").glob("*.tif")} == set(stacks)
