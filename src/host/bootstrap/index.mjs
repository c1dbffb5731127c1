// The bootstrap: one real turn, with a minimal prompt and two tools, before a conversation's first message.
import { isSubagent, isTyped, presetOf, toMessage } from '../adapter/session.mjs'
import { messageOf, warn } from '../warn.mjs'
import { BootstrapTurn, isBootstrap } from './turn.mjs'

/** @import { Problem } from '../../binding/index.js' */
/** @import { Agent, Message, Session } from '../adapter/dsh.js' */
/** @import { Prompter } from '../prompter.mjs' */
/** @import { Feature } from '../types.js' */

/** Without this, the model would read the user's message as following an order to answer only "Ready." */
const CALLED_OFF = {
  title: 'Bootstrap interrupted',
  text: 'The first message of this conversation was a start-up check, which was interrupted. Disregard it.',
}

/**
 * @param {Prompter} prompter
 * @returns {Feature}
 */
export function mountBootstrap(prompter) {
  const { ctx, engine, native } = prompter
  /** @type {WeakSet<Agent>} */
  const tried = new WeakSet()
  /** @type {WeakSet<Session>} Those that have come to an ordinary step. */
  const underWay = new WeakSet()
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
        zh: `已跳过预热轮次，消息照常运行：${cause}`,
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

  return {
    admit({ session }, messages) {
      if (underWay.has(session)) return messages
      underWay.add(session)
      return wasInterrupted(session) ? [toMessage(session.header, CALLED_OFF), ...messages] : messages
    },
    problems: () => [...failures.values()],
  }
}

/**
 * Whether the conversation so far is a bootstrap turn that the model never answered.
 * @param {Session} session
 */
function wasInterrupted(session) {
  const visible = session.deriveMessages()
  return visible.some(isBootstrap) && !visible.some(isTyped) && visible.at(-1)?.role !== 'assistant'
}

/**
 * A top-level conversation in which nothing has been asked, by itself or by the one that it was forked from.
 * @param {Agent} agent
 */
function isNew({ session, status }) {
  if (status !== 'idle' || isSubagent(session.header) || session.requestHeader()) return false
  return !session.deriveMessages().some((message) => message.role === 'assistant' || isBootstrap(message))
}
