// What the keys and the buttons do.

const film = JSON.parse(document.getElementById("film").textContent);
const draft = new Draft(film);
const list = new CueList(document.getElementById("cues"), film.pictures);
const [status, replacing, format] = ["status", "replacing", "format"].map((id) => document.getElementById(id));
const button = (action) => document.querySelector(`nav [data-do="${action}"]`);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

let showsLeftOut = !draft.taken.length;
let current;

const shown = () => (showsLeftOut ? draft.cues : draft.taken);
const textOf = (cue) => list.itemOf(cue).querySelector("textarea");

/** Makes `cue` the current one or, if it is hidden, the next in time. */
function update(cue = current, note = "") {
  const cues = shown();
  current = cues.includes(cue) ? cue : (cues.find((other) => other.start >= (cue?.start ?? 0)) ?? cues.at(-1));
  list.show(cues, current);
  const { taken, isKept } = draft;
  const counts = `${counted(taken.length, "cue")}, ${taken.filter((other) => other.doubtful).length} doubtful`;
  const warning = isKept ? "" : "This browser is not keeping your edits: save before you leave.";
  status.textContent = `${counts}, ${draft.cues.length - taken.length} left out. ${note} ${warning}`;
  status.classList.toggle("failing", !isKept);
  button("undo").disabled = !draft.canUndo;
  button("redo").disabled = !draft.canRedo;
  button("others").ariaPressed = showsLeftOut;
}

function go(cue, note) {
  update(cue, note);
  list.itemOf(current)?.focus({ preventScroll: true });
  list.itemOf(current)?.scrollIntoView({ block: "nearest" });
}

/** The first such cue after the current one, going round. */
function following(isWanted) {
  const at = draft.cues.indexOf(current) + 1;
  return [...draft.cues.slice(at), ...draft.cues.slice(0, at)].find(isWanted);
}

const ofFile = {
  doubt() {
    const next = following((cue) => cue.taken && cue.doubtful);
    go(next, next ? "" : "No doubt is left.");
  },
  others() {
    showsLeftOut = !showsLeftOut;
    go(showsLeftOut ? following((cue) => !cue.taken) : current);
  },
  replace() {
    replacing.hidden = false;
    replacing.elements.find.select();
    replacing.elements.find.focus();
  },
  undo: () => go(draft.undo()),
  redo: () => go(draft.redo()),
  save() {
    const href = URL.createObjectURL(new Blob([rendered(draft.taken, format.value, film.headers)]));
    Object.assign(document.createElement("a"), { href, download: `${film.stem}.${format.value}` }).click();
  },
};

const ofCue = {
  previous: (cue) => go(shown()[shown().indexOf(cue) - 1]),
  next: (cue) => go(shown()[shown().indexOf(cue) + 1]),
  edit: (cue) => textOf(cue).focus(),
  accept: (cue) => go(draft.retype(cue, cue.text)),
  remove: (cue) => cue.taken && go(draft.change(cue, { taken: false })),
  take: (cue) => cue.taken || go(draft.change(cue, { taken: true })),
  merge: (cue) => go(draft.merge(cue)),
  split: (cue) => go(draft.split(cue)),
};

const KEYS = {
  ArrowUp: "previous", ArrowDown: "next", k: "previous", j: "next", Enter: "edit", e: "edit", n: "doubt", a: "accept",
  d: "remove", Delete: "remove", t: "take", m: "merge", s: "split", r: "replace", l: "others", u: "undo", y: "redo",
};
const CONTROL_KEYS = { s: "save", z: "undo", y: "redo" };

function act(action) {
  if (action in ofFile) ofFile[action]();
  else if (current) ofCue[action](current);
}

/** Takes in what was typed into a cue's text or times, and gives the cue as it then is. */
function finishTyping(field) {
  const cue = list.cueAt(field);
  if (!draft.cues.includes(cue)) return current;
  if (field.value === (field.name ? clock(cue[field.name], { hours: 1 }) : cue.text)) return cue;
  const [edited, remark] = field.name ? retimed(cue, field.name, field.value) : [draft.retype(cue, field.value)];
  list.transfer(cue, edited);
  list.itemOf(edited).querySelector(".remark").textContent = remark ?? "";
  if (current === cue) current = edited;
  return edited;
}

/** The cue with its "start" or "end" as typed, and what the user must be told of that, if anything. */
function retimed(cue, name, typed) {
  const time = parsedClock(typed);
  if (Number.isNaN(time)) return [cue, `"${typed}" is not a time such as 0:01:02.500, so the ${name} is unchanged.`];
  const { start, end } = { ...cue, [name]: time };
  if (start < end) return [draft.change(cue, { start, end })];
  if (name === "end") return [cue, `The end must be after the start, so ${typed} was not taken. Change the start first.`];
  const moved = draft.change(cue, { start, end: start + cue.end - cue.start });
  return [moved, "The start was not before the end, so the end has moved with it."];
}

function keyWhileTyping(event, field, cue) {
  if (event.key === "Escape") {
    field.value = field.name ? clock(cue[field.name], { hours: 1 }) : cue.text;
    go(cue);
  } else if (event.key === "Enter" && !event.shiftKey) {
    event.preventDefault();
    if (field.name) go(finishTyping(field));
    else if (event.ctrlKey || event.metaKey) go(draft.split(cue, field.value, field.selectionStart));
    else go(draft.retype(cue, field.value));
  }
}

addEventListener("keydown", (event) => {
  if (event.isComposing || event.altKey) return;
  // By its place, a key also works in a Russian or an Arabic layout.
  const letter = /^[a-z]$/i.test(event.key) ? event.key : event.code.match(/^Key(.)$/)?.[1];
  const key = letter?.toLowerCase() ?? event.key;
  const field = event.target.closest("textarea, input, select");
  const action = (event.ctrlKey || event.metaKey ? CONTROL_KEYS : KEYS)[key];
  if (field && action !== "save") {
    if (list.cueAt(field)) keyWhileTyping(event, field, list.cueAt(field));
    else if (key === "Escape") closeReplacing();
  } else if (action && !(key === "Enter" && event.target.closest("button"))) {
    event.preventDefault();
    if (field && list.cueAt(field)) go(finishTyping(field));
    act(action === "undo" && event.shiftKey ? "redo" : action);
  }
});

function closeReplacing(note) {
  replacing.hidden = true;
  go(current, note);
}

replacing.addEventListener("submit", (event) => {
  event.preventDefault();
  const { find, put, whole } = replacing.elements;
  closeReplacing(`Replaced in ${counted(draft.replace(find.value, put.value, whole.checked), "cue")}.`);
});

// A button leaves the focus where it is, or the cue that is being typed in would be rebuilt under the pointer.
addEventListener("mousedown", (event) => event.target.closest("[data-do]") && event.preventDefault());
addEventListener("click", (event) => {
  const action = event.target.closest("[data-do]")?.dataset.do;
  const field = document.activeElement.closest("li textarea, li input");
  if (action === "split" && field?.selectionStart && field.selectionStart < field.value.length && !field.name) {
    go(draft.split(current, field.value, field.selectionStart));
  } else if (action) {
    if (field) go(finishTyping(field));
    act(action);
  }
});

list.element.addEventListener("focusin", (event) => list.mark((current = list.cueAt(event.target))));
list.element.addEventListener("change", (event) => {
  if (!draft.cues.includes(list.cueAt(event.target))) return;
  finishTyping(event.target);
  setTimeout(updateInPlace); // once the focus has arrived
});

/** A cue that changes its place in the list loses the focus, so that is given back. */
function updateInPlace(note) {
  const focused = document.activeElement;
  update(current, note);
  if (focused === document.activeElement) return;
  if (focused.isConnected) focused.focus();
  else go(current, note);
}

/** Shows what another tab has edited, before an edit here could overwrite it. */
function catchUp() {
  if (draft.catchUp()) updateInPlace("Edits from another tab were taken in.");
}
for (const type of ["storage", "focus", "pageshow"]) addEventListener(type, catchUp);

addEventListener("beforeunload", (event) => {
  const field = document.activeElement.closest("li textarea, li input");
  if (field) finishTyping(field);
  if (!draft.isKept && draft.canUndo) event.preventDefault();
});

go(draft.taken.find((cue) => cue.doubtful));
