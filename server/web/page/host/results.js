// Reading the results, and ending a competition.

import { h, linkTo, named, note, save, section, table } from '../lib/dom.js';
import { score, when } from '../lib/format.js';
import { button, cautions, confirmed, field, form, picked } from '../lib/forms.js';
import { LABELS } from '../lib/terms.js';
import { scoreCell } from '../submissions.js';
import { call, download, inBase64, listAll } from './calls.js';

const MOST_ROWS = 100;

/** @param {string} competition */
function gradesForm(competition) {
  const roster = h('input', { type: 'file' });
  return form(field('Roster, with a column of teams (optional)', roster), 'Download the grades', async () => {
    const { csv, warnings } = await call('GetGrades', { competition, roster: roster.value ? await inBase64(await picked(roster)) : undefined });
    save('grades.csv', new Blob(['\ufeff', csv])); // The mark tells a spreadsheet that it is UTF-8.
    return cautions(warnings);
  });
}

/** @param {string} competition */
async function latestSubmissions(competition) {
  /** @type {Submission[]} */
  const all = await listAll('ListSubmissions', 'submissions', { competition });
  /** @param {Submission} submission */
  const link = ({ file, file_name, team, number }) => file
    ? button(named(file_name || 'The file'), () => download(`${team}-${number}-${file_name}`, 'ReadFile', { competition, team, submission: number }), 'link')
    : named(file_name);
  return all.length === 0 ? 'No team has submitted yet.' : table('Latest submissions', [
    ['Team', (s) => named(s.team), 'text'],
    ['File', (s) => [link(s), h('small', {}, s.owner_error)], 'text'],
    ['Score', (s) => scoreCell(s)],
    ['Final score', (s) => score(s.private_score), 'minor'],
    ['Time', (s) => when(s.time), 'minor']], all.sort((a, b) => Date.parse(b.time) - Date.parse(a.time)).slice(0, MOST_ROWS));
}

/** @param {string} competition */
async function similarPairs(competition) {
  /** @type {{pairs: SimilarPair[], warnings: string[]}} */
  const { pairs, warnings } = await call('ListSimilar', { competition });
  return [pairs.length === 0 ? 'No two teams have sent nearly the same predictions.' : [table('Similar submissions', [
    ['First', ({ first }) => [named(first.team), `, no. ${first.number}`], 'text'],
    ['Later', ({ second }) => [named(second.team), `, no. ${second.number}`], 'text'],
    ['Alike', (pair) => pair.identical ? 'identical' : `${(100 * pair.agreement).toFixed(1)}%`]], pairs),
  note('Teams that use the same method can be this alike without copying.')], cautions(warnings)];
}

/** @param {Competition} competition */
export async function resultsView({ name: competition, closed, rules }) {
  const pending = h('input', { type: 'checkbox' });
  return [
    !closed && section('Close', note('Closing ranks the teams by the private rows, and shows everyone those scores.'),
      rules.metric === 'scorer' && field(LABELS.fail_pending, pending, 'Otherwise it cannot be closed until your scorer has finished.'),
      button('Close the competition', async () => {
        if (!await confirmed(`Close ${competition} for good, and publish its final scores?`, 'Close it')) return;
        await call('CloseCompetition', { competition, fail_pending: pending.checked });
        location.assign(linkTo({ competition, view: 'leaderboard' }));
      }, '')),
    section('Grades', note('Each team’s rank, its scores and the baselines that it beat, joined to the rows of your roster.'), gradesForm(competition)),
    section('Submissions', h('div', { class: 'stack' },
      button('Export all as CSV', () => download('submissions.csv', 'ExportSubmissions', { competition })),
      button(`Show the latest ${MOST_ROWS}`, () => latestSubmissions(competition)),
      button('Look for copies', () => similarPairs(competition)))),
    section('Delete', note('Deleting erases the solution, the files and the scores.'), button('Delete the competition', async () => {
      if (!await confirmed(`Erase ${competition}, with all of its submissions? This cannot be undone.`, 'Delete it')) return;
      const { warnings = [] } = await call('DeleteCompetition', { competition });
      return warnings.length > 0 ? cautions(warnings) : location.assign('./');
    }, 'danger')),
  ];
}
