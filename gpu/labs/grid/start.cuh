// Hands the lab's input to the variant's `bin`.
inline void start(Run& run) {
  Grid grid{{}, run.number("cell"), {}};
  for (int axis = 0; axis < 3; ++axis) {
    grid.low[axis] = run.number("box", axis);
    grid.side[axis] = int(run.number("sides", axis));
  }
  bin(run, run.input<Point<3>>("points"), grid,
      run.setting("min-neighbours"));
}
