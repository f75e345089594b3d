// The subtitle on screen now, and the transcript so far. It stays hidden unless subtitles are being captured.
import { byId, clock, fill, fromTemplate, write } from "./dom.js";
import { on } from "./messages.js";

const MOST_CUES = 1000;
const transcript = byId("transcript");

on("caption", ({ rows }) => {
  byId("captions").hidden = false;
  write(byId("caption"), rows.join("\n"));
});

on("cue", ({ number, start, text }) => {
  transcript.prepend(fromTemplate("cue"));
  fill(transcript.firstElementChild, { time: clock(start), ".words": text });
  transcript.children[MOST_CUES]?.remove();
  byId("captions-count").textContent = number;
});

on("reset", () => transcript.replaceChildren());
