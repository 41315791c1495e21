// The interface that a variant's host function uses. It serves both back ends, and compiles
// quickly.
#pragma once

#include "gpu/device/launch.hpp"
#include "gpu/model/element.hpp"

namespace warpwalk {

class Device;

/// A library step, given the address of each of its arguments.
using LibraryCall = void (*)(Device&, void** arguments);

/// The launch configuration, as in `<<<...>>>`. Only a kernel on raw pointers sets `shared_bytes`.
struct Shape {
  Extent grid;
  Extent block;
  int shared_bytes = 0;
  Place place;  ///< The line of the launch, if the variant chose the grid itself.
};

/// A kernel compiled to run at full speed, and supervised. A kernel on raw pointers has only
/// `plain`.
struct KernelCode {
  const void* plain = nullptr;
  const void* traced = nullptr;
  /// The mangled name of its `machine::Kernel`, by which its entry in the PTX is found.
  const char* type_name = nullptr;
};

/// One argument of a launch. It names a buffer, never an address, so the launch can be replayed.
struct Argument {
  enum class Kind : std::uint8_t { value, input, output, shared };

  Kind kind = Kind::value;
  int buffer = -1;
  int length = 0;
  double number = 0;  ///< A plain number's value, for captions.
  alignas(8) unsigned char bytes[48] = {};
};

/// What the entry point of plain CUDA takes for a span, a shared array or a pointer.
struct ArrayArgument {
  void* data;  ///< Null for a shared array.
  int size;
  int shared_offset;  ///< In bytes, from the start of the launch's dynamic shared memory.
};

class Recorder {
 public:
  virtual ~Recorder() = default;

  virtual double number(const char* setting, int index) const = 0;
  virtual const char* text(const char* setting) const = 0;

  /// The buffer with this name, or -1 if there is none of this type.
  virtual int find(const char* name, const ElementType& type) const = 0;
  virtual int declare(const char* name, const ElementType& type, Role role, bool shared) = 0;
  virtual int length(int buffer) const = 0;
  virtual int width(int buffer) const = 0;
  virtual void set_width(int buffer, int cells) = 0;
  virtual void name_values(int buffer, const char* names) = 0;
  virtual void resize(int buffer, int length) = 0;
  virtual void release(int buffer) = 0;
  virtual void swap_buffers(int first, int second) = 0;
  virtual void read(int buffer, int cell, void* value) = 0;

  virtual void phase(const char* title, long long number) = 0;
  /// Attaches a named number to the following stages.
  virtual void annotate(const char* name, int value) = 0;
  virtual void next_is_unordered() = 0;
  virtual void launch(const char* name, KernelCode code, Shape shape, const Argument* arguments,
                      int count) = 0;
  virtual void call(const char* name, LibraryCall library, Place place, const Argument* arguments,
                    int count) = 0;
};

/// The host's handle to an array in global memory. A kernel receives it as a `Span`.
template <class T>
class Buffer {
 public:
  Buffer(const Recorder& recorder, int id) : recorder_(&recorder), id_(id) {}

  int id() const { return id_; }
  int size() const { return recorder_->length(id_); }
  /// The number of cells in a row of a picture. It is 0 for any other buffer.
  int width() const { return recorder_->width(id_); }

 private:
  const Recorder* recorder_;
  int id_;
};

/// The host's request for an array in each block's shared memory. A kernel receives a `Shared`.
template <class T>
struct SharedArray {
  int id;
  int length;
};

}  // namespace warpwalk
