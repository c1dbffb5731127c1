// The listeners on the host's step. A throw in one would lose the user's message, so every error of ours is caught;
// those from `next()` are the host's own and pass.
import { isProbe, marked } from '../adapter/assembly.mjs'
import { notePreStep } from '../adapter/seams.mjs'
import { append, logsSystemPrompt, PACKAGE } from '../adapter/session.mjs'
import { warn } from '../warn.mjs'
import { mountRestore } from './restore.mjs'
import { Step } from './step.mjs'

/** @import { Problem } from '../../binding/index.js' */
/** @import { Events, Message, Session } from '../adapter/dsh.js' */
/** @import { Prompter } from '../prompter.mjs' */
/** @import { Feature } from '../types.js' */
/** @import { Conversation } from './conversation.mjs' */

/**
 * @param {Prompter} prompter
 * @returns {Feature}
 */
export function mountDelivery(prompter) {
  const { ctx } = prompter
  /**
   * The step under way in each conversation whose assembly we shaped.
   * @type {WeakMap<Session, Step>}
   */
  const steps = new WeakMap()
  /**
   * The conversations whose coming step has been through {@link deliver}.
   * @type {WeakSet<Session>}
   */
  const delivered = new WeakSet()
  /** @type {Problem[]} */
  let problems = []
  const watchModelSwitch = mountRestore(prompter, steps)

  /** @type {Events['system-prompt/assemble']} */
  async function demote(assembly, context, next) {
    if (isProbe(context)) return marked(assembly)
    const original = await next()
    if (!context.agent) return original
    let conversation
    try {
      conversation = prompter.conversationOf(context.agent)
      if (conversation.missingSeams.length > 0) reportUnknownHost(conversation.missingSeams)
      if (conversation.failed || conversation.suspended) return original
      if (conversation.stale || conversation.unidentified) await conversation.refresh(context)
      const ours = conversation.shape(original)
      if (context.signal) steps.set(conversation.session, new Step(conversation, original, ours))
      return ours
    } catch (error) {
      prompter.fail(conversation, error)
      return original
    }
  }

  /** @type {Events['agent/pre-step']} */
  async function deliver(event, next) {
    delivered.add(event.agent.session)
    const decision = await next()
    const conversation = prompter.active(event.agent)
    if (!conversation || decision.kind === 'reject') return decision
    if (decision.messages.length === 0 && conversation.settled) return decision
    const messages = await enter(conversation, event, decision.messages)
    return messages === decision.messages ? decision : { ...decision, messages }
  }

  /**
   * The step's messages with ours among them.
   * @param {Conversation} conversation
   * @param {Parameters<Events['agent/pre-step']>[0]} event
   * @param {Message[]} proposed
   */
  async function enter(conversation, { step: number, messages: claimed }, proposed) {
    const { session } = conversation
    const step = steps.get(session)

    /**
     * @param {Message[]} messages
     * @param {(messages: Message[]) => Message[] | undefined} plan
     */
    function join(messages, plan) {
      // A first step with no message makes no request, and must not be given a reason to.
      const ours = messages.length > 0 || number > 1 ? plan(messages) : undefined
      if (ours && messages.length > 0) {
        const at = prompter.config.position === 'before' ? 0 : endOfClaimed(messages, claimed)
        return messages.toSpliced(at, 0, ...ours)
      }
      ours?.forEach((message) => append(session, message))
      return messages
    }

    let messages
    try {
      if (number === 1 && logsSystemPrompt(session)) watchModelSwitch()
      // Pressure compaction happens inside `next()`.
      if (conversation.stale) await conversation.refresh()
      messages = join(admit(conversation, proposed), (admitted) => conversation.plan(admitted))
    } catch (error) {
      prompter.fail(conversation, error)
      messages = join(proposed, () => step?.undo())
    }
    if (step) [step.entering, step.seq] = [messages, session.seq]
    return messages
  }

  /**
   * A step that starts without {@link deliver} would lose every demoted section.
   * @type {Events['session/event']}
   */
  function checkDelivery(session, { type }) {
    if (type === 'step/end') steps.delete(session)
    if (type !== 'step/start') return
    const dispatched = delivered.delete(session)
    const step = steps.get(session)
    if (dispatched || step) notePreStep(ctx, dispatched)
    if (dispatched || !step) return
    step.undo()
    prompter.fail(step.conversation, 'the host, or another plugin, ran a step without our agent/pre-step listener')
  }

  /** @param {string[]} missing */
  function reportUnknownHost(missing) {
    const list = missing.join(', ')
    const reason = {
      en: `This dsh lacks ${list}, so it keeps its full prompt and no guidance is sent. Update the plugin.`,
      zh: `无法识别此版本的 dsh（缺少 ${list}），因此保留宿主的完整提示词，插件不发送任何内容。请更新插件。`,
    }
    problems = [{ subject: PACKAGE, reason }]
    warn(reason.en)
  }

  /**
   * @param {Conversation} conversation
   * @param {Message[]} messages
   */
  function admit(conversation, messages) {
    if (messages.length === 0) return messages
    return prompter.features.reduce((kept, feature) => feature.admit?.(conversation, kept) ?? kept, messages)
  }

  ctx.on('system-prompt/assemble', demote, { prepend: true })
  ctx.on('agent/pre-step', deliver, { prepend: true })
  ctx.on('session/event', checkDelivery)
  return { problems: () => problems }
}

/**
 * @param {Message[]} messages
 * @param {Message[]} claimed
 */
function endOfClaimed(messages, claimed) {
  return messages.findLastIndex((message) => claimed.includes(message)) + 1 || messages.length
}
