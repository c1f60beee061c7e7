// Creating a competition, after a preview of what it would publish under each guard.

import { Refusal } from '../lib/api.js';
import { facts, h, linkTo, note, prose, section, show, showPage, tag } from '../lib/dom.js';
import { score } from '../lib/format.js';
import { button, cautions, complaint, field, form, picked } from '../lib/forms.js';
import { GUARDS, metricInWords } from '../lib/words.js';
import { layoutFacts } from '../overview.js';
import { call, post, upload } from './calls.js';
import { CHANGEABLE, RulesForm } from './rules_form.js';

/** @type {Record<string, import('./rules_form.js').Rule[]>} */
const ADVANCED = {
  'The solution’s columns': [
    ['id_column', 'text', 'Each of these is found by its name if you leave it empty.'],
    ['target_columns', 'list', 'With commas between them, or * for all other columns.'],
    ['usage_column', 'text', 'It says Public, Private or Ignored.'],
    ['public_fraction', 'number', 'Without such a column. It is 0.3 by default.'],
    ['labels', 'list', 'The positive one of two, or all in order with commas between them, or * for all that the file has.'],
    ['match', 'match'],
    ['weight_column', 'text'],
    ['group_column', 'text'],
    ['ignored_columns', 'list', 'Those that are no weights and mark no split, although they look so.'],
    ['independent_rows', 'tick', 'Although a column repeats as a person’s id does.'],
    ['ordered_ids', 'tick', 'As in a series over time.'],
  ],
  'Details of the metric': [
    ['k', 'count', 'How many labels of a ranked list count.'],
    ['beta', 'number', 'For F-beta. It is 1 by default.'],
    ['expression', 'text', 'For a formula, as in abs(prediction - price) / price.'],
    ['prediction_columns', 'list', 'For a formula or your own metric.'],
    ['lower_is_better', 'tick', 'For a formula or your own metric.'],
  ],
  'Details of the guards': [
    ['step', 'number', 'The least improvement that counts.'],
    ['error_cap', 'number', 'The most that one row’s error counts as. Noise needs it for a regression.'],
    ['clip', 'number', 'For log loss: how near to 0 or 1 a probability can count.'],
    ['range', 'range', 'Of the target for R², or of a row’s value for a formula.'],
    ['epsilon', 'number', 'Each team’s privacy budget under noise. It is 1 by default.'],
    ['total_epsilon', 'number', 'Under noise, a cap on all teams together.'],
    ['hide_leaderboard', 'tick'],
    ['teams_from', 'text', 'An earlier competition, whose teams take part with the same tokens.'],
  ],
};

/** Leaves out the rules that are for other guards. @param {Fields} typed @param {string} guard */
function rulesUnder({ step, epsilon, total_epsilon, error_cap, clip, range, ...common }, guard) {
  if (guard === 'GUARD_EXACT') return { ...common, guard, range: common.metric === 'scorer' ? range : undefined };
  return { ...common, guard, error_cap, clip, range, ...guard === 'GUARD_LADDER' ? { step } : { total_epsilon, policy: { epsilon } } };
}

/** @param {Competition} competition */
function atThisSize({ forecast, rules: { step } }) {
  if (forecast) {
    return `On these rows the noise is about ${score(forecast.noise, 2)}. ` +
      `The luck of the rows alone moves a score by up to ${score(forecast.sampling_error, 2)}.`;
  }
  return step !== undefined && `An improvement counts once it is more than ${score(step, 2)}.`;
}

export async function showCreate() {
  const name = h('input', { required: true, pattern: '[\\w.@\\-]{1,64}', autocapitalize: 'none' });
  const solution = h('input', { type: 'file', required: true });
  const rules = new RulesForm({ max_submissions: 100, max_finals: 2, time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone });
  const preview = h('div', { tabindex: -1 });

  // The description is sent afterwards, as it can be too long to go beside a file.
  /** @param {string} guard @param {boolean} validate_only */
  async function create(guard, validate_only) {
    const { description, id_column, ...typed } = rules.read();
    const request = { name: name.value, rules: rulesUnder(typed, guard), validate_only };
    const reply = await upload('CreateCompetition', request, await picked(solution), String(id_column ?? ''));
    if (validate_only) return reply;
    const competition = request.name;
    if (description) {
      await call('UpdateCompetition', { competition, rules: { description }, fields: ['description'] }).catch(async (error) => {
        await call('DeleteCompetition', { competition }).catch(() => {
          throw new Refusal(`${competition} was created, but its description did not arrive. Add that in its settings.`);
        });
        throw error;
      });
    }
    location.assign(linkTo({ competition, view: 'files' }));
  }

  async function showPreview() {
    const trials = [];
    for (const guard of Object.keys(GUARDS)) trials.push({ guard, ...await create(guard, true).catch((error) => ({ error })) });
    const possible = trials.find((trial) => !trial.error);
    if (!possible) throw trials[trials.length - 1].error;
    const description = await (await post('PreviewDescription', { description: rules.read().description })).text();
    show(preview,
      section('What will be published', facts([['Metric', metricInWords(possible.competition)], ...layoutFacts(possible.competition)]),
        note('The ids of all rows are published too. The targets are not.'), prose(description)),
      section('Choose a guard',
        note('The guard stands between the public rows and the teams, and cannot be changed later. ',
          'Take the Ladder, unless the rows must stay private, which needs noise, or the teams can be trusted not to probe.'),
        h('div', { class: 'columns' }, trials.map(({ guard, competition, warnings, error }) => h('div', { class: 'panel' },
          h('h3', {}, GUARDS[guard][0], guard === 'GUARD_LADDER' && !error && tag('recommended')), h('p', {}, GUARDS[guard][1]),
          error ? h('p', {}, complaint(error)) : [
            h('p', {}, atThisSize(competition)), note(competition.note), cautions(warnings),
            button(`Create with ${GUARDS[guard][0].replace(/^./, (letter) => letter.toLowerCase())}`, () => create(guard, false), '')])))));
    preview.focus();
  }

  const settings = form([
    h('fieldset', {}, h('legend', {}, 'The test set'),
      field('Name', name, 'For its address. Use letters, digits and hyphens.'),
      field('Solution', solution, 'A table with an id and the true answer for each row. It stays secret.'),
      rules.field(['metric', 'metric']), rules.field(['also', 'further', 'It is shown, but ranks nobody.'])),
    rules.fieldsets(CHANGEABLE),
    h('details', {}, h('summary', {}, 'More settings'), rules.fieldsets(ADVANCED)),
  ], 'Preview', showPreview, 'long');
  settings.oninput = () => show(preview);
  showPage('Create a competition', settings, preview);
}
