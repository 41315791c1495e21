// The recorder behind an own lab's `Run`: it keeps the buffers, checks each call, and describes it.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>
#include <utility>

#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/base/text.hpp"
#include "gpu/capture/lab/entry.hpp"
#include "gpu/capture/lab/machine.hpp"

namespace warpwalk::lab {
namespace {

constexpr int most_cells = 1 << 24;
constexpr std::size_t most_buffers = 256;
constexpr int most_launches = 10'000;
constexpr int most_array_bytes = 48 << 10;

ArrayArgument array_in(const Argument& argument) {
  ArrayArgument array{};
  std::memcpy(&array, argument.bytes, sizeof array);
  return array;
}

void put_array(Argument& argument, const ArrayArgument& array) {
  std::memcpy(argument.bytes, &array, sizeof array);
}

/// Extracts a function's name from the compiler's signature of `Run::launch<kernel>`.
std::string name_in(std::string_view signature) {
  signature.remove_prefix(signature.find('=', signature.find("kernel")) + 1);
  signature = signature.substr(0, signature.find_first_of("<;,]"));
  return std::string(signature.substr(signature.find_last_of(": &") + 1));
}

class RunRecorder final : public Recorder {
 public:
  RunRecorder(Machine& machine, const format::LabJob& job) : machine_(machine), job_(job) {
    for (const format::LabJob::Input& input : job.inputs) {
      const int buffer = add_buffer(input.info);
      const int cells = static_cast<int>(input.bytes.size() / input.info.type.size);
      move_to(buffer, cells, machine_.allocate(input.bytes.size()), true);
      machine_.upload(buffers_[buffer].storage, input.bytes);
    }
  }

  void* pointer(int buffer) const { return allocated(buffer).storage.pointer(); }

  double number(const char* setting, int index) const override {
    const std::vector<std::string_view> parts = split(text(setting), ',');
    if (index < 0 || index >= std::ssize(parts) || parts[index].empty()) return 0;
    if (const std::optional<double> value = parse_number(parts[index])) return *value;
    throw BadInput(fmt::format("The setting {} is not a number. Read it with run.chose.", setting));
  }

  const char* text(const char* setting) const override {
    if (const auto found = job_.settings.find(setting); found != job_.settings.end())
      return found->second.c_str();
    throw BadInput(fmt::format(
        "No setting is called '{0}'. Declare it: // warpwalk: setting {0} 4 1..32", setting));
  }

  int find(const char* name, const ElementType& type) const override {
    const int buffer = named(name);
    return buffer >= 0 && same_layout(buffers_[buffer].info.type, type) ? buffer : -1;
  }

  int declare(const char* name, const ElementType& type, Role role, bool shared) override {
    if (*name == '\0' || std::strlen(name) > 60)
      throw BadInput("A buffer’s name has 1 to 60 letters.");
    if (!suits(role, type) || (shared && role > Role::tags && role != Role::order))
      throw BadInput(fmt::format("{} holds {}, which does not suit its role.", name, type.name));
    // A released buffer's name is reused. A name that is still in use gets a number.
    std::string numbered = name;
    for (int copy = 2, known = 0; (known = named(numbered)) >= 0; ++copy) {
      const Held& held = buffers_[known];
      if (held.length == Content::absent && held.info.shared == shared &&
          same_layout(held.info.type, type))
        return known;
      numbered = fmt::format("{}{}", name, copy);
    }
    return add_buffer({numbered, type, role, shared});
  }

  int length(int buffer) const override { return allocated(buffer).length; }
  int width(int buffer) const override { return global(buffer).info.width; }

  void set_width(int buffer, int cells) override {
    global(buffer);
    buffers_[buffer].info.width = std::clamp(cells, 0, most_cells);
    describe(buffer);
  }

  void name_values(int buffer, const char* names) override {
    global(buffer);
    const std::vector<std::string_view> words = split(names, ',');
    buffers_[buffer].info.value_names.assign(words.begin(), words.end());
    describe(buffer);
  }

  void resize(int buffer, int cells) override {
    const Held& held = global(buffer);
    if (cells < 0 || cells > most_cells)
      throw BadInput(fmt::format("{} cannot have {} cells: your own buffers have 0 to {}.",
                                 held.info.name, format_count(cells), format_count(most_cells)));
    if (cells == held.length) return;
    const Storage resized = machine_.allocate(std::uint64_t{1} * cells * held.info.type.size);
    if (const std::uint64_t kept = std::min(resized.bytes, held.storage.bytes); kept > 0)
      machine_.copy(resized, held.storage, kept);
    move_to(buffer, cells, resized);
  }

  void release(int buffer) override {
    global(buffer);
    move_to(buffer, Content::absent, {});
  }

  void swap_buffers(int first, int second) override {
    global(first);
    global(second);
    std::swap(buffers_[first].storage, buffers_[second].storage);
    std::swap(buffers_[first].length, buffers_[second].length);
    add(format::LabChange{{Change::Kind::swap, first, second}});
  }

  void read(int buffer, int cell, void* value) override {
    const Held& held = allocated(buffer);
    if (cell < 0 || cell >= held.length)
      throw BadInput(
          fmt::format("The host read {}[{}], which does not exist.", held.info.name, cell));
    const int size = held.info.type.size;
    machine_.download(value, held.storage, std::uint64_t{1} * cell * size, size);
  }

  void phase(const char* title, long long number) override {
    phase_.title = title;
    if (const std::size_t at = phase_.title.find("{}"); at != std::string::npos)
      phase_.title.replace(at, 2, format_power(number));
    add(phase_);
  }

  void annotate(const char* name, int value) override {
    phase_.annotations[name] = value;
    add(phase_);
  }

  void next_is_unordered() override { is_unordered_ = true; }

  void launch(const char* name, KernelCode code, Shape shape, const Argument* arguments,
              int count) override {
    KernelCall call{code.plain, shape, {arguments, arguments + count}};
    format::LabWork work = begin_work(name, shape.place, call);
    work.grid = shape.grid;
    work.block = shape.block;
    work.raw_shared_bytes = shape.shared_bytes;
    // Only launch_for, which has no place, may be asked for no threads.
    work.has_launch = shape.grid.count() > 0 || shape.place.line > 0;
    add(work);
    if (work.has_launch) machine_.launch(std::move(call));
  }

  void call(const char* name, LibraryCall /*library*/, Place place, const Argument* arguments,
            int count) override {
    KernelCall call{.arguments = {arguments, arguments + count}};
    format::LabWork work = begin_work(name, place, call);
    work.is_library = true;
    const bool is_scan = work.name == "exclusive_scan";
    if (!is_scan && work.name != "sort_pairs" && work.name != "sort_words")
      throw BadInput(fmt::format("{} is not a library step. Call it directly.", work.name));
    add(work);
    const Held& first = buffers_[arguments[0].buffer];
    const Storage& second = buffers_[arguments[1].buffer].storage;
    const int cells = static_cast<int>(work.numbers[0]);
    if (cells == 0) return;
    if (is_scan) return machine_.exclusive_scan(first.storage, second, cells);
    const int bits = work.numbers.size() > 1 ? static_cast<int>(work.numbers[1]) : 32;
    machine_.sort_pairs(first.storage, first.info.type.size, second, cells,
                        std::clamp(bits, 0, 64));
  }

  void add(const format::LabEvent& event) {
    if (machine_.is_full())
      throw BadInput(
          "Its buffers at all steps exceed the limit of a recording, or the room for temporary "
          "files. Look for an endless loop, or use a smaller size.");
    machine_.add(event);
  }

 private:
  struct Held {
    BufferInfo info;
    int length = Content::absent;
    Storage storage;
  };

  int named(std::string_view name) const {
    const auto found =
        std::ranges::find_if(buffers_, [&](const Held& held) { return held.info.name == name; });
    return found != buffers_.end() ? static_cast<int>(found - buffers_.begin()) : -1;
  }

  const Held& global(int buffer) const {
    if (buffer >= 0 && buffer < std::ssize(buffers_) && !buffers_[buffer].info.shared)
      return buffers_[buffer];
    std::vector<std::string> inputs;
    for (const format::LabJob::Input& input : job_.inputs)
      inputs.push_back(fmt::format("\"{}\", of {}", input.info.name, input.info.type.name));
    throw BadInput(fmt::format(
        "run.input asks for a name or a type that no input has. There is {}. Declare another as "
        "in: // warpwalk: input f32 weights",
        listed(inputs)));
  }

  const Held& allocated(int buffer) const {
    if (global(buffer).length != Content::absent) return buffers_[buffer];
    throw BadInput(buffers_[buffer].info.name + " is used after it was released.");
  }

  void describe(int buffer) { add(format::LabBuffer{buffer, buffers_[buffer].info}); }

  int add_buffer(BufferInfo info) {
    if (buffers_.size() == most_buffers)
      throw BadInput(fmt::format(
          "It has more than {} buffers. Is one allocated in an endless loop?", most_buffers));
    buffers_.push_back({std::move(info)});
    const int buffer = static_cast<int>(buffers_.size()) - 1;
    describe(buffer);
    return buffer;
  }

  void move_to(int buffer, int cells, const Storage& storage, bool is_initial = false) {
    Held& held = buffers_[buffer];
    if (held.length != Content::absent) machine_.release(held.storage);
    held.storage = storage;
    held.length = cells;
    add(format::LabChange{{Change::Kind::resize, buffer, cells}, storage.allocation, is_initial});
  }

  BufferUse take_shared_array(Argument& argument, KernelCall& call) const {
    const BufferInfo& info = buffers_.at(argument.buffer).info;
    const std::int64_t bytes = std::int64_t{argument.length} * info.type.size;
    if (std::ranges::count(call.arguments, argument.buffer, &Argument::buffer) > 1)
      throw BadInput(fmt::format("Two shared arrays of one launch are called {}.", info.name));
    if (bytes < 0 || call.array_bytes + bytes > most_array_bytes)
      throw BadInput(fmt::format(
          "The shared array {} cannot have {} cells. A launch’s arrays have at most {} in all.",
          info.name, format_count(argument.length), format_bytes(most_array_bytes)));
    const int offset = call.array_bytes;
    call.array_bytes = format::shared_arrays_start(offset + static_cast<int>(bytes));
    put_array(argument, {nullptr, argument.length, offset});
    return {argument.buffer, argument.length, true, 0, true, offset};
  }

  /// Also gives the arguments that are arrays their bytes.
  format::LabWork begin_work(const char* signature, Place place, KernelCall& call) {
    if (++launches_ > most_launches)
      throw BadInput(
          fmt::format("It makes more than {} launches. Is there an endless loop in start?",
                      format_count(most_launches)));
    format::LabWork work{.unordered = std::exchange(is_unordered_, false),
                         .name = name_in(signature),
                         .place = place};
    for (Argument& argument : call.arguments) {
      if (argument.kind == Argument::Kind::value) {
        work.numbers.push_back(argument.number);
      } else if (argument.kind == Argument::Kind::shared) {
        work.uses.push_back(take_shared_array(argument, call));
      } else {
        put_array(argument, {pointer(argument.buffer), argument.length, 0});
        work.uses.push_back(
            {argument.buffer, argument.length, argument.kind == Argument::Kind::output});
      }
    }
    return work;
  }

  Machine& machine_;
  const format::LabJob& job_;
  std::vector<Held> buffers_;
  format::LabPhase phase_;
  bool is_unordered_ = false;
  int launches_ = 0;
};

const RunRecorder* running_recorder = nullptr;
bool was_asked_for_pointer = false;

}  // namespace

std::vector<void*> KernelCall::place_shared_arrays(std::uint64_t base) {
  std::vector<void*> addresses;
  for (Argument& argument : arguments) {
    addresses.push_back(argument.bytes);
    if (argument.kind != Argument::Kind::shared) continue;
    const ArrayArgument array = array_in(argument);
    put_array(argument, {reinterpret_cast<void*>(base + array.shared_offset), array.size, 0});
  }
  return addresses;
}

format::Transfer own_transfer(const Storage& to, std::uint64_t bytes, const Storage& from) {
  return {.name = format::lab_transfer,
          .to = {to.allocation, 0, bytes},
          .from = {from.allocation, 0, bytes}};
}

format::LabJob read_job(const char* path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return format::lab_job_from(bytes.view());
}

bool has_given_pointer() { return was_asked_for_pointer; }

void run_lab(Machine& machine, const format::LabJob& job, void (*host)(Recorder&)) {
  try {
    RunRecorder recorder(machine, job);
    running_recorder = &recorder;
    host(recorder);
    recorder.add(format::LabEnd{});
  } catch (const std::bad_alloc&) {
    machine.stop({BugKind::exception, "It exceeds its memory limit."});
  } catch (const Error& error) {
    machine.stop({BugKind::exception, error.what()});
  } catch (const std::exception& error) {
    machine.stop({BugKind::exception, fmt::format("It throws an exception: {}", error.what())});
  }
}

}  // namespace warpwalk::lab

void* warpwalk_lab_pointer(int buffer) {
  warpwalk::lab::was_asked_for_pointer = true;
  return warpwalk::lab::running_recorder->pointer(buffer);
}
