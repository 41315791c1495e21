// Does what a user's host function asks of its `Run`, once it has checked that this can be done.
#pragma once

#include "app/sources/own/channel.hpp"
#include "gpu/kernel/recorder.hpp"
#include "gpu/model/timeline.hpp"

namespace warpwalk {

/// Gives the answer. Throws `BadInput` for a mistake in the code, and `Disconnected` for nonsense.
Message handle_request(Topic topic, Message& request, Recorder& recorder, const Timeline& timeline);

}  // namespace warpwalk
