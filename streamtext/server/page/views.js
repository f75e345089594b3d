// The picture of each source, with its frame rate, delay and drops.
import { byId, fill, fromTemplate } from "./dom.js";
import { on } from "./messages.js";
import { play } from "./player.js";

const views = new Map();

/** A source's name, where there are several to tell apart. */
export const sourceName = (view) => (views.size > 1 ? (views.get(view)?.name ?? "") : "");

function add(view, name) {
  const figure = fromTemplate("view");
  figure.style.order = view;
  byId("views").append(figure);
  views.set(view, { name, figure, stop: play(view, figure.querySelector("video"), figure.querySelector("img")) });
}

function removeAll() {
  for (const { stop } of views.values()) stop();
  views.clear();
  byId("views").replaceChildren();
}

on("health", ({ view, name, rate, delay, dropped, ended }) => {
  if (!views.has(view)) add(view, name);
  const { figure } = views.get(view);
  figure.classList.toggle("dropping", dropped > 0);
  fill(figure, {
    ".name": name,
    ".rate": ended ? "ended" : `${Math.round(rate)} fps`,
    ".delay": ended ? "–" : `${Math.round(delay * 1000)} ms`,
    ".dropped": dropped,
  });
});

on("reset", removeAll);
addEventListener("pagehide", removeAll);
