// Sends each message with a length prefix. A wait can be ended by `while_waiting`.
#include "app/sources/own/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace warpwalk {

Channel::~Channel() { close(descriptor_); }

void Channel::transfer(char* bytes, std::size_t size, bool sending) const {
  constexpr int poll_ms = 20;
  while (size > 0) {
    const ssize_t moved = sending ? ::send(descriptor_, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL)
                                  : recv(descriptor_, bytes, size, MSG_DONTWAIT);
    if (moved == 0 || (moved < 0 && errno != EAGAIN && errno != EINTR)) throw Disconnected();
    if (moved > 0) {
      bytes += moved;
      size -= moved;
      continue;
    }
    pollfd wanted{descriptor_, static_cast<short>(sending ? POLLOUT : POLLIN), 0};
    if (poll(&wanted, 1, while_waiting ? poll_ms : -1) == 0) while_waiting();
  }
}

void Channel::send(const Message& message) const {
  std::size_t size = message.bytes.size();
  transfer(reinterpret_cast<char*>(&size), sizeof size, true);
  transfer(const_cast<char*>(message.bytes.data()), size, true);
}

Message Channel::receive() const {
  constexpr std::size_t most_bytes = std::size_t{2} << 30;
  std::size_t size = 0;
  transfer(reinterpret_cast<char*>(&size), sizeof size, false);
  if (size > most_bytes) throw Disconnected();
  Message message;
  message.bytes.resize(size);
  transfer(message.bytes.data(), size, false);
  return message;
}

}  // namespace warpwalk
