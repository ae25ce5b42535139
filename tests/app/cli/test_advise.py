import json
from collections import Counter

import pytest
from commands import output

from touche import load_duel, make_agent, solve
from touche.app.cli.reports.advice import advice_json, draw_advice
from touche.rules.errors import InputError

DRAWS = 600


def advise(line, seed=1):
    return json.loads(output("advise", *line.split(), "--seed", seed, "--json"))


def draws(solution, lead=0, guess=None):
    npc = make_agent("nash", solution.duel)
    return [advice_json(draw_advice(npc, solution.stage(lead), None, guess, seed)) for seed in range(DRAWS)]


def assert_drawn_from(mix, choices):
    counts = Counter(choices)
    assert set(counts) <= set(mix)
    for choice, chance in mix.items():
        assert (
            abs(counts[choice] - chance * len(choices))
            <= 3.5 * (len(choices) * chance * (1 - chance)) ** 0.5 + 1e-6
        )


@pytest.mark.parametrize(
    ("variant", "rules", "where", "lead"),
    [
        ("duelist", None, {}, 0),
        ("duelist", None, {"guesser": "a"}, 0),
        ("flurry", {"cards": "spent"}, {"spent": (["strike"], ["deflect"])}, 0),
        ("flurry", {"card_bonus": "3,2,1"}, {"score": (1, 0)}, -1),
    ],
)
def test_it_draws_from_the_agents_mix(variant, rules, where, lead):
    solution = solve(variant, rules=rules).at(**where)
    stage, drawn = solution.stage(lead), draws(solution, lead)
    assert len(stage.mix("b")) > 1
    assert drawn[0]["mix"] == pytest.approx(stage.mix("b")) and drawn[0]["value"] == stage.value
    assert_drawn_from(stage.mix("b"), [each["choice"] for each in drawn])


def test_with_the_guess_it_draws_a_question_and_a_script_for_each_answer():
    solution = solve("duelist").at(guesser="b")
    plans, drawn = solution.stage().guess_plans, draws(solution)
    assert drawn[0]["mix"] == pytest.approx({plan.move: plan.chance for plan in plans})
    assert_drawn_from(drawn[0]["mix"], [each["guess"] for each in drawn])
    for plan in plans:
        for answer in ("yes", "no"):
            assert_drawn_from(getattr(plan, answer), [d[answer] for d in drawn if d["guess"] == plan.move])
    line = "duelist --npc nash --guesser b"
    guess, yes, no = (advise(line)[key].title() for key in ("guess", "yes", "no"))
    shown = output("advise", *line.split(), "--seed", 1)
    assert f"move {guess}?\nIf yes, Baron writes {yes}. If no, {no}." in shown


def test_the_players_guess_is_answered_truly_and_changes_no_script():
    answers = set()
    for seed in range(4):
        script = advise("duelist --npc random --guesser a", seed)["choice"]
        for move in load_duel("duelist").guesses:
            found = advise(f"duelist --npc random --guesser a --guess {move[:2]}", seed)
            assert (found["choice"], found["answer"]) == (script, script.startswith(move))
            answers.add(found["answer"])
    assert answers == {True, False}


@pytest.mark.parametrize(
    ("line", "likeliest"),
    [
        ("flurry --lead 0 --style trickster --last strike,grapple,a", "deflect"),
        ("flurry --lead 0 --style trickster --last d,g,b", "grapple"),
        ("flurry --lead 0 --style show-off --last s,d,a", "deflect"),
        ("flurry --lead 0 --style show-off --last s,d,b", "strike"),
        ("flurry --lead 0 --style show-off --last s,d,none", "grapple"),
        ("duelist --style show-off --last strike/strike,evade/thrust,a", "evade"),
        ("duelist --style trickster --last thrust/strike,ss,both", "parry"),
    ],
)
def test_habits_follow_the_last_round(line, likeliest):
    mix = advise(f"{line} --skill 0")["mix"]
    assert sum(chance for choice, chance in mix.items() if choice.startswith(likeliest)) > 0.7


def test_it_says_when_it_lacks_the_last_round():
    flags = "advise", "flurry", "--skill", 0, "--lead", 1
    assert "--last" in output(*flags, "--score", "1,0")
    assert "--last" not in output(*flags) + output(*flags, "--score", "1,0", "--last", "s,g,b")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("flurry", "--lead: the card depends on the dice"),
        ("flurry --lead 10", "--lead: 10 is out of range"),
        ("flurry --lead 0 --guess strike", "--guess: nobody guesses"),
        ("duelist --guess strike", "Add --guesser a"),
        ("duelist --guesser a --guess strke", "--guess: .*Did you mean 'strike'"),
        ("duelist --last ss,tt", "--last: give A's choice"),
        ("duelist --last ss,tt,me", "--last: 'me' is not known"),
        ("duelist --at 15,3", "--at: .*Give 1 to 14"),
    ],
)
def test_wrong_flags_are_refused(line, message):
    with pytest.raises(InputError, match=message):
        advise(line)
