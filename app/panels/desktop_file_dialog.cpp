// Calls libportal on a thread with its own GLib main context.
#include "app/panels/desktop_file_dialog.hpp"

#include <libportal/portal.h>

namespace warpwalk {
namespace {

std::optional<std::filesystem::path> first_path(GVariant* reply) {
  g_autofree const char** uris = nullptr;
  if (g_variant_lookup(reply, "uris", "^a&s", &uris) == FALSE || uris[0] == nullptr)
    return std::nullopt;
  g_autoptr(GFile) file = g_file_new_for_uri(uris[0]);
  const char* path = g_file_peek_path(file);
  return path != nullptr ? std::optional<std::filesystem::path>(path) : std::nullopt;
}

DesktopFileDialog::Answer ask_portal(const std::string& title, const std::string& folder,
                                     const std::string& suggested, const std::stop_token& stop) {
  g_autoptr(GMainContext) context = g_main_context_new();
  [[maybe_unused]] g_autoptr(GMainContextPusher) pusher = g_main_context_pusher_new(context);
  // libportal aborts if there is no session bus.
  g_autoptr(GDBusConnection) bus = g_bus_get_sync(G_BUS_TYPE_SESSION, nullptr, nullptr);
  if (bus == nullptr) return {};
  g_dbus_connection_set_exit_on_close(bus, FALSE);

  g_autoptr(XdpPortal) portal = xdp_portal_new();
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GAsyncResult) result = nullptr;
  const GAsyncReadyCallback keep = [](GObject* /*portal*/, GAsyncResult* ready, void* to) {
    g_set_object(static_cast<GAsyncResult**>(to), ready);
  };
  if (suggested.empty()) {
    xdp_portal_open_file(portal, nullptr, title.c_str(), nullptr, nullptr, nullptr,
                         XDP_OPEN_FILE_FLAG_NONE, cancellable, keep, &result);
  } else {
    xdp_portal_save_file(portal, nullptr, title.c_str(), suggested.c_str(), folder.c_str(), nullptr,
                         nullptr, nullptr, nullptr, XDP_SAVE_FILE_FLAG_NONE, cancellable, keep,
                         &result);
  }
  const std::stop_callback interrupt(stop, [&] { g_main_context_wakeup(context); });
  while (result == nullptr && !stop.stop_requested()) g_main_context_iteration(context, TRUE);
  if (result == nullptr) {
    g_cancellable_cancel(cancellable);
    g_dbus_connection_flush_sync(bus, nullptr, nullptr);
    return {true};
  }

  g_autoptr(GError) error = nullptr;
  g_autoptr(GVariant) reply = suggested.empty()
                                  ? xdp_portal_open_file_finish(portal, result, &error)
                                  : xdp_portal_save_file_finish(portal, result, &error);
  // A dialog that the user closes gives an I/O error, and a missing portal gives a D-Bus error.
  if (reply == nullptr) return {error->domain != G_DBUS_ERROR};
  return {true, first_path(reply)};
}

}  // namespace

bool DesktopFileDialog::may_exist() {
  const char* desktop = g_getenv("XDG_CURRENT_DESKTOP");
  return desktop != nullptr && *desktop != '\0';
}

DesktopFileDialog::DesktopFileDialog(std::string title, const std::filesystem::path& folder,
                                     std::string suggested, std::function<void()> answered) {
  std::promise<Answer> promise;
  answer_ = promise.get_future();
  thread_ = std::jthread([title = std::move(title), folder = folder.string(),
                          suggested = std::move(suggested), answered = std::move(answered),
                          promise = std::move(promise)](const std::stop_token& stop) mutable {
    // D-Bus carries only valid UTF-8.
    g_autofree char* name = g_utf8_make_valid(suggested.c_str(), -1);
    g_autofree char* heading = g_utf8_make_valid(title.c_str(), -1);
    promise.set_value(ask_portal(heading, folder, name, stop));
    answered();
  });
}

std::optional<DesktopFileDialog::Answer> DesktopFileDialog::answer() const {
  if (answer_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return std::nullopt;
  return answer_.get();
}

}  // namespace warpwalk
