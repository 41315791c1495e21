// The test that a cell must pass to be kept.
struct Keep {
  enum Rule { nonzero, even, above, after } rule;
  double threshold;
  unsigned char delimiter;

  template <class T>
  __device__ bool operator()(Span<const T> input,
                             int i) const {
    // The first byte has nothing before it.
    if (rule == after)
      return i > 0 && input[i - 1] == delimiter;
    return passes(input[i]);
  }

  template <class T>
  __device__ bool passes(T value) const {
    if (rule == above) return value > threshold;
    if (rule == nonzero) return value != 0;
    if constexpr (std::is_integral_v<T>)
      return value % 2 == 0;
    else
      return fmodf(value, 2) == 0;
  }
};
