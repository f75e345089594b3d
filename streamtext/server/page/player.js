// Plays one view over WHEP. Until that connects, and wherever UDP cannot pass, it shows single pictures instead.
import { holdSession } from "./session.js";

const RETRY_MS = 3000;
const PICTURE_MS = 100;
const GLANCE_MS = 1000;
const NO_PICTURE_MS = 1000;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Returns the function that stops it. A `glance` is a picture a second, and takes no viewer's place. */
export function play(view, video, image, glance) {
  const stopping = new AbortController();
  const { signal } = stopping;
  let playing = false;

  function receive(peer) {
    peer.addTransceiver("video", { direction: "recvonly" }).receiver.jitterBufferTarget = 0;
    peer.ontrack = ({ track }) => (video.srcObject = new MediaStream([track]));
  }

  const stream = () => holdSession(`/views/${view}/whep`, receive, signal).finally(() => (playing = false));

  async function showPicture() {
    const response = await fetch(`/views/${view}/picture.jpg`, { signal });
    if (!response.ok) return pause(NO_PICTURE_MS);
    const previous = image.src;
    image.src = URL.createObjectURL(await response.blob());
    await image.decode().finally(() => URL.revokeObjectURL(previous));
    image.hidden = playing;
  }

  async function repeat(attempt, ms) {
    while (!signal.aborted) {
      await attempt().catch(() => pause(RETRY_MS));
      await pause(ms);
    }
  }

  video.onplaying = glance ? null : () => (playing = image.hidden = true);
  if (!glance) repeat(stream, RETRY_MS);
  repeat(async () => playing || document.hidden || showPicture(), glance ? GLANCE_MS : PICTURE_MS);
  return () => stopping.abort();
}
