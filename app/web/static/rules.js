// Each rule as the page offers it. `needs` is the end of the duel that the rule applies to.

const yesNo = (no, yes) => ({ false: no, true: yes });

export const RULES = {
  flurry: {
    fumbles: { label: "Fumbles", values: { each: "Each 1 gives a hit", once: "One hit at most", net: "1s cancel one for one" } },
    ties: { label: "A tied bout", values: { replay: "Counts for nobody", cards: "Goes to the winning card" } },
    end: { label: "The duel ends", values: { bouts: "On bouts won", hp: "At 0 hit points" } },
    bouts: { label: "Best of", range: { min: 1, max: 99, step: 2 }, needs: "bouts" },
    damage: {
      label: "Damage",
      values: { none: "None", effort: "The winner rolls effort", margin: "The difference in hits", coup: "The loser is left helpless" },
    },
    cards: { label: "A played card", values: { reusable: "Returns at once", spent: "Stays down until all are" } },
    card_bonus: { label: "Hits for Strike, Grapple, Deflect" },
  },
  duelist: {
    hit: { label: "To hit", values: { exceed: "Exceed the AC", meet: "Meet the AC" } },
    hit_needs_pass: { label: "An attack whose check fails", values: yesNo("May still hit", "Misses") },
    naturals: { label: "Natural 1s and 20s", values: yesNo("Are ordinary", "Always decide") },
    counter_blocks: { label: "A countered attack", values: yesNo("May still hit", "Is blocked") },
    guess: { label: "The guess", values: { confirm: "Can be earned", off: "Is off" } },
    end: { label: "The duel ends", values: { hp: "At 0 hit points", touches: "On touches" } },
    touches: { label: "Touches to lose", range: { min: 1, max: 200 }, needs: "touches" },
    prime_base: { label: "A prime check needs", range: { min: 0, max: 100 } },
    other_base: { label: "Any other check needs", range: { min: 0, max: 100 } },
  },
};
