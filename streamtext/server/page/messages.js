// The server's messages, by type. "reset" comes first on every connection: what still holds is then sent again.
// "lost" says that the server has gone or fallen silent, so that nothing on the page is current.
import { Channel } from "./channel.js";
import { byId } from "./dom.js";
import { askIfRefused, stopAsking } from "./token.js";

const RETRY_MS = 1000;
// The server reports twice a second. A frozen one closes nothing, and only its silence tells.
const SILENCE_MS = 3000;
const GIVE_UP_MS = 15000;
const hub = new EventTarget();

export const on = (type, handle) => hub.addEventListener(type, ({ detail }) => handle(detail));

export const emit = (message) => hub.dispatchEvent(new CustomEvent(message.type, { detail: message }));

export function showConnection(text, state) {
  const status = byId("connection");
  if (status.textContent === text) return;
  status.textContent = text;
  document.body.dataset.connection = state;
  if (state === "lost") emit({ type: "lost" });
}

// Where there is a start page, the header leads to it.
on("start-page", ({ label }) => {
  const link = Object.assign(document.createElement("a"), { id: "to-start", href: "/start", textContent: label });
  byId("to-start")?.remove();
  byId("connection").before(link);
});

export function connect() {
  const socket = new Channel("/messages");
  let silence, patience;

  function heard() {
    showConnection("Connected", "open");
    [silence, patience].forEach(clearTimeout);
    silence = setTimeout(() => showConnection("Not responding", "lost"), SILENCE_MS);
    patience = setTimeout(retry, GIVE_UP_MS);
  }

  async function retry() {
    [silence, patience].forEach(clearTimeout);
    socket.onclose = socket.onmessage = null;
    socket.close();
    if (document.body.dataset.connection !== "lost") showConnection("Disconnected, trying again", "lost");
    showConnection((await askIfRefused()) ? "Waiting for the token" : "Disconnected, trying again", "lost");
    setTimeout(connect, RETRY_MS);
  }

  socket.onopen = () => {
    stopAsking();
    heard();
    emit({ type: "reset" });
  };
  socket.onmessage = (message) => {
    heard();
    emit(message);
  };
  socket.onclose = retry;
}
