// What the keys and the buttons do.

const film = JSON.parse(document.getElementById("film").textContent);
const draft = new Draft(film);
const list = new CueList(document.getElementById("cues"), film.pictures);
const [status, replacing, format] = ["status", "replacing", "format"].map((id) => document.getElementById(id));
const button = (action) => document.querySelector(`nav [data-do="${action}"]`);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

const player = new Player(document.getElementById("player"), document.body.dataset, showCaption);

let showsLeftOut = !draft.taken.length;
let current;

const shown = () => (showsLeftOut ? draft.cues : draft.taken);
const textOf = (cue) => list.itemOf(cue).querySelector("textarea");

/** What the cues say at the video's time stands under it, so that a missing or late line shows. */
function showCaption() {
  const due = draft.taken.filter(({ start, end }) => start <= player.time && player.time < end);
  document.getElementById("caption").textContent = due.map((cue) => cue.text).join("\n");
  document.querySelector("[data-do=play]").firstChild.data = player.video.paused ? "Play " : "Pause ";
}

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
  showCaption();
}

function go(cue, note) {
  update(cue, note);
  list.itemOf(current)?.focus({ preventScroll: true });
  list.itemOf(current)?.scrollIntoView({ block: "nearest" });
}

/** Moves the current cue's "start" or "end" to the video's time. */
function retimeHere(cue, name) {
  const [edited, remark] = retimed(cue, name, clock(player.time, { hours: 1 }));
  go(edited, remark);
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
  play: () => player.toggle(),
  stepBack: () => player.seek(player.time - STEP_MS),
  stepOn: () => player.seek(player.time + STEP_MS),
  insert() {
    go(draft.insert(player.hasPicture ? player.time : (current?.end ?? 0)));
    textOf(current).focus();
    textOf(current).select();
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
  playCue: (cue) => player.play(cue.start, cue.end),
  startHere: (cue) => player.hasPicture && retimeHere(cue, "start"),
  endHere: (cue) => player.hasPicture && retimeHere(cue, "end"),
};

const KEYS = {
  ArrowUp: "previous", ArrowDown: "next", k: "previous", j: "next", Enter: "edit", e: "edit", n: "doubt", a: "accept",
  d: "remove", Delete: "remove", t: "take", m: "merge", s: "split", r: "replace", l: "others", u: "undo", y: "redo",
  " ": "play", p: "playCue", i: "insert", "[": "startHere", "]": "endHere", ArrowLeft: "stepBack", ArrowRight: "stepOn",
};
const STEP_MS = 40;
const CONTROL_KEYS = { s: "save", z: "undo", y: "redo" };

/** The actions that choose a cue. The video follows them, and stays where it is for an edit. */
const MOVES = ["previous", "next", "doubt"];

function act(action) {
  if (action in ofFile) ofFile[action]();
  else if (current) ofCue[action](current);
  if (current && MOVES.includes(action)) player.seek(current.start);
}

/** Whether the focused button, link or slider has a use of its own for `key`. */
const isControlsOwn = (key, target) =>
  target === player.slider ? key.startsWith("Arrow") : target.closest("button, a") && ["Enter", " "].includes(key);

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
  const field = event.target.closest("textarea, input:not([type=range]), select");
  const action = (event.ctrlKey || event.metaKey ? CONTROL_KEYS : KEYS)[key];
  if (field && action !== "save") {
    if (list.cueAt(field)) keyWhileTyping(event, field, list.cueAt(field));
    else if (key === "Escape") closeReplacing();
  } else if (action && !isControlsOwn(key, event.target)) {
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

list.element.addEventListener("focusin", (event) => {
  const cue = list.cueAt(event.target);
  if (cue !== current) player.seek(cue.start);
  list.mark((current = cue));
});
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

// On a narrow screen the video appears over the foot of the list.
player.video.addEventListener("loadedmetadata", () => list.itemOf(current)?.scrollIntoView({ block: "nearest" }));

const { start: startPage } = document.body.dataset;
if (startPage) Object.assign(document.getElementById("to-start"), { href: startPage, hidden: false });
go(draft.taken.find((cue) => cue.doubtful));
player.seek(current?.start ?? 0);
