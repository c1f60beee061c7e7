// Scoring every submission again, against a mended solution.

import { pause } from '../lib/api.js';
import { h, named, note, section, show, table } from '../lib/dom.js';
import { count, score } from '../lib/format.js';
import { button, cautions, confirmed, field, form, picked, statusLine } from '../lib/forms.js';
import { call, upload } from './calls.js';

/** @param {string} before @param {string} after */
const moved = (before, after) => before === after ? after : `${before} → ${after}`;

/** @param {Rescoring} rescoring */
const report = ({ moves, left_out, note: price }) => [
  moves.length > 0 && [table('How the ranks move', [
    ['Team', (move) => named(move.team), 'text'],
    ['Public rank', (move) => moved(move.public_rank_before, move.public_rank_after).replace(/^0$/, '')],
    ['Final rank', (move) => moved(move.private_rank_before, move.private_rank_after).replace(/^0$/, '')],
    ['Final score', (move) => moved(score(move.private_score_before), score(move.private_score_after)), 'minor']], moves),
  note('These are by exact scores, which only you see.')],
  left_out.length > 0 && h('p', {}, 'These cannot be scored again, and so would not be ranked: ',
    left_out.map((each) => `${each.team} ${each.number}`).join(', '), '.'),
  h('p', {}, price),
];

/** @param {Competition} competition */
export async function rescoreView({ name: competition }) {
  const [solution, progress, preview] = [h('input', { type: 'file', required: true }), statusLine(), h('div', { tabindex: -1 })];

  /** @param {string} solution_version @param {boolean} apply @returns {Promise<Rescoring>} */
  async function rescore(solution_version, apply, drop_stale = false) {
    for (; ; await pause(0.3)) {
      const reply = await call('Rescore', { competition, solution_version, apply, drop_stale });
      show(progress, reply.remaining !== '0' && `${count(reply.remaining, 'submission')} to go.`);
      if (reply.remaining === '0') return reply;
    }
  }

  return section('Rescore',
    note('If the solution has wrong answers, send a mended one with the same ids. You see how the ranks would move before anything changes.'),
    form(field('Mended solution', solution), 'Preview', async () => {
      show(preview);
      const file = await picked(solution);
      const sending = upload('MendSolution', { competition }, file);
      const { solution_version, warnings } = await sending.finally(() => { solution.value = ''; });
      const rescoring = await rescore(solution_version, false);
      const title = h('h3', {}, 'If ', named(file.name), ' becomes the solution');
      show(preview, title, cautions(warnings), report(rescoring), !rescoring.applied && button('Change all scores', async () => {
        const stale = rescoring.left_out.length;
        const dropped = stale > 0 ? ` ${count(stale, 'submission')} will not be ranked any more.` : '';
        if (!await confirmed(`${rescoring.note}${dropped} This cannot be undone.`, 'Rescore')) return;
        const { done } = await rescore(solution_version, true, stale > 0);
        show(preview, h('p', {}, `Rescored ${count(done, 'submission')}.`)).focus();
      }, '')).focus();
    }), progress, preview);
}
