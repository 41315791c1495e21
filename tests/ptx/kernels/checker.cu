// Kernels for the checker's tests. Each BUG is correct if `fixed` is set, and a comment in brackets
// marks the lines at which it may be reported. Each CORRECT one only looks like a bug.
// clang-format off
#include <cassert>
#include <cstdio>

// Four adjacent allocations of 1,024 ints: 0, 1, 2, ...; zeros; zeros; and never written.
#define CORRECT(name) \
  extern "C" __global__ void name(int* in, int* out, int* zeros, int* fresh, int fixed)
#define BUG(name) CORRECT(name)
#define T (int(threadIdx.x))
#define GLOBAL_T (int(blockIdx.x * blockDim.x + threadIdx.x))

constexpr unsigned everyone = 0xffffffff;

// Races.

BUG(rotate_tile) {
  __shared__ int tile[96];
  tile[T] = in[T];  // [rotate_tile]
  if (fixed) __syncthreads();
  out[T] = tile[T < 32 ? T : T - 32];
}

BUG(overwrite_tile) {
  __shared__ int tile[64];
  int sum = 0;
  for (int round = 0; round < 2; ++round) {
    tile[T] = 1;  // [overwrite_tile]
    __syncthreads();
    sum += tile[(T + 32) % 64];
    if (fixed) __syncthreads();
  }
  out[T] = sum;
}

BUG(swap_in_warp) {
  __shared__ int tile[32];
  tile[T] = in[T];  // [swap_in_warp]
  if (fixed) __syncwarp();
  out[T] = tile[T ^ 1];
}

BUG(halves_apart) {
  __shared__ int tile[32];
  tile[T] = in[T];  // [halves_apart]
  __syncwarp(fixed ? everyone : T < 16 ? 0xffff : 0xffff0000);
  out[T] = tile[T ^ 16];
}

BUG(volatile_steps) {
  __shared__ int tile[64];
  volatile int* sums = tile;
  tile[T] = in[T];
  tile[T + 32] = 0;
  __syncwarp();
  if (fixed) return;
  sums[T] += sums[T + 4];  // [volatile_steps]
  sums[T] += sums[T + 2];  // [volatile_steps]
  sums[T] += sums[T + 1];  // [volatile_steps]
  out[T] = sums[T];
}

BUG(lost_update) {
  if (fixed) atomicAdd(out, 3);
  else out[0] += 3;  // [lost_update]
}

BUG(lost_volatile_update) {
  if (fixed) atomicAdd(out, 3);
  else *static_cast<volatile int*>(out) += 3;  // [lost_volatile_update]
}

BUG(shift_in_place) {
  int next = in[GLOBAL_T + 64];
  (fixed ? out : in)[GLOBAL_T] = next;  // [shift_in_place]
}

BUG(byte_under_word) {
  if (T == 0) out[0] = 7;  // [byte_under_word]
  if (T == 32) reinterpret_cast<char*>(out)[fixed ? 4 : 3] = 1;
}

BUG(read_after_atomics) {
  atomicAdd(zeros, 1);  // [read_after_atomics]
  if (fixed) __syncthreads();
  if (T == 0) out[0] = zeros[0];
}

BUG(many_readers) {
  int seen = in[0];
  if (fixed) __syncthreads();
  if (T == blockDim.x - 1) in[0] = seen + 1;  // [many_readers]
  out[T] = seen;
}

BUG(narrow_atomic) {
  if (fixed) atomicAdd(out, 1);
  else atomicAdd_block(out, 1);  // [narrow_atomic]
}

__device__ void wait_for(int* flag) {
  while (*static_cast<volatile int*>(flag) == 0) {
  }
}

BUG(no_writer_fence) {
  if (blockIdx.x == 1) {
    in[0] = 9;  // [no_writer_fence]
    if (fixed) __threadfence();
    atomicExch(zeros, 1);
  } else {
    wait_for(zeros);
    __threadfence();
    out[0] = in[0];
  }
}

BUG(no_reader_fence) {
  if (blockIdx.x == 0) {
    in[0] = 9;  // [no_reader_fence]
    __threadfence();
    atomicExch(zeros, 1);
  } else {
    wait_for(zeros);
    if (fixed) __threadfence();
    out[0] = in[0];
  }
}

BUG(narrow_fence) {
  if (blockIdx.x == 0) {
    in[0] = 9;  // [narrow_fence]
    fixed ? __threadfence() : __threadfence_block();
    atomicExch(zeros, 1);
  } else {
    wait_for(zeros);
    __threadfence();
    out[0] = in[0];
  }
}

BUG(write_after_fence) {
  if (blockIdx.x == 0) {
    if (fixed) in[0] = 9;
    __threadfence();
    if (!fixed) in[0] = 8;  // [write_after_fence]
    atomicExch(zeros, 1);
  } else {
    wait_for(zeros);
    __threadfence();
    out[0] = in[0];
  }
}

BUG(ticket_before_barrier) {
  __shared__ bool is_last;
  fresh[GLOBAL_T] = 1;  // [ticket_before_barrier]
  __threadfence();
  if (fixed) __syncthreads();
  if (T == 0) is_last = atomicAdd(zeros, 1) == gridDim.x - 1;
  __syncthreads();
  if (is_last) out[T] = fresh[T];
  if (is_last && T == 0) zeros[0] = 0;
}

BUG(lock) {
  while (atomicCAS(zeros, 0, 1) != 0) {
  }
  if (fixed) __threadfence();
  out[0] = out[0] * 3 + 1;  // [lock]
  if (fixed) __threadfence();
  atomicExch(zeros, 0);
}

BUG(named_barrier) {
  __shared__ int tile[96];
  tile[T] = 0;
  __syncthreads();
  tile[T] = in[T];
  if (T < 32) return;
  if (T < 64) asm volatile("bar.arrive 1, 64;" ::: "memory");
  else asm volatile("bar.sync 1, 64;" ::: "memory");
  if (T >= 64) out[T] = tile[T - 32];
  if (T < 64 && !fixed) out[T] = tile[T + 32];
}

BUG(same_value) {
  if (GLOBAL_T == 0 || !fixed) out[0] = 5;  // [same_value]
}

CORRECT(neighbouring_bytes) { reinterpret_cast<char*>(out)[GLOBAL_T] = T; }

CORRECT(chain_of_pairs) {
  __shared__ int value;
  if (T == 0) value = 4;
  if (T < 2) __syncwarp(3);
  if (T == 1 || T == 2) __syncwarp(6);
  if (T == 2) out[0] = value;
}

CORRECT(swap_loop) {
  int old = out[0];
  for (int seen; (seen = atomicCAS(out, old, old + 2)) != old;) old = seen;
}

// Each block reads what all before it wrote, having heard only from the one just before.
CORRECT(relay) {
  if (T == 0 && blockIdx.x > 0) {
    int ready = 0;
    while (ready == 0)
      asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(ready) : "l"(zeros + blockIdx.x - 1) : "memory");
  }
  __syncthreads();
  if (T == 33) fresh[blockIdx.x] = blockIdx.x > 0 ? fresh[0] + fresh[blockIdx.x / 2] : 1;
  __syncthreads();
  if (T == 0) asm volatile("st.release.gpu.b32 [%0], 1;" ::"l"(zeros + blockIdx.x) : "memory");
}

CORRECT(grid_barrier) {
  for (int round = 1; round <= 4; ++round) {
    if (round % 2 == 1) fresh[GLOBAL_T] = round;
    else out[GLOBAL_T] += fresh[(GLOBAL_T + 100) % (gridDim.x * blockDim.x)];
    __syncthreads();
    if (T == 0) {
      __threadfence();
      atomicAdd(zeros, 1);
      while (atomicAdd(zeros, 0) < round * gridDim.x) {
      }
      __threadfence();
    }
    __syncthreads();
  }
}

CORRECT(ticket_lock) {
  const int ticket = atomicAdd(zeros, 1);
  volatile int* turn = zeros + 1;
  while (*turn != ticket) {
  }
  __threadfence();
  out[0] += ticket;
  __threadfence();
  *turn += 1;
}

CORRECT(flag_in_block) {
  __shared__ int value;
  __shared__ int flag;
  if (T == 0) flag = 0;
  __syncthreads();
  if (T == 40) {
    value = 3;
    __threadfence_block();
    *static_cast<volatile int*>(&flag) = 1;
  } else if (T == 0) {
    wait_for(&flag);
    __threadfence_block();
    out[0] = value;
    flag = 0;
  }
}

CORRECT(every_thread_takes_a_ticket) {
  __threadfence();
  if (atomicAdd(zeros, 1) == gridDim.x * blockDim.x - 1) zeros[0] = 0;
}

// Addresses.

BUG(into_next) { out[T] = in[(fixed ? 992 : 993) + T]; }  // [into_next]

BUG(into_previous) { zeros[T] = out[T - (fixed ? 0 : 1)]; }  // [into_previous]

BUG(wrapped_index) { out[T] = in[threadIdx.x - (fixed ? 0 : 1)]; }  // [wrapped_index]

__device__ __attribute__((noinline)) int element(const int* const* rows, int row, int column) {
  return rows[row][column];  // [through_call]
}

BUG(through_call) {
  const int* rows[2] = {in, out};
  zeros[T] = element(rows, T % 2, T == 2 && !fixed ? 1030 : T);
}

BUG(loaded_pointer) {
  int** table = reinterpret_cast<int**>(fresh);
  if (T == 0) table[0] = in + 1000;
  __syncthreads();
  zeros[T] = table[0][fixed ? T % 24 : T];  // [loaded_pointer]
}

BUG(next_array) {
  __shared__ int upper[4][8];
  __shared__ int lower[4][8];
  upper[T / 8][T % 8] = T;
  lower[T / 8][T % 8] = -T;
  __syncthreads();
  out[T] = upper[T / 8 + (fixed ? 0 : 1)][T % 8] + lower[3 - T / 8][0];  // [next_array]
}

BUG(short_dynamic) {
  extern __shared__ int staged[];
  if (T < 16 || !fixed) staged[T] = T;  // [short_dynamic]
}

__device__ int primes[4] = {2, 3, 5, 7};
BUG(past_variable) { out[T] = primes[T % (fixed ? 4 : 5)]; }  // [past_variable]

BUG(past_local) {
  int digits[8];
  for (int i = 0; i < 8; ++i) digits[i] = in[i];
  out[T] = digits[fixed ? T % 8 : T * 4];  // [past_local]
}

BUG(odd_pair) {
  long long pair = *reinterpret_cast<long long*>(in + (fixed ? 2 : 1));  // [odd_pair]
  out[0] = pair % 1000;
}

BUG(null_pointer) {
  int* pointer = fixed ? in : *reinterpret_cast<int**>(zeros);
  out[T] = pointer[T];  // [null_pointer]
}

BUG(past_heap_block) {
  int* own = static_cast<int*>(malloc(8));
  own[in[fixed ? 1 : 2]] = T;  // [past_heap_block]
  *reinterpret_cast<int**>(out) = own;
}

BUG(after_device_free) {
  volatile int* own = static_cast<int*>(malloc(8));
  own[0] = 1;
  if (!fixed) free(const_cast<int*>(own));
  out[0] = own[0];  // [after_device_free]
}

// `out` is also the end of `in`.
CORRECT(back_from_end) { zeros[T] = out[-1 - T]; }

CORRECT(distance_between) {
  const long distance = reinterpret_cast<char*>(zeros) - reinterpret_cast<char*>(in);
  *reinterpret_cast<int*>(reinterpret_cast<char*>(in + T) + distance) = in[T];
}

CORRECT(chosen_pointer) {
  __shared__ int tile[32];
  int* chosen = T % 3 == 0 ? out : T % 3 == 1 ? zeros : tile;
  chosen[T] = in[reinterpret_cast<unsigned long>(chosen + T) % 64];
}

CORRECT(heap_reuse) {
  volatile int* own = static_cast<int*>(malloc(16));
  int* plain = const_cast<int*>(own);
  plain[in[T % 4]] = T;
  out[GLOBAL_T] = own[T % 4];
  free(plain);
}

// Barriers and warp operations.

__device__ __attribute__((noinline)) void meet() { __syncthreads(); }  // [barrier_in_two_calls]

BUG(barrier_in_two_calls) {
  if (T < 32 || fixed) {
    meet();
    out[T] = 1;
  } else {
    zeros[T] = 2;
    meet();
  }
}

BUG(early_exit) {
  if (T >= 50 && !fixed) return;
  __syncthreads();  // [early_exit]
  out[T] = 1;
}

BUG(outside_own_mask) {
  out[T] = __ballot_sync(fixed ? everyone : 0xff, T % 2);  // [outside_own_mask]
}

BUG(lane_never_comes) {
  if (T < 8) __syncwarp(fixed ? 0xff : everyone);  // [lane_never_comes]
  __syncthreads();
}

BUG(absent_lane) {
  int other = __shfl_down_sync(0xfff, T, 4);  // [absent_lane]
  if (T < 8 || !fixed) atomicAdd(out, other);
}

BUG(endless_wait) {
  while (atomicAdd(zeros, 0) + fixed == 0) {  // [endless_wait]
  }
}

BUG(failed_assertion) { assert(T < 5 || fixed); }  // [failed_assertion]

// Unwritten values.

BUG(copy_of_fresh) { out[T] = (fixed ? in : fresh)[T]; }  // [copy_of_fresh]

BUG(fresh_counter) { atomicAdd(fixed ? zeros : fresh, 1); }  // [fresh_counter]

BUG(fresh_mask) { (fixed ? zeros : fresh)[T] |= 1 << T; }  // [fresh_mask]

BUG(fresh_through_tile) {
  __shared__ int tile[64];
  tile[T] = (fixed || T != 9 ? in : fresh)[T];  // [fresh_through_tile]
  __syncthreads();
  if (tile[63 - T] > 5) out[T] = 1;
}

BUG(fresh_index) {
  int index = (fixed ? in : fresh)[T];  // [fresh_index]
  out[T] = in[index & 7];
}

BUG(fresh_printed) {
  int value = (fixed ? in : fresh)[T];  // [fresh_printed]
  printf("%d %f %d\n", 1, 2.0, value);
}

BUG(last_cell_unset) {
  __shared__ int tile[64];
  if (T < 63 || fixed) tile[T] = T;
  __syncthreads();
  out[T] = tile[63 - T];  // [last_cell_unset]
}

BUG(unset_local_array) {
  int counts[8];
  for (int i = 0; i < (fixed ? 8 : 7); ++i) counts[in[i]] = 0;
  out[T] = counts[T % 8] + 1;  // [unset_local_array]
}

BUG(unset_sum) {
  int sum;
  if (fixed) sum = 0;
  for (int i = 0; i < T; ++i) sum += in[i];  // [unset_sum]
  if (T > 0) out[T] = sum;
}

BUG(chosen_side) {
  int written = in[T];
  int unwritten = fresh[T];  // [chosen_side]
  out[T] = (T == 7 && !fixed ? unwritten : written) + 1;
}

struct Particle {
  char kind;
  double mass;
  short unused[3];
};
struct Large {
  char kind;
  double values[40];
};

CORRECT(struct_padding) {
  Particle* particles = reinterpret_cast<Particle*>(fresh);
  Particle particle;
  particle.kind = T;
  particle.mass = 2;
  particles[T] = particle;
  __syncthreads();
  particles[32 + T] = particles[31 - T];
  out[T] = particles[32 + T].kind + particles[32 + T].mass;
}

CORRECT(large_struct) {
  Large* items = reinterpret_cast<Large*>(fresh);
  items[T].kind = 1;
  for (int i = 0; i < 40; ++i) items[T].values[i] = i;
  __syncthreads();
  items[4 + T] = items[3 - T];
}

struct Bits {
  unsigned low : 3;
  unsigned set : 1;
  unsigned cleared : 2;
  unsigned high : 9;
};

CORRECT(bit_fields) {
  Bits* bits = reinterpret_cast<Bits*>(fresh);
  bits[T].cleared = 0;
  __syncthreads();
  bits[T].set = 1;
  bits[T].low = T;
  Bits own;
  own.high = T;
  if (own.high > 3) out[T] = bits[T].low + own.high;
}

CORRECT(masked_away) { out[T] = (fresh[T] & zeros[T]) + fresh[T] * zeros[T]; }

CORRECT(loaded_and_dropped) {
  __shared__ int tile[32];
  tile[T] = T < 20 ? in[T] : fresh[T];
  __syncwarp();
  int sum = tile[T];
  for (int gap = 1; gap < 32; gap *= 2) {
    int before = __shfl_up_sync(everyone, sum, gap);
    if (T >= gap) sum += before;
  }
  if (T < 20) out[T] = sum;
}

// Values that are not finite.

__device__ float* floats(int* cells) { return reinterpret_cast<float*>(cells); }

BUG(overflow) {
  float large = expf(in[fixed ? 10 : 100]);  // [overflow]
  floats(out)[T] = large / (large + 1);
}

BUG(zero_by_zero) {
  float mean = float(in[0]) / in[fixed];  // [zero_by_zero]
  mean = __shfl_sync(everyone, mean, 0);
  floats(out)[T] = mean * 2;
}

BUG(logarithm_of_zero) { floats(out)[T] = logf(in[fixed]); }  // [logarithm_of_zero]

CORRECT(infinity_dropped) {
  float slope = 1.f / in[T];
  floats(out)[T] = fminf(slope, 8.f) + 1 / (1 + expf(in[T + 200])) + expf(-in[T + 200]) + tanhf(in[T + 200]);
}

CORRECT(infinity_chosen) {
  float best = -INFINITY;
  for (int i = 0; i < T; ++i) best = fmaxf(best, in[i]);
  floats(out)[T] = best - 1;
}
