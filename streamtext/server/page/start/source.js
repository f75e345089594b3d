// Step 1: uploads a file, or names a device or an address.
import { byId, clock } from "../dom.js";
import { ask, NO_ANSWER, sentence } from "./api.js";

const [progress, cancel] = byId("uploading").children;
let upload = null;
let latest = 0;

/** Not with fetch, which tells nothing of an upload's progress. Gives null if it is cancelled. */
function send(file) {
  const request = (upload = new XMLHttpRequest());
  progress.removeAttribute("value");
  byId("uploading").hidden = false;
  request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / (total || 1));
  request.onloadend = () => (byId("uploading").hidden = true);
  request.open("POST", `/start/uploads?${new URLSearchParams({ name: file.name })}`);
  return new Promise((resolve, reject) => {
    request.onload = () => (request.status === 200 ? resolve(JSON.parse(request.response)) : reject(new Error(sentence(request.response))));
    request.onerror = () => reject(new Error(`The upload broke off. The disk may be full, or ${NO_ANSWER}`));
    request.onabort = () => resolve(null);
    request.send(file);
  });
}

function described({ name, medium, size, duration }) {
  if (medium === "browser") return "This browser's camera. You turn it on in the live page.";
  return [name, size.join("×"), medium === "recording" && duration && clock(duration)].filter(Boolean).join(" · ");
}

/** `onChoice` is given each source that is chosen, and null while there is none. */
export function offerSources({ cameras, allow_sources: allowSources, upload_limit: limit }, onChoice) {
  const limitText = `${limit / 1e9} GB`;

  async function choose(doing, open) {
    const attempt = ++latest;
    upload?.abort();
    onChoice(null);
    byId("chosen").textContent = doing;
    byId("source-problem").textContent = "";
    const [source, problem] = await open().then((opened) => [opened, ""], ({ message }) => [null, message]);
    if (attempt !== latest) return;
    byId("chosen").textContent = source ? described(source) : "";
    byId("source-problem").textContent = problem;
    onChoice(source);
  }

  const chooseNamed = (spec) => choose("Opening…", () => ask("POST", "sources", { spec }));
  const chooseFiles = ([file, ...others]) =>
    file && choose(`Uploading ${file.name}…`, async () => {
      if (others.length) throw new Error("Choose one file at a time. For many, there is the command streamtext batch.");
      if (file.size > limit) throw new Error(`The file is over the limit of ${limitText}, which --upload-limit sets.`);
      return send(file);
    });

  byId("limit").textContent = `Up to ${limitText}`;
  byId("screen").hidden = byId("address-form").hidden = !allowSources;
  for (const { spec, name } of cameras.toReversed()) {
    byId("devices").prepend(Object.assign(document.createElement("button"), { value: spec, textContent: name }));
  }
  byId("devices").onclick = ({ target }) => target.value && chooseNamed(target.value);
  byId("address-form").onsubmit = (event) => {
    event.preventDefault();
    chooseNamed(byId("address").value);
  };
  byId("file").onchange = ({ target }) => {
    chooseFiles([...target.files]);
    target.value = ""; // so that the same file can be chosen again
  };
  cancel.onclick = () => upload.abort();

  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop") chooseFiles([...event.dataTransfer.files]);
    });
  }
  addEventListener("beforeunload", (event) => byId("uploading").hidden || event.preventDefault());
}
