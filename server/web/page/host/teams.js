// Adding, renaming, merging and disqualifying teams.

import { latest } from '../lib/api.js';
import { h, named, note, section, show, table, tag } from '../lib/dom.js';
import { count } from '../lib/format.js';
import { button, cautions, confirmed, field, form, menu, tokenToCopy } from '../lib/forms.js';
import { call, listAll } from './calls.js';
import { addTeamsSection } from './roster.js';

const MOST_ROWS = 200;

/**
 * @param {string} competition @param {Team} team @param {Team[]} all
 * @param {(said: Child) => Promise<void>} done
 */
function teamPanel(competition, { name: team, disqualified, baseline, submissions }, all, done) {
  const [name, reason] = [h('input', { required: true, value: team }), h('input', { maxlength: 500 })];
  const others = all.filter((each) => each.name !== team && !each.baseline && !each.disqualified);
  const other = menu({}, others.map((each) => [each.name, each.name]));
  /** @param {Fields} change @param {string} said */
  const update = (change, said) => call('UpdateTeam', { competition, team, ...change }).then(() => done(said));
  return h('div', { class: 'panel' }, h('h3', {}, named(team)),
    form(field('New name', name), 'Rename', () => update({ new_name: name.value }, `${team} is now called ${name.value}.`)),
    disqualified
      ? form(note(`It is disqualified: ${disqualified}`), 'Reinstate', () => update({ disqualified: false }, `${team} is ranked again.`))
      : form(field('Reason, which only this team sees', reason), 'Disqualify',
        () => update({ disqualified: true, reason: reason.value }, `${team} is disqualified. You can undo that.`)),
    !baseline && others.length > 0 && form(field('Team to merge into this one', other), 'Merge', async () => {
      if (!await confirmed(`Merge ${other.value} into ${team}? Their submissions add up. This cannot be undone.`, 'Merge them')) return;
      const { warnings } = await call('MergeTeams', { competition, team, other: other.value });
      await done([`${other.value} is now part of ${team}.`, cautions(warnings)]);
    }),
    !baseline && button('Replace its token', async () => {
      if (!await confirmed(`Give ${team} a new token? Its present one stops working.`, 'Replace it')) return '';
      return ['It is shown only this once: ', tokenToCopy((await call('ReplaceToken', { competition, analyst: team })).token)];
    }),
    (baseline || submissions === '0') && button('Delete it', async () => {
      if (await confirmed(`Delete ${team}? This cannot be undone.`, 'Delete the team')) await update({ remove: true }, `${team} was deleted.`);
    }, 'danger'));
}

/** @param {Competition} competition */
export async function teamsView({ name: competition }) {
  const [list, chosen] = [h('div'), h('div', { tabindex: -1 })];
  const search = h('input', { type: 'search', oninput: draw });
  /** @type {Team[]} */
  let teams = [];

  function draw() {
    const found = teams.filter((team) => team.name.toLowerCase().includes(search.value.toLowerCase()));
    /** @param {Team} team */
    const link = (team) => h('button', { class: 'link', onclick: () => show(chosen, teamPanel(competition, team, teams, done)).focus() }, named(team.name));
    show(list, note(`${count(found.length, 'team')}${found.length > MOST_ROWS ? `, of which the first ${MOST_ROWS} are shown` : ''}. Pick one to change it.`),
      found.length > 0 && table('Teams', [
        ['Team', (team) => [link(team), team.baseline ? tag('baseline') : team.revoked && tag('no token'), team.disqualified && tag('disqualified')], 'text'],
        ['Submissions', (team) => team.submissions]], found.slice(0, MOST_ROWS)));
  }

  const refresh = latest(() => listAll('ListTeams', 'teams', { competition }), (all) => {
    teams = all;
    draw();
  });

  /** @param {Child} said */
  async function done(said) {
    await refresh();
    show(chosen, h('div', { class: 'panel' }, said)).focus();
  }

  await refresh();
  return [
    section('Teams', h('div', { class: 'row' }, field('Find a team', search)), chosen, list),
    addTeamsSection(competition, refresh),
  ];
}
