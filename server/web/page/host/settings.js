// Changing the rules of a running competition.

import { h, note, section } from '../lib/dom.js';
import { score } from '../lib/format.js';
import { button, cautions, confirmed, form } from '../lib/forms.js';
import { inOwnZone } from '../lib/terms.js';
import { call } from './calls.js';
import { CHANGEABLE, RulesForm } from './rules_form.js';

/** @param {string} competition */
const scorerSection = (competition) => section('Your scorer',
  note('Submissions wait until your scorer runs. It needs a token of its own.'),
  button('Issue the scorer’s token', async () => {
    if (!await confirmed('Issue a new token? Any earlier one stops working.', 'Issue it')) return '';
    const { token } = await call('AddScorer', { competition });
    return h('code', {}, `HOLDOUT_TOKEN=${token} python -m holdout.scorer ${competition} metric.py`);
  }));

/** @param {Competition} competition @param {(now: Competition) => void} changed */
export async function settingsView({ name, rules: present, total }, changed) {
  const rules = new RulesForm({ ...present });
  const fields = [rules.fieldsets(CHANGEABLE), total && rules.fieldsets({
    Privacy: [['total_epsilon', 'number', `A cap on all teams together. Their scores so far cost ${score(total.epsilon_spent, 3)}.`]],
  })];
  return [section('Settings', note('Teams can read what you change, and when.'), form(fields, 'Save', async () => {
    const request = { competition: name, rules: rules.read(), fields: rules.edited() };
    if (request.fields.length === 0) return 'Nothing was changed.';
    const trial = await call('UpdateCompetition', { ...request, validate_only: true });
    const hasAPrice = trial.changes.length > request.fields.length; // The last sentence then names it.
    if (hasAPrice && !await confirmed(`${trial.changes.join(' ')} This cannot be undone.`, 'Change it')) return 'Nothing was changed.';
    const { competition, changes, warnings } = await call('UpdateCompetition', request);
    rules.saved();
    changed(competition);
    return [`Saved. ${inOwnZone(changes.join(' '))}`, cautions(warnings)];
  }, 'long')), present.metric === 'scorer' && scorerSection(name)];
}
