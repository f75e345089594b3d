// Text read from video is untrusted: it enters the page through `textContent` only.

export const byId = (id) => document.getElementById(id);

export const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);

/** That of most letters. `dir="auto"` goes by the first, and would jumble an Arabic line that opens with "DNA". */
export function direction(row) {
  const count = (pattern) => row.match(pattern)?.length ?? 0;
  return 2 * count(/(?=\p{L})[\p{Script=Arabic}\p{Script=Hebrew}]/gu) > count(/\p{L}/gu) ? "rtl" : "ltr";
}

/** Shows text read from video. Each row runs its own way, whatever stands beside it. */
export function write(element, text) {
  const row = (words) => Object.assign(document.createElement("bdi"), { textContent: words, dir: direction(words) });
  element.replaceChildren(...text.split(/(?<=\n)/).map(row));
  element.dir = direction(text);
  return element;
}

/** Adds `entry` to a live region. Orca passes over one that is the same as the last, so that one gains a space. */
export function appendNews(region, entry, most) {
  if (entry.textContent === region.lastElementChild?.textContent) entry.lastElementChild.textContent += "\u00a0";
  region.append(entry);
  if (region.children.length > most) region.firstElementChild.remove();
}

/** Sets the text of parts of `element`, named by selector. A part that is already right keeps its selection. */
export function fill(element, parts) {
  for (const [selector, text] of Object.entries(parts)) {
    const part = element.querySelector(selector);
    if (part.textContent === String(text)) continue;
    if (part.matches(".words")) write(part, text);
    else part.textContent = text;
  }
}

export function clock(seconds) {
  const two = (value) => String(Math.floor(value)).padStart(2, "0");
  const [hours, minutes] = [Math.floor(seconds / 3600), (seconds / 60) % 60];
  return `${hours ? `${hours}:${two(minutes)}` : Math.floor(minutes)}:${two(seconds % 60)}`;
}

let toastTimer;

export async function copy(text, confirmation) {
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(text).catch(() => (confirmation = "The browser refused to copy"));
  } else {
    // A page served over plain HTTP from another machine has no clipboard API.
    const fillClipboard = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fillClipboard, { once: true });
    document.execCommand("copy");
  }
  byId("toast").textContent = confirmation;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").textContent = ""), 1800);
}
