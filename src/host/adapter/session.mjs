// How each version of the host keeps a conversation. Features are detected; version numbers are never compared,
// except for the session format, which is written in the conversation itself.
import { randomUUID } from 'node:crypto'

/** @import { Entering, LastRequest, Outgoing, Window } from '../../binding/index.js' */
/** @import { Agent, CompactionPolicy, Context, Message, Session } from './dsh.js' */
/** @import { Replacement, SessionHeader, Source } from './dsh.js' */

export const PACKAGE = 'dsh-prompter'

/** The plugin name of the host's own AGENTS.md loader, and the `source.kind` of its messages. */
export const BUILT_IN = 'agent-instructions'
export const BOOTSTRAP_ID = `${PACKAGE}:bootstrap:`

const OUR_KIND = `plugin:${PACKAGE}`
/** The user's own, in dsh or in a chat app, and the parent's on rc.8. */
const TYPED_KINDS = new Set(['user', 'im', 'coordinator'])
const CHARS_PER_TOKEN = 4

/**
 * The source of a message of ours. Any other kind or key would make a later host refuse the whole conversation.
 * @param {SessionHeader} header
 * @returns {Source}
 */
function pluginSource(header) {
  return header.version < 4 ? { kind: 'plugin', plugin: PACKAGE } : { kind: OUR_KIND }
}

/**
 * @param {SessionHeader} header
 * @param {Outgoing} outgoing
 * @returns {Message}
 */
export function toMessage(header, { text, title }) {
  const form = title === null ? { form: 'instructions' } : { form: 'notice', summary: title }
  const source = { ...pluginSource(header), ...form }
  return { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source }
}

/** @param {Message} message */
export function isOurs({ source }) {
  return source.kind === OUR_KIND || (source.kind === 'plugin' && source.plugin === PACKAGE)
}

/** @param {Message} message */
export function isBootstrap({ id }) {
  return id.startsWith(BOOTSTRAP_ID)
}

/**
 * Whether the agent's user wrote this. A subagent's user is its parent, and not a child or sibling that reports to it.
 * @param {Message} message
 * @param {SessionHeader} header
 */
export function isTyped({ source: { kind, senderSessionId } }, header) {
  const isParents = kind === 'agent-message' && senderSessionId === header.parentSession && isSubagent(header)
  return TYPED_KINDS.has(kind) || isParents
}

/**
 * An agent's message begins with a block that names the sender.
 * @param {Message} message
 */
export function typedText({ source, content }) {
  return textOf({ content: source.kind === 'agent-message' && content.length > 1 ? content.slice(1) : content })
}

/**
 * @param {SessionHeader} header
 * @param {readonly Message[]} messages
 * @param {readonly Message[]} claimed
 * @returns {Entering[]}
 */
export function describeEntering(header, messages, claimed) {
  return messages.map((message) => {
    const from = senderOf(message, header)
    const text = from === 'user' || from === 'us' ? typedText(message) : ''
    return { from, text, claimed: claimed.includes(message) }
  })
}

/** @type {(message: Message, header: SessionHeader) => Entering['from']} */
function senderOf(message, header) {
  if (isTyped(message, header)) return 'user'
  if (isOurs(message)) return isBootstrap(message) ? 'bootstrap' : 'us'
  if (message.source.kind === BUILT_IN) return 'loader'
  return message.source.kind === 'skill-catalog' ? 'skills' : 'other'
}

/** @param {Message} message */
export function isCheckpoint({ source }) {
  return source.kind === 'compact-checkpoint' || (source.kind === 'plugin' && source.plugin === 'compact')
}

/** @param {Replacement} replacement */
export function rangeOf(replacement) {
  return 'startSeq' in replacement ? { start: replacement.startSeq, end: replacement.endSeq } : replacement
}

/** @param {Pick<Message, 'content'>} message */
export function textOf({ content }) {
  if (content.length === 1) return content[0].type === 'text' ? (content[0].text ?? '') : ''
  return content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n')
}

/**
 * The text of a tool's result, which older formats wrap in one more block.
 * @param {Message} message
 */
export function resultText({ role, source, content }) {
  if (role === 'tool') return textOf({ content })
  return source.kind === 'tool' ? textOf({ content: content[0].content ?? [] }) : undefined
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

/** @param {Pick<Session, 'header' | 'inheritedEventCount'>} session */
export function startOf({ header, inheritedEventCount }) {
  return { subagent: isSubagent(header), inherited: inheritedEventCount ?? header.seedLength ?? 0 }
}

/**
 * The header's own value goes stale, and headless has none.
 * @param {Context} ctx
 * @param {Agent} agent
 * @returns {string | undefined}
 */
export function presetOf(ctx, agent) {
  return ctx.get('agentPresets')?.composedPreset?.(agent.ctx)
}

/**
 * The folder in which the conversation began. A subagent has its parent's, and moves at once to work elsewhere.
 * @param {Context} ctx
 * @param {SessionHeader} header
 * @returns {string}
 */
export function firstFolderOf(ctx, header) {
  return header.cwd ?? ctx.get('workingDirectory')?.defaultDirectory ?? process.cwd()
}

/**
 * The size of a request and its reply together, by the provider's count.
 * @param {{ inputTokens?: number, cacheReadTokens?: number, cacheWriteTokens?: number, outputTokens?: number }} usage
 */
export function tokensOf({ inputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0, outputTokens = 0 }) {
  return inputTokens + cacheReadTokens + cacheWriteTokens + outputTokens
}

/**
 * Whether the system prompt is a message. Such a host logs a step's messages only after `agent/request`.
 * @param {Session} session
 */
export function logsSystemPrompt(session) {
  return session.header.version >= 3
}

/**
 * @param {Context} ctx
 * @param {Agent} agent
 * @returns {LastRequest | undefined}
 */
export function lastRequest(ctx, agent) {
  const system = lastSystemPrompt(agent.session)
  if (system === undefined) return undefined
  const tools = agent.session.requestHeader()?.tools?.map(({ name }) => name) ?? []
  return { system, tools, window: compactionWindow(ctx, agent, system) ?? null }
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
  const sections = Array.from(inForce, ([name, section]) => ({ name, ...section })).filter(({ text }) => text !== '')
  sections.sort((first, second) => first.order - second.order || (first.name < second.name ? -1 : 1))
  return sections.map(({ text }) => text).join('\n\n')
}

/**
 * The sizes that decide when the host compacts this conversation, once it has made a request.
 * @param {Context} ctx
 * @param {Agent} agent
 * @returns {Window | undefined}
 */
export function compactionWindow(ctx, agent, system = '') {
  const { session } = agent
  const window = session.requestContext()?.contextWindow
  const header = session.requestHeader()
  if (window === undefined || !header) return undefined
  const { thresholdRatio = 0.8, headroomTokens, retainRatio = 0.16, retainTokens } = policyOf(ctx, agent, header.config)
  // A host that keeps headroom also sets aside the tokens of the reply.
  const reserved = headroomTokens === undefined ? 0 : (header.config.maxTokens ?? 0)
  // Where that leaves no more than it retains, it compacts only on an overflow.
  const rest = Math.max(0, window - reserved)
  const hasRoom = rest - (headroomTokens ?? 0) > (retainTokens ?? rest * retainRatio)
  const usable = hasRoom ? rest : window
  const threshold = Math.min(window * thresholdRatio, hasRoom ? usable - (headroomTokens ?? 0) : window)
  return {
    thresholdChars: Math.floor(threshold * CHARS_PER_TOKEN),
    fixedChars: system.length + JSON.stringify(header.tools ?? []).length,
    retainedChars: Math.floor((retainTokens ?? usable * retainRatio) * CHARS_PER_TOKEN),
    countsTwice: !logsSystemPrompt(session),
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
