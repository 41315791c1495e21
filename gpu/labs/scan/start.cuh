// Hands the lab's input to the variant's `scan`.
template <class T>
void start_with(Run& run, T lowest, T highest) {
  Buffer<T> input = run.input<T>("input");
  if (input.id() < 0) return;
  scan(run, input,
       run.allocate<T>("output", input.size()),
       chosen_op(run, lowest, highest),
       run.chose("mode", "inclusive"));
}

inline void start(Run& run) {
  start_with<int>(run, INT_MIN, INT_MAX);
  start_with<float>(run, -INFINITY, INFINITY);
}
