// Text read from video is untrusted: it enters the page through `textContent` only.

export const byId = (id) => document.getElementById(id);

export const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);

/** Sets the text of parts of `element`, named by selector. A part that is already right keeps its selection. */
export function fill(element, parts) {
  for (const [selector, text] of Object.entries(parts)) {
    const part = element.querySelector(selector);
    if (part.textContent !== String(text)) part.textContent = text;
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
