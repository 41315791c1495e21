"""The forward pass of a small PyTorch model."""

import torch
from torch import nn


class Classifier(nn.Module):
    def __init__(self):
        super().__init__()
        self.convolution = nn.Conv2d(1, 4, 3, padding=1)
        self.hidden = nn.Linear(4 * 8 * 8, 32)
        self.norm = nn.LayerNorm(32)
        self.scores = nn.Linear(32, 10)

    def forward(self, images):
        x = self.convolution(images).relu()
        x = nn.functional.max_pool2d(x, 2).flatten(1)
        x = self.norm(nn.functional.gelu(self.hidden(x)))
        return self.scores(x).softmax(1)  # [softmax]


torch.manual_seed(1)
model = Classifier().cuda()
images = torch.randn(4, 1, 16, 16).cuda()
with torch.no_grad():
    print(model(images).cpu().tolist()[0])
