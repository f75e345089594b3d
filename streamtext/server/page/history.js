// Every text read so far, newest first, to search and to copy from. It outlasts a restart of the server.
import { byId, clock, copy, fill, fromTemplate } from "./dom.js";
import { on } from "./messages.js";
import { isShown, sourceName } from "./views.js";

const MOST_ENTRIES = 1000;
const IN_VIEW = "in view";
const RESTING_MS = 10000;
const list = byId("history");
const search = byId("search");
const entries = new Map();
let currentRun;

/** As folding.py: it ignores case, accents, optional vowel points and half-spaces. Other marks make another letter. */
const IGNORED = /\p{Cf}|(?<=[\p{sc=Latin}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}е]\p{M}*)\p{M}/gu;
const plain = (text) => text.normalize("NFKD").toLowerCase().replace(IGNORED, "").normalize("NFC");
const wordsOf = (element) => element.querySelector(".words").textContent;
const matches = (row) => plain(`${row.dataset.source} ${wordsOf(row)}`).includes(plain(search.value.trim()));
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
    // New rows push the chosen one down. Only the list scrolls after it, so that the page stays where it is.
    if (stop?.matches(":focus-visible")) {
      list.scrollTop += Math.max(stop.getBoundingClientRect().bottom - list.getBoundingClientRect().bottom, 0);
    }
    byId("past-count").textContent = search.value ? `${buttons.length} of ${entries.size}` : entries.size;
    byId("past-empty").textContent = search.value ? "Nothing matches." : "Each text that is read will be listed here.";
    byId("past-empty").hidden = buttons.length > 0;
    byId("copy-all").disabled = buttons.length === 0;
  });
}

function show(row) {
  // A page that joins late may hear of a text before it knows the sources' names.
  if (row.dataset.run === currentRun) row.dataset.source ||= sourceName(Number(row.dataset.view));
  const { source, state } = row.dataset;
  fill(row, { ".note": [source, state].filter(Boolean).join(" · ") });
  row.classList.toggle("open", state === IN_VIEW);
  row.hidden = !(matches(row) && isShown(source));
  summarise();
}

function add(key, run, view, start) {
  const row = fromTemplate("entry");
  Object.assign(row.dataset, { run, view, start, source: "" });
  // Events may come late, but hardly ever by much, so the place is found near the top.
  let later = list.firstElementChild;
  while (later && later.dataset.run === run && Number(later.dataset.start) > start) later = later.nextElementSibling;
  list.insertBefore(row, later);
  fill(row, { time: clock(start) });
  return row;
}

/** The texts that ended longest ago make room. One that is in view stays, however old. */
function trim() {
  for (const [key, row] of entries) {
    if (entries.size <= MOST_ENTRIES) return;
    if (row.dataset.state === IN_VIEW) continue;
    entries.delete(key);
    row.remove();
  }
}

function enter(key, { run, view, start, event }) {
  if (event.text === null && !entries.has(key)) return;
  if (run !== currentRun) list.firstElementChild?.classList.add("before-restart");
  currentRun = run;
  const row = entries.get(key) ?? add(key, run, view, start);
  entries.delete(key);
  entries.set(key, row);
  row.dataset.state = event.type === "ended" ? `${(event.end - event.start).toFixed(1)} s` : IN_VIEW;
  fill(row, { ".words": event.text ?? wordsOf(row) });
  show(row);
  trim();
}

// The list stands still under the pointer, or a click would copy whatever had slid there meanwhile.
let held = null;
let resting;

function release() {
  const waiting = held ?? [];
  held = null;
  for (const [key, message] of waiting) enter(key, message);
  byId("past-held").hidden = true;
}

list.addEventListener("pointermove", () => {
  held ??= new Map();
  clearTimeout(resting);
  resting = setTimeout(release, RESTING_MS);
});
list.addEventListener("pointerleave", release);

on("event", (message) => {
  const key = `${message.run}/${message.view}/${message.event.id}`;
  if (!held) return enter(key, message);
  if (message.event.text === null) message.event.text = held.get(key)?.event.text ?? null;
  held.set(key, message);
  byId("past-held").hidden = false;
});

on("reset", () => {
  release();
  for (const row of entries.values()) if (row.dataset.state === IN_VIEW) row.dataset.state = "";
  entries.forEach(show);
  summarise();
});

on("views", () => entries.forEach(show));

search.addEventListener("input", () => {
  release();
  entries.forEach(show);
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
