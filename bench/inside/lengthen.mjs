// Stores a long conversation: the current one, followed by copies of its last turn. Returns its id.
import { randomUUID } from 'node:crypto'

export default async function lengthen(ctx, { session, options }, { messages, events }) {
  const seed = [...session.events]
  const [start, end] = ['turn/start', 'turn/end'].map((type) => seed.findLastIndex((event) => event.type === type))
  const turn = seed.slice(start, end + 1).filter(({ type }) => type !== 'agent/inbox/spliced')
  const copies = Math.ceil(messages / turn.filter((event) => event.surfaceOp).length)
  // A real reply streams in many more chunks than a scripted one.
  const padding = Math.max(0, Math.ceil(events / copies) - turn.length)
  const append = (event) => seed.push({ ...event, seq: seed.length }) - 1

  for (let copy = 1; copy <= copies; copy++) {
    const seqs = new Map()
    for (const original of turn) {
      const event = JSON.parse(JSON.stringify(original), (key, value) => renew(key, value, copy))
      event.sourceEventSeqs &&= event.sourceEventSeqs.flatMap((source) => seqs.get(source))
      const appended = [append(event)]
      const { chunk } = event.data
      while (chunk?.type === 'text-delta' && appended.length <= padding) {
        appended.push(append({ ...event, data: { ...event.data, chunk: { ...chunk, text: '' } } }))
      }
      seqs.set(original.seq, appended)
    }
  }

  const { cwd, agentPreset } = session.header
  const sessionId = `session-${randomUUID()}`
  const { agent } = await ctx.agents.create({ sessionId, seed, meta: { cwd, agentPreset }, agentOptions: options })
  await ctx.sessions.flush(agent.session)
  return sessionId
}

function renew(key, value, copy) {
  if (key === 'turn') return value + copy
  if (typeof value === 'string' && value.startsWith('call_')) return `${value}_${copy}`
  return key === 'id' ? randomUUID() : value
}
