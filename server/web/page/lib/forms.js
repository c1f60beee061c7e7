// Forms and buttons that run one request at a time, and say beside themselves how it went.

import { Refusal } from './api.js';
import { h, show } from './dom.js';
import { worded } from './terms.js';

export const statusLine = () => h('div', { class: 'status', role: 'status' });

/** @param {unknown} error */
export const complaint = (error) => h('span', { class: 'error' }, worded(error instanceof Error ? error.message : String(error)));

/** @param {string[]} warnings */
export const cautions = (warnings) => warnings.map((warning) => h('p', { class: 'note' }, `Warning: ${worded(warning)}`));

/** The second half of a double click, which would replace the result of the first. @param {Event} event */
const isRepeat = (event) => event instanceof MouseEvent && event.detail > 1;

/**
 * A listener that shows what `work` returns, or its error. It ignores events while one is under way.
 * @param {HTMLElement} control @param {HTMLElement} status @param {() => Promise<Child | void>} work
 */
export const oneAtATime = (control, status, work) => /** @param {Event} event */ async (event) => {
  event.preventDefault();
  if (control.getAttribute('aria-disabled') === 'true' || isRepeat(event)) return;
  control.setAttribute('aria-disabled', 'true');
  show(status, 'Working…');
  show(status, await work().catch(complaint) ?? '');
  control.removeAttribute('aria-disabled');
};

/** @param {Child} label @param {() => Promise<Child | void>} work @param {string} style */
export function button(label, work, style = 'quiet') {
  const [control, status] = [h('button', { type: 'button', class: style }, label), statusLine()];
  control.onclick = oneAtATime(control, status, work);
  return h('div', {}, control, status);
}

/** @param {Child} fields @param {string} label @param {() => Promise<Child | void>} work @param {string} style */
export function form(fields, label, work, style = '', status = statusLine()) {
  const control = h('button', { onclick: /** @param {Event} event */ (event) => isRepeat(event) && event.preventDefault() }, label);
  return h('form', { class: style, onsubmit: oneAtATime(control, status, work) }, fields, control, status);
}

/** Without TLS a browser has no clipboard, so the text is then shown. @param {string} label @param {string} text */
export const copyButton = (label, text) => button(label, async () => {
  try {
    await navigator.clipboard.writeText(text);
    return 'Copied.';
  } catch {
    return ['Select it and copy it: ', h('code', { class: 'whole' }, text)];
  }
}, 'link');

/** @param {string} token */
export const tokenToCopy = (token) => [h('code', { class: 'whole' }, token), copyButton('Copy the token', token)];

/** @param {string} label @param {HTMLElement} input @param {string} hint */
export function field(label, input, hint = '') {
  const small = hint && h('small', {}, hint);
  return input.getAttribute('type') === 'checkbox'
    ? h('label', { class: 'tick' }, input, label, small)
    : h('label', {}, label, input, small);
}

/** @param {Fields} attributes @param {[value: string, label: string][]} options */
export const menu = (attributes, options) => h('select', attributes, options.map(([value, label]) => h('option', { value }, label)));

/**
 * The file that was picked. A browser will not read one that has changed on disk since.
 * @param {HTMLInputElement} input
 */
export async function picked(input) {
  const file = input.files?.[0];
  if (!file) throw new Refusal('Pick a file first.');
  try {
    await file.slice(0, 1).arrayBuffer();
    return file;
  } catch {
    input.value = '';
    throw new Refusal(`${file.name} has changed since you picked it. Pick it again.`);
  }
}

/**
 * Asks before something that cannot be undone.
 * @param {string} question @param {string} yes @returns {Promise<boolean>}
 */
export const confirmed = (question, yes) => new Promise((answer) => {
  const dialog = h('dialog', { 'aria-labelledby': 'question' }, h('p', { id: 'question' }, question), h('div', { class: 'row' },
    h('button', { class: 'quiet', onclick: () => dialog.close() }, 'Cancel'),
    h('button', { class: 'danger', onclick: () => dialog.close('yes') }, yes)));
  dialog.onclose = () => {
    dialog.remove();
    answer(dialog.returnValue === 'yes');
  };
  document.body.append(dialog);
  dialog.showModal();
});
