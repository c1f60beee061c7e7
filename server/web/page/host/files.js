// The data files that teams download, and the baselines.

import { h, named, note, section, show, table } from '../lib/dom.js';
import { bytes } from '../lib/format.js';
import { button, cautions, confirmed, field, form, picked } from '../lib/forms.js';
import { LABELS } from '../lib/terms.js';
import { scoreCell } from '../submissions.js';
import { call, download, listAll, upload } from './calls.js';

/** @param {string} name @param {(name: string) => Promise<void>} remove */
const removeButton = (name, remove) => button(['Remove', h('span', { class: 'unseen' }, ` ${name}`)], () => remove(name), 'link');

/** @param {Competition} competition */
export async function filesView({ name: competition, rules }) {
  const [list, baselines] = [h('div'), h('div')];
  const data = h('input', { type: 'file', required: true, multiple: true });
  const checked = h('input', { type: 'checkbox' });
  const [baseline, predictions] = [h('input', { required: true }), h('input', { type: 'file', required: true })];

  /** @param {string} name */
  async function remove(name) {
    if (!await confirmed(`Remove ${name}? Teams can then no longer download it.`, 'Remove it')) return;
    await call('UpdateCompetition', { competition, remove_files: [name] });
    await refresh();
  }

  async function refresh() {
    /** @type {Competition} */
    const { files } = (await call('GetCompetition', { competition })).competition;
    show(list, files.length === 0 ? note('There is none yet. Teams usually need the training rows, and the test rows without their answers.')
      : table('Data files', [
        ['File', ({ name }) => button(named(name), () => download(name, 'ReadFile', { competition, name }), 'link'), 'text'],
        ['Size', (file) => bytes(file.size)],
        ['Remove', ({ name }) => removeButton(name, remove)]], files));
  }

  /** @param {string} team */
  async function removeBaseline(team) {
    if (!await confirmed(`Take the baseline ${team} off the leaderboard?`, 'Remove it')) return;
    await call('UpdateTeam', { competition, team, remove: true });
    await listBaselines();
  }

  async function listBaselines() {
    /** @type {Team[]} */
    const all = (await listAll('ListTeams', 'teams', { competition })).filter((team) => team.baseline);
    show(baselines, all.length > 0 && table('Baselines', [
      ['Baseline', ({ name }) => named(name), 'text'],
      ['Remove', ({ name }) => removeButton(name, removeBaseline)]], all));
  }

  await Promise.all([refresh(), listBaselines()]);
  return [
    section('Data files', list, form([field('Files for the teams', data),
      field(LABELS.data_checked, checked, 'They are then published without a search for the solution’s answers.')], 'Add the files', async () => {
      const said = [];
      for (const file of data.files ?? []) {
        said.push(`Teams can download ${file.name}.\n`, cautions((await upload('AddDataFile', { competition, data_checked: checked.checked }, file)).warnings));
        await refresh();
      }
      [data.value, checked.checked] = ['', false];
      return said;
    })),
    section('Baselines', note('Your own predictions stand on the leaderboard, but take no rank. To correct one, add it again under the same name.'), baselines,
      form([field('Name of the baseline', baseline), field('Its predictions', predictions)], 'Add the baseline', async () => {
        const file = await picked(predictions);
        const sending = upload('Submit', { competition, baseline: baseline.value, replace: true }, file);
        const { submission, warnings } = await sending.finally(() => { predictions.value = ''; });
        await listBaselines();
        return ['The baseline is on the board: ', scoreCell(submission, rules.step), cautions(warnings)];
      })),
  ];
}
