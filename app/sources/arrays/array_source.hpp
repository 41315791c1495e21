// A .npy or .npz file as a source: one step, whose buffers are its arrays.
#pragma once

#include <filesystem>

#include "app/sources/source.hpp"

namespace warpwalk {

class ArraySource final : public Source {
 public:
  /// It reads nothing yet.
  explicit ArraySource(const std::filesystem::path& file) {
    name = title = file.filename();
    path = file;
  }

  const Setting& require_setting(std::string_view setting) const override;
  Settings resolve(const Settings& given) const override;
  StartRun load(const Spec& spec, LoadedFiles& loaded, Device& device,
                Progress& progress) const override;
};

}  // namespace warpwalk
