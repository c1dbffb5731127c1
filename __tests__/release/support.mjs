// What the tests of every install route share.
import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { after } from 'node:test'
import { toolPath } from '../../scripts/toolchain.mjs'
import { VERSION } from '../../src/host/native.mjs'
import { assertClean, converse, count, mainRequests, systemText, userTexts } from '../lab/index.mjs'

export const TARBALL = `dsh-prompter-${VERSION}.tgz`

const GUIDANCE = '回答之前先运行测试。'

/** A folder outside the checkout, removed after the current test or file. */
export function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'dsh-prompter-')))
  after(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

/** Runs a program with the lab's Node first on PATH, and returns its stdout. A failure carries all that it printed. */
export function run(program, args, { cwd, env } = {}) {
  const options = { cwd, env: { ...process.env, PATH: toolPath(), ...env }, maxBuffer: Infinity }
  return new Promise((resolve, reject) => {
    execFile(program, args, options, (error, stdout) =>
      error ? reject(new Error(error.message + stdout)) : resolve(stdout),
    )
  })
}

/** Unpacks a tarball and returns the package's folder. */
export async function unpack(tarball) {
  const folder = scratch()
  await run('tar', ['-xzf', tarball], { cwd: folder })
  return join(folder, 'package')
}

/** Asserts that the real host sends a demoted request, with the plugin installed as `options` say. */
export async function assertDemotes({ steps = [], ...options }) {
  const sections = [{ name: 'house-rules', text: GUIDANCE, order: 500 }]
  const record = await converse({ sections, steps: [{ say: 'hello' }, ...steps], ...options })
  assertClean(record)
  const [request] = mainRequests(record)
  assert.equal(count(request, GUIDANCE), 1)
  assert.ok(!systemText(request).includes(GUIDANCE), `the section stayed in the system prompt:\n${record.output}`)
  assert.match(
    userTexts(request).find((text) => text.includes(GUIDANCE)),
    /^<system-reminder/,
  )
  return record
}

/** As `assertDemotes`, then removes the plugin, reopens the conversation, and asserts that it goes on without it. */
export async function assertDemotesUntilRemoved({ steps = [], ...options }) {
  const removal = [{ restart: { uninstall: ['dsh-prompter'] } }, { say: 'still there?' }]
  const request = mainRequests(await assertDemotes({ ...options, steps: [...steps, ...removal] })).at(-1)
  assert.ok(systemText(request).includes(GUIDANCE), 'the section did not return to the system prompt')
  const said = userTexts(request).filter((text) => ['hello', 'still there?'].includes(text))
  assert.deepEqual(said, ['hello', 'still there?'])
}
