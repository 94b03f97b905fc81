// The page's state, and what keys, clicks and touches do to it.

import { candidateMarks, drawBoard, lastMoveMarks, ownershipMarks, variationMarks } from "./board.js";
import { byId, html, inputById } from "./dom.js";
import { drawGraph, onSeek } from "./graph.js";
import { candidateRows, comparison, mistakeItems, summaryRows, verdict } from "./panels.js";
import { percent, scoreText } from "./words.js";

/** How many mistakes are marked on the graphs. */
const MARKED = 5;

/** A finger that moves this many pixels sideways has swiped. */
const SWIPE = 40;

/** @type {Data} */
const { games, list } = JSON.parse(byId("games").textContent ?? "");
const { ranking, player, count: LISTED } = list ?? { ranking: "points", player: "both", count: 10 };
inputById("ranking").value = ranking;
inputById("player").value = player;

/** `place` is among the game's positions, and `shown` is the candidate whose variation is on the board, or -1. */
const state = { game: /** @type {Game} */ (games[0]), place: 0, shown: -1, listed: LISTED };

function listedFindings() {
  const all = state.game.findings[inputById("ranking").value]?.[inputById("player").value] ?? [];
  return { all, listed: all.slice(0, state.listed) };
}

/** @param {number} number of a move */
function placeOfMove(number) {
  return number - (state.game.positions[0]?.number ?? 0);
}

function showGame() {
  const { title, story, positions, summary, turned } = state.game;
  const { all, listed } = listedFindings();
  document.title = title;
  byId("title").textContent = title;
  byId("story").textContent = story.join(" ");
  byId("mistakes").replaceChildren(...mistakeItems(listed));
  byId("more").hidden = listed.length === all.length;
  inputById("show-ownership").disabled = !positions[0]?.ownership;
  byId("summary").replaceChildren(...summaryRows(summary));

  const marked = all.slice(0, MARKED).map(({ number }) => placeOfMove(number));
  const turn = turned === null ? -1 : placeOfMove(turned);
  const reach = 5 * Math.ceil(positions.reduce((most, { score }) => Math.max(most, Math.abs(score)), 1) / 5);
  const scores = positions.map(({ score }) => score / reach);
  drawGraph(byId("score-graph"), ["Score", `B+${reach}`, `W+${reach}`], scores, marked, turn);
  const rates = positions.map(({ winRate }) => 2 * winRate - 1);
  drawGraph(byId("rate-graph"), ["Black wins", "100%", "0%"], rates, marked, turn);
  showPosition();
}

function showPosition() {
  const { size, positions } = state.game;
  const [before, position] = [positions[state.place - 1], /** @type {Position} */ (positions[state.place])];
  const board = drawBoard(size, position, `The board after move ${position.number}`);
  const line = position.candidates[state.shown]?.line;
  if (inputById("show-ownership").checked || position.isCounted) {
    board.append(...ownershipMarks(size, position));
  }
  board.append(...(position.played ? lastMoveMarks(size, position.played) : []));
  if (line) {
    board.append(variationMarks(size, position, position.toMove, line).marks);
  } else if (inputById("show-candidates").checked && !position.isCounted) {
    board.append(...candidateMarks(size, position));
  }
  byId("board").replaceChildren(board);
  const value = position.isCounted ? "by the count" : `Black wins ${percent(position.winRate)}`;
  byId("standing").textContent = `Move ${position.number}: ${scoreText(position.score)}, ${value}`;
  byId("comment").textContent = position.comment;
  byId("candidates").replaceChildren(...candidateRows(position, state.shown));
  byId("verdict").textContent = verdict(position, before);
  byId("comparison").replaceChildren(...(before ? comparison(size, position, before) : []));
  byId("right").style.setProperty("--cursor", `${(100 * state.place) / Math.max(positions.length - 1, 1)}%`);
  for (const button of byId("mistakes").querySelectorAll("button")) {
    button.setAttribute("aria-current", String(Number(button.dataset.number) === position.number));
  }
}

/** @param {number} place */
function goTo(place) {
  state.place = Math.max(0, Math.min(state.game.positions.length - 1, place));
  state.shown = -1;
  showPosition();
}

/** @param {1 | -1} direction */
function goToMistake(direction) {
  const places = listedFindings().listed.map(({ number }) => placeOfMove(number));
  const ahead = places.filter((place) => direction * (place - state.place) > 0);
  goTo(ahead.sort((one, other) => direction * (one - other))[0] ?? state.place);
}

/**
 * Shows or hides the variation of the candidate that `event` is on, and says whether there is one.
 * @param {Event} event
 */
function toggleVariation({ target }) {
  const rank = target instanceof Element ? target.closest("[data-rank]")?.getAttribute("data-rank") : null;
  if (rank) {
    state.shown = state.shown === Number(rank) ? -1 : Number(rank);
    showPosition();
  }
  return Boolean(rank);
}

/** Each button's id, its key, and what both do. @type {[string, string, () => void][]} */
const actions = [
  ["first", "Home", () => goTo(0)],
  ["previous-mistake", "p", () => goToMistake(-1)],
  ["previous", "ArrowLeft", () => goTo(state.place - 1)],
  ["next", "ArrowRight", () => goTo(state.place + 1)],
  ["next-mistake", "n", () => goToMistake(1)],
  ["last", "End", () => goTo(Infinity)],
];
for (const [id, , act] of actions) {
  byId(id).addEventListener("click", act);
}
document.addEventListener("keydown", (event) => {
  const action = actions.find(([, key]) => key.toLowerCase() === event.key.toLowerCase());
  if (action && !event.altKey && !event.ctrlKey && !event.metaKey && !(event.target instanceof HTMLSelectElement)) {
    event.preventDefault();
    action[2]();
  }
});

// On the board, a swipe steps through the game, as does a tap on its left or right half.
let pressedAt = 0;
byId("board").addEventListener("pointerdown", ({ clientX }) => {
  pressedAt = clientX;
});
byId("board").addEventListener("pointerup", (event) => {
  const [{ left, width }, moved] = [byId("board").getBoundingClientRect(), event.clientX - pressedAt];
  if (Math.abs(moved) >= SWIPE) {
    goTo(state.place - Math.sign(moved));
  } else if (state.shown >= 0) {
    goTo(state.place);
  } else if (event.button === 0 && !toggleVariation(event)) {
    goTo(state.place + (event.clientX < left + width / 2 ? -1 : 1));
  }
});
byId("candidates").addEventListener("click", toggleVariation);
byId("mistakes").addEventListener("click", ({ target }) => {
  if (target instanceof HTMLButtonElement) {
    goTo(placeOfMove(Number(target.dataset.number)));
    byId("comparison").scrollIntoView({ block: "nearest" });
  }
});
for (const id of ["score-graph", "rate-graph"]) {
  onSeek(byId(id), (share) => goTo(Math.round(share * (state.game.positions.length - 1))));
}
for (const id of ["show-candidates", "show-ownership", "player", "ranking"]) {
  byId(id).addEventListener("change", showGame);
}
byId("more").addEventListener("click", () => {
  state.listed = Infinity;
  showGame();
});
byId("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});

byId("game").hidden = games.length < 2;
byId("game").append(...games.map(({ title }, value) => html("option", { value }, [`${value + 1}. ${title}`])));
byId("game").addEventListener("change", () => {
  Object.assign(state, { game: games[Number(inputById("game").value)], place: 0, shown: -1, listed: LISTED });
  showGame();
});
showGame();
