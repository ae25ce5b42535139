// Numbers and names as the page writes them.

export const SIDES = ["a", "b"];
/** It stands between the moves in a choice's name. */
export const SEPARATOR = "/";

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const titled = (choice) => choice.split(SEPARATOR).map(capital).join(SEPARATOR);
export const spaced = (name) => capital(name.replaceAll("-", " "));

/** As `toFixed`, but an exact half goes to the even digit, as it does in the terminal. */
export function rounded(number, digits = 0) {
  const isExactHalf = (number * 2 ** (digits + 1)) % 2 === 1;
  if (!isExactHalf) return number.toFixed(digits);
  const even = 2 * Math.round((number * 10 ** digits) / 2);
  return (even / 10 ** digits).toFixed(digits);
}

const SOLVER_NOISE = 1e-12;

/** Only what is certain or impossible is shown as 100% or 0%. The terminal writes a chance the same way. */
export function percent(chance, digits = 0) {
  if (chance <= SOLVER_NOISE) return "0%";
  if (1 - chance <= SOLVER_NOISE) return "100%";
  const least = 10 ** -digits;
  if (100 * chance < least / 2) return `<${least.toFixed(digits)}%`;
  if (100 * (1 - chance) < least / 2) return `>${(100 - least).toFixed(digits)}%`;
  return `${rounded(100 * chance, digits)}%`;
}

/** Hundredths of score, with a sign. */
export function points(change, digits = 1) {
  const size = Math.abs(100 * change).toFixed(digits);
  return Number(size) ? `${change > 0 ? "+" : "−"}${size}` : "0";
}

/** Items as a sentence lists them. */
export const listed = (items) => (items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`);

/** A sheet's figures on one line, which breaks only between them. */
export const figuresLine = (figures) => figures.map((figure) => figure.replaceAll(" ", "\u00a0")).join("\u00a0· ");
