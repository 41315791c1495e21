"""Writes recordings with the Python module, and reads them back through the program.

WARPWALK names the program. The tests of a framework are skipped if it is not installed.
"""

from __future__ import annotations

import importlib
import importlib.util
import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import warpwalk


class CaptureTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.path = self.folder / "a.wwk"

    def read(self, *names: str, step: str = "end") -> tuple[Any, dict[str, NDArray[Any]]]:
        """The program's report, and its dumps of the named buffers."""
        words = [os.environ["WARPWALK"], "run", str(self.path), "--json", "--step", step]
        words += [f"--dump={name}={self.folder}/{name}.npy" for name in names]
        done = subprocess.run(words + ["--device", "cpu"], capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        dumps = {name: np.load(self.folder / f"{name}.npy") for name in names}
        return json.loads(done.stdout), dumps

    def check(self, **cases: tuple[object, str, Any]) -> None:
        """Each case is an array, the type that it must be shown as, and its values."""
        with warpwalk.Capture(self.path) as capture:
            capture.step("all", **{name: case[0] for name, case in cases.items()})
        report, dumps = self.read(*cases)
        types = {buffer["name"]: buffer["type"] for buffer in report["buffers"]}
        for name, (_, shown_as, values) in cases.items():
            self.assertEqual((name, types[name]), (name, shown_as))
            self.assertEqual((name, dumps[name].shape), (name, np.shape(values)))
            np.testing.assert_array_equal(dumps[name], values, name)

    def framework(self, name: str) -> Any:
        if importlib.util.find_spec(name) is None:
            self.skipTest(f"{name} is not installed.")
        return importlib.import_module(name)

    def test_numpy_types_and_shapes_are_kept(self) -> None:
        cube = np.arange(24).reshape(2, 3, 4)
        arrays: dict[str, tuple[Any, str]] = {
            "half": (np.array([0.1, -65504, np.inf, np.nan, 6e-8], "f2"), "f16"),
            "wide": (np.array([2**63 - 1, -(2**63), 2**53 + 1]), "i64"),
            "unsigned": (np.array([2**64 - 1], "u8"), "u64"),
            "mask": (cube % 3 == 0, "bool"),
            "fill": (np.array([254, 65], "u1"), "u8"),
            "single": (np.float64(2.5), "f64"),
            "empty": (np.zeros((0, 3), "f4"), "f32"),
            "fortran": (np.asfortranarray(cube), "i64"),
            "strided": (cube[:, ::-1, ::2], "i64"),
            "repeated": (np.broadcast_to(np.int16(7), (5,)), "i16"),
            "big_endian": (cube.astype(">f4"), "f32"),
            "name": ([1.5, 2], "f64"),
        }
        self.check(**{name: (array, kind, array) for name, (array, kind) in arrays.items()})

    def test_structs_and_complex_numbers_have_fields(self) -> None:
        dtype = np.dtype([("id", "u1"), ("at", ">f8", (2,)), ("on", "?")])
        with warpwalk.Capture(self.path) as capture:
            capture.step("a", p=np.array([(3, [1.5, -2], True)], dtype), z=np.array([1 - 2j]))
        dumps = self.read("p", "z")[1]
        self.assertEqual(dumps["p"].dtype.names, ("id", "at.0", "at.1", "on"))
        self.assertEqual(dumps["p"].tolist(), [(3, 1.5, -2, True)])
        self.assertEqual(dumps["z"].tolist(), [(1, -2)])

    def test_an_array_stays_until_it_is_replaced_or_dropped(self) -> None:
        x = np.arange(6).reshape(2, 3)
        with warpwalk.Capture(self.path) as capture:
            capture.step("both", x=x, y=1)
            capture.step("turned", x=x.T)
            capture.step("dropped", y=None)
        self.assertEqual(self.read("x", step="0")[1]["x"].tolist(), x.tolist())
        self.assertEqual(self.read("y", step="1")[1]["y"].tolist(), 1)
        report, dumps = self.read("x")
        self.assertEqual([buffer["name"] for buffer in report["buffers"]], ["x"])
        self.assertEqual(dumps["x"].tolist(), x.T.tolist())

    def test_equal_bytes_are_stored_once(self) -> None:
        x = np.arange(100_000)
        with warpwalk.Capture(self.path) as capture:
            for _ in range(5):
                capture.step("same", x=x, copy=x.copy())
            self.assertLess(self.path.stat().st_size, 1.01 * x.nbytes)
            x[-1] = -1
            capture.step("changed in place", x=x)
        self.assertEqual(self.read("x")[1]["x"][-1], -1)

    def test_finished_steps_survive_a_kill(self) -> None:
        script = (
            "import os, sys, warpwalk\ncapture = warpwalk.Capture(sys.argv[1])\n"
            "capture.step('a', x=[1])\ncapture.step('b', x=[2])\nos.kill(os.getpid(), 9)"
        )
        self.assertEqual(subprocess.run([sys.executable, "-c", script, self.path]).returncode, -9)
        self.assertEqual(self.read("x")[1]["x"].tolist(), [2])

    def test_a_step_that_fails_leaves_no_trace(self) -> None:
        large = np.arange(10_000)
        with warpwalk.Capture(self.path) as capture:
            capture.step("first", x=[1])
            with self.assertRaisesRegex(TypeError, "words holds <U1"):
                capture.step("words", x=large, words=["a"])
            with self.assertRaisesRegex(ValueError, "256 buffers"):
                capture.step("many", **{f"x{index}": index for index in range(256)})
            limits = resource.getrlimit(resource.RLIMIT_FSIZE)
            self.addCleanup(signal.signal, signal.SIGXFSZ, signal.getsignal(signal.SIGXFSZ))
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (5000, limits[1]))
            try:
                self.assertRaises(OSError, capture.step, "full disk", x=large)
            finally:
                resource.setrlimit(resource.RLIMIT_FSIZE, limits)
            capture.step("second", x=large)
        report, dumps = self.read("x")
        self.assertEqual((report["steps"], dumps["x"].tolist()), (1, large.tolist()))
        with self.assertRaisesRegex(ValueError, "closed"):
            capture.step("late")

    def test_pytorch(self) -> None:
        torch = self.framework("torch")
        values = np.arange(6, dtype="f4").reshape(2, 3) / 4
        for device in ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]:
            x = torch.tensor(values, device=device, requires_grad=True)
            self.check(
                gradient=(x * 2, "f32", values * 2),
                brain=(x.bfloat16().T, "bf16", values.T),
                half=(x.half()[:, 1], "f16", values[:, 1]),
                loss=(x.sum().bfloat16(), "bf16", 3.75),
                mask=(x > 0.5, "bool", values > 0.5),
                sparse=(x.detach().to_sparse(), "f32", values),
                parameter=(torch.nn.Parameter(x), "f32", values),
            )

    def test_cupy(self) -> None:
        cupy = self.framework("cupy")
        if not cupy.is_available():
            self.skipTest("There is no CUDA device.")
        values = np.arange(6, dtype="f2").reshape(2, 3)
        x = cupy.asarray(values)
        self.check(turned=(x.T, "f16", values.T), total=(x.sum(), "f16", 15))

    def test_jax(self) -> None:
        self.framework("jax")
        jnp = importlib.import_module("jax.numpy")
        values = np.arange(6, dtype="f4").reshape(2, 3) / 4
        x = jnp.asarray(values)
        self.check(
            brain=(x.astype(jnp.bfloat16).T, "bf16", values.T),
            small=(x.astype(jnp.float8_e5m2), "f32", values),
            total=(x.sum(), "f32", 3.75),
        )


if __name__ == "__main__":
    unittest.main()
