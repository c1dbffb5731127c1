// Reads a request as the model would, by the documented reminder format. It shares no code with the plugin.
import { systemText, textOf } from '../lab/index.mjs'

const ENVELOPE = /^<system-reminder>\n[^\n]*(\n\n<dsh:[^]*)\n<\/system-reminder>$/
const HEADING = /^(\w+) id=("[^"]*")(?: state="(\w+)")?\/>\n([^]*)$/

/** The entries of a reminder, or `undefined` for any other message, a copy that the user `typed` included. */
export function entriesOf(message, typed) {
  const text = textOf(message)
  const body = message.role === 'user' && !typed.has(text) && ENVELOPE.exec(text)?.[1]
  if (!body) return undefined
  const parts = body.split('\n\n<dsh:').slice(1)
  return parts.map((part) => {
    const [, authority, id = '""', state = 'stands', words = part] = HEADING.exec(part) ?? []
    return { authority, id: JSON.parse(id), state, text: words }
  })
}

/**
 * - `standing`: the entries in force, by authority and id
 * - `idle`: entries that changed nothing where they stand, with their message's index
 * - `notices`: occurrences, with their message's index
 * - `live`: every text that instructs the model now, ours or not
 */
export function view(request, typed) {
  const standing = new Map()
  const idle = []
  const notices = []
  const foreign = []
  for (const [index, message] of request.messages.entries()) {
    const entries = entriesOf(message, typed)
    if (!entries && message.role === 'user') foreign.push(textOf(message))
    for (const entry of entries ?? []) {
      const name = `${entry.authority} ${entry.id}`
      const text = entry.state === 'withdrawn' ? undefined : entry.text
      if (entry.state === 'notice') notices.push({ ...entry, index })
      else if (standing.get(name)?.text === text) idle.push({ ...entry, index })
      else if (text === undefined) standing.delete(name)
      else standing.set(name, entry)
    }
  }
  const live = [systemText(request), ...foreign, ...[...standing.values()].map((entry) => entry.text)]
  return { standing, idle, notices, live }
}

/** The markers, such as `[[pin1#4]]`, that begin the texts of a script's guidance. */
export const markersIn = (text) => [...text.matchAll(/\[\[([\w:]+)#\d+\]\]/g)].map(([marker, key]) => ({ marker, key }))
