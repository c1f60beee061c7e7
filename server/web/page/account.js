// Joining, signing in and signing out.

import { randomHex, Refusal, tokenIn } from './lib/api.js';
import { h, linkTo, named, note } from './lib/dom.js';
import { button, copyButton, field, form, tokenToCopy } from './lib/forms.js';
import { stateOf } from './lib/words.js';

/** @typedef {import('./visit.js').Visit} Visit */

/** @param {Visit} visit @param {Child} greeting */
async function redraw(visit, greeting = '') {
  visit.greeting = greeting;
  visit.uploadStatus.replaceChildren();
  await visit.redraw();
  document.getElementById('account')?.focus();
}

/** A browser sends no server what follows the "#". @param {Visit} visit */
const tokenToKeep = ({ keyring: { token }, competition }) => h('div', {},
  h('p', {}, 'This is your team’s token, and the only way to sign in. Keep it, and send your teammates the link, which holds it.'),
  tokenToCopy(token),
  copyButton('Copy a link for teammates', `${new URL(linkTo({ competition: competition.name }), location.href)}#${token}`));

/** @param {Visit} visit @param {HTMLInputElement} lasting */
function joinForm(visit, lasting) {
  const team = h('input', { required: true, autocomplete: 'off' });
  const code = h('input', { required: true, autocomplete: 'off', autocapitalize: 'none' });
  return form([field('Team name', team), field('Join code', code)], 'Join', async () => {
    // It is kept until a reply comes, so that joining again finds the same team, even after a reload.
    const key = `joining:${visit.competition.name}`;
    const token = sessionStorage.getItem(key) ?? `hd_${randomHex(64)}`;
    sessionStorage.setItem(key, token);
    await visit.send('teams', { method: 'POST', body: JSON.stringify({ team: team.value, code: code.value, token }), repeatable: true });
    visit.keyring.keep(token, lasting.checked);
    sessionStorage.removeItem(key);
    await redraw(visit, tokenToKeep(visit));
  });
}

/** @param {Visit} visit @param {HTMLInputElement} lasting */
function signInForm(visit, lasting) {
  const pasted = h('input', { type: 'password', required: true, autocomplete: 'off' });
  return form(field('Your team’s token', pasted), 'Sign in', async () => {
    const token = tokenIn(pasted.value);
    await visit.send('submissions', { token }).catch((error) => {
      throw [401, 403].includes(error.status) ? new Refusal('That is not the token of a team in this competition.') : error;
    });
    visit.keyring.keep(token, lasting.checked);
    await redraw(visit);
  });
}

/** @param {Visit} visit */
export function accountPanel(visit) {
  const { own, competition, greeting } = visit;
  /** @param {Child[]} content */
  const panel = (...content) => h('section', { id: 'account', class: 'panel', tabindex: -1, 'aria-label': 'Your team' }, content);
  if (own) {
    return panel(
      h('div', { class: 'row' }, h('span', {}, 'Your team: ', h('strong', {}, named(own.team))),
        button('Sign out', () => {
          visit.keyring.forget();
          return redraw(visit);
        }, 'link'),
        !greeting && button('Show the token', async () => tokenToKeep(visit), 'link')),
      own.disqualified && h('p', { class: 'error' }, `Your team is disqualified: ${own.disqualified}`),
      greeting);
  }
  const lasting = h('input', { type: 'checkbox' });
  const joinable = competition.can_join && (stateOf(competition).phase !== 'over' || competition.rules.late_submissions);
  return panel(greeting && note(greeting),
    h('div', { class: 'columns' }, joinable && joinForm(visit, lasting), signInForm(visit, lasting)),
    field('Keep me signed in on this computer', lasting));
}
