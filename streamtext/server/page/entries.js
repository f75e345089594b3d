// A list of an index's entries under a search box: the History, and the hits of the search page.
import { clock, direction, fill } from "./dom.js";

/** The time of day for a live source, with the date unless it is today's; else the time in the video. */
export function timeOf({ start, captured }) {
  if (!captured) return clock(start);
  const date = new Date(1000 * captured);
  return date.toDateString() === new Date().toDateString() ? date.toLocaleTimeString() : date.toLocaleString();
}

/** Every second one of `parts` is marked. Each row runs its own way. */
function writeMarked(element, parts) {
  const rows = [document.createElement("bdi")];
  parts.forEach((part, number) => {
    for (const piece of part.split(/(?<=\n)/)) {
      rows.at(-1).append(number % 2 ? Object.assign(document.createElement("mark"), { textContent: piece }) : piece);
      if (piece.endsWith("\n")) rows.push(document.createElement("bdi"));
    }
  });
  for (const row of rows) row.dir = direction(row.textContent);
  element.replaceChildren(...rows);
  element.dir = direction(element.textContent);
}

/** `run` tells one server's pictures from the next one's, which have the same numbers. */
export function showEntry(row, entry, notes, run = "") {
  const image = row.querySelector("img");
  const address = `/pictures/${entry.picture}.jpg?${run}`;
  image.hidden = !entry.picture;
  if (entry.picture && image.getAttribute("src") !== address) image.src = address;
  if (row.dataset.parts !== JSON.stringify(entry.parts)) writeMarked(row.querySelector(".words"), entry.parts);
  row.dataset.parts = JSON.stringify(entry.parts);
  fill(row, { time: timeOf(entry), ".note": notes.filter(Boolean).join(" · ") });
}

export const shownButtons = (list) => [...list.querySelectorAll("li:not([hidden]) button")];

/** The slash goes to the search box, and the arrows from there through the list. */
export function moveByKeys(search, list) {
  list.parentElement.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    const stops = [search, ...shownButtons(list)];
    stops[stops.indexOf(event.target) + step]?.focus();
    event.preventDefault();
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, textarea")) return;
    search.focus();
    search.closest("section").scrollIntoView({ block: "nearest" }); // on a phone, the results lie below the field
    event.preventDefault();
  });
}
