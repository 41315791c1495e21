// Makes answers.txt, on a GPU of compute capability 9.0:
//   ./forms | warpwalk_ask_gpu [TABLES] > answers.txt
// The file TABLES gets all outputs, to find the input on which a hash differs.
#include <cuda.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdint>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/ptx/gpu_answers/trial.hpp"

namespace {

using warpwalk::ptx::test::Trial;

void check(CUresult result) {
  const char* message = "unknown error";
  if (result == CUDA_SUCCESS) return;
  cuGetErrorString(result, &message);
  throw std::runtime_error(message);
}

std::vector<std::uint64_t> run_on_gpu(const Trial& trial) {
  std::vector<std::uint64_t> table = trial.table();
  const std::size_t bytes = table.size() * sizeof(table[0]);
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  CUdeviceptr address = 0;
  void* arguments[] = {&address};
  check(cuModuleLoadData(&module, trial.ptx().c_str()));
  check(cuModuleGetFunction(&kernel, module, "trial"));
  check(cuMemAlloc(&address, bytes));
  check(cuMemcpyHtoD(address, table.data(), bytes));
  check(cuLaunchKernel(kernel, trial.threads() / Trial::block_threads, 1, 1, Trial::block_threads,
                       1, 1, 0, nullptr, arguments, nullptr));
  check(cuMemcpyDtoH(table.data(), address, bytes));
  check(cuMemFree(address));
  check(cuModuleUnload(module));
  return table;
}

}  // namespace

int main(int count, char** arguments) {
  std::string opcode;
  try {
    CUdevice device = 0;
    CUcontext context = nullptr;
    char name[256] = {};
    check(cuInit(0));
    check(cuDeviceGet(&device, 0));
    check(cuDeviceGetName(name, sizeof(name), device));
    check(cuDevicePrimaryCtxRetain(&context, device));
    check(cuCtxSetCurrent(context));
    fmt::print("Answers of an {}, written by ask_gpu.cpp\n", name);
    std::ofstream tables;
    if (count > 1) tables.open(arguments[1], std::ios::binary);
    for (std::string operands; std::cin >> opcode >> operands;) {
      const Trial trial(opcode, operands);
      const std::vector<std::uint64_t> table = run_on_gpu(trial);
      const auto outputs = trial.outputs_in(table);
      tables.write(reinterpret_cast<const char*>(outputs.data()), outputs.size_bytes());
      if (trial.is_approximate()) {
        fmt::print("{} {} {:x}\n", opcode, operands, fmt::join(outputs, " "));
      } else {
        fmt::print("{} {} {:x}\n", opcode, operands, trial.hash_of_outputs(table));
      }
    }
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", opcode, error.what());
    return 1;
  }
}
