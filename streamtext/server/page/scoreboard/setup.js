// The set-up page: the picture, the sports, and the buttons around the list of fields.
import "../camera.js";
import { byId, fill } from "../dom.js";
import { connect, on } from "../messages.js";
import { play } from "../player.js";
import "./boxes.js";
import { rename, rowOf } from "./fields.js";
import {
  ask, inTurn, keepChecklist, model, nextToDraw, onChange, onPress, refuse, update,
} from "./model.js";
import "./zoom.js";

const TEST_VALUES = { clock: "88:58", score: "188", number: "8", lamps: "1", text: "TEST" };
const VIEWPOINT = ["tilt", "mirrored", "upside_down"];
let stopPlaying;

const overlap = (a, b) => [0, 1].every((axis) => a[axis] < b[axis + 2] && b[axis] < a[axis + 2]);

/** Adds to the fields that there are, and changes none of them. */
async function find() {
  const { doubt, fields, ...viewpoint } = (await ask("GET", "proposal")) ?? {};
  if (!fields) return;
  const drawn = Object.entries(model.layout.fields);
  const isNew = ([name, { box }]) => drawn.every(([other, field]) => other !== name && !overlap(box, field.box));
  const found = Object.entries(fields).filter(isNew);
  const why = doubt ? `Nothing was found: ${doubt}.` : "No more fields were found.";
  if (!found.length) return refuse(`${why} Drag a box around each one that you need.`);
  await ask("PUT", "layout", { ...(drawn.length ? model.layout : viewpoint), fields: Object.fromEntries([...drawn, ...found]) });
}

/** On a phone the footer lies over the list, and grows with what it says. The row being typed in stays clear of it. */
function uncoverRow() {
  document.documentElement.style.scrollPaddingBottom = `${byId("footer").offsetHeight}px`;
  document.activeElement.closest("#fields li:has(input:focus)")?.scrollIntoView({ block: "nearest" });
}

async function save() {
  for (const name of model.typedNames.keys()) inTurn(() => rename(name));
  await inTurn(async () => {
    const [unnamed] = model.typedNames.keys();
    if (unnamed === undefined) return (await ask("POST", "layout/save")) && update(void model.removed.clear());
    refuse(`Not saved: mend the name of ${unnamed}, or press Escape in it.`);
    rowOf(unnamed).querySelector(".title").focus();
    uncoverRow();
  });
}

onPress(byId("find"), async () => {
  byId("find").disabled = true;
  await inTurn(find);
  byId("find").disabled = false;
});
onPress(byId("save"), save);
onPress(byId("swap"), () => inTurn(() => ask("POST", "layout/swap")));
onPress(byId("restore"), () => inTurn(() => ask("POST", "draft")));
onPress(byId("discard"), () => inTurn(() => ask("DELETE", "draft")));
onPress(byId("release"), () => ask("DELETE", "overrides"));
onPress(byId("test"), () => byId("testing").showModal());
onPress(byId("send-test"), () => {
  const values = Object.entries(model.layout.fields).map(([name, { kind }]) => [name, TEST_VALUES[kind]]);
  ask("PATCH", "overrides", Object.fromEntries(values));
  return true;
});
byId("sport").onchange = ({ target: { value: sport } }) =>
  inTurn(() => keepChecklist({ sport, undrawn: (model.sports[sport]?.usual ?? []).filter((name) => !model.layout.fields[name]) }));
for (const key of VIEWPOINT) {
  byId(key).onchange = ({ target }) => {
    const value = key === "tilt" ? Number(target.value) : target.checked;
    inTurn(() => ask("PUT", "layout", { ...model.layout, [key]: value }));
  };
}

/** What the operator should know for as long as it holds. */
function condition({ lost, health, saved, auto, doubt, file, draft_failure: draftFailure }) {
  const edits = saved || auto || draftFailure ? "" : " Your unsaved edits are kept, and will be offered when it starts again.";
  if (lost) return `streamtext has stopped, or cannot be reached. Nothing is being read.${edits}`;
  if (health.problem) return `Nothing is being read: ${health.problem}.`;
  if (health.ended) return "The video has ended, so nothing is being read. To play a recording over and over, start streamtext with --loop.";
  if (draftFailure) return `Your edits will be lost if streamtext stops before they are saved: ${draftFailure}.`;
  if (auto && doubt) return `Looking for the board: ${doubt}.`;
  return auto ? `These fields were found automatically. An edit takes them over and ends the search, and so does Save, which writes ${file}.` : "";
}

onChange(({ layout, state, saved, file, checklist, typedNames, problem, left_over: leftOver }) => {
  const [isSaved, names] = [saved && !typedNames.size, Object.keys(layout.fields)];
  byId("release").disabled = !state.overridden;
  byId("test").disabled = !names.length;
  byId("swap").disabled = !names.some((name) => /^(home|away)/.test(name));
  byId("left-over").hidden = !leftOver;
  Object.assign(byId("save"), { disabled: isSaved, title: file ?? "" });
  if (byId("sport") !== document.activeElement) byId("sport").value = checklist.sport;
  for (const key of VIEWPOINT) {
    if (byId(key) !== document.activeElement) byId(key)[key === "tilt" ? "value" : "checked"] = layout[key] ?? 0;
  }
  fill(document, {
    "#save": isSaved ? "Saved" : "Save",
    "#advice": `Drag a box around ${nextToDraw() ?? "a field"}, with room for every digit that it can show.`,
    "#condition": condition(model),
    "#problem": problem,
  });
});

on("lost", () => update({ lost: true }));
on("health", () => update({ lost: false }));
on("reset", async () => {
  stopPlaying?.();
  stopPlaying = play(1, document.querySelector("video"), document.querySelector(".screen img"));
  if (byId("sport").length > 1) return;
  const sports = (await ask("GET", "sports")) ?? {};
  byId("sport").append(...Object.entries(sports).map(([name, { title }]) => new Option(title, name)));
  update({ sports });
});
for (const id of ["footer", "fields"]) new ResizeObserver(uncoverRow).observe(byId(id));
addEventListener("pagehide", () => stopPlaying?.());

connect();
