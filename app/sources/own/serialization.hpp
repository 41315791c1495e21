// How types, launches and their results are packed into messages. Each `take_` undoes a `put_`.
#pragma once

#include "app/sources/own/channel.hpp"
#include "gpu/replay/executor.hpp"

namespace warpwalk {

void put_type(Message& message, const ElementType& type);
/// Throws `BadInput` for a type that the views cannot read.
ElementType take_type(Message& message);

/// A stage, its probe, and the buffers that it uses.
void put_launch(Message& message, Device& device, const Timeline& timeline, const NativeCall& call,
                const Probe& probe, Store& store);
/// `timeline` must be empty, and must be the one that `store` was constructed with.
void take_launch(Message& message, Device& device, Timeline& timeline, NativeCall& call,
                 Probe& probe, Store& store);

/// The observation, and the buffers that the stage may have written.
void put_outcome(Message& message, Device& device, const Timeline& timeline, const NativeCall& call,
                 const Observation& seen, Store& store);
/// Throws `Disconnected` for an impossible result: the user's code may have corrupted the guest.
Observation take_outcome(Message& message, Device& device, const Timeline& timeline,
                         const NativeCall& call, const Probe& probe, Store& store);

}  // namespace warpwalk
