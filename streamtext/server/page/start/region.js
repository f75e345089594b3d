// Step 3: a region, drawn on a frame of the source or typed in pixels.
import { byId } from "../dom.js";

const MIN_DRAG_PIXELS = 6;
const [image, outline] = byId("frame").children;
const edges = [...byId("edges").querySelectorAll("input")];
let source = null;
let corner = null;

/** [x0, y0, x1, y1], or null for the whole picture. An edge that is left empty is the picture's. */
export function region() {
  if (!source?.size || edges.every(({ value }) => value === "")) return null;
  return edges.map(({ value }, index) => (value === "" ? [0, 0, ...source.size][index] : Math.round(value)));
}

function draw() {
  const box = region();
  outline.hidden = !box;
  if (!box) return;
  const [left, top, right, bottom] = box.map((edge, index) => (100 * edge) / source.size[index % 2]);
  Object.assign(outline.style, { left: `${left}%`, top: `${top}%`, width: `${right - left}%`, height: `${bottom - top}%` });
}

function setRegion(box) {
  edges.forEach((edge, index) => (edge.value = box?.[index] ?? ""));
  draw();
}

const announce = () => byId("edges").dispatchEvent(new Event("change", { bubbles: true }));
const showFrame = () => (image.src = `/start/sources/${source.id}/frame.jpg?time=${byId("moment").value}`);

export function showSource(chosen) {
  source = chosen;
  setRegion(null);
  byId("region").hidden = !source?.size;
  if (!source?.size) return;
  edges.forEach((edge, index) => (edge.max = source.size[index % 2]));
  const duration = (source.medium === "recording" && source.duration) || 0;
  // A film's first frame is often black.
  Object.assign(byId("moment"), { hidden: !duration, max: 0.99 * duration, value: duration / 3 });
  showFrame();
}

/** In the source's pixels. */
function pointAt({ clientX, clientY }) {
  const { left, top, width, height } = image.getBoundingClientRect();
  const shares = [(clientX - left) / width, (clientY - top) / height];
  return shares.map((share, axis) => Math.round(Math.min(Math.max(share, 0), 1) * source.size[axis]));
}

byId("frame").onpointerdown = (event) => {
  corner = pointAt(event);
  byId("frame").setPointerCapture(event.pointerId);
};
byId("frame").onpointermove = (event) => {
  if (!corner) return;
  const [[x0, y0], [x1, y1]] = [corner, pointAt(event)];
  if (Math.min(Math.abs(x1 - x0), Math.abs(y1 - y0)) < MIN_DRAG_PIXELS) return;
  setRegion([Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)]);
};
byId("frame").onlostpointercapture = () => {
  corner = null;
  announce();
};
byId("edges").oninput = draw;
byId("moment").onchange = showFrame;
byId("whole").onclick = () => {
  setRegion(null);
  announce();
};
