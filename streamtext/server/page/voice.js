// The browser's voice, one for each language. Without it a screen reader speaks, and this only keeps the pace.
import { byId } from "./dom.js";

const CHARACTERS_A_SECOND = 16; // a screen reader does not say when it has finished, so its pace is guessed
const useVoice = byId("use-voice");
const missingVoices = new Set(); // the languages of which the listener has been told
let cancel = () => {};

/** One on this device if there is one, since others send the text away, and in the user's own accent if possible. */
function voiceFor(language) {
  const tag = (voice) => voice.lang.replace("_", "-");
  const merit = (voice) => 4 * voice.localService + 2 * navigator.languages.includes(tag(voice)) + voice.default;
  const able = speechSynthesis.getVoices().filter((voice) => tag(voice).split("-")[0] === language);
  return able.sort((a, b) => merit(b) - merit(a))[0] ?? null;
}

function utteranceOf({ text, language }, rate = 1) {
  const voice = voiceFor(language);
  return Object.assign(new SpeechSynthesisUtterance(text), { rate, voice, lang: voice?.lang ?? language });
}

/** Another language's voice may garble a text or pass over it, so the listener is told, once for each language. */
function warnIfNoVoice(language) {
  const isMissing = speechSynthesis.getVoices().length && !voiceFor(language);
  if (!isMissing || missingVoices.has(language) || !useVoice.checked) return;
  missingVoices.add(language);
  remark(`This device has no voice for ${new Intl.DisplayNames("en", { type: "language" }).of(language)}.`);
}

/** Calls `done` when all `passages` have been said, or read from the live region. */
export function say([passage, ...rest], rate, done) {
  if (!passage) return done();
  warnIfNoVoice(passage.language);
  const utterance = utteranceOf(passage, rate);
  let timer;
  utterance.onend = () => say(rest, rate, done);
  utterance.onerror = () => {
    timer = setTimeout(utterance.onend, (1000 * passage.text.length) / CHARACTERS_A_SECOND / rate);
  };
  cancel = () => {
    utterance.onend = utterance.onerror = null;
    clearTimeout(timer);
    speechSynthesis.cancel();
    cancel = () => {};
  };
  if (useVoice.checked) speechSynthesis.speak(utterance);
  else utterance.onerror();
}

export const silence = () => cancel();

/** Words of the page's own, which nothing waits for. */
export function remark(text) {
  if (useVoice.checked) speechSynthesis.speak(utteranceOf({ text, language: "en" }));
}

useVoice.checked = localStorage.getItem("voice") !== "off";
useVoice.addEventListener("change", () => localStorage.setItem("voice", useVoice.checked ? "on" : "off"));
