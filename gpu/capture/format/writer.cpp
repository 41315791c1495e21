// Writes chunks, and stores each page of bytes once.
#include "gpu/capture/format/writer.hpp"
