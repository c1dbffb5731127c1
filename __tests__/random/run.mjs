// Plays and judges a range of seeds: node __tests__/random/run.mjs FIRST [LAST] [--jobs N] [--shrink] [--save FOLDER]
// `--shrink` cuts a failing script down to the actions that its first fault needs. `--save` keeps failing runs as JSON.
import { mkdirSync, writeFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { generate } from './generate.mjs'
import { judge } from './oracle.mjs'
import { play } from './play.mjs'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { jobs: { type: 'string' }, shrink: { type: 'boolean' }, save: { type: 'string' } },
})
const [first, last = first] = positionals.map(Number)
const jobs = Number(values.jobs ?? availableParallelism())
if (![first, last, jobs].every(Number.isInteger) || last < first || jobs < 1) {
  console.error('Usage: node __tests__/random/run.mjs FIRST [LAST] [--jobs N] [--shrink] [--save FOLDER]')
  process.exit(2)
}

let next = first
let requests = 0
const failed = []
await Promise.all(Array.from({ length: jobs }, work))
console.log(`${last - first + 1} seeds, ${requests} requests, ${failed.length} failed ${failed.join(' ')}`)
process.exitCode = failed.length > 0 ? 1 : 0

async function work() {
  while (next <= last) {
    const seed = next++
    const script = generate(seed)
    const run = await play(script)
    const faults = judge(run)
    requests += run.requests.length
    const summary = `seed ${seed}: ${run.requests.length} requests, ${faults.length} faults`
    console.log([summary, ...faults.slice(0, 5)].join('\n  '))
    if (faults.length === 0) continue
    failed.push(seed)
    if (values.save) {
      mkdirSync(values.save, { recursive: true })
      writeFileSync(join(values.save, `${seed}.json`), JSON.stringify({ script, faults, ...run }))
    }
    if (values.shrink) console.log(`seed ${seed} shrinks to ${JSON.stringify(await shrink(script, faults[0]))}`)
  }
}

/** Drops ever smaller runs of actions for as long as the same kind of fault stays. */
async function shrink({ setting, actions }, fault) {
  const kind = (line) => line.replace(/\d+/g, '').slice(0, 30)
  for (let size = actions.length >> 1; size > 0; size >>= 1) {
    for (let start = actions.length - size; start >= 0; start -= size) {
      const fewer = actions.toSpliced(start, size)
      if (judge(await play({ setting, actions: fewer })).some((line) => kind(line) === kind(fault))) actions = fewer
    }
  }
  return { setting, actions }
}
