// The pin store, as the commands, the tool and the web page use it.
import { warn } from '../warn.mjs'

/** @import { PinListing, PinOutcome, PinSnapshot, PinSource, PinStore } from '../../binding/index.js' */
/** @import { Prompter } from '../prompter.mjs' */

export class Pins {
  #prompter
  /** @type {PinSnapshot | undefined} */
  #snapshot
  /**
   * Changes take turns, so that waiting for another process's lock ties up one pool thread and not all of them.
   * @type {Promise<unknown>}
   */
  #lastChange = Promise.resolve()

  /** @param {Prompter} prompter */
  constructor(prompter) {
    this.#prompter = prompter
  }

  /** The store as it is now. */
  async read() {
    if (this.#snapshot?.isCurrent(this.#prompter.engine)) return this.#snapshot
    const snapshot = await this.#open().read(this.#snapshot)
    for (const { subject, reason } of snapshot.problems()) warn(`${subject}: ${reason.en}`)
    return (this.#snapshot = snapshot)
  }

  /** @returns {Promise<PinListing>} */
  async list() {
    return JSON.parse((await this.read()).listingJson())
  }

  /**
   * @param {string} text
   * @param {PinSource} source
   */
  add(text, source) {
    return this.#change((store) => store.add(text, source))
  }

  /** @param {string} id */
  remove(id) {
    return this.#change((store) => store.remove(id))
  }

  /**
   * @param {(store: PinStore) => Promise<string>} change
   * @returns {Promise<PinOutcome>}
   */
  async #change(change) {
    const changing = this.#lastChange.then(() => change(this.#open()))
    this.#lastChange = changing.catch(() => {})
    const outcome = JSON.parse(await changing)
    if (outcome.ok) this.#prompter.invalidate()
    return outcome
  }

  #open() {
    return new this.#prompter.native.PinStore(this.#prompter.engine)
  }
}
