// The picture of each source, with its frame rate, delay and drops. Several make a grid, in which one can be enlarged.
import { byId, fill, fromTemplate } from "./dom.js";
import { emit, on } from "./messages.js";
import { play } from "./player.js";

// Each stream takes one of the server's places for viewers, and an encoder. A larger grid shows single pictures.
const MOST_STREAMS = 4;
const SETTLE_MS = 100;
const grid = byId("views");
const views = new Map();
let enlarged = null;
let arranging;

/** A source's name, where there are several to tell apart. */
export const sourceName = (view) => (views.size > 1 ? (views.get(view)?.name ?? "") : "");

/** While one source is enlarged, the lists keep to its texts. They hear of a change as "views". */
export const isShown = (name) => enlarged === null || name === sourceName(enlarged);

export const enlargedView = () => enlarged;

/** `mode` is "stream", "glance", or null for a picture that nobody can see. */
function setMode(view, entry, mode) {
  if (entry.mode === mode) return;
  entry.stop?.();
  const [video, image] = entry.figure.querySelectorAll("video, img");
  Object.assign(entry, { mode, stop: mode && play(view, video, image, mode === "glance") });
}

function arrange() {
  const shown = enlarged ? 1 : views.size;
  grid.classList.toggle("several", views.size > 1);
  grid.style.setProperty("--columns", Math.ceil(Math.sqrt(shown)));
  for (const [view, entry] of views) {
    const { figure, name } = entry;
    figure.hidden = enlarged !== null && view !== enlarged;
    const label = enlarged ? "Show all" : "Enlarge";
    fill(figure, { ".enlarge": label });
    figure.querySelector(".enlarge").ariaLabel = enlarged ? label : `${label} ${name}`;
    const glance = entry.inSight ? "glance" : null;
    setMode(view, entry, figure.hidden ? null : shown <= MOST_STREAMS ? "stream" : glance);
  }
}

/** The views are announced one by one, and no stream should open that the next announcement would close. */
function arrangeSoon() {
  clearTimeout(arranging);
  arranging = setTimeout(arrange, SETTLE_MS);
}

function enlarge(view) {
  enlarged = view;
  arrange();
  emit({ type: "views" });
}

const sight = new IntersectionObserver((changes) => {
  for (const entry of views.values()) {
    entry.inSight = changes.findLast(({ target }) => target === entry.figure)?.isIntersecting ?? entry.inSight;
  }
  arrangeSoon();
});

function add(view, name) {
  const figure = fromTemplate("view");
  figure.querySelector(".enlarge").onclick = () => enlarge(enlarged ? null : view);
  // Placed by number, so that the Tab key follows the eye.
  const next = Math.min(...[...views.keys()].filter((other) => other > view));
  grid.insertBefore(figure, views.get(next)?.figure ?? null);
  views.set(view, { name, figure, mode: null });
  sight.observe(figure);
  arrangeSoon();
  emit({ type: "views" });
}

function removeAll() {
  for (const [view, entry] of views) setMode(view, entry, null);
  sight.disconnect();
  views.clear();
  grid.replaceChildren();
  enlarged = null;
}

on("health", ({ view, name, rate, delay, dropped, ended, problem }) => {
  if (!views.has(view)) add(view, name);
  const { figure } = views.get(view);
  figure.classList.toggle("dropping", dropped > 0);
  figure.classList.toggle("finished", ended && !problem);
  views.get(view).ended = ended;
  const allEnded = [...views.values()].every((entry) => entry.ended);
  fill(document, { "#now-empty": allEnded ? "The video has ended." : "No text in the picture." });
  fill(figure, {
    ".name": name,
    ".problem": problem ?? (ended ? "The video has ended." : ""),
    ".rate": ended ? "ended" : `${Math.round(rate)} fps`,
    ".delay": ended || problem ? "–" : `${Math.round(delay * 1000)} ms`,
    ".dropped": dropped,
  });
});

on("lost", () => {
  for (const { figure } of views.values()) fill(figure, { ".rate": "–", ".delay": "–" });
});

on("reset", removeAll);
addEventListener("pagehide", removeAll);
addEventListener("keydown", ({ key }) => key === "Escape" && enlarged && enlarge(null));
