// Looks up return addresses in the loaded files, and remembers the answers.
#include "gpu/capture/host/call_sites.hpp"

#include <link.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>

#include "gpu/capture/host/debug_file.hpp"
#include "gpu/capture/host/variables.hpp"
#include "gpu/device/watch.hpp"
#include "gpu/ptx/module.hpp"

namespace warpwalk::host {
namespace {

constexpr std::uintmax_t most_source_bytes = 16 << 20;

struct LoadedFile {
  std::string path;
  std::uintptr_t bias = 0;  ///< What the loader added to its addresses.
};

/// The path is empty if no file's segment holds the address.
LoadedFile loaded_file_at(std::uintptr_t address) {
  struct Search {
    std::uintptr_t address;
    LoadedFile found;
  } search{address, {}};
  const auto visit = [](dl_phdr_info* file, std::size_t, void* data) {
    Search& self = *static_cast<Search*>(data);
    for (const auto& segment : std::span(file->dlpi_phdr, file->dlpi_phnum)) {
      if (segment.p_type != PT_LOAD ||
          self.address - file->dlpi_addr - segment.p_vaddr >= segment.p_memsz)
        continue;
      self.found = {*file->dlpi_name != '\0' ? file->dlpi_name : "/proc/self/exe", file->dlpi_addr};
      return 1;
    }
    return 0;
  };
  dl_iterate_phdr(visit, &search);
  return search.found;
}

struct Site {
  Place place;  ///< Line 0 outside the user's code.
  Dwarf_Addr pc = 0;
  std::vector<Dwarf_Die> scopes;
  /// nvcc launches a kernel from a stub, through a function that has the kernel's own line.
  bool is_in_stub = false;
  bool is_librarys_kernel = false;  ///< Then that function is not the user's either.
  Place inlined_at;                 ///< The user's next line outwards, within this frame.

  bool is_users() const { return place.line > 0; }
};

/// Without the library's functions that an optimizer has inlined.
std::vector<Dwarf_Die> users_scopes(const Site& site) {
  const auto is_librarys = [](Dwarf_Die scope) {
    const char* file = dwarf_decl_file(&scope);
    return file != nullptr && ptx::is_system_file(file);
  };
  return {site.scopes.begin(), std::ranges::find_if(site.scopes, is_librarys)};
}

}

struct CallSites::State {
  format::Writer& writer;
  std::string own_path = loaded_file_at(reinterpret_cast<std::uintptr_t>(&loaded_file_at)).path;
  std::map<std::string, DebugFile> files;
  std::unordered_map<std::uintptr_t, Site> sites;
  std::set<std::string> sources;

  DebugFile* debug_file(const LoadedFile& loaded) {
    // Python's packages are libraries, even those that have debug information.
    if (loaded.path.empty() || loaded.path == own_path ||
        loaded.path.find("-packages/") != std::string::npos)
      return nullptr;
    return &files.try_emplace(loaded.path, loaded.path.c_str()).first->second;
  }

  void add_source(const std::string& path) {
    if (!sources.insert(path).second || ptx::is_system_file(path)) return;
    std::error_code error;
    if (std::filesystem::file_size(path, error) > most_source_bytes || error) return;
    if (std::ifstream in{path, std::ios::binary})
      writer.add_file(path, std::string(std::istreambuf_iterator<char>(in), {}));
  }

  const Site& site_at(std::uintptr_t pc) {
    const auto [entry, is_new] = sites.try_emplace(pc);
    Site& site = entry->second;
    if (!is_new) return site;
    const LoadedFile loaded = loaded_file_at(pc);
    DebugFile* file = debug_file(loaded);
    if (file == nullptr) return site;
    site.pc = pc - loaded.bias;
    site.scopes = file->scopes_at(site.pc);
    for (const SourceLine& line : file->lines_at(site.pc)) {
      // nvcc generates the stub, and deletes it.
      const bool is_stub = line.path.ends_with(".cudafe1.stub.c");
      site.is_in_stub = site.is_in_stub || (is_stub && !site.is_users());
      const bool is_librarys = !is_stub && ptx::is_system_file(line.path);
      if (!site.is_users() && (is_stub || is_librarys)) site.is_librarys_kernel = is_librarys;
      if (is_stub || is_librarys) continue;
      const bool is_outer = site.is_users();
      (is_outer ? site.inlined_at : site.place) = {file_id(line.path.c_str()), line.line};
      add_source(line.path);
      if (is_outer) break;
    }
    return site;
  }

  std::optional<Object> global_before(std::uintptr_t address) {
    const LoadedFile loaded = loaded_file_at(address);
    DebugFile* file = debug_file(loaded);
    const auto* found = file != nullptr ? file->variable_before(address - loaded.bias) : nullptr;
    if (found == nullptr) return std::nullopt;
    return object_of(found->second, found->first + loaded.bias);
  }

  /// The variables of the user's frames, and after them the structs that they point to.
  std::vector<Object> users_objects(const Stack& stack) {
    std::vector<Object> objects;
    for (const Frame& frame : stack.frames()) {
      const Site& site = site_at(frame.pc);
      if (!site.is_users()) continue;
      for (Object& local : locals_of(users_scopes(site), site.pc, frame))
        objects.push_back(std::move(local));
    }
    for (std::size_t at = 0, count = objects.size(); at < count; ++at) {
      if (auto target = target_of(objects[at])) objects.push_back(std::move(*target));
    }
    return objects;
  }

  /// The address of the object of the library's method that the user's innermost frame has called.
  std::optional<std::uintptr_t> called_object(const Stack& stack) {
    const std::span<const Frame> frames = stack.frames();
    for (std::size_t at = 1; at < frames.size(); ++at) {
      if (!site_at(frames[at].pc).is_users()) continue;
      const Site& callee = site_at(frames[at - 1].pc);
      for (const Object& local : locals_of(callee.scopes, callee.pc, frames[at - 1])) {
        if (local.name != "this") continue;
        if (const auto target = target_of(local)) return target->address;
      }
      break;
    }
    return std::nullopt;
  }
};

CallSites::CallSites(format::Writer& writer) : state_(new State{writer}) {}

CallSites::~CallSites() = default;

Place CallSites::place_of(const Stack& stack) {
  for (const Frame& frame : stack.frames()) {
    const Site& site = state_->site_at(frame.pc);
    if (site.is_users()) return site.place;
  }
  return {};
}

Place CallSites::place_of_launch(const Stack& stack) {
  bool follows_stub = false;
  for (const Frame& frame : stack.frames()) {
    const Site& site = state_->site_at(frame.pc);
    if (site.is_users()) {
      const bool is_kernels_line = (follows_stub || site.is_in_stub) && !site.is_librarys_kernel;
      const Place place = is_kernels_line ? site.inlined_at : site.place;
      if (place.line > 0) return place;
    }
    follows_stub = site.is_in_stub && !site.is_users();
  }
  return {};
}

void CallSites::add_file(const std::string& path) { state_->add_source(path); }

PointerVariable CallSites::variable_at(const Stack& stack, const void* address) {
  const std::vector<Object> objects = state_->users_objects(stack);
  const auto search = [&](std::uintptr_t at, auto within) -> std::optional<PointerVariable> {
    if (const auto global = state_->global_before(at)) {
      if (auto found = within(*global, at)) return found;
    }
    for (const Object& object : objects) {
      if (auto found = within(object, at)) return found;
    }
    return std::nullopt;
  };
  if (auto found = search(reinterpret_cast<std::uintptr_t>(address), pointer_within)) return *found;
  const std::optional<std::uintptr_t> object = state_->called_object(stack);
  if (const auto found = object ? search(*object, vector_within) : std::nullopt) return *found;
  // An inlined constructor has no frame, but its line declares the vector.
  const int line = place_of(stack).line;
  std::vector<PointerVariable> declared;
  for (const Object& local : objects) {
    if (local.line != line) continue;
    if (const auto found = vector_within(local, local.address)) declared.push_back(*found);
  }
  return declared.size() == 1 ? declared[0] : PointerVariable{};
}

}
