// Counts the loads of each cell of global memory, without logging them.
#pragma once

#include "gpu/model/data_flow.hpp"
#include "gpu/ptx/buffer_map.hpp"
#include "gpu/ptx/observer.hpp"

namespace warpwalk::ptx {

/// Fills `DataFlow::read_counts`. A lane's load counts once for each cell that it covers.
class ReadCounter final : public Observer {
 public:
  ReadCounter(const BufferMap& buffers, DataFlow& flow) : buffers_(buffers), flow_(flow) {}

  void access(const Executed& done, const MemoryAccess& access) override;

 private:
  const BufferMap& buffers_;
  DataFlow& flow_;
  const MappedBuffer* buffer_ = nullptr;  ///< That of the last load.
  std::uint32_t* counts_ = nullptr;       ///< Of `buffer_`.
};

}  // namespace warpwalk::ptx
