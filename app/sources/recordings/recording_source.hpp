// A recording's file as a source.
#pragma once

#include <filesystem>

#include "app/sources/source.hpp"

namespace warpwalk {

class RecordingSource final : public Source {
 public:
  /// It reads nothing yet.
  explicit RecordingSource(const std::filesystem::path& file) {
    name = title = file.filename();
    path = file;
    can.retype_buffers = true;
  }

  const Setting& require_setting(std::string_view setting) const override;
  Settings resolve(const Settings& given) const override;
  StartRun load(const Spec& spec, LoadedFiles& loaded, Device& device,
                Progress& progress) const override;
};

}  // namespace warpwalk
