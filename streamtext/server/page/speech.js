// What is read aloud, in a live region, and its controls. It stays hidden unless `streamtext speak` is running.
// The controls show what the server says, never what was last pressed.
import { Channel } from "./channel.js";
import { appendNews, byId, direction } from "./dom.js";
import { on } from "./messages.js";
import { remark, say, silence } from "./voice.js";

const MOST_UTTERANCES = 1000;
const NAME = crypto.getRandomValues(new Uint32Array(2)).join("-");
const panel = byId("speech");
const log = byId("utterances");
const shown = new Map(); // for each run of the server, the number of its last utterance in the log
let socket = null;
let listening = false;
let resumes = false; // whether the voice was lost with the connection, and not given up or taken
let earlier = null; // how many utterances had been said when this connection opened
let watched = null;

function show(passages, kind, isNews = true) {
  const entry = Object.assign(document.createElement("p"), { className: kind });
  for (const { text, language } of passages) {
    entry.append(Object.assign(document.createElement("span"), { textContent: text, lang: language }));
  }
  entry.dir = direction(entry.textContent);
  if (!isNews) entry.setAttribute("aria-live", "off");
  appendNews(log, entry, MOST_UTTERANCES);
  if (document.activeElement !== log) log.scrollTop = log.scrollHeight; // unless it is being read back
}

/** A message of the page's own. */
export function tell(text) {
  if (panel.hidden) return (byId("notice").textContent = text);
  show([{ text, language: "en" }], "reply");
  remark(text);
}

function connect() {
  const own = new Channel(`/speech?page=${NAME}`);
  let opened = false;
  own.opened = new Promise((resolve) => (own.onopen = resolve)).then(() => (opened = true));
  own.onmessage = ({ type, page, number, passages, rate }) => {
    if (type === "stop") silence();
    else if (page === NAME) say(passages, rate, () => own.send(`done ${number}`));
  };
  own.onclose = () => {
    socket = null;
    if (!opened) tell("There is no connection to streamtext.");
    resumes ||= listening;
    showListening(false);
  };
  return own;
}

async function send(...messages) {
  const own = (socket ??= connect());
  await own.opened;
  for (const message of messages) own.send(message);
}

/** Browsers let a page speak only after a click or a key, and iOS wants a first word within it. */
function sendOnClick(...messages) {
  if (!listening) remark("");
  send(...messages);
}

/** Makes this page the one that speaks. */
export function listen() {
  if (!panel.hidden) sendOnClick("listen");
}

/** A helper who presses a button does not take the voice from the one who is listening. */
const command = (words) => sendOnClick("offer", words);

function showListening(now) {
  listening = now;
  byId("listen").textContent = now ? "Stop listening" : "Listen here";
}

function showPage({ stills, aiming, paragraph }) {
  const steps = byId("steps");
  const hadFocus = steps.contains(document.activeElement);
  byId("read-page").textContent = aiming ? "Read it as it is" : stills ? "From the start" : "Read the page";
  byId("close-page").hidden = stills;
  steps.hidden = !(aiming || paragraph);
  byId("paragraph").textContent = paragraph?.[0] ? `paragraph ${paragraph[0]} of ${paragraph[1]}` : "";
  if (hadFocus && steps.hidden) byId("read-page").focus();
}

on("reset", () => (earlier = null));

on("lost", () => (listening || resumes) && tell("The connection to streamtext is lost."));

on("speech", (state) => {
  panel.hidden = false;
  byId("pause").textContent = state.paused ? "Resume" : "Pause";
  byId("speed").textContent = `speed ${state.rate}`;
  const find = state.find.join(", ");
  if (find !== watched) byId("sought").value = watched = find; // not over what is being typed, unless it has changed
  byId("watching").textContent = find ? `Watching for ${find}.` : "";
  showPage(state);

  const mine = state.listener === NAME && socket !== null;
  if (listening && !mine && state.listener) tell("Another page is listening now.");
  showListening(mine);
  if (resumes && earlier === null) send("offer");
  if (state.listener) resumes = false;
  earlier ??= state.said;
});

on("utterance", ({ run, number, passages, kind }) => {
  if (number <= shown.get(run)) return;
  shown.set(run, number);
  show(passages, kind, number > earlier);
});

addEventListener("pagehide", silence); // some browsers speak on through a reload

byId("listen").addEventListener("click", () => {
  // A screen reader does not say that the button's label has changed.
  show([{ text: listening ? "Not listening here." : "Listening here.", language: "en" }], "reply");
  if (listening) send("leave");
  else listen();
});

for (const button of panel.querySelectorAll("[data-command]")) {
  button.addEventListener("click", () => command(button.dataset.command));
}

byId("lookout").addEventListener("submit", (event) => {
  event.preventDefault();
  command(`find ${byId("sought").value}`);
});
