// Only built-in variants call the recorder directly. A user's calls are validated here first.
#include "app/sources/own/requests.hpp"

#include <fmt/core.h>

#include "app/sources/own/serialization.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

constexpr int most_own_cells = 1 << 24;
constexpr std::size_t most_own_buffers = 256;
constexpr std::size_t most_own_launches = 10'000;

class GuestRequest {
 public:
  GuestRequest(Message& message, Recorder& recorder, const Timeline& timeline)
      : message_(message), recorder_(recorder), timeline_(timeline) {}

  Message handle_request(Topic topic) {
    Message answer(Topic::answer);
    switch (topic) {
      case Topic::number: {
        const std::string setting = message_.take_text();
        answer.put(recorder_.number(setting.c_str(), message_.take<int>()));
        break;
      }
      case Topic::text:
        answer.put(recorder_.text(message_.take_text().c_str()));
        break;
      case Topic::find: {
        const std::string name = message_.take_text();
        answer.put(recorder_.find(name.c_str(), take_type(message_)));
        break;
      }
      case Topic::declare:
        answer.put(declare());
        break;
      case Topic::length:
        answer.put(recorder_.length(require_allocated(message_.take<int>())));
        break;
      case Topic::width:
        answer.put(recorder_.width(require_global(message_.take<int>())));
        break;
      case Topic::read: {
        const int buffer = require_allocated(message_.take<int>());
        recorder_.read(buffer, message_.take<int>(),
                       answer.room(timeline_.buffers[buffer].type.size));
        break;
      }
      case Topic::phase: {
        const std::string title = message_.take_text();
        recorder_.phase(title.c_str(), message_.take<long long>());
        break;
      }
      case Topic::annotate: {
        const std::string name = message_.take_text();
        recorder_.annotate(name.c_str(), message_.take<int>());
        break;
      }
      case Topic::unordered:
        recorder_.next_is_unordered();
        break;
      case Topic::launch:
      case Topic::call:
        launch(topic);
        break;
      default:
        change(topic, require_global(message_.take<int>()));
    }
    return answer;
  }

 private:
  int require_global(int buffer) const {
    if (buffer >= 0 && buffer < std::ssize(timeline_.buffers) && !timeline_.buffers[buffer].shared)
      return buffer;
    if (buffer != -1) throw Disconnected();
    std::vector<std::string> inputs;
    for (const BufferInfo& info : std::span(timeline_.buffers).first(timeline_.initial.size()))
      inputs.push_back(fmt::format("\"{}\", of {}", info.name, info.type.name));
    throw BadInput(fmt::format(
        "run.input asks for a name or a type that no input has. There is {}.", listed(inputs)));
  }

  int require_allocated(int buffer) const {
    if (recorder_.length(require_global(buffer)) != Content::absent) return buffer;
    throw BadInput(timeline_.buffers[buffer].name + " is used after it was released.");
  }

  int declare() {
    const std::string name = message_.take_text();
    const auto role = message_.take<Role>();
    const bool shared = message_.take<unsigned char>() != 0;
    const ElementType type = take_type(message_);
    if (name.empty() || name.size() > 60) throw BadInput("A buffer’s name has 1 to 60 letters.");
    if (!suits(role, type) || (shared && role > Role::tags && role != Role::order))
      throw BadInput(fmt::format("{} holds {}, which does not suit its role.", name, type.name));
    if (timeline_.buffers.size() >= most_own_buffers)
      throw BadInput(fmt::format(
          "It has more than {} buffers. Is one allocated in an endless loop?", most_own_buffers));
    return recorder_.declare(name.c_str(), type, role, shared);
  }

  void change(Topic topic, int buffer) {
    if (topic == Topic::name_values)
      return recorder_.name_values(buffer, message_.take_text().c_str());
    if (topic == Topic::release) return recorder_.release(buffer);
    const int number = message_.take<int>();
    if (topic == Topic::set_width)
      return recorder_.set_width(buffer, std::clamp(number, 0, most_own_cells));
    if (topic == Topic::swap &&
        same_layout(timeline_.buffers[buffer].type, timeline_.buffers[require_global(number)].type))
      return recorder_.swap_buffers(buffer, number);
    if (topic != Topic::resize) throw Disconnected();
    if (number < 0 || number > most_own_cells)
      throw BadInput(fmt::format("{} cannot have {} cells: your own buffers have 0 to {}.",
                                 timeline_.buffers[buffer].name, format_count(number),
                                 format_count(most_own_cells)));
    recorder_.resize(buffer, number);
  }

  void check(const Argument& argument) const {
    const int buffer = argument.buffer;
    const bool valid = argument.kind == Argument::Kind::value ? buffer == -1
                       : argument.kind == Argument::Kind::shared
                           ? buffer >= 0 && buffer < std::ssize(timeline_.buffers) &&
                                 timeline_.buffers[buffer].shared
                           : argument.kind <= Argument::Kind::output &&
                                 argument.length == recorder_.length(require_allocated(buffer));
    if (!valid) throw Disconnected();
  }

  void launch(Topic topic) {
    if (timeline_.stages.size() >= most_own_launches)
      throw BadInput(
          fmt::format("It makes more than {} launches. Is there an endless loop in start?",
                      format_count(most_own_launches)));
    const std::string name = message_.take_text();
    const auto arguments = message_.take_list<Argument>();
    const int count = static_cast<int>(arguments.size());
    for (const Argument& argument : arguments) {
      check(argument);
      if (argument.kind == Argument::Kind::shared &&
          std::ranges::count(arguments, argument.buffer, &Argument::buffer) > 1)
        throw BadInput(fmt::format("Two shared arrays of one launch are called {}.",
                                   timeline_.buffers[argument.buffer].name));
    }
    if (topic == Topic::call) {
      const auto library = message_.take<LibraryCall>();
      return recorder_.call(name.c_str(), library, message_.take<Place>(), arguments.data(), count);
    }
    const auto code = message_.take<KernelCode>();
    recorder_.launch(name.c_str(), code, message_.take<Shape>(), arguments.data(), count);
  }

  Message& message_;
  Recorder& recorder_;
  const Timeline& timeline_;
};

}  // namespace

Message handle_request(Topic topic, Message& request, Recorder& recorder,
                       const Timeline& timeline) {
  return GuestRequest(request, recorder, timeline).handle_request(topic);
}

}  // namespace warpwalk
