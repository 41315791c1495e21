// Validates and executes the calls that a user's host function makes on its `Run`.
#pragma once

#include "app/sources/own/channel.hpp"
#include "gpu/kernel/recorder.hpp"
#include "gpu/model/timeline.hpp"

namespace warpwalk {

/// Returns the reply. Throws `BadInput` for a mistake in the code, and `Disconnected` for an
/// invalid message.
Message handle_request(Topic topic, Message& request, Recorder& recorder, const Timeline& timeline);

}  // namespace warpwalk
