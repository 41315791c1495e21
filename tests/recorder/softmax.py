"""A softmax of each row in Triton, compared with PyTorch's."""

import torch
import triton
import triton.language as tl


@triton.jit
def softmax(scores, weights, columns, BLOCK: tl.constexpr):
    row = tl.program_id(0) * columns
    column = tl.arange(0, BLOCK)
    x = tl.load(scores + row + column, mask=column < columns, other=-float("inf"))
    e = tl.exp(x - tl.max(x, axis=0))
    tl.store(weights + row + column, e / tl.sum(e, axis=0), mask=column < columns)  # [store]


scores = (torch.arange(8 * 100).reshape(8, 100) * 37 % 101 / 25).cuda()
weights = torch.empty_like(scores)
softmax[(8,)](scores, weights, 100, BLOCK=128)  # [launch]
print(torch.allclose(weights.cpu(), scores.cpu().softmax(1)))
