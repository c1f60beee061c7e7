// What the pages call each rule. The server marks those that a message names.

import { moment } from './format.js';

/** @type {Record<string, string>} */
export const LABELS = {
  also: 'Further metric',
  beta: 'Beta',
  clip: 'Clip',
  data_checked: 'I have checked these files',
  deadline: 'Deadline',
  description: 'Description',
  epsilon: 'Epsilon',
  error_cap: 'Error cap',
  expression: 'Expression',
  fail_pending: 'Count waiting submissions as failed',
  features: 'The secret features',
  group_column: 'Column of groups',
  hide_leaderboard: 'Hide the leaderboard until the close',
  id_column: 'Column of ids',
  ignored_columns: 'Ignored columns',
  independent_rows: 'The rows are independent',
  join_code: 'Join code',
  k: 'K',
  labels: 'Classes',
  late_submissions: 'Score late submissions',
  lower_is_better: 'Lower is better',
  match: 'How labels match',
  max_daily_submissions: 'Submissions a day',
  max_finals: 'Final submissions',
  max_submissions: 'Submissions in all',
  max_teams: 'Most teams',
  metric: 'Metric',
  ordered_ids: 'The ids may tell of the target',
  prediction_columns: 'Columns of a submission',
  public_fraction: 'Public share',
  range: 'Range',
  run_memory: 'Memory of a run, in MB',
  run_seconds: 'Seconds of a run',
  runs: 'Real runs for each team',
  sample: 'Their public sample',
  start_time: 'Start',
  step: 'Step of the Ladder',
  target_columns: 'Target columns',
  teams_from: 'Teams from',
  time_zone: 'Time zone',
  title: 'Title',
  total_epsilon: 'Total epsilon',
  usage_column: 'Column of usage',
  weight_column: 'Column of weights',
};

/** @type {Record<string, string>} */
const PHRASES = {
  GetSampleSubmission: 'The sample submission',
  ListCompetitions: 'The home page',
  ListBenchmarks: 'The home page',
  ListModelRuns: 'The list of runs',
  ListTeams: 'The list of teams',
  Login: 'Signing in',
  UpdateCompetition: 'The settings',
  guard: 'the guard',
  target_column: '“Target columns”',
};

/** The server writes a time in the competition's zone, and a page in its reader's. @param {string} text */
export const inOwnZone = (text) => text.replace(/(\d{4}-\d\d-\d\d) (\d\d:\d\d) (?:\S+ \(([-+]\d\d:\d\d)\)|UTC)/g,
  (written, day, time, offset = 'Z') => Number.isNaN(Date.parse(`${day}T${time}${offset}`)) ? written : moment(`${day}T${time}${offset}`));

/** @param {string} text */
export const worded = (text) => inOwnZone(text).replace(/⟦(\w+)[^|]*\|([^⟧]*)⟧/g,
  (_, term, usual) => PHRASES[term] ?? (LABELS[term] ? `“${LABELS[term]}”` : `${usual} (on the command line)`));
