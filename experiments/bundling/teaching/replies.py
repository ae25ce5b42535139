"""What each choice of a mix scores against the best reply to that mix, in one round.

`payoffs` is [lesson, my choice, their choice]. The reply is softened by `softness`, in their units, so
that near ties all count.
"""

from math import isqrt

import torch
from torch import Tensor

_BARRED = 1e3


def _reply(scores: Tensor, softness: float) -> Tensor:
    # The floor keeps out subnormal numbers, which are very slow.
    return ((scores.amin(dim=-1, keepdim=True) - scores) / softness).clamp(min=-30).softmax(dim=-1)


def plain_scores(
    mix: Tensor, payoffs: Tensor, mine: Tensor, theirs: Tensor, softness: float, weights: Tensor | float = 1.0
) -> Tensor:
    """[lesson, choice] `mine` and `theirs` tell what is legal. A spent card is any other, as in play.

    `weights` multiply the payoffs of each of their choices.
    """
    even = mine / mine.sum(dim=1, keepdim=True)
    played = mix * mine + (mix * ~mine).sum(dim=1, keepdim=True) * even
    reply = _reply((played[:, None] @ payoffs)[:, 0] * weights + _BARRED * ~theirs, softness)
    scores = (payoffs @ (reply * weights)[..., None])[..., 0]
    return torch.where(mine, scores, (scores * even).sum(dim=1, keepdim=True))


def guessed_at_scores(mix: Tensor, payoffs: Tensor, softness: float) -> Tensor:
    """[lesson, script] When they hold the guess."""
    moves = isqrt(mix.shape[1])
    payoffs = payoffs.unflatten(1, (moves, moves))
    if_yes = (mix.view(-1, moves, 1, moves) @ payoffs)[:, :, 0]
    if_no = if_yes.sum(dim=1, keepdim=True) - if_yes
    yes, no = _reply(if_yes, softness), _reply(if_no, softness)
    guess = _reply((yes * if_yes + no * if_no).sum(dim=2), softness)[..., None]
    by_first_move = guess * (yes - no) + (guess * no).sum(dim=1, keepdim=True)
    return (payoffs @ by_first_move[..., None]).flatten(1)


def guessing_scores(mixes: Tensor, payoffs: Tensor, softness: float) -> tuple[Tensor, Tensor]:
    """When I hold it. `mixes` and the scores are [lesson, branch, script]; then each branch's chance."""
    moves = isqrt(mixes.shape[2])
    opens = torch.eye(moves).repeat_interleave(moves, dim=1)
    reached = torch.stack([opens, 1 - opens], dim=1).flatten(0, 1)
    named = mixes[:, 0].view(-1, moves, moves).sum(dim=2).repeat_interleave(2, dim=1)
    told = (mixes[:, 1:] @ payoffs) * reached
    reply = _reply((named[..., None] * told).sum(dim=1), softness)[:, None]
    of_guess = (told * reply).view(len(mixes), moves, -1).sum(dim=2).repeat_interleave(moves, dim=1)
    scores = torch.cat([of_guess[:, None], (reached * reply) @ payoffs.mT], dim=1)
    return scores, torch.cat([torch.ones(len(mixes), 1), named], dim=1)
