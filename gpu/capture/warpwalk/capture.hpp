// Saves a program's buffers, step by step, in a file that `warpwalk FILE.wwk` opens.
//
//   warpwalk::Capture capture("sort.wwk");
//   capture.watch("keys", device_keys, n);
//   capture.step("input");
//   my_kernel<<<blocks, threads>>>(device_keys, n);
//   capture.step("after my_kernel");
//
// This is C++11, with nothing to link. It reaches the GPU under nvcc, or after <cuda_runtime.h>;
// otherwise it saves host data alone. Define WARPWALK_CAPTURE_OFF to have it do nothing.
// It never throws and never ends the program: its own errors go to standard error.
// Warpwalk's manual describes every call, and the file's format. MIT licence.
#ifndef WARPWALK_CAPTURE_HPP
#define WARPWALK_CAPTURE_HPP

// Below, std::min and std::max are in parentheses, because <windows.h> defines both as macros.
#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

// The three builds have a namespace each, so that files which disagree fail to link.
#if defined(WARPWALK_CAPTURE_OFF)
#define WARPWALK_CAPTURE_BUILD capture_off
#elif defined(__CUDACC__) || defined(CUDART_VERSION)
#include <cuda_runtime_api.h>

#include <thread>
#define WARPWALK_CAPTURE_CUDA
#define WARPWALK_CAPTURE_BUILD capture_with_cuda
#else
#define WARPWALK_CAPTURE_BUILD capture_on_host
#endif

struct CUstream_st;  // A cudaStream_t points to this.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): these are CUDA's names.
struct __half;
struct __half2;
struct __nv_bfloat16;
struct __nv_bfloat162;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace warpwalk {

/// The file's framing. It is not part of this header's interface.
namespace wwk {

constexpr std::uint32_t version = 1;
constexpr std::size_t piece_bytes = std::size_t{16} << 20;

/// zlib's CRC-32, continued from `crc`, eight bytes at a time.
inline std::uint32_t crc32(std::uint32_t crc, const void* data, std::size_t size) {
  static const std::vector<std::uint32_t> table = [] {
    std::vector<std::uint32_t> made(std::size_t{8} * 256);
    for (std::uint32_t at = 0; at < made.size(); ++at) {
      std::uint32_t entry = at < 256 ? at : made[at - 256];
      for (int bit = 0; bit < 8; ++bit) entry = entry >> 1 ^ ((entry & 1) != 0 ? 0xEDB88320U : 0);
      made[at] = entry;
    }
    return made;
  }();
  const std::uint32_t* t = table.data();
  const unsigned char* b = static_cast<const unsigned char*>(data);
  crc = ~crc;
  for (; size >= 8; size -= 8, b += 8) {
    crc = t[1792 + ((crc ^ b[0]) & 255)] ^ t[1536 + ((crc >> 8 ^ b[1]) & 255)] ^
          t[1280 + ((crc >> 16 ^ b[2]) & 255)] ^ t[1024 + (crc >> 24 ^ b[3])] ^ t[768 + b[4]] ^
          t[512 + b[5]] ^ t[256 + b[6]] ^ t[b[7]];
  }
  for (; size > 0; --size) crc = crc >> 8 ^ t[(crc ^ *b++) & 255];
  return ~crc;
}

/// A 64-bit hash, to find equal contents. The 32-bit checksum would collide too often.
inline std::uint64_t fingerprint(std::uint64_t hash, const char* data, std::size_t size) {
  const auto mix = [&hash](std::uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15ULL;
    hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93ULL;
    hash ^= hash >> 29;
  };
  std::uint64_t word = 0;
  for (; size >= 8; size -= 8, data += 8) {
    std::memcpy(&word, data, 8);
    mix(word);
  }
  for (; size > 0; --size) mix(static_cast<unsigned char>(*data++));
  return hash;
}

inline std::string little_endian(std::uint64_t number, int bytes) {
  std::string text;
  for (int byte = 0; byte < bytes; ++byte) text += static_cast<char>(number >> 8 * byte & 255);
  return text;
}

/// As a JSON string.
inline std::string quote(const std::string& text) {
  std::string json = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') json += '\\';
    json += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
  }
  return json + '"';
}

/// Appends chunks, and stores each content once.
class Writer {
 public:
  using Sink = std::function<void(const char* bytes, std::size_t size)>;
  /// Copies `count` cells from `first` on, or returns false.
  using Source = std::function<bool(std::size_t first, std::size_t count, char* to)>;

  explicit Writer(Sink sink) : sink_(std::move(sink)) {}

  void begin(const std::string& json) {
    put("WARPWALK" + little_endian(version, 4));
    text("HEAD", json);
  }

  void text(const char* kind, const std::string& json) {
    open(kind, json.size());
    put(json + little_endian(crc32(0, json.data(), json.size()), 4));
  }

  /// Returns where in the file the cells are, or 0 if `source` could not give them.
  std::uint64_t data(std::size_t cells, std::size_t cell_bytes, const Source& source) {
    const std::size_t batch = (std::max)(piece_bytes / cell_bytes, std::size_t{1});
    piece_.resize((std::min)(batch, cells) * cell_bytes);
    std::pair<std::uint64_t, std::uint64_t> key(std::uint64_t{cells} * cell_bytes, 1);
    for (std::size_t first = 0; first < cells; first += batch) {
      const std::size_t count = (std::min)(batch, cells - first);
      if (!source(first, count, piece_.data())) return 0;
      key.second = fingerprint(key.second, piece_.data(), count * cell_bytes);
    }
    if (stored_.count(key) > 0) return stored_[key];

    open("DATA", key.first);
    const std::uint64_t place = written_;
    std::uint32_t crc = 0;
    bool whole = true;
    for (std::size_t first = 0; first < cells; first += batch) {
      const std::size_t count = (std::min)(batch, cells - first);
      whole = whole && (cells <= batch || source(first, count, piece_.data()));
      crc = crc32(crc, piece_.data(), count * cell_bytes);
      put(piece_.data(), count * cell_bytes);
    }
    put(little_endian(crc, 4));
    return whole ? stored_[key] = place : 0;
  }

 private:
  void open(const char* kind, std::uint64_t size) {
    const std::string head = kind + little_endian(size, 8);
    put(head + little_endian(crc32(0, head.data(), head.size()), 4));
  }
  void put(const std::string& bytes) { put(bytes.data(), bytes.size()); }
  void put(const char* bytes, std::size_t size) {
    sink_(bytes, size);
    written_ += size;
  }

  Sink sink_;
  std::uint64_t written_ = 0;
  std::vector<char> piece_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint64_t> stored_;
};

}  // namespace wwk

inline namespace WARPWALK_CAPTURE_BUILD {

/// Describes and reads the watched memory. It is not part of this header's interface.
namespace capturing {

/// NumPy's name of a number's type.
template <class T>
std::string dtype_of() {
  using Plain = typename std::remove_cv<T>::type;
  if (std::is_same<Plain, bool>::value) return "|b1";
  if (std::is_same<Plain, __half>::value) return "<f2";
  if (std::is_same<Plain, __nv_bfloat16>::value) return "bfloat16";
  return std::string(std::is_floating_point<T>::value ? "<f"
                     : std::is_signed<T>::value       ? "<i"
                                                      : "<u") +
         std::to_string(sizeof(T));
}

template <class T>
auto count_parts(int) ->
    typename std::enable_if<std::is_arithmetic<decltype(T::x)>::value &&
                                std::is_same<decltype(T::x), decltype(T::y)>::value &&
                                sizeof(T) == 2 * sizeof(T::x),
                            std::integral_constant<std::size_t, 2>>::type;
template <class T>
auto count_parts(int) ->
    typename std::enable_if<std::is_arithmetic<decltype(T::x)>::value &&
                                std::is_same<decltype(T::x), decltype(T::z)>::value &&
                                sizeof(T) == 3 * sizeof(T::x),
                            std::integral_constant<std::size_t, 3>>::type;
template <class T>
auto count_parts(int) ->
    typename std::enable_if<std::is_arithmetic<decltype(T::x)>::value &&
                                std::is_same<decltype(T::x), decltype(T::w)>::value &&
                                sizeof(T) == 4 * sizeof(T::x),
                            std::integral_constant<std::size_t, 4>>::type;
template <class T>
std::integral_constant<std::size_t, 0> count_parts(...);

/// A type as `parts` numbers of the type `Part`. A struct that is no vector is words, or bytes.
template <class T, bool is_enum = std::is_enum<T>::value,
          std::size_t vector = decltype(count_parts<T>(0))::value>
struct Layout {
  using Part = decltype(T::x);
};
template <class T>
struct Layout<T, false, 0> {
  using Part = typename std::conditional<
      std::is_arithmetic<T>::value, T,
      typename std::conditional<sizeof(T) % 4 == 0, std::uint32_t, unsigned char>::type>::type;
};
template <class T>
struct Layout<T, true, 0> {
  using Part = typename std::underlying_type<T>::type;
};
template <class T, std::size_t length>
struct Layout<T[length], false, 0> : Layout<T> {};
template <>
struct Layout<__half, false, 0> {
  using Part = __half;
};
template <>
struct Layout<__half2, false, 0> : Layout<__half, false, 0> {};
template <>
struct Layout<__nv_bfloat16, false, 0> {
  using Part = __nv_bfloat16;
};
template <>
struct Layout<__nv_bfloat162, false, 0> : Layout<__nv_bfloat16, false, 0> {};

template <class T>
const T* address_of(const T* pointer) {
  return pointer;
}
/// Thrust's pointers.
template <class Pointer>
auto address_of(const Pointer& pointer) -> decltype(address_of(pointer.get())) {
  return pointer.get();
}

/// Reading unmapped memory would crash, but writing it to a file only fails with EFAULT.
inline bool host_can_read(const char* data, std::size_t size) {
  static std::FILE* const probe = [] {
    std::FILE* file = std::tmpfile();
    if (file != nullptr) std::setvbuf(file, nullptr, _IONBF, 0);
    return file;
  }();
  if (probe == nullptr) return true;
  std::rewind(probe);
  volatile std::size_t one = 1;  // A constant 1 would let the compiler read the byte itself.
  for (std::size_t at = 0; at < size + 4095; at += 4096) {
    errno = 0;
    if (std::fwrite(data + (std::min)(at, size - 1), 1, one, probe) == 0 && errno == EFAULT)
      return false;
  }
  return true;
}

/// Copies from the device or the host, or returns false if that is not valid memory.
inline bool fetch(char* to, const char* from, std::size_t size) {
  if (from == nullptr) return false;
#ifdef WARPWALK_CAPTURE_CUDA
  cudaPointerAttributes about;
  if (cudaPointerGetAttributes(&about, from) == cudaSuccess && about.devicePointer != nullptr)
    return cudaMemcpy(to, from, size, cudaMemcpyDefault) == cudaSuccess;
#endif
  if (!host_can_read(from, size)) return false;
  std::memcpy(to, from, size);
  return true;
}

/// Waits for the device, and returns its pending error as a member of a JSON object, or nothing.
inline std::string wait_for_device() {
#ifdef WARPWALK_CAPTURE_CUDA
  const cudaError_t pending = cudaPeekAtLastError();
  const cudaError_t waited = cudaDeviceSynchronize();
  const cudaError_t error = waited != cudaSuccess ? waited : pending;
  if (error != cudaSuccess) {
    return ",\"error\":{\"name\":" + wwk::quote(cudaGetErrorName(error)) +
           ",\"text\":" + wwk::quote(cudaGetErrorString(error)) + "}";
  }
#endif
  return "";
}

/// CUDA keeps a last error for each thread, so `work` cannot change the program's error.
inline void on_other_thread(const std::function<void()>& work) {
#ifdef WARPWALK_CAPTURE_CUDA
  int device = 0;
  const bool has_device = cudaGetDevice(&device) == cudaSuccess;
  std::exception_ptr failure;
  std::thread([&] {
    if (has_device) cudaSetDevice(device);
    try {
      work();
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
  }).join();
  if (failure) std::rethrow_exception(failure);
#else
  work();
#endif
}

/// Whether a CUDA graph is being captured on `stream` or on any blocking stream. Waiting for the
/// device would make that capture fail. CUDA has no query for all the non-blocking streams.
inline bool graph_capture_is_active(CUstream_st* stream) {
#ifdef WARPWALK_CAPTURE_CUDA
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  cudaError_t legacy = cudaSuccess;
  on_other_thread([&] { legacy = cudaStreamIsCapturing(cudaStreamLegacy, &status); });
  if (legacy == cudaErrorStreamCaptureImplicit) return true;
  return legacy == cudaSuccess && stream != nullptr &&
         cudaStreamIsCapturing(stream, &status) == cudaSuccess &&
         status != cudaStreamCaptureStatusNone;
#else
  static_cast<void>(stream);
  return false;
#endif
}

}  // namespace capturing

/// A watched buffer. Its functions describe what it holds, and can be chained.
class Watched {
 public:
  /// Names a member of a struct: a number, a vector such as `float3`, or an array.
  template <class Struct, class Member>
  Watched& field(const std::string& name, Member Struct::*member) {
    using Part = typename capturing::Layout<Member>::Part;
    union Storage {
      Storage() : bytes() {}
      ~Storage() {}
      char bytes[sizeof(Struct)];
      Struct object;
    } storage;
    const std::size_t offset =
        reinterpret_cast<const char*>(&(storage.object.*member)) - storage.bytes;
    const std::size_t parts = sizeof(Member) / sizeof(Part);  // NOLINT(bugprone-sizeof-expression)
    for (std::size_t part = 0; part < parts; ++part) {
      const char* comma = names_.empty() ? "" : ",";
      const std::string suffix =
          "." + (parts > 4 ? std::to_string(part) : std::string(1, "xyzw"[part]));
      names_ += comma + wwk::quote(parts == 1 ? name : name + suffix);
      formats_ += comma + wwk::quote(capturing::dtype_of<Part>());
      offsets_ += comma + std::to_string(offset + part * sizeof(Part));
    }
    return *this;
  }

  /// Each cell is a point. In an array of plain numbers, each group of `dimensions` is a point.
  Watched& as_points(int dimensions = 3) { return regroup("points", parts_ > 1 ? 1 : dimensions); }
  /// Each three points, or nine numbers, are a triangle.
  Watched& as_triangles() { return regroup("triangles", parts_ > 4 ? 1 : parts_ > 1 ? 3 : 9); }
  /// Rows of `width` pixels. In an array of plain numbers, each group of `channels` is a pixel.
  Watched& as_image(std::size_t width, int channels = 1) {
    width_ = width;
    return regroup("values", channels);
  }
  Watched& as_text() { return regroup("text", 1); }

 private:
  friend class Capture;
  using Extent = std::pair<const void*, std::size_t>;

  Watched& regroup(const char* holds, int group) {
    holds_ = holds;
    group_ = group > 0 ? group : 1;
    return *this;
  }

  /// Its entry in a step.
  std::string save(wwk::Writer& writer) const {
    const Extent extent = arrays_[0]();
    const std::size_t bytes = element_bytes_ * group_;
    const std::size_t cells = extent.second / group_;
    std::vector<char> axis;
    const auto source = [&](std::size_t first, std::size_t count, char* to) -> bool {
      if (arrays_.size() == 1)
        return extent.first != nullptr &&
               capturing::fetch(to, static_cast<const char*>(extent.first) + first * bytes,
                                count * bytes);
      axis.resize(count * bytes);
      for (std::size_t array = 0; array < arrays_.size(); ++array) {
        const char* from = static_cast<const char*>(arrays_[array]().first);
        if (from == nullptr || !capturing::fetch(axis.data(), from + first * bytes, axis.size()))
          return false;
        for (std::size_t cell = 0; cell < count; ++cell)
          std::memcpy(to + (cell * arrays_.size() + array) * bytes, &axis[cell * bytes], bytes);
      }
      return true;
    };
    const std::uint64_t place = writer.data(cells, bytes * arrays_.size(), source);
    const std::string type = names_.empty()
                                 ? wwk::quote(dtype_)
                                 : "{\"names\":[" + names_ + "],\"formats\":[" + formats_ +
                                       "],\"offsets\":[" + offsets_ +
                                       "],\"itemsize\":" + std::to_string(element_bytes_) + "}";
    return "{\"name\":" + wwk::quote(name_) + ",\"holds\":" + wwk::quote(holds_) +
           ",\"dtype\":" + type +
           ",\"parts\":" + std::to_string((names_.empty() ? parts_ : 1) * group_ * arrays_.size()) +
           ",\"width\":" + std::to_string(width_) + ",\"length\":" + std::to_string(cells) +
           ",\"at\":" + (place > 0 ? std::to_string(place) : "null") + "}";
  }

  std::string name_;
  std::vector<std::function<Extent()>> arrays_;  ///< One, or one for each axis.
  std::string dtype_;
  std::size_t element_bytes_ = 1;
  std::size_t parts_ = 1;
  std::size_t group_ = 1;
  std::size_t width_ = 0;
  const char* holds_ = "values";
  std::string names_, formats_, offsets_;
};

/// One thread at a time may use it.
class Capture {
 public:
  /// Replaces the file, if there is one.
  explicit Capture(const std::string& path)
      : path_(path), writer_([this](const char* bytes, std::size_t size) { write(bytes, size); }) {
#ifndef WARPWALK_CAPTURE_OFF
    file_ = std::fopen(path.c_str(), "wb");
    if (file_ == nullptr) {
      stop_saving(std::strerror(errno));
      return;
    }
    writer_.begin("{}");
    set_open(true);
#endif
  }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() {
    set_open(false);
    if (file_ != nullptr) std::fclose(file_);
  }

  /// `count` elements on the device or the host. It replaces an earlier watch of the same name.
  template <class Pointer>
  auto watch(const std::string& name, const Pointer& data, std::size_t count)
      -> decltype(capturing::address_of(data), std::declval<Watched&>()) {
    const Watched::Extent extent(capturing::address_of(data), count);
    return add(name, capturing::address_of(data), [extent] { return extent; });
  }

  /// A Thrust or standard vector, or a string. It is followed as it is resized or swapped, and so
  /// must live until it is dropped, or until the last step.
  template <class Vector>
  auto watch(const std::string& name, const Vector& vector)
      -> decltype(capturing::address_of(vector.data()), std::declval<Watched&>()) {
    const Vector* held = &vector;
    return add(name, capturing::address_of(vector.data()), [held] {
      return Watched::Extent(capturing::address_of(held->data()), held->size());
    });
  }
  /// A temporary would be gone by the first step.
  template <class Vector>
  void watch(const std::string& name, const Vector&& vector) = delete;

  /// Points whose coordinates lie in an array for each axis.
  template <class Pointer>
  Watched& watch_points(const std::string& name, const Pointer& x, const Pointer& y,
                        std::size_t count) {
    return add_axis(watch(name, x, count).as_points(1), capturing::address_of(y));
  }
  template <class Pointer>
  Watched& watch_points(const std::string& name, const Pointer& x, const Pointer& y,
                        const Pointer& z, std::size_t count) {
    return add_axis(watch_points(name, x, y, count), capturing::address_of(z));
  }

  /// Stops watching a buffer. Do this before it is freed.
  void drop(const std::string& name) {
    watched_.remove_if([&](const Watched& one) { return one.name_ == name; });
  }

  /// Waits for the device, and then saves all that is watched, with any pending CUDA error.
  /// That error stays for the program to see. While a CUDA graph is being captured no kernel runs,
  /// so the step is skipped.
  void step(const std::string& name) { save(name, "", nullptr); }
  /// Use this form if a graph may be captured on a `stream` made with `cudaStreamNonBlocking`.
  void step(const std::string& name, CUstream_st* stream) { save(name, "", stream); }

  /// False once the file could not be written.
  bool ok() const { return file_ != nullptr; }

 private:
  using Clock = std::chrono::steady_clock;

  /// The captures that are open, which get a last step if an exception ends the program.
  struct Registry {
    std::mutex mutex;
    std::list<Capture*> open;
    std::terminate_handler earlier = nullptr;
  };

  static Registry& registry() {
    static Registry* const one = new Registry();  // It outlives every static Capture.
    return *one;
  }

  void set_open(bool open) {
    Registry& all = registry();
    const std::lock_guard<std::mutex> lock(all.mutex);
    all.open.remove(this);
    if (!open) return;
    all.open.push_back(this);
    if (all.earlier == nullptr) all.earlier = std::set_terminate(on_terminate);
  }

  static void on_terminate() {
    std::string message = "The program called std::terminate.";
    try {
      if (std::current_exception()) std::rethrow_exception(std::current_exception());
    } catch (const std::exception& error) {
      message = error.what();
    } catch (...) {
      message = "It is not a std::exception.";
    }
    std::list<Capture*> open;
    {
      const std::lock_guard<std::mutex> lock(registry().mutex);
      open.swap(registry().open);
    }
    for (Capture* capture : open)
      capture->save("uncaught exception", ",\"exception\":" + wwk::quote(message), nullptr);
    if (registry().earlier != nullptr) registry().earlier();
    std::abort();
  }

  template <class T>
  Watched& add(const std::string& name, const T* /*of this type*/,
               std::function<Watched::Extent()> array) {
    using Part = typename capturing::Layout<T>::Part;
    auto known = watched_.begin();
    while (known != watched_.end() && known->name_ != name) ++known;
    Watched& made = known != watched_.end() ? (*known = Watched()) : *watched_.emplace(known);
    made.name_ = name;
    made.arrays_.push_back(std::move(array));
    made.dtype_ = capturing::dtype_of<Part>();
    made.element_bytes_ = sizeof(T);
    made.parts_ = sizeof(T) / sizeof(Part);  // NOLINT(bugprone-sizeof-expression)
    return made;
  }

  static Watched& add_axis(Watched& points, const void* data) {
    points.arrays_.emplace_back([data] { return Watched::Extent(data, 0); });
    return points;
  }

  void save(const std::string& name, const std::string& more, CUstream_st* stream) {
    if (file_ == nullptr) return;
    const int program_errno = errno;
    try {
      if (capturing::graph_capture_is_active(stream)) {
        report_skipped(name);
      } else {
        write_step(name, more);
      }
    } catch (const std::exception& error) {
      stop_saving(error.what());
    }
    errno = program_errno;
  }

  void report_skipped(const std::string& name) {
    if (has_skipped_) return;
    has_skipped_ = true;
    std::fprintf(stderr,
                 "warpwalk: Steps are skipped while a CUDA graph is being captured, first '%s'. "
                 "Call step() after cudaGraphLaunch.\n",
                 name.c_str());
  }

  void write_step(const std::string& name, const std::string& more) {
    std::string json = "{\"name\":" + wwk::quote(name) + capturing::wait_for_device() + more;
    json += ",\"nanoseconds\":" +
            std::to_string(std::chrono::nanoseconds(Clock::now() - since_).count());
    std::string entries;
    capturing::on_other_thread([&] {
      for (const Watched& one : watched_)
        entries += (entries.empty() ? "" : ",") + one.save(writer_);
    });
    writer_.text("STEP", json + ",\"buffers\":[" + entries + "]}");
    if (file_ != nullptr && std::fflush(file_) != 0) stop_saving(std::strerror(errno));
    since_ = Clock::now();
  }

  void write(const char* bytes, std::size_t size) {
    if (file_ != nullptr && std::fwrite(bytes, 1, size, file_) != size)
      stop_saving(std::strerror(errno));
  }

  void stop_saving(const char* cause) {
    std::fprintf(
        stderr,
        "warpwalk: Cannot write %s: %s. The program goes on, and no more steps are saved.\n",
        path_.c_str(), cause);
    if (file_ != nullptr) std::fclose(file_);
    file_ = nullptr;
  }

  std::string path_;
  std::FILE* file_ = nullptr;
  wwk::Writer writer_;
  std::list<Watched> watched_;
  bool has_skipped_ = false;
  Clock::time_point since_ = Clock::now();
};

}  // namespace WARPWALK_CAPTURE_BUILD
}  // namespace warpwalk

#endif
