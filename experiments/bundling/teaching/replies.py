"""What each choice of a mix scores against the best reply to that mix, in one round.

`payoffs` is [lesson, my choice, their choice], and a mix is [lesson, my choice]. The best reply is softened
into a softmax with the temperature `softness`, in the payoffs' units, so that near ties all count.
A script is numbered `first move * moves + second move`.
"""

from math import isqrt

import torch
from torch import Tensor

# This is added to what I would score against a barred choice, so that no reply uses one.
_BARRED = 1e3


def _soft_reply(my_scores: Tensor, softness: float) -> Tensor:
    """The opponent's mix over the last axis, which favours what leaves me the least."""
    logits = (my_scores.amin(dim=-1, keepdim=True) - my_scores) / softness
    # The clamp keeps out subnormal numbers, which are very slow.
    return logits.clamp(min=-30).softmax(dim=-1)


def plain_scores(
    mix: Tensor,
    payoffs: Tensor,
    my_legal: Tensor,
    their_legal: Tensor,
    softness: float,
    weights: Tensor | float = 1.0,
) -> Tensor:
    """[lesson, choice] The scores when nobody holds the guess.

    A barred choice of mine stands for an even mix of the others, as in play. `weights` multiply the payoffs
    of each of their choices.
    """
    even = my_legal / my_legal.sum(dim=1, keepdim=True)
    barred_chance = (mix * ~my_legal).sum(dim=1, keepdim=True)
    played = mix * my_legal + barred_chance * even
    against_each = (played[:, None] @ payoffs)[:, 0] * weights
    reply = _soft_reply(against_each + _BARRED * ~their_legal, softness)
    scores = (payoffs @ (reply * weights)[..., None])[..., 0]
    return torch.where(my_legal, scores, (scores * even).sum(dim=1, keepdim=True))


def dominated(payoffs: Tensor, my_legal: Tensor, their_legal: Tensor) -> Tensor:
    """[lesson, choice] Whether another of my choices is never worse, and sometimes better."""
    # [lesson, choice, rival choice, their choice]
    gains = (payoffs[:, None] - payoffs[:, :, None]) * their_legal[:, None, None]
    is_beaten = (gains >= 0).all(dim=3) & (gains > 0).any(dim=3)
    return (is_beaten & my_legal[:, None]).any(dim=2) & my_legal


def guessed_at_scores(mix: Tensor, payoffs: Tensor, softness: float) -> Tensor:
    """[lesson, script] The scores when they hold the guess."""
    moves = isqrt(mix.shape[1])
    payoffs = payoffs.unflatten(1, (moves, moves))
    # These are [lesson, their guess, their script]: my score from my scripts that give each answer.
    if_yes = (mix.view(-1, moves, 1, moves) @ payoffs)[:, :, 0]
    if_no = if_yes.sum(dim=1, keepdim=True) - if_yes
    reply_to_yes = _soft_reply(if_yes, softness)
    reply_to_no = _soft_reply(if_no, softness)
    guess = _soft_reply((reply_to_yes * if_yes + reply_to_no * if_no).sum(dim=2), softness)[..., None]
    # Each first move of mine meets the reply to "no" of every guess, but for the guess that names it.
    by_first_move = guess * (reply_to_yes - reply_to_no) + (guess * reply_to_no).sum(dim=1, keepdim=True)
    return (payoffs @ by_first_move[..., None]).flatten(1)


def guessing_scores(mixes: Tensor, payoffs: Tensor, softness: float) -> tuple[Tensor, Tensor]:
    """The scores when I hold the guess. `mixes` is [lesson, branch, script], and branch 0 names the move.

    Returns:
        The scores, in the shape of `mixes`, and [lesson, branch] the chance of naming the branch's move.
    """
    lessons, moves = len(mixes), isqrt(mixes.shape[2])
    opens_with = torch.eye(moves).repeat_interleave(moves, dim=1)
    # [branch after an answer, their script] Whether that script gives that answer.
    reached = torch.stack([opens_with, 1 - opens_with], dim=1).flatten(0, 1)
    named = mixes[:, 0].view(-1, moves, moves).sum(dim=2).repeat_interleave(2, dim=1)
    after_answer = (mixes[:, 1:] @ payoffs) * reached
    reply = _soft_reply((named[..., None] * after_answer).sum(dim=1), softness)[:, None]

    of_guesses = (after_answer * reply).view(lessons, moves, -1).sum(dim=2).repeat_interleave(moves, dim=1)
    of_scripts = (reached * reply) @ payoffs.mT
    scores = torch.cat([of_guesses[:, None], of_scripts], dim=1)
    return scores, torch.cat([torch.ones(lessons, 1), named], dim=1)
