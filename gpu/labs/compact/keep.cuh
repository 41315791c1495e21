// The test that a value must pass to be kept.
struct Keep {
  enum Rule { nonzero, even, above } rule;
  double threshold;

  template <class T>
  __device__ bool operator()(T value) const {
    if (rule == above) return value > threshold;
    if (rule == nonzero) return value != 0;
    if constexpr (std::is_integral_v<T>)
      return value % 2 == 0;
    else
      return fmodf(value, 2) == 0;
  }
};
