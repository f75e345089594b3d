// Every text read so far, newest first, to search and to copy from.
import { byId, clock, copy, fill, fromTemplate } from "./dom.js";
import { on } from "./messages.js";
import { sourceName } from "./views.js";

const MOST_ENTRIES = 1000;
const list = byId("history");
const search = byId("search");
const entries = new Map();

/** Searching ignores case and accents. */
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const wordsOf = (element) => element.querySelector(".words").textContent;
const matches = (row) => plain(wordsOf(row)).includes(plain(search.value.trim()));
const shownButtons = () => [...list.querySelectorAll("li:not([hidden]) button")];

let summarising = false;

/** Once for each burst of changes. */
function summarise() {
  if (summarising) return;
  summarising = true;
  requestAnimationFrame(() => {
    summarising = false;
    const buttons = shownButtons();
    // The list is one stop for the Tab key; the arrows move within it.
    const stop = buttons.includes(document.activeElement) ? document.activeElement : buttons[0];
    for (const button of buttons) button.tabIndex = button === stop ? 0 : -1;
    byId("past-count").textContent = search.value ? `${buttons.length} of ${entries.size}` : entries.size;
    byId("past-empty").textContent = search.value ? "Nothing matches." : "Each text that is read will be listed here.";
    byId("past-empty").hidden = buttons.length > 0;
    byId("copy-all").disabled = buttons.length === 0;
  });
}

function add(key, start) {
  const row = fromTemplate("entry");
  row.dataset.start = start;
  // Events may come late, but hardly ever by much, so the place is found near the top.
  let later = list.firstElementChild;
  while (later && Number(later.dataset.start) > start) later = later.nextElementSibling;
  entries.set(key, list.insertBefore(row, later));
  fill(row, { time: clock(start) });
  if (entries.size > MOST_ENTRIES) {
    const [[oldestKey, oldest]] = entries;
    entries.delete(oldestKey);
    oldest.remove();
  }
  return row;
}

on("event", ({ view, start, event }) => {
  const key = `${view}/${event.id}`;
  if (event.text === null && !entries.has(key)) return;
  const row = entries.get(key) ?? add(key, start);
  const ended = event.type === "ended";
  const note = [sourceName(view), ended ? `${(event.end - event.start).toFixed(1)} s` : "in view"];
  fill(row, { ".words": event.text ?? wordsOf(row), ".note": note.filter(Boolean).join(" · ") });
  row.classList.toggle("open", !ended);
  row.hidden = !matches(row);
  summarise();
});

on("reset", () => {
  entries.clear();
  list.replaceChildren();
  summarise();
});

search.addEventListener("input", () => {
  for (const row of entries.values()) row.hidden = !matches(row);
  summarise();
});

list.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button) copy(wordsOf(button), "Copied");
});

byId("copy-all").addEventListener("click", () => {
  const lines = shownButtons().map(wordsOf).reverse();
  copy(lines.join("\n"), `Copied ${lines.length} ${lines.length === 1 ? "line" : "lines"}`);
});

byId("past").addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  const stops = [search, ...shownButtons()];
  stops[stops.indexOf(event.target) + step]?.focus();
  event.preventDefault();
  summarise();
});

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, textarea")) return;
  search.focus();
  event.preventDefault();
});
