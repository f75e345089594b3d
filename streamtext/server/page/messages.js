// The server's messages, by type. "reset" comes first on every connection: what still holds is then sent again.
import { byId } from "./dom.js";

const RETRY_MS = 1000;
const hub = new EventTarget();

export const on = (type, handle) => hub.addEventListener(type, ({ detail }) => handle(detail));

const emit = (message) => hub.dispatchEvent(new CustomEvent(message.type, { detail: message }));

function showConnection(text, state) {
  const status = byId("connection");
  if (status.textContent !== text) status.textContent = text;
  document.body.dataset.connection = state;
}

export function connect() {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/messages`);
  socket.onopen = () => {
    showConnection("Connected", "open");
    emit({ type: "reset" });
  };
  socket.onmessage = ({ data }) => emit(JSON.parse(data));
  socket.onclose = () => {
    showConnection("Disconnected, trying again", "lost");
    setTimeout(connect, RETRY_MS);
  };
}
