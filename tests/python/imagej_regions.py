"""Has ImageJ draw, save and measure regions. As a program, it writes tests/fuzz/samples/roi again."""

import json
import subprocess
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from program import TIMEOUT_S

IMAGEJ = Path("/usr/share/java/ij.jar")
HEIGHT, WIDTH = 160, 210


def selection(kind: str, points: Any) -> str:
    ys, xs = (", ".join(map(str, axis)) for axis in np.transpose(points))
    return f'makeSelection("{kind}", newArray({xs}), newArray({ys}));'


def drawings() -> dict[str, str]:
    """The macro that draws each region, by its name. The name's first word is its family."""
    random = np.random.default_rng(6)
    knots = [(20, 30), (15, 120), (90, 180), (140, 100), (80, 70)]
    made = {
        "area rectangle": "makeRectangle(5, 7, 30, 20);",
        "area rectangle over the edge": "makeRectangle(-3, 150, 30, 20);",
        "area rectangle between pixels": "makeRectangle(5.6, 7.2, 30.3, 20.7);",
        "area oval between pixels": "makeOval(5.6, 7.2, 30.3, 20.7);",
        "area rounded": "makeRectangle(10, 20, 90, 61, 25);",
        "area turned ellipse": "makeEllipse(20, 30, 150, 110, 0.4);",
        "area turned rectangle": "makeRotatedRectangle(20, 30, 150, 110, 21);",
        "area composite": 'makeRectangle(9, 9, 99, 80); setKeyDown("alt"); makeOval(30, 20, 41, 33);'
        'setKeyDown("shift"); makeOval(120, 90, 50, 31); setKeyDown("none");',
        "area spline": selection("polygon", knots) + 'run("Fit Spline");',
        "area traced": selection("traced", [(3, 3), (3, 9), (5, 9), (5, 6), (8, 6), (8, 3)]),
        "area pinned": "makeOval(50, 60, 33, 21); Stack.setPosition(1, 3, 2); Roi.setPosition(1, 3, 2);",
        "points": selection("point", [(3, 4), (10.4, 20.6), (99.5, 7.5), (0, 0)]),
        "bent": selection("polyline", [(10, 10), (10, 50), (40, 90)]),
        "straight wide": "makeLine(20, 30, 140, 120); Roi.setStrokeWidth(5);",
        "straight level": "makeLine(0, 9, 209, 9);",
    }
    for i in range(30):
        x, y, width, height = *random.integers(-5, 150, 2), *random.integers(6, 70, 2)
        made[f"area oval {i}"] = f"makeOval({x}, {y}, {width}, {height});"
        # Whole and half numbers put many middles of pixels exactly on an edge.
        grain = (1, 2, 64)[i % 3]
        corners = random.integers(-8 * grain, 40 * grain, (3 + i % 7, 2)) / grain + (i % 2) * 125
        made[f"area polygon {i}"] = selection(("polygon", "freehand")[i % 4 == 0], corners)
    for i in range(8):
        made[f"area small oval {i}"] = f"makeOval(3, 4, {1 + i}, {1 + i * 5 % 8});"
        ends = ", ".join(map(str, random.integers(0, 159 * 4, 4) / 4))
        made[f"straight {i}"] = f"makeLine({ends});"
    return made


def run_macro(folder: Path, macro: str) -> None:
    (folder / "all.ijm").write_text(macro, encoding="utf-8")
    java = ["java", "-XX:TieredStopAtLevel=1", f"-Duser.home={folder}", "-jar", str(IMAGEJ)]
    command = ["xvfb-run", "--auto-servernum", *java, "-batch", str(folder / "all.ijm")]
    subprocess.run(command, check=True, timeout=TIMEOUT_S)


def draw_macro(rois: Path) -> str:
    """Draws on the image that is open."""
    lines = [
        f'run("Select None"); Stack.setPosition(1, 1, 1); {drawing} Roi.setName("{name}"); roiManager("add");'
        for name, drawing in drawings().items()
    ]
    return "\n".join([*lines, f'roiManager("save", "{rois}");\n'])


def measure_macro(rois: Path, report: Path) -> str:
    """Writes what read_report reads."""
    return f"""
        roiManager("reset"); roiManager("open", "{rois}"); out = File.open("{report}");
        for (i = 0; i < roiManager("count"); i++) {{
            Stack.setPosition(1, 1, 1); roiManager("select", i);
            getRawStatistics(pixels, mean, least, greatest, std); getStatistics(area);
            Roi.getBounds(left, top, width, height); Roi.getCoordinates(xs, ys);
            values = newArray(0);
            if (selectionType == 5 || Roi.getName == "area rectangle") values = getProfile();
            numbers = newArray(pixels, area, mean, least, greatest, std, getValue("Perim."),
                Roi.getStrokeWidth, left);
            print(out, Roi.getName + "|" + Roi.getType + "|" + list(numbers) + "|" + list(ys) + "|"
                + list(xs) + "|" + list(values));
        }}
        File.close(out);
    """


LIST_FUNCTION = """
    function list(numbers) {
        text = "";
        for (n = 0; n < numbers.length; n++) text = text + " " + d2s(numbers[n], 9);
        return text;
    }
"""


def read_report(path: Path) -> list[dict[str, Any]]:
    keys = ["pixels", "area", "mean", "min", "max", "std", "length", "width", "left"]
    rows = []
    for line in path.read_text(encoding="utf-8").splitlines():
        name, kind, *lists = line.split("|")
        numbers, ys, xs, profile = ([json.loads(word) for word in text.split()] for text in lists)
        row = {"name": name, "type": kind, "y": ys, "x": xs, "profile": profile}
        rows.append(row | dict(zip(keys, numbers, strict=True)))
    return rows


def write_samples() -> None:
    samples = Path(__file__).resolve().parents[1] / "fuzz" / "samples" / "roi"
    samples.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        drawn = Path(name) / "drawn.zip"
        run_macro(drawn.parent, f'newImage("a", "8-bit", {WIDTH}, {HEIGHT}, 2, 3, 2);' + draw_macro(drawn))
        with zipfile.ZipFile(drawn) as every:
            for entry in ("area composite", "area spline", "area rounded", "points"):
                (samples / f"{entry.split()[-1]}.roi").write_bytes(every.read(f"{entry}.roi"))
            with zipfile.ZipFile(samples / "set.zip", "w", zipfile.ZIP_DEFLATED) as few:
                for entry in ("area pinned.roi", "straight wide.roi"):
                    few.writestr(entry, every.read(entry))


if __name__ == "__main__":
    write_samples()
