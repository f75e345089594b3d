"""One self-contained page on which to check cues against the picture."""

import base64
from collections.abc import Sequence
from html import escape

from pysubs2.time import ms_to_str

from streamtext.jobs.subtitles.cues import Cue

DOUBTFUL = 0.8
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Subtitles of {name}</title>
<style>
  :root {{ color-scheme: light dark; font: 16px/1.4 system-ui, sans-serif }}
  body {{ max-width: 72rem; margin: 2rem auto; padding: 0 1rem }}
  ol {{ list-style: none; padding: 0 }}
  li {{ display: grid; grid-template-columns: repeat(auto-fit, minmax(20rem, 1fr)); gap: 1rem; align-items: center;
        padding: .75rem; border-top: 1px solid #8884; border-left: 4px solid transparent }}
  li.doubtful {{ border-left-color: #d55e00 }}
  img {{ width: 100%; border-radius: 4px }}
  p {{ margin: .25rem 0 }}
  .text {{ font-size: 1.3rem; white-space: pre-line }}
  .facts {{ opacity: .7; font-variant-numeric: tabular-nums }}
</style>
<h1>Subtitles of {name}</h1>
<p>{count} cues. The {doubtful} doubtful ones come first.</p>
<ol>
{items}
</ol>
</html>
"""


def review_page(cues: Sequence[Cue], name: str) -> str:
    numbered = sorted(enumerate(cues, 1), key=lambda pair: min(pair[1].confidence, DOUBTFUL))
    doubtful = sum(cue.confidence < DOUBTFUL for cue in cues)
    items = "\n".join(item(number, cue) for number, cue in numbered)
    return PAGE.format(name=escape(name), count=len(cues), doubtful=doubtful, items=items)


def item(number: int, cue: Cue) -> str:
    picture = base64.b64encode(max(cue.rows, key=lambda row: row.start).picture).decode()
    start, end = (ms_to_str(round(1000 * time), fractions=True) for time in (cue.start, cue.end))
    return (
        f'<li class="{"doubtful" if cue.confidence < DOUBTFUL else "sure"}">'
        f'<img alt="The picture at cue {number}" src="data:image/jpeg;base64,{picture}">'
        f'<div><p class="text" dir="auto">{escape(cue.text)}</p>'
        f'<p class="facts">Cue {number} · {start} to {end} · {cue.confidence:.0%} sure</p></div></li>'
    )
