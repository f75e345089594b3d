// The layout and the values as the server has them, and the requests that change them.
import { byId } from "../dom.js";
import { on } from "../messages.js";

export const model = {
  layout: { fields: {}, size: null, saved: true },
  state: { fields: {}, stale: [] },
  /** Fields of the chosen sport that have no box yet, and the one of them that the next box is for. */
  unplaced: {},
  chosen: null,
};

const painters = [];
export const onChange = (paint) => painters.push(paint);

export function update(changes) {
  Object.assign(model, changes);
  for (const paint of painters) paint(model);
}

on("layout", (layout) => update({ layout }));
on("scoreboard", (state) => update({ state }));

/** Gives the server's answer, or shows why there is none. */
export async function ask(method, path, body) {
  try {
    const response = await fetch(`/scoreboard/${path}`, { method, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(await response.text());
    byId("problem").textContent = "";
    return await response.json();
  } catch (error) {
    byId("problem").textContent = error.message;
  }
}

let lastEdit = Promise.resolve();

/** `change` maps the list of [name, field] to a new list. Edits take turns, so that none undoes the one before. */
export function edit(change) {
  lastEdit = lastEdit.then(async () => {
    const entries = change(Object.entries(model.layout.fields));
    const fields = Object.fromEntries(entries);
    if (Object.keys(fields).length < entries.length) {
      byId("problem").textContent = "Two fields cannot have the same name.";
      return update({});
    }
    const layout = await ask("PUT", "layout", { size: model.layout.size, fields });
    const unplaced = Object.entries(model.unplaced).filter(([name]) => !(layout && Object.hasOwn(fields, name)));
    update({ layout: layout ?? model.layout, unplaced: Object.fromEntries(unplaced) });
  });
  return lastEdit;
}

export const editField = (name, change) =>
  edit((entries) => entries.map(([key, field]) => (key === name ? change(field) : [key, field])));

export async function save() {
  await lastEdit;
  update({ layout: (await ask("POST", "layout/save")) ?? model.layout });
}

/** Keeps one child of `parent` for each name, in order. Those that stay are not moved, and so keep the focus. */
export function keepChildren(parent, names, create) {
  for (const child of [...parent.children]) if (child.dataset.name && !names.includes(child.dataset.name)) child.remove();
  return names.map((name, index) => {
    const child = [...parent.children].find(({ dataset }) => dataset.name === name) ?? create(name);
    child.dataset.name = name;
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
    return child;
  });
}
