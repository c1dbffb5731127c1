// The running plugin: the core's engine, the features, and a conversation for each live agent.
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { Conversation } from './step/conversation.mjs'
import { messageOf, warn } from './warn.mjs'

/** @import { Homes, Problem } from '../binding/index.js' */
/** @import { Agent, Context, Session } from './adapter/dsh.js' */
/** @import { Native } from './native.mjs' */
/** @import { Feature } from './types.js' */

/** @returns {Homes} */
export function homes() {
  const dsh = process.env.DSH_HOME?.trim() ? process.env.DSH_HOME : join(homedir(), '.dsh')
  return { user: homedir(), dsh: dsh.startsWith('~') ? dsh : resolve(dsh) }
}

export class Prompter {
  /** @type {Feature[]} */
  features = []
  /** Counts calls to {@link invalidate}. */
  revision = 0
  /** Counts changes to the host's registry of sections. */
  registryRevision = 0

  /** @type {WeakMap<Session, Conversation>} */
  #conversations = new WeakMap()
  /** @type {Problem | undefined} */
  #lastFailure

  /**
   * @param {Context} ctx
   * @param {Native} native
   * @param {unknown} row
   */
  constructor(ctx, native, row) {
    this.ctx = ctx
    this.native = native
    this.engine = new native.Engine(homes(), row)
    this.config = this.engine.config()
    this.followsTouches = this.engine.followsTouches()
    this.touchingTools = new Set(native.touchingTools())

    ctx.on('system-prompt/change', () => void this.registryRevision++)
    ctx.on('agent/disposed', ({ agent }) => this.#forget(agent.session))
    ctx.on('session/event', (session, event) => {
      const conversation = this.#conversations.get(session)
      try {
        if (conversation?.follow(event) === false) this.#forget(session)
      } catch (error) {
        this.fail(conversation, error)
      }
    })
  }

  /**
   * The agent's conversation, read from its log when it is first asked for.
   * @param {Agent} agent
   */
  conversationOf(agent) {
    let conversation = this.#conversations.get(agent.session)
    if (!conversation) this.#conversations.set(agent.session, (conversation = new Conversation(this, agent)))
    return conversation
  }

  /**
   * The agent's conversation, if we have a part in its current step.
   * @param {Agent} agent
   */
  active(agent) {
    const conversation = this.#conversations.get(agent.session)
    return conversation?.failed || conversation?.suspended ? undefined : conversation
  }

  /** Has every conversation refresh its sources before its next step. */
  invalidate() {
    this.revision++
  }

  /** Takes in a change that was made to the engine's configuration. */
  reconfigure() {
    this.config = this.engine.config()
    this.followsTouches = this.engine.followsTouches()
    this.invalidate()
  }

  /**
   * Stands aside for the rest of the conversation's turn, and tells the user once.
   * @param {Conversation | undefined} conversation
   * @param {unknown} error
   */
  fail(conversation, error) {
    if (conversation) conversation.failed = true
    const cause = messageOf(error)
    const reason = {
      en: `An internal error left a turn with the host's own full prompt: ${cause}`,
      zh: `发生内部错误，该轮改用宿主自己的完整提示词：${cause}`,
    }
    this.#lastFailure = { subject: 'dsh-prompter', reason }
    warn(reason.en)
  }

  /** What is wrong outside any one conversation. */
  problems() {
    const problems = this.features.flatMap((feature) => feature.problems?.() ?? [])
    return this.#lastFailure ? [this.#lastFailure, ...problems] : problems
  }

  /** @param {Session} session */
  #forget(session) {
    this.#conversations.get(session)?.native.release()
    this.#conversations.delete(session)
  }
}
