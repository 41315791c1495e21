// Decodes, runs, traces and walks each kernel of a module; and reads debug sections given as bytes.
#include "tests/fuzz/ptx_readers.hpp"

#include <dwarf.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <stdexcept>

#include "gpu/base/error.hpp"
#include "gpu/ptx/address.hpp"
#include "gpu/ptx/check/program_checker.hpp"
#include "gpu/ptx/debug_info.hpp"
#include "gpu/ptx/trace/launch_trace.hpp"
#include "gpu/ptx/walk.hpp"

namespace warpwalk {
namespace {

constexpr const char* ptx_head = ".version 7.0\n.target sm_80\n.address_size 64\n";

constexpr const char* sample_with_warps = R"(
.file 1 "/a.cu"
.extern .shared .align 16 .b8 rest[];
.visible .entry sum(.param .u64 in, .param .u64 out) .maxntid 256, 1, 1 {
  .reg .pred %p<4>; .reg .b16 %h<3>; .reg .b32 %r<12>; .reg .f32 %f<5>; .reg .b64 %rd<6>;
  .shared .align 4 .b8 tile[256];
  .loc 1 3 5
  ld.param.u64 %rd1, [in]; ld.param.u64 %rd2, [out]; cvta.to.global.u64 %rd1, %rd1;
  mov.u32 %r1, %tid.x; mul.wide.u32 %rd3, %r1, 16; add.s64 %rd4, %rd1, %rd3;
  ld.global.v4.f32 {%f1, %f2, %f3, %f4}, [%rd4+16];
  fma.rn.f32 %f1, %f2, %f3, 0f3F800000; cvt.rzi.s32.f32 %r2, %f1; mov.u32 %r3, 16;
again:
  shfl.sync.down.b32 %r4|%p1, %r2, %r3, 31, -1; @%p1 add.s32 %r2, %r2, %r4;
  shr.u32 %r3, %r3, 1; setp.ne.s32 %p2, %r3, 0; @%p2 bra again;
  mov.u32 %r5, tile; mad.lo.s32 %r6, %r1, 4, %r5; st.shared.u32 [%r6], %r2;
  setp.gt.s32 %p3, %r2, 5; bar.red.popc.u32 %r7, 0, %p3; bar.sync 0;
  vote.sync.ballot.b32 %r8, !%p3, -1; redux.sync.min.s32 %r8, %r8, -1;
  match.any.sync.b32 %r8, %r8, -1; ld.volatile.shared.s8 %r9, [tile+5];
  mov.b32 {%h1, %h2}, %r9; prmt.b32 %r9, %r9, %r8, 0x5410; bfe.s32 %r9, %r9, 8, 16;
  atom.shared.cas.b32 %r10, [rest], %r7, %r9; membar.gl; red.global.add.u32 [%rd2], %r10;
  st.global.v2.u16 [%rd4], {%h2, %h1};
  ret;
})";

constexpr const char* sample_with_calls = R"(
.extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);
.extern .func (.param .b64 r) malloc(.param .b64 a);
.extern .func free(.param .b64 a);
.global .align 1 .b8 text[8] = {37, 100, 32, 37, 115, 10, 0};
.const .align 4 .f32 taps[2] = {0f3F000000, 2.5};
.func (.param .b32 result) down(.param .b32 depth) {
  .reg .pred %p; .reg .b32 %r<3>;
  ld.param.u32 %r1, [depth]; setp.le.s32 %p, %r1, 0; @%p bra done;
  sub.s32 %r1, %r1, 1;
  { .param .b32 a; .param .b32 b; st.param.b32 [a], %r1; call.uni (b), down, (a); ld.param.b32 %r1, [b]; }
done:
  st.param.b32 [result], %r1; ret;
}
.global .align 8 .u64 table[2] = {down, generic(text)};
.entry calls(.param .align 8 .b8 pair[16]) {
  .local .align 8 .b8 depot[16]; .reg .b32 %r<4>; .reg .b64 %rd<8>;
  mov.u64 %rd1, depot; cvta.local.u64 %rd1, %rd1; ld.param.u64 %rd6, [pair+8]; ld.u32 %r1, [%rd6];
  and.b32 %r1, %r1, 3; ld.global.v2.u64 {%rd2, %rd3}, [table];
  { .param .b32 a; .param .b32 b; st.param.b32 [a], %r1;
    kind: .callprototype (.param .b32 _) _ (.param .b32 _);
    call (b), %rd2, (a), kind; ld.param.b32 %r2, [b]; }
  st.u32 [%rd1], %r2; st.u64 [%rd1+8], %rd3; ld.const.u32 %r3, [taps+4];
  targets: .branchtargets print, take;
  brx.idx %r2, targets;
print:
  { .param .b64 a; .param .b64 b; .param .b32 c; st.param.b64 [a], %rd3; st.param.b64 [b], %rd1;
    call.uni (c), vprintf, (a, b); }
take:
  { .param .b64 a; .param .b64 b; st.param.b64 [a], 24; call.uni (b), malloc, (a); ld.param.b64 %rd4, [b]; }
  st.u32 [%rd4], %r3;
  { .param .b64 a; st.param.b64 [a], %rd4; call.uni free, (a); }
  exit;
}
.section .debug_abbrev { .b8 1,52,0,3,14,0,0,0 }
.section .debug_info { .b32 12 .b8 2,0 .b32 .debug_abbrev .b8 8,1 .b32 name+1 }
.section .debug_str { name: .b8 97,98,0 })";

/// Its variables are in a parameter, in a list of registers, in the frame, and in an inlined call.
constexpr const char* sample_with_variables = R"(
.file 1 "/a.cu"
.entry k(.param .u64 in) {
  .local .align 8 .b8 depot[8];
  .reg .pred %p; .reg .b32 %r<4>; .reg .b64 %SP, %rd<2>;
L0:
  .loc 1 1 0
  mov.u64 %SP, depot;
  cvta.local.u64 %SP, %SP;
  ld.param.u64 %rd1, [in];
  .loc 1 2 3
  ld.u32 %r1, [%rd1+12];
L1:
  .loc 1 3 11
  shr.s32 %r2, %r1, 1;
L2:
  mov.u32 %r1, %r2;
  st.u32 [%SP+4], %r2;
  .loc 1 4 14
  setp.gt.s32 %p, %r1, 0;
  @%p bra L1;
L3:
  .loc 1 5 1
  st.u32 [%rd1], %r1;
L4:
  ret;
}
.section .debug_abbrev { .b8 1,36,0,62,11,11,11,0,0, 2,46,1,3,8,17,1,18,1,58,11,59,11,0,0
  .b8 3,52,0,3,8,73,17,2,10,51,11,58,11,59,11,0,0, 4,52,0,3,8,73,17,2,6,58,11,59,11,0,0
  .b8 5,29,1,3,8,17,1,18,1,58,11,59,11,88,11,89,11,0,0, 6,16,0,73,17,0,0, 7,5,0,3,8,73,17,2,10,51,11,0,0,0 }
.section .debug_loc { .b64 L1, L2 .b16 5 .b8 144,177,228,149,1 .b64 L2, L4 .b16 5 .b8 144,178,228,149,1 .b64 0, 0 }
.section .debug_info { .b32 120 .b16 2 .b32 0 .b8 8, 1,5,4, 6,11, 2,107,0 .b64 L0, L4 .b8 1,1
  .b8 7,112,0,14,9,3 .b64 in .b8 7, 4,97,0,11 .b32 .debug_loc .b8 1,2
  .b8 3,98,0,11,11,3 .b64 depot .b8 35,4,6,1,2, 5,102,0 .b64 L3, L4 .b8 1,5,1,4
  .b8 3,99,0,11,2,16,7,2,1,5, 0,0,0,0,0,0,0 })";

/// Asks for every text of the first rows.
void read_lines(const WarpLines& lines) {
  for (int row = 0; row < std::min(lines.all_rows().end, 40); ++row) {
    const int lane = ptx::first_lane(lines.rows[row].lanes);
    for (const LaneVariable& variable : lines.variables(row)) {
      lines.history(row, variable.name, lane, 2);
      lines.inputs(row, variable.name, lane);
    }
    lines.accesses(row);
    lines.exchanges(row);
    lines.conditions(row, lane);
    lines.assignments(row, lane);
    lines.ptx(row);
  }
}

/// Memory for one launch: an array that all parameters point to, a heap, and the variables.
class SmallLaunch {
 public:
  SmallLaunch(const ptx::Module& module, std::string_view name) {
    buffers_.push_back({0, &array_, allocate(array_bytes), array_bytes / array_.type.size});
    for (std::size_t byte = 0; byte < array_bytes; byte += 4)
      bytes_[0][byte] = static_cast<std::byte>(byte / 4);
    const std::uint64_t heap = allocate(1 << 14);
    kernel_ = decode_kernel(module, name,
                            [this](const ptx::Variable& variable) { return address_of(variable); });
    // A variable may point to itself, so each has its address before any has its value.
    for (std::size_t next = 0; next < variables_.size(); ++next) {
      const ptx::Variable variable = variables_[next];
      std::byte* bytes = memory_.find(addresses_.at(variable.name))->bytes;
      module.initialize(
          variable, [this](const ptx::Variable& other) { return address_of(other); }, bytes);
    }
    if (kernel_.static_shared_bytes >= 64) buffers_.push_back({1, &tile_, ptx::shared_base, 16});
    arguments_.assign(kernel_.parameter_bytes / 8 + 1, buffers_[0].address);
    launch_ = {&kernel_, {2, 40, 64}, std::as_bytes(std::span(arguments_)), &memory_, heap};
  }

  void run_in_every_way(const ptx::DebugInfo& debug) {
    const ptx::RunOptions options{.cores = 1, .most_warp_instructions = 3000};
    run(launch_, options);
    observe_launch(launch_, options, buffers_, {.threads = {{0, 80}}, .capacity = 1 << 12});
    observe_launch(launch_, options, buffers_,
                   {.cells = {{0, 64}, {cell_key(1, 0), cell_key(1, 32)}}, .capacity = 1 << 12});
    const SourceFile file{
        "/a.cu",
        file_id("/a.cu"),
        {"", "auto [a] = p;", "do b = a = a / 2;", "while (0 < a);", "return c++;"}};
    const std::array files = {&file};
    read_lines(*walk_warp(launch_, options, buffers_, &debug, {1, 1, 0, 1, 3, files}));
    ptx::ProgramChecker checker([](Place place) { return fmt::format("line {}", place.line); });
    for (const ptx::Allocation& allocation : memory_.allocations())
      checker.allocate(allocation.id, allocation.address, allocation.size, allocation.id != 1);
    checker.launch(launch_, options, {1, 9, &buffers_, {}});
    checker.findings();
  }

 private:
  static constexpr int array_bytes = 1 << 12;

  std::uint64_t allocate(std::uint64_t size) {
    if (size > 1 << 16 || bytes_.size() > 100)
      throw BadInput("Its variables are too large for this test.");
    const int id = static_cast<int>(bytes_.size());
    const std::uint64_t address = (std::uint64_t{1} << 32) + (std::uint64_t{1} << 17) * id;
    memory_.add({id, address, std::max<std::uint64_t>(size, 1),
                 bytes_.emplace_back(std::max<std::uint64_t>(size, 1)).data()});
    return address;
  }

  std::uint64_t address_of(const ptx::Variable& variable) {
    if (!addresses_.contains(variable.name)) {
      const std::uint64_t address = allocate(variable.size);
      addresses_.emplace(variable.name, address);
      variables_.push_back(variable);
    }
    return addresses_.at(variable.name);
  }

  struct Triple {
    short x, y, z;
  };

  BufferInfo array_{"array", element_type<Triple>};
  BufferInfo tile_{.name = "tile", .type = element_type<int>, .shared = true};
  std::deque<std::vector<std::byte>> bytes_;
  std::vector<ptx::Variable> variables_;
  std::map<std::string_view, std::uint64_t> addresses_;
  ptx::AddressSpace memory_;
  ptx::BufferMap buffers_;
  ptx::Kernel kernel_;
  std::vector<std::uint64_t> arguments_;
  ptx::KernelLaunch launch_;
};

/// The views trust that each field is aligned and within its cell.
void check_data_type(const ptx::DataType& type) {
  const bool is_valid = !type.cell.fields.empty() && std::ranges::all_of(type.shape, [](auto side) {
    return side > 0;
  }) && std::ranges::all_of(type.cell.fields, [&](const Field& field) {
    const int size = scalar_size(field.scalar);
    return field.offset >= 0 && field.offset % size == 0 && field.offset + size <= type.cell.size;
  });
  if (!is_valid) throw std::logic_error("A type is not valid.");
}

std::string as_directives(std::string_view bytes) {
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const bool is_symbol = bytes.substr(at).starts_with("VARIABLE");
    text += is_symbol ? ".b64 v\n" : fmt::format(".b8 {}\n", static_cast<unsigned char>(bytes[at]));
    if (is_symbol) at += 7;
  }
  return text;
}

/// The abbreviations, "INFO", and the entries of one unit. The bytes "VARIABLE" are the address of
/// `v`.
std::string sample_dwarf() {
  const auto bytes = [](std::initializer_list<int> numbers) {
    return std::string(numbers.begin(), numbers.end());
  };
  // clang-format off
  const std::string abbreviations = bytes({
      1, DW_TAG_base_type, 0, DW_AT_encoding, DW_FORM_data1, DW_AT_byte_size, DW_FORM_data1, 0, 0,
      2, DW_TAG_array_type, 1, DW_AT_type, DW_FORM_ref1, 0, 0,
      3, DW_TAG_subrange_type, 0, DW_AT_count, DW_FORM_udata, 0, 0,
      4, DW_TAG_structure_type, 1, DW_AT_name, DW_FORM_string, DW_AT_byte_size, DW_FORM_sdata, 0, 0,
      5, DW_TAG_member, 0, DW_AT_name, DW_FORM_string, DW_AT_type, DW_FORM_ref1,
         DW_AT_data_member_location, DW_FORM_block1, 0, 0,
      6, DW_TAG_pointer_type, 0, DW_AT_type, DW_FORM_ref1, 0, 0,
      7, DW_TAG_typedef, 0, DW_AT_type, DW_FORM_ref_udata, 0, 0,
      8, DW_TAG_variable, 0, DW_AT_name, DW_FORM_string, DW_AT_type, DW_FORM_ref1,
         DW_AT_location, DW_FORM_exprloc, 0, 0,
      9, DW_TAG_subprogram, 1, DW_AT_name, DW_FORM_string, 0, 0,
      10, DW_TAG_formal_parameter, 0, DW_AT_abstract_origin, DW_FORM_ref1, 0, 0, 0});
  // The entries are at the offsets 11, 14, 19, 21, 23 and 42.
  return abbreviations + "INFO" + bytes({
      1, DW_ATE_float, 4,
      2, 11, 3, 2, 0,
      6, 21,
      7, 23,
      4, 's', 0, 16, 5, 'a', 0, 14, 2, DW_OP_plus_uconst, 0, 5, 'p', 0, 19, 2, DW_OP_plus_uconst, 8, 0,
      8, 'v', 0, 21, 9, DW_OP_addr}) + "VARIABLE" + bytes({9, 'k', 0, 10, 42, 0});
  // clang-format on
}

}  // namespace

Reader ptx_reader() {
  return {{std::string(ptx_head) + sample_with_warps, std::string(ptx_head) + sample_with_calls,
           std::string(ptx_head) + sample_with_variables},
          [](const std::string& bytes) {
            const ptx::Module module(bytes);
            const ptx::DebugInfo info(module);
            int kernels = 0;
            for (const ptx::Function& function : module.functions()) {
              if (function.is_kernel && ++kernels <= 4)
                SmallLaunch(module, function.name).run_in_every_way(info);
            }
          }};
}

Reader dwarf_reader() {
  return {
      {sample_dwarf()}, [](const std::string& bytes) {
        const std::size_t mark = bytes.find("INFO");
        if (mark == std::string::npos) throw BadInput("These bytes have no entries.");
        const std::string_view entries = std::string_view(bytes).substr(mark + 4);
        const ptx::Module module(fmt::format(
            "{}.entry k(.param .align 8 .b8 p[16]) {{ ret; }}\n.section .debug_abbrev {{\n{}}}\n"
            ".section .debug_info {{\n.b32 {}\n.b16 2\n.b32 0\n.b8 8\n{}}}\n",
            ptx_head, as_directives(bytes.substr(0, mark)), entries.size() + 7,
            as_directives(entries)));
        const ptx::DebugInfo info(module);
        const ptx::NamedData* variable = info.variable("v");
        const std::vector<ptx::PointerArgument> pointers = info.pointers("k");
        if (variable != nullptr) check_data_type(variable->type);
        for (const ptx::PointerArgument& pointer : pointers) {
          if (pointer.pointee) check_data_type(*pointer.pointee);
        }
        if (variable == nullptr || pointers.empty())
          throw BadInput("These entries describe too little.");
      }};
}

}  // namespace warpwalk
