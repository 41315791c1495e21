// The limits of the device that the stand-in runtime reports: those of compute capability 8.0.
#pragma once

namespace warpwalk::standin {

constexpr int default_shared_limit = 48 << 10;  ///< For a block, unless the program asks for more.
constexpr int raised_shared_limit = 163 << 10;
constexpr int reserved_shared_bytes = 1 << 10;  ///< What each block takes beyond its own.
constexpr int shared_memory_unit = 128;
constexpr int multiprocessor_shared_bytes = raised_shared_limit + reserved_shared_bytes;
constexpr int multiprocessor_threads = 2048;
constexpr int multiprocessor_blocks = 32;
constexpr int multiprocessor_registers = 65536;
constexpr int greatest_stream_priority = -5;

/// Throws `CallError` unless it is 0, the only one.
void check_device(int device);

}
