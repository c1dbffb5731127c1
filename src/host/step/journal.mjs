// Follows a conversation's log, and holds the little of it that the core needs until the core is next called.
import { callIn, isCheckpoint, isOurs, isTyped, textOf } from '../adapter/session.mjs'

/** @import { Conversation as Core, Fact, Told } from '../../binding/index.js' */
/** @import { Message, SessionEvent } from '../adapter/dsh.js' */

export class Journal {
  /**
   * Every message of ours in the log, by id. The texts are the host's own strings, not copies.
   * @type {Map<string, Told>}
   */
  #told = new Map()
  /** @type {Told[]} */
  #unseen = []
  /** @type {Fact[]} */
  #facts = []
  #turn = 0
  #awaitsAnswer = false
  #touchingTools
  compacted = false

  /** @param {ReadonlySet<string>} touchingTools */
  constructor(touchingTools) {
    this.#touchingTools = touchingTools
  }

  get told() {
    return [...this.#told.values()]
  }

  /**
   * Takes in a stored log, most of which is the chunks of streamed replies.
   * @param {readonly SessionEvent[]} events
   */
  read(events) {
    for (const event of events.filter(({ type }) => type !== 'assistant/chunk')) this.follow(event)
  }

  /**
   * @param {SessionEvent} event
   * @returns {'turn' | 'touch' | undefined} what happened, if it may change what is wanted
   */
  follow(event) {
    const { type, seq, data } = event
    if (type === 'turn/start') {
      this.#turn = data.turn
      this.#facts.push({ kind: 'turn', seq })
      return 'turn'
    }
    if (type === 'user/message') this.#followMessage(data, seq)
    if (this.#awaitsAnswer && type === 'assistant/message') {
      this.#awaitsAnswer = false
      this.#facts.push({ kind: 'answered', seq })
    }
    const call = callIn(event)
    if (!call || !this.#touchingTools.has(call.name)) return undefined
    const text = typeof call.arguments === 'string' ? call.arguments : JSON.stringify(call.arguments ?? {})
    this.#facts.push({ kind: 'called', seq, tool: call.name, text })
    return 'touch'
  }

  /**
   * @param {Message} message
   * @param {number} seq
   */
  #followMessage(message, seq) {
    if (isOurs(message)) {
      const told = { seq, turn: this.#turn, text: textOf(message) }
      this.#told.set(message.id, told)
      this.#unseen.push(told)
    } else if (isTyped(message)) {
      this.#facts.push({ kind: 'said', seq, text: textOf(message) })
    } else if (isCheckpoint(message)) {
      this.compacted = this.#awaitsAnswer = true
      this.#facts.push({ kind: 'compacted', seq })
    }
  }

  /**
   * Hands the core what it has not had yet.
   * @param {Core} core
   * @param {readonly Message[]} [surface] every visible message, unless the surface has only grown
   */
  flush(core, surface) {
    if (this.#facts.length > 0) core.record(this.#facts.splice(0))
    const unseen = this.#unseen.splice(0)
    if (surface) core.seeOnly(surface.filter(isOurs).flatMap((message) => this.#told.get(message.id) ?? []))
    else if (unseen.length > 0) core.see(unseen)
  }
}
