import { $ } from './dom.js';
import { plural } from './format.js';
import { run } from './run.js';
import { SAMPLE } from './sample.js';

/** The extensions of each format. The first one names the download of a pasted text. */
const EXTENSIONS = {
  text: ['txt'],
  html: ['html', 'htm', 'xhtml'],
  markdown: ['md', 'markdown'],
  srt: ['srt'],
  vtt: ['vtt'],
};

let file;

function useFile(chosen) {
  file = chosen;
  $('file').hidden = !file;
  $('text').hidden = $('text').disabled = Boolean(file);
  $('file-name').textContent = file?.name ?? '';
  $('file-size').textContent = file ? plural(file.size, 'byte') : '';
  const extension = file?.name.split('.').at(-1).toLowerCase();
  $('format').value =
    Object.keys(EXTENSIONS).find((format) => EXTENSIONS[format].includes(extension)) ?? 'text';
}

async function submit(event) {
  event.preventDefault();
  if ($('submit').disabled) return;
  const fields = {
    engine: $('engine').value,
    sourceLang: $('source').value,
    targetLang: $('target').value,
    deadlineMs: $('deadline').value,
    format: $('format').value,
    fallback: 'source',
  };
  $('submit').disabled = true;
  await run({
    query: new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== '')),
    // A file goes as its bytes, and the server finds its charset.
    body: file ?? $('text').value,
    type: file ? 'text/plain' : 'text/plain; charset=utf-8',
    name: file?.name ?? `text.${EXTENSIONS[fields.format][0]}`,
  });
  $('submit').disabled = false;
}

$('order').addEventListener('submit', submit);
$('order').addEventListener('keydown', ({ key, ctrlKey, metaKey }) => {
  if (key === 'Enter' && (ctrlKey || metaKey)) $('order').requestSubmit();
});

$('sample').addEventListener('click', () => {
  useFile(undefined);
  $('text').value = SAMPLE;
});
$('choose-file').addEventListener('click', () => $('picker').click());
$('picker').addEventListener('change', ({ target }) => {
  if (target.files.length > 0) useFile(target.files[0]);
  target.value = '';
});
$('remove-file').addEventListener('click', () => {
  useFile(undefined);
  $('text').focus();
});

// The whole window takes a file: one that missed would replace the page.
for (const type of ['dragover', 'dragleave', 'drop']) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    $('order').classList.toggle('dragging', type === 'dragover');
    if (type !== 'drop') return;
    useFile(event.dataTransfer.files[0]);
    location.hash = 'translate';
  });
}
