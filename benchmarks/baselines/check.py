"""What a careful person runs after an install: one process that uses each part of the pair."""

import numpy
import torch
import torchvision

device = "cuda" if torch.cuda.is_available() else "cpu"
left = torch.rand(256, 256, device=device)
assert numpy.allclose((left @ left).cpu().numpy(), left.cpu().numpy() @ left.cpu().numpy(), atol=1e-2)
boxes = torch.tensor([[0.0, 0, 10, 10], [1, 1, 10, 10], [20, 20, 30, 30]], device=device)
assert torchvision.ops.nms(boxes, torch.tensor([0.9, 0.8, 0.7], device=device), 0.5).tolist() == [0, 2]
network = torchvision.models.mobilenet_v2().to(device)
network(torch.rand(2, 3, 64, 64, device=device)).sum().backward()
print(torch.__version__, torchvision.__version__, device)
