// The boxes on the picture: drag to draw one, to move it, or by its corner to resize it. The arrow keys do the same.
import { byId, fill, fromTemplate } from "../dom.js";
import { rowOf } from "./fields.js";
import { edit, editField, keepChildren, model, nextToDraw, onChange, onPress, sportsField, strikeOff, update } from "./model.js";

const SMALLEST = 4;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const layer = byId("boxes");
let dragged;

function place(element, [x0, y0, x1, y1]) {
  const [width, height] = model.layout.size;
  element.style.inset = [y0 / height, 1 - x1 / width, 1 - y1 / height, x0 / width].map((v) => `${100 * v}%`).join(" ");
}

function pointOf({ clientX, clientY }) {
  const { left, top, width, height } = layer.getBoundingClientRect();
  const shares = [(clientX - left) / width, (clientY - top) / height];
  return shares.map((share, axis) => Math.round(Math.min(Math.max(share, 0), 1) * model.layout.size[axis]));
}

function touches(element, other) {
  const [a, b] = [element.getBoundingClientRect(), other.getBoundingClientRect()];
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/** A score bug's fields lie close together, and a name must not hide the digits or the name of another. */
function placeTags(boxes) {
  const taken = [...boxes];
  for (const tag of boxes.map((box) => box.querySelector(".tag"))) {
    const fits = ["below", "above"].some((side) => {
      tag.dataset.side = side;
      return !taken.some((other) => touches(tag, other));
    });
    if (fits) taken.push(tag);
    else tag.dataset.side = "none";
  }
}

const ordered = ([x0, y0, x1, y1]) => [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];

/** Moves the whole box, or only its far corner. */
const nudged = (box, by, corner) => ordered(box.map((side, index) => side + (corner && index < 2 ? 0 : by[index % 2])));

async function add(box) {
  const listed = nextToDraw();
  let name = listed;
  for (let count = 1; !name || Object.hasOwn(model.layout.fields, name); count++) name = `field_${count}`;
  if (!(await edit((entries) => [...entries, [name, { kind: "number", ...sportsField(name), box }]]))) return;
  if (listed) await strikeOff(name);
  else rowOf(name).querySelector(".title").select();
}

/** `change` maps its box to the new one. */
const move = (element, change) =>
  editField(element, (field) => {
    model.moves.push({ element, box: field.box });
    return { ...field, box: change(field.box) };
  });

function undoMove() {
  model.moves = model.moves.filter(({ element }) => element.isConnected);
  const { element, box } = model.moves.pop() ?? {};
  if (element) editField(element, (field) => ({ ...field, box }));
}

onPress(byId("undo-move"), undoMove);
addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey) && event.key === "z" && !event.target.matches("input")) undoMove();
});

layer.onpointerdown = (down) => {
  if (down.button || !model.layout.size || dragged) return;
  const element = (dragged = down.target.closest(".box") ?? layer.appendChild(fromTemplate("box")));
  const { name } = element.dataset;
  if (name) element.focus({ preventScroll: true });
  const start = pointOf(down);
  const before = name ? model.layout.fields[name].box : [...start, ...start];
  let box = before;
  place(element, box);
  layer.setPointerCapture(down.pointerId);
  layer.onpointermove = (event) => {
    const by = pointOf(event).map((value, axis) => value - start[axis]);
    place(element, (box = nudged(before, by, !name || down.target.matches(".handle"))));
  };
  layer.onpointercancel = () => (box = before); // a second finger has come down, to pan or zoom
  layer.onlostpointercapture = async () => {
    layer.onpointermove = null;
    if (box !== before && Math.min(box[2] - box[0], box[3] - box[1]) >= SMALLEST) {
      await (name ? move(element, () => box) : add(box));
    }
    if (!name) element.remove();
    dragged = null;
    update({});
  };
};

layer.onkeydown = (event) => {
  if (!ARROWS[event.key]) return;
  event.preventDefault();
  move(event.target, (box) => nudged(box, ARROWS[event.key], event.shiftKey));
};

onChange(({ layout, state }) => {
  if (layout.size) byId("stage").style.setProperty("--shape", layout.size[0] / layout.size[1]);
  layer.style.setProperty("--tilt", `${layout.tilt ?? 0}deg`);
  const boxes = keepChildren(layer, Object.keys(layout.fields), () => fromTemplate("box"));
  for (const element of boxes) {
    const { name } = element.dataset;
    if (element !== dragged) place(element, layout.fields[name].box);
    element.classList.toggle("stale", state.stale.includes(name));
    element.ariaLabel = `The box of ${name}`;
    fill(element, { ".tag": name });
  }
  placeTags(boxes);
  byId("undo-move").disabled = !model.moves.some(({ element }) => element.isConnected);
});
addEventListener("resize", () => update({}));
