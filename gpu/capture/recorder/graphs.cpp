// Walks a graph's nodes when it is instantiated: the program may destroy it before a launch.
#include "gpu/capture/recorder/graphs.hpp"

#include <array>
#include <span>

#include "gpu/capture/recorder/kernels.hpp"

namespace warpwalk::recorder {
namespace {

void add_words(std::span<const std::byte> bytes, GraphContents& contents) {
  contents.words.insert(contents.words.end(), bytes.begin(), bytes.end());
  contents.words.resize((contents.words.size() + 7) / 8 * 8);
}

/// Returns false if it is not known what the node uses.
bool add_node(CUgraphNode node, GraphContents& contents) {
  const Driver& cuda = driver();
  CUgraphNodeType type{};
  if (!cuda.node_type.succeeds(node, &type)) return false;
  switch (type) {
    case CU_GRAPH_NODE_TYPE_KERNEL: {
      CUDA_KERNEL_NODE_PARAMS launch{};
      if (!cuda.kernel_node.succeeds(node, &launch)) return false;
      const auto function =
          launch.func != nullptr ? launch.func : reinterpret_cast<CUfunction>(launch.kern);
      contents.kernels.push_back(function);
      add_words(Kernels::signature_of(function).pack_arguments(launch.kernelParams, launch.extra),
                contents);
      return true;
    }
    case CU_GRAPH_NODE_TYPE_MEMCPY: {
      CUDA_MEMCPY3D copy{};
      if (!cuda.copy_node.succeeds(node, &copy)) return false;
      const std::array ends = {copy.dstDevice, copy.srcDevice};
      add_words(std::as_bytes(std::span(ends)), contents);
      return true;
    }
    case CU_GRAPH_NODE_TYPE_MEMSET: {
      CUDA_MEMSET_NODE_PARAMS fill{};
      if (!cuda.fill_node.succeeds(node, &fill)) return false;
      add_words(std::as_bytes(std::span(&fill.dst, 1)), contents);
      return true;
    }
    case CU_GRAPH_NODE_TYPE_GRAPH: {
      CUgraph child = nullptr;
      if (!cuda.child_graph.succeeds(node, &child)) return false;
      contents.add(child);
      return true;
    }
    default:
      // Host functions, events, allocations and the other early kinds write no device memory.
      return type <= CU_GRAPH_NODE_TYPE_MEM_FREE;
  }
}

}  // namespace

void GraphContents::add(CUgraph graph) {
  std::size_t count = 0;
  driver().graph_nodes(graph, nullptr, &count);
  std::vector<CUgraphNode> nodes(count);
  if (count > 0) driver().graph_nodes(graph, nodes.data(), &count);
  for (CUgraphNode node : nodes) {
    if (!add_node(node, *this)) may_reach_all = true;
  }
}

}  // namespace warpwalk::recorder
