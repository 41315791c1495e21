// A built-in lab's optimized PTX is in this program's own fatbins, so the build does nothing extra.
#include "app/sources/code/ptxas.hpp"

#include <fmt/core.h>

#include <boost/core/demangle.hpp>
#include <regex>

#include "app/io/child.hpp"
#include "app/io/files.hpp"
#include "app/sources/code/build_cache.hpp"
#include "app/sources/code/toolchain.hpp"
#include "gpu/base/text.hpp"
#include "gpu/capture/images/bytes.hpp"
#include "gpu/capture/images/cubin.hpp"
#include "gpu/capture/images/fatbin.hpp"
#include "gpu/replay/ptx_code.hpp"

namespace warpwalk {
namespace {

std::optional<std::string> find_ptxas() {
  const std::optional<std::string> nvcc = find_nvcc();
  if (!nvcc) return std::nullopt;
  std::error_code absent;
  const auto beside =
      find_program(std::filesystem::canonical(*nvcc, absent).parent_path() / "ptxas");
  return beside ? beside : find_program("ptxas");
}

/// The number before `unit` in "Used 12 registers, used 1 barriers, 256 bytes smem", or 0.
int number_before(const std::string& line, const std::string& unit) {
  std::smatch found;
  return std::regex_search(line, found, std::regex("([0-9]{1,8}) " + unit)) ? std::stoi(found[1])
                                                                            : 0;
}

struct OwnKernel {
  std::shared_ptr<const std::string> ptx;
  std::string entry;
};

/// The unsupervised entry of each built-in kernel, by `kernel_key`. A build with no CUDA has none.
std::map<std::string, OwnKernel> find_own_kernels() {
  std::map<std::string, OwnKernel> kernels;
  Progress unwatched;
  const std::string program = read_file("/proc/self/exe", unwatched);
  for (std::string_view rest = images::Cubin(program).section(".nv_fatbin"); !rest.empty();) {
    const auto head = images::read_at<images::FatbinHead>(rest, 0);
    const bool is_fatbin = head.magic == images::FatbinHead::expected_magic;
    const std::string_view fatbin =
        rest.substr(0, is_fatbin ? head.head_bytes + head.body_bytes : 8);
    rest.remove_prefix(fatbin.size());
    if (!is_fatbin) continue;
    for (const images::FatbinEntry& entry : images::fatbin_entries(fatbin)) {
      if (!entry.is_ptx) continue;
      const auto ptx = std::make_shared<const std::string>(entry.unpack());
      constexpr std::string_view keyword = ".entry ";
      for (std::size_t at = 0; (at = ptx->find(keyword, at)) != std::string::npos;) {
        at += keyword.size();
        const std::string name = ptx->substr(at, ptx->find('(', at) - at);
        // The second argument of `machine::entry` is false.
        if (name.find("7machine5entry") != std::string::npos &&
            name.find("ELb0EJ") != std::string::npos)
          kernels.try_emplace(kernel_key(name), OwnKernel{ptx, name});
      }
    }
  }
  return kernels;
}

}  // namespace

std::optional<KernelUsage> usage_in_report(std::string_view report, const std::string& kernel,
                                           int capability) {
  // Two builds mangle an unnamed namespace differently.
  const std::string wanted = boost::core::demangle(kernel.c_str());
  bool is_wanted = false;
  for (const std::string_view line : split(report, '\n')) {
    if (const auto parts = split(line, '\'');
        parts.size() > 2 && parts[0].ends_with("entry function"))
      is_wanted = boost::core::demangle(std::string(parts[1]).c_str()) == wanted;
    if (!is_wanted || line.find(": Used ") == std::string_view::npos) continue;
    return KernelUsage{number_before(std::string(line), "registers"),
                       number_before(std::string(line), "bytes smem"), capability};
  }
  return std::nullopt;
}

std::optional<KernelUsage> usage_of_ptx(std::string_view ptx, const std::string& kernel,
                                        int capability, Progress& progress) {
  const std::optional<std::string> ptxas = find_ptxas();
  if (!ptxas) return std::nullopt;
  std::vector<std::string> words = {*ptxas, "-v", fmt::format("-arch=sm_{}", capability),
                                    "--entry=" + kernel};
  const std::filesystem::path entry =
      BuildKey().add_tool(*ptxas).add(words).add(ptx).entry(".usage");
  if (use_cache_entry(entry))
    return usage_in_report(read_file(entry, progress), kernel, capability);
  const TemporaryFolder folder;
  const std::string path = folder.path() / "kernel.ptx";
  write_file(path, ptx.substr(0, ptx.find('\0')));
  words.insert(words.end(), {path, "-o", path + ".cubin"});
  CompilerRun compiler(folder, words);
  if (!compiler.finish("the kernel", std::chrono::minutes(2), progress)) return std::nullopt;
  store_cache_entry(entry, compiler.log());
  return usage_in_report(compiler.log(), kernel, capability);
}

std::optional<KernelUsage> compile_for_usage(const LaunchResources& resources, int capability,
                                             Progress& progress) try {
  if (resources.compile) return resources.compile(capability);
  if (!resources.is_built_in || !find_ptxas()) return std::nullopt;
  static const std::map<std::string, OwnKernel> kernels = find_own_kernels();
  const auto found = kernels.find(kernel_key(resources.kernel));
  if (found == kernels.end()) return std::nullopt;
  // The build may be for a later GPU. ptxas refuses any instruction that this one lacks.
  std::string ptx = *found->second.ptx;
  if (const std::size_t at = ptx.find(".target sm_"); at != std::string::npos)
    ptx.replace(at, ptx.find('\n', at) - at, fmt::format(".target sm_{}", capability));
  return usage_of_ptx(ptx, found->second.entry, capability, progress);
} catch (const BadInput&) {
  return std::nullopt;
} catch (const Unavailable&) {
  return std::nullopt;
}

}  // namespace warpwalk
