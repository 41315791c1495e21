// The messages between Warpwalk and the process that runs a user's code.
#pragma once

#include <cstring>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace warpwalk {

enum class Topic : std::uint8_t {
  // To the guest.
  record,   ///< Run the host function. This aborts one that is running.
  execute,  ///< Run one stage on these buffers.
  answer,   ///< The answer to the guest's last request.
  // From the guest.
  executed,
  recorded,
  failed,
  // The guest's requests: one for each function of `Recorder`.
  number,
  text,
  find,
  declare,
  length,
  width,
  set_width,
  name_values,
  resize,
  release,
  swap,
  read,
  phase,
  annotate,
  unordered,
  launch,
  call
};

/// The other process has ended, or has sent an invalid message.
struct Disconnected : std::runtime_error {
  Disconnected() : std::runtime_error("The other process has ended.") {}
};

/// Both processes run the same program, so values are sent as raw bytes.
class Message {
 public:
  Message() = default;
  template <class... Values>
  explicit Message(Topic topic, const Values&... values) {
    put(topic);
    (put(values), ...);
  }

  template <class T>
  void put(const T& value) {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>);
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  template <class T>
  void put(const std::vector<T>& values) {
    char* to = room(values.size() * sizeof(T));
    if (!values.empty()) std::memcpy(to, values.data(), values.size() * sizeof(T));
  }
  void put(const std::string& text) { text.copy(room(text.size()), text.size()); }
  void put(const char* text) { put(std::string(text)); }
  /// Appends a block of bytes, which the caller must fill immediately.
  char* room(std::size_t size) {
    put(size);
    bytes.resize(bytes.size() + size);
    return bytes.data() + bytes.size() - size;
  }

  template <class T>
  T take() {
    T value;
    std::memcpy(&value, next(sizeof value).data(), sizeof value);
    return value;
  }
  std::string_view take_block() { return next(take<std::size_t>()); }
  std::string take_text() { return std::string(take_block()); }
  template <class T>
  std::vector<T> take_list() {
    const std::string_view block = take_block();
    std::vector<T> values(block.size() / sizeof(T));
    if (!values.empty()) std::memcpy(values.data(), block.data(), values.size() * sizeof(T));
    return values;
  }

  std::string bytes;

 private:
  std::string_view next(std::size_t size) {
    if (size > bytes.size() - taken_) throw Disconnected();
    taken_ += size;
    return std::string_view(bytes).substr(taken_ - size, size);
  }

  std::size_t taken_ = 0;
};

/// Owns one end of a socket.
class Channel {
 public:
  explicit Channel(int descriptor) : descriptor_(descriptor) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  /// If set, it is called at intervals while this end waits for the other.
  std::function<void()> while_waiting;

  void send(const Message& message) const;
  Message receive() const;

 private:
  void transfer(char* bytes, std::size_t size, bool sending) const;

  int descriptor_;
};

}  // namespace warpwalk
