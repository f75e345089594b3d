// A row for each field: its name and kind, the strokes that are read, its value, and the operator's override.
import { byId, fill, fromTemplate } from "../dom.js";
import {
  ask, editField, inTurn, keepChildren, model, nextToDraw, onChange, onPress, putFields, refuse, sportsField,
  strikeOff, undrawn, update,
} from "./model.js";

const MASK_MS = 250;

const overrideOf = (name) => (model.state.overridden?.includes(name) ? model.state.fields[name] : "");

export const rowOf = (name) => [...byId("fields").children].find(({ dataset }) => dataset.name === name);

function forget(typed, name) {
  typed.delete(name);
  model.refusals.delete(name);
  update({});
}

/** A name that is refused stays as typed, with the reason, until it is mended or Escape takes it back. */
export async function rename(name) {
  const wanted = model.typedNames.get(name)?.trim().replaceAll(" ", "_") ?? name;
  if (wanted === name) return forget(model.typedNames, name);
  if (!wanted) return refuse("a field needs a name", name);
  if (Object.hasOwn(model.layout.fields, wanted)) return refuse(`there is already a field called ${wanted}`, name);
  const entries = Object.entries(model.layout.fields).map(([key, field]) => [key === name ? wanted : key, field]);
  const query = `?${new URLSearchParams({ rename: name, to: wanted })}`;
  model.renamed = [name, wanted];
  if (await putFields(entries, name, query)) forget(model.typedNames, name);
}

/** Only Enter puts a value on air. An empty one gives the field back to the camera. */
async function override(name) {
  const text = model.typedValues.get(name) ?? overrideOf(name);
  const state = await ask("PATCH", "overrides", { [name]: text || null }, name);
  if (!state) return;
  model.state = state;
  forget(model.typedValues, name);
}

async function move(name, by) {
  const entries = Object.entries(model.layout.fields);
  const at = entries.findIndex(([key]) => key === name);
  await putFields(entries.toSpliced(at, 1).toSpliced(Math.max(at + by, 0), 0, entries[at]), name);
  rowOf(name)?.querySelector(by < 0 ? ".up" : ".down").focus();
}

/** Its row stays, with an Undo, until the layout is saved. */
async function remove(name) {
  const { [name]: field, ...others } = model.layout.fields;
  model.removed.set(name, { field, override: overrideOf(name), row: rowNames().indexOf(name) });
  model.typedNames.delete(name);
  const done = (!field || (await putFields(Object.entries(others), name))) && (await strikeOff(name));
  if (!done) forget(model.removed, name);
}

async function undo(name) {
  const { field, override } = model.removed.get(name) ?? {};
  const fields = { ...model.layout.fields, [name]: field };
  const entries = rowNames().flatMap((key) => (fields[key] ? [[key, fields[key]]] : []));
  const checklist = { ...model.checklist, undrawn: [...model.checklist.undrawn, name] };
  if (!(await (field ? putFields(entries, name) : ask("PUT", "checklist", checklist, name)))) return;
  if (override) await ask("PATCH", "overrides", { [name]: override }, name);
  forget(model.removed, name);
}

function createRow() {
  const row = fromTemplate("field");
  const part = (selector) => row.querySelector(selector);
  // Leaving a name renames the field, so whatever is pressed next must go by the name that it has when its turn comes.
  const inItsTurn = (act) => inTurn(() => act(row.dataset.name));
  for (const [input, typed, commit] of [
    [part(".title"), model.typedNames, rename],
    [part(".override"), model.typedValues, override],
  ]) {
    input.oninput = () => update(void typed.set(row.dataset.name, input.value));
    input.onkeydown = ({ key }) => (key === "Enter" ? inItsTurn(commit) : key === "Escape" ? forget(typed, row.dataset.name) : true);
  }
  part(".title").onblur = () => model.typedNames.has(row.dataset.name) && inItsTurn(rename);
  part(".kind").onchange = ({ target: { value: kind } }) => editField(row, ({ box }) => ({ kind, box }));
  part(".place").onclick = () => update({ chosen: row.dataset.name });
  onPress(part(".up"), () => inItsTurn((name) => move(name, -1)));
  onPress(part(".down"), () => inItsTurn((name) => move(name, 1)));
  onPress(part(".remove"), () => inItsTurn(remove));
  onPress(part(".undo"), () => inItsTurn(undo));
  return row;
}

function statusOf(value, stale, overridden) {
  if (overridden) return "by hand";
  if (value == null) return "not read yet";
  return stale ? "stale" : value === "" ? "blank" : "";
}

function rowNames() {
  const names = [...Object.keys(model.layout.fields), ...undrawn()];
  for (const [name, { row }] of [...model.removed].sort(([, a], [, b]) => a.row - b.row)) {
    if (!names.includes(name)) names.splice(row, 0, name);
  }
  return names;
}

onChange(({ layout, state, typedNames, typedValues, refusals, removed }) => {
  const drawn = Object.keys(layout.fields);
  const [before, after] = model.renamed;
  if (typedValues.has(before) && !drawn.includes(before)) {
    typedValues.set(after, typedValues.get(before));
    typedValues.delete(before);
  }
  for (const row of keepChildren(byId("fields"), rowNames(), createRow)) {
    const { name } = row.dataset;
    const [value, stale, overridden] = [state.fields[name], state.stale.includes(name), state.overridden?.includes(name)];
    const [isDrawn, unplaced] = [drawn.includes(name), undrawn().includes(name)];
    const marks = { stale, overridden, unplaced, removed: !isDrawn && !unplaced, chosen: name === nextToDraw() };
    for (const [mark, isSet] of Object.entries(marks)) row.classList.toggle(mark, Boolean(isSet));
    const waiting = typedValues.has(name) ? "Not on air yet: press Enter to send it, or Escape to cancel." : "";
    const message = refusals.get(name) ?? waiting;
    fill(row, { ".value": value ?? "", ".status": statusOf(value, stale, overridden), ".message": message });
    const inputs = {
      ".title": typedNames.get(name) ?? name,
      ".kind": (layout.fields[name] ?? sportsField(name) ?? removed.get(name)?.field)?.kind,
      ".override": typedValues.get(name) ?? overrideOf(name),
    };
    for (const [part, text] of Object.entries(inputs)) {
      const input = row.querySelector(part);
      if (input.value !== text && (part !== ".kind" || input !== document.activeElement)) input.value = text;
      input.disabled = !isDrawn;
    }
    row.querySelector(".title").ariaInvalid = typedNames.has(name) && refusals.has(name);
    row.querySelector(".up").disabled = !isDrawn || name === drawn[0];
    row.querySelector(".down").disabled = !isDrawn || name === drawn.at(-1);
  }
});

setInterval(() => {
  if (document.hidden || document.body.dataset.connection !== "open") return;
  for (const row of document.querySelectorAll("#fields li:not(.unplaced, .removed)")) {
    const mask = row.querySelector(".mask");
    if (mask.complete) mask.src = `/scoreboard/masks/${encodeURIComponent(row.dataset.name)}.png?${Date.now()}`;
  }
}, MASK_MS);
