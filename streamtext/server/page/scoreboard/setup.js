// The set-up page: the picture, the sports, and the buttons around the list of fields.
import "../camera.js";
import { byId } from "../dom.js";
import { connect, on } from "../messages.js";
import { play } from "../player.js";
import "./boxes.js";
import "./fields.js";
import { ask, edit, model, onChange, save, update } from "./model.js";

const TEST_VALUES = { clock: "88:58", score: "188", number: "8", text: "TEST" };
let sports = {};
let stopPlaying;

const sport = () => sports[byId("sport").value] ?? {};

/** With the sport's steps, if it is one of that sport's scores. */
const suited = ([name, field]) => [name, sport()[name]?.kind === field.kind ? { ...field, ...sport()[name] } : field];

const overlap = (a, b) => [0, 1].every((axis) => a[axis] < b[axis + 2] && b[axis] < a[axis + 2]);

async function find() {
  byId("find").disabled = true;
  const proposal = await ask("GET", "proposal");
  const isNew = ([name, { box }]) =>
    Object.entries(model.layout.fields).every(([other, field]) => other !== name && !overlap(box, field.box));
  const found = Object.entries(proposal?.fields ?? {}).filter(isNew);
  if (found.length) await edit((entries) => [...entries, ...found.map(suited)]);
  else if (proposal) byId("problem").textContent = "No more numbers were found. Drag a box around each one that you need.";
  update({ chosen: Object.keys(model.unplaced)[0] ?? null });
  byId("find").disabled = false;
}

byId("find").onclick = find;
byId("save").onclick = save;
byId("release").onclick = () => ask("DELETE", "overrides");
byId("test").onclick = () => {
  const values = Object.entries(model.layout.fields).map(([name, { kind }]) => [name, TEST_VALUES[kind]]);
  ask("PATCH", "overrides", Object.fromEntries(values));
};
byId("sport").onchange = async () => {
  update({ unplaced: Object.fromEntries(Object.entries(sport()).filter(([name]) => !model.layout.fields[name])) });
  await edit((entries) => entries.map(suited));
  update({ chosen: Object.keys(model.unplaced)[0] ?? null });
};

onChange(({ layout, state, chosen }) => {
  byId("release").hidden = !state.overridden;
  byId("test").hidden = Boolean(state.overridden);
  byId("save").disabled = layout.saved;
  byId("save").textContent = layout.saved ? "Saved" : "Save";
  byId("save").title = layout.file ?? "";
  byId("advice").textContent = `Drag a box around ${chosen ?? "a field"}, with room for every digit that it can show.`;
});

on("reset", async () => {
  stopPlaying?.();
  stopPlaying = play(1, document.querySelector("video"), document.querySelector(".screen img"));
  if (byId("sport").length > 1) return;
  sports = (await ask("GET", "sports")) ?? {};
  byId("sport").append(...Object.keys(sports).map((name) => new Option(name)));
});
addEventListener("pagehide", () => stopPlaying?.());

connect();
