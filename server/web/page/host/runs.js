// The secret features, the runners and the queue.

import { allPages } from '../lib/api.js';
import { h, named, note, section, show, table } from '../lib/dom.js';
import { count, when } from '../lib/format.js';
import { button, cautions, field, form } from '../lib/forms.js';
import { LABELS } from '../lib/terms.js';
import { environments, hasEnded, logButton, watchRuns } from '../runs.js';
import { call, upload } from './calls.js';

/** @param {string} test_set @param {Features | undefined} features @param {() => unknown} saved */
function featuresForm(test_set, features, saved) {
  const [secret, sample] = [h('input', { type: 'file', required: !features }), h('input', { type: 'file' })];
  const checked = h('input', { type: 'checkbox' });
  const { runs = 20, run_seconds = 600, run_memory = 2e9 } = features?.limits ?? {};
  const [most, seconds, memory] = [runs, run_seconds, Number(run_memory) / 1e6].map((value) => h('input', { type: 'number', required: true, min: 0, value }));
  return form([
    field(LABELS.features, secret, 'A table with the solution’s ids, or a zip with a file for each id. Teams never see it.'),
    field(LABELS.sample, sample, 'Public rows in the same form, for trials. Without it, they are made up.'),
    field(LABELS.data_checked, checked, 'The features are then taken although a column looks like the target.'),
    field(LABELS.runs, most), field(LABELS.run_seconds, seconds), field(LABELS.run_memory, memory)], 'Save the features', async () => {
    const limits = { runs: most.value, run_seconds: seconds.value, run_memory: String(1e6 * Number(memory.value)) };
    const request = { test_set, limits, data_checked: checked.checked };
    const [secretFile, sampleFile] = [secret.files?.[0], sample.files?.[0]];
    secret.value = sample.value = '';
    let reply = await upload('SetFeatures', request, secretFile ?? new File([], ''));
    secret.required = false;
    await saved();
    if (sampleFile) reply = await upload('SetFeatures', { ...request, is_sample: true }, sampleFile);
    return [`Saved. ${reply.note}`, cautions(reply.warnings)];
  });
}

/** @param {string} test_set */
async function queueView(test_set) {
  const [runnerList, runList] = [h('div'), h('div')];
  const name = h('input', { required: true });

  /** @param {ModelRun} run @param {string} label @param {string} action */
  const act = ({ number }, label, action) => button([label, h('span', { class: 'unseen' }, ` run ${number}`)], async () => {
    await call('UpdateModelRun', { test_set, number, action });
    await refresh();
  }, 'link');

  /** @param {ModelRun} run */
  const actions = (run) => hasEnded(run) ? [
    logButton(() => call('GetModelRun', { test_set, number: run.number }), 'Show the log'),
    run.attempts !== '0' && act(run, 'Run again', 'RUN_ACTION_RERUN'),
    run.charged && !run.given_back && act(run, 'Give back', 'RUN_ACTION_GIVE_BACK')] : act(run, 'Stop', 'RUN_ACTION_CANCEL');

  async function load() {
    /** @type {RunList[]} */
    const pages = [];
    const runs = await allPages('runs', async (page_token) => pages[pages.push(await call('ListModelRuns', { test_set, page_token })) - 1]);
    return { ...pages[0], runs };
  }

  const view = h('div', {},
    section('Runners', runnerList, form(field('Name of a runner', name), 'Issue its token', async () => {
      const { token } = await call('SetRunner', { test_set, name: name.value });
      await refresh();
      return ['Start it on any machine that can reach the server: ', h('code', {}, `HOLDOUT_TOKEN=${token} holdout runner work`)];
    })),
    section('Runs', runList));
  const refresh = await watchRuns(view, load, ({ runs, runners, accounts, leak_bytes }) => {
    show(runnerList, runners.length === 0 ? note('There is none yet, so packages wait.') : table('Runners', [
      ['Runner', (each) => named(each.name), 'text'],
      ['State', (each) => each.revoked ? 'revoked' : each.connected ? `connected, under ${each.engine}` : 'not connected', 'text']], runners),
    environments(runners));
    show(runList, runs.length === 0 ? note('No package has been sent yet.') : [
      h('p', {}, `All teams together can have learned at most ${count(leak_bytes, 'byte')} of the features.`),
      table('What each team has used', [
        ['Team', (each) => named(each.submitter || 'You'), 'text'],
        ['Runs used', (each) => each.runs_used],
        ['May have learned', (each) => count(each.leak_bytes, 'byte')]], accounts),
      table('Runs', [
        ['No.', (run) => run.number, 'narrow'],
        ['Team', (run) => named(run.submitter || 'You'), 'text'],
        ['Progress', (run) => [run.summary, actions(run)], 'text'],
        ['Sent', (run) => when(run.time), 'minor']], [...runs].reverse())]);
  });
  return view;
}

/** @param {Competition} competition */
export async function hostRunsView({ name, features }) {
  const queue = h('div', {}, features && await queueView(name));
  return [section('Secret features', note('With these, teams send their models in place of predictions, and never see the test rows.'),
    featuresForm(name, features, async () => queue.hasChildNodes() || show(queue, await queueView(name)))), queue];
}
