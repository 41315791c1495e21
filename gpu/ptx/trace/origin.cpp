// The rules by which origins pass through arithmetic.
//
// Optimized code moves several cells in one register, so the instructions that move or mask whole
// bytes keep each byte's origin. Any other result depends on all of its inputs.
#include "gpu/ptx/trace/origin.hpp"

#include <bit>
#include <optional>

namespace warpwalk::ptx {
namespace {

ByteOrigin changed(ByteOrigin origin) {
  origin.is_verbatim = origin.is_sum = false;
  return origin;
}

bool is_pair(Type type) { return type == Type::f16x2 || type == Type::bf16x2; }

/// One output of one instruction in one lane.
class ResultOrigin {
 public:
  ResultOrigin(OriginBuilder& builder, const Executed& done, int lane, int output,
               std::span<const Origin* const> inputs)
      : builder_(builder),
        done_(done),
        instruction_(*done.instruction),
        lane_(lane),
        output_(output),
        type_(instruction_.outputs[output].type),
        size_(origin_bytes(type_)),
        inputs_(inputs) {}

  Origin find() {
    if (instruction_.op == Op::select && !converts_truth()) return chosen(bits(2) != 0 ? 0 : 1);
    if (const std::optional<int> winner = extreme_input()) return chosen(*winner);
    for (const Origin* input : inputs_)
      made_.deciders = builder_.unite(made_.deciders, input->deciders);
    if (!moves_bytes() && !works_on_halves()) {
      ReadSet all = ReadSets::none;
      for (int input = 0; input < std::ssize(inputs_); ++input)
        all = builder_.unite(all, sources(input));
      made_ = OriginBuilder::computed(all, made_.deciders, type_);
      const bool is_sum = instruction_.op == Op::add && is_term(0) && is_term(1);
      for (ByteOrigin& each : made_.bytes) each.is_sum = is_sum;
    } else if (instruction_.op > Op::resize) {
      for (ByteOrigin& each : made_.bytes) each.is_sum = false;
    }
    return made_;
  }

 private:
  int size(int input) const { return origin_bytes(instruction_.inputs[input].type); }
  std::uint64_t bits(int input) const {
    return done_.registers.bits(instruction_.inputs[input], lane_) &
           ~0ULL >> (64 - 8 * size(input));
  }
  const ByteOrigin& byte(int input, int index) const { return inputs_[input]->bytes[index]; }
  ReadSet sources(int input) { return builder_.sources(inputs_[input]->first(size(input))); }
  bool has_sources(int input) const {
    return !std::ranges::all_of(inputs_[input]->first(size(input)),
                                [](const ByteOrigin& each) { return each.is_empty(); });
  }
  /// A number of bits that is whole bytes and depends on no read, in bytes.
  std::optional<int> whole_bytes(int input) const {
    if (has_sources(input) || bits(input) % 8 != 0 || bits(input) > 64) return std::nullopt;
    return static_cast<int>(bits(input) / 8);
  }

  /// A select between the constants 1 and 0 is how a comparison becomes a number.
  bool converts_truth() const {
    const auto operands = std::span(instruction_.inputs).first(2);
    return std::ranges::count(operands, Bank::constant, &Operand::bank) == 2 &&
           std::min(bits(0), bits(1)) == 0 &&
           std::max(bits(0), bits(1)) ==
               (type_ == Type::f32 ? std::bit_cast<std::uint32_t>(1.0F) : 1);
  }

  /// Whether an input is zero, a value as it was read, or a sum of such values.
  bool is_term(int input) const {
    for (int index = 0; index < size(input); ++index) {
      const ByteOrigin& each = byte(input, index);
      const bool fits = each.is_empty() ? (bits(input) >> 8 * index & 0xFF) == 0
                                        : each.is_sum || (each.is_verbatim && each.byte == index);
      if (!fits) return false;
    }
    return true;
  }

  Origin chosen(int winner) {
    Origin result = *inputs_[winner];
    // The side of a select that was not taken has no influence; the loser of a minimum has.
    for (int input = instruction_.op == Op::select ? 2 : 0; input < std::ssize(inputs_); ++input) {
      if (input == winner) continue;
      result.deciders = builder_.unite(
          result.deciders, builder_.influences(*inputs_[input], instruction_.inputs[input].type));
    }
    return result;
  }

  /// A minimum or a maximum selects one of its inputs.
  std::optional<int> extreme_input() const {
    if ((instruction_.op != Op::minimum && instruction_.op != Op::maximum) || is_pair(type_))
      return std::nullopt;
    const std::uint64_t result =
        done_.registers.bits(instruction_.outputs[output_], lane_) & ~0ULL >> (64 - 8 * size_);
    for (int input = 0; input < std::ssize(inputs_); ++input) {
      if (bits(input) == result) return input;
    }
    return std::nullopt;
  }

  void move(int to, int input, int from, int count) {
    count = std::min({count, size_ - to, size(input) - from});
    for (int index = 0; index < count; ++index) made_.bytes[to + index] = byte(input, from + index);
  }

  /// Takes `count` bytes of the first input, and extends their sign if it has one.
  void extract(int from, int count) {
    from = std::min(from, size(0));
    count = std::min(count, size(0) - from);
    move(0, 0, from, count);
    if (!is_signed(instruction_.inputs[0].type) || from + count == 0) return;
    for (int index = count; index < size_; ++index)
      made_.bytes[index] = sign_extension(byte(0, from + count - 1));
  }

  bool moves_bytes() {
    switch (instruction_.op) {
      case Op::copy:
      case Op::resize:
        extract(0, size(0));
        return true;
      case Op::pack:
        for (int input = 0; input < std::ssize(inputs_); ++input)
          move(input * size(input), input, 0, size(input));
        return true;
      case Op::unpack:
        move(0, 0, output_ * size_, size_);
        return true;
      case Op::shift_left:
      case Op::shift_right:
        return shift();
      case Op::extract_bits:
        if (!whole_bytes(1) || whole_bytes(2).value_or(0) == 0) return false;
        extract(whole_bytes(1).value(), whole_bytes(2).value());
        return true;
      case Op::insert_bits:
        if (!whole_bytes(2) || !whole_bytes(3)) return false;
        move(0, 1, 0, size_);
        move(whole_bytes(2).value(), 0, 0, whole_bytes(3).value());
        return true;
      case Op::permute:
        return permute();
      case Op::bit_and:
      case Op::bit_or:
      case Op::bit_xor:
        return type_ != Type::pred && mask();
      default:
        return false;
    }
  }

  bool shift() {
    const std::optional<int> distance = whole_bytes(1);
    if (!distance) return false;
    if (instruction_.op == Op::shift_left) {
      move(*distance, 0, 0, size_);
    } else {
      extract(*distance, size_);
    }
    return true;
  }

  bool permute() {
    if (has_sources(2)) return false;
    for (int index = 0; index < size_; ++index) {
      const auto selector = static_cast<int>(bits(2) >> 4 * index & 0xF);
      const ByteOrigin& taken = byte(selector >> 2 & 1, selector & 3);
      made_.bytes[index] = selector >= 8 ? changed(taken) : taken;
    }
    return true;
  }

  /// Succeeds if no byte has sources in both operands.
  bool mask() {
    const bool packs = instruction_.op == Op::bit_or && has_sources(0) && has_sources(1);
    for (int index = 0; index < size_; ++index) {
      const int input = byte(0, index).is_empty() ? 1 : 0;
      if (!byte(1 - input, index).is_empty()) return false;
      // Only an immediate is the same in every run.
      const bool selects =
          instruction_.op == Op::bit_and && instruction_.inputs[1 - input].bank == Bank::constant;
      const std::uint64_t other = bits(1 - input) >> 8 * index & 0xFF;
      const bool keeps = (selects && other == 0xFF) || (packs && other == 0);
      made_.bytes[index] = selects && other == 0 ? ByteOrigin()
                           : keeps               ? byte(input, index)
                                                 : changed(byte(input, index));
    }
    return true;
  }

  bool works_on_halves() {
    if (!is_pair(type_)) return false;
    // cvt packs two numbers, the first in the upper half.
    const bool packs = instruction_.op == Op::convert && inputs_.size() == 2;
    for (int half = 0; half < 2; ++half) {
      ReadSet all = packs ? sources(1 - half) : ReadSets::none;
      for (int input = 0; !packs && input < std::ssize(inputs_); ++input) {
        all = builder_.unite(
            all, is_pair(instruction_.inputs[input].type)
                     ? builder_.sources(inputs_[input]->first(4).subspan(std::size_t{2} * half, 2))
                     : sources(input));
      }
      std::fill_n(made_.bytes.begin() + std::ptrdiff_t{2} * half, 2, ByteOrigin{all});
    }
    return true;
  }

  OriginBuilder& builder_;
  const Executed& done_;
  const Instruction& instruction_;
  int lane_;
  int output_;
  Type type_;
  int size_;
  std::span<const Origin* const> inputs_;
  Origin made_;
};

}  // namespace

ReadSet OriginBuilder::unite_different(ReadSet a, ReadSet b) {
  const ReadSets::Node later = sets_[std::max(a, b)];
  if (!later.is_read() && (later.first == std::min(a, b) || later.second == std::min(a, b)))
    return std::max(a, b);
  RecentUnion& recent = recent_[(static_cast<std::size_t>(a) * 31 + b) % recent_count];
  if (recent.a != a || recent.b != b) recent = {a, b, sets_.add_union(a, b)};
  return recent.both;
}

ReadSet OriginBuilder::sources(std::span<const ByteOrigin> bytes) {
  ReadSet all = ReadSets::none;
  for (std::size_t at = 0; at < bytes.size();) {
    const ReadSet set = bytes[at].sources;
    bool is_whole = false;
    ByteMask used = 0;
    for (; at < bytes.size() && bytes[at].sources == set; ++at) {
      is_whole = is_whole || bytes[at].byte == ByteOrigin::all;
      if (!is_whole) used |= byte_mask(bytes[at].byte, 1);
    }
    is_whole = is_whole || used == sets_[set].read().bytes;
    all = unite(all, is_whole ? set : sets_.add_read({sets_[set].read().read, used}));
  }
  return all;
}

bool OriginBuilder::is_copy(std::span<const ByteOrigin> bytes) const {
  for (std::size_t at = 0; at < bytes.size();) {
    if (!bytes[at].is_verbatim) return false;
    const ReadSet read = bytes[at].sources;
    for (int byte = 0; byte < std::popcount(sets_[read].read().bytes); ++byte, ++at) {
      if (at == bytes.size() || !bytes[at].is_verbatim || bytes[at].sources != read ||
          bytes[at].byte != byte)
        return false;
    }
  }
  return true;
}

int OriginBuilder::only_read(const Origin& origin, Type type) const {
  int read = -1;
  for (const ByteOrigin& byte : origin.first(origin_bytes(type))) {
    if (byte.is_empty()) continue;
    const ReadSets::Node& node = sets_[byte.sources];
    if (!node.is_read() || (read >= 0 && node.first != read)) return -1;
    read = node.first;
  }
  return read;
}

void OriginBuilder::start_read(int read, std::span<ByteOrigin> bytes) {
  const ReadSet set = sets_.add_read({read, byte_mask(0, static_cast<int>(bytes.size()))});
  for (std::size_t byte = 0; byte < bytes.size(); ++byte)
    bytes[byte] = {set, static_cast<std::int8_t>(byte), true};
}

Origin OriginBuilder::computed(ReadSet sources, ReadSet deciders, Type type) {
  Origin made{.deciders = deciders};
  std::fill_n(made.bytes.begin(), origin_bytes(type), ByteOrigin{sources});
  return made;
}

Origin OriginBuilder::of_result(const Executed& done, int lane, int output,
                                std::span<const Origin* const> inputs) {
  const Instruction& instruction = *done.instruction;
  const int size = origin_bytes(instruction.outputs[output].type);
  if (instruction.op == Op::copy && inputs.size() == 1 &&
      origin_bytes(instruction.inputs[0].type) == size) {
    Origin copy = *inputs[0];
    std::fill(copy.bytes.begin() + size, copy.bytes.end(), ByteOrigin());
    return copy;
  }
  return ResultOrigin(*this, done, lane, output, inputs).find();
}

}  // namespace warpwalk::ptx
