import { read } from './api.js';
import { $ } from './dom.js';
import { languageName } from './format.js';

/** Offered for an engine that takes any language, and so lists none. */
const COMMON =
  'ar bn cs da de el en es fa fi fr he hi hu id it ja ko nb nl pl pt ro ru sv sw th tr uk ur vi zh'.split(
    ' ',
  );

let engines = [];

export async function refreshEngines(signal) {
  const { data } = await read('engines?limit=1000', signal);
  if (data.length === 0) throw new Error('No worker has published an engine yet.');
  // Filling a list again would close it under the user's pointer.
  if (JSON.stringify(data) === JSON.stringify(engines)) return;
  engines = data;
  fill(
    $('engine'),
    engines.map(({ name }) => new Option(name)),
  );
  offerLanguages();
}

function offerLanguages() {
  const { pairs, needsLanguages } = engines.find(({ name }) => name === $('engine').value);
  $('source').disabled = $('target').disabled = !needsLanguages;
  if (!needsLanguages) {
    for (const id of ['source', 'target']) fill($(id), [new Option('Not needed', '')]);
    return;
  }
  const all = pairs ?? COMMON.map((target) => ({ source: '*', target }));
  const sources = all.flatMap(({ source }) => (source === '*' ? COMMON : source));
  fill($('source'), [new Option('Detect', ''), ...optionsOf(sources)]);
  const from = $('source').value;
  const usable = all.filter(({ source }) => from === '' || source === '*' || source === from);
  // The sample is in English, and Spanish is the pair that `npm start` installs.
  fill($('target'), optionsOf(usable.map(({ target }) => target)), 'es');
}

function optionsOf(tags) {
  return [...new Set(tags)]
    .map((tag) => new Option(languageName(tag), tag))
    .sort((a, b) => a.text.localeCompare(b.text));
}

/** Keeps the user's choice if it is still on offer. */
function fill(select, options, otherwise) {
  const wishes = [select.value, otherwise];
  select.replaceChildren(...options);
  const kept = wishes.find((wish) => options.some(({ value }) => value === wish));
  if (kept !== undefined) select.value = kept;
}

$('engine').addEventListener('change', offerLanguages);
$('source').addEventListener('change', offerLanguages);
