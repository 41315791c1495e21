// Copies cells from a source to the host.
#include "gpu/model/run_source.hpp"

#include <algorithm>

namespace warpwalk {

std::vector<Value> RunSource::read(const Position& at, int buffer, int first, int count) {
  count = std::min(count, timeline().length(at.step, buffer) - first);
  std::vector<Value> values;
  if (first < 0 || count <= 0) return values;
  const BufferView cells = view(at, buffer);
  const std::size_t size = cells.info->type.size;
  std::vector<unsigned char> bytes(count * size);
  device_.download(bytes.data(), cells.data + first * size, bytes.size());
  values.reserve(count);
  for (int cell = 0; cell < count; ++cell) values.emplace_back(&bytes[cell * size], size);
  return values;
}

}  // namespace warpwalk
