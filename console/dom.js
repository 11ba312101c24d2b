export const $ = (id) => document.getElementById(id);

/** A new element. Strings among the children become text, never markup. */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** A bar of a chart, whose height is `share` of the whole. */
export function bar(share) {
  const node = element('i');
  node.style.setProperty('--share', share);
  return node;
}

/** A table row, whose last cells are numbers. */
export function row(words, numbers) {
  return element(
    'tr',
    {},
    ...words.map((content) => element('td', {}, content)),
    ...numbers.map((text) => element('td', { className: 'number' }, text)),
  );
}

/** Shows a message in an element, or hides the element if there is none. */
export function say(id, message = '') {
  // An alert that is set again is read aloud again.
  if ($(id).textContent !== message) $(id).textContent = message;
  $(id).hidden = message === '';
}

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  element('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
