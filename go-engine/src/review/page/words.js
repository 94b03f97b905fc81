// Numbers in words, as the terminal has them.

/** @param {Color} color */
export function sideName(color) {
  return color === "black" ? "Black" : "White";
}

/** @param {number} share */
export function percent(share) {
  return `${(100 * share).toFixed(1)}%`;
}

/** @param {number} lead Black's */
export function scoreText(lead) {
  return `${lead < 0 ? "W" : "B"}+${Math.abs(lead).toFixed(1)}`;
}

/**
 * The points that a candidate gives up against the first.
 * @param {Position} position
 * @param {Candidate} candidate
 */
export function pointsBehind({ candidates, toMove }, candidate) {
  const gap = (candidates[0]?.score ?? 0) - candidate.score;
  return toMove === "black" ? gap : -gap;
}

/**
 * Such as `-2.5`. It is 0.0 and never -0.0.
 * @param {number} points lost
 */
export function lossText(points) {
  const rounded = Math.round(-10 * points) / 10;
  return `${rounded > 0 ? "+" : ""}${rounded.toFixed(1)}`;
}
