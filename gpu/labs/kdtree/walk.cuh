// One thread's walk down a tree, nearer child first.
// It needs no barriers: they make each node a step.
//
// A `Seeker` says how far off a child is at least,
// looks through a leaf, and keeps `reach`: the
// distance past which nothing can be of use.

__global__ void unmark(Span<int> marks) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id < marks.size()) marks[id] = Mark::unseen;
}

template <class Seeker>
__device__ void walk(Span<const Node> nodes,
                     Span<int> marks, Span<int> stack,
                     Span<float> gaps, Seeker& seeker,
                     float root_gap) {
  stack[0] = 0;
  gaps[0] = root_gap;
  for (int top = 0; top >= 0; --top) {
    int id = stack[top];
    float gap = gaps[top];
    if (gap > seeker.reach || gap == INFINITY) {
      marks[id] = Mark::pruning;
      __syncthreads();  // Prune
      marks[id] = Mark::pruned;
      continue;
    }

    Node node = nodes[id];
    marks[id] = Mark::present;
    if (node.left < 0) {
      seeker.look_through(node);
      __syncthreads();  // Leaf
    } else {
      float left = seeker.gap(node, node.left, gap);
      float right = seeker.gap(node, node.right, gap);
      bool right_first = seeker.prefers_right(node);
      // The child on top of the stack comes first.
      stack[top] = right_first ? node.left : node.right;
      gaps[top++] = right_first ? left : right;
      stack[top] = right_first ? node.right : node.left;
      gaps[top++] = right_first ? right : left;
      __syncthreads();  // Descend
    }
    marks[id] = Mark::visited;
  }
}

inline Buffer<int> start_walk(Run& run,
                              Buffer<Node> nodes) {
  auto marks = run.allocate<int>("marks", nodes.size(),
                                 Role::marks);
  run.name_values(marks,
                  "unseen,visited,pruned,here,too far");
  run.launch_for<unmark>(marks.size(), marks);
  return marks;
}
