// Breadth-first search: a launch for each level.
// The graph is a maze. A thread takes a cell of the
// frontier, and claims its unseen neighbours for the
// next one. Walls have the level -2, unseen cells -1.
// warpwalk: setting SIDE 11 3..64 The side of the maze.
#include <cstdio>
#include <utility>
#include <vector>

#ifndef SIDE
#define SIDE 11
#endif
constexpr int cells = SIDE * SIDE;
constexpr int wall = -2, unseen = -1;

// The cell one step away, or -1 beyond an edge.
__host__ __device__ int neighbour(int cell, int way) {
  int x = cell % SIDE + (way == 0) - (way == 1);
  int y = cell / SIDE + (way == 2) - (way == 3);
  bool inside =
      x >= 0 && x < SIDE && y >= 0 && y < SIDE;
  return inside ? y * SIDE + x : -1;
}

__global__ void expand(int (*levels)[SIDE],
                       const int* frontier, int size,
                       int* next, int* found,
                       int level) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= size) return;
  for (int way = 0; way < 4; ++way) {
    int cell = neighbour(frontier[t], way);
    if (cell < 0) continue;
    // Two threads may reach one cell. Only the one
    // that changes its level adds it to the queue.
    int* seen = &levels[cell / SIDE][cell % SIDE];
    if (atomicCAS(seen, unseen, level) == unseen)
      next[atomicAdd(found, 1)] = cell;
  }
}

int main() {
  std::vector<int> maze(cells), result(cells);
  for (int cell = 0; cell < cells; ++cell) {
    int x = cell % SIDE, y = cell / SIDE;
    maze[cell] =
        y % 4 == 3 && (x + y) % 7 > 1 ? wall : unseen;
  }
  int start = cells / 2;
  maze[start] = 0;
  size_t bytes = cells * sizeof(int);
  int(*levels)[SIDE], *ping, *pong, *found;
  cudaMalloc(&levels, bytes);
  cudaMalloc(&ping, bytes);
  cudaMalloc(&pong, bytes);
  cudaMalloc(&found, sizeof(int));
  cudaMemcpy(levels, maze.data(), bytes,
             cudaMemcpyHostToDevice);
  cudaMemcpy(ping, &start, sizeof start,
             cudaMemcpyHostToDevice);
  for (int level = 1, size = 1; size > 0; ++level) {
    cudaMemset(found, 0, sizeof(int));
    expand<<<(size + 31) / 32, 32>>>(
        levels, ping, size, pong, found, level);
    cudaMemcpy(&size, found, sizeof size,
               cudaMemcpyDeviceToHost);
    printf("level %d: %d\n", level, size);
    std::swap(ping, pong);
  }
  cudaMemcpy(result.data(), levels, bytes,
             cudaMemcpyDeviceToHost);

  std::vector<int> queue = {start};
  for (size_t at = 0; at < queue.size(); ++at) {
    for (int way = 0; way < 4; ++way) {
      int cell = neighbour(queue[at], way);
      if (cell < 0 || maze[cell] != unseen) continue;
      maze[cell] = maze[queue[at]] + 1;
      queue.push_back(cell);
    }
  }
  puts(result == maze ? "right" : "wrong");
  return result != maze;
}
