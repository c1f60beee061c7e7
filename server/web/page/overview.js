// The task, how it is scored, its dates and its limits.

import { facts, h, note, prose, section, table } from './lib/dom.js';
import { count, lastMoment, moment, when, whole } from './lib/format.js';
import { inOwnZone } from './lib/terms.js';
import { guardInWords, metricWords, metricInWords } from './lib/words.js';

/** What a submission must look like. @param {Competition} competition @returns {[string, Child][]} */
export function layoutFacts({ id_column, prediction_columns, public_rows, private_rows, rules: { labels } }) {
  const final = private_rows === '0' ? 'the final ranking too' : `${whole(private_rows)} others give the final ranking`;
  return [
    ['Columns to submit', [id_column, ...prediction_columns].join(', ')],
    ['Classes', labels.length === 2 ? `${labels[0]} and ${labels[1]}, of which ${labels[1]} is the positive one` : labels.join(', ')],
    ['Rows', `${whole(public_rows)} rows give the public score, and ${final}. Teams are not told which are which.`],
  ];
}

/** @param {Competition} competition @param {string} description As HTML. @param {Change[]} changes */
export function overview(competition, description, changes) {
  const { rules } = competition;
  const daily = rules.max_daily_submissions
    ? `, and at most ${rules.max_daily_submissions} a day. “My submissions” says when a new day starts` : '';
  return [
    description && section('The task', prose(description)),
    section('Scoring',
      facts([
        ['Metric', metricInWords(competition)],
        ['Also shown', rules.also.map((metric) => metricWords(metric)[0]).join(', ')],
        ...layoutFacts(competition),
        ['Public scores', guardInWords(competition) + (rules.step ? ` Scores are rounded to multiples of ${rules.step}.` : '')]]),
      h('details', {}, h('summary', {}, 'What the scores guarantee'), note(competition.note))),
    section('Dates and limits', facts([
      ['Start', rules.start_time && moment(rules.start_time)],
      ['Deadline', rules.deadline ? lastMoment(rules.deadline) : 'None'],
      ['Submissions', `${whole(rules.max_submissions)} for each team${daily}. A refused file does not count.`],
      ['Runs', competition.features && 'The test rows are secret, so each team sends up to ' +
        `${count(competition.features.limits.runs, 'model')} to be run on them.`],
      ['Final ranking', `Each team has ${count(rules.max_finals, 'final submission')}, and the best of those counts.`]])),
    changes.length > 0 && section('Changes by the owner', table('Changes', [
      ['Time', (change) => when(change.time), 'text'],
      ['Change', (change) => inOwnZone(change.text), 'text']], [...changes].reverse())),
  ];
}
