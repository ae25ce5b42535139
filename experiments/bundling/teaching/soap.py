"""SOAP (Vyas and others, 2024): Adam in the eigenbasis of each layer's gradients.

On these regressions it needs several times fewer steps than Adam, which makes minutes on a CPU enough.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

_MOMENTUM, _MEMORY, _REFRESH = 0.95, 0.99, 40


class Soap:
    def __init__(self, parameters: Iterable[Tensor]) -> None:
        self._layers, self._steps = [_Layer(parameter) for parameter in parameters], 0

    @torch.no_grad()
    def step(self, rate: float, decay: float) -> None:
        """Use each parameter's gradient, and clear it."""
        self._steps += 1
        for layer in self._layers:
            layer.step(self._steps, rate, decay)


class _Layer:
    def __init__(self, parameter: Tensor) -> None:
        self._parameter = parameter
        shape = parameter.view(len(parameter), -1).shape
        self._mean, self._square = torch.zeros(shape), torch.zeros(shape)
        self._spreads = [torch.zeros(size, size) for size in shape]
        self._bases = [torch.eye(size) for size in shape]

    def step(self, steps: int, rate: float, decay: float) -> None:
        assert self._parameter.grad is not None
        gradient, self._parameter.grad = self._parameter.grad.view(self._mean.shape), None
        self._mean.lerp_(gradient, 1 - _MOMENTUM)
        if steps % 4 == 1:
            for spread, product in zip(
                self._spreads, (gradient @ gradient.T, gradient.T @ gradient), strict=True
            ):
                spread.lerp_(product, 0.05)
        if steps % _REFRESH == 1:
            self._turn()
        left, right = self._bases
        self._square.lerp_((left.T @ gradient @ right) ** 2, 1 - _MEMORY)
        size = (self._square / (1 - _MEMORY**steps)).sqrt() + 1e-10
        change = left @ ((left.T @ self._mean @ right) / size) @ right.T / (1 - _MOMENTUM**steps)
        self._parameter.mul_(1 - rate * decay).sub_(change.view_as(self._parameter), alpha=rate)

    def _turn(self) -> None:
        """Move to the new eigenbases, carrying the mean squares along."""
        bases = [torch.linalg.eigh(spread.double()).eigenvectors.float() for spread in self._spreads]
        left, right = ((new.T @ old) ** 2 for new, old in zip(bases, self._bases, strict=True))
        self._square, self._bases = left @ self._square @ right.T, bases
