// One step of one conversation, from its assembly to its answer.
import { missingText, putBack, rendersAtOnce } from '../adapter/assembly.mjs'
import { toMessage } from '../adapter/session.mjs'

/** @import { Assembly, Message } from '../adapter/dsh.js' */
/** @import { Conversation } from './conversation.mjs' */

const PREFACE = 'The following is part of your system prompt.'

export class Step {
  /**
   * The messages that we let into the step, until the host logs them.
   * @type {readonly Message[]}
   */
  entering = []
  /** Where the log stood when they were planned. */
  seq = 0

  #original
  #ours

  /**
   * @param {Conversation} conversation
   * @param {Assembly} original
   * @param {Assembly} ours
   */
  constructor(conversation, original, ours) {
    this.conversation = conversation
    this.#original = original
    this.#ours = ours
  }

  /**
   * Undoes demotion after a failure, before the request is built.
   * @returns {Message[]} what must be said instead on a host where that is too late
   */
  undo() {
    if (rendersAtOnce(this.#original)) return this.sectionsAsMessage()
    putBack(this.#ours, this.#original)
    return []
  }

  /**
   * The last resort once the system prompt is rendered: all that it lacks, as plain text.
   * @returns {Message[]}
   */
  sectionsAsMessage() {
    const text = this.conversation.complete ? '' : missingText(this.#ours, this.#original)
    return text ? [toMessage(this.conversation.session.header, { text: `${PREFACE}\n\n${text}` })] : []
  }
}
