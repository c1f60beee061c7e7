// A competition's metric, guard and state, in words that a student understands.

import { moment, timeUntil } from './format.js';

/** Each one's name, and what it measures. @type {Record<string, [string, string]>} */
export const METRICS = {
  METRIC_ACCURACY: ['Accuracy', 'the share of rows on which your label is right'],
  METRIC_BALANCED_ACCURACY: ['Balanced accuracy', 'the share of each class that you get right, averaged over the classes'],
  METRIC_AUC: ['AUC', 'the chance that you give a positive row a higher number than a negative one. Guessing scores 0.5'],
  METRIC_AVERAGE_PRECISION: ['Average precision', 'how near the top of your ranking the positive rows are'],
  METRIC_LOG_LOSS: ['Log loss', 'how little probability you gave to the true class. A confident mistake costs a lot'],
  METRIC_BRIER: ['Brier score', 'the mean squared distance between your probabilities and the truth'],
  METRIC_F1: ['F1', 'a balance between finding the positive rows and raising few false alarms'],
  METRIC_MACRO_F1: ['Macro F1', 'a balance between misses and false alarms for each class, averaged over the classes'],
  METRIC_PROBABILISTIC_F1: ['Probabilistic F1', 'a balance between misses and false alarms, counted in your probabilities'],
  METRIC_PRECISION: ['Precision', 'the share of the rows that you call positive which really are'],
  METRIC_RECALL: ['Recall', 'the share of the positive rows that you find'],
  METRIC_MCC: ['Matthews correlation', 'how well your labels agree with the true ones, where guessing scores 0'],
  METRIC_QUADRATIC_KAPPA: ['Quadratic kappa', 'how well your grades agree with the true ones. A far miss costs more than a near one'],
  METRIC_RMSE: ['RMSE', 'the root of your mean squared error, in which large errors count most'],
  METRIC_MAE: ['MAE', 'how far your numbers are from the true ones, on average'],
  METRIC_LOG_MAE: ['Log MAE', 'the logarithm of how far your numbers are from the true ones, on average'],
  METRIC_RMSLE: ['RMSLE', 'your typical error in logarithms, so that it counts in proportion to the true number'],
  METRIC_R2: ['R²', 'the share of the variation that you explain. Predicting the mean scores 0'],
  METRIC_PEARSON: ['Pearson correlation', 'how closely your numbers and the true ones follow a straight line'],
  METRIC_SPEARMAN: ['Spearman correlation', 'how well your numbers put the rows in their true order'],
  METRIC_MAP: ['Mean average precision', 'how early the true labels come in your list'],
  METRIC_TOP_K_ACCURACY: ['Top-k accuracy', 'the share of rows whose true label is among your first guesses'],
  METRIC_MICRO_FBETA: ['Micro F-beta', 'a balance between missed and wrong labels, over all labels together'],
  METRIC_MACRO_FBETA: ['Macro F-beta', 'a balance between missed and wrong labels, averaged over the labels'],
  METRIC_ROW_FBETA: ['F-beta by row', 'a balance between missed and wrong labels, averaged over the rows'],
  METRIC_EDIT_DISTANCE: ['Edit distance', 'how many characters must change to turn your text into the true one, on average'],
  METRIC_WORD_JACCARD: ['Word Jaccard', 'the share of words that your text and the true one have in common'],
  METRIC_EXPRESSION: ['A formula', 'the mean over the rows of the host’s formula'],
  METRIC_SCORER: ['The host’s own metric', 'computed by the host’s program'],
};

/** @type {Record<string, [string, string]>} */
export const GUARDS = {
  GUARD_LADDER: ['The Ladder', 'A team’s score changes only when a submission is clearly better than its best so far. ' +
    'That makes it hard to climb the board by trying many small changes. It keeps no row private.'],
  GUARD_GAUSSIAN: ['Noise', 'Random noise is added to each public score, which makes it hard to work out the answers ' +
    'by submitting again and again. The more often a team submits, the luckier its best score gets, so the ' +
    'board marks that score down to make up for it.'],
  GUARD_EXACT: ['Exact scores', 'Public scores are exact. A team that tunes its model to them can drop in the final ranking.'],
};

/** A bounded score is not the plain metric, and its heading says so. @param {Competition} competition @param {string} heading */
export const bounded = (competition, heading) => competition.bound ? `${heading} (${competition.bound})` : heading;

/** @param {Competition} competition */
export function metricInWords({ rules, higher_is_better }) {
  const [name, meaning] = METRICS[rules.metric];
  return [
    `${name}: ${meaning}.`,
    rules.expression && `It is ${rules.expression}.`,
    rules.k && `Only your first ${rules.k} count.`,
    rules.beta !== undefined && `Beta is ${rules.beta}.`,
    rules.weight_column && 'Some rows weigh more than others.',
    rules.group_column && 'It is averaged over groups of rows.',
    `${higher_is_better ? 'Higher' : 'Lower'} is better.`,
  ].filter(Boolean).join(' ');
}

/** @param {Competition} competition @returns {{phase: 'early' | 'open' | 'over', text: string}} */
export function stateOf({ closed, rules: { start_time, deadline, late_submissions } }) {
  const late = late_submissions ? ' Late submissions are scored, but not ranked.' : '';
  if (closed) return { phase: 'over', text: `Closed. The ranks are final.${late}` };
  if (deadline && Date.parse(deadline) <= Date.now()) {
    return { phase: 'over', text: `The deadline passed on ${moment(deadline)}. The final ranks come when the host closes it.${late}` };
  }
  if (start_time && Date.parse(start_time) > Date.now()) {
    return { phase: 'early', text: `Starts in ${timeUntil(start_time)}, on ${moment(start_time)}.` };
  }
  return { phase: 'open', text: deadline ? `Open for ${timeUntil(deadline)} more, until ${moment(deadline)}.` : 'Open, with no deadline.' };
}
