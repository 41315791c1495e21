// Where each byte of a value comes from, and how instructions combine that.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "gpu/model/data_flow.hpp"
#include "gpu/ptx/observer.hpp"

namespace warpwalk::ptx {

struct ByteOrigin {
  static constexpr std::int8_t all = -1;

  ReadSet sources = ReadSets::none;
  std::int8_t byte = all;    ///< Unless `all`: `sources` is one read, and only this byte counts.
  bool is_verbatim = false;  ///< It is that byte, unchanged.
  bool is_sum = false;  ///< It is a byte of the sum of `sources`, which may be one widened read.

  bool is_empty() const { return sources == ReadSets::none; }
};

/// The origin of the bytes that extend the sign of a number whose highest byte is `top`.
inline ByteOrigin sign_extension(const ByteOrigin& top) {
  return {top.sources, top.byte, false, top.is_verbatim || top.is_sum};
}

/// The origin of a register. The default is that of a value that depends on no read.
struct Origin {
  static constexpr int most_bytes = 8;

  std::array<ByteOrigin, most_bytes> bytes;
  ReadSet deciders = ReadSets::none;

  bool has_sources() const {
    ReadSet any = ReadSets::none;
    for (const ByteOrigin& byte : bytes) any |= byte.sources;
    return any != ReadSets::none;
  }
  bool is_empty() const { return deciders == ReadSets::none && !has_sources(); }
  std::span<const ByteOrigin> first(int count) const { return std::span(bytes).first(count); }
  /// For a signed number of `size` bytes in a register that may be wider.
  void extend_sign(int size) {
    std::fill(bytes.begin() + size, bytes.end(), sign_extension(bytes[size - 1]));
  }
};

/// A predicate counts as one byte.
inline int origin_bytes(Type type) { return std::max(size_of(type), 1); }

/// Makes the sets of reads, with few nodes.
class OriginBuilder {
 public:
  explicit OriginBuilder(ReadSets& sets) : sets_(sets), recent_(recent_count) {}

  ReadSet unite(ReadSet a, ReadSet b) {
    return a == b || b == ReadSets::none ? a : a == ReadSets::none ? b : unite_different(a, b);
  }
  /// All that flows into these bytes.
  ReadSet sources(std::span<const ByteOrigin> bytes);
  /// All that has any influence on a value.
  ReadSet influences(const Origin& origin, Type type) {
    return unite(origin.deciders, sources(origin.first(origin_bytes(type))));
  }
  /// Whether the bytes are one or more whole reads, unchanged.
  bool is_copy(std::span<const ByteOrigin> bytes) const;

  /// The index of the one read that flows into a value. -1 if there are none or several.
  int only_read(const Origin& origin, Type type) const;

  /// Sets `bytes` to those of a new read of that many.
  void start_read(int read, std::span<ByteOrigin> bytes);
  static Origin computed(ReadSet sources, ReadSet deciders, Type type);

  /// The origin of one output of arithmetic in one lane, from those of its inputs.
  Origin of_result(const Executed& done, int lane, int output,
                   std::span<const Origin* const> inputs);

 private:
  struct RecentUnion {
    ReadSet a = ReadSets::none;
    ReadSet b = ReadSets::none;
    ReadSet both = ReadSets::none;
  };
  static constexpr std::size_t recent_count = 1 << 12;

  ReadSet unite_different(ReadSet a, ReadSet b);

  ReadSets& sets_;
  std::vector<RecentUnion> recent_;
};

}  // namespace warpwalk::ptx
