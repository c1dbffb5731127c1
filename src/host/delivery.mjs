// The listeners on the host's step. A throw in one would lose the user's message, so every error of ours is caught;
// those from `next()` are the host's own and pass.
import { randomUUID } from 'node:crypto'
import { isProbe, marked, putBack } from './adapter/assembly.mjs'
import { append, isOurs, isTyped } from './adapter/session.mjs'

/** @import { Assembly, Events, Message, Session } from './adapter/dsh.js' */
/** @import { Conversation } from './conversation.mjs' */
/** @import { Prompter } from './prompter.mjs' */

/** @param {Prompter} prompter */
export function mountDelivery(prompter) {
  /**
   * What each conversation's step was given and what we made of it, until its messages are planned.
   * @type {WeakMap<Conversation, { original: Assembly, ours: Assembly }>}
   */
  const assembled = new WeakMap()

  /** @type {Events['system-prompt/assemble']} */
  async function demote(assembly, context, next) {
    if (isProbe(context)) return marked(assembly)
    const original = await next()
    if (!context.agent) return original
    let conversation
    try {
      conversation = prompter.conversationOf(context.agent)
      if (conversation.failed || conversation.suspended) return original
      if (conversation.stale || conversation.unidentified) await conversation.refresh(context)
      const ours = conversation.shape(original)
      if (context.signal) assembled.set(conversation, { original, ours })
      return ours
    } catch (error) {
      prompter.fail(conversation, error)
      return original
    }
  }

  /** @type {Events['agent/pre-step']} */
  async function deliver({ agent, step, messages: claimed }, next) {
    const decision = await next()
    const conversation = prompter.active(agent)
    if (!conversation || decision.kind === 'reject') return decision
    try {
      // Pressure compaction happens inside `next()`.
      if (conversation.stale) await conversation.refresh()
      const messages = admit(conversation, decision.messages)
      // A first step with no message makes no request, and must not be given a reason to.
      const ours = messages.length > 0 || step > 1 ? conversation.plan(messages) : undefined
      if (ours && messages.length > 0) {
        const at = prompter.config.position === 'before' ? 0 : endOfClaimed(messages, claimed)
        return { ...decision, messages: messages.toSpliced(at, 0, ...ours) }
      }
      ours?.forEach((message) => append(agent.session, message))
      return messages === decision.messages ? decision : { ...decision, messages }
    } catch (error) {
      prompter.fail(conversation, error)
      const { ours, original } = assembled.get(conversation) ?? {}
      if (ours && original) putBack(ours, original)
      return decision
    }
  }

  /**
   * Overflow compaction retries at once, and a retry reruns neither listener above.
   * @type {Events['agent/request-error']}
   */
  async function restoreForRetry({ agent }, next) {
    const conversation = prompter.active(agent)
    if (!conversation) return next()
    const before = agent.session.deriveMessages()
    const action = await next()
    if (action?.kind !== 'retry') return action
    try {
      if (!conversation.stale) return action
      await conversation.refresh()
      const restored = [...(conversation.plan([]) ?? []), ...displacedQuestion(before, agent.session)]
      restored.forEach((message) => append(agent.session, message))
    } catch (error) {
      prompter.fail(conversation, error)
    }
    return action
  }

  /**
   * @param {Conversation} conversation
   * @param {Message[]} messages
   */
  function admit(conversation, messages) {
    if (messages.length === 0) return messages
    return prompter.features.reduce((admitted, feature) => feature.admit?.(conversation, admitted) ?? admitted, messages)
  }

  const { ctx } = prompter
  ctx.on('system-prompt/assemble', demote, { prepend: true })
  ctx.on('agent/pre-step', deliver, { prepend: true })
  ctx.on('agent/request-error', restoreForRetry, { prepend: true })
}

/**
 * @param {Message[]} messages
 * @param {Message[]} claimed
 */
function endOfClaimed(messages, claimed) {
  return messages.findLastIndex((message) => claimed.includes(message)) + 1 || messages.length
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
