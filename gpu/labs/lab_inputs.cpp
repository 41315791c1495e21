// Copies what is known of a lab's inputs into its run's description.
#include "gpu/labs/lab_inputs.hpp"

namespace warpwalk {

ThreadOrder thread_order_of(const InputSetup& made) {
  using Order = ThreadOrder::Kind;
  const std::string& order = made.settings.text("thread-order");
  return {order == "forwards"    ? Order::forwards
          : order == "backwards" ? Order::backwards
                                 : Order::shuffled,
          made.seed(), made.derived.has("resident") ? made.derived.whole("resident") : 1};
}

void describe_inputs(const LabConfig& config, const InputSetup& made, std::size_t free_bytes,
                     RunInfo& info) {
  const Lab& lab = *config.lab;
  info.name = info.algorithm = lab.name;
  info.title = lab.title;
  info.can.editable = true;
  info.can.reference = lab.check_result != nullptr;
  info.settings = made.settings;
  info.files = lab.files;
  info.notes.insert(info.notes.begin(), made.notes.begin(), made.notes.end());
  info.largest_size = largest_size(lab, made.settings, free_bytes);
  info.origin = made.origin;
  info.overlays = made.overlays;
  info.data_file.reset();
  if (config.input == nullptr) return;
  info.available_columns = config.input->available_columns;
  info.chosen_columns = config.input->chosen_columns;
  if (config.input->path.empty()) return;
  info.data_file = {config.input->path, [input = config.input](const auto& take) {
                      take(input->file_bytes.empty() ? input->bytes : input->file_bytes);
                    }};
}

}  // namespace warpwalk
