// A row for each field: its name and kind, the strokes that are read, its value, and the operator's override.
import { byId, fill, fromTemplate } from "../dom.js";
import { ask, edit, editField, keepChildren, model, onChange, update } from "./model.js";

const MASK_MS = 250;

function createRow(name) {
  const row = fromTemplate("field");
  const [title, kind, override] = [".title", ".kind", ".override"].map((part) => row.querySelector(part));
  title.onchange = () => {
    const wanted = title.value.trim().replaceAll(" ", "_");
    editField(name, (field) => [wanted, field]);
  };
  kind.onchange = () => {
    const wanted = kind.value;
    editField(name, ({ box }) => [name, { kind: wanted, box }]);
  };
  override.onchange = () => ask("PATCH", "overrides", { [name]: override.value || null });
  row.querySelector(".place").onclick = () => update({ chosen: name });
  row.querySelector(".remove").onclick = () => {
    if (!row.matches(".unplaced")) return edit((entries) => entries.filter(([key]) => key !== name));
    delete model.unplaced[name];
    update({ chosen: model.chosen === name ? null : model.chosen });
  };
  return row;
}

function statusOf(value, stale, overridden) {
  if (overridden) return "by hand";
  if (value == null) return "not read yet";
  return stale ? "stale" : value === "" ? "blank" : "";
}

onChange(({ layout, state, unplaced, chosen }) => {
  const fields = { ...layout.fields, ...unplaced };
  for (const row of keepChildren(byId("fields"), Object.keys(fields), createRow)) {
    const { name } = row.dataset;
    const [value, stale, overridden] = [state.fields[name], state.stale.includes(name), state.overridden?.includes(name)];
    const marks = { stale, overridden, unplaced: !fields[name].box, chosen: name === chosen };
    for (const [mark, isSet] of Object.entries(marks)) row.classList.toggle(mark, Boolean(isSet));
    fill(row, { ".value": value ?? "", ".status": statusOf(value, stale, overridden) });
    const inputs = { ".title": name, ".kind": fields[name].kind, ".override": overridden ? value : "" };
    for (const [part, text] of Object.entries(inputs)) {
      const input = row.querySelector(part);
      if (input !== document.activeElement) input.value = text;
      input.disabled = marks.unplaced;
    }
  }
});

setInterval(() => {
  if (document.hidden || document.body.dataset.connection !== "open") return;
  for (const row of document.querySelectorAll("#fields li:not(.unplaced)")) {
    const mask = row.querySelector(".mask");
    if (mask.complete) mask.src = `/scoreboard/masks/${encodeURIComponent(row.dataset.name)}.png?${Date.now()}`;
  }
}, MASK_MS);
