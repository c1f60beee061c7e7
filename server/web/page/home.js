// The list of competitions and published benchmarks.

import { fetchJson } from './lib/api.js';
import { h, linkTo, named, note, section, showPage } from './lib/dom.js';
import { count } from './lib/format.js';
import { metricWords, stateOf } from './lib/words.js';

/** @param {Competition[]} competitions */
export const competitionCards = (competitions) => h('div', { class: 'columns' }, competitions.map((each) =>
  h('div', { class: 'panel' },
    h('h3', {}, h('a', { href: linkTo({ competition: each.name }) }, named(each.rules.title || each.name))),
    note(`${metricWords(each.rules.metric)[0]}. ${stateOf(each).text}`))));

/** @param {Benchmark[]} benchmarks */
export const benchmarkCards = (benchmarks) => h('div', { class: 'columns' }, benchmarks.map((each) =>
  h('div', { class: 'panel' },
    h('h3', {}, h('a', { href: linkTo({ benchmark: each.name }) }, each.name)),
    note(`By ${each.rules.metrics[0]}, on ${count(Number(each.open_rows) + Number(each.sealed_rows), 'row')}.`))));

export async function showHome() {
  const [{ competitions }, { benchmarks }] = await Promise.all([fetchJson('competitions'), fetchJson('benchmarks')]);
  if (competitions.length === 1 && benchmarks.length === 0) return location.replace(linkTo({ competition: competitions[0].name }));
  showPage('Competitions and benchmarks',
    competitions.length + benchmarks.length === 0 && note('There is none yet.'),
    competitions.length > 0 && section('Competitions', competitionCards(competitions)),
    benchmarks.length > 0 && section('Benchmarks', benchmarkCards(benchmarks)));
}
