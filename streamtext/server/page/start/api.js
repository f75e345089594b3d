// Requests to the start page's routes.

/** The server's messages are written for a terminal. */
export const sentence = (message) => message.replace(/^\p{Ll}(?=\p{Ll}* )/u, (letter) => letter.toUpperCase());

export const NO_ANSWER = "streamtext does not answer. Is it still running?";

/** Gives the answer, or throws an Error whose message is for the user. */
export async function ask(method, path, body) {
  const response = await fetch(`/start/${path}`, { method, body: JSON.stringify(body) }).catch(() => null);
  if (!response) throw new Error(NO_ANSWER);
  if (!response.ok) throw new Error(sentence(await response.text()));
  return response.json();
}
