// What the variants are timed against. Each is a host function that leaves a lab's result buffers,
// so it gets the same input, the same timer and the same judge as a variant.
#pragma once

namespace warpwalk {

class Recorder;

/// A library step, which is CUB on the GPU and the standard library on the CPU.
namespace by_library {
void sort(Recorder& recorder);
void scan(Recorder& recorder);
}  // namespace by_library

/// One thread of the standard library, for the CPU device.
namespace by_standard {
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

/// The text of a lab's first variant, compiled with pointers in the place of spans.
namespace on_pointers {
void bitonic(Recorder& recorder);
void scan(Recorder& recorder);
void compact(Recorder& recorder);
void reduce(Recorder& recorder);
}  // namespace on_pointers

}  // namespace warpwalk
