// Draws a board. A point is one unit wide, and the top left one is at (0, 0).

import { svg } from "./dom.js";
import { lossText, pointsBehind } from "./words.js";

const COLUMNS = "ABCDEFGHJKLMNOPQRST";

/** The points lost from which a candidate is doubtful, and bad. */
const DOUBTFUL = 1;
const BAD = 3;

/**
 * A vertex's column and row, or null for a pass.
 * @param {string} vertex
 * @param {number} size
 */
function placeOf(vertex, size) {
  const x = COLUMNS.indexOf(vertex.charAt(0));
  return x < 0 ? null : { x, y: size - Number(vertex.slice(1)) };
}

/** @param {number} size */
function starPoints(size) {
  const [edge, middle] = [size < 13 ? 2 : 3, (size - 1) / 2];
  const lines = size < 7 ? [] : [edge, size - 1 - edge, ...(size > 13 && size % 2 ? [middle] : [])];
  const stars = lines.flatMap((x) => lines.map((y) => ({ x, y })));
  return size % 2 && size <= 13 ? [...stars, { x: middle, y: middle }] : stars;
}

/**
 * @param {{x: number, y: number}} place
 * @param {string} kind
 */
function disc({ x, y }, kind, r = 0.47) {
  return svg("circle", { cx: x, cy: y, r, class: kind });
}

/**
 * @param {{x: number, y: number}} place
 * @param {string} kind
 * @param {string} text
 */
function label({ x, y }, kind, text) {
  return svg("text", { x, y, class: kind }, [text]);
}

/**
 * The grid and the stones of a position.
 * @param {number} size
 * @param {Position} position
 * @param {string} name for a reader who cannot see it
 */
export function drawBoard(size, position, name) {
  const lines = [...Array(size).keys()];
  const grid = lines.map((line) => `M0 ${line}H${size - 1}M${line} 0V${size - 1}`).join("");
  const stones = [...position.stones].flatMap((stone, index) => {
    const place = { x: index % size, y: Math.floor(index / size) };
    return stone === "." ? [] : [disc(place, stone === "X" ? "stone black" : "stone white")];
  });
  return svg("svg", { viewBox: `-1.3 -0.7 ${size + 1} ${size + 1}`, class: "board", role: "img", "aria-label": name }, [
    svg("path", { d: grid, class: "grid" }),
    ...starPoints(size).map((place) => disc(place, "star", 0.09)),
    ...lines.map((x) => label({ x, y: size - 0.1 }, "coordinate", COLUMNS.charAt(x))),
    ...lines.map((y) => label({ x: -0.88, y }, "coordinate", String(size - y))),
    ...stones,
  ]);
}

/**
 * A square on each point, as large as its owner is sure. A stone gets one only if it seems dead.
 * @param {number} size
 * @param {Position} position
 */
export function ownershipMarks(size, { ownership, stones }) {
  return [...(ownership ?? "")].flatMap((letter, index) => {
    const owner = (letter.charCodeAt(0) - "k".charCodeAt(0)) / 10;
    const side = 0.5 * Math.abs(owner);
    if (side < 0.1 || stones[index] === (owner > 0 ? "X" : "O")) {
      return [];
    }
    const [x, y] = [(index % size) - side / 2, Math.floor(index / size) - side / 2];
    return [svg("rect", { x, y, width: side, height: side, class: owner > 0 ? "owner black" : "owner white" })];
  });
}

/**
 * Each candidate, with the points that it gives up.
 * @param {number} size
 * @param {Position} position
 */
export function candidateMarks(size, position) {
  return position.candidates.flatMap((candidate, rank) => {
    const [place, lost] = [placeOf(candidate.line[0] ?? "", size), pointsBehind(position, candidate)];
    const grade = rank === 0 ? "best" : lost < DOUBTFUL ? "good" : lost < BAD ? "doubtful" : "bad";
    const text = lossText(lost);
    const marks = place ? [disc(place, grade), label(place, text.length > 4 ? "loss long" : "loss", text)] : [];
    return place ? [svg("g", { class: "candidate", "data-rank": rank }, marks)] : [];
  });
}

/**
 * A ring on the move that was played.
 * @param {number} size
 * @param {Played} played
 */
export function lastMoveMarks(size, { vertex, color, isMistake }) {
  const place = placeOf(vertex, size);
  return place ? [disc(place, `ring ${isMistake ? "mistake" : `on-${color}`}`, 0.26)] : [];
}

/**
 * A line of play as numbered stones. As in a book, captured stones stay, and a move that has no point of its
 * own is named in the notes.
 * @param {number} size
 * @param {Position} position before the line
 * @param {Color} first who begins it
 * @param {string[]} line
 */
export function variationMarks(size, position, first, line) {
  const [marks, notes] = [svg("g", { class: "variation" }), /** @type {string[]} */ ([])];
  for (const [index, vertex] of line.entries()) {
    const [place, earlier] = [placeOf(vertex, size), line.indexOf(vertex)];
    const color = (index % 2 === 0) === (first === "black") ? "black" : "white";
    if (!place) {
      notes.push(`${index + 1} passes`);
    } else if (earlier < index || position.stones[place.y * size + place.x] !== ".") {
      notes.push(`${index + 1} at ${earlier < index ? earlier + 1 : vertex}`);
    } else {
      marks.append(disc(place, `stone ${color}${index ? "" : " opening"}`));
      marks.append(label(place, `number on-${color}`, String(index + 1)));
    }
  }
  return { marks, notes };
}
