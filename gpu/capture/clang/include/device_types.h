// Without a toolkit, one header has all that there is.
#include <cuda_runtime.h>
