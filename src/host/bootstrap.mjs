// The bootstrap: one real turn, with a minimal prompt and two tools, before a conversation's first message.
import { isSubagent, presetOf } from './adapter/session.mjs'
import { BootstrapTurn, isBootstrap } from './bootstrap-turn.mjs'
import { messageOf, warn } from './warn.mjs'

/** @import { Problem } from '../binding/index.js' */
/** @import { Agent, Message } from './adapter/dsh.js' */
/** @import { Prompter } from './prompter.mjs' */
/** @import { Feature } from './types.js' */

/**
 * @param {Prompter} prompter
 * @returns {Feature}
 */
export function mountBootstrap(prompter) {
  const { ctx, engine, native } = prompter
  /** @type {WeakSet<Agent>} */
  const tried = new WeakSet()
  /** @type {Map<string | undefined, Problem>} The last failure on each preset, until a bootstrap works there. */
  const failures = new Map()

  /**
   * @param {Agent} agent
   * @param {Message} message
   */
  async function begin(agent, message) {
    if (tried.has(agent) || message.source.kind !== 'user') return
    tried.add(agent)
    const preset = presetOf(ctx, agent)
    if (!native.bootstrapApplies(engine, preset) || prompter.conversationOf(agent).failed || !isNew(agent)) return
    try {
      await new BootstrapTurn(prompter, agent).start()
      failures.delete(preset)
    } catch (error) {
      const cause = messageOf(error)
      const reason = {
        en: `The bootstrap turn was skipped, and the message ran normally: ${cause}`,
        zh: `已跳过引导轮次，消息照常运行：${cause}`,
      }
      failures.set(preset, { subject: 'bootstrap', reason })
      warn(reason.en)
    }
  }

  ctx.on('agent/inbox/inserted', ({ agent, message }) => {
    begin(agent, message).catch((error) => prompter.fail(undefined, error))
  })
  // A crash can leave the bootstrap's message in the queue, where it would run as an ordinary one.
  ctx.on('agent/created', ({ agent }) => {
    try {
      for (const { id } of agent.inbox.nextTurn.filter(isBootstrap)) agent.inbox.remove(id)
    } catch (error) {
      prompter.fail(undefined, error)
    }
  })
  return { problems: () => [...failures.values()] }
}

/**
 * A top-level conversation in which nothing has been asked, by itself or by the one that it was forked from.
 * @param {Agent} agent
 */
function isNew({ session, status }) {
  if (status !== 'idle' || isSubagent(session.header) || session.requestHeader()) return false
  return !session.deriveMessages().some((message) => message.role === 'assistant' || isBootstrap(message))
}
