// The public page. Its address says which view to show.

import { benchmarkView } from './benchmark.js';
import { showCompetition } from './competition.js';
import { showHome } from './home.js';
import { fetchJson, send } from './lib/api.js';
import { address, h, showPage } from './lib/dom.js';
import { complaint } from './lib/forms.js';

/** @param {string} name */
async function showBenchmark(name) {
  const path = `benchmarks/${encodeURIComponent(name)}/board`;
  showPage(name, await benchmarkView((query) => fetchJson(path, { query }), (query) => send(`${path}.csv`, { query })));
}

const [competition, benchmark] = [address.get('competition'), address.get('benchmark')];
(competition ? showCompetition(competition) : benchmark ? showBenchmark(benchmark) : showHome())
  .catch((error) => showPage('This page cannot be shown', h('p', { role: 'alert' }, complaint(error))));
