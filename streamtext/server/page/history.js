// Every text read so far, newest first, to search and to copy from. The server stores and searches it.
import { byId, copy, fill, fromTemplate } from "./dom.js";
import { moveByKeys, showEntry, shownButtons, timeOf } from "./entries.js";
import { on } from "./messages.js";
import { enlargedView, sourceName } from "./views.js";

const PAGE_SIZE = 100;
const REFRESH_MS = 200;
const RESTING_MS = 10000;
const [list, search, more] = ["history", "search", "more"].map(byId);
let rows = new Map(); // by the id of their entry
let shown = { total: 0, entries: [] };
let limit = PAGE_SIZE;
let [isOutdated, isAsking, isHeld] = [false, false, false];
let resting;

const wordsOf = (element) => element.querySelector(".words").textContent;
const earlierRows = () => [...list.querySelectorAll(".before-restart")];

async function ask(limit) {
  const response = await fetch(`/history?${new URLSearchParams({ q: search.value, view: enlargedView() ?? 0, limit })}`);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** One request at a time, however fast the changes come. */
async function refresh() {
  isOutdated = true;
  byId("past-held").hidden = !isHeld;
  if (isAsking) return;
  isAsking = true;
  while (isOutdated && !isHeld) {
    isOutdated = false;
    const answer = await ask(limit).catch(() => null); // the next connection asks again
    if (isHeld) [isOutdated, byId("past-held").hidden] = [true, false];
    else if (answer) show(answer);
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  }
  isAsking = false;
}

/** A history that was in memory went with its server. What the page shows of it stays, below the new one. */
function setAside() {
  for (const row of rows.values()) {
    row.className = "before-restart";
    fill(row, { ".note": row.dataset.source });
    row.querySelector("img").hidden ||= !row.querySelector("img").complete;
  }
  rows = new Map();
}

function show(answer) {
  if (answer.run !== shown.run && !answer.on_disk) setAside();
  shown = answer;
  const before = rows;
  rows = new Map(answer.entries.map(({ id }) => [id, before.get(id) ?? fromTemplate("entry")]));
  for (const [id, row] of before) if (!rows.has(id)) row.remove();
  answer.entries.forEach((entry, place) => {
    const row = rows.get(entry.id);
    const state = entry.in_view ? "in view" : `${(entry.end - entry.start).toFixed(1)} s`;
    row.dataset.source = sourceName(entry.view);
    showEntry(row, entry, [entry.found && "found", row.dataset.source, state], answer.run);
    row.classList.toggle("open", entry.in_view);
    row.classList.toggle("found", entry.found);
    if (list.children[place] !== row) list.insertBefore(row, list.children[place]);
  });
  for (const row of earlierRows()) row.hidden = Boolean(search.value || enlargedView());
  summarise();
}

function summarise() {
  const buttons = shownButtons(list);
  // The list is one stop for the Tab key; the arrows move within it.
  const stop = buttons.includes(document.activeElement) ? document.activeElement : buttons[0];
  for (const button of buttons) button.tabIndex = button === stop ? 0 : -1;
  // New rows push the chosen one down. Only the list scrolls after it, so that the page stays where it is.
  if (stop?.matches(":focus-visible")) {
    list.scrollTop += Math.max(stop.getBoundingClientRect().bottom - list.getBoundingClientRect().bottom, 0);
  }
  more.hidden = rows.size < limit;
  byId("past-count").textContent = search.value ? `${rows.size}${more.hidden ? "" : "+"} of ${shown.total}` : shown.total;
  byId("past-empty").textContent = search.value ? "Nothing matches." : "Each text that is read will be listed here.";
  byId("past-empty").hidden = buttons.length > 0;
  byId("copy-all").disabled = buttons.length === 0;
}

function release() {
  isHeld = false;
  if (isOutdated) refresh();
}

// The list stands still under the pointer, or a click would copy whatever had slid there meanwhile.
list.addEventListener("pointermove", () => {
  isHeld = true;
  clearTimeout(resting);
  resting = setTimeout(release, RESTING_MS);
});
list.addEventListener("pointerleave", release);
list.addEventListener("focusin", summarise);
list.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button) copy(wordsOf(button), "Copied");
});

for (const type of ["history", "reset", "views"]) on(type, refresh);
on("reset", () => byId("alert").replaceChildren());
on("found", ({ view, event }) => {
  const where = [sourceName(view), timeOf({ start: event.time, captured: event.captured })].filter(Boolean).join(", ");
  byId("alert").textContent = `Found “${event.phrase}” (${where}): ${event.text}`;
});

search.addEventListener("input", () => {
  [limit, isOutdated] = [PAGE_SIZE, true];
  release();
});

more.addEventListener("click", () => {
  limit += PAGE_SIZE;
  refresh();
});

byId("copy-all").addEventListener("click", async () => {
  const { entries } = more.hidden ? shown : await ask(0);
  const texts = [...entries.map(({ parts }) => parts.join("")), ...earlierRows().filter((row) => !row.hidden).map(wordsOf)];
  const lines = texts.reverse().join("\n").split("\n");
  copy(lines.join("\n"), `Copied ${lines.length} ${lines.length === 1 ? "line" : "lines"}`);
});

moveByKeys(search, list);
