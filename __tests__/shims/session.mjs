// Changes to what a conversation looks like.
import { assertAccepted, isOurs, messagesOf, toFormat4 } from './formats.mjs'
import { disguise, disguiseResult, hide, onSession, wrap } from './patching.mjs'

const withFormat = (session, version) => disguise(session, 'header', (header) => ({ ...header, version }))

/** Changes each event as the plugin gets it, from the log or as it happens. */
function translateEvents(ctx, translate) {
  ctx.on('session/created', (session) => disguiseResult(session, 'eventAt', (event) => event && translate(event)))
  disguise(Object.getPrototypeOf(ctx.events), 'on', (on) => {
    return function (name, listener, options) {
      const translating = (session, event) => listener(session, translate(event))
      return on.call(this, name, name === 'session/event' ? translating : listener, options)
    }
  })
}

/** `events` is gone, and the log is read one event at a time. */
export function eventAt(ctx) {
  onSession(ctx, (session) => {
    hide(session, 'events')
    session.eventAt = (seq) => session.log[seq]
  })
}

/** The sub-calls of `run_code` have new event names. */
export function format3(ctx) {
  ctx.on('session/created', (session) => withFormat(session, 3))
  translateEvents(ctx, (event) => ({ ...event, type: event.type.replace('/code-', '/ptc-') }))
}

/** The system prompt leaves the request header and becomes the first message. */
export function systemMessage(ctx) {
  ctx.on('session/created', (session) => {
    disguiseResult(session, 'requestHeader', (header) => {
      const { system: _, ...rest } = header ?? {}
      return header && rest
    })
    disguiseResult(session, 'deriveMessages', (messages) => {
      const text = session.log.findLast((event) => event.type === 'request/header')?.data.header.system
      const source = { kind: 'plugin', plugin: '@deepseek-ai/dsh-system-prompt' }
      const system = { id: 'system', role: 'system', content: [{ type: 'text', text }], source }
      return text ? [system, ...messages] : messages
    })
  })
}

function migrate(message) {
  if (message.role === 'system') return { ...message, source: { kind: 'system-prompt' } }
  if (message.source.kind !== 'tool') return { ...message, source: toFormat4(message.source) }
  const [{ toolCallId, content }] = message.content
  return { ...message, role: 'tool', toolCallId, content }
}

/** Each producer has its own source kind, the kind `plugin` is refused, and tool results have their own role. */
export function format4(ctx) {
  translateEvents(ctx, (event) => (event.type === 'user/message' ? { ...event, data: migrate(event.data) } : event))
  ctx.on('session/created', (session) => {
    withFormat(session, 4)
    disguiseResult(session, 'deriveMessages', (messages) => messages.map(migrate))
    wrap(session, 'append', (append, type, data, ...rest) => {
      for (const message of messagesOf({ type, data }).filter(isOurs)) assertAccepted(message, 4)
      return append(type, data, ...rest)
    })
  })
}

/** Stands for no real version: a log format that nobody has seen. */
export const futureFormat = (ctx) => ctx.on('session/created', (session) => withFormat(session, 5))

/** Stands for no real version: the visible messages cannot be read. */
export const noSurface = (ctx) => onSession(ctx, (session) => hide(session, 'deriveMessages'))
