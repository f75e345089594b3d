// What is read aloud, in a live region, and its controls. It stays hidden unless `streamtext speak` is running.
import { byId, write } from "./dom.js";
import { on } from "./messages.js";

const MOST_UTTERANCES = 100;
const CHARACTERS_A_SECOND = 16; // a screen reader does not say when it has finished, so its pace is guessed
const panel = byId("speech");
const log = byId("utterances");
const useVoice = byId("use-voice");
let socket = null;
let silence = () => {};
let resumes = false;

function show(text, kind) {
  log.append(write(Object.assign(document.createElement("p"), { className: kind }), text));
  if (log.children.length > MOST_UTTERANCES) log.firstElementChild.remove();
  log.scrollTop = log.scrollHeight;
}

/** Calls `done` when `text` has been said, or read from the live region. */
function say(text, rate, done) {
  const utterance = Object.assign(new SpeechSynthesisUtterance(text), { rate, onend: done });
  let timer;
  utterance.onerror = () => (timer = setTimeout(done, (1000 * text.length) / CHARACTERS_A_SECOND / rate));
  silence = () => {
    utterance.onend = utterance.onerror = null;
    clearTimeout(timer);
    speechSynthesis.cancel();
  };
  if (useVoice.checked) speechSynthesis.speak(utterance);
  else utterance.onerror();
}

/** A message of the page's own. */
export function tell(text) {
  if (panel.hidden) return (byId("notice").textContent = text);
  show(text, "reply");
  if (useVoice.checked) speechSynthesis.speak(new SpeechSynthesisUtterance(text));
}

/** Makes this page the one that speaks. Browsers allow that only after a click or a key. */
export function listen() {
  if (socket || panel.hidden) return;
  if (useVoice.checked) speechSynthesis.speak(new SpeechSynthesisUtterance("")); // iOS wants it within the click
  const own = (socket = new WebSocket(`${location.origin.replace("http", "ws")}/speech`));
  own.opened = new Promise((resolve) => (own.onopen = resolve));
  resumes = true;
  own.onmessage = ({ data }) => {
    const { type, number, text, rate } = JSON.parse(data);
    if (type === "say") say(text, rate, () => own.send(`done ${number}`));
    else silence();
    if (type === "dismissed") resumes = false;
  };
  own.onclose = () => {
    socket = null;
    byId("listen").textContent = "Listen here";
    tell("This page has stopped listening.");
  };
  byId("listen").textContent = "Stop listening";
}

async function command(words) {
  listen();
  await socket.opened;
  socket?.send(words);
}

on("speech", ({ paused, rate }) => {
  panel.hidden = false;
  byId("pause").textContent = paused ? "Resume" : "Pause";
  byId("speed").textContent = `speed ${rate}`;
  if (resumes) listen(); // after the network dropped out
});

on("utterance", ({ text, kind }) => show(text, kind));

byId("listen").addEventListener("click", () => {
  if (!socket) return listen();
  resumes = false;
  silence();
  socket.close();
});

for (const button of panel.querySelectorAll("[data-command]")) {
  button.addEventListener("click", () => command(button.dataset.command));
}

byId("lookout").addEventListener("submit", (event) => {
  event.preventDefault();
  command(`find ${byId("sought").value}`);
});

useVoice.checked = localStorage.getItem("voice") !== "off";
useVoice.addEventListener("change", () => localStorage.setItem("voice", useVoice.checked ? "on" : "off"));
