// Measures the plugin that is built now, beside its peers, on the real host. See README.md.
import { existsSync, writeFileSync } from 'node:fs'
import { cpus, loadavg } from 'node:os'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { parseArgs } from 'node:util'
import { announce, main } from '../scripts/toolchain.mjs'
import { chart } from './chart.mjs'
import { LANGUAGES } from './fixtures.mjs'
import { commands } from './groups/commands.mjs'
import { day } from './groups/day.mjs'
import { files } from './groups/files.mjs'
import { footprint } from './groups/footprint.mjs'
import { scaling } from './groups/scaling.mjs'
import { sizes } from './groups/sizes.mjs'
import { steps } from './groups/steps.mjs'
import { subjects } from './subjects.mjs'
import { table } from './table.mjs'

const GROUPS = { day, sizes, steps, files, commands, footprint, scaling }

const OPTIONS = {
  peer: { type: 'string' },
  language: { type: 'string', multiple: true },
  chart: { type: 'string' },
  json: { type: 'string' },
}

/** The named entries of `all`, or every one. */
function pick(all, kind, names = []) {
  const unknown = names.find((name) => !Object.hasOwn(all, name))
  if (unknown) throw new Error(`There is no ${kind} "${unknown}". Choose from: ${Object.keys(all).join(', ')}.`)
  return Object.entries(all).filter(([name]) => names.length === 0 || names.includes(name))
}

/** npm runs a script in the package's folder; a path means what it meant where the user typed it. */
const typed = (path) => resolve(process.env.INIT_CWD ?? '.', path)

await main(async () => {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true })
  const groups = pick(GROUPS, 'group', positionals)
  const languages = pick(LANGUAGES, 'language', values.language).map(([, language]) => language)
  const peer = values.peer && pathToFileURL(typed(values.peer)).href
  if (peer && !existsSync(new URL(peer))) throw new Error(`--peer: there is no module at ${typed(values.peer)}.`)

  const machine = `${cpus().length} × ${cpus()[0]?.model}, ${process.platform}, Node ${process.versions.node}`
  const load = loadavg()[0].toFixed(1)
  const rows = []
  for (const [group, measure] of groups) {
    announce(`Measuring ${group} (${Math.round(performance.now() / 1000)} s so far)`)
    for await (const row of measure({ subjects: subjects(peer), peer, languages })) rows.push({ group, ...row })
  }

  console.log(`\n${table(rows)}\n\n${machine}; load ${load} at the start; ${Math.round(performance.now() / 1000)} s`)
  if (!peer) console.log('Give --peer <module of @morlay/dsh-prompt-reminder> to fill its column.')
  if (values.json) writeFileSync(typed(values.json), `${JSON.stringify({ machine, rows }, null, 2)}\n`)
  if (values.chart) writeFileSync(typed(values.chart), chart(rows))
})
