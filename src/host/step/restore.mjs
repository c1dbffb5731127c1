// Compactions that come after a step's messages were planned, and what must be said again before its request.
import { randomUUID } from 'node:crypto'
import { append, isOurs, isTyped } from '../adapter/session.mjs'

/** @import { Dispose, Events, Message, Session } from '../adapter/dsh.js' */
/** @import { Prompter } from '../prompter.mjs' */
/** @import { Conversation } from './conversation.mjs' */
/** @import { Step } from './step.mjs' */

/**
 * @param {Prompter} prompter
 * @param {WeakMap<Session, Step>} steps
 * @returns {() => void} makes ours the outermost listener on `agent/request`
 */
export function mountRestore(prompter, steps) {
  /**
   * Overflow compaction retries at once, with no new assembly or pre-step.
   * @type {Events['agent/request-error']}
   */
  async function afterOverflow({ agent }, next) {
    const conversation = prompter.active(agent)
    if (!conversation) return next()
    const before = agent.session.deriveMessages()
    const action = await next()
    if (action?.kind === 'retry' && conversation.stale) {
      await restore(conversation, () => [...(conversation.plan([]) ?? []), ...displacedQuestion(before, agent.session)])
    }
    return action
  }

  /**
   * A switch to a model with a smaller window compacts here.
   * @type {Events['agent/request']}
   */
  async function afterModelSwitch({ agent }, next) {
    const conversation = prompter.active(agent)
    const step = steps.get(agent.session)
    if (!conversation || !step) return next()
    const generation = agent.session.surface.replaceGeneration
    const config = await next()
    if (generation !== agent.session.surface.replaceGeneration) {
      await restore(conversation, () => conversation.planBefore(step.entering, step.seq) ?? [])
    }
    step.entering = []
    return config
  }

  /**
   * @param {Conversation} conversation
   * @param {() => Message[]} plan
   */
  async function restore(conversation, plan) {
    const { session } = conversation
    let messages
    try {
      await conversation.refresh()
      messages = plan()
    } catch (error) {
      prompter.fail(conversation, error)
    }
    try {
      for (const message of messages ?? steps.get(session)?.sectionsAsMessage() ?? []) append(session, message)
    } catch (error) {
      prompter.fail(conversation, error)
    }
  }

  const { ctx } = prompter
  ctx.on('agent/request-error', afterOverflow, { prepend: true })

  /** @type {Dispose | undefined} */
  let stopListening
  // The compactor prepends its listener too, whenever a preset is mounted.
  return () => {
    stopListening?.()
    stopListening = ctx.on('agent/request', afterModelSwitch, { prepend: true })
  }
}

/**
 * Overflow compaction keeps only the last message. If that was ours and the user's stood just before it, the user's
 * is said again.
 * @param {Message[]} before
 * @param {Session} session
 * @returns {Message[]}
 */
function displacedQuestion(before, session) {
  const question = before.findLast((message) => !isOurs(message))
  if (!question || question === before.at(-1) || !isTyped(question)) return []
  return session.deriveMessages().some(({ id }) => id === question.id) ? [] : [{ ...question, id: randomUUID() }]
}
