// What a run's requests would cost.
import { textOf } from '../__tests__/lab/index.mjs'
import { sum } from './rows.mjs'

const written = (message) => textOf(message) + (message.tool_calls ? JSON.stringify(message.tool_calls) : '')

/** A request in the order in which the model reads it: the system prompt, the tools, the conversation. */
export function parts({ messages: [system, ...rest], tools }) {
  return [written(system), JSON.stringify(tools), ...rest.map(written)]
}

export const characters = (texts) => sum(texts.map((text) => text.length))

/** How many parts two requests share from their start. */
export function sharedParts(earlier, later) {
  const differs = later.findIndex((part, index) => part !== earlier[index])
  return differs < 0 ? later.length : differs
}

function sharedCharacters(earlier, later) {
  const whole = sharedParts(earlier, later)
  const [a = '', b = ''] = [earlier[whole], later[whole]]
  let partial = 0
  while (partial < b.length && a[partial] === b[partial]) partial++
  return characters(later.slice(0, whole)) + partial
}

/** For each request, the characters after the longest prefix that it shares with any earlier one: an ideal cache. */
export function uncached(requests) {
  const all = requests.map(parts)
  return all.map((later, index) => {
    const shared = all.slice(0, index).map((earlier) => sharedCharacters(earlier, later))
    return characters(later) - Math.max(0, ...shared)
  })
}

/** The requests of each conversation, cut at its compactions. Within one such context nothing need be sent twice. */
export function contexts(requests) {
  const all = []
  const open = new Map()
  for (const request of requests) {
    if (request.compaction) {
      open.delete(request.session)
      continue
    }
    if (!open.has(request.session)) all.push(open.set(request.session, []).get(request.session))
    open.get(request.session).push(request)
  }
  return all
}
