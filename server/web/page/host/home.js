// All that the server holds, and what has been spent of each.

import { benchmarkView } from '../benchmark.js';
import { benchmarkCards, competitionCards } from '../home.js';
import { h, linkTo, note, section, showPage, table } from '../lib/dom.js';
import { score, whole } from '../lib/format.js';
import { call, listAll, post } from './calls.js';

/** @param {number | undefined} spent @param {number | undefined} limit */
const share = (spent, limit) => spent === undefined ? 'not counted' : `${score(spent, 3)}${limit === undefined ? '' : ` of ${score(limit, 3)}`}`;

/** @param {Dataset[]} datasets @param {Session[]} sessions */
const datasetTables = (datasets, sessions) => [
  table('Datasets', [
    ['Dataset', (dataset) => dataset.name, 'text'],
    ['Rows', (dataset) => whole(dataset.rows)],
    ['Epsilon of all analysts together, once their grants are used up', ({ total }) => share(total?.epsilon_reserved, total?.total_epsilon)]], datasets),
  note('That total is added up more tightly than a session’s budget is, so it can be below the epsilon that one analyst is shown.'),
  sessions.length > 0 && [h('h3', {}, 'Their sessions'), table('Sessions', [
    ['Dataset', (session) => session.dataset, 'text'],
    ['Analyst', (session) => session.analyst, 'text'],
    ['Answers used', ({ budget }) => whole(budget.answers_used)],
    ['Answers left', ({ budget }) => whole(budget.answers_left)]], sessions)],
];

export async function showHome() {
  const [{ competitions }, { benchmarks }, { datasets }] = await Promise.all(
    ['ListCompetitions', 'ListBenchmarks', 'ListDatasets'].map((method) => call(method)));
  /** @type {Session[][]} */
  const sessions = await Promise.all(datasets.map(/** @param {Dataset} each */ (each) => listAll('ListSessions', 'sessions', { dataset: each.name })));
  showPage('This server',
    section('Competitions', h('p', {}, h('a', { href: linkTo({ view: 'create' }) }, 'Create a competition')), competitionCards(competitions)),
    section('Benchmarks', benchmarks.length > 0 ? benchmarkCards(benchmarks) : note('There is none. The command line and Python create them.')),
    section('Datasets', datasets.length > 0
      ? datasetTables(datasets, sessions.flat().filter((session) => !session.dataset_deleted))
      : note('There is none. The command line and Python add them.')));
}

/** @param {string} benchmark */
export async function showBenchmark(benchmark) {
  /** @type {Benchmark} */
  const { grants, rules } = (await call('GetBenchmark', { benchmark })).benchmark;
  showPage(benchmark, note(rules.publish_board ? 'This board is on the public page.' : 'This board is not published.'),
    await benchmarkView((query) => call('GetBoard', { benchmark, ...query }),
      (query) => post('GetBoardCsv', { benchmark, ...query })),
    section('Budgets', note('Each look at the sealed rows adds to the debt, and a surprise adds most. Intervals widen as the debt grows.'),
      table('Budgets', [
        ['Analyst', (grant) => grant.analyst || 'The owner', 'text'],
        ['Looks', (grant) => whole(grant.looks)],
        ['Surprises', (grant) => whole(grant.surprises)],
        ['Debt', (grant) => share(grant.debt, grant.max_debt)]], grants)));
}
