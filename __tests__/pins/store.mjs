// Pin stores for tests.
import { readFileSync } from 'node:fs'

/** Where the default store is, from the lab's root. */
export const STORE = 'home/.dsh/pinboard/pins.jsonl'

/** A store that holds `texts`, oldest first, with ids from 1. */
export function storeOf(...texts) {
  const record = (text, index) => ({ v: 1, id: `${index + 1}`, text, at: '2026-01-01T00:00:00.000Z', source: 'user' })
  return texts.map((text, index) => `${JSON.stringify(record(text, index))}\n`).join('')
}

/** Every record of a store. A damaged line throws. */
export function recordsIn(path) {
  const lines = readFileSync(path, 'utf8').split('\n').filter(Boolean)
  return lines.map((line) => JSON.parse(line))
}

/** A lab step that saves `settings` over the row, as a hand edit would. */
export const saveSettings = (settings) => ({
  write: '../home/.dsh/prompter/settings.yaml',
  text: JSON.stringify(settings),
})
