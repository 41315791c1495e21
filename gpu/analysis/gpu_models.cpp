// An SM's figures are from the CUDA Programming Guide, and a card's from NVIDIA's data sheets.
#include "gpu/analysis/gpu_models.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

SmLimits sm_of(int capability) {
  constexpr int registers = 64 << 10;
  switch (capability) {
    case 70:
      return {64, 32, registers, 96 << 10, 0};
    case 75:
      return {32, 16, registers, 64 << 10, 0};
    case 80:
      return {64, 32, registers, 164 << 10, 1 << 10};
    case 86:
      return {48, 16, registers, 100 << 10, 1 << 10};
    case 89:
    case 120:
      return {48, 24, registers, 100 << 10, 1 << 10};
    default:
      return {64, 32, registers, 228 << 10, 1 << 10};
  }
}

std::string letters_and_digits(std::string_view name) {
  std::string kept;
  for (const unsigned char letter : name) {
    if (letter != ' ' && letter != '-') kept += static_cast<char>(std::tolower(letter));
  }
  return kept;
}

Gpu card(const std::string& title, const char* name, int capability, int multiprocessors,
         double megahertz, double gigabytes_per_second) {
  return {letters_and_digits(title),
          title,
          name,
          capability,
          multiprocessors,
          sm_of(capability),
          1e6 * megahertz,
          1e9 * gigabytes_per_second};
}

/// The multiply-adds of one SM in one cycle.
int lanes_of(int capability, Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::single_precision) return capability <= 80 ? 64 : 128;
  if (arithmetic == Arithmetic::integer) return capability < 120 ? 64 : 128;
  if (capability == 70 || capability == 80) return 32;
  return capability == 90 || capability == 100 ? 64 : 2;
}

}  // namespace

const std::vector<Gpu>& gpu_models() {
  static const std::vector<Gpu> models = {
      card("V100", "Tesla V100-SXM2-16GB", 70, 80, 1530, 900),
      card("T4", "Tesla T4", 75, 40, 1590, 320),
      card("RTX 2060", "NVIDIA GeForce RTX 2060", 75, 30, 1680, 336),
      card("RTX 2080 Ti", "NVIDIA GeForce RTX 2080 Ti", 75, 68, 1545, 616),
      card("A100", "NVIDIA A100-SXM4-80GB", 80, 108, 1410, 2039),
      card("A10", "NVIDIA A10", 86, 72, 1695, 600),
      card("RTX 3060", "NVIDIA GeForce RTX 3060", 86, 28, 1777, 360),
      card("RTX 3070", "NVIDIA GeForce RTX 3070", 86, 46, 1725, 448),
      card("RTX 3080", "NVIDIA GeForce RTX 3080", 86, 68, 1710, 760),
      card("RTX 3090", "NVIDIA GeForce RTX 3090", 86, 82, 1695, 936),
      card("L4", "NVIDIA L4", 89, 58, 2040, 300),
      card("L40S", "NVIDIA L40S", 89, 142, 2520, 864),
      card("RTX 4060", "NVIDIA GeForce RTX 4060", 89, 24, 2460, 272),
      card("RTX 4070", "NVIDIA GeForce RTX 4070", 89, 46, 2475, 504),
      card("RTX 4080", "NVIDIA GeForce RTX 4080", 89, 76, 2505, 717),
      card("RTX 4090", "NVIDIA GeForce RTX 4090", 89, 128, 2520, 1008),
      card("H100", "NVIDIA H100 80GB HBM3", 90, 132, 1980, 3352),
      card("H200", "NVIDIA H200", 90, 132, 1980, 4800),
      card("B200", "NVIDIA B200", 100, 148, 1965, 7700),
      card("RTX 5070", "NVIDIA GeForce RTX 5070", 120, 48, 2512, 672),
      card("RTX 5080", "NVIDIA GeForce RTX 5080", 120, 84, 2617, 960),
      card("RTX 5090", "NVIDIA GeForce RTX 5090", 120, 170, 2407, 1792)};
  return models;
}

const Gpu& gpu_model_named(std::string_view name) {
  const auto found = std::ranges::find(gpu_models(), letters_and_digits(name), &Gpu::model);
  if (found != gpu_models().end()) return *found;
  std::vector<std::string> names(gpu_models().size());
  std::ranges::transform(gpu_models(), names.begin(), &Gpu::model);
  throw BadInput(fmt::format("No GPU is called '{}'. The known ones are {}.", name, listed(names)));
}

double peak_rate(const Gpu& gpu, Arithmetic arithmetic) {
  return 2 * gpu.hertz * gpu.multiprocessors * lanes_of(gpu.capability, arithmetic);
}

}  // namespace warpwalk
