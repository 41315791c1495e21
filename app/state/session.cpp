// Passes orders to the worker, and its news to the state.
#include "app/state/session.hpp"

#include "gpu/runtime/error.hpp"

namespace warpwalk {
namespace {

std::string message_of(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::bad_alloc&) {
    return out_of_host_memory;
  } catch (const std::exception& caught) {
    return caught.what();
  }
}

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
      if (state.notice && state.notice->is_error) state.notice.reset();
      if (!notes.empty() && (outline() == nullptr || notes != outline()->notes))
        state.notice = {joined(notes)};
    }
    board_ = std::move(*news.board);
  }
  for (const auto& result : news.results) result(state);
  for (const Worker::Failure& failure : news.failures) {
    if (outline() == nullptr) std::rethrow_exception(failure.error);
    if (failure.spec == state.spec) fall_back(state);
    state.notice = {message_of(failure.error), true};
  }
  return news.board || !news.results.empty() || !news.failures.empty();
}

void Session::end_frame(const State& state) {
  order_.spec = state.spec;
  order_.step = state.playback.wanted();
  worker_.submit(std::exchange(order_, {}));
}

void Session::fall_back(State& state) const {
  const Spec shown = outline() != nullptr ? board_.spec : Spec{state.spec.lab};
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
}

std::optional<Worker::Labour> Session::long_labour() const {
  std::optional<Worker::Labour> labour = worker_.labour();
  if (!labour || labour->elapsed < std::chrono::milliseconds(300)) return std::nullopt;
  if (*labour->task == '\0') labour->task = "Working";
  return labour;
}

bool Session::is_light() const {
  return outline()->settings.whole("size") <=
         (device().backend() == Backend::cuda ? 1 << 24 : 1 << 16);
}

}  // namespace warpwalk
