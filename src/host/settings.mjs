// Keeps the configuration in step with the settings file, on every profile.
import { warn } from './warn.mjs'

/** @import { Prompter } from './prompter.mjs' */
/** @import { Cause, Feature } from './types.js' */

/** @implements {Feature} */
export class Settings {
  #prompter
  #store

  /** @param {Prompter} prompter */
  constructor(prompter) {
    this.#prompter = prompter
    this.#store = new prompter.native.SettingsStore(prompter.engine)
    this.status = this.#takeIn()
  }

  /**
   * @param {unknown} _conversation
   * @param {Cause} cause
   */
  refresh(_conversation, cause) {
    if (cause === 'turn' || cause === 'report') this.sync()
  }

  problems() {
    return this.status.problems
  }

  /** Takes in a hand edit, or a save by another process. */
  sync() {
    if (this.#store.sync(this.#prompter.engine)) this.status = this.#takeIn()
  }

  /**
   * @param {unknown} draft
   * @param {string} revision
   */
  save(draft, revision) {
    const outcome = this.#store.save(this.#prompter.engine, draft, revision)
    // Even a save that is turned down may have found a newer file.
    this.status = this.#takeIn()
    return outcome
  }

  #takeIn() {
    const status = this.#store.status()
    for (const { subject, reason } of status.problems) warn(`${subject}: ${reason.en}`)
    this.#prompter.reconfigure()
    return status
  }
}

/** @param {Prompter} prompter */
export function mountSettings(prompter) {
  const settings = new Settings(prompter)

  // A conversation's bootstrap and tools are settled when its first message arrives, before any step refreshes.
  function syncOnMessage() {
    try {
      settings.sync()
    } catch (error) {
      prompter.fail(undefined, error)
    }
  }
  prompter.ctx.on('agent/inbox/inserted', syncOnMessage, { prepend: true })
  return settings
}
