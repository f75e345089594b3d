// Enlarges the picture about the box last touched, or about all of them. The stage then scrolls.
import { byId } from "../dom.js";
import { model } from "./model.js";

const STEPS = [1, 2, 3, 5, 8];
const stage = byId("stage");
let step = 0;
let touched;

/** In shares of the picture. */
function middle() {
  const { fields, size } = model.layout;
  const boxes = Object.values(fields[touched] ? [fields[touched]] : fields).map(({ box }) => box);
  const seen = [
    (stage.scrollLeft + stage.clientWidth / 2) / stage.scrollWidth,
    (stage.scrollTop + stage.clientHeight / 2) / stage.scrollHeight,
  ];
  if (!boxes.length) return seen;
  const sides = (axis) => boxes.flatMap((box) => [box[axis], box[axis + 2]]);
  return size.map((length, axis) => (Math.min(...sides(axis)) + Math.max(...sides(axis))) / 2 / length);
}

function zoom(by) {
  const [x, y] = middle();
  step = Math.min(Math.max(step + by, 0), STEPS.length - 1);
  stage.style.setProperty("--zoom", STEPS[step]);
  stage.scrollTo(x * stage.scrollWidth - stage.clientWidth / 2, y * stage.scrollHeight - stage.clientHeight / 2);
  byId("zoom").value = `${STEPS[step]}×`;
  dispatchEvent(new Event("resize"));
}

byId("zoom-in").onclick = () => zoom(1);
byId("zoom-out").onclick = () => zoom(-1);
for (const type of ["focusin", "pointerdown"]) {
  addEventListener(type, ({ target }) => (touched = target.closest?.("[data-name]")?.dataset.name ?? touched));
}
