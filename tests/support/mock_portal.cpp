// Speaks the FileChooser and Request interfaces of the XDG desktop portal.
#include "tests/support/mock_portal.hpp"

namespace warpwalk {
namespace {

/// It names no service folders, so the bus never starts the real portal.
constexpr const char* bus_configuration = R"(<busconfig><type>session</type>
<listen>unix:tmpdir=/tmp</listen><policy context="default">
<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>)";

}  // namespace

MockPortal::MockPortal()
    : daemon_({"dbus-daemon", "--print-address", "--config-file",
               scratch_.write("bus.conf", bus_configuration)}) {
  if (!eventually([&] { return daemon_.output().ends_with('\n'); }))
    throw std::runtime_error("dbus-daemon did not start: " + daemon_.errors());
  address_ = trim(daemon_.output());
}

MockPortal::~MockPortal() {
  if (bus_ != nullptr) g_dbus_connection_close_sync(bus_, nullptr, nullptr);
  g_clear_object(&bus_);
  g_async_queue_unref(calls_);
}

void MockPortal::serve() {
  bus_ = g_dbus_connection_new_for_address_sync(
      address_.c_str(),
      GDBusConnectionFlags(G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT |
                           G_DBUS_CONNECTION_FLAGS_MESSAGE_BUS_CONNECTION),
      nullptr, nullptr, nullptr);
  const GDBusMessageFilterFunction take_calls = [](GDBusConnection* /*bus*/, GDBusMessage* message,
                                                   gboolean incoming,
                                                   void* calls) -> GDBusMessage* {
    if (incoming == FALSE ||
        g_dbus_message_get_message_type(message) != G_DBUS_MESSAGE_TYPE_METHOD_CALL)
      return message;
    g_async_queue_push(static_cast<GAsyncQueue*>(calls), message);
    return nullptr;
  };
  g_dbus_connection_add_filter(bus_, take_calls, calls_, nullptr);
  g_variant_unref(g_dbus_connection_call_sync(
      bus_, "org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus", "RequestName",
      g_variant_new("(su)", "org.freedesktop.portal.Desktop", 0), nullptr, G_DBUS_CALL_FLAGS_NONE,
      -1, nullptr, nullptr));
}

std::string MockPortal::next_request() {
  g_autoptr(GDBusMessage) call =
      static_cast<GDBusMessage*>(g_async_queue_timeout_pop(calls_, 30'000'000));
  if (call == nullptr) return "no request";
  GVariant* arguments = g_dbus_message_get_body(call);
  if (arguments == nullptr) return g_dbus_message_get_member(call);
  g_autoptr(GVariant) options = g_variant_get_child_value(arguments, 2);
  const char* token = "";
  g_variant_lookup(options, "handle_token", "&s", &token);
  caller_ = g_dbus_message_get_sender(call);
  std::string sender = caller_.substr(1);
  std::ranges::replace(sender, '.', '_');
  handle_ = fmt::format("/org/freedesktop/portal/desktop/request/{}/{}", sender, token);
  g_autoptr(GDBusMessage) reply = g_dbus_message_new_method_reply(call);
  g_dbus_message_set_body(reply, g_variant_new("(o)", handle_.c_str()));
  g_dbus_connection_send_message(bus_, reply, G_DBUS_SEND_MESSAGE_FLAGS_NONE, nullptr, nullptr);
  g_autofree char* text = g_variant_print(arguments, FALSE);
  return fmt::format("{}{}", g_dbus_message_get_member(call), text);
}

void MockPortal::answer(const std::string& path) {
  g_autofree char* uri = g_filename_to_uri(path.empty() ? "/" : path.c_str(), nullptr, nullptr);
  g_dbus_connection_emit_signal(
      bus_, caller_.c_str(), handle_.c_str(), "org.freedesktop.portal.Request", "Response",
      g_variant_new_parsed("(%u, {'uris': <[%s]>})", path.empty() ? 1U : 0U, uri), nullptr);
}

}  // namespace warpwalk
