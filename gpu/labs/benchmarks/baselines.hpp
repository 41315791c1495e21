// The baselines that variants are timed against. Each is a host function that produces a lab's
// result buffers, so it gets the same input, timer and reference check as a variant.
#pragma once

namespace warpwalk {

class Recorder;

/// A library step, which is CUB on the GPU and the standard library on the CPU.
namespace by_library {
void scan(Recorder& recorder);
}  // namespace by_library

/// Single-threaded standard library code, for the CPU device.
namespace by_standard {
void sort(Recorder& recorder);
void select(Recorder& recorder);
void reduce(Recorder& recorder);
void kdtree(Recorder& recorder);
}  // namespace by_standard

namespace by_cub {
void sort(Recorder& recorder);
void select(Recorder& recorder);
void select_bytes(Recorder& recorder);
void reduce(Recorder& recorder);
}  // namespace by_cub

/// Each lab's first variant, compiled with raw pointers instead of spans.
namespace on_pointers {
void bitonic(Recorder& recorder);
void scan(Recorder& recorder);
void compact(Recorder& recorder);
void reduce(Recorder& recorder);
}  // namespace on_pointers

}  // namespace warpwalk
