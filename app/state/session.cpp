// Sends requests to the worker, and applies its updates to the state.
#include "app/state/session.hpp"

#include "gpu/base/error.hpp"

namespace warpwalk {
namespace {

std::string joined(const std::vector<std::string>& sentences) {
  std::string text;
  for (const std::string& sentence : sentences) text += (text.empty() ? "" : " ") + sentence;
  return text;
}

/// A program is built from its files as they are now, so a new run means that they compile.
bool is_rebuilt(const Spec& before, const Spec& now) {
  return now.source->can.take_arguments && !now.input_only &&
         (before.given != now.given || before.input_only);
}

}  // namespace

bool Session::begin_frame(State& state) {
  Worker::Updates updates = worker_.collect();
  if (updates.results) {
    const std::vector<std::string>& notes = updates.results->run_info->notes;
    // The notice of why a run was given up stays while the one before it comes back.
    const bool is_same_run = recorded_ && recorded_->first == updates.results->spec;
    if (!is_same_run) {
      const bool is_new = updates.results->spec != results_.spec;
      if (is_new && state.notice && state.notice->is_error && !updates.results->spec.input_only)
        state.notice.reset();
      if (is_rebuilt(results_.spec, updates.results->spec)) state.compile_error = nullptr;
      // A recording that is still being written would have a new note each time.
      const bool has_grown = results_.spec.source == updates.results->spec.source &&
                             !results_.spec.source->can.change_settings &&
                             !results_.spec.source->can.edit_code;
      if (!notes.empty() && !has_grown && (run_info() == nullptr || notes != run_info()->notes))
        state.notice = {joined(notes)};
    }
    results_ = std::move(*updates.results);
    if (!run_info()->is_partial) recorded_ = {spec(), step()};
  }
  for (const auto& result : updates.command_results)
    std::any_cast<std::function<void(State&)>>(result)(state);
  for (const Worker::Failure& failure : updates.failures) {
    try {
      std::rethrow_exception(failure.error);
    } catch (const DeviceLost&) {
      throw;
    } catch (const std::exception& error) {
      const bool is_wanted = failure.spec == state.spec;
      // If the user's code has never run successfully, show its input beside the errors.
      if (is_wanted && state.spec.source->can.edit_code && !state.spec.input_only &&
          dynamic_cast<const BadInput*>(&error) != nullptr && !shows_file_of(state.spec)) {
        state.spec.input_only = true;
      } else if (!recorded_) {
        throw;
      } else if (is_wanted) {
        fall_back(state);
      }
      state.report_error(error);
    }
  }
  return updates.results || !updates.command_results.empty() || !updates.failures.empty();
}

void Session::start_step(const State& state) {
  const Position wanted = state.playback.wanted_position();
  if (submitted_.spec == state.spec && std::exchange(submitted_.position, wanted) != wanted)
    worker_.submit(submitted_);
}

void Session::end_frame(const State& state) {
  request_.spec = state.spec;
  request_.position = state.playback.wanted_position();
  // These need the run's steps to draw anything.
  const bool needs_steps = state.against || state.future_hidden || !state.expected.empty();
  request_.shows_input_first = is_interactive_ && !needs_steps;
  request_.works_ahead = is_interactive_ && !state.playback.playing();
  has_picture_ = results_.satisfies(request_, Priority::detail);
  submitted_ = std::exchange(request_, {});
  worker_.submit(submitted_);
}

bool Session::shows_file_of(const Spec& spec) const {
  return recorded_ && recorded_->first.source->argument() == spec.source->argument();
}

void Session::fall_back(State& state) const {
  const Spec shown = recorded_ ? recorded_->first
                               : Spec{.source = state.spec.source,
                                      .input_only = state.spec.source->can.edit_code,
                                      .program = state.spec.program};
  const int shown_step = recorded_ ? recorded_->second : 0;
  if (shows_file_of(state.spec)) {
    // A step that was chosen meanwhile is still wanted, unless it is what failed.
    state.playback.go_to(state.spec == shown ? shown_step : state.playback.wanted());
    if (state.opened == state.spec.source) state.opened = shown.source;
    state.spec = shown;
    return;
  }
  // Do not remember the failed spec for the lab that is being left.
  state.spec = state.remembered_specs.contains(state.spec.source)
                   ? state.remembered_specs[state.spec.source]
                   : Spec{state.spec.source};
  state.switch_to(*shown.source);
  state.spec = shown;
  state.playback.go_to(shown_step);
}

void Session::cancel(State& state) {
  worker_.abandon();
  fall_back(state);
  state.playback.go_to(recorded_ ? recorded_->second : 0);
}

std::optional<Worker::JobProgress> Session::slow_job() const {
  std::optional<Worker::JobProgress> job_progress = worker_.job_progress();
  if (!job_progress || job_progress->elapsed < std::chrono::milliseconds(300)) return std::nullopt;
  if (*job_progress->task == '\0') job_progress->task = "Working";
  return job_progress;
}

}  // namespace warpwalk
