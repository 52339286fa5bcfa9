"""What the benchmarks share: their arguments, the workload, and timing commands side by side."""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WARDROBE = ROOT / "assets/vox/personagem"
PIRATE = [WARDROBE / "corpo.vox", WARDROBE / "cabelo_01.vox"]

Command = Sequence[object]


@dataclass
class Timing:
    seconds: float
    peak_megabytes: float


@dataclass
class Bench:
    program: Path
    samples: Path  # Public models, which are not part of the project.
    folder: Path  # Scratch space, where the commands run.
    seed: int
    runs: int
    parts: list[str]

    def workload(self, poses: int = 82) -> Path:
        """A folder with figure.vox, poses.toml and matrices.txt."""
        folder = self.folder / f"w{poses}"
        subprocess.run([sys.executable, HERE / "workload.py", folder,
                        "--seed", str(self.seed), "--poses", str(poses)], check=True)
        return folder

    def sheet(self, poses: int = 82, out: str = "ours.png") -> list[object]:
        """The command for the headline sheet."""
        work = self.workload(poses)
        return [self.program, "sheet", work / "figure.vox", "--poses", work / "poses.toml",
                "--size", "256x256", "-s", 4, "--columns", 10, "--no-labels",
                "--background", "none", "-o", out]

    def baseline(self) -> list[object]:
        """The command for the same sheet by the baseline, which this builds."""
        work, program = self.workload(), self.folder / "baseline"
        if not program.exists():
            embree = "-lembree4" if Path("/usr/include/embree4").is_dir() else "-lembree3"
            subprocess.run(["g++", "-O3", "-march=native", "-std=c++20", "-o", program,
                            HERE / "baseline.cpp", embree, "-pthread"], check=True)
        return [program, work / "figure.vox", work / "matrices.txt", "baseline.png"]

    def sample(self, name: str) -> list[Path]:
        """The public model, or nothing if it is absent."""
        found = list(self.samples.rglob(name))[:1]
        if not found:
            print(f"left out: {name} is not under {self.samples}; see --samples", file=sys.stderr)
        return found

    def once(self, command: Command, status: int = 0) -> Timing:
        """The whole process, from start to exit."""
        with tempfile.TemporaryFile() as log:
            start = time.perf_counter()
            process = subprocess.Popen([str(word) for word in command], cwd=self.folder,
                                       stdout=log, stderr=log)
            _, outcome, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(outcome)
            if process.returncode != status:
                log.seek(0)
                raise SystemExit(f"{process.args!r} failed:\n{log.read().decode()}")
        return Timing(seconds, usage.ru_maxrss / 1024)

    def race(self, *commands: Command, runs: int = 0) -> list[float]:
        """Each command's median seconds. They take turns, so that drift hits them alike."""
        rounds = [[self.once(command).seconds for command in commands]
                  for _ in range(runs or self.runs)]
        return [statistics.median(times) for times in zip(*rounds)]


@contextmanager
def open_bench(description: str | None, parts: Sequence[str] = ()) -> Iterator[Bench]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--program", type=Path, default=ROOT / "build/voxrender")
    parser.add_argument("--samples", type=Path, default=ROOT.parent / "shared/samples",
                        help="a folder with the public models that docs/speed.md names")
    parser.add_argument("--seed", type=int, default=random.randrange(1000, 10000),
                        help="of the workload; a fresh one by default")
    parser.add_argument("--runs", type=int, default=7)
    if parts:
        parser.add_argument("--part", action="append", choices=parts, help="all by default")
    given = parser.parse_args()
    print(f"seed {given.seed}, median of {given.runs} runs, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory(prefix="voxrender-bench-") as folder:
        yield Bench(given.program.resolve(), given.samples.resolve(), Path(folder), given.seed,
                    given.runs, list(getattr(given, "part", None) or parts))


def row(*cells: object) -> None:
    """A line of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    row(*["---"] * len(headings))


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"
