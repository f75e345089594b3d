// Asks for the access token when the server no longer takes the one it has, without leaving the page and its history.

const dialog = document.createElement("dialog");
dialog.id = "token";
dialog.ariaLabel = "Access token";
dialog.innerHTML = `<form>
  <label for="new-token">The access token has changed. Enter the new one, or paste the link that streamtext printed.</label>
  <input id="new-token" type="password" autocomplete="current-password" required />
  <button>Connect</button>
  <p role="alert"></p>
</form>`;
const [form, input, complaint] = dialog.querySelectorAll("form, input, p");
const reopen = Object.assign(document.createElement("button"), { id: "ask-token", textContent: "Enter the token" });

form.onsubmit = async (event) => {
  event.preventDefault();
  const response = await fetch(`/?${new URLSearchParams({ token: input.value })}`).catch(() => null);
  complaint.textContent = response?.ok ? "" : response ? "That is not the token." : "streamtext does not answer.";
};
reopen.onclick = () => document.body.appendChild(dialog).showModal();

/** A WebSocket does not tell why it was turned away, so this asks over HTTP. */
export async function askIfRefused() {
  const refused = (await fetch("/ice-servers").catch(() => null))?.status === 401;
  if (refused && !reopen.isConnected) {
    document.querySelector("header").append(reopen); // for after the dialog has been dismissed
    reopen.click();
  }
  return refused;
}

export function stopAsking() {
  reopen.remove();
  form.reset();
  dialog.close();
  dialog.remove();
}
