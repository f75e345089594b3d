// Sends this device's camera in over WHIP, where the source is `browser`.
import { byId } from "./dom.js";
import { on } from "./messages.js";
import { holdSession } from "./session.js";

const WANTED = { facingMode: "environment", width: { ideal: 1280 }, height: { ideal: 720 }, frameRate: { ideal: 30 } };
const FOR_A_PAGE = { width: { ideal: 1920 }, height: { ideal: 1080 }, frameRate: { ideal: 10 } };
const REFUSALS = {
  NotAllowedError: "The camera is blocked. Allow it in the browser's settings for this page.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "Another program is using the camera.",
};
const UNREACHABLE = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname)
  ? "This browser sends no video to localhost: start streamtext with --host 0.0.0.0 and open the link it prints."
  : "This device must be on the same network as streamtext, with no firewall against UDP between them.";
const button = byId("camera");
let running = null;
let track = null;
let aiming = false;
let listen = () => {};
let tell = (text) => (byId("notice").textContent = text);

/** For a page that speaks: `speech.listen` is called when the camera starts, and `speech.tell` with each notice. */
export const speakThrough = (speech) => ({ listen, tell } = speech);

/** Throws if the picture never got through. */
async function send(signal) {
  let connected = false;
  track.contentHint = "detail"; // a poor network should cost frames, not the pixels that make small text legible
  const prepare = (peer) => {
    peer.addTransceiver(track, { direction: "sendonly" });
    peer.addEventListener("connectionstatechange", () => {
      if (peer.connectionState === "connected" && !connected) tell("Camera on.");
      connected ||= peer.connectionState === "connected";
    });
  };
  await holdSession("/whip", prepare, signal);
  if (!connected && !signal.aborted) throw new Error(UNREACHABLE);
}

async function run() {
  running = new AbortController();
  button.textContent = "Stop the camera";
  let awake;
  try {
    if (!isSecureContext) throw new Error("The page needs HTTPS: start streamtext with --https.");
    [track] = (await navigator.mediaDevices.getUserMedia({ video: WANTED })).getTracks();
    track.onended = () => running?.abort();
    // A phone that locks its screen turns its camera off.
    awake = await navigator.wakeLock?.request().catch(() => null);
    if (!running.signal.aborted) await send(running.signal);
    tell(running.signal.aborted ? "Camera off." : "The camera's connection has ended. Start it again.");
  } catch (error) {
    tell(REFUSALS[error.name] ?? `The camera cannot be sent. ${error.message}`);
  } finally {
    track?.stop();
    awake?.release();
    running = null;
    button.textContent = "Start the camera";
  }
}

on("speech", (state) => {
  if (state.aiming === aiming) return;
  aiming = state.aiming;
  track?.applyConstraints({ ...WANTED, ...(aiming && FOR_A_PAGE) }).catch(() => {}); // else it stays as it is
});

on("camera-wanted", () => {
  if (!button.hidden) return;
  button.hidden = false;
  button.focus();
});

button.addEventListener("click", () => {
  if (running) return running.abort();
  listen();
  run();
});

addEventListener("pagehide", () => running?.abort());
