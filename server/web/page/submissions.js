// A team's own view: sending a file, and choosing the final submissions.

import { teamsSampleLink } from './data.js';
import { alsoColumns } from './leaderboard.js';
import { Refusal } from './lib/api.js';
import { h, named, note, save, section, show, table, tag } from './lib/dom.js';
import { count, interval, moment, score, when } from './lib/format.js';
import { button, cautions, complaint, field, form, picked, statusLine } from './lib/forms.js';
import { bounded, stateOf } from './lib/words.js';
import { runsView } from './runs.js';

/** @typedef {import('./visit.js').Visit} Visit */

/** @param {Submission} submission */
export function scoreCell({ state, error, no_improvement, late, stale, score: value }) {
  if (state === 'SUBMISSION_STATE_PENDING') return 'being scored';
  if (state === 'SUBMISSION_STATE_FAILED') return h('div', { class: 'status error' }, `Not scored. ${error}`);
  return [no_improvement ? 'no better' : score(value), late && tag('late'), stale && tag('old solution')];
}

/** @param {Submission} submission @param {Competition} competition */
function outcome(submission, competition) {
  const [subject, value] = [`Submission ${submission.number}`, bounded(competition, score(submission.score))];
  if (submission.state === 'SUBMISSION_STATE_PENDING') return `${subject} has arrived, and waits to be scored.`;
  if (submission.no_improvement) return `${subject} is not clearly better than your best, so your score stays at ${value}.`;
  const noise = submission.noise ? `, give or take ${score(submission.noise, 2)} of added noise` : '';
  return `${subject} scores ${value}${noise}.${submission.late ? ' It is late, and so is not ranked.' : ''}`;
}

/** @param {Visit} visit @param {() => Promise<unknown>} refresh */
function uploadForm(visit, refresh) {
  let request_id = ''; // It stays until a reply comes, so that sending again cannot be charged twice.
  const file = h('input', { type: 'file', required: true, onchange: () => { request_id = ''; } });
  const description = h('input', { maxlength: 160 });
  return form([field('Your predictions', file), field('Description (optional)', description)], 'Submit', async () => {
    const body = await picked(file);
    request_id ||= `page-${crypto.getRandomValues(new BigUint64Array(2)).join('-')}`;
    const query = { file_name: body.name, description: description.value, request_id };
    try {
      const { submission, replayed, warnings } = await visit.fetchJson('submissions', { method: 'POST', query, body, repeatable: true });
      file.value = description.value = '';
      refresh();
      return [replayed && submission.request_id !== request_id && 'You have sent these predictions before, so this was free. ',
        h('strong', {}, outcome(submission, visit.competition)), cautions(warnings)];
    } catch (error) {
      if (!(error instanceof Refusal) || error.status !== 400) throw error;
      file.value = ''; // A browser would not send the mended file under the old choice.
      return [complaint(error), '\nMend the file, and pick it again.', teamsSampleLink(visit)];
    }
  });
}

/** @param {Allowance} allowance */
function allowanceInWords({ submissions_left, daily_left, daily_reset_time }) {
  const today = daily_reset_time ? ` You can send ${daily_left} more today, and a new day starts on ${moment(daily_reset_time)}.` : '';
  return `Your team has ${count(submissions_left, 'submission')} left.${submissions_left === '0' ? '' : today}`;
}

/** @param {Visit} visit */
export async function submissionsView(visit) {
  if (!visit.own) return section('My submissions', note('Join or sign in to submit your predictions.'));
  const { competition } = visit;
  const { phase } = stateOf(competition);
  const [left, list, stale] = [note(), h('div'), statusLine()];
  /** What was last said beside each box. @type {Map<string, HTMLElement>} */
  const feedback = new Map();
  let [own, shown, saving] = [visit.own, '', Promise.resolve()];

  /** @param {string} number @param {boolean} wanted */
  async function choose(number, wanted) {
    const before = own.submissions.filter((each) => each.chosen).map((each) => each.number);
    const numbers = [...before.filter((each) => each !== number), ...wanted ? [number] : []];
    const body = JSON.stringify({ numbers, previous: { numbers: before } });
    const said = await visit.fetchJson('finals', { method: 'PUT', body, repeatable: true }).then(() => 'Saved.', complaint);
    shown = '';
    await refresh();
    for (const [each, line] of feedback) show(line, each === number && said);
  }

  /** @param {Submission} submission */
  function finalCell({ number, chosen, is_final, late, state }) {
    if (late || state === 'SUBMISSION_STATE_FAILED') return '';
    if (!feedback.has(number)) feedback.set(number, statusLine());
    const box = h('input', {
      type: 'checkbox', id: `final-${number}`, checked: chosen, disabled: phase === 'over', 'aria-label': `Choose submission ${number} as final`,
      onchange: () => { saving = saving.then(choose.bind(null, number, box.checked)); },
    });
    return [is_final && tag('counts'), ' ', box, feedback.get(number)];
  }

  /** @param {Submission} submission */
  function fileCell({ file, file_name, number, description }) {
    const download = async () => save(file_name || `${number}.csv`, await (await visit.send('file', { query: { submission: number } })).blob());
    return [file ? button(named(file_name || 'The file'), download, 'link') : h('div', {}, named(file_name)), h('small', {}, named(description))];
  }

  function draw() {
    if (shown === (shown = JSON.stringify(own))) return;
    const focused = document.activeElement?.id;
    const finals = own.submissions.filter((each) => each.is_final).map((each) => each.number);
    show(left, allowanceInWords(own.allowance));
    show(list, own.submissions.length === 0 ? note('Your team has not submitted yet.') : [
      h('p', {}, finals.length > 0 && `The final ranking takes ${finals.length > 1 ? 'the best of submissions' : 'submission'} ` +
        `${new Intl.ListFormat('en').format(finals)}. `,
      phase !== 'over' && `Tick up to ${competition.rules.max_finals}. The places that you leave are filled for you, starting with your best public score.`),
      table('Your submissions', [
        ['No.', (s) => s.number, 'narrow'],
        ['File', fileCell, 'text'],
        [bounded(competition, 'Score'), scoreCell, competition.closed ? 'minor' : 'main'],
        own.submissions.some((s) => s.lower !== undefined) && ['Interval', interval, 'minor'],
        ...alsoColumns(competition),
        competition.closed && ['Final score', (s) => score(s.private_score), 'main'],
        ['Time', (s) => when(s.time), 'minor'],
        ['Final', finalCell],
      ], [...own.submissions].reverse())]);
    if (focused) document.getElementById(focused)?.focus();
  }

  async function refresh() {
    try {
      own = await visit.fetchJson('submissions');
      show(stale);
      draw();
    } catch {
      show(stale, note('The list below could not be refreshed, so it is out of date. It will be tried again.'));
    }
  }

  draw();
  const takesFiles = !own.disqualified && (phase === 'open' || (phase === 'over' && competition.rules.late_submissions));
  const view = h('div', {},
    competition.features ? await runsView(visit, takesFiles, refresh)
      : takesFiles && section(phase === 'open' ? 'Submit' : 'Submit late', left, uploadForm(visit, refresh), teamsSampleLink(visit)),
    section('My submissions', stale, list));
  const timer = setInterval(() => {
    if (!view.isConnected) return clearInterval(timer);
    const newDay = Date.parse(own.allowance.daily_reset_time ?? '') <= Date.now();
    if (newDay || stale.hasChildNodes() || own.submissions.some((each) => each.state === 'SUBMISSION_STATE_PENDING')) refresh();
  }, 3000);
  return view;
}
