// Cues as the text of a file. It writes what outputs/subtitle_file.py does, and a test holds the two together.

const JOINER = "\u2060";
const LEFTWARD = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u;

const padded = (number, digits = 2) => String(Math.floor(number)).padStart(digits, "0");

function clock(ms, { mark = ".", hours = 2, places = 3 } = {}) {
  const unit = 10 ** (3 - places);
  ms = Math.round(ms / unit) * unit;
  const whole = `${padded(ms / 3600000, hours)}:${padded((ms / 60000) % 60)}:${padded((ms / 1000) % 60)}`;
  return whole + mark + padded((ms % 1000) / unit, places);
}

/** From "1:02.5" or "0:01:02,500" to milliseconds, or NaN. */
function parsedClock(text) {
  if (!/^(\d+:){0,2}\d+([.,]\d*)?$/.test(text.trim())) return NaN;
  return Math.round(1000 * text.replace(",", ".").split(":").reduce((sum, part) => 60 * sum + Number(part), 0));
}

/** With whatever a player would take for markup turned into plain characters. */
function inert(row, format) {
  row = row.replaceAll("{", "｛").replaceAll("}", "｝").replaceAll("\\", "\\" + JOINER);
  if (format === "vtt") return row.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  if (format === "ass") return row;
  return row.replace(/<(?=\s*[/\p{L}\p{N}_])|--(?=>)|&(?=#?[\p{L}\p{N}_]+;)/gu, "$&" + JOINER);
}

function written(row, format) {
  const leftward = (row.match(/\p{L}/gu) ?? []).map((letter) => LEFTWARD.test(letter));
  const text = inert(row, format);
  const isMostlyRightward = 2 * leftward.filter(Boolean).length <= leftward.length;
  return isMostlyRightward || (format === "srt" && leftward.every(Boolean)) ? text : `\u202b${text}\u202c`;
}

function rendered(cues, format, headers) {
  if (format === "txt") return cues.map((cue) => `${cue.text}\n`).join("\n");
  const entries = cues.map((cue, index) => {
    const rows = cue.text.split("\n").map((row) => written(row, format));
    const style = format === "ass" ? { hours: 1, places: 2 } : { mark: format === "srt" ? "," : "." };
    const [start, end] = [clock(cue.start, style), clock(cue.end, style)];
    if (format === "ass") return `Dialogue: 0,${start},${end},Default,,0,0,0,,${cue.position}${rows.join("\\N")}\n`;
    return `${index + 1}\n${start} --> ${end}\n${rows.join("\n")}\n\n`;
  });
  return headers[format] + entries.join("");
}
