// Gives a turn one more request for its `beforeStop` rules, without losing the answer that came before them.
import { isSubagent, textOf, toMessage } from './adapter/session.mjs'
import { decode } from './json.mjs'

/** @import { Agent, Context, Events } from './adapter/dsh.js' */
/** @import { Conversation } from './conversation.mjs' */
/** @import { Prompter } from './prompter.mjs' */

/**
 * A piece of the model's streamed reply.
 * @typedef {object} Chunk
 * @property {string} type
 * @property {number} [index] Of its block.
 * @property {string} [blockType]
 * @property {string} [text]
 * @property {{ type: string, text?: string }} [block]
 * @property {{ kind: string }} [reason] Why the reply has finished.
 */

/** @param {Prompter} prompter */
export function mountBeforeStop(prompter) {
  prompter.ctx.on('agent/turn-stopping', async ({ agent }) => {
    const conversation = prompter.known(agent.session)
    if (conversation && !conversation.failed) await check(conversation).catch((error) => conversation.fail(error))
  })
}

/** @param {Conversation} conversation */
async function check(conversation) {
  const { prompter, agent, session } = conversation
  const core = await conversation.readyFor('stop')
  // A subagent that finishes starts another turn.
  if (hasWorkingSubagent(prompter.ctx, agent)) return core.postponeChecks()
  const message = core.beforeStop()
  if (!message) return
  prompter.attempt('beforeStop', () => {
    agent.steer(toMessage(session.header, decode(message)))
    if (core.reportsByLastMessage()) keepAnswer(agent)
  })
}

/**
 * @param {Context} ctx
 * @param {Agent} parent
 * @returns {boolean}
 */
function hasWorkingSubagent(ctx, parent) {
  /** @type {Agent[]} */
  const agents = ctx.get('agents')?.list() ?? []
  const children = agents.filter(({ session: { header } }) => isSubagent(header) && header.parentSession === parent.id)
  return children.some((child) => child.status === 'running' || hasWorkingSubagent(ctx, child))
}

/**
 * Puts the agent's latest answer at the start of the reply that will now end its turn. A parent, a workflow and
 * `headless` each read the last message from the log, and a model that is asked to repeat itself often does not.
 * @param {Agent} agent
 */
function keepAnswer({ ctx, session }) {
  const last = session.deriveMessages().findLast(({ role }) => role === 'assistant')
  const answer = last ? textOf(last).trim() : ''
  if (answer === '') return

  /** @type {(request: Parameters<Events['llm/stream']>[0], next: () => AsyncIterable<any>) => AsyncIterable<any>} */
  const stream = ({ sessionId, purpose }, next) => {
    // A summary or a title has a purpose.
    const isReply = sessionId === session.id && purpose === undefined
    return isReply ? startingWith(answer, next()) : next()
  }
  const listeners = [
    ctx.on('llm/stream', stream, { global: true }),
    ctx.on('session/event', (subject, { type, data }) => {
      const isLastReply = type === 'assistant/message' && !data.message.content.some(isCall)
      if (subject === session && (isLastReply || type === 'turn/start')) listeners.forEach((stop) => stop())
    }),
  ]
}

/** @param {{ type: string } | undefined} block */
const isCall = (block) => block?.type === 'tool-call'

/**
 * Only its end shows whether a reply is the last, so all but its reasoning waits for that.
 * @param {string} answer
 * @param {AsyncIterable<Chunk>} chunks
 */
export async function* startingWith(answer, chunks) {
  /** @type {Chunk[]} */
  const waiting = []
  let nextIndex = 0
  for await (const chunk of chunks) {
    nextIndex = Math.max(nextIndex, (chunk.index ?? -1) + 1)
    const isReasoning = chunk.type === 'reasoning-delta' || (chunk.blockType ?? chunk.block?.type) === 'reasoning'
    if (isReasoning && waiting.length === 0) yield chunk
    else waiting.push(chunk)
  }
  const hasFailed = waiting.some(({ reason }) => reason?.kind === 'error' || reason?.kind === 'aborted')
  const goesOn = waiting.some(({ block, blockType }) => isCall(block) || blockType === 'tool-call')
  const hasRepeated = waiting.some(({ block }) => block?.type === 'text' && block.text?.includes(answer))
  yield* hasFailed || goesOn || hasRepeated ? waiting : withText(answer, waiting, nextIndex)
}

/**
 * Where the reply has a text, that is lengthened: one more block would not match the provider's record of the reply.
 * @param {string} text
 * @param {Chunk[]} chunks
 * @param {number} freeIndex
 * @returns {Chunk[]}
 */
function withText(text, chunks, freeIndex) {
  const start = chunks.find(({ blockType }) => blockType === 'text')
  if (!start) {
    return [
      { type: 'block-start', index: freeIndex, blockType: 'text' },
      { type: 'text-delta', index: freeIndex, text },
      { type: 'block-end', index: freeIndex, block: { type: 'text', text } },
      ...chunks,
    ]
  }
  const lead = `${text}\n\n`
  const { index = 0 } = start
  return chunks.flatMap((chunk) => {
    if (chunk === start) return [chunk, { type: 'text-delta', index, text: lead }]
    if (!chunk.block || chunk.index !== index) return chunk
    return { ...chunk, block: { ...chunk.block, text: lead + chunk.block.text } }
  })
}
