"""Teaching one network many duels from the solver.

The loss is what the network's mix gives away to a best reply in the position's own stage game, and a
little cross-entropy with the solved mix, which alone teaches the guesser's plans.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

import torch
from gymnasium import spaces
from torch import Tensor, nn

from ..rules.moves import MOVES
from ..solver.equilibrium import Progress
from .lessons import GUESSED_AT, GUESSING, Lessons
from .policies import Standardised
from .soap import Soap

BATCH = 1024
_RATE, _DECAY = 2e-3, 0.03
_BARRED = 1e3


def distil(
    lessons: Lessons, names: Sequence[str], widths: Sequence[int], steps: int, progress: Progress
) -> nn.Sequential:
    torch.manual_seed(0)
    data = Lessons(*map(torch.as_tensor, lessons))
    choices = data.solved.shape[1]
    sample = lessons.inputs[:: max(len(lessons.inputs) // 50_000, 1)].astype("float32")
    layers = [
        module
        for sizes in pairwise((len(names), *widths, choices))
        for module in (nn.Linear(*sizes), nn.ReLU())
    ]
    actor = nn.Sequential(Standardised(spaces.Box(-1, 1, (len(names),)), sample), *layers[:-1])
    optimiser, mirror = Soap(actor.parameters()), _mirror(names, choices)
    rising = _importance(data.inputs, names).cumsum(dim=0)
    for step in range(steps):
        left = 1 - step / steps
        batch = torch.searchsorted(rising, rising[-1] * torch.rand(BATCH, dtype=torch.float64))
        inputs = data.inputs[batch].float()
        logits = actor(inputs[:, mirror[0]])[:, mirror[1]] if mirror and step % 2 else actor(inputs)
        _loss(logits, data, batch, left).backward()
        optimiser.step(_RATE * min(step / 100, 1, 1.3 * left), _DECAY)
        progress(step + 1, steps)
    return actor


def _importance(inputs: Tensor, names: Sequence[str]) -> Tensor:
    """An error in the mix costs more in a long duel: about as the root of the rounds that are left."""
    softened = inputs[:, names.index("my_blows_left")].double().clamp(max=0.98)
    rate = inputs[:, names.index("their_rate")].double().exp() if "their_rate" in names else 1
    return (4 * softened / (1 - softened) / rate + 1).clamp(max=100).sqrt()


def _loss(logits: Tensor, data: Lessons, batch: Tensor, left: float) -> Tensor:
    kind, (mine, theirs) = data.kind[batch], data.legal[batch].unbind(1)
    mix = logits.softmax(dim=1)
    mix = (mix + (mix * ~mine).sum(dim=1, keepdim=True) / mine.sum(dim=1, keepdim=True)) * mine
    surprise = -(data.solved[batch] * (mix + 1e-12).log()).sum(dim=1)
    payoffs, softness = data.payoffs[data.matrix[batch]].float(), 3e-4 + 4e-3 * left

    def least(values: Tensor) -> Tensor:
        return -softness * (-values / softness).logsumexp(dim=-1)

    assured = least((mix[:, None] @ payoffs)[:, 0] + _BARRED * ~theirs)
    if (asked := kind == GUESSED_AT).any():
        moves = len(MOVES)
        if_yes = (mix[asked].view(-1, moves, 1, moves) @ payoffs[asked].view(-1, moves, moves, moves**2))[
            :, :, 0
        ]
        if_no = if_yes.sum(dim=1, keepdim=True) - if_yes
        assured = assured.masked_scatter(asked, least(least(if_yes) + least(if_no)))
    weight = torch.where(kind == GUESSING, 0.01, 0.001 + 0.02 * left**2)
    return (weight * surprise - assured * (kind != GUESSING)).mean() * 100


def _mirror(names: Sequence[str], choices: int) -> tuple[Tensor, Tensor] | None:
    """The usual table is the same with mind for body. Gives that swap, of the inputs and of the scripts."""
    moves = len(MOVES)
    if choices != moves**2:
        return None
    twin = {move.name: MOVES[(n + moves // 2) % moves].name for n, move in enumerate(MOVES)}
    swapped = [re.sub("|".join(twin), lambda found: twin[found[0]], name) for name in names]
    scripts = torch.arange(choices).view(moves, moves).roll((moves // 2, moves // 2), (0, 1))
    return torch.tensor([names.index(name) for name in swapped]), scripts.flatten()
