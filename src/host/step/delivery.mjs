// The listeners on the host's step. A throw in one would lose the user's message, so every error of ours is caught;
// those from `next()` are the host's own and pass.
import { isProbe, isUnshaped, marked } from '../adapter/assembly.mjs'
import { listenOutermost } from '../adapter/seams.mjs'
import { append, describeEntering, toMessage } from '../adapter/session.mjs'
import { decode, encode } from '../json.mjs'
import { restorers } from './restore.mjs'
import { Step } from './step.mjs'

/** @import { Entering, Plan } from '../../binding/index.js' */
/** @import { Agent, Events, Message } from '../adapter/dsh.js' */
/** @import { Conversation } from '../conversation.mjs' */
/** @import { Prompter } from '../prompter.mjs' */

/** @param {Prompter} prompter */
export function mountDelivery(prompter) {
  const { ctx } = prompter

  /** @param {{ agent?: Agent }} event */
  function prepare({ agent }) {
    const conversation = agent && prompter.conversationOf(agent)
    if (conversation?.dirty) conversation.guard(() => conversation.prepare())
  }

  /** @type {Events['system-prompt/assemble']} */
  async function shape(assembly, context, next) {
    if (!context.agent) return isProbe(context) ? marked(assembly) : next()
    const conversation = prompter.conversationOf(context.agent)
    // Only the assembly of a real step can be aborted.
    const isStep = context.signal !== undefined && !isUnshaped(context)
    if (isStep) conversation.step = undefined
    if (isStep && conversation.dirty) conversation.guard(() => conversation.link.scanEarly())
    const original = await next()
    if (conversation.failed || isUnshaped(context)) return original
    try {
      const ours = conversation.shapeAsBefore(original)
      const step = ours ? new Step(original, ours) : await conversation.shape(original, context)
      if (isStep) conversation.step = step
      return step.ours
    } catch (error) {
      conversation.fail(error)
      return original
    }
  }

  /** @type {Events['agent/pre-step']} */
  async function deliver(event, next) {
    const conversation = prompter.conversationOf(event.agent)
    const { step } = conversation
    // Pressure compaction happens in here.
    const decision = await next()
    if (decision.kind === 'reject') return decision
    const isUnchanged = decision.messages.length === 0 && !conversation.dirty && !conversation.failed
    const messages = isUnchanged ? decision.messages : await enter(conversation, event, decision.messages)
    if (step) {
      step.entering = messages
      step.seq = conversation.session.seq
    }
    return isUnchanged ? decision : { ...decision, messages }
  }

  /** @type {Events['session/event']} */
  function follow(session, event) {
    const conversation = prompter.known(session)
    try {
      conversation?.follow(event)
      if (event.type === 'agent-preset/selected') void conversation?.open()
      if (event.type === 'turn/start') prompter.sync()
      if (event.type === 'turn/start' || event.type === 'step/end') stayOutermost()
      if (event.type === 'step/start' && conversation?.step) checkDelivered(conversation, conversation.step)
      if (event.type === 'step/end' && conversation) conversation.step = undefined
    } catch (error) {
      conversation?.fail(error)
    }
  }

  /**
   * A step that starts without {@link deliver} would lose every demoted section.
   * @param {Conversation} conversation
   * @param {Step} step
   */
  function checkDelivered({ failed }, step) {
    if (failed) return
    prompter.hasPreStep ||= step.entering !== undefined
    if (step.entering) return
    step.undo()
    throw new Error('the host, or another plugin, ran a step without our agent/pre-step listener')
  }

  const stayOutermost = listenOutermost(ctx, {
    'system-prompt/assemble': shape,
    'agent/pre-step': deliver,
    ...restorers(prompter),
  })
  ctx.on('session/event', follow)
  ctx.on('agent/created', ({ agent }) => prompter.conversationOf(agent).open())
  // These were created before this instance of the plugin.
  for (const agent of ctx.get('agents')?.list() ?? []) void prompter.conversationOf(agent).open()
  ctx.on('agent/inbox/claimed', prepare)
  ctx.on('tools/result', prepare)
}

/**
 * The step's messages with ours among them.
 * @param {Conversation} conversation
 * @param {Parameters<Events['agent/pre-step']>[0]} event
 * @param {Message[]} proposed
 */
async function enter(conversation, { step, messages: claimed }, proposed) {
  const isFirstStep = step === 1
  try {
    if (!conversation.failed) {
      const entering = describeEntering(conversation.session.header, proposed, claimed)
      return carryOut(await plan(conversation, entering, isFirstStep), conversation, proposed)
    }
  } catch (error) {
    conversation.fail(error)
  }
  // The failure may have come after the prompt was demoted.
  const sections = conversation.step?.undo() ?? []
  const fallback =
    proposed.length > 0
      ? { enter: [...sections, ...proposed.keys()], append: [] }
      : { enter: [], append: isFirstStep ? [] : sections }
  return carryOut(fallback, conversation, proposed)
}

/**
 * @param {Conversation} conversation
 * @param {Entering[]} entering
 * @param {boolean} isFirstStep
 */
async function plan(conversation, entering, isFirstStep) {
  const { link, loaderSettings } = conversation
  link.tellOfLoader(loaderSettings ?? null)
  for (const { from, text } of entering) {
    if (from === 'user') link.tell({ saying: text })
  }
  conversation.dirty = false
  const core = await conversation.readyFor('request')
  const planned = decode(core.plan(encode(entering), isFirstStep))
  // The step may yet be cancelled, so only a plan with nothing of ours shows that the model has everything.
  conversation.dirty ||= planned.append.length > 0 || planned.enter.some((entry) => typeof entry !== 'number')
  conversation.fault = undefined
  return planned
}

/**
 * Appends what goes straight to the log, and returns the step's messages.
 * @param {Plan} planned
 * @param {Conversation} conversation
 * @param {Message[]} proposed
 */
function carryOut(planned, { session }, proposed) {
  for (const outgoing of planned.append) append(session, toMessage(session.header, outgoing))
  return planned.enter.map((entry) => (typeof entry === 'number' ? proposed[entry] : toMessage(session.header, entry)))
}
