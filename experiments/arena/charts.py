"""The plots of a tournament."""

from typing import TYPE_CHECKING, Any

from ...sheets.plots import COLOURS, PlotPath, plain, plot_bars, single_plot

if TYPE_CHECKING:
    from .tournament import Tournament

_MOST_IN_LEGEND = 16
_LONGEST_NAME = 40
# Once the colours have all been used, they are used again with the next pattern.
_HATCHES = ("", "//", "..")


def plot_ranking(tournament: "Tournament", ax: Any, path: PlotPath) -> Any:
    """Draw each agent's score against the field beside its floor, the best ranked on top."""
    order = tournament.order
    labels = [
        f"{rank} {tournament.agents[agent]}{'' if tournament.exact[agent] else ' (floor at most)'}"
        for rank, agent in enumerate(order, 1)
    ]
    series = {
        "Against the field": tournament.field[order].tolist(),
        "Floor": tournament.floors[order].mean(axis=1).tolist(),
    }
    return plot_bars(tournament.duel.words.heading(), labels, series, "Score, over both seats", ax, path)


def plot_survival(tournament: "Tournament", ax: Any, path: PlotPath) -> Any:
    """Draw each agent's share under replicator dynamics."""
    with single_plot(tournament.duel.words.heading(), ax, path) as ax:
        # Bands are stacked from the bottom up, so the order is reversed to put the best agent on top.
        history = tournament.standing.history[:, tournament.ranking[::-1]]
        bands = ax.stackplot(range(len(history)), history.T, edgecolor="white", linewidth=0.4)[::-1]
        for rank, band in enumerate(bands):
            lap, colour = divmod(rank, len(COLOURS))
            band.set(facecolor=COLOURS[colour], hatch=_HATCHES[lap % len(_HATCHES)])
        agents = [tournament.agents[agent] for agent in tournament.order]
        names = [f"{rank} {plain(agent[:_LONGEST_NAME])}" for rank, agent in enumerate(agents, 1)]
        ax.set(xlabel="Generation", ylabel="Share of the population", xlim=(0, len(history)), ylim=(0, 1))
        ax.grid(False)
        ax.yaxis.set_major_formatter("{x:.0%}")
        shown = bands[:_MOST_IN_LEGEND], names[:_MOST_IN_LEGEND]
        ax.legend(*shown, loc="center left", bbox_to_anchor=(1.02, 0.5), frameon=False, fontsize="small")
    return ax
