// Draws a graph over the moves of a game. Black leads towards its top.

import { html, svg } from "./dom.js";

/**
 * @param {HTMLElement} frame
 * @param {string[]} labels for the name, the top and the bottom
 * @param {number[]} values from -1 to 1
 * @param {number[]} mistakes places among the values, the worst first
 * @param {number} turned the place where the game turned, or -1
 */
export function drawGraph(frame, [name = "", top = "", bottom = ""], values, mistakes, turned) {
  const last = Math.max(values.length - 1, 1);
  const curve = values.map((value, place) => `${place} ${-value}`).join("L");
  const picture = svg(
    "svg",
    { viewBox: `0 -1 ${last} 2`, preserveAspectRatio: "none", role: "img", "aria-label": name },
    [
      svg("path", { d: `M0 1L${curve}V1Z`, class: "area" }),
      svg("path", { d: `M0 0H${last}`, class: "axis" }),
      svg("path", { d: turned < 0 ? "" : `M${turned} -1V1`, class: "turn" }),
    ],
  );
  const dots = mistakes.map((place, rank) => {
    const dot = html("span", { class: "dot" }, [String(rank + 1)]);
    dot.style.left = `${(100 * place) / last}%`;
    dot.style.top = `${50 - 44 * (values[place] ?? 0)}%`;
    return dot;
  });
  frame.replaceChildren(
    picture,
    html("span", { class: "scale top name" }, [name]),
    html("span", { class: "scale top" }, [top]),
    html("span", { class: "scale bottom" }, [bottom]),
    html("span", { class: "cursor" }),
    ...dots.reverse(),
  );
}

/**
 * Calls `seek` with a share of the way across, for a click, a drag or a touch.
 * @param {HTMLElement} frame
 * @param {(share: number) => void} seek
 */
export function onSeek(frame, seek) {
  /** @param {PointerEvent} event */
  const follow = (event) => {
    const { left, width } = frame.getBoundingClientRect();
    if (event.buttons === 1) {
      seek((event.clientX - left) / width);
    }
  };
  frame.addEventListener("pointerdown", follow);
  frame.addEventListener("pointermove", follow);
}
