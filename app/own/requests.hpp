// Does what a user's host function asks of its `Run`, once it has checked that this can be done.
#pragma once

#include "app/own/channel.hpp"
#include "gpu/timeline/script.hpp"

namespace warpwalk {

/// Gives the answer. Throws `BadInput` for a mistake in the code, and `Hangup` for nonsense.
Message grant(Topic topic, Message& request, Recorder& recorder, const Script& script);

}  // namespace warpwalk
