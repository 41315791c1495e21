// Sparse matrix times vector: uneven rows.
// The matrix keeps only its non-zeros, row after row
// (CSR). A thread takes a row, so a warp runs as long
// as its longest row: see the warp view.
// warpwalk: setting ROWS 32 1..1024 The rows, and the columns.
// warpwalk: setting LONGEST 8 1..32 The most non-zeros in a row.
#include <algorithm>
#include <cstdio>
#include <vector>

#ifndef ROWS
#define ROWS 32
#endif
#ifndef LONGEST
#define LONGEST 8
#endif

__global__ void multiply(const int* starts,
                         const int* columns,
                         const float* values,
                         const float* x, float* y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= ROWS) return;
  float sum = 0;
  int end = starts[row + 1];
  for (int at = starts[row]; at < end; ++at)
    sum += values[at] * x[columns[at]];
  y[row] = sum;
}

template <class T>
void copy_in(T* to, const std::vector<T>& from) {
  cudaMemcpy(to, from.data(), from.size() * sizeof(T),
             cudaMemcpyHostToDevice);
}

int main() {
  std::vector<int> row_starts = {0}, places;
  std::vector<float> entries, vector(ROWS),
      expected(ROWS);
  for (int row = 0; row < ROWS; ++row)
    vector[row] = row % 5 + 1;
  for (int row = 0; row < ROWS; ++row) {
    // Most rows are short, and a few are long.
    int length = row % 11 == 3 ? LONGEST : 1 + row % 3;
    length = std::min({length, LONGEST, ROWS});
    for (int k = 0; k < length; ++k) {
      places.push_back(row % (ROWS / length) +
                       k * (ROWS / length));
      entries.push_back(1 + (row + k) % 4);
      expected[row] +=
          entries.back() * vector[places.back()];
    }
    row_starts.push_back(places.size());
  }
  int *starts, *columns;
  float *values, *x, *y;
  cudaMalloc(&starts, (ROWS + 1) * sizeof(int));
  cudaMalloc(&columns, places.size() * sizeof(int));
  cudaMalloc(&values, entries.size() * sizeof(float));
  cudaMalloc(&x, ROWS * sizeof(float));
  cudaMalloc(&y, ROWS * sizeof(float));
  copy_in(starts, row_starts);
  copy_in(columns, places);
  copy_in(values, entries);
  copy_in(x, vector);
  multiply<<<(ROWS + 31) / 32, 32>>>(starts, columns,
                                     values, x, y);
  cudaMemcpy(vector.data(), y, ROWS * sizeof(float),
             cudaMemcpyDeviceToHost);

  printf("%zu non-zeros: %s\n", entries.size(),
         vector == expected ? "right" : "wrong");
  return vector != expected;
}
