// A two-way connection to the server: a WebSocket, or long polling (server/polling.py) where the browser refuses one.

const HANDSHAKE_MS = 3000; // a refusal may also be silent

async function ask(address, options) {
  const response = await fetch(address, options);
  if (!response.ok) throw new Error(response.statusText);
  return response;
}

/** Set `onopen`, `onmessage`, which is given each object, and `onclose`. Once it is open, `send` takes text. */
export class Channel {
  send = () => {};
  close = () => {};

  constructor(address) {
    this.#useSocket(address)
      .catch(() => this.#usePolling(address))
      .catch(() => {}) // however it ends, the owner is told
      .then(() => this.onclose?.());
  }

  /** Resolves when the socket closes, and rejects if it never opens. */
  #useSocket(address) {
    return new Promise((resolve, reject) => {
      const socket = new WebSocket(location.origin.replace("http", "ws") + address);
      const timer = setTimeout(() => socket.close(), HANDSHAKE_MS);
      socket.onclose = reject;
      socket.onmessage = ({ data }) => this.onmessage?.(JSON.parse(data));
      socket.onopen = () => {
        clearTimeout(timer);
        socket.onclose = resolve;
        this.send = (text) => socket.send(text);
        this.close = () => socket.close();
        this.onopen?.();
      };
    });
  }

  async #usePolling(address) {
    const session = (await ask(address, { method: "POST" })).headers.get("Location");
    const closing = new AbortController();
    const { signal } = closing;
    let sent = Promise.resolve(); // one at a time, so that they arrive in order
    this.send = (body) => (sent = sent.then(() => ask(session, { method: "POST", body, signal })).catch(this.close));
    this.close = () => closing.abort();
    signal.onabort = () => fetch(session, { method: "DELETE", keepalive: true }).catch(() => {});
    addEventListener("pagehide", this.close, { signal });
    try {
      this.onopen?.();
      for (;;) {
        for (const message of await (await ask(session, { signal })).json()) this.onmessage?.(message);
      }
    } finally {
      this.close();
    }
  }
}
