// The fields of a competition's rules, for creating one and for changing it.

import { h } from '../lib/dom.js';
import { field, menu } from '../lib/forms.js';
import { LABELS } from '../lib/terms.js';
import { METRICS } from '../lib/words.js';

/** @typedef {[rule: string, kind: keyof typeof KINDS, hint?: string]} Rule */

/** @param {string} text */
const items = (text) => text.split(',').map((item) => item.trim());

/** How each kind of rule is typed in, and what the text then means. */
const KINDS = {
  text: { input: () => h('input'), value: String },
  prose: { input: () => h('textarea', { rows: 8 }), value: String },
  count: { input: () => h('input', { type: 'number', min: 1 }), value: Number },
  number: { input: () => h('input', { type: 'number', step: 'any' }), value: Number },
  tick: { input: () => h('input', { type: 'checkbox' }), value: Boolean },
  list: { input: () => h('input'), value: items },
  time: { input: () => h('input', { type: 'datetime-local' }), value: /** @param {string} text */ (text) => new Date(text).toISOString() },
  range: {
    input: () => h('input', { pattern: '[^:]+:[^:]+', placeholder: '0:1' }),
    value: /** @param {string} text */ (text) => ({ low: text.split(':')[0].trim(), high: text.split(':')[1].trim() }),
  },
  metric: { input: () => menu({}, metricOptions()), value: String },
  match: { input: () => menu({}, [['', 'Not chosen'], ['MATCH_VALUE', 'By value: 7 is 007'], ['MATCH_TEXT', 'By text: 7 is not 007']]), value: String },
  further: { input: () => menu({}, [['', 'None'], ...metricOptions()]), value: items },
};

/** @returns {[string, string][]} */
const metricOptions = () => Object.entries(METRICS).map(([metric, [name]]) => [metric, name]);

/** Those that can change while it runs, by heading. @type {Record<string, Rule[]>} */
export const CHANGEABLE = {
  'What teams see': [
    ['title', 'text'],
    ['join_code', 'text', 'Whoever has it can add a team. Leave it empty to stop that.'],
    ['description', 'prose', 'In Markdown.'],
  ],
  Dates: [
    ['start_time', 'time', 'In this computer’s time zone. If it is empty, the competition is open now.'],
    ['deadline', 'time', 'In this computer’s time zone.'],
    ['time_zone', 'text', 'The daily limit resets at its midnight.'],
    ['late_submissions', 'tick', 'They are not ranked.'],
  ],
  Limits: [
    ['max_submissions', 'count', 'For each team.'],
    ['max_daily_submissions', 'count', 'For each team. Leave it empty for no limit.'],
    ['max_finals', 'count', 'The best of these gives a team’s final rank.'],
    ['max_teams', 'count', 'Leave it empty for no limit.'],
  ],
};

/** The inputs for some rules. */
export class RulesForm {
  /** @param {Fields} values What they start with. */
  constructor(values) {
    this.values = values;
    /** @type {Map<string, {text: () => string, first: string, value: (text: string) => unknown}>} */
    this.inputs = new Map();
  }

  /** @param {Record<string, Rule[]>} groups */
  fieldsets(groups) {
    return Object.entries(groups).map(([heading, rules]) => h('fieldset', {}, h('legend', {}, heading), rules.map((rule) => this.field(rule))));
  }

  /** @param {Rule} rule */
  field([name, kind, hint]) {
    const [input, given] = [KINDS[kind].input(), this.values[name]];
    const box = kind === 'tick' && input instanceof HTMLInputElement ? input : null;
    if (box) {
      box.checked = Boolean(given);
    } else if (kind === 'time' && given) {
      const time = new Date(String(given));
      input.value = new Date(time.getTime() - 60_000 * time.getTimezoneOffset()).toISOString().slice(0, 16);
    } else if (given !== undefined) {
      input.value = String(given);
    }
    const text = () => box ? (box.checked ? 'on' : '') : input.value;
    this.inputs.set(name, { text, first: text(), value: KINDS[kind].value });
    return field(LABELS[name], input, hint);
  }

  /** Without those that are empty. @returns {Fields} */
  read() {
    return Object.fromEntries([...this.inputs].filter(([, { text }]) => text() !== '').map(([name, { text, value }]) => [name, value(text())]));
  }

  /** The names of those that have been edited. */
  edited() {
    return [...this.inputs].filter(([, { text, first }]) => text() !== first).map(([name]) => name);
  }

  saved() {
    for (const input of this.inputs.values()) input.first = input.text();
  }
}
