// A cubin: the ELF file that holds a module's machine code.
#pragma once

#include <elf.h>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warpwalk::images {

struct CubinVariable {
  std::string name;
  bool is_constant;
};

/// It refers to the bytes that it was given. What is damaged reads as empty.
class Cubin {
 public:
  explicit Cubin(std::string_view bytes);

  /// The size of the cubin that begins here. The driver is not told it either.
  static std::size_t size_at(const char* start);

  std::vector<std::string_view> section_names() const;
  std::string_view section(std::string_view name) const;
  /// The number of the symbol that each relocated offset of a section refers to.
  std::map<std::uint64_t, std::uint32_t> relocations(const std::string& section_name) const;
  /// The `__device__` and `__constant__` variables that the source declares.
  std::vector<CubinVariable> variables() const;

 private:
  std::string_view contents(const Elf64_Shdr& head) const;
  std::string_view name_of(const Elf64_Shdr& head) const;

  std::string_view bytes_;
  std::vector<Elf64_Shdr> heads_;
  std::string_view names_;
};

}  // namespace warpwalk::images
