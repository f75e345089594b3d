// The start page: gathers the choices into an order, shows the command that it is, and starts it.
import { byId, copy, fill, fromTemplate } from "../dom.js";
import { ask } from "./api.js";
import { follow, refresh } from "./jobs.js";
import { region, showSource } from "./region.js";
import { offerSources } from "./source.js";

const form = byId("order");
const [command, copyCommand] = byId("equivalent").querySelectorAll("code, button");
const choices = await ask("GET", "choices");
const radios = new Map(); // by kind of job
let source = null;
let latest = 0;

const chosenKind = () => choices.kinds.find((kind) => radios.get(kind).checked);

const order = () => ({
  source: source.id,
  kind: chosenKind().id,
  region: region(),
  languages: [...new Set([...byId("languages").children, byId("language")].map(({ value }) => value))].filter(Boolean),
  watch: !byId("watching").hidden && byId("watch").checked,
});

/** Offers the jobs that can take the source. */
function showKinds() {
  const medium = source?.medium ?? "recording";
  const offered = choices.kinds.filter(({ media }) => media.includes(medium));
  for (const [kind, radio] of radios) radio.parentElement.hidden = !offered.includes(kind);
  if (!offered.includes(chosenKind())) radios.get(offered[0]).click();
  byId("watching").hidden = medium !== "recording" || !["off", "on"].includes(chosenKind().page);
}

/** The server words the command, from the very arguments that it would run. */
async function showCommand() {
  const attempt = ++latest;
  const answer = source ? await ask("POST", "command", order()).catch(({ message }) => ({ message })) : {};
  if (attempt !== latest) return;
  byId("language").options[0].text = byId("languages").children.length ? "No other" : "Any";
  byId("equivalent").hidden = !answer.command;
  command.textContent = answer.command ?? "";
  byId("order-problem").textContent = answer.message ?? "";
}

/** The language in the list counts as it is. This sets it aside, to make room for another. */
function addLanguage() {
  const { value, text } = byId("language").selectedOptions[0];
  if (!value || byId("languages").querySelector(`[value="${value}"]`)) return;
  const chip = Object.assign(document.createElement("button"), { type: "button", value, textContent: `${text} ×`, ariaLabel: `Remove ${text}` });
  chip.onclick = () => {
    chip.remove();
    byId("language").focus();
    showCommand();
  };
  byId("languages").append(chip);
  byId("language").value = "";
}

for (const kind of choices.kinds) {
  const label = byId("kinds").appendChild(fromTemplate("kind"));
  fill(label, { strong: kind.title, ".note": kind.summary });
  radios.set(kind, label.firstElementChild);
  label.firstElementChild.onchange = () => (byId("watch").checked = kind.page === "on");
}
const languages = Object.entries(choices.languages).map(([code, name]) => new Option(name, code));
byId("language").append(new Option("Any", ""), ...languages);
byId("add-language").onclick = () => {
  addLanguage();
  showCommand();
};
if (choices.folder) byId("kept").textContent = `Results stay here until you delete them. Their files are in ${choices.folder}`;
copyCommand.onclick = () => copy(command.textContent, "Copied");

form.onchange = () => {
  showKinds();
  showCommand();
};
form.onsubmit = async (event) => {
  event.preventDefault();
  if (form.ariaBusy) return; // a double click starts one job
  form.ariaBusy = true;
  try {
    if (!source) throw new Error("Choose a source first.");
    byId("order-problem").textContent = "";
    await follow(await ask("POST", "jobs", order()));
  } catch ({ message }) {
    byId("order-problem").textContent = message;
  }
  form.ariaBusy = null;
};

offerSources(choices, (chosen) => {
  showSource((source = chosen));
  if (source) showKinds();
  showCommand();
});
showKinds();
refresh();
