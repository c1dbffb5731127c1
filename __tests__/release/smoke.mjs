// Puts an unpacked package's binary to work, with no host and no dependency, so that any system's Node can run it.
// Usage: node smoke.mjs PACKAGE_FOLDER EXPECTED_PLATFORM
import assert from 'node:assert/strict'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'

const [folder, platform] = process.argv.slice(2)
const load = (path) => import(pathToFileURL(resolve(folder, path)))

const { loadNative, PLATFORM } = await load('src/host/native.mjs')
assert.equal(PLATFORM, platform)
const native = loadNative()

const { Config } = await load('index.mjs')
assert.match(Config['~standard'].validate({ position: 'sideways' }).issues[0].message, /position/)

const home = mkdtempSync(join(tmpdir(), '提示 '))
const homes = { user: home, dsh: join(home, '.dsh') }
assert.throws(() => new native.Engine(homes, { position: 'sideways' }), /position/)

const engine = new native.Engine(homes, { prompts: [{ text: 'Use tabs.', trigger: 'always', keywords: ['缩进'] }] })
const conversation = new native.Conversation(engine, false, home)
const sections = [
  { name: 'deployment:persona', text: 'You are an agent.' },
  { name: 'house-rules', text: '在 {{where}} 运行测试 🧪' },
]
assert.deepEqual(conversation.place(engine, { sections, variables: { where: '本地' }, fixed: false }), [0])
const [{ text }] = conversation.plan(engine, ['怎么缩进？'])
assert.match(text, /^<system-reminder.*在 本地 运行测试 🧪.*Use tabs\./s)
conversation.record([{ seq: 2, kind: 'said', text: '怎么缩进？' }])
conversation.see([{ seq: 1, turn: 1, text }])
assert.deepEqual(conversation.plan(engine, []), [])

// The filesystem, from worker threads.
const store = new native.PinStore(engine)
const { id } = JSON.parse(await store.add('周五不发布', 'user'))
const { pins } = JSON.parse((await store.read(undefined)).listingJson())
assert.deepEqual(
  pins.map((pin) => [pin.id, pin.text]),
  [[id, '周五不发布']],
)
assert.equal(JSON.parse(await store.remove(id)).ok, true)

writeFileSync(join(home, 'AGENTS.md'), '\uFEFF使用中文。\r\n')
const scan = new native.Scan(engine, undefined, home, [], process.getuid?.())
await scan.run(false)
assert.equal(scan.preview().files.at(-1).text.trim(), '使用中文。')

const settings = new native.SettingsStore(engine)
for (const position of ['after', 'before']) {
  const saved = settings.save(engine, { ...engine.config(), position }, settings.status().revision)
  assert.deepEqual([saved, engine.config().position], [{ outcome: 'saved' }, position])
}

rmSync(home, { recursive: true })
console.log(`${PLATFORM} works on Node ${process.version}`)
