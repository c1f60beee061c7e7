// Adding teams from a roster, and handing their tokens over.

import { h, named, save, section, show, table } from '../lib/dom.js';
import { count } from '../lib/format.js';
import { button, cautions, field, form, picked, tokenToCopy } from '../lib/forms.js';
import { call, inBase64 } from './calls.js';

const MOST_NAMES = 100;

/** Text that a spreadsheet would run as a formula gets a quote before it. @param {string} text */
const cell = (text) => `"${text.replace(/^['\s]*[-=+@]/, '\'$&').replaceAll('"', '""')}"`;

/** @param {string} competition @param {() => unknown} added */
export function addTeamsSection(competition, added) {
  const names = h('textarea', { rows: 4 });
  const roster = h('input', { type: 'file' });
  const [preview, tokens] = [h('div', { tabindex: -1 }), h('div', { tabindex: -1 })];
  /** Those of every roster since the page was opened. @type {Team[]} */
  const teams = [];
  let unsaved = false;
  addEventListener('beforeunload', (event) => unsaved && event.preventDefault());

  /** @param {string} names_file */
  async function add(names_file) {
    teams.push(...(await call('AddTeams', { competition, names_file })).teams);
    [names.value, roster.value, unsaved] = ['', '', true];
    show(preview);
    added();
    show(tokens, h('p', {}, 'Their tokens are shown only this once, so save them before you leave.'),
      button('Save the tokens as CSV', async () => {
        save('tokens.csv', new Blob(['\ufeffteam,token\n', ...teams.map((team) => `${cell(team.name)},${team.token}\n`)]));
        unsaved = false;
      }, ''),
      table('Tokens', [['Team', (team) => named(team.name), 'text'], ['Token', (team) => tokenToCopy(team.token), 'text']], teams)).focus();
  }

  const asking = form([
    field('Names, one on each line', names, 'You can paste a table too. Teams can also add themselves, with the join code.'),
    field('Or a roster, with a column “team”', roster),
  ], 'Preview the teams', async () => {
    const names_file = await inBase64(roster.value ? await picked(roster) : new Blob([names.value]));
    /** @type {{teams: Team[], warnings: string[]}} */
    const { teams: found, warnings } = await call('AddTeams', { competition, names_file, validate_only: true });
    show(preview, h('p', {}, `That adds ${count(found.length, 'team')}${found.length > MOST_NAMES ? `, and these are the first ${MOST_NAMES}` : ''}.`),
      found.length > 0 && h('ul', {}, found.slice(0, MOST_NAMES).map((team) => h('li', {}, named(team.name)))),
      cautions(warnings), found.length > 0 && button('Add them', () => add(names_file), '')).focus();
  });
  asking.oninput = () => show(preview);
  return section('Add teams', asking, preview, tokens);
}
