// How each version of the host keeps a conversation. Features are detected; version numbers are never compared,
// except for the session format, which is written in the conversation itself.
import { randomUUID } from 'node:crypto'

/** @import { Agent, Context, Message, Session, SessionEvent, SessionHeader, Source } from './dsh.js' */
/** @import { Outgoing, Window } from '../../binding/index.js' */

export const PACKAGE = 'dsh-prompter'

const OUR_KIND = `plugin:${PACKAGE}`
const CHARS_PER_TOKEN = 4

/**
 * The source of a message of ours. Any other kind or key would make a later host refuse the whole conversation.
 * @param {SessionHeader} header
 * @returns {Source}
 */
export function pluginSource(header) {
  return header.version < 4 ? { kind: 'plugin', plugin: PACKAGE } : { kind: OUR_KIND }
}

/**
 * @param {SessionHeader} header
 * @param {Outgoing} outgoing
 * @returns {Message}
 */
export function toMessage(header, { text, title }) {
  const form = title === undefined ? { form: 'instructions' } : { form: 'notice', summary: title }
  const source = { ...pluginSource(header), ...form }
  return { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source }
}

/** @param {Message} message */
export function isOurs({ source }) {
  return source.kind === OUR_KIND || (source.kind === 'plugin' && source.plugin === PACKAGE)
}

/**
 * Whether the agent's user wrote this. A subagent's user is its coordinator.
 * @param {Message} message
 */
export function isTyped({ source }) {
  return source.kind === 'user' || source.kind === 'coordinator'
}

/** @param {Message} message */
export function isCheckpoint({ source }) {
  return source.kind === 'compact-checkpoint' || (source.kind === 'plugin' && source.plugin === 'compact')
}

/** @param {Message} message */
export function textOf({ content }) {
  return content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n')
}

/**
 * The tool call in an event, made by the model or by its program in `run_code`.
 * @param {SessionEvent} event
 * @returns {{ name: string, arguments: unknown } | undefined}
 */
export function callIn({ type, data }) {
  return type === 'tool/call' || type === 'tool/code-dispatch-start' || type === 'tool/ptc-dispatch-start'
    ? data
    : undefined
}

/**
 * The whole log, with the restored and inherited events that `session/event` never replays.
 * @param {Session} session
 * @returns {readonly SessionEvent[]}
 */
export function eventsOf(session) {
  const eventAt = session.eventAt?.bind(session)
  return eventAt ? Array.from({ length: session.seq }, (_, seq) => eventAt(seq)) : (session.events ?? [])
}

/**
 * Delivers a message without causing a request of its own. Never before a conversation's first step.
 * @param {Session} session
 * @param {Message} message
 */
export function append(session, message) {
  session.append('user/message', message, { surfaceOp: 'append' })
}

/** @param {SessionHeader} header */
export function isSubagent({ origin, delegationDepth = 0 }) {
  return origin === 'subagent' || delegationDepth > 0
}

/**
 * The header's own value goes stale, and headless has none.
 * @param {Context} ctx
 * @param {Agent} agent
 * @returns {string | undefined}
 */
export function presetOf(ctx, agent) {
  return ctx.get('agentPresets')?.composedPreset(agent.ctx)
}

/**
 * @param {Session} session
 * @returns {string | undefined}
 */
export function lastSystemPrompt(session) {
  const header = session.requestHeader()
  return header && (header.system ?? '')
}

/**
 * The sizes that decide when the host compacts this conversation, once it has made a request.
 * @param {Context} ctx
 * @param {Agent} agent
 * @returns {Window | undefined}
 */
export function compactionWindow(ctx, agent) {
  const { session } = agent
  const window = session.requestContext()?.contextWindow
  if (window === undefined) return undefined
  const compaction = ctx.get('agentPresets')?.serviceFor?.(agent, 'compaction') ?? ctx.get('compaction')
  const { thresholdRatio = 0.8, retainRatio = 0.16, retainTokens = window * retainRatio } = compaction?.config ?? {}
  const header = (lastSystemPrompt(session) ?? '').length + JSON.stringify(session.requestHeader()?.tools ?? []).length
  return {
    thresholdChars: window * thresholdRatio * CHARS_PER_TOKEN,
    fixedChars: header + retainTokens * CHARS_PER_TOKEN,
  }
}
