// How each version of the host keeps a conversation. Features are detected; version numbers are never compared,
// except for the session format, which is written in the conversation itself.
import { randomUUID } from 'node:crypto'

/** @import { Outgoing, Window } from '../../binding/index.js' */
/** @import { Agent, CompactionPolicy, Context, Message, Session } from './dsh.js' */
/** @import { SessionEvent, SessionHeader, Source } from './dsh.js' */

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
 * The directory that the agent's tools work in. Newer hosts can move it, to a git worktree for one.
 * @param {Context} ctx
 * @param {Session} session
 * @returns {string}
 */
export function cwdOf(ctx, session) {
  return ctx.get('workingDirectory')?.get(session) ?? session.header.cwd ?? process.cwd()
}

/**
 * @param {SessionEvent} event
 * @returns {string | undefined} the new working directory, if that is what the event records
 */
export function movedTo({ type, data }) {
  return type === 'working-directory/change' ? data.cwd : undefined
}

/**
 * Whether the system prompt is a message. Such a host logs a step's messages only after `agent/request`.
 * @param {Session} session
 */
export function logsSystemPrompt(session) {
  return session.header.version >= 3
}

/**
 * @param {Session} session
 * @returns {string | undefined} undefined before the first request
 */
export function lastSystemPrompt(session) {
  const header = session.requestHeader()
  if (!header) return undefined
  return logsSystemPrompt(session) ? foldSystemMessages(session.deriveMessages()) : (header.system ?? '')
}

/**
 * A system message is a whole prompt, unless its source lists sections: then it changes only those.
 * @param {readonly Message[]} surface
 */
function foldSystemMessages(surface) {
  /** @type {Map<string, { order: number, text: string }>} */
  const inForce = new Map()
  for (const message of surface.filter(({ role }) => role === 'system')) {
    const { sections, reset } = message.source
    if (reset || !sections) inForce.clear()
    if (!sections) inForce.set('', { order: 0, text: textOf(message) })
    for (const { name, order = 0, contentIndex = -1 } of sections ?? []) {
      inForce.set(name, { order, text: message.content[contentIndex]?.text ?? '' })
    }
  }
  const ordered = [...inForce].sort(([a, first], [b, second]) => first.order - second.order || (a < b ? -1 : 1))
  return ordered.flatMap(([, { text }]) => text || []).join('\n\n')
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
  const header = session.requestHeader()
  if (window === undefined || !header) return undefined
  const { thresholdRatio = 0.8, headroomTokens, retainRatio = 0.16, retainTokens } = policyOf(ctx, agent, header.config)
  // A host that keeps headroom also sets aside the tokens of the reply.
  const usable = headroomTokens === undefined ? window : window - (header.config.maxTokens ?? 0)
  const threshold = Math.min(window * thresholdRatio, usable - (headroomTokens ?? 0))
  if (threshold <= 0) return undefined
  const headerChars = (lastSystemPrompt(session) ?? '').length + JSON.stringify(header.tools ?? []).length
  return {
    thresholdChars: threshold * CHARS_PER_TOKEN,
    fixedChars: headerChars + (retainTokens ?? usable * retainRatio) * CHARS_PER_TOKEN,
  }
}

/**
 * The compactor's settings, with those for this model over them.
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {Record<string, unknown>} route
 * @returns {CompactionPolicy}
 */
function policyOf(ctx, agent, { provider, model }) {
  const compaction = ctx.get('agentPresets')?.serviceFor?.(agent, 'compaction') ?? ctx.get('compaction')
  /** @type {CompactionPolicy & { modelPolicies?: CompactionPolicy[] }} */
  const general = compaction?.config ?? {}
  const own = general.modelPolicies?.find((policy) => policy.provider === provider && policy.model === model)
  return { ...general, ...(own?.retainRatio && { retainTokens: undefined }), ...own }
}
