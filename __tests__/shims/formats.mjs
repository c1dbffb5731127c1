// What the host's format migrations demand of a plugin's messages, and what they make of them.
import assert from 'node:assert/strict'

const FORMS = ['instructions', 'catalog', 'snapshot', 'notice', 'relay', 'recall']
const RENAMED = { compact: 'compact-checkpoint', '@deepseek-ai/dsh-system-prompt': 'runtime-context' }

/** The messages that an event carries, in the log or in the inbox. */
export function messagesOf({ type, data }) {
  if (type === 'user/message') return [data]
  return type === 'agent/inbox/spliced' ? data.inserted : []
}

/** A source as it reads after the migration to format 4. */
export function toFormat4(source) {
  if (source.kind !== 'plugin') return source
  const { plugin, ...rest } = source
  return { ...rest, kind: RENAMED[plugin] ?? `plugin:${plugin}` }
}

export const isOurs = ({ source }) => toFormat4(source).kind === 'plugin:dsh-prompter'

/** Asserts that a plugin's message is one that a log of this format, and each later migration, accepts. */
export function assertAccepted(message, format) {
  assert.deepEqual(Object.keys(message).sort(), ['content', 'id', 'role', 'source'])
  assert.equal(message.role, 'user')
  assert.match(message.id, /./)
  for (const block of message.content) assert.deepEqual(block, { type: 'text', text: String(block.text) })

  const { kind, plugin, form, summary, sections, ...unknown } = message.source
  assert.deepEqual(unknown, {}, 'the migration to format 1 refuses any other member')
  if (format < 4) {
    assert.equal(kind, 'plugin', 'the migration to format 3 refuses a kind that is not built in')
    assert.match(plugin, /./)
  } else {
    assert.match(kind, /^plugin:./, 'format 4 refuses the kind "plugin"')
  }
  assert.ok(form === undefined || FORMS.includes(form), `the form ${form} is unknown`)
  assert.equal(typeof summary, form === 'notice' ? 'string' : 'undefined', 'a summary goes with a notice')
  assert.equal(Array.isArray(sections), form === 'snapshot', 'sections go with a snapshot')
  for (const section of sections ?? []) assert.deepEqual(Object.keys(section).sort(), ['name', 'text'])
}

/** Asserts that the system prompt can become the first node of the surface, as from format 3 it must. */
export function assertRoomForSystemPrompt(events) {
  const first = events.find((event) => event.type === 'step/start' || event.surfaceOp !== undefined)
  assert.equal(first.type, 'step/start', 'a message before the first step')
}
