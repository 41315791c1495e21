"""Saves arrays, step by step, in a recording that `warpwalk FILE.wwk` opens.

    with warpwalk.Capture("model.wwk") as capture:
        capture.step("input", x=x, weights=weights)
        capture.step("product", y=x @ weights)

It takes NumPy, PyTorch, CuPy and JAX arrays, on any device, and imports only NumPy itself.
"""

from __future__ import annotations

import hashlib
import json
import os
import struct
import sys
import time
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

__all__ = ["Capture"]

# What Warpwalk can open. A step that would exceed one of these is refused, not saved unreadably.
_MOST_STEPS = 100_000
_MOST_BUFFERS = 256
_MOST_CELLS = 1 << 28
_MOST_CELL_BYTES = 1 << 16
_MOST_STEP_BYTES = 1 << 20
_MOST_NAME_BYTES = 100


class Capture:
    """A recording that is being written. It replaces the file. One thread at a time may use it."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not os.fspath(path).lower().endswith(".wwk"):
            raise ValueError(f"A recording's name must end in .wwk, but got '{os.fspath(path)}'.")
        self._file = open(path, "wb", buffering=0)
        self._steps = 0
        self._entries: dict[str, dict[str, Any]] = {}
        self._buffer_counts: dict[tuple[str, str], int] = {}  # By name and type.
        self._places: dict[bytes, int] = {}  # By the hash of the bytes that are stored there.
        self._write(b"WARPWALK" + struct.pack("<I", 1))
        self._write_chunk(b"HEAD", b"{}")
        self._since = time.perf_counter_ns()

    def __enter__(self) -> Capture:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the file. Every finished step is on disk whether or not this is called."""
        self._file.close()

    def step(self, name: str, /, **arrays: object) -> None:
        """Waits for the arrays' devices, and saves the arrays as one step.

        An array of an earlier step stays as it was saved, until it is given again, or as None to
        drop it. If this raises, the recording is as it was before the call.
        """
        if not isinstance(name, str):
            raise TypeError('A step begins with its name, as in step("input", x=x).')
        if self._file.closed:
            raise ValueError("The capture is closed. Call step() inside its with block.")
        if self._steps == _MOST_STEPS:
            raise ValueError(f"A recording holds {_MOST_STEPS:,} steps. Start another.")
        for array in arrays.values():
            _wait_for(array)
        nanoseconds = time.perf_counter_ns() - self._since
        end = self._file.tell()
        try:
            self._write_step(name, nanoseconds, arrays)
        except BaseException:
            self._places = {key: at for key, at in self._places.items() if at < end}
            self._file.truncate(end)
            self._file.seek(end)
            raise
        self._since = time.perf_counter_ns()

    def _write_step(self, name: str, nanoseconds: int, arrays: dict[str, object]) -> None:
        entries = dict(self._entries)
        counts = dict(self._buffer_counts)
        for buffer, array in arrays.items():
            if array is None:
                entries.pop(buffer, None)
                continue
            entries[buffer] = self._write_array(buffer, array)
            dtype = entries[buffer]["dtype"]
            counts[buffer, str(dtype)] = _count_buffers(dtype)
        if sum(counts.values()) > _MOST_BUFFERS:
            raise ValueError(
                f"A recording holds {_MOST_BUFFERS} buffers, and step '{name}' would make it "
                f"{sum(counts.values())}. Use a name again at a later step, or start another."
            )
        step = {"name": name, "nanoseconds": nanoseconds, "buffers": list(entries.values())}
        text = json.dumps(step, ensure_ascii=False).encode()
        if len(text) > _MOST_STEP_BYTES:
            raise ValueError(f"The arrays of step '{name}' have too many fields. Save fewer.")
        self._write_chunk(b"STEP", text)
        os.fsync(self._file.fileno())
        self._entries, self._buffer_counts = entries, counts
        self._steps += 1

    def _write_array(self, name: str, array: object) -> dict[str, Any]:
        if not 0 < len(name.encode()) <= _MOST_NAME_BYTES:
            raise ValueError(f"An array's name has 1 to {_MOST_NAME_BYTES} bytes, unlike '{name}'.")
        host, dtype = _on_host(name, array)
        if host.size > _MOST_CELLS:
            raise ValueError(
                f"{name} has {host.size:,} elements, and a buffer holds {_MOST_CELLS:,}. "
                "Save a slice of it."
            )
        cells = np.ascontiguousarray(host).reshape(-1).view(np.uint8).data
        key = hashlib.sha256(cells).digest()
        if key not in self._places:
            self._places[key] = self._write_chunk(b"DATA", cells)
        return {
            "name": name,
            "dtype": dtype,
            "parts": 1,
            "shape": host.shape,
            "length": host.size,
            "at": self._places[key],
        }

    def _write_chunk(self, kind: bytes, contents: bytes | memoryview) -> int:
        """Returns where in the file the contents begin."""
        head = kind + struct.pack("<Q", len(contents))
        self._write(head + struct.pack("<I", zlib.crc32(head)))
        place = self._file.tell()
        self._write(contents)
        self._write(struct.pack("<I", zlib.crc32(contents)))
        return place

    def _write(self, data: bytes | memoryview) -> None:
        rest = memoryview(data)
        while len(rest) > 0:
            rest = rest[self._file.write(rest):]


def _is_instance(value: object, module: str, class_name: str) -> bool:
    """A framework that the program has not imported cannot have made the value."""
    return isinstance(value, getattr(sys.modules.get(module), class_name, ()))


def _wait_for(array: Any) -> None:
    """Waits for the whole device, since any stream may still be writing the array."""
    if _is_instance(array, "torch", "Tensor") and array.is_cuda:
        sys.modules["torch"].cuda.synchronize(array.device)
    elif _is_instance(array, "cupy", "ndarray"):
        array.device.synchronize()
    elif _is_instance(array, "jax", "Array"):
        array.block_until_ready()


def _on_host(name: str, array: Any) -> tuple[NDArray[Any], Any]:
    """The array, little-endian, and its type as a recording describes it."""
    if _is_instance(array, "torch", "Tensor"):
        torch = sys.modules["torch"]
        tensor = array.detach()
        if tensor.layout != torch.strided:
            tensor = tensor.to_dense()
        tensor = tensor.resolve_conj().resolve_neg().cpu()
        if tensor.dtype == torch.bfloat16:  # NumPy has no such type.
            return tensor.view(torch.int16).numpy(), "bfloat16"
        is_float8 = tensor.is_floating_point() and tensor.element_size() == 1
        array = (tensor.float() if is_float8 else tensor).numpy()
    elif _is_instance(array, "cupy", "ndarray"):
        array = array.get()
    host = np.asarray(array)
    if host.dtype.name.startswith("float8"):
        host = host.astype(np.float32)
    fields = list(_fields_of(name, host.dtype, "", 0))
    if not fields or host.dtype.itemsize > _MOST_CELL_BYTES:
        raise TypeError(f"An element of {name} must have 1 to {_MOST_CELL_BYTES:,} bytes.")
    if not host.dtype.isnative or host.dtype.names is not None or sys.byteorder == "big":
        host = host.astype(host.dtype.newbyteorder("<"), copy=False)
    names, formats, offsets = zip(*fields)
    if names == ("",):
        return host, formats[0]
    itemsize = host.dtype.itemsize
    return host, {"names": names, "formats": formats, "offsets": offsets, "itemsize": itemsize}


def _fields_of(
    name: str, dtype: np.dtype[Any], field: str, offset: int
) -> Iterator[tuple[str, str, int]]:
    """The name, type and offset of each number in an element."""
    prefix = f"{field}." if field else ""
    if dtype.subdtype is not None:
        part = dtype.subdtype[0]
        for index in range(int(np.prod(dtype.shape))):
            yield from _fields_of(name, part, f"{prefix}{index}", offset + index * part.itemsize)
    elif dtype.names is not None and dtype.fields is not None:
        for member in dtype.names:
            part, place = dtype.fields[member][:2]
            yield from _fields_of(name, part, prefix + member, offset + place)
    elif dtype.name == "bfloat16":
        yield field, "bfloat16", offset
    elif dtype.kind == "b":
        yield field, "|b1", offset
    elif dtype.kind in "iuf" and dtype.isbuiltin != 2:
        yield field, f"<{dtype.kind}{dtype.itemsize}", offset
    elif dtype.kind == "c":
        half = dtype.itemsize // 2
        yield prefix + "re", f"<f{half}", offset
        yield prefix + "im", f"<f{half}", offset + half
    else:
        raise TypeError(f"{name} holds {dtype}. Convert it to an array of numbers or bools.")


def _count_buffers(dtype: Any) -> int:
    """At most how many buffers Warpwalk shows an array as: it divides a wide struct."""
    return 1 if isinstance(dtype, str) else -(-len(dtype["names"]) // 6)
