// The layout and the values as the server has them, and the requests that change them.
import { on } from "../messages.js";

export const model = {
  layout: { fields: {}, size: null },
  saved: true,
  /** The chosen sport, and those of its fields that have no box yet. */
  checklist: { sport: "", undrawn: [] },
  sports: {},
  state: { fields: {}, stale: [] },
  health: {},
  /** The undrawn field that the next box is for, if not the first. */
  chosen: null,
  /** By field: what has been typed and has not taken effect, why an edit was refused, and what an undo restores. */
  typedNames: new Map(),
  typedValues: new Map(),
  refusals: new Map(),
  removed: new Map(),
  /** Where boxes were before they were moved, oldest first, each with the element that shows it. */
  moves: [],
  /** The last change of a field's name, as [old, new]. */
  renamed: [],
  /** What went wrong that concerns no one field. */
  problem: "",
};

const painters = [];
export const onChange = (paint) => painters.push(paint);

export function update(changes) {
  Object.assign(model, changes);
  for (const paint of painters) paint(model);
}

on("layout", update);
on("scoreboard", (state) => update({ state }));
on("health", (health) => update({ health }));

export const sportsField = (name) => model.sports[model.checklist.sport]?.fields[name];
export const undrawn = () => model.checklist.undrawn.filter((name) => !Object.hasOwn(model.layout.fields, name));
export const nextToDraw = () => (undrawn().includes(model.chosen) ? model.chosen : undrawn()[0]);

/** Gives the server's answer. If there is none, says why: beside `field` if it concerns one. */
export async function ask(method, path, body, field) {
  try {
    const response = await fetch(`/scoreboard/${path}`, { method, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(await response.text());
    const answer = await response.json();
    model.refusals.delete(field);
    update({ problem: "", ...(answer.type === "layout" && answer) });
    return answer;
  } catch (error) {
    refuse(error instanceof TypeError ? "streamtext is not running" : error.message, field);
  }
}

export function refuse(reason, field) {
  if (field === undefined) return update({ problem: reason });
  model.refusals.set(field, `Not changed: ${reason.replace(/^field '.*?': /, "")}.`);
  update({});
}

let lastTurn = Promise.resolve();

/** Edits take turns, so that none undoes the one before. */
export const inTurn = (act) => (lastTurn = lastTurn.then(act, act));

/** `entries` is the list of [name, field]. */
export const putFields = (entries, field, query = "") =>
  ask("PUT", `layout${query}`, { ...model.layout, fields: Object.fromEntries(entries) }, field);

/** `change` maps the list of [name, field] to a new list. */
export const edit = (change, field) => inTurn(() => putFields(change(Object.entries(model.layout.fields)), field));

/** `element` is the field's row or box. Its name is looked up in turn, since an edit that is waiting may change it. */
export const editField = ({ dataset }, change) =>
  inTurn(() => putFields(Object.entries({ ...model.layout.fields, [dataset.name]: change(model.layout.fields[dataset.name]) }), dataset.name));

export const keepChecklist = (changes) => ask("PUT", "checklist", { ...model.checklist, ...changes });

export const strikeOff = (name) => keepChecklist({ undrawn: model.checklist.undrawn.filter((other) => other !== name) });

/** The second press of a double click is no second order: by then something else may lie under the pointer. */
export const onPress = (button, act) => (button.onclick = ({ detail }) => detail < 2 && act());

/** Keeps one child of `parent` for each name, in order. Those that stay or are renamed keep the focus, and any click. */
export function keepChildren(parent, names, create) {
  const [before, after] = model.renamed;
  const named = (name) => [...parent.children].find(({ dataset }) => name && dataset.name === name);
  if (named(before) && !named(after) && names.includes(after) && !names.includes(before)) named(before).dataset.name = after;
  for (const child of [...parent.children]) if (child.dataset.name && !names.includes(child.dataset.name)) child.remove();
  return names.map((name, index) => {
    const child = named(name) ?? create();
    child.dataset.name = name;
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
    return child;
  });
}
