// Finds a cubin's sections, relocations and symbols.
#include "gpu/capture/images/cubin.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "gpu/capture/images/bytes.hpp"

namespace warpwalk::images {
namespace {

/// Strings, the compiler's tables, and the empty objects and templates' constants of libraries.
bool is_generated(const std::string& name, std::uint64_t size) {
  if (!name.starts_with("_Z")) return name.starts_with('$') || name.starts_with("__");
  const std::unique_ptr<char, void (*)(void*)> full(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return size <= 1 || full == nullptr || std::strchr(full.get(), '<') != nullptr;
}

}  // namespace

Cubin::Cubin(std::string_view bytes) : bytes_(bytes) {
  const auto file = read_at<Elf64_Ehdr>(bytes, 0);
  const std::string_view table = slice(bytes, file.e_shoff, file.e_shnum * sizeof(Elf64_Shdr));
  for (std::size_t at = 0; at < table.size(); at += sizeof(Elf64_Shdr))
    heads_.push_back(read_at<Elf64_Shdr>(table, at));
  if (file.e_shstrndx < heads_.size()) names_ = contents(heads_[file.e_shstrndx]);
}

std::size_t Cubin::size_at(const char* start) {
  // The two tables of headers come after all sections.
  const auto file = read_at<Elf64_Ehdr>({start, sizeof(Elf64_Ehdr)}, 0);
  return std::max(file.e_shoff + std::size_t{file.e_shnum} * file.e_shentsize,
                  file.e_phoff + std::size_t{file.e_phnum} * file.e_phentsize);
}

std::string_view Cubin::contents(const Elf64_Shdr& head) const {
  return head.sh_type == SHT_NOBITS ? "" : slice(bytes_, head.sh_offset, head.sh_size);
}

std::string_view Cubin::name_of(const Elf64_Shdr& head) const {
  return text_at(names_, head.sh_name);
}

std::vector<std::string_view> Cubin::section_names() const {
  std::vector<std::string_view> names;
  names.reserve(heads_.size());
  for (const Elf64_Shdr& head : heads_) names.push_back(name_of(head));
  return names;
}

std::string_view Cubin::section(std::string_view name) const {
  for (const Elf64_Shdr& head : heads_) {
    if (name_of(head) == name) return contents(head);
  }
  return {};
}

std::map<std::uint64_t, std::uint32_t> Cubin::relocations(const std::string& section_name) const {
  std::map<std::uint64_t, std::uint32_t> symbols;
  for (const auto& [prefix, size] :
       {std::pair(".rel", sizeof(Elf64_Rel)), {".rela", sizeof(Elf64_Rela)}}) {
    const std::string_view table = section(prefix + section_name);
    for (std::size_t at = 0; at < table.size(); at += size) {
      const auto relocation = read_at<Elf64_Rel>(table, at);
      symbols[relocation.r_offset] = ELF64_R_SYM(relocation.r_info);
    }
  }
  return symbols;
}

std::vector<CubinVariable> Cubin::variables() const {
  const std::string_view table = section(".symtab");
  const std::string_view names = section(".strtab");
  std::vector<CubinVariable> all;
  for (std::size_t at = 0; at < table.size(); at += sizeof(Elf64_Sym)) {
    const auto symbol = read_at<Elf64_Sym>(table, at);
    if (ELF64_ST_TYPE(symbol.st_info) == STT_SECTION || symbol.st_shndx >= heads_.size()) continue;
    const std::string_view home = name_of(heads_[symbol.st_shndx]);
    const std::string_view name = text_at(names, symbol.st_name);
    const bool is_constant = home == ".nv.constant3";
    if ((is_constant || home.starts_with(".nv.global")) &&
        !is_generated(std::string(name), symbol.st_size))
      all.push_back({std::string(name), is_constant});
  }
  return all;
}

}  // namespace warpwalk::images
