// Passes orders to the worker, and its news to the state.
#include "app/state/session.hpp"

#include "gpu/runtime/error.hpp"

namespace warpwalk {
namespace {

std::string joined(const std::vector<std::string>& sentences) {
  std::string text;
  for (const std::string& sentence : sentences) text += (text.empty() ? "" : " ") + sentence;
  return text;
}

}  // namespace

bool Session::begin_frame(State& state) {
  Worker::News news = worker_.collect();
  if (news.board) {
    const std::vector<std::string>& notes = news.board->outline->notes;
    if (news.board->spec != board_.spec) {
      if (state.notice && state.notice->is_error && !news.board->spec.dormant) state.notice.reset();
      // A recording that is still being written would have a new note each time.
      const bool has_grown =
          board_.spec.lab == news.board->spec.lab && board_.spec.lab->is_recording();
      if (!notes.empty() && !has_grown && (outline() == nullptr || notes != outline()->notes))
        state.notice = {joined(notes)};
    }
    board_ = std::move(*news.board);
  }
  for (const auto& result : news.results) result(state);
  for (const Worker::Failure& failure : news.failures) {
    try {
      std::rethrow_exception(failure.error);
    } catch (const DeviceLost&) {
      throw;
    } catch (const std::exception& error) {
      const bool is_wanted = failure.spec == state.spec;
      // With no good run of the user's code to go back to, its input is shown beside the errors.
      if (is_wanted && state.spec.lab->origin == Lab::Origin::own && !state.spec.dormant &&
          dynamic_cast<const BadInput*>(&error) != nullptr && !shows_file_of(state.spec)) {
        state.spec.dormant = true;
      } else if (outline() == nullptr) {
        throw;
      } else if (is_wanted) {
        fall_back(state);
      }
      state.complain(error);
    }
  }
  return news.board || !news.results.empty() || !news.failures.empty();
}

void Session::end_frame(const State& state) {
  order_.spec = state.spec;
  order_.step = state.playback.wanted();
  worker_.submit(std::exchange(order_, {}));
}

bool Session::shows_file_of(const Spec& spec) const {
  return outline() != nullptr && board_.spec.lab->source() == spec.lab->source();
}

void Session::fall_back(State& state) const {
  const Spec shown =
      outline() != nullptr
          ? board_.spec
          : Spec{.lab = state.spec.lab, .dormant = state.spec.lab->origin == Lab::Origin::own};
  if (shows_file_of(state.spec)) {
    // A step that was chosen meanwhile is still wanted, unless it is what failed.
    state.playback.go_to(state.spec == shown ? board_.step : state.playback.wanted());
    if (state.opened == state.spec.lab) state.opened = shown.lab;
    state.spec = shown;
    return;
  }
  // The lab that is left must not be parked with the spec that failed.
  state.spec =
      state.parked.contains(state.spec.lab) ? state.parked[state.spec.lab] : Spec{state.spec.lab};
  state.switch_to(*shown.lab);
  state.spec = shown;
  state.playback.go_to(board_.step);
}

void Session::cancel(State& state) {
  worker_.abandon();
  fall_back(state);
  state.playback.go_to(board_.step);
}

std::optional<Worker::Labour> Session::long_labour() const {
  std::optional<Worker::Labour> labour = worker_.labour();
  if (!labour || labour->elapsed < std::chrono::milliseconds(300)) return std::nullopt;
  if (*labour->task == '\0') labour->task = "Working";
  return labour;
}

bool Session::is_light() const {
  const bool is_quick =
      device().backend() == Backend::cuda && outline()->lab->origin != Lab::Origin::own;
  return outline()->saved != nullptr ||
         outline()->settings.whole("size") <= (is_quick ? 1 << 24 : 1 << 16);
}

}  // namespace warpwalk
