// The position that Explore shows in full. Its menus offer only what can arise.
//
// A position is two lives, if the game has any, and a stage. The lives can be any on the map, and then any
// value of a column can be picked: the other columns give way to it. Without lives the first columns are the
// map's axes, so each column offers only the values that go with those of the columns before it.

import { $, draw, el, offer } from "../lib/dom.js";

/** A cursor on one answer of /api/explore. All its numbers are places in a list of labels. */
export class Cursor {
  /** It begins at the start of the duel. With `earlier`, a cursor on a map of the same shape, it begins there. */
  constructor(map, earlier) {
    this.map = map;
    this.lives = earlier?.lives ?? map.axes.map(({ labels }) => labels.length - 1);
    // What the user has asked for in each column. It is kept even while it cannot arise, in case it can again.
    this.wanted = map.columns.map(({ name, values, start }) => {
      const place = values.indexOf(earlier?.columnValues()[name]);
      return place < 0 ? start : place;
    });
    /** The column that was picked last, to which the others give way. */
    this.foremost = map.columns.findIndex(({ name }) => name === earlier?.map.columns[earlier.foremost]?.name);
  }

  /** For each column, the values that it can have here, and the one of them that is nearest to the wanted one. */
  fitted() {
    const { stages: all, has_lives: hasLives } = this.map;
    const valuesIn = (stages, column) => [...new Set(stages.map((stage) => stage[column]))].sort((one, other) => one - other);
    let stages = this.foremost < 0 ? all : all.filter((stage) => stage[this.foremost] === this.wanted[this.foremost]);
    return this.wanted.map((wanted, column) => {
      const possible = valuesIn(stages, column);
      const picked = nearest(possible, wanted);
      stages = stages.filter((stage) => stage[column] === picked);
      return { offered: hasLives ? valuesIn(all, column) : possible, picked };
    });
  }

  /** Pick a value of a column. */
  pick(column, place) {
    this.wanted[column] = place;
    if (this.map.has_lives) this.foremost = column;
    else if (this.map.axes[column]?.column) this.takeShown();
  }

  /** Of the positions in the cursor's cell, take the one whose score the map shows. */
  takeShown() {
    const { axes, shown, stages } = this.map;
    const [row, column] = this.cell();
    const stage = stages[shown[row][column]];
    this.wanted = this.wanted.map((wanted, place) => (axes[place]?.column ? wanted : stage[place]));
  }

  /** Whether a cursor on another map is at the same position, any opening dice aside. */
  isSameAs(other) {
    const [mine, theirs] = [this, other].map((cursor) => cursor.columnValues());
    return Object.keys({ ...mine, ...theirs }).every((name) => name in mine && name in theirs
      ? mine[name] === theirs[name] || name === this.map.drawn
      : [this, other].every((cursor) => cursor.isAtStartIn(name)));
  }

  /** Whether a column has its first value, or is one that does not count. */
  isAtStartIn(name) {
    const column = this.map.columns.find((each) => each.name === name);
    return !column || name === this.map.drawn || this.columnValues()[name] === column.values[column.start];
  }

  /** The row and the column of the map. */
  cell() {
    if (this.map.has_lives) return this.lives;
    const fitted = this.fitted();
    return this.map.axes.map(({ column }, axis) => (column ? fitted[axis].picked : 0));
  }

  /** Go to a cell of the map, or to the nearest one of its row that can arise. */
  moveTo(cell) {
    const { axes, has_lives: hasLives } = this.map;
    const inside = cell.map((place, axis) => Math.min(Math.max(place, 0), axes[axis].labels.length - 1));
    if (hasLives) this.lives = inside;
    axes.forEach(({ column }, axis) => {
      if (column) this.wanted[axis] = inside[axis];
    });
    if (!hasLives) this.takeShown();
  }

  /** Move by so many rows and columns. Along a row, cells that cannot arise are passed over. */
  step([rows, columns]) {
    const [row, column] = this.cell();
    const line = this.map.grid?.[row];
    let target = column + columns;
    while (columns !== 0 && line?.[target] === null) target += Math.sign(columns);
    this.moveTo([row + rows, target]);
  }

  columnValues() {
    const fitted = this.fitted();
    return Object.fromEntries(this.map.columns.map(({ name, values }, column) => [name, values[fitted[column].picked]]));
  }

  /** The position as /api/explore/cell takes it. */
  request() {
    const hp = this.map.has_lives ? this.lives.map((place, side) => place + this.map.lowest[side]) : null;
    return { hp, columns: this.columnValues() };
  }

  /** Each menu's title, its [place, label] options, the place that is picked, and a function that picks another. */
  menus() {
    const { axes, columns, has_lives: hasLives } = this.map;
    const lifeMenus = axes.map(({ title, labels }, side) => ({
      title,
      options: [...labels.entries()],
      picked: this.lives[side],
      pick: (place) => (this.lives[side] = place),
    }));
    const columnMenus = this.fitted().map(({ offered, picked }, column) => ({
      title: columns[column].label,
      options: offered.map((place) => [place, columns[column].labels[place]]),
      picked,
      pick: (place) => this.pick(column, place),
    }));
    const varying = columnMenus.filter((_, column) => columns[column].values.length > 1);
    return hasLives ? [...lifeMenus, ...varying] : varying;
  }
}

const nearest = (places, wanted) =>
  places.reduce((best, place) => (Math.abs(place - wanted) < Math.abs(best - wanted) ? place : best));

/** Show a cursor's menus, and call `moved` after one of them has moved it. */
export function showMenus(cursor, moved) {
  const menus = cursor.menus();
  const titles = menus.map(({ title }) => title);
  draw($("position"), titles, () => titles.map((title, place) =>
    el("div", {}, el("label", { for: `menu-${place}` }, title), el("select", { id: `menu-${place}` }))));
  menus.forEach(({ options, picked, pick }, place) => {
    const select = offer($(`menu-${place}`), options, picked);
    select.disabled = options.length < 2;
    select.onchange = () => {
      pick(Number(select.value));
      moved();
    };
  });
}
