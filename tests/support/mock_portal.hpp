// A private session bus, on which a test simulates the desktop's file dialog.
#pragma once

#include <gio/gio.h>

#include "tests/support/process.hpp"

namespace warpwalk {

class MockPortal {
 public:
  /// The bus has no portal until `serve` is called.
  MockPortal();
  MockPortal(const MockPortal&) = delete;
  MockPortal& operator=(const MockPortal&) = delete;
  ~MockPortal();

  const std::string& address() const { return address_; }
  void serve();
  /// Waits for a request, and returns its method and arguments as text.
  std::string next_request();
  /// Answers the last request. An empty `path` cancels it.
  void answer(const std::string& path);

 private:
  Scratch scratch_;
  Process daemon_;
  std::string address_;
  GDBusConnection* bus_ = nullptr;
  GAsyncQueue* calls_ = g_async_queue_new_full(g_object_unref);
  std::string caller_;
  std::string handle_;
};

}  // namespace warpwalk
