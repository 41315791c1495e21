"""Checks recordings that a GPU made of the programs in tests/recorder.

`Stored` reads those in tests/formats, and needs no GPU. `Live` makes them anew, and saves copies in
the folder that WARPWALK_SAVE_RECORDINGS names.
"""

from __future__ import annotations

import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path
from typing import Any

import numpy as np

TESTS = Path(__file__).resolve().parents[1]
FEATURES = TESTS / "recorder/features.cu"
COUNT = np.arange(64)

# Each has nvcc's flags, and the parts of features.cu.
RECORDINGS = {
    "lines": ("-g -lineinfo", "barrier pointers memory threads graph grid"),
    "fault": ("-lineinfo", "child large-block far"),
    "no-ptx": ("-arch=native", "barrier crash"),
}


def warpwalk(*words: object, status: int = 0) -> subprocess.CompletedProcess[str]:
    command = [os.environ["WARPWALK"], *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == status, f"{command} gave {done.returncode}: {done.stderr}"
    return done


def report(command: str, *words: object, status: int = 0) -> Any:
    return json.loads(warpwalk(command, "--json", "--device=cpu", *words, status=status).stdout)


def launches(run: Any) -> list[str]:
    return [step["name"] for step in run["timeline"] if step["kind"] == "launch"]


def marked(name: str, recording: Path) -> int:
    """The line with this comment, in the recording's own copy of features.cu."""
    source = recording.read_bytes().partition(b"features.cu\0")[2]
    return 1 + source[:source.index(f"// [{name}]".encode())].count(b"\n")


class Stored(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)

    def recording(self, name: str) -> Path:
        return TESTS / f"formats/gpu-{name}-2.wwk"

    def buffers(self, path: Path, status: int = 0) -> dict[str, list[Any]]:
        names = [buffer["name"] for buffer in report("run", path, status=status)["buffers"]]
        warpwalk("run", path, *[f"--dump={name}={self.folder}/{name}.npy" for name in names],
                 "--device=cpu", status=status)
        return {name: np.load(self.folder / f"{name}.npy").ravel().tolist() for name in names}

    def test_buffers_have_the_hosts_names_and_the_gpus_values(self) -> None:
        held = self.buffers(self.recording("lines"))
        self.assertEqual(held["output"], list(3 * COUNT[::-1]))
        self.assertEqual(held["pooled"], list(3 * COUNT[::-1]))
        self.assertEqual(held["sums"], list(2 * COUNT + 5 * (100 + COUNT)))
        self.assertEqual((held["weights"], held["calls"]), ([2, 5, 0, 0], [11]))
        threads = [first + 3 + COUNT for first in (0, 1000, 2000, 3000)]
        for values in [*threads, 4 + COUNT, 501 + COUNT, np.roll(COUNT, 32)]:
            self.assertIn(list(values), held.values())

    def test_the_interpreter_agrees_and_finds_the_barriers(self) -> None:
        run = report("run", self.recording("lines"), "--check")
        self.assertEqual((run["findings"], run.get("unchecked_launches")), ([], None))
        self.assertNotIn("differs", run["caveat"])
        self.assertIn("NVIDIA", run["recorded_on"])
        kinds = [step["kind"] for step in run["timeline"]]
        self.assertEqual(kinds[:5], ["copy", "set", "barrier", "launch", "copy"])
        self.assertEqual([step["name"] for step in run["timeline"]].count("cudaGraphLaunch"), 2)

    def test_why_goes_through_a_tile_and_through_pointers_in_buffers(self) -> None:
        why = report("why", self.recording("lines"), "--cell", "output:3")
        self.assertEqual(why["inputs"], [{"buffer": "input", "cell": 60}])
        self.assertEqual(why["writes"][0]["line"], marked("reverse", self.recording("lines")))
        sources = report("why", self.recording("lines"), "--cell", "sums:7")["writes"][0]["from"]
        self.assertEqual(sorted(source["cell"] for source in sources), [0, 1, 7, 7])

    def test_a_child_a_refused_launch_and_an_illegal_address_are_kept(self) -> None:
        run = report("run", self.recording("fault"), "--check", status=1)
        self.assertEqual(launches(run)[-1], "write_far")
        found = {finding["kind"]: finding["line"] for finding in run["findings"]}
        self.assertEqual(set(found), {"bad-launch", "out-of-bounds"})
        self.assertEqual(found["out-of-bounds"], marked("far", self.recording("fault")))
        for first in (7000, 8000):
            self.assertIn(list(first + COUNT), self.buffers(self.recording("fault")).values())

    def test_with_no_ptx_there_are_values_and_the_flag_even_after_a_crash(self) -> None:
        path = self.recording("no-ptx")
        run = report("run", path, "--check", status=1)
        self.assertEqual((run["status"], launches(run)), (134, ["reverse"]))
        self.assertIn("-lineinfo", run["caveat"])
        self.assertEqual([buffer["type"] for buffer in run["buffers"][:2]], ["i32", "i32"])
        self.assertIn(list(3 * COUNT[::-1]), self.buffers(path, status=1).values())

    def test_triton_is_interpreted_and_its_tensors_have_names_and_lengths(self) -> None:
        path = self.recording("softmax")
        run = report("run", path, "--check")
        self.assertEqual((launches(run), run["findings"]), (["softmax"], []))
        self.assertNotIn("differs", run["caveat"])
        self.assertEqual([(each["name"], each["type"], each["shape"]) for each in run["buffers"]],
                         [("scores", "f32", [800]), ("weights", "f32", [800])])
        inputs = report("why", path, "--cell", "weights:105")["inputs"]
        self.assertEqual([cell["cell"] for cell in inputs], list(range(100, 200)))

    def test_it_says_where_the_interpreter_differs_from_the_gpu(self) -> None:
        data = bytearray(self.recording("lines").read_bytes())
        start = data.index(b"PTX ") + 16
        end = start + int.from_bytes(data[start - 12:start - 4], "little")
        data[start:end] = re.sub(rb"(mul.lo.s32.*, )3;", rb"\g<1>4;", data[start:end])
        data[end:end + 4] = zlib.crc32(data[start:end]).to_bytes(4, "little")
        (path := self.folder / "other.wwk").write_bytes(data)
        self.assertIn("The interpreter gives output[0] = 252, and the GPU gave 189",
                      report("run", path, "--check")["caveat"])
        self.assertEqual(self.buffers(path)["output"][0], 189)


class Live(Stored):
    @classmethod
    def setUpClass(cls) -> None:
        if shutil.which("nvidia-smi") is None or shutil.which("nvcc") is None:
            raise unittest.SkipTest("There is no GPU with nvcc.")
        if subprocess.run(["nvidia-smi", "-L"], capture_output=True).returncode != 0:
            raise unittest.SkipTest("There is no CUDA device.")
        super().setUpClass()

    def program(self, flags: str = "-g -lineinfo") -> Path:
        path = self.folder / f"features{flags.replace(' ', '')}"
        if not path.exists():
            subprocess.run(["nvcc", *flags.split(), FEATURES, "-o", path], check=True)
        return path

    def record(self, *command: object, options: str = "", name: str = "a") -> Path:
        """Also checks that the command prints the same, and ends the same, as with no recorder."""
        path = self.folder / f"{name}.wwk"
        alone = subprocess.run(list(map(str, command)), capture_output=True, text=True)
        recorded = warpwalk("record", "-o", path, *options.split(), "--", *command,
                            status=int(alone.returncode != 0))
        self.assertEqual(recorded.stdout, alone.stdout)
        if name != "a" and "WARPWALK_SAVE_RECORDINGS" in os.environ:
            shutil.copy(path, Path(os.environ["WARPWALK_SAVE_RECORDINGS"], f"gpu-{name}-2.wwk"))
        return path

    def recording(self, name: str) -> Path:
        if (path := self.folder / f"{name}.wwk").exists():
            return path
        if name == "softmax":
            return self.script(name, "triton")
        flags, parts = RECORDINGS[name]
        return self.record(self.program(flags), *parts.split(), name=name)

    def script(self, name: str, framework: str) -> Path:
        if importlib.util.find_spec(framework) is None:
            self.skipTest(f"{framework} is not installed.")
        return self.record(sys.executable, TESTS / f"recorder/{name}.py", name=name)

    def test_kernels_and_launches_choose_what_is_kept(self) -> None:
        for options, kept in {
            "--kernels ^rev|weigh": ["reverse", "weigh_rows"],
            "--launches 3..4": ["count_up", "weigh_rows"],
            "--kernels count --launches 2": ["count_up"],
        }.items():
            path = self.record(self.program(), "barrier", "pointers", options=options)
            self.assertEqual(launches(report("run", path)), kept)
            self.assertIn(list(100 + COUNT), self.buffers(path).values())

    def test_it_stops_at_the_size_limit(self) -> None:
        path = self.record(self.program(), *["threads"] * 20, options="--max-size 100k")
        self.assertLess(path.stat().st_size, 120_000)
        run = report("run", path, "--check")
        self.assertIn("size limit", run["caveat"])
        self.assertTrue(0 < len(launches(run)) < 320)

    def test_it_goes_on_after_a_failed_call_and_a_reset(self) -> None:
        path = self.record(self.program(), "pointers", "long-copy", "reset", "pointers")
        run = report("run", path, "--check", status=1)
        self.assertEqual([finding["kind"] for finding in run["findings"]], ["cuda-error"])
        self.assertEqual(launches(run).count("weigh_rows"), 2)

    def test_freed_memory_is_a_finding_even_if_the_gpu_goes_on(self) -> None:
        run = report("run", self.record(self.program(), "freed"), "--check", status=1)
        self.assertEqual([finding["kind"] for finding in run["findings"]], ["bad-pointer"])

    def test_a_kernel_that_waits_for_the_host_still_ends(self) -> None:
        run = report("run", self.record(self.program(), "flag"))
        self.assertEqual(launches(run), ["count_up", "wait_for"])

    def test_a_source_file_is_built_and_recorded(self) -> None:
        run = json.loads(warpwalk("run", FEATURES, "--device=cuda", "--json", "--check", "--",
                                  "barrier", "pointers").stdout)
        self.assertEqual(launches(run), ["reverse", "count_up", "count_up", "weigh_rows"])
        self.assertIn("NVIDIA", run["recorded_on"])

    def test_pytorchs_tensors_are_whole_and_typed(self) -> None:
        path = self.script("forward", "torch")
        run = report("run", path)
        self.assertGreater(len(launches(run)), 5)
        printed = np.array(json.loads(run["output"]), "f4")
        self.assertIn(list(printed), [values[:10] for values in self.buffers(path).values()])
