"""SOAP (Vyas and others, 2024): Adam in the eigenbasis of each layer's gradients.

A network for many duels needs several times fewer steps with it than with Adam.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

# Every so many steps, the covariances move so much of the way to those of the latest gradient.
_COVARIANCE_INTERVAL = 4
_COVARIANCE_SHARE = 0.05
# The steps between one eigendecomposition and the next.
_BASIS_INTERVAL = 40


class Soap(torch.optim.Optimizer):
    """The optimiser of some `parameters`, each of which is a matrix or a vector.

    The other arguments are as for AdamW. For a parameter with the gradient G, the bases are the eigenvectors
    of G G' on the left, and of G' G on the right.
    """

    def __init__(
        self,
        parameters: Iterable[Tensor],
        lr: float = 0.0,
        betas: tuple[float, float] = (0.95, 0.99),
        weight_decay: float = 0.0,
    ) -> None:
        super().__init__(parameters, {"lr": lr, "betas": betas, "weight_decay": weight_decay})

    def set_rate(self, rate: float) -> None:
        """Use this learning rate from now on."""
        for group in self.param_groups:
            group["lr"] = rate

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        """Update each parameter that has a gradient."""
        for group in self.param_groups:
            for parameter in group["params"]:
                if parameter.grad is not None:
                    gradient = parameter.grad.view(len(parameter), -1)
                    change = _direction(self.state[parameter], gradient, *group["betas"])
                    parameter.mul_(1 - group["lr"] * group["weight_decay"])
                    parameter.sub_(change.view_as(parameter), alpha=group["lr"])


def _direction(state: dict[str, Any], gradient: Tensor, beta_1: float, beta_2: float) -> Tensor:
    """Take a gradient into one parameter's `state`, and give the change for a learning rate of 1."""
    if not state:
        state.update(_first_state(gradient))
    state["step"] += 1
    steps = int(state["step"])
    state["mean"].lerp_(gradient, 1 - beta_1)
    if steps % _COVARIANCE_INTERVAL == 1:
        state["left_covariance"].lerp_(gradient @ gradient.T, _COVARIANCE_SHARE)
        state["right_covariance"].lerp_(gradient.T @ gradient, _COVARIANCE_SHARE)
    if steps % _BASIS_INTERVAL == 1:
        _change_bases(state)

    left, right = state["left"], state["right"]
    gradient_in_bases = left.T @ gradient @ right
    mean_in_bases = left.T @ state["mean"] @ right if beta_1 else gradient_in_bases
    state["mean_square"].lerp_(gradient_in_bases**2, 1 - beta_2)
    size = (state["mean_square"] / (1 - beta_2**steps)).sqrt() + 1e-10
    return left @ (mean_in_bases / size) @ right.T / (1 - beta_1**steps)


def _first_state(gradient: Tensor) -> dict[str, Tensor]:
    rows, columns = gradient.shape
    return {
        "step": torch.tensor(0.0),
        "mean": torch.zeros_like(gradient),
        # Unlike the mean, this is kept in the bases.
        "mean_square": torch.zeros_like(gradient),
        "left_covariance": torch.zeros(rows, rows),
        "right_covariance": torch.zeros(columns, columns),
        "left": torch.eye(rows),
        "right": torch.eye(columns),
    }


def _change_bases(state: dict[str, Any]) -> None:
    """Move to the new eigenbases, carrying the mean squares along."""
    left, right = (
        torch.linalg.eigh(state[f"{side}_covariance"].double()).eigenvectors.float()
        for side in ("left", "right")
    )
    from_old_left, from_old_right = (left.T @ state["left"]) ** 2, (right.T @ state["right"]) ** 2
    state.update(left=left, right=right, mean_square=from_old_left @ state["mean_square"] @ from_old_right.T)
