"""SOAP (Vyas and others, 2024): Adam in the eigenbasis of each layer's gradients.

On these regressions it needs several times fewer steps than Adam, which makes minutes on a CPU enough.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

# Adam's two betas: how slowly the means of the gradient and of its square change.
_BETA_1 = 0.95
_BETA_2 = 0.99
# Every so many steps, the covariances move so much of the way to those of the latest gradient.
_COVARIANCE_INTERVAL = 4
_COVARIANCE_SHARE = 0.05
# The steps between one eigendecomposition and the next.
_BASIS_INTERVAL = 40


class Soap:
    """The optimiser of some `parameters`, each of which is a matrix or a vector."""

    def __init__(self, parameters: Iterable[Tensor]) -> None:
        self._layers = [_Layer(parameter) for parameter in parameters]
        self._steps = 0

    @torch.no_grad()
    def step(self, rate: float, decay: float) -> None:
        """Update each parameter by its gradient, at this learning rate and weight decay, and clear that."""
        self._steps += 1
        for layer in self._layers:
            layer.step(self._steps, rate, decay)


class _Layer:
    """One parameter as a matrix with the gradient G. The bases are the eigenvectors of G G' and of G' G."""

    def __init__(self, parameter: Tensor) -> None:
        self._parameter = parameter
        shape = parameter.view(len(parameter), -1).shape
        self._mean = torch.zeros(shape)
        # Unlike the mean, this is kept in the bases.
        self._mean_square = torch.zeros(shape)
        self._covariances = [torch.zeros(size, size) for size in shape]
        self._bases = [torch.eye(size) for size in shape]

    def step(self, steps: int, rate: float, decay: float) -> None:
        assert self._parameter.grad is not None
        gradient = self._parameter.grad.view(self._mean.shape)
        self._parameter.grad = None
        self._mean.lerp_(gradient, 1 - _BETA_1)
        if steps % _COVARIANCE_INTERVAL == 1:
            self._covariances[0].lerp_(gradient @ gradient.T, _COVARIANCE_SHARE)
            self._covariances[1].lerp_(gradient.T @ gradient, _COVARIANCE_SHARE)
        if steps % _BASIS_INTERVAL == 1:
            self._change_bases()

        left, right = self._bases
        self._mean_square.lerp_((left.T @ gradient @ right) ** 2, 1 - _BETA_2)
        size = (self._mean_square / (1 - _BETA_2**steps)).sqrt() + 1e-10
        change_in_bases = (left.T @ self._mean @ right) / size
        change = left @ change_in_bases @ right.T / (1 - _BETA_1**steps)
        self._parameter.mul_(1 - rate * decay).sub_(change.view_as(self._parameter), alpha=rate)

    def _change_bases(self) -> None:
        """Move to the new eigenbases, carrying the mean squares along."""
        bases = [torch.linalg.eigh(each.double()).eigenvectors.float() for each in self._covariances]
        left, right = ((new.T @ old) ** 2 for new, old in zip(bases, self._bases, strict=True))
        self._mean_square = left @ self._mean_square @ right.T
        self._bases = bases
