import numpy as np
import pytest
from agent_cases import all_views
from noble_cases import duel_of

from touche import grade, head_to_head, load_duel, make_agent
from touche.agents import View


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("name", ["flurry", "spent", "touches", "joust", "conflict"])
def test_a_masters_style_lowers_no_floor(name, side):
    duel = load_duel("conflict", *[{"disposition": 2}] * 2) if name == "conflict" else duel_of(name)
    perfect = grade("nash", duel, seat="ab"[side]).floor
    for style in ("show-off", "fencer"):
        master = make_agent(f"noble:skill=100,style={style}", duel, side)
        assert grade(master, duel, seat="ab"[side]).floor == pytest.approx(perfect, abs=1e-9)
    # It punishes poor play just as well, too.
    scores = [head_to_head(*(agent, "random")[:: 1 - 2 * side], duel).score for agent in (master, "nash")]
    assert scores[0] == pytest.approx(scores[1], abs=1e-9)


def test_a_master_plays_his_style_where_no_card_can_change_the_bout():
    duel = duel_of("flurry")
    stages = [duel.position(*duel.life, stage) for stage in range(len(duel.stages))]
    decided = View(duel, 1, max(stages, key=duel.lead))
    level = View(duel, 1, next(stage for stage in stages if duel.lead(stage) == 0))
    favourites = set()
    for style in ("berserker", "fencer", "show-off"):
        novice, master = (make_agent(f"noble:skill={skill},style={style}", duel) for skill in (0, 100))
        assert master.mix(decided) == pytest.approx(novice.mix(decided))
        assert master.mix(level) == pytest.approx([1 / 3] * 3)
        assert np.allclose(master.mix_batch(all_views(duel, 1, master.memories)).sum(axis=1), 1)
        favourites.add(master.mix(decided).argmax())
    assert len(favourites) == 3
