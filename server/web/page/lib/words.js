// A competition's metric, guard and state, in words that a student understands.

import { lastMoment, moment, timeUntil } from './format.js';

/** Each one's name, and what it measures. @type {Record<string, [string, string]>} */
export const METRICS = {
  accuracy: ['Accuracy', 'the share of rows on which your label is right'],
  'balanced-accuracy': ['Balanced accuracy', 'the share of each class that you get right, averaged over the classes'],
  auc: ['AUC', 'the chance that you give a positive row a higher number than a negative one. Guessing scores 0.5'],
  'average-precision': ['Average precision', 'how near the top of your ranking the positive rows are'],
  'log-loss': ['Log loss', 'how little probability you gave to the true class. A confident mistake costs a lot'],
  brier: ['Brier score', 'the mean squared distance between your probabilities and the truth'],
  f1: ['F1', 'a balance between finding the positive rows and raising few false alarms'],
  'macro-f1': ['Macro F1', 'a balance between misses and false alarms for each class, averaged over the classes'],
  'probabilistic-f1': ['Probabilistic F1', 'a balance between misses and false alarms, counted in your probabilities'],
  precision: ['Precision', 'the share of the rows that you call positive which really are'],
  recall: ['Recall', 'the share of the positive rows that you find'],
  mcc: ['Matthews correlation', 'how well your labels agree with the true ones, where guessing scores 0'],
  'quadratic-kappa': ['Quadratic kappa', 'how well your grades agree with the true ones. A far miss costs more than a near one'],
  rmse: ['RMSE', 'the root of your mean squared error, in which large errors count most'],
  mae: ['MAE', 'how far your numbers are from the true ones, on average'],
  'log-mae': ['Log MAE', 'the logarithm of how far your numbers are from the true ones, on average'],
  rmsle: ['RMSLE', 'your typical error in logarithms, so that it counts in proportion to the true number'],
  r2: ['R²', 'the share of the variation that you explain. Predicting the mean scores 0'],
  pearson: ['Pearson correlation', 'how closely your numbers and the true ones follow a straight line'],
  spearman: ['Spearman correlation', 'how well your numbers put the rows in their true order'],
  map: ['Mean average precision', 'how early the true labels come in your list'],
  'top-k-accuracy': ['Top-k accuracy', 'the share of rows whose true label is among your first guesses'],
  'micro-fbeta': ['Micro F-beta', 'a balance between missed and wrong labels, over all labels together'],
  'macro-fbeta': ['Macro F-beta', 'a balance between missed and wrong labels, averaged over the labels'],
  'row-fbeta': ['F-beta by row', 'a balance between missed and wrong labels, averaged over the rows'],
  'edit-distance': ['Edit distance', 'how many characters must change to turn your text into the true one, on average'],
  'word-jaccard': ['Word Jaccard', 'the share of words that your text and the true one have in common'],
  expression: ['A formula', 'the mean over the rows of the owner’s formula'],
  scorer: ['The owner’s own metric', 'computed by the owner’s program'],
};

/** A metric that has no words here goes by its name. @param {string} metric */
export const metricWords = (metric) => METRICS[metric] ?? [metric, 'the owner’s choice'];

/** @type {Record<string, [string, string]>} */
export const GUARDS = {
  GUARD_LADDER: ['The Ladder', 'A team’s score changes only when a submission is clearly better than its best so far. ' +
    'That makes it hard to climb the board by trying many small changes. It keeps no row private.'],
  GUARD_GAUSSIAN: ['Noise', 'Random noise is added to each public score, which makes it hard to work out the answers ' +
    'by submitting again and again. The more often a team submits, the luckier its best score gets, so the ' +
    'board marks that score down, by more than the usual luck so that extra tries do not pay.'],
  GUARD_EXACT: ['Exact scores', 'Public scores are exact. A team that tunes its model to them can drop in the final ranking.'],
};

/** @param {Competition} competition */
export const guardInWords = ({ rules, guard_note }) => GUARDS[rules.guard]?.[1] ?? guard_note;

/** A bounded score is not the plain metric, and its heading says so. @param {Competition} competition @param {string} heading */
export const bounded = (competition, heading) => competition.bound ? `${heading} (${competition.bound})` : heading;

/** How the final submissions that a team does not choose are found. @param {Competition} competition */
export const defaultFinals = ({ rules }) => ({
  GUARD_LADDER: 'with your best submission, then your latest ones that were not clearly better, and then your earlier bests',
  GUARD_GAUSSIAN: 'by your public scores, except that your latest submission comes second if you tick none',
})[rules.guard] ?? 'by your public scores';

/** @param {Competition} competition */
export function metricInWords({ rules, higher_is_better }) {
  const [name, meaning] = metricWords(rules.metric);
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
    return { phase: 'over', text: `The deadline passed on ${lastMoment(deadline)}. The final ranks come when the owner closes it.${late}` };
  }
  if (start_time && Date.parse(start_time) > Date.now()) {
    return { phase: 'early', text: `Starts in ${timeUntil(start_time)}, on ${moment(start_time)}.` };
  }
  return { phase: 'open', text: deadline ? `Open for ${timeUntil(deadline)} more, until ${lastMoment(deadline)}.` : 'Open, with no deadline.' };
}
