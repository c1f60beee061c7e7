import { Keyring, Refusal, send } from './lib/api.js';
import { statusLine } from './lib/forms.js';

/** What a visitor knows of one competition, and of the team that they are signed in to. */
export class Visit {
  /** @param {Competition} competition @param {() => Promise<void>} redraw */
  constructor(competition, redraw) {
    this.competition = competition;
    this.redraw = redraw;
    this.keyring = new Keyring(`token:${competition.name}`);
    /** @type {OwnTeam | null} */
    this.own = null;
    /** What the sign-in panel has to say. @type {Child} */
    this.greeting = '';
    /** How the last upload went. It outlasts the form, which goes when the deadline passes. */
    this.uploadStatus = statusLine();
  }

  /** @param {string} route @param {Parameters<typeof send>[1]} options */
  send(route, options = {}) {
    return send(`competitions/${this.competition.name}/${route}`, { token: this.keyring.token, ...options });
  }

  /** @param {string} route @param {Parameters<typeof send>[1]} options */
  async fetchJson(route, options = {}) {
    return (await this.send(route, options)).json();
  }

  /** A token is forgotten only if the server refuses it, and not while the server is down. */
  async loadTeam() {
    try {
      this.own = this.keyring.token ? await this.fetchJson('submissions') : null;
    } catch (error) {
      if (!(error instanceof Refusal && [401, 403].includes(error.status))) throw error;
      this.keyring.forget();
      this.own = null;
      this.greeting = 'Your token no longer works. Ask the owner for a new one.';
    }
  }
}
