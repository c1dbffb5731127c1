// A process that changes a pin store with the plugin's own code, and prints each change once it is acknowledged.
// Usage: node writer.mjs STORE NAME ROUNDS [UID]
import { writeSync } from 'node:fs'
import { loadNative } from '../../src/host/native.mjs'
import { Pins } from '../../src/host/pins/store.mjs'
import { homes } from '../../src/host/prompter.mjs'

const [dataPath, name, rounds, uid] = process.argv.slice(2)
const native = loadNative()
const pins = new Pins({ native, engine: new native.Engine(homes(), { pins: { dataPath } }), invalidate() {} })
if (uid) process.setuid(Number(uid))

function print(change, text, { ok, id, message }) {
  writeSync(1, `${JSON.stringify(ok ? { change, id, text } : { change: 'refused', text: message.en })}\n`)
}

for (let round = 0; round < Number(rounds); round++) {
  const kept = `${name} keeps ${round}`
  const dropped = `${name} drops ${round}`
  print('added', kept, await pins.add(kept, 'user'))
  const outcome = await pins.add(dropped, 'user')
  print('added', dropped, outcome)
  if (outcome.ok) print('removed', dropped, await pins.remove(outcome.id))
}
