// Plays a hit, with its box drawn while its text is on screen. Failing that it shows the frame, or the stored picture.
import { byId, fill } from "../dom.js";
import { timeOf } from "../entries.js";

const SETTLED_SECONDS = 0.3; // after its start, a text has faded in
const player = byId("player");
const [video, image, drawing, outline] = player.querySelectorAll("video, img, svg, rect");
let hit;

function showStill(address, remark) {
  video.removeAttribute("src");
  video.load();
  [video.hidden, image.hidden] = [true, !address];
  if (address) image.src = address;
  fill(player, { "#remark": remark });
  drawBox();
}

const showStored = (remark) => showStill(hit.picture && `/pictures/${hit.picture}.jpg`, remark);

function showFrame() {
  const time = Math.min(hit.start + SETTLED_SECONDS, (hit.start + hit.end) / 2);
  showStill(`/search/entries/${hit.id}/frame.jpg?time=${time}`, "This browser cannot play the file, so here is the frame.");
}

function drawBox() {
  const isOnScreen = video.hidden || (hit.start - SETTLED_SECONDS <= video.currentTime && video.currentTime <= hit.end);
  drawing.toggleAttribute("hidden", !(hit.box && isOnScreen));
}

export function play(chosen) {
  hit = chosen;
  [player.hidden, video.hidden, image.hidden] = [false, false, true];
  fill(player, { "#playing": `${hit.source}, ${timeOf(hit)}`, "#remark": "" });
  if (hit.box) {
    const [x0, y0, x1, y1] = hit.box;
    drawing.setAttribute("viewBox", `0 0 ${hit.size.join(" ")}`);
    for (const [name, value] of Object.entries({ x: x0, y: y0, width: x1 - x0, height: y1 - y0 })) outline.setAttribute(name, value);
  }
  if (hit.captured) return showStored("Of a live source, only this picture is kept.");
  video.src = `/search/entries/${hit.id}/video#t=${hit.start}`;
  video.play().catch(() => {}); // a file that cannot be played also raises `error`
  drawBox();
}

video.ontimeupdate = drawBox;
video.onerror = showFrame;
video.onloadedmetadata = () => video.videoWidth || showFrame(); // it knows only the sound's codec
image.onerror = () => image.src.includes("frame.jpg") && showStored("The video is no longer where it was indexed.");
