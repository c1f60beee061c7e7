// Where the features are secret: sending a package, and watching it go.

import { latest, randomHex, Refusal } from './lib/api.js';
import { h, named, note, save, section, show, table } from './lib/dom.js';
import { count, when } from './lib/format.js';
import { button, field, form, picked } from './lib/forms.js';

/** @param {ModelRun} run */
export const hasEnded = (run) => run.state === 'RUN_STATE_ENDED';

/** @param {() => Promise<{run: ModelRun}>} fetchRun */
export const logButton = (fetchRun, label = 'Show the trial’s log') =>
  button(label, async () => h('pre', {}, (await fetchRun()).run.log || 'It printed nothing.'), 'link');

/** @param {Runner[]} runners */
export const environments = (runners) => runners.filter((each) => each.environment && !each.revoked).map((each) =>
  h('details', {}, h('summary', {}, 'What is installed on ', named(each.name)), h('pre', {}, each.environment)));

/**
 * Draws a list of runs whenever it has changed, for as long as `view` is on the page.
 * @param {HTMLElement} view @param {() => Promise<RunList>} load @param {(list: RunList) => void} draw
 */
export async function watchRuns(view, load, draw) {
  let shown = '';
  const refresh = latest(load, (list) => shown !== (shown = JSON.stringify(list)) && draw(list));
  await refresh();
  const timer = setInterval(() => view.isConnected ? document.hidden || refresh().catch(() => {}) : clearInterval(timer), 1500);
  return refresh;
}

/** @param {import('./visit.js').Visit} visit */
export const sampleFeaturesLink = (visit) => button('Download the sample that a trial runs on', async () => {
  save(visit.competition.features?.is_archive ? 'sample-archive' : 'sample.csv', await (await visit.send('sample-features')).blob());
}, 'link');

/**
 * `scored` is called when a run may have added a submission.
 * @param {import('./visit.js').Visit} visit @param {boolean} takesPackages @param {() => unknown} scored
 */
export async function runsView(visit, takesPackages, scored) {
  let request_id = ''; // It stays until a reply comes, so that sending again makes no second run.
  const anew = () => { request_id = ''; };
  const file = h('input', { type: 'file', required: true, accept: '.zip,.onnx,.py,.tar,.gz', onchange: anew });
  const check = h('input', { type: 'checkbox', onchange: anew });
  const description = h('input', { maxlength: 160 });
  const [limits, left, list] = [h('div'), note(), h('div', { 'aria-live': 'polite' })];

  /** @param {ModelRun} run */
  const progress = (run) => [run.summary,
    !hasEnded(run) && !run.charged && button(['Cancel', h('span', { class: 'unseen' }, ` run ${run.number}`)], async () => {
      await visit.send('run', { method: 'PUT', body: JSON.stringify({ number: run.number, action: 'RUN_ACTION_CANCEL' }), repeatable: true });
      await refresh();
    }, 'link'),
    hasEnded(run) && !run.log_withheld && logButton(() => visit.fetchJson('run', { query: { number: run.number } }))];

  const sending = form([
    field('Your package', file, 'A zip with predict.py, or an .onnx file. predict.py gets the path of the features, and the path to write its predictions to.'),
    field('Description (optional)', description),
    field('Only run the free trial', check)], 'Send', async () => {
    const body = await picked(file);
    request_id ||= `page-${randomHex(32)}`;
    const request = JSON.stringify({ description: description.value, check: check.checked, request_id });
    const { run } = await visit.fetchJson('runs', { method: 'POST', query: { file_name: body.name, request }, body, repeatable: true }).catch((error) => {
      if (error instanceof Refusal && error.status === 400) file.value = ''; // A browser would not send the mended file under the old choice.
      throw error;
    });
    file.value = description.value = request_id = '';
    refresh().catch(() => {});
    return h('strong', {}, `Your package is run ${run.number}. You can follow it below, or leave and come back.`);
  }, '', visit.uploadStatus);
  const view = h('div', {}, takesPackages ? section('Send a model', limits, left, sending, sampleFeaturesLink(visit)) : visit.uploadStatus,
    section('My runs', list));
  const refresh = await watchRuns(view, () => visit.fetchJson('runs'), ({ runs, runners, accounts, note: terms }) => {
    if (limits.childElementCount < 2) show(limits, h('p', {}, terms), environments(runners));
    show(left, `Your team has ${count(accounts[0].runs_left, 'real run')} left.`);
    show(list, runs.length === 0 ? note('Your team has sent no package yet.') : table('Your runs', [
      ['No.', (run) => run.number, 'narrow'],
      ['Package', (run) => named(run.file_name), 'text'],
      ['Progress', progress, 'text'],
      ['Sent', (run) => when(run.time), 'minor']], [...runs].reverse()));
    scored();
  });
  return view;
}
