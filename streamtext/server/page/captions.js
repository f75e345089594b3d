// The subtitle on screen now, and the transcript so far. It stays hidden unless subtitles are being captured.
import { appendNews, byId, clock, fill, fromTemplate, write } from "./dom.js";
import { on } from "./messages.js";

const MOST_CUES = 1000;
const STANDING_MS = 700; // for which a caption must not change before a screen reader is given it
const MOST_NEWS = 3;
const transcript = byId("transcript");
const news = byId("caption-news");
let shown = [];
let begunAt = 0;
let announced = [];
let standing;

/** What a row adds to those that were announced, from the start of a word. */
function newPartOf(row) {
  const known = announced.find((old) => row.startsWith(old)) ?? "";
  return known === row ? "" : row.slice(row.lastIndexOf(" ", known.length) + 1);
}

/** The caption changes with each letter that is typed and each better reading, so it is not itself a live region. */
function announce() {
  const text = shown.map(newPartOf).filter(Boolean).join(" ");
  announced = shown;
  if (text) appendNews(news, write(document.createElement("p"), text), MOST_NEWS);
}

function follow(rows) {
  const before = shown.join(" ");
  const goesOn = before && rows.join(" ").startsWith(before.slice(0, Math.ceil(before.length / 2)));
  if (!goesOn) {
    if (before && performance.now() - begunAt > STANDING_MS) announce(); // it was typed until the moment it went
    begunAt = performance.now();
  }
  shown = rows;
  clearTimeout(standing);
  standing = setTimeout(announce, STANDING_MS);
}

on("caption", ({ rows }) => {
  byId("captions").hidden = false;
  write(byId("caption"), rows.join("\n"));
  follow(rows);
});

on("cue", ({ number, start, text }) => {
  transcript.prepend(fromTemplate("cue"));
  fill(transcript.firstElementChild, { time: clock(start), ".words": text });
  transcript.children[MOST_CUES]?.remove();
  byId("captions-count").textContent = number;
});

on("reset", () => transcript.replaceChildren());
