// Passes orders to the worker, and its news to the state.
#include "app/state/session.hpp"

#include "gpu/base/error.hpp"

namespace warpwalk {
namespace {

std::string joined(const std::vector<std::string>& sentences) {
  std::string text;
  for (const std::string& sentence : sentences) text += (text.empty() ? "" : " ") + sentence;
  return text;
}

}  // namespace

bool Session::begin_frame(State& state) {
  Worker::Updates updates = worker_.collect();
  if (updates.results) {
    const std::vector<std::string>& notes = updates.results->run_info->notes;
    if (updates.results->spec != results_.spec) {
      if (state.notice && state.notice->is_error && !updates.results->spec.input_only)
        state.notice.reset();
      // A recording that is still being written would have a new note each time.
      const bool has_grown =
          results_.spec.lab == updates.results->spec.lab && results_.spec.lab->is_recording();
      if (!notes.empty() && !has_grown && (run_info() == nullptr || notes != run_info()->notes))
        state.notice = {joined(notes)};
    }
    results_ = std::move(*updates.results);
  }
  for (const auto& result : updates.command_results) result(state);
  for (const Worker::Failure& failure : updates.failures) {
    try {
      std::rethrow_exception(failure.error);
    } catch (const DeviceLost&) {
      throw;
    } catch (const std::exception& error) {
      const bool is_wanted = failure.spec == state.spec;
      // With no good run of the user's code to go back to, its input is shown beside the errors.
      if (is_wanted && state.spec.lab->origin == Lab::Origin::own && !state.spec.input_only &&
          dynamic_cast<const BadInput*>(&error) != nullptr && !shows_file_of(state.spec)) {
        state.spec.input_only = true;
      } else if (run_info() == nullptr) {
        throw;
      } else if (is_wanted) {
        fall_back(state);
      }
      state.report_error(error);
    }
  }
  return updates.results || !updates.command_results.empty() || !updates.failures.empty();
}

void Session::end_frame(const State& state) {
  request_.spec = state.spec;
  request_.step = state.playback.wanted();
  worker_.submit(std::exchange(request_, {}));
}

bool Session::shows_file_of(const Spec& spec) const {
  return run_info() != nullptr && results_.spec.lab->source() == spec.lab->source();
}

void Session::fall_back(State& state) const {
  const Spec shown =
      run_info() != nullptr
          ? results_.spec
          : Spec{.lab = state.spec.lab, .input_only = state.spec.lab->origin == Lab::Origin::own};
  if (shows_file_of(state.spec)) {
    // A step that was chosen meanwhile is still wanted, unless it is what failed.
    state.playback.go_to(state.spec == shown ? results_.step : state.playback.wanted());
    if (state.opened == state.spec.lab) state.opened = shown.lab;
    state.spec = shown;
    return;
  }
  // The lab that is left must not be parked with the spec that failed.
  state.spec = state.left_specs.contains(state.spec.lab) ? state.left_specs[state.spec.lab]
                                                         : Spec{state.spec.lab};
  state.switch_to(*shown.lab);
  state.spec = shown;
  state.playback.go_to(results_.step);
}

void Session::cancel(State& state) {
  worker_.abandon();
  fall_back(state);
  state.playback.go_to(results_.step);
}

std::optional<Worker::JobProgress> Session::slow_job() const {
  std::optional<Worker::JobProgress> job_progress = worker_.job_progress();
  if (!job_progress || job_progress->elapsed < std::chrono::milliseconds(300)) return std::nullopt;
  if (*job_progress->task == '\0') job_progress->task = "Working";
  return job_progress;
}

bool Session::is_light() const {
  const bool is_quick =
      device().backend() == Backend::cuda && run_info()->lab->origin != Lab::Origin::own;
  return run_info()->saved != nullptr ||
         run_info()->settings.whole("size") <= (is_quick ? 1 << 24 : 1 << 16);
}

}  // namespace warpwalk
