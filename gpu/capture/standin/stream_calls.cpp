// The calls for streams, events and host callbacks. All earlier work is always complete.
#include <algorithm>
#include <cstring>

#include "gpu/capture/standin/device.hpp"
#include "gpu/capture/standin/runtime.hpp"

using namespace warpwalk::standin;

namespace {

Event& event_at(Runtime& self, cudaEvent_t handle) {
  const auto found = self.context.events.find(handle);
  if (found != self.context.events.end()) return found->second;
  throw CallError(cudaErrorInvalidResourceHandle,
                  "The event does not exist. Make it with cudaEventCreate, and destroy it only "
                  "after its last use.");
}

cudaError_t create_stream(const char* name, cudaStream_t* stream, unsigned flags, int priority) {
  return serve(name, Needs::device, [&](Runtime& self) {
    check_flags(flags <= cudaStreamNonBlocking, "cudaStreamDefault or cudaStreamNonBlocking");
    result_at(stream) = self.new_handle<cudaStream_t>();
    self.context.streams[*stream] = {flags, std::clamp(priority, greatest_stream_priority, 0)};
  });
}

cudaError_t create_event(const char* name, cudaEvent_t* event, unsigned flags) {
  return serve(name, Needs::device, [&](Runtime& self) {
    const bool is_timed = (flags & cudaEventDisableTiming) == 0;
    check_flags(flags < (is_timed ? 1 : 2) * cudaEventInterprocess, "cudaEventDefault");
    result_at(event) = self.new_handle<cudaEvent_t>();
    self.context.events[*event] = {.is_timed = is_timed};
  });
}

/// Calls back after the lock is released, with the fault that the stream has had.
cudaError_t call_back(const char* name, cudaStream_t stream, bool has_function, unsigned flags,
                      const std::function<void(cudaError_t)>& callback) {
  cudaError_t fault = cudaSuccess;
  const cudaError_t error = serve(name, Needs::device, [&](Runtime& self) {
    self.stream(stream);
    check_flags(flags == 0, "0");
    if (!has_function)
      throw CallError(cudaErrorInvalidValue, "The function is null. Pass the one to call.");
    self.flush_printed();
    fault = self.context.fault;
  });
  if (error == cudaSuccess) callback(fault);
  return error;
}

}

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return create_stream(__func__, stream, 0, 0); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return create_stream(__func__, stream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return create_stream(__func__, stream, flags, priority);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    self.stream(stream);
    if (address_of(stream) <= address_of(cudaStreamPerThread))
      throw CallError(cudaErrorInvalidResourceHandle,
                      "That is the default stream. Destroy only those from cudaStreamCreate.");
    self.context.streams.erase(stream);
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return serve(__func__, Needs::results, [&](Runtime& self) { self.stream(stream); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return serve(__func__, Needs::results, [&](Runtime& self) { self.stream(stream); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return serve(__func__, Needs::device,
               [&](Runtime& self) { result_at(flags) = self.stream(stream).flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return serve(__func__, Needs::device,
               [&](Runtime& self) { result_at(priority) = self.stream(stream).priority; });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return serve(__func__, Needs::device, [&](Runtime&) {
    if (least != nullptr) *least = 0;
    if (greatest != nullptr) *greatest = greatest_stream_priority;
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    self.stream(stream);
    event_at(self, event);
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  return call_back(__func__, stream, callback != nullptr, flags,
                   [&](cudaError_t fault) { callback(stream, fault, data); });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return call_back(__func__, stream, function != nullptr, 0, [&](cudaError_t fault) {
    if (fault == cudaSuccess) function(data);
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return create_event(__func__, event, 0); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return create_event(__func__, event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    event_at(self, event);
    self.context.events.erase(event);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    self.stream(stream);
    event_at(self, event).recorded = Clock::now();
  });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned /*flags*/) {
  return cudaEventRecord(event, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return serve(__func__, Needs::results, [&](Runtime& self) { event_at(self, event); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return serve(__func__, Needs::results, [&](Runtime& self) { event_at(self, event); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    const auto time_of = [&](cudaEvent_t handle) {
      const Event& event = event_at(self, handle);
      if (event.is_timed && event.recorded) return *event.recorded;
      throw CallError(cudaErrorInvalidResourceHandle,
                      event.is_timed
                          ? "An event has not been recorded. Call cudaEventRecord on both first."
                          : "An event keeps no time. Make it without cudaEventDisableTiming.");
    };
    result_at(milliseconds) =
        std::chrono::duration<float, std::milli>(time_of(end) - time_of(start)).count();
  });
}

// NOLINTBEGIN(readability-identifier-naming)

WARPWALK_EXPORT cudaError_t cudaEventElapsedTime_v2(float* milliseconds, cudaEvent_t start,
                                                    cudaEvent_t end) {
  return cudaEventElapsedTime(milliseconds, start, end);
}

WARPWALK_EXPORT cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return answer(__func__, id, address_of(stream));
}

WARPWALK_EXPORT cudaError_t cudaStreamGetDevice(cudaStream_t /*stream*/, int* device) {
  return answer(__func__, device, 0);
}

WARPWALK_EXPORT cudaError_t cudaStreamSetAttribute(cudaStream_t stream, int attribute,
                                                   const Stream::Attribute* value) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    self.stream(stream).attributes[attribute] = result_at(value);
  });
}

WARPWALK_EXPORT cudaError_t cudaStreamGetAttribute(cudaStream_t stream, int attribute,
                                                   Stream::Attribute* value) {
  return serve(__func__, Needs::device, [&](Runtime& self) {
    result_at(value) = self.stream(stream).attributes[attribute];
  });
}

WARPWALK_EXPORT cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return serve(__func__, Needs::device,
               [&](Runtime& self) { self.stream(to).attributes = self.stream(from).attributes; });
}

// Libraries ask whether a stream is being captured into a graph. None ever is.
WARPWALK_EXPORT cudaError_t cudaStreamIsCapturing(cudaStream_t /*stream*/, int* status) {
  return answer(__func__, status, 0);
}

WARPWALK_EXPORT cudaError_t cudaStreamGetCaptureInfo(cudaStream_t /*stream*/, int* status) {
  return answer(__func__, status, 0);
}

WARPWALK_EXPORT cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t /*stream*/, int* status) {
  return answer(__func__, status, 0);
}

WARPWALK_EXPORT cudaError_t cudaThreadExchangeStreamCaptureMode(int* mode) {
  thread_local int current = 0;
  return serve(__func__, Needs::nothing, [&](Runtime&) { std::swap(result_at(mode), current); });
}

// NOLINTEND(readability-identifier-naming)
