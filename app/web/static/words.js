// Numbers and names as the page writes them.

export const SIDES = ["a", "b"];
export const GAMES = { duelist: "The Duelist", flurry: "Flurry" };

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const titled = (choice) => choice.split("/").map(capital).join("/");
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

/** What a sheet gives the game. */
export function statistics(sheet, variant) {
  if (variant === "flurry") return `${sheet.dice}d6 · effort ${sheet.effort}`;
  const known = [["AC", sheet.ac], ["BtH", sheet.bth], ["damage", sheet.damage]].filter(([, value]) => value != null);
  return known.map((pair) => pair.join("\u00a0")).join(" · ");
}

export function abilities(sheet) {
  const scores = Object.entries(sheet.abilities ?? {}).map(
    ([name, score]) => `${name.toUpperCase()}\u00a0${score}${sheet.primes?.includes(name) ? "*" : ""}`);
  return scores.join(" ") + (scores.length && sheet.primes?.length ? " (*\u00a0prime)" : "");
}
